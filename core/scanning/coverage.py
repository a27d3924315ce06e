"""Which stretches of road were really seen, and why the others were not."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..detection.network_outputs import SURFACES
from ..geodesy import runs
from ..tracks.route import Route

NO_GPS, NOT_FILMED = "no GPS", "not filmed"
CELL_M = 0.5
_NARROWEST_M = 1.2
_LONGEST_STRETCH_CELLS = 20


@dataclass(frozen=True)
class Seen:
    """Distances along a stretch, the width seen, and the reason if that is too little."""

    distances_m: np.ndarray
    width_m: float
    reason: str | None
    surface: str | None


class Ledger:
    """The best view of each half metre of the path between two distances."""

    def __init__(self, start_m: float, end_m: float) -> None:
        self._start_m = start_m
        self._middles_m = start_m + CELL_M * (np.arange(int((end_m - start_m) / CELL_M) + 1) + 0.5)
        self._width_m = np.zeros(len(self._middles_m))
        self._looks = np.zeros(len(self._middles_m), int)
        self._reasons = np.full(len(self._middles_m), NOT_FILMED, object)
        self._surface_odds: dict[float, np.ndarray] = {}

    def _cells(self, start_m: float, end_m: float) -> slice:
        return slice(*np.searchsorted(self._middles_m, [start_m, end_m]))

    def record(
        self,
        distances_m: np.ndarray,
        widths_m: np.ndarray,
        reason: str,
        surface_odds: np.ndarray | None,
    ) -> None:
        """One frame's usable width at increasing distances, and why it was no wider."""
        cells = self._cells(distances_m[0], distances_m[-1])
        seen_m = np.interp(self._middles_m[cells], distances_m, widths_m)
        self._width_m[cells] = np.maximum(self._width_m[cells], seen_m)
        self._looks[cells] += seen_m >= _NARROWEST_M
        self._reasons[cells] = reason
        if surface_odds is not None:
            self._surface_odds[float(distances_m.mean())] = surface_odds

    @cached_property
    def _surfaces(self) -> np.ndarray:
        """Each cell's surface, once every frame is recorded; empty if none could tell."""
        if not self._surface_odds:
            return np.full(len(self._middles_m), "", object)
        judged_m = sorted(self._surface_odds)
        judged = np.array([self._surface_odds[at_m] for at_m in judged_m])
        odds = np.column_stack([np.interp(self._middles_m, judged_m, own) for own in judged.T])
        # Asphalt must be likelier than the two others together, or gravel could rate good.
        likeliest = np.where(2 * odds[:, 0] > odds.sum(axis=1), 0, 1 + odds[:, 1:].argmax(axis=1))
        return np.array(SURFACES, object)[likeliest]

    def surface_at(self, distance_m: float) -> str | None:
        cell = np.clip((distance_m - self._start_m) // CELL_M, 0, len(self._middles_m) - 1)
        return self._surfaces[int(cell)] or None

    def chances(self, start_m: float, end_m: float) -> int:
        """How many frames showed a usual spot between two distances."""
        looks = self._looks[self._cells(start_m - CELL_M / 2, end_m + CELL_M / 2)]
        return int(np.median(looks)) if len(looks) else 0

    def stretches(self, route: Route) -> Iterator[Seen]:
        looked = np.flatnonzero(self._reasons != NOT_FILMED)
        if not len(looked):
            return
        reasons = self._reasons.copy()
        reasons[(reasons == NOT_FILMED) & ~route.known(route.time_s(self._middles_m))] = NO_GPS
        reasons[self._width_m >= _NARROWEST_M] = ""
        surfaces = np.where(reasons == "", self._surfaces, "")
        for start, end in runs((reasons + surfaces)[looked[0] : looked[-1] + 1]):
            start, end = start + looked[0], end + looked[0]
            reason = reasons[start]
            longest = end - start if reason == NO_GPS else _LONGEST_STRETCH_CELLS
            for first in range(start, end, longest):
                last = min(first + longest, end)
                edges = np.linspace(first, last, 2 if reason == NO_GPS else (last - first) // 4 + 2)
                width_m = 0.0 if reason else float(self._width_m[first:last].mean())
                yield Seen(
                    distances_m=self._start_m + CELL_M * edges,
                    width_m=width_m,
                    reason=reason or None,
                    surface=surfaces[start] or None,
                )
