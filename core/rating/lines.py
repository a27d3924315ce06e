"""Road lines laid end to end on one axis, so that any place on any road is a single number."""

from collections.abc import Sequence

import numpy as np
import shapely

from ..geodesy import LocalPlane, distances_m, interpolate, running_total
from .network import RoadLine


class Lines:
    """Lengths are measured on the ellipsoid, so they do not depend on any survey or projection.

    Each line starts at a whole metre of the axis, at or after `origin`.
    """

    def __init__(self, roads: Sequence[RoadLine], plane: LocalPlane, origin: int = 0) -> None:
        self.roads, self.plane = roads, plane
        shapes = np.array([road.line for road in roads], object)
        self.lonlat, self.owner = shapely.get_coordinates(shapes, return_index=True)
        steps = distances_m(self.lonlat[:-1], self.lonlat[1:]) * (np.diff(self.owner) == 0)
        self.length_m = np.bincount(self.owner[1:], steps, len(roads))
        edges = origin + running_total(np.ceil(self.length_m).astype(int) + 1)
        self.start, self.end = edges[:-1], int(edges[-1])
        before_m = running_total(self.length_m)[:-1]
        self.vertices = (self.start - before_m)[self.owner] + running_total(steps)[
            : len(self.owner)
        ]
        self.xy = plane.to_metres(self.lonlat)

    def line_at(self, place: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.start, place + 1e-3, side="right") - 1

    def xy_at(self, place: np.ndarray) -> np.ndarray:
        return interpolate(place, self.vertices, self.xy)

    def tangents(self, place: np.ndarray) -> np.ndarray:
        line = self.line_at(place)
        behind, beyond = (self.xy_at(self.inside(place + m, line)) for m in (-3, 3))
        return (beyond - behind) / (np.linalg.norm(beyond - behind, axis=1)[:, None] + 1e-9)

    def inside(self, place: np.ndarray, line: np.ndarray) -> np.ndarray:
        return np.clip(place, self.start[line], self.start[line] + self.length_m[line])

    def cut(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The geometry between each start and its end, which are in order along the axis."""
        owner = np.searchsorted(starts, self.vertices, side="right") - 1
        inner = (self.vertices > starts[owner] + 1e-3) & (self.vertices < ends[owner] - 1e-3)
        numbers = np.arange(len(starts))
        places = np.concatenate([starts, self.vertices[inner], ends])
        owners = np.concatenate([numbers, owner[inner], numbers])
        order = np.argsort(owners, kind="stable")
        points = interpolate(places[order], self.vertices, self.lonlat)
        return shapely.linestrings(points, indices=owners[order])
