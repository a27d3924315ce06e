"""The shape of a defect on the road. Points are (offset, distance) in metres, shape (n, 2)."""

import numpy as np

BIN_M = 0.15
_SEPARATE_M = 0.08
RASTER_M = 0.02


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


def strands(points: np.ndarray, axis: int, pixel_m: float) -> int:
    """How many separate cracks run side by side for most of the way."""
    gap_m = max(_SEPARATE_M, 3 * pixel_m)
    counts = [1 + (np.diff(np.sort(p[:, 1 - axis])) > gap_m).sum() for p in slices(points, axis)]
    return int(np.percentile(counts, 30))


def rasterised(points: np.ndarray, margin: int) -> tuple[np.ndarray, np.ndarray]:
    """The points on a grid of RASTER_M with a `margin` of cells, and the first cell's middle."""
    corner = points.min(axis=0) - margin * RASTER_M
    cells = np.round((points - corner) / RASTER_M).astype(int)
    raster = np.zeros(cells.max(axis=0)[::-1] + margin + 1, np.uint8)
    raster[cells[:, 1], cells[:, 0]] = 1
    return raster, corner
