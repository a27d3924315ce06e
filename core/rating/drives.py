"""Coverage joined into drives, laid end to end on one axis of distance driven."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree

from ..geodesy import LocalPlane, counting_up, interpolate, right_of, running_total, step_lengths
from ..records import ASPHALT, LANE_WIDTH_M, Crack, Stretch
from ..scanning.reasons import NO_ROAD
from ..times import seconds_or_nan, to_seconds

SAMPLE_M = 8.0
SPARSE_M = 60.0
_BETWEEN_DRIVES_M = 1000
_LARGEST_JOIN_M = 15
_FARTHEST_CRACK_M = 25
# In finding the pass that saw a crack: how far off another clip counts, and each second.
_OTHER_CLIP_M = 10_000
_METRES_PER_SECOND_APART = 0.1
_PLACE, _CLIP, _TIME = [0, 1], [2], [3]
# Stretches of different clips or hours are one drive only if they meet.
_SAME_RUN_S, _MEETING_M = 3600, 0.5


def _seconds(records: Sequence[Crack | Stretch]) -> np.ndarray:
    return np.array([seconds_or_nan(record.time) for record in records])


def clip_of(record: Crack | Stretch) -> str | None:
    """Layers from before clips had ids know them by their paths."""
    return record.clip_id or record.video


def usable_stretches(coverage: Sequence[Stretch]) -> list[Stretch]:
    """In driving order."""
    kept = [
        s for s in coverage if s.line is not None and s.reason not in NO_ROAD and s.line.length > 0
    ]
    return sorted(kept, key=lambda s: (s.video or "", to_seconds(s.time) if s.time else 0))


class Drives:
    """`samples` are distances about SAMPLE_M apart; `drive` says which drive each is on."""

    def __init__(self, stretches: list[Stretch], plane: LocalPlane) -> None:
        self.plane = plane
        parts, of_part = shapely.get_parts([s.line for s in stretches], return_index=True)
        lonlat, part = shapely.get_coordinates(parts, return_index=True)
        self._xy, stretch = plane.to_metres(lonlat), of_part[part]
        self._videos = {name: i for i, name in enumerate({clip_of(s): 0 for s in stretches})}
        self._video = np.array([self._videos[clip_of(s)] for s in stretches])[stretch]
        self._time_s = _seconds(stretches)[stretch]
        seen_m = [(LANE_WIDTH_M if s.width_m is None else s.width_m) * s.valid for s in stretches]
        #: The surfaces seen, asphalt first.
        self.surfaces = list(dict.fromkeys([ASPHALT, *(s.surface or ASPHALT for s in stretches)]))
        self._surface = np.array([self.surfaces.index(s.surface or ASPHALT) for s in stretches])[
            stretch
        ]
        steps, between = step_lengths(self._xy), np.diff(part) > 0
        other_run = (np.diff(self._video) != 0) | (np.abs(np.diff(self._time_s)) > _SAME_RUN_S)
        breaks = between & (steps > np.where(other_run, _MEETING_M, _LARGEST_JOIN_M))
        self._width_m = np.append(np.array(seen_m)[stretch[:-1]] * ~between, 0)
        finest_mm = np.array([s.finest_mm for s in stretches], float)[stretch[:-1]]
        self._finest_mm = np.append(np.where(between, np.nan, finest_mm), np.nan)
        self._distance_m = running_total(np.where(breaks, _BETWEEN_DRIVES_M, steps))
        self._sample(np.flatnonzero(breaks), steps * ~breaks > SPARSE_M)

    def _sample(self, breaks: np.ndarray, sparse: np.ndarray) -> None:
        first_m = self._distance_m[np.append(0, breaks + 1)]
        length_m = self._distance_m[np.append(breaks, -1)] - first_m
        counts = np.ceil(length_m / SAMPLE_M).astype(int)
        drive, rank = counting_up(counts + 1)
        self.samples = first_m[drive] + rank * (length_m / np.maximum(counts, 1))[drive]
        self.drive, self.xy = drive, self.xy_at(self.samples)
        step = self._step_at(self.samples)
        from_fix_m = np.minimum(
            self.samples - self._distance_m[step], self._distance_m[step + 1] - self.samples
        )
        #: For a sample far from any recorded position, the number of the long step that it is on.
        self.chord = np.where(sparse[step] & (from_fix_m > SAMPLE_M / 2), step, -1)
        self._limits_m = np.column_stack([first_m, first_m + length_m])

    def _step_at(self, distance_m: np.ndarray) -> np.ndarray:
        after = np.searchsorted(self._distance_m, distance_m, side="right")
        return np.clip(after - 1, 0, len(self._distance_m) - 2)

    def _within_drive(self, distance_m: np.ndarray, change_m: np.ndarray | float) -> np.ndarray:
        return np.clip(distance_m + change_m, *self._limits_m[self.drive_at(distance_m)].T)

    def drive_at(self, distance_m: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._limits_m[:, 0], distance_m + 1, side="right") - 1

    def xy_at(self, distance_m: np.ndarray) -> np.ndarray:
        return interpolate(distance_m, self._distance_m, self._xy)

    def tangents(self, distance_m: np.ndarray) -> np.ndarray:
        before, after = (self.xy_at(self._within_drive(distance_m, m)) for m in (-6, 6))
        return (after - before) / (np.linalg.norm(after - before, axis=1, keepdims=True) + 1e-9)

    def seen_at(self, distance_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The width seen (zero where not valid), and when."""
        step = self._step_at(distance_m)
        return self._width_m[step], self._time_s[step]

    def finest_at(self, distance_m: np.ndarray) -> np.ndarray:
        """The narrowest crack that would have shown, or NaN."""
        return self._finest_mm[self._step_at(distance_m)]

    def surface_at(self, distance_m: np.ndarray) -> np.ndarray:
        """Indices into `surfaces`."""
        return self._surface[self._step_at(distance_m)]

    def line(self, start_m: float, end_m: float) -> shapely.LineString:
        inner = self._distance_m[
            slice(*np.searchsorted(self._distance_m, [start_m + 0.01, end_m - 0.01]))
        ]
        return shapely.LineString(
            self.plane.to_lonlat(self.xy_at(np.hstack([start_m, inner, end_m])))
        )

    def locate(self, cracks: Sequence[Crack], xy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each crack's distance along the pass that saw it (NaN if none), and its offset."""
        step = self._step_at(self.samples)
        our_clips = _OTHER_CLIP_M * self._video[step]
        their_clips = _OTHER_CLIP_M * np.array([self._videos.get(clip_of(c), -1) for c in cracks])
        our_times = _METRES_PER_SECOND_APART * np.nan_to_num(self._time_s[step])
        their_times = _METRES_PER_SECOND_APART * np.nan_to_num(_seconds(cracks))
        ours = np.column_stack([self.xy, our_clips, our_times])
        theirs = np.column_stack([xy, their_clips, their_times])
        distance_m = np.full(len(cracks), np.nan)
        # By clip and time where the layers agree on them, else by place alone.
        for clues in (_PLACE + _CLIP + _TIME, _PLACE + _CLIP, _PLACE):
            lost = np.flatnonzero(np.isnan(distance_m))
            if len(lost):
                tree = KDTree(ours[:, clues], balanced_tree=False)
                nearest = tree.query(theirs[lost][:, clues])[1]
                near = np.linalg.norm(self.xy[nearest] - xy[lost], axis=1) <= _FARTHEST_CRACK_M
                distance_m[lost[near]] = self.samples[nearest[near]]
        found = np.isfinite(distance_m)
        offset_m = np.zeros(len(cracks))
        for _ in range(2):
            ahead, rest = (
                self.tangents(distance_m[found]),
                xy[found] - self.xy_at(distance_m[found]),
            )
            distance_m[found] = self._within_drive(distance_m[found], (rest * ahead).sum(axis=1))
            offset_m[found] = right_of(ahead, rest)
        return distance_m, offset_m
