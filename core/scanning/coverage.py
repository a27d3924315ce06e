"""Which stretches of road were really seen, and why the others were not."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..geodesy import runs
from ..tracks.route import Route

NO_GPS, NOT_FILMED = "no GPS", "not filmed"
CELL_M = 0.5
_NARROWEST_M = 1.2
_LONGEST_STRETCH_CELLS = 20


class Ledger:
    """The best view of each half metre of the path between two distances."""

    def __init__(self, start_m: float, end_m: float) -> None:
        self._start_m = start_m
        self._middles_m = start_m + CELL_M * (np.arange(int((end_m - start_m) / CELL_M) + 1) + 0.5)
        self._width_m = np.zeros(len(self._middles_m))
        self._looks = np.zeros(len(self._middles_m), int)
        self._reasons = np.full(len(self._middles_m), NOT_FILMED, object)

    def _cells(self, start_m: float, end_m: float) -> slice:
        return slice(*np.searchsorted(self._middles_m, [start_m, end_m]))

    def record(self, distances_m: np.ndarray, widths_m: np.ndarray, reason: str) -> None:
        """One frame's usable width at increasing distances, and why it was no wider."""
        cells = self._cells(distances_m[0], distances_m[-1])
        seen_m = np.interp(self._middles_m[cells], distances_m, widths_m)
        self._width_m[cells] = np.maximum(self._width_m[cells], seen_m)
        self._looks[cells] += seen_m >= _NARROWEST_M
        self._reasons[cells] = reason

    def chances(self, start_m: float, end_m: float) -> int:
        """How many frames showed a usual spot between two distances."""
        looks = self._looks[self._cells(start_m - CELL_M / 2, end_m + CELL_M / 2)]
        return int(np.median(looks)) if len(looks) else 0

    def stretches(self, route: Route) -> Iterator[tuple[np.ndarray, float, str | None]]:
        """Distances along each stretch, the width seen, and the reason if that is too little."""
        looked = np.flatnonzero(self._reasons != NOT_FILMED)
        if not len(looked):
            return
        reasons = self._reasons.copy()
        reasons[(reasons == NOT_FILMED) & ~route.known(route.time_s(self._middles_m))] = NO_GPS
        reasons[self._width_m >= _NARROWEST_M] = ""
        for start, end in runs(reasons[looked[0] : looked[-1] + 1]):
            start, end = start + looked[0], end + looked[0]
            reason = reasons[start]
            longest = end - start if reason == NO_GPS else _LONGEST_STRETCH_CELLS
            for first in range(start, end, longest):
                last = min(first + longest, end)
                edges = np.linspace(first, last, 2 if reason == NO_GPS else (last - first) // 4 + 2)
                width_m = 0.0 if reason else float(self._width_m[first:last].mean())
                yield self._start_m + CELL_M * edges, width_m, reason or None
