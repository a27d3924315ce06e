"""Between longitude and latitude and metres."""

from collections.abc import Sequence

import numpy as np
import shapely
from pyproj import Geod, Proj

_WGS84 = Geod(ellps="WGS84")


class LocalPlane:
    """Metres east and north of the middle of some points. Arrays have shape (n, 2)."""

    def __init__(self, lonlat: np.ndarray) -> None:
        lon, lat = lonlat[np.argsort(lonlat[:, 1])[len(lonlat) // 2]]
        self._projection = Proj(proj="sterea", lon_0=float(lon), lat_0=float(lat), ellps="WGS84")

    def to_metres(self, lonlat: np.ndarray) -> np.ndarray:
        return np.column_stack(self._projection(lonlat[:, 0].copy(), lonlat[:, 1].copy()))

    def to_lonlat(self, xy: np.ndarray) -> np.ndarray:
        return np.column_stack(self._projection(xy[:, 0].copy(), xy[:, 1].copy(), inverse=True))


def distances_m(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return np.asarray(_WGS84.inv(*starts.T.copy(), *ends.T.copy())[2])


def lengths_m(lines: Sequence[shapely.Geometry]) -> list[float]:
    parts, line = shapely.get_parts(np.array(lines, object), return_index=True)
    points, part = shapely.get_coordinates(parts, return_index=True)
    steps = distances_m(points[:-1], points[1:]) * (np.diff(part) == 0)
    return np.bincount(line[part[1:]], steps, len(lines)).tolist()


def step_lengths(points: np.ndarray) -> np.ndarray:
    return np.hypot(*np.diff(points, axis=0).T)


def running_total(steps: np.ndarray) -> np.ndarray:
    """Zero, then the sum so far after each step."""
    return np.concatenate([[0], np.cumsum(steps)])


def interpolate(at: np.ndarray, known: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Points (n, 2) given at `known`, read off at `at`."""
    return np.column_stack([np.interp(at, known, column) for column in points.T])


def counting_up(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For counts [2, 3]: owners [0, 0, 1, 1, 1] and ranks [0, 1, 0, 1, 2]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - running_total(counts)[owners]


def runs(values: np.ndarray) -> list[tuple[int, int]]:
    """Start and end (exclusive) of each run of equal values."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return list(zip(edges[:-1], edges[1:])) if len(values) else []
