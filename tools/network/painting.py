"""What is shared by the ways of painting on a training picture."""

from __future__ import annotations

import cv2
import numpy as np

from .sample import PAVING, UNPAVED, Sample

_MARGIN_PX = 7


def darken(picture: np.ndarray, cover: np.ndarray, depth: float) -> np.ndarray:
    light = 255 - cv2.convertScaleAbs(cover, alpha=depth)
    return cv2.multiply(picture, cv2.merge([light] * 3), scale=1 / 255)


def blobs(size: tuple[int, int], across: int, down: int, rng: np.random.Generator) -> np.ndarray:
    coarse = rng.integers(0, 256, (down, across), np.uint8)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def is_sound_road(sample: Sample, low: np.ndarray, high: np.ndarray) -> bool:
    """Whether a window is known to be sound asphalt."""
    window = sample.labels[low[1] : high[1], low[0] : high[0]]
    boxes = sample.boxes[:, 1:]
    touched = ((boxes[:, :2] < high) & (boxes[:, 2:] > low)).all(axis=1).any()
    if touched or not window.size:
        return False
    _, _, box_weight, road = cv2.mean(window)
    ground = cv2.mean(sample.ground[low[1] : high[1], low[0] : high[0]])
    return box_weight > 190 and road > 225 and ground[PAVING] + ground[UNPAVED] < 10


def sound_window(sample: Sample, extent: np.ndarray, rng: np.random.Generator) -> np.ndarray | None:
    """A box of that size at a random place, if it happens to hold only sound road."""
    low = rng.uniform(0, 1, 2) * np.maximum(sample.picture.shape[1::-1] - extent, 0)
    box = np.concatenate([low, low + extent])
    return box if is_sound_road(sample, box[:2].astype(int), box[2:].astype(int)) else None


def sound_place(
    sample: Sample, points: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray] | None:
    """A shift that puts a drawing about the origin on sound road, and its box there."""
    size = np.array(sample.picture.shape[1::-1])
    for shift in rng.uniform(0.1, 0.9, (5, 2)) * size:
        low = np.clip(points.min(axis=0) + shift - _MARGIN_PX, 0, size).astype(int)
        high = np.clip(points.max(axis=0) + shift + _MARGIN_PX, 0, size).astype(int)
        if is_sound_road(sample, low, high):
            return shift, np.concatenate([low, high])
    return None


def stroked(sample: Sample, lines: list[np.ndarray], thickness: int) -> np.ndarray:
    """A mask of the sample's size with smooth lines on it."""
    fine = [(line * 8).astype(np.int32) for line in lines]
    blank = np.zeros(sample.picture.shape[:2], np.uint8)
    return cv2.polylines(blank, fine, False, 255, thickness, cv2.LINE_AA, 3)


def ragged(cover: np.ndarray, speck_px: float, rng: np.random.Generator) -> np.ndarray:
    """A mask with its edges eaten and spilt."""
    height, width = cover.shape
    noise = blobs((width, height), int(width / speck_px) + 2, int(height / speck_px) + 2, rng)
    soft = cv2.GaussianBlur(cover, (0, 0), 1.5).astype(np.int16)
    return np.clip((soft - noise // 2 - 45) * 5, 0, 255).astype(np.uint8)
