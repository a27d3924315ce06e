"""The same crack on several passes: found despite GPS drift, and believed by how many saw it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from ..defect_classes import KINDS, family
from ..progress import Progress
from ..records import Crack
from .visits import SAME_PASS_M

_WIDEST_M = 14.0
_NEIGHBOURS = 16
_DRIFT_SPAN_M = 40
_GATE = 3.2
_PAIR_GATE = 1.0
_ROUNDS = 5
_FINEST_M = (1.0, 0.3)
#: A crack that no more than this share of the passes saw is taken for a false alarm.
_DOUBTFUL_SHARE = 0.34


def _groups(pairs: np.ndarray, costs: np.ndarray, driven_m: np.ndarray) -> np.ndarray:
    """A group number per crack. Closest pairs join first; a group has one crack per pass."""
    label, distances = list(range(len(driven_m))), driven_m.tolist()
    members: dict[int, list[int]] = {}
    for first, second in pairs[np.argsort(costs)[: np.count_nonzero(costs < _GATE)]].tolist():
        a, b = label[first], label[second]
        if a != b:
            ours, theirs = members.get(a, [a]), members.get(b, [b])
            if all(abs(distances[i] - distances[j]) > SAME_PASS_M for i in ours for j in theirs):
                members[a] = ours + members.pop(b, theirs)
                for index in theirs:
                    label[index] = a
    return np.unique(label, return_inverse=True)[1]


def _drift_m(residual_m: np.ndarray, weight: np.ndarray, driven_m: np.ndarray) -> np.ndarray:
    """How far ahead each crack's neighbours on the same pass lie of their groups."""
    order = np.argsort(driven_m)
    low, high = (
        driven_m[order].searchsorted(driven_m + m) for m in (-_DRIFT_SPAN_M, _DRIFT_SPAN_M)
    )
    sums, weights = (np.append(0, np.cumsum(v[order])) for v in (residual_m * weight, weight))
    return (sums[high] - sums[low] - residual_m * weight) / (
        weights[high] - weights[low] - weight + 1
    )


def group_cracks(
    cracks: Sequence[Crack],
    xy: np.ndarray,
    ahead: np.ndarray,
    driven_m: np.ndarray,
    offset_m: np.ndarray,
    chances: np.ndarray,
    progress: Progress,
) -> np.ndarray:
    """`xy` is each crack's place on the road's line, and `ahead` the direction of travel there."""
    kinds = np.array([KINDS.index(family(crack.kind)) for crack in cracks])
    keys = np.column_stack([xy, 10 * ahead, 100 * kinds])
    others = KDTree(keys).query(keys, _NEIGHBOURS, distance_upper_bound=_WIDEST_M)[1]
    first, rank = np.nonzero(others < len(cracks))
    second = others[first, rank]
    keep = (first < second) & (np.abs(driven_m[first] - driven_m[second]) > SAME_PASS_M)
    pairs = np.column_stack([first, second])[keep]
    if not len(pairs):
        return np.arange(len(cracks))
    first, second = pairs.T
    along_m = ((xy[first] - xy[second]) * ahead[first]).sum(axis=1)
    across_m = offset_m[first] - offset_m[second]
    reach_m = np.array([(c.length_m or 0) / 4 * (c.kind == "longitudinal") for c in cracks])
    spreads_m, drift_m = np.array([4.0, 1.5]), np.zeros(len(cracks))
    for _ in range(_ROUNDS):
        progress.check()
        slips_m = along_m - drift_m[first] + drift_m[second]
        costs = np.hypot(slips_m / np.hypot(spreads_m[0], reach_m[first]), across_m / spreads_m[1])
        group = _groups(pairs, costs, driven_m)
        joined = group[first] == group[second]
        if joined.sum() < 20:
            break
        # The passes' own agreement shows how precise they are, and which way each has drifted.
        pulls = np.bincount(first[joined], along_m[joined], len(cracks))
        pulls -= np.bincount(second[joined], along_m[joined], len(cracks))
        size = np.bincount(group)[group]
        drift_m = _drift_m(pulls / size, (size > 1).astype(float), driven_m)
        slips_m = along_m - drift_m[first] + drift_m[second]
        typical_m = np.percentile(np.abs([slips_m[joined], across_m[joined]]), 68, axis=1)
        spreads_m = np.maximum(1.15 * typical_m, _FINEST_M)
    # Over many passes, two false alarms often fall near each other, so a mere pair must agree well.
    loose = (
        joined
        & (np.bincount(group)[group[first]] == 2)
        & (chances[first] >= 5)
        & (costs > _PAIR_GATE)
    )
    group[first[loose]] = group.max() + 1 + np.arange(loose.sum())
    return group


def combine(group: Sequence[Crack], chances: int) -> Crack:
    """One crack for a group. Its `count` is zero if too few of the passes saw it."""
    best = max(group, key=lambda crack: (crack.status == "confirmed", crack.confidence or 0))
    passes = sum(crack.passes or 1 for crack in group)
    merged = replace(best, passes=passes, count=max(1, best.count))
    if len(group) > 1:
        merged.lon, merged.lat = np.mean(
            [(crack.lon, crack.lat) for crack in group], axis=0
        ).tolist()
        merged.sightings = sum(crack.sightings or 1 for crack in group)
        for name in () if best.status == "confirmed" else ("length_m", "area_m2"):
            sizes = sorted(size for crack in group if (size := getattr(crack, name)))
            setattr(merged, name, sizes[len(sizes) // 2] if sizes else None)
    if best.status != "confirmed":
        if best.confidence is not None and (len(group) > 1 or best.passes is None):
            doubt = float(np.prod([1 - (crack.confidence or 0) for crack in group]))
            merged.confidence = round((1 - doubt) * min(1, passes / max(chances, 1)) ** 0.5, 3)
        if passes <= _DOUBTFUL_SHARE * chances:
            merged.count = 0
    return merged
