"""A crack's pixels as lines, with their branches. Points are in metres, shape (n, 2)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
import shapely
from skimage.morphology import skeletonize

from .outlines import RASTER_M, rasterised

_MARGIN_CELLS = 4
# A ragged edge grows spurs up to this long, which are no branches.
_LONGEST_SPUR_M = 0.2
# The detector loses a crack for a while now and then. It is followed across such a gap, unless
# it would have to leap sideways by this much more than the gap's length.
_MOST_LEAP_M = 0.15
# Takes out the steps from pixel to pixel, which a measuring wheel would not follow.
_WHEEL_M = 1.2 * RASTER_M
# Lest a piece that lies along the very end of a sighting be taken twice.
_HAIR_M = 1e-6


def _bridge_gaps(raster: np.ndarray, axis: int) -> None:
    cells = np.argwhere(raster)[:, ::-1]
    cells = cells[np.argsort(cells[:, axis], kind="stable")]
    for index in np.flatnonzero(np.diff(cells[:, axis]) > 1).tolist():
        before, after = (cells[cells[:, axis] == cells[i, axis]] for i in (index, index + 1))
        start, end = before[len(before) // 2], after[len(after) // 2]
        gap, leap = np.abs(end - start)[[axis, 1 - axis]]
        if leap <= gap + _MOST_LEAP_M / RASTER_M:
            cv2.line(raster, start.tolist(), end.tolist(), 1)


def _branches(skeleton: np.ndarray) -> np.ndarray:
    """In cells. A diagonal step is taken only where two straight ones do not get there."""
    rows, columns = np.nonzero(skeleton)
    steps = []
    for right, down in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        joined = skeleton[rows + down, columns + right]
        if right and down:
            joined = joined & ~skeleton[rows, columns + right] & ~skeleton[rows + down, columns]
        starts = np.column_stack([columns, rows])[joined]
        steps.append(np.stack([starts, starts + (right, down)], axis=1))
    return _merged(shapely.linestrings(np.concatenate(steps).astype(float)))


def _merged(lines: Iterable[shapely.Geometry]) -> np.ndarray:
    return shapely.get_parts(shapely.line_merge(shapely.MultiLineString(list(lines))))


def _without_spurs(branches: np.ndarray) -> np.ndarray:
    """Of two short prongs at a crack's end, the longer stays."""
    branches = branches[np.argsort(shapely.length(branches))]
    ends = [(line.coords[0], line.coords[-1]) for line in branches]
    meeting = Counter(end for pair in ends for end in pair)
    kept = []
    for line, pair in zip(branches, ends):
        fewest, most = sorted(meeting[end] for end in pair)
        if line.length * RASTER_M < _LONGEST_SPUR_M and fewest == 1 and most > 2:
            meeting.subtract(pair)
        else:
            kept.append(line)
    return _merged(kept)


def traced_lines(points: np.ndarray, axis: int) -> shapely.Geometry:
    """For a crack that runs along an axis. Empty if the points make no line."""
    raster, corner = rasterised(points, _MARGIN_CELLS)
    _bridge_gaps(raster, axis)
    solid = cv2.dilate(raster, np.ones((3, 3), np.uint8))
    branches = _branches(skeletonize(solid > 0))
    lines = shapely.MultiLineString(list(_without_spurs(branches)))
    return shapely.transform(lines, lambda cells: cells * RASTER_M + corner).simplify(_WHEEL_M)


def stitched(
    sightings: Sequence[shapely.Geometry], axis: int, within: shapely.Geometry
) -> shapely.Geometry:
    """One crack from several sightings' lines. Each part of it comes from the first that has it."""
    parts: list[shapely.Geometry] = []
    for lines in (lines for lines in sightings if not lines.is_empty):
        own = shapely.get_parts(lines.intersection(within))
        parts += own[(shapely.get_dimensions(own) == 1) & (shapely.length(own) > RASTER_M)].tolist()
        if within.is_empty:
            break
        reach = np.reshape(within.bounds, (2, 2)) + [[-1], [1]]
        reach[:, axis] = np.reshape(lines.bounds, (2, 2))[:, axis] + (-_HAIR_M, _HAIR_M)
        within = within.difference(shapely.box(*reach.ravel()))
    return shapely.MultiLineString(parts)
