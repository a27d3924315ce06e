"""The shape of a defect on the road. Points are (offset, distance) in metres, shape (n, 2)."""

import cv2
import numpy as np

from ..geodesy import step_lengths

BIN_M = 0.15
_SEPARATE_M = 0.08
_SMALLEST_BLOCK_M2 = 0.1
_RASTER_M = 0.02


def axis_of(kind: str) -> int:
    """The coordinate along which a defect of this class extends."""
    return 0 if kind == "transverse" else 1


def slices(points: np.ndarray, axis: int) -> list[np.ndarray]:
    """The points in each bin along an axis."""
    ordered = points[np.argsort(points[:, axis])]
    bins = ((ordered[:, axis] - ordered[0, axis]) / BIN_M).astype(int)
    return np.split(ordered, np.flatnonzero(np.diff(bins)) + 1)


def centre_line(points: np.ndarray, axis: int) -> np.ndarray:
    """A line through the middle of the points, from their first to their last."""
    line = np.array([part.mean(axis=0) for part in slices(points, axis)])
    line = np.vstack([line[0], line, line[-1]])
    line[[0, -1], axis] = points[:, axis].min(), points[:, axis].max()
    return line


def line_length_m(line: np.ndarray, axis: int) -> float:
    """Sideways leaps are between strands or sightings, not along the crack, so they are capped."""
    along = np.abs(np.diff(line[:, axis]))
    return float(np.minimum(step_lengths(line), 1.45 * along).sum())


def strands(points: np.ndarray, axis: int, pixel_m: float) -> int:
    """How many separate cracks run side by side for most of the way."""
    gap_m = max(_SEPARATE_M, 3 * pixel_m)
    counts = [1 + (np.diff(np.sort(p[:, 1 - axis])) > gap_m).sum() for p in slices(points, axis)]
    return int(np.percentile(counts, 30))


def is_block_pattern(points: np.ndarray) -> bool:
    """Whether the cracks enclose large, roughly rectangular pieces rather than small ones."""
    cells = ((points - points.min(axis=0)) / _RASTER_M).astype(int) + 4
    raster = np.zeros(cells.max(axis=0) + 5, np.uint8)
    raster[cells[:, 0], cells[:, 1]] = 1
    raster = cv2.dilate(raster, np.ones((4, 4), np.uint8))
    outlines, tree = cv2.findContours(raster, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [outline for outline, node in zip(outlines, tree[0]) if node[3] >= 0]
    areas_m2 = np.array([cv2.contourArea(hole) for hole in holes]) * _RASTER_M**2
    boxes_m2 = np.array([np.prod(cv2.minAreaRect(hole)[1]) for hole in holes]) * _RASTER_M**2
    blocks = (areas_m2 >= _SMALLEST_BLOCK_M2) & (areas_m2 > 0.72 * boxes_m2)
    return bool(blocks.any() and areas_m2[blocks].sum() > 0.6 * areas_m2.sum())
