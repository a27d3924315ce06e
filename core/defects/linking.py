"""How likely two observations on different passes are to be one defect, despite GPS drift.

Each pair of passes is lined up by a hidden Markov model. A state is how far the second lies ahead
of the first; one more stands for being in another lane. A link depends on its two drives alone, so
adding or removing a drive never changes the links among the others.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit

from ..geodesy import east_north_m, on_globe_m, right_of
from ..progress import QUIET, Progress
from ..records import LANE_WIDTH_M, SAME_SURVEY_S, Crack
from ..times import seconds_or_nan
from . import lanes
from .observations import SAME_PASS_M, Observation

#: Observations farther apart than this are never one defect.
REACH_M = 18.0
_SHIFTS_M = np.arange(-REACH_M, REACH_M + 0.1, 0.6)
# Two GPS tracks disagree by this much, and forget it over this distance; so do drivers their lane.
_DRIFT_M, _MEMORY_M = 4.5, 300.0
# How well a pass places a defect beside the car, along and across the road.
_ALONG_M, _ACROSS_M = 0.5, 0.65
# A point that is already the mean of several passes lies this far from where any one saw it.
_MERGED_M = 1.8
# A first guess at the share of one pass's findings that another makes too, and its worth in
# findings.
_FOUND_AGAIN, _GUESS_WEIGHT = 0.6, 6
_ROUNDS = 3
# This share of defects is placed several times worse, on a bend or over a bump.
_OUTLIERS, _OUTLIER_SPREAD = 0.05, 2.5
_LEAST_PROBABILITY = 0.05
_WIDEST_TURN = np.radians(60)
# After more misses than this, the passes have parted and met again.
_MOST_MISSES = 8


class Link(NamedTuple):
    """Between the keys of two observations."""

    first: str
    second: str
    probability: float


@dataclass
class _Pairs:
    """Pairs of observations, by index, and where the second lies as seen from the first."""

    first: np.ndarray
    second: np.ndarray
    ahead_m: np.ndarray
    right_m: np.ndarray


def _extent_m(crack: Crack) -> float:
    """How far passes may differ on where along the road its middle is."""
    if (crack.found_class or crack.kind) in ("transverse", "pothole"):
        return 0.0
    return (crack.length_m / max(crack.count, 1) if crack.length_m else crack.area_m2 or 0) / 4


class _Table:
    """The observations as columns."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        def numbered(names: list[str]) -> np.ndarray:
            return np.unique(names, return_inverse=True)[1]

        cracks = [seen.crack for seen in observations]
        self.lonlat = np.array([(crack.lon, crack.lat) for crack in cracks])
        self.time_s = np.array([seconds_or_nan(crack.time) for crack in cracks])
        self.drive = numbered([seen.drive for seen in observations])
        self.family = numbered([seen.family for seen in observations])
        self.merged_in = numbered([seen.crack.merged_in or seen.key for seen in observations])
        self.driven_m, self.rank, self.heading, self.offset_m, self.wander_m, self.crowding = (
            np.array([getattr(seen, name) for seen in observations])
            for name in ("driven_m", "rank", "heading", "offset_m", "wander_m", "crowding")
        )
        blur_m = _MERGED_M * np.array([(crack.passes or 1) > 1 for crack in cracks])
        extent_m = np.array([_extent_m(crack) for crack in cracks])
        self.along_variance = _ALONG_M**2 + blur_m**2 + extent_m**2 / 2
        self.across_variance = _ACROSS_M**2 + blur_m**2

    def pairs(self, new: np.ndarray) -> _Pairs:
        """Those that could be one defect and have a `new` member, each with the earlier first."""
        points, found = on_globe_m(self.lonlat), [np.empty((0, 2), int)]
        for number in np.unique(self.family):
            alike = np.flatnonzero(self.family == number)
            found.append(alike[KDTree(points[alike]).query_pairs(REACH_M, output_type="ndarray")])
        one, other = np.vstack(found).T
        same_drive = self.drive[one] == self.drive[other]
        gap_m = self.driven_m[other] - self.driven_m[one]
        wanted = (
            (new[one] | new[other])
            & ~(same_drive & (np.abs(gap_m) <= SAME_PASS_M))
            & (self.merged_in[one] != self.merged_in[other])
            & (np.cos(self.heading[one] - self.heading[other]) > np.cos(_WIDEST_TURN))
            & ~(np.abs(self.time_s[one] - self.time_s[other]) > SAME_SURVEY_S)
        )
        in_order = np.where(same_drive, gap_m > 0, self.drive[one] < self.drive[other])
        first, second = np.where(in_order, [one, other], [other, one])[:, wanted]
        steps = east_north_m(self.lonlat[first], self.lonlat[second])
        ahead = np.column_stack([np.cos(self.heading[first]), np.sin(self.heading[first])])
        return _Pairs(first, second, (steps * ahead).sum(axis=1), right_of(ahead, steps))

    def meetings(self, pairs: _Pairs) -> Iterator[np.ndarray]:
        """The pairs of each two passes, in driving order. Their distances driven keep in step."""
        drives = np.column_stack([self.drive[pairs.first], self.drive[pairs.second]])
        lag_m = self.driven_m[pairs.second] - self.driven_m[pairs.first]
        order = np.lexsort((lag_m, *drives.T))
        parted = np.diff(drives[order], axis=0).any(axis=1) | (np.diff(lag_m[order]) > SAME_PASS_M)
        for rows in np.split(order, np.flatnonzero(parted) + 1):
            yield rows[np.lexsort((self.rank[pairs.second[rows]], self.rank[pairs.first[rows]]))]


