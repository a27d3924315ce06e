"""What changed between two surveys."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from ..errors import InputError
from ..geodesy import LocalPlane, counting_up
from ..language import tr
from ..records import Geometry, Segment

#: A smaller change of PCI is within what two surveys of an unchanged road give.
LEAST_CHANGE = 5.0
_SAMPLE_M = 10
_NEAR_M = 12
# Direction as distance: a crossing road is twice the first away, the opposite lane twice the
# second.
_CROSSING_M, _OPPOSITE_M = 10, 3
_SHORTEST_INTERVAL_DAYS = 30


@dataclass
class Change:
    """`change` is worse, better, same, unseen_before, unseen_after or unseen."""

    line: Geometry
    road_id: str
    from_m: float
    to_m: float
    change: str
    pci_before: float | None = None
    pci_after: float | None = None
    pci_change: float | None = None
    years: float | None = None
    pci_per_year: float | None = None
    crack_pct_change: float | None = None


def _samples(segments: Sequence[Segment], plane: LocalPlane) -> tuple[np.ndarray, np.ndarray]:
    """Points along the segments with their directions as extra coordinates, and their owners."""
    lines = shapely.transform([segment.line for segment in segments], plane.to_metres)
    counts = np.ceil(shapely.length(lines) / _SAMPLE_M + 0.01).astype(int)
    owner, rank = counting_up(counts)
    before, after = (
        shapely.get_coordinates(
            shapely.line_interpolate_point(
                lines[owner], (rank + share) / counts[owner], normalized=True
            )
        )
        for share in (0.3, 0.7)
    )
    angle = np.arctan2(*(after - before).T)
    turns = [_CROSSING_M * np.cos(2 * angle), _CROSSING_M * np.sin(2 * angle)]
    turns += [_OPPOSITE_M * np.cos(angle), _OPPOSITE_M * np.sin(angle)]
    return np.column_stack([(before + after) / 2, *turns]), owner


def _counterparts(
    ours: tuple[np.ndarray, np.ndarray], theirs: tuple[np.ndarray, np.ndarray]
) -> list:
    """For each of our segments, the other survey's segment at each of its samples, or -1."""
    nearest = KDTree(theirs[0]).query(ours[0], distance_upper_bound=_NEAR_M)[1]
    found = np.append(theirs[1], -1)[nearest].tolist()
    edges = [0, *(np.flatnonzero(np.diff(ours[1])) + 1).tolist(), len(found)]
    return [found[start:end] for start, end in zip(edges, edges[1:])]


def _change(after: Segment, earlier: list[Segment], samples: int) -> Change:
    change = Change(
        line=after.line,
        road_id=after.road_id,
        from_m=after.from_m,
        to_m=after.to_m,
        change="unseen",
        pci_after=after.pci_est,
    )
    if 2 * len(earlier) >= samples:
        change.pci_before = round(sum(s.pci_est or 0 for s in earlier) / len(earlier), 1)
    if change.pci_before is None or after.pci_est is None:
        if change.pci_before is not None or after.pci_est is not None:
            change.change = "unseen_after" if after.pci_est is None else "unseen_before"
        return change
    change.pci_change = gain = round(after.pci_est - change.pci_before, 1)
    change.change = "same" if abs(gain) < LEAST_CHANGE else "better" if gain > 0 else "worse"
    if after.crack_pct is not None:
        was_pct = sum(s.crack_pct or 0 for s in earlier) / len(earlier)
        change.crack_pct_change = round(after.crack_pct - was_pct, 2)
    if after.surveyed and (then := earlier[len(earlier) // 2].surveyed):
        days = (after.surveyed - then).days
        change.years = round(days / 365.25, 2)
        if days >= _SHORTEST_INTERVAL_DAYS:
            change.pci_per_year = round(gain * 365.25 / days, 1)
    return change


def compare(before: Sequence[Segment], after: Sequence[Segment]) -> list[Change]:
    """By place, so the two surveys need not share segment boundaries or road ids."""
    if not before or not after:
        raise InputError(tr("One of the surveys has no segments. Give two segment layers."))
    plane = LocalPlane(shapely.get_coordinates([segment.line for segment in after]))
    old, new = _samples(before, plane), _samples(after, plane)
    changes = [
        _change(
            segment,
            [before[i] for i in found if i >= 0 and before[i].pci_est is not None],
            len(found),
        )
        for segment, found in zip(after, _counterparts(new, old))
    ]
    years = [change.years for change in changes if change.years is not None]
    if years and np.median(years) < 0:
        raise InputError(
            tr("The earlier survey is dated after the later one. Swap the two layers.")
        )
    for gone, found in zip(before, _counterparts(old, new)):
        if 2 * found.count(-1) > len(found):
            change = "unseen" if gone.pci_est is None else "unseen_after"
            changes.append(
                Change(
                    line=gone.line,
                    road_id=gone.road_id,
                    from_m=gone.from_m,
                    to_m=gone.to_m,
                    change=change,
                    pci_before=gone.pci_est,
                )
            )
    return changes
