"""Thin dark lines, told from the asphalt's grain, from shadows and from paint."""

import cv2
import numpy as np

SIDE_PX = 256
DIRECTIONS = 8
_REACH_PX = 6
_ROAD_STEP = 0.12
_PLAIN_GRAIN = 0.3


def _along_lines(darkness: np.ndarray) -> np.ndarray:
    """The mean along a short line in each direction. Shifted sums beat OpenCV's FFT filter here."""
    padded = np.pad(darkness, _REACH_PX)
    sums = np.zeros((DIRECTIONS, *darkness.shape), np.float32)
    steps = np.arange(-_REACH_PX, _REACH_PX + 1)
    for total, angle in zip(sums, np.arange(DIRECTIONS) * np.pi / DIRECTIONS):
        way = np.array([np.cos(angle), np.sin(angle)])
        for row, column in (
            np.round(np.outer(steps, way / np.abs(way).max())).astype(int) + _REACH_PX
        ):
            total += padded[row : row + SIDE_PX, column : column + SIDE_PX]
    return sums / len(steps)


def to_grey(picture: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture


def line_strength(grey: np.ndarray) -> np.ndarray:
    """Darkness along each direction in units of the local grain, shape (8, 256, 256).

    Direction 0 runs up the picture. The median background follows the edges of shadows and paint,
    so neither leaves a dark line, and dividing by it evens out the light.
    """
    small = cv2.resize(grey, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)
    background = cv2.medianBlur(small, 13).astype(np.float32) + 8
    darkness = (background - 8 - small) / background
    grain = cv2.blur(np.minimum(np.abs(darkness), 0.1), (41, 41)) + 0.006
    darkness = np.clip(darkness / grain, -2.5, 6)
    # Paint, kerbs, trees and cars have steps of brightness that bare road does not.
    steps = cv2.morphologyEx(background, cv2.MORPH_GRADIENT, np.ones((15, 15), np.uint8))
    darkness *= np.clip(2 - steps / (_ROAD_STEP * background), 0.3, 1)
    strength = _along_lines(cv2.GaussianBlur(darkness, (3, 3), 0.5))
    # Perspective and motion draw the grain out into streaks, which must not pass for cracks.
    streaks = np.median(np.abs(strength[:, ::4, ::4]), axis=(1, 2), keepdims=True)
    return strength * _PLAIN_GRAIN / np.maximum(streaks, 0.02)
