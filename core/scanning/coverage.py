"""Which stretches of road were really seen, and why the others were not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..detection.network_outputs import SURFACES
from ..geodesy import runs
from ..records import ASPHALT
from .reasons import NO_GPS, NO_ROAD, NOT_FILMED, NOTHING_SHOWS_MM, REVERSING
from .visibility import Verdict

CELL_M = 0.5
_NARROWEST_M = 1.2
_LONGEST_STRETCH_CELLS = 20
_MORE_CELLS = 4000
# `width_m` is of views that can be rated. `shown_m` is of those that show the surface.
_CELL = np.dtype(
    [
        ("width_m", "f4"),
        ("shown_m", "f4"),
        ("finest_mm", "f4"),
        ("chances", "i2"),
        ("reason", object),
    ]
)
_BLANK = (0, 0, np.nan, 0, NOT_FILMED)


@dataclass(frozen=True)
class Seen:
    """Distances along a stretch, the width seen, and the reason if that is too little."""

    distances_m: np.ndarray
    width_m: float
    reason: str | None
    surface: str | None
    finest_mm: float | None


class Ledger:
    """The best view of each half metre of the path, from `start_m` on."""

    def __init__(self, start_m: float) -> None:
        self._start_m = start_m
        self._cells = np.empty(0, _CELL)
        self._surface_odds: dict[float, np.ndarray] = {}

    def _between(self, start_m: float, end_m: float) -> tuple[np.ndarray, np.ndarray]:
        """The cells whose middles lie between two distances, and those middles."""
        first, last = (
            max(int(np.ceil((m - self._start_m) / CELL_M - 0.5)), 0) for m in (start_m, end_m)
        )
        if last > len(self._cells):
            more = np.array([_BLANK] * (last - len(self._cells) + _MORE_CELLS), _CELL)
            self._cells = np.concatenate([self._cells, more])
        return self._cells[first:last], self._start_m + CELL_M * (np.arange(first, last) + 0.5)

    def record(self, distances_m: np.ndarray, widths_m: np.ndarray, verdict: Verdict) -> None:
        """One view's width of road, at increasing distances."""
        cells, middles_m = self._between(distances_m[0], distances_m[-1])
        seen_m = np.interp(middles_m, distances_m, widths_m)
        wide = seen_m >= _NARROWEST_M
        cells["chances"] += wide
        if verdict.shows_surface:
            cells["shown_m"] = np.maximum(cells["shown_m"], seen_m)
        if not verdict.spoiled:
            cells["width_m"] = np.maximum(cells["width_m"], seen_m)
        cells["finest_mm"] = np.fmin(
            cells["finest_mm"], np.where(wide, verdict.finest_mm, NOTHING_SHOWS_MM)
        )
        cells["reason"] = np.where(wide, verdict.spoiled or verdict.reason, verdict.reason)
        if (odds := verdict.step.look.surface_odds) is not None and verdict.shows_surface:
            self._surface_odds[float(distances_m.mean())] = odds

    def record_missed(self, start_m: float, end_m: float, reason: str) -> None:
        cells = self._between(start_m, end_m)[0]
        unseen = cells["reason"] == NOT_FILMED
        cells["reason"][unseen] = reason
        cells["finest_mm"][unseen] = np.nan if reason == REVERSING else NOTHING_SHOWS_MM

    @cached_property
    def _middles_m(self) -> np.ndarray:
        """Once every view is recorded."""
        return self._start_m + CELL_M * (np.arange(len(self._cells)) + 0.5)

    @cached_property
    def _surfaces(self) -> np.ndarray:
        """Each cell's surface; empty if no frame could tell."""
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
        chances = self._between(start_m - CELL_M / 2, end_m + CELL_M / 2)[0]["chances"]
        return int(np.median(chances)) if len(chances) else 0

    def stretches(self, tracked: Callable[[np.ndarray], np.ndarray]) -> Iterator[Seen]:
        """`tracked` says whether the GPS knew the car's place at some distances."""
        cells = self._cells[: len(self._middles_m)]
        looked = np.flatnonzero(cells["reason"] != NOT_FILMED)
        if not len(looked):
            return
        reasons = cells["reason"].copy()
        reasons[(reasons == NOT_FILMED) & ~tracked(self._middles_m)] = NO_GPS
        # No crack is looked for in paving or gravel, so knowing it for that is seeing it well.
        other = ~np.isin(self._surfaces, ("", ASPHALT))
        widths_m = np.where(other, cells["shown_m"], cells["width_m"])
        reasons[widths_m >= _NARROWEST_M] = ""
        surfaces = np.where(reasons == "", self._surfaces, "")
        for start, end in runs((reasons + surfaces)[looked[0] : looked[-1] + 1]):
            start, end = start + looked[0], end + looked[0]
            reason = reasons[start]
            longest = end - start if reason in NO_ROAD else _LONGEST_STRETCH_CELLS
            for first in range(start, end, longest):
                last = min(first + longest, end)
                edges = np.linspace(
                    first, last, 2 if reason in NO_ROAD else (last - first) // 4 + 2
                )
                finest_mm = float(cells["finest_mm"][first:last].mean())
                yield Seen(
                    distances_m=self._start_m + CELL_M * edges,
                    width_m=0.0 if reason else float(widths_m[first:last].mean()),
                    reason=reason or None,
                    surface=surfaces[start] or None,
                    finest_mm=finest_mm if np.isfinite(finest_mm) else None,
                )
