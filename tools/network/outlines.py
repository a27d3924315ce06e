"""Where in its box a defect lies, so that the box still fits after a warp or a crop.

An outline is a ring of points whose bounds are the box.
"""

from __future__ import annotations

import cv2
import numpy as np

_POINTS_A_SIDE = 12
_ANGLES = np.linspace(0, 2 * np.pi, 2 * _POINTS_A_SIDE, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_ROUNDED_SQUARE = np.sign(_CIRCLE) * np.sqrt(np.abs(_CIRCLE))
_SMALLEST_PX = 6


def rounded(box: np.ndarray) -> np.ndarray:
    """A defect seldom reaches the corners of its box."""
    return (box[:2] + box[2:] + _ROUNDED_SQUARE * (box[2:] - box[:2])) / 2


def round_path(box: np.ndarray, path: np.ndarray, across: int) -> np.ndarray:
    """A band along a crack's path, with the margins that its labeller left on axis `across`."""
    near = path[np.linspace(0, len(path) - 1, _POINTS_A_SIDE).astype(int)].astype(float)
    near[[0, -1], 1 - across] = box[[1 - across, 3 - across]]
    far = near.copy()
    near[:, across] -= near[:, across].min() - box[across]
    far[:, across] += box[2 + across] - far[:, across].max()
    return np.vstack([near, far[::-1]])


def warped(outline: np.ndarray, warp: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(outline[None].astype(np.float32), warp)[0]


def bounds_within(outline: np.ndarray, size: np.ndarray) -> np.ndarray | None:
    """The box round what a picture of `size` shows of the outline, if that is enough to label."""
    whole = outline.max(axis=0) - outline.min(axis=0)
    clipped = np.clip(outline, 0, size)
    lengthwise = whole.argmax()
    shown = np.abs(clipped - outline)[:, lengthwise] <= whole[lengthwise] / _POINTS_A_SIDE
    if not shown.any():
        return None
    low, high = clipped[shown].min(axis=0), clipped[shown].max(axis=0)
    kept = high - low
    enough = kept.min() >= _SMALLEST_PX and ((kept > 0.4 * whole) | (kept > 24)).all()
    return np.concatenate([low, high]) if enough else None
