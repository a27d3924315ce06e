"""Cutting roads into segments, and scoring each over the area really seen."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..defect_classes import BY_LENGTH, OPEN, total_field
from ..geodesy import counting_up, runs
from ..records import ASPHALT, CREDITED_WIDTH_M, LANE_WIDTH_M, Crack, Segment, condition
from ..times import to_datetime
from . import pci
from .lines import Lines
from .visits import Visits

_SLIVER_M = 1.0
_LEAST_COVERAGE = 0.5
# Sizes for a defect that has none, such as one digitised by hand.
_USUAL_LENGTH_M, _USUAL_AREA_M2, _USUAL_POTHOLE_M2 = 2.0, 1.0, 0.1


def cut_segments(lines: Lines, length_m: float, own: bool) -> tuple[list[Segment], np.ndarray]:
    """The segments, and the axis place at which each starts. `own` says they are the user's."""
    counts = np.maximum(1, np.ceil((lines.length_m - _SLIVER_M) / length_m)).astype(int)
    line, rank = counting_up(counts)
    if not len(line):
        return [], np.empty(0)
    from_m = rank * float(length_m)
    to_m = np.where(rank == counts[line] - 1, lines.length_m[line], from_m + length_m)
    starts = lines.start[line] + from_m
    shapes = lines.cut(starts, lines.start[line] + to_m)
    figures = np.column_stack([from_m, to_m, to_m - from_m])
    figures[:, :2] += lines.chainage_m[line, None]
    segments = []
    for shape, i, (start_m, end_m, size_m) in zip(
        shapes, lines.road[line].tolist(), figures.round(2).tolist()
    ):
        road = lines.roads[i]
        segments.append(
            Segment(
                line=shape,
                road=i if own else None,
                road_id=road.road_id,
                from_m=start_m,
                to_m=end_m,
                length_m=size_m,
                width_m=road.width_m,
                surface=road.surface,
            )
        )
    return segments, starts


def add_coverage(segments: list[Segment], starts: np.ndarray, visits: Visits) -> None:
    owner = starts.searchsorted(visits.cell + 0.5, side="right") - 1
    for first, last in runs(owner):
        segment, start, rows = segments[owner[first]], starts[owner[first]], np.arange(first, last)
        all_metres = max(float(np.ceil(start + segment.length_m - 0.5) - np.ceil(start - 0.5)), 1)
        metres = len(np.unique(visits.cell[rows]))
        road_width_m = segment.width_m or np.inf
        segment.width_m = segment.width_m or LANE_WIDTH_M * round(len(rows) / metres)
        if segment.surface is None:
            surfaces = visits.surface[rows]
            if 2 * np.count_nonzero(surfaces) > len(rows):
                segment.surface = visits.surfaces[np.bincount(surfaces)[1:].argmax() + 1]
            else:
                segment.surface, rows = ASPHALT, rows[surfaces == 0]
                metres = len(np.unique(visits.cell[rows]))
        segment.coverage = round(min(1.0, metres / all_metres), 3)
        segment.passes = round(visits.passes[rows].sum() / metres)
        segment.seen_m2 = round(float(min(visits.width_m[rows].sum(), metres * road_width_m)), 1)
        latest_s = np.fmax.reduce(visits.latest_s[rows])
        segment.surveyed = to_datetime(latest_s).date() if np.isfinite(latest_s) else None


def _size(crack: Crack) -> float:
    """Metres of a linear crack, square metres of any other."""
    if crack.kind in BY_LENGTH:
        return crack.length_m or crack.count * _USUAL_LENGTH_M
    return crack.area_m2 or crack.count * (
        _USUAL_POTHOLE_M2 if crack.kind == "pothole" else _USUAL_AREA_M2
    )


def score(segment: Segment, cracks: Sequence[Crack], rated: bool) -> None:
    quantities: dict[tuple[str, str | None], float] = defaultdict(float)
    totals, cracked_m2 = vars(segment), 0.0
    for crack in cracks:
        size, linear = _size(crack), crack.kind in BY_LENGTH
        segment.count += crack.count
        totals[f"n_{crack.kind}"] += crack.count
        name = total_field(crack.kind)
        totals[name] = round(totals[name] + size, 3)
        if crack.kind in OPEN:
            cracked_m2 += size * CREDITED_WIDTH_M if linear else size
        quantities[crack.kind, crack.severity] += crack.count if crack.kind == "pothole" else size
    if not rated or segment.surface not in (None, ASPHALT):
        segment.condition = "excluded"
    elif segment.coverage >= _LEAST_COVERAGE and segment.seen_m2 > 0:
        segment.crack_pct = round(min(100, 100 * cracked_m2 / segment.seen_m2), 2)
        scores = [
            round(pci.estimate(quantities, segment.seen_m2, s), 1)
            for s in ("medium", "low", "high")
        ]
        segment.pci_est, segment.pci_min, segment.pci_max = scores[0], min(scores), max(scores)
        segment.condition = condition(scores[0])