def _bell(miss: np.ndarray, variance: np.ndarray | float) -> np.ndarray:
    return np.exp(-(miss**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def _misplaced(miss_m: np.ndarray, variance: np.ndarray) -> np.ndarray:
    far_out = _bell(miss_m, _OUTLIER_SPREAD**2 * variance)
    return (1 - _OUTLIERS) * _bell(miss_m, variance) + _OUTLIERS * far_out


_USUAL_SHIFTS = _bell(_SHIFTS_M, _DRIFT_M**2) / _bell(_SHIFTS_M, _DRIFT_M**2).sum()


@cache
def _drifting(gap_m: int) -> np.ndarray:
    """The chance of each shift turning into each other over a distance."""
    kept = np.exp(-max(gap_m, 1) / _MEMORY_M)
    moves = _bell(_SHIFTS_M - kept * _SHIFTS_M[:, None], _DRIFT_M**2 * (1 - kept**2))
    return moves / moves.sum(axis=1, keepdims=True)


def _states(fits: np.ndarray, gaps_m: np.ndarray, other_lane: np.ndarray) -> np.ndarray:
    """The chance of each shift at each step, given all the steps: the forward-backward algorithm.

    `fits` (steps, shifts) are likelihoods against being in another lane. `gaps_m` are
    since the step before, and `other_lane` is its chance as judged by position alone.
    """
    afresh = np.column_stack([np.outer(1 - other_lane, _USUAL_SHIFTS), other_lane])
    fits = np.column_stack([fits, np.ones(len(fits))])
    # Only half of the forgetting is a change of lane or a jump; the rest is in the drifting.
    stays = np.exp(-gaps_m / (2 * _MEMORY_M)).tolist()
    moves = [_drifting(gap_m) for gap_m in np.minimum(gaps_m, 3 * _MEMORY_M).astype(int).tolist()]
    forward, backward = np.empty_like(fits), np.ones_like(fits)
    belief = afresh[0].copy()
    for step, (stay, move) in enumerate(zip(stays, moves)):
        belief[:-1] = belief[:-1] @ move
        belief = (stay * belief + (1 - stay) * afresh[step]) * fits[step]
        belief /= belief.sum()
        forward[step] = belief
    for step in range(len(fits) - 1, 0, -1):
        later = backward[step] * fits[step]
        restarted = (1 - stays[step]) * (afresh[step] @ later)
        later[:-1] = moves[step] @ later[:-1]
        later = stays[step] * later + restarted
        backward[step - 1] = later / later.sum()
    states = forward * backward
    return states[:, :-1] / states.sum(axis=1, keepdims=True)


def _probabilities(table: _Table, pairs: _Pairs, rows: np.ndarray) -> np.ndarray:
    first, second = pairs.first[rows], pairs.second[rows]
    begins_step = np.diff(first, prepend=-1) != 0
    starts, step = np.flatnonzero(begins_step), np.cumsum(begins_step) - 1
    across_m = table.offset_m[second] - table.offset_m[first]
    across = _misplaced(across_m, table.across_variance[first] + table.across_variance[second])
    along_variance = table.along_variance[first] + table.along_variance[second]
    along = _misplaced(pairs.ahead_m[rows, None] - _SHIFTS_M, along_variance[:, None])
    by_chance = (table.crowding[first] + table.crowding[second]) / 2 / LANE_WIDTH_M
    likeness = along * (across / by_chance)[:, None]
    gaps_m = np.diff(table.driven_m[first[starts]], prepend=table.driven_m[first[0]])
    ranks = table.rank[first[starts]]
    misses = np.minimum(np.diff(ranks, prepend=ranks[0] - 1) - 1, _MOST_MISSES)
    wander_m = np.hypot(table.wander_m[first], table.wander_m[second])
    other_lane = expit(lanes.by_position(pairs.right_m[rows] - across_m, wander_m))[starts]
    found_again = _FOUND_AGAIN
    for _ in range(_ROUNDS if len(starts) > _GUESS_WEIGHT else 1):
        fits = 1 - found_again + found_again * np.add.reduceat(likeness, starts)
        states = _states(fits * (1 - found_again) ** misses[:, None], gaps_m, other_lane)
        probabilities = found_again * ((states / fits)[step] * likeness).sum(axis=1)
        in_lane = states.sum(axis=1) @ (1 + misses)
        found_again = (probabilities.sum() + _GUESS_WEIGHT * _FOUND_AGAIN) / (
            in_lane + _GUESS_WEIGHT
        )
    return probabilities


def find_links(
    observations: Sequence[Observation], drive: str | None = None, progress: Progress = QUIET
) -> list[Link]:
    """Among all the observations, or only those links that have an end on one drive."""
    if not observations:
        return []
    table = _Table(observations)
    pairs = table.pairs(np.array([drive in (None, seen.drive) for seen in observations]))
    links = []
    for rows in table.meetings(pairs) if len(pairs.first) else []:
        progress.check()
        probabilities = _probabilities(table, pairs, rows).round(4)
        likely = probabilities >= _LEAST_PROBABILITY
        ends = zip(pairs.first[rows[likely]].tolist(), pairs.second[rows[likely]].tolist())
        links += [
            Link(observations[first].key, observations[second].key, probability)
            for (first, second), probability in zip(ends, probabilities[likely].tolist())
        ]
    return links
