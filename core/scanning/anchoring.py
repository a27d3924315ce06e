"""A path that the pictures drew, pinned to the GPS. Points are complex numbers, east + north i."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d

# The pictures give the path's shape over about this far, but never stray more from the GPS.
_ANCHORED_OVER_M, _FARTHEST_FROM_GPS_M = 15.0, 3.0
# In square metres: what keeps a leg of one view from shrinking to a point.
_LEAST_SPREAD = 1e-3


def _smoothed(values: np.ndarray, over_m: float = _ANCHORED_OVER_M) -> np.ndarray:
    """Values a metre apart."""
    weights = gaussian_filter1d(np.ones(len(values)), over_m, mode="constant")
    real, imaginary = gaussian_filter1d([values.real, values.imag], over_m, mode="constant")
    return (real + 1j * imaginary) / weights


def anchored(distance_m: np.ndarray, drawn: np.ndarray, gps: np.ndarray) -> np.ndarray:
    """Each `drawn` point, with its neighbourhood moved, turned and scaled onto the `gps`.

    Points at either end whose `gps` is NaN go with the nearest that has one.
    """
    known = np.isfinite(gps)
    grid_m = np.arange(distance_m[known][0], distance_m[known][-1] + 1)

    def on_grid(points: np.ndarray) -> np.ndarray:
        return np.interp(grid_m, distance_m[known], points[known])

    def at_points(values: np.ndarray) -> np.ndarray:
        return np.interp(distance_m, grid_m, values)

    ours, theirs = on_grid(drawn), on_grid(gps)
    our_middle, their_middle = _smoothed(ours), _smoothed(theirs)
    covariance = _smoothed(theirs * ours.conj()) - their_middle * our_middle.conj()
    spread = (_smoothed(ours * ours.conj()) - our_middle * our_middle.conj()).real
    similarity = (covariance + _LEAST_SPREAD) / (spread + _LEAST_SPREAD)
    fitted = at_points(their_middle) + at_points(similarity) * (drawn - at_points(our_middle))
    astray = at_points(_smoothed(on_grid(gps - fitted), _ANCHORED_OVER_M / 3))
    return fitted + astray * np.clip(1 - _FARTHEST_FROM_GPS_M / (np.abs(astray) + 1e-9), 0, 1)
