"""Between longitude and latitude and metres."""

from collections.abc import Sequence

import numpy as np
import shapely
from pyproj import Geod

_WGS84 = Geod(ellps="WGS84")
WGS84_WKT = (
    'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],'
    'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]]'
)
#: Of latitude, on a round Earth: within a percent, which is enough for telling what is near.
METRES_PER_DEGREE = 111_200


class LocalPlane:
    """Metres east and north of the middle of some points. Arrays have shape (n, 2).

    Azimuthal equidistant, by way of `Geod`: pyproj's `Proj`, `CRS` and `Transformer` crash QGIS
    the second time that a background task uses one (pyproj4/pyproj#1509).
    """

    def __init__(self, lonlat: np.ndarray) -> None:
        self._middle = lonlat[np.argsort(lonlat[:, 1])[len(lonlat) // 2], :2].astype(float)

    @property
    def wkt(self) -> str:
        """The plane as a coordinate reference system."""
        lon, lat = self._middle
        return (
            f'PROJCS["Metres from {lat:.4f}, {lon:.4f}",{WGS84_WKT},'
            f'PROJECTION["Azimuthal_Equidistant"],PARAMETER["latitude_of_center",{lat:.9f}],'
            f'PARAMETER["longitude_of_center",{lon:.9f}],PARAMETER["false_easting",0],'
            'PARAMETER["false_northing",0],UNIT["metre",1]]'
        )

    def _origins(self, count: int) -> np.ndarray:
        return self._middle[:, None].repeat(count, axis=1)

    def to_metres(self, lonlat: np.ndarray) -> np.ndarray:
        bearing, _, reach_m = _WGS84.inv(*self._origins(len(lonlat)), *lonlat.T[:2].copy())
        bearing = np.radians(bearing)
        return np.column_stack([reach_m * np.sin(bearing), reach_m * np.cos(bearing)])

    def to_lonlat(self, xy: np.ndarray) -> np.ndarray:
        bearing, reach_m = np.degrees(np.arctan2(*xy.T)), np.hypot(*xy.T)
        lon, lat = self._origins(len(xy))
        return np.column_stack(_WGS84.fwd(lon, lat, bearing, reach_m)[:2])


def distances_m(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return np.asarray(_WGS84.inv(*starts.T.copy(), *ends.T.copy())[2])


def east_north_m(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The steps between places that are close together, shape (n, 2)."""
    east_deg = (ends[:, 0] - starts[:, 0] + 180) % 360 - 180
    narrowing = np.cos(np.radians(starts[:, 1]))
    return METRES_PER_DEGREE * np.column_stack([east_deg * narrowing, ends[:, 1] - starts[:, 1]])


def on_globe_m(lonlat: np.ndarray) -> np.ndarray:
    """Points in space, shape (n, 3), for finding neighbours with no projection to choose."""
    lon, lat = np.radians(lonlat.T)
    directions = [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
    return np.degrees(METRES_PER_DEGREE) * np.column_stack(directions)


def right_of(ahead: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """How far each step (n, 2) goes to the right of its unit direction."""
    return steps[:, 0] * ahead[:, 1] - steps[:, 1] * ahead[:, 0]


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
