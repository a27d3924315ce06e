"""The rules that a model file without a learnt threshold was trained under.

Such files must go on giving the same answers, so nothing here may be tuned.
"""

import cv2
import numpy as np
from scipy.special import expit

from .ridges import SIDE_PX, line_strength

_STRIDES = 16
_CLEARLY_SOUND = -0.5
_WINDOW_BAR = 1.1
_REPAIR_BAR, _REPAIR_SLOPE = -0.7, 0.6
_FAINT, _CLEAR = 1.8, 4.0
_SHORTEST_PX = 60


def window_features(grey: np.ndarray) -> np.ndarray:
    """Per window: the peak and the mass of dark lines in each direction, in it and around it."""
    strength = line_strength(grey)
    cell, cells = SIDE_PX // _STRIDES, _STRIDES

    def pooled(planes: np.ndarray, join: np.ufunc) -> np.ndarray:
        rows = join.reduce(planes.reshape(-1, cells, cell, SIDE_PX), axis=2)
        grid = join.reduce(rows.reshape(-1, cells, cells, cell), axis=3)
        grid = join(grid[:, 1:], grid[:, :-1])
        return join(grid[:, :, 1:], grid[:, :, :-1]).transpose(1, 2, 0)

    peak = pooled(strength, np.maximum)
    mass = np.sqrt(pooled(np.maximum(strength - 1.2, 0), np.add)) / 4
    around = [cv2.blur(np.ascontiguousarray(mass), size) for size in ((1, 7), (7, 1), (5, 5))]
    return np.dstack([peak, mass, *around]).reshape((cells - 1) ** 2, -1)


def lbp_confidences(frame_margins: np.ndarray, best_windows: np.ndarray) -> np.ndarray:
    """One for each class. The last frame machine spots repairs, and vetoes weak findings."""
    in_frame, repaired = frame_margins[:-1], frame_margins[-1]
    signs = np.where(in_frame > _CLEARLY_SOUND, in_frame + best_windows - _WINDOW_BAR, -np.inf)
    vetoed = repaired > _REPAIR_BAR + _REPAIR_SLOPE * signs.max()
    return np.zeros_like(signs) if vetoed else expit(2 * signs)


def crack_mask(grey: np.ndarray) -> np.ndarray:
    """Faint lines count only where they are long and touch a clear one."""
    strength = line_strength(grey).max(axis=0)
    # In units of this picture's own grain, read from the half of it that is surely not crack.
    low, middle = np.percentile(strength[::3, ::3], [15, 50])
    strength = (strength - middle) / (middle - low + 1e-3)
    faint = (strength > _FAINT).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(faint)
    keep = np.bincount(labels[strength > _CLEAR], minlength=count) >= 4
    keep &= stats[:, 2:4].max(axis=1) >= _SHORTEST_PX
    crest = strength >= 0.5 * cv2.dilate(strength, np.ones((5, 5), np.uint8))
    return (keep[labels] & crest).astype(np.uint8)
