"""A town's roads as plain lines: each piece of road once, and one chainage along each name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely.ops import substring

from ..geodesy import LocalPlane, lengths_m, runs
from ..language import tr
from ..progress import Progress
from ..records import Geometry, Road
from ..tables import listed

#: Lines that come this close meet.
TOUCHING_M = 1.0
# The centre lines of two real carriageways are farther apart than this.
_SAME_LINE_M = 2.0
# Roads that merge run together for a shorter way than this.
_SHORTEST_OVERLAP_M = 25.0
_SAMPLE_M = 2.0
_LEAST_PARALLEL = 0.9


@dataclass
class RoadLine:
    """One unbroken line. `road` is the index of the road that it is from, or None if drawn."""

    line: Geometry
    line_id: str
    road_id: str
    length_m: float
    road: int | None = None
    chainage_m: float = 0.0
    width_m: float | None = None
    rated: bool = True
    surface: str | None = None
    street: str | None = None
    oneway: str | None = None


def _overlap_m(line: Geometry, other: Geometry) -> Iterator[tuple[float, float]]:
    """The ranges of distance along `line` over which it runs on `other`."""
    edges_m = np.linspace(0, line.length, int(line.length / _SAMPLE_M) + 2)
    points = shapely.line_interpolate_point(line, edges_m)
    near = shapely.dwithin(points, other, _SAME_LINE_M)
    moved_m = np.abs(np.diff(shapely.line_locate_point(other, points)))
    along = near[:-1] & near[1:] & (moved_m > _LEAST_PARALLEL * np.diff(edges_m))
    alongside = near[:-1] & near[1:]
    for first, last in runs(alongside):
        shared_m = along[first:last].sum() * edges_m[1]
        if alongside[first] and shared_m >= min(_SHORTEST_OVERLAP_M, 0.7 * line.length):
            yield edges_m[first], edges_m[last]


def _repeated_m(flat: np.ndarray) -> dict[int, list[tuple[float, float]]]:
    """For each line that repeats a longer or earlier one, the ranges where it does."""
    length_m = shapely.length(flat)
    inset_m = np.minimum(_SHORTEST_OVERLAP_M / 2, length_m / 2)
    probes = shapely.line_interpolate_point(flat, [inset_m, length_m / 2, length_m - inset_m])
    probe, under = shapely.STRtree(flat).query(probes.ravel(), "dwithin", _SAME_LINE_M)
    pairs = np.column_stack([probe % len(flat), under])
    repeated = defaultdict(list)
    for pair in np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]]), axis=0).tolist():
        original, copy = sorted(pair, key=lambda index: (-round(length_m[index]), index))
        for span in _overlap_m(flat[copy], flat[original]):
            repeated[copy].append(span)
    return repeated


def _remainder(flat: Geometry, repeated_m: list[tuple[float, float]]) -> Iterator[Geometry]:
    reached_m = 0.0
    for start_m, end_m in [*sorted(repeated_m), (flat.length, flat.length)]:
        if start_m - reached_m > 2 * _SAMPLE_M:
            yield substring(flat, reached_m, start_m)
        reached_m = max(reached_m, end_m)


def _end_to_end(ends: np.ndarray) -> list[int]:
    """An order of lines, given by their ends (n, 2, 2), that follows each run of them through."""
    tree = KDTree(ends.reshape(-1, 2))
    meeting = [sorted(found) for found in tree.query_ball_point(tree.data, TOUCHING_M)]
    # A run is entered at a loose start if it has one, else at a loose end.
    entries = sorted(range(len(meeting)), key=lambda end: (len(meeting[end]) > 1, end % 2, end))
    order: dict[int, None] = {}
    for entry in entries:
        end: int | None = entry
        while end is not None and end // 2 not in order:
            order[end // 2] = None
            far_end = end ^ 1
            end = next((other for other in meeting[far_end] if other // 2 not in order), None)
    return list(order)


def _with_chainage(lines: list[RoadLine], plane: LocalPlane) -> list[RoadLine]:
    """Lines that share a `road_id` follow on from each other, so no chainage occurs twice."""
    named = defaultdict(list)
    for line in lines:
        named[line.road_id].append(line)
    ordered = []
    for namesakes in named.values():
        order = [0]
        if len(namesakes) > 1:
            ends = np.array([shapely.get_coordinates(line.line)[[0, -1]] for line in namesakes])
            order = _end_to_end(plane.to_metres(ends.reshape(-1, 2)).reshape(-1, 2, 2))
        chainage_m = 0.0
        for index in order:
            namesakes[index].chainage_m = chainage_m
            chainage_m += namesakes[index].length_m
            ordered.append(namesakes[index])
    return ordered


def road_lines(roads: Sequence[Road], progress: Progress) -> list[RoadLine]:
    shapes = np.array([road.line for road in roads], object)
    several = shapely.get_num_geometries(shapes) > 1
    shapes[several] = shapely.line_merge(shapes[several], directed=True)
    parts, owners = shapely.get_parts(shapes, return_index=True)
    real = shapely.length(parts) > 0
    parts, owners = parts[real], owners[real].tolist()
    if not owners:
        return []
    plane = LocalPlane(shapely.get_coordinates(parts))
    flat = shapely.transform(parts, plane.to_metres)
    repeated_m = _repeated_m(flat)
    if names := [roads[owners[index]].road_id for index in repeated_m]:
        progress.warn(
            tr(
                "Roads that are drawn over others are rated once, and the copies left out: {names}",
                names=listed(names),
            )
        )
    kept = []
    for index, (part, owner) in enumerate(zip(parts, owners)):
        if index in repeated_m:
            rest = _remainder(flat[index], repeated_m[index])
            kept += [(shapely.transform(piece, plane.to_lonlat), owner) for piece in rest]
        else:
            kept.append((part, owner))
    lines = [
        RoadLine(
            line=shape,
            line_id=str(number),
            road_id=roads[owner].road_id,
            length_m=length_m,
            road=owner,
            width_m=roads[owner].width_m,
            rated=roads[owner].rated,
            surface=roads[owner].surface,
            street=roads[owner].street,
            oneway=roads[owner].oneway,
        )
        for number, ((shape, owner), length_m) in enumerate(
            zip(kept, lengths_m([shape for shape, _ in kept]))
        )
    ]
    return _with_chainage(lines, plane)
