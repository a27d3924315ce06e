"""What is shared by the ways of painting on a training picture."""

from __future__ import annotations

import cv2
import numpy as np

from .samples import Sample


def darken(picture: np.ndarray, cover: np.ndarray, depth: float) -> np.ndarray:
    light = 255 - cv2.convertScaleAbs(cover, alpha=depth)
    return cv2.multiply(picture, cv2.merge([light] * 3), scale=1 / 255)


def blobs(size: tuple[int, int], across: int, down: int, rng: np.random.Generator) -> np.ndarray:
    coarse = rng.integers(0, 256, (down, across), np.uint8)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def is_sound_road(sample: Sample, low: np.ndarray, high: np.ndarray) -> bool:
    """Whether a window is known to be sound road."""
    window = sample.labels[low[1] : high[1], low[0] : high[0]]
    boxes = sample.boxes[:, 1:]
    touched = ((boxes[:, :2] < high) & (boxes[:, 2:] > low)).all(axis=1).any()
    if touched or not window.size:
        return False
    _, _, box_weight, road = cv2.mean(window)
    return box_weight > 190 and road > 225


def sound_window(sample: Sample, extent: np.ndarray, rng: np.random.Generator) -> np.ndarray | None:
    """A box of that size at a random place, if it happens to hold only sound road."""
    low = rng.uniform(0, 1, 2) * np.maximum(sample.picture.shape[1::-1] - extent, 0)
    box = np.concatenate([low, low + extent])
    return box if is_sound_road(sample, box[:2].astype(int), box[2:].astype(int)) else None
