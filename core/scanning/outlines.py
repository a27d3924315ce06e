"""The shape of a defect on the road. Points are (offset, distance) in metres, shape (n, 2)."""

import cv2
import numpy as np

from ..geodesy import step_lengths

BIN_M = 0.15
_SEPARATE_M = 0.08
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


def traced_length_m(points: np.ndarray) -> float:
    """The length of thin lines that may branch: half the length of their edges."""
    cells = ((points - points.min(axis=0)) / _RASTER_M).astype(int) + 4
    raster = np.zeros(cells.max(axis=0) + 5, np.uint8)
    raster[cells[:, 0], cells[:, 1]] = 1
    bridged = cv2.dilate(raster, np.ones((3, 3), np.uint8))
    edges = cv2.findContours(bridged, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    # Less its steps from pixel to pixel, which a measuring wheel would not follow.
    smooth = (cv2.approxPolyDP(edge, 1.2, closed=True) for edge in edges)
    return sum(cv2.arcLength(edge, closed=True) for edge in smooth) / 2 * _RASTER_M
