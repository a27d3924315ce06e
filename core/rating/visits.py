"""How often, how widely and when each metre of road was seen, in each direction."""

import numpy as np

from .drives import Drives
from .placing import Placement

#: Closer than this along a drive, two looks at a spot are the same pass.
SAME_PASS_M = 40
#: A pass this much older than the latest shows how the road was, not how it is.
SAME_SURVEY_S = 90 * 86_400


class Visits:
    """One row per metre and direction seen, sorted by `cell`."""

    def __init__(self, drives: Drives, placement: Placement) -> None:
        cells, forward, driven_m = placement.cells()
        width_m, time_s = drives.seen_at(driven_m)
        keys = 2 * cells + forward
        order = np.flatnonzero(width_m > 0)
        order = order[np.argsort(keys[order], kind="stable")]
        keys, driven_m, width_m, time_s = (
            keys[order],
            driven_m[order],
            width_m[order],
            time_s[order],
        )
        self._keys, starts, row = np.unique(keys, return_index=True, return_inverse=True)
        self.cell = self._keys // 2
        self.latest_s = np.fmax.reduceat(time_s, starts) if len(keys) else np.empty(0)
        current = ~(time_s < self.latest_s[row] - SAME_SURVEY_S)
        fresh = (np.diff(keys, prepend=-1) > 0) | (np.diff(driven_m, prepend=0) > SAME_PASS_M)
        self.passes = np.bincount(row, fresh & current, len(starts)).astype(int)
        self.width_m = np.maximum.reduceat(width_m * current, starts) if len(keys) else np.empty(0)
        self.surfaces = drives.surfaces
        votes = np.zeros((len(starts), len(self.surfaces)))
        np.add.at(votes, (row, drives.surface_at(driven_m)), current)
        self.surface = votes.argmax(axis=1)

    def at(self, places: np.ndarray, ways: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The passes that saw each place going that way, and the time of the latest."""
        keys = 2 * places.astype(int) + (ways > 0)
        rows = self._keys.searchsorted(keys)
        seen = np.append(self._keys, -1)[rows] == keys
        latest_s = np.where(seen, np.append(self.latest_s, np.nan)[rows], np.nan)
        return np.append(self.passes, 0)[rows] * seen, latest_s
