"""A line on a plane, and places beside it. Arrays of points have shape (n, 2)."""

from __future__ import annotations

import numpy as np

from .geodesy import interpolate, right_of

_BEYOND_M = 100
_NEWTON_STEPS = 4


class Curve:
    """Through the points `xy`, which lie at increasing distances, and straight on past both ends.

    A place is (offset to the right, distance).
    """

    def __init__(self, distance_m: np.ndarray, xy: np.ndarray) -> None:
        slopes = np.gradient(xy, distance_m, axis=0, edge_order=min(2, len(xy) - 1))
        self._distance_m = np.hstack(
            [distance_m[0] - _BEYOND_M, distance_m, distance_m[-1] + _BEYOND_M]
        )
        self._xy = np.vstack([xy[0] - _BEYOND_M * slopes[0], xy, xy[-1] + _BEYOND_M * slopes[-1]])
        self._slopes = np.vstack([slopes[0], slopes, slopes[-1]])

    def _frames(self, distance_m: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Points of the line, its unit directions there, and its metres for each of distance."""
        slopes = interpolate(distance_m, self._distance_m, self._slopes)
        stretch = np.maximum(np.hypot(*slopes.T), 1e-9)
        return (
            interpolate(distance_m, self._distance_m, self._xy),
            slopes / stretch[:, None],
            stretch,
        )

    def xy(self, places: np.ndarray) -> np.ndarray:
        middle, ahead, _ = self._frames(places[:, 1])
        return middle + places[:, :1] * ahead[:, ::-1] * (1, -1)

    def places(self, xy: np.ndarray, about_m: np.ndarray | float) -> np.ndarray:
        """`about_m` is roughly each point's distance, lest another part of a loop claim it."""
        distance_m = np.zeros(len(xy)) + about_m
        for _ in range(_NEWTON_STEPS):
            middle, ahead, stretch = self._frames(distance_m)
            distance_m += ((xy - middle) * ahead).sum(axis=1) / np.maximum(stretch, 0.2)
        middle, ahead, _ = self._frames(distance_m)
        return np.column_stack([right_of(ahead, xy - middle), distance_m])
