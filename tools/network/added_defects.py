"""Defects drawn on the sound road of training pictures."""

from __future__ import annotations

import cv2
import numpy as np

from ..simulator.shapes import pattern, pothole
from ..simulator.surface import grain
from .painting import blobs, darken, is_sound_road, ragged, sound_place, stroked
from .sample import ALLIGATOR, BOX_WEIGHT, CRACK, CRACK_WEIGHT, POTHOLE, ROAD, Sample, window_of

_DRAWN = {"longitudinal": 0, "transverse": 1, "alligator": ALLIGATOR, "block": ALLIGATOR}


def _drawn_pothole(size: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """How much a ragged hole with a shaded far wall and a rubble floor darkens the road."""
    rim = pothole(size * 0.72, rng)[0] * rng.uniform(0.88, 1.12, (25, 1)) + size / 2
    hole = cv2.fillPoly(np.zeros(size[::-1], np.uint8), [rim.astype(np.int32)], 1)
    shift = (int(size[1] * rng.uniform(0.06, 0.25)), int(rng.normal(0, 0.05) * size[0]))
    rubble = grain(hole.shape, {2: rng.uniform(0.03, 0.14), 5: rng.uniform(0.04, 0.14)}, rng)
    floor = np.where(np.roll(hole, shift, (0, 1)), rng.uniform(0.55, 1.1), rng.uniform(0.25, 0.55))
    return cv2.GaussianBlur(np.where(hole, floor + rubble, 1), (3, 3), 0.6)[..., None]


def add_pothole(sample: Sample, rng: np.random.Generator) -> None:
    """The data has few potholes, and mostly far off."""
    size = (rng.uniform(28, 110) * np.array([1, rng.uniform(0.45, 1.1)])).astype(int)
    low = (rng.uniform(0, 1, 2) * (sample.picture.shape[1::-1] - size)).astype(int)
    if (size > sample.picture.shape[1::-1]).any() or not is_sound_road(sample, low, low + size):
        return
    light = _drawn_pothole(size, rng)
    window = np.s_[low[1] : low[1] + size[1], low[0] : low[0] + size[0]]
    sample.picture[window] = np.clip(sample.picture[window] * light, 0, 255)
    sample.labels[window] = (0, 0, 255, 255)
    sample.add_box(POTHOLE, [*(low + 0.1 * size), *(low + 0.9 * size)])


def add_crack(sample: Sample, rng: np.random.Generator) -> None:
    """A drawn crack on sound road: the only source of block cracking and of exact masks."""
    kind = str(rng.choice(list(_DRAWN), p=[0.33, 0.37, 0.15, 0.15]))
    length_m, skew = rng.uniform(0.8, 3), rng.normal(0, 0.15)
    if rng.random() < 0.45:  # from edge to edge, as a survey's view often shows one
        length_m, skew = rng.uniform(4, 9), skew / 2
    across_m, along_m = {
        "longitudinal": (length_m * skew * 1.5, length_m * 1.3),
        "transverse": (length_m, length_m * skew),
    }.get(kind, rng.uniform(0.9, 2.2, 2))
    size = np.array(sample.picture.shape[1::-1])
    pixels_per_m = rng.uniform(80, 170) * np.array([1, rng.uniform(0.3, 1)])
    lines = [line * pixels_per_m for line in pattern(kind, across_m, along_m, rng)]
    if not lines or not (place := sound_place(sample, np.vstack(lines), rng)):
        return
    shift, box = place
    lines = [line + shift for line in lines]
    gaping = _DRAWN[kind] != ALLIGATOR and rng.random() < 0.08
    thickness = int(rng.integers(3, 6) if gaping else rng.choice([1, 1, 1, 2, 3]))
    cover = stroked(sample, lines, thickness)
    if gaping:
        cover = ragged(cover, 2, rng)
    uneven = blobs((size[0], size[1]), 50, 50, rng) // 2 + 128
    cover = cv2.GaussianBlur(cv2.multiply(cover, uneven, scale=1 / 255), (3, 3), 0.6)
    sample.picture = darken(sample.picture, cover, rng.uniform(0.75 if gaping else 0.2, 0.9))
    sample.labels[stroked(sample, lines, max(2, min(thickness, 4))) > 200, CRACK] = 255
    sample.labels[window_of(box)][..., [CRACK_WEIGHT, BOX_WEIGHT, ROAD]] = 255
    sample.add_box(_DRAWN[kind], box)
