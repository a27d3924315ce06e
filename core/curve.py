"""A smooth line on a plane, and places beside it. Arrays of points have shape (n, 2)."""

from __future__ import annotations

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from .geodesy import right_of

_BEYOND_M = 1000
_NEWTON_STEPS = 5
# Where the line all but stands still, as at a cusp, a step must not fly off.
_LEAST_PACE = 0.2


class Curve:
    """Through the points `xy`, which lie at increasing distances, and straight on past both ends.

    A place is (offset to the right, distance). Each part depends only on the nearest four points.
    """

    def __init__(self, distance_m: np.ndarray, xy: np.ndarray) -> None:
        slopes = np.gradient(xy, distance_m, axis=0, edge_order=2 if len(xy) > 2 else 1)
        self._spline = CubicHermiteSpline(
            np.hstack([distance_m[0] - _BEYOND_M, distance_m, distance_m[-1] + _BEYOND_M]),
            np.vstack([xy[0] - _BEYOND_M * slopes[0], xy, xy[-1] + _BEYOND_M * slopes[-1]]),
            np.vstack([slopes[0], slopes, slopes[-1]]),
        )

    def _at(self, distance_m: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Points of the line, its unit directions there, and its metres for each of distance."""
        slopes = self._spline(distance_m, 1)
        pace = np.maximum(np.hypot(*slopes.T), 1e-9)
        return self._spline(distance_m), slopes / pace[:, None], pace

    def xy(self, places: np.ndarray) -> np.ndarray:
        middle, ahead, _ = self._at(places[:, 1])
        return middle + places[:, :1] * ahead[:, ::-1] * (1, -1)

    def places(self, xy: np.ndarray, about_m: np.ndarray | float) -> np.ndarray:
        """`about_m` is roughly each point's distance, lest another part of a loop claim it."""
        distance_m = np.zeros(len(xy)) + about_m
        for _ in range(_NEWTON_STEPS):
            middle, ahead, pace = self._at(distance_m)
            distance_m += ((xy - middle) * ahead).sum(axis=1) / np.maximum(pace, _LEAST_PACE)
        middle, ahead, _ = self._at(distance_m)
        return np.column_stack([right_of(ahead, xy - middle), distance_m])
