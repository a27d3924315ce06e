"""Clean pictures of road with one class of crack, or none, in a folder per class."""

from pathlib import Path

import cv2
import numpy as np

from ...core.detection.scoring import NO_CRACK
from .shapes import pattern
from .surface import grain

CLASSES = ("longitudinal", "transverse", "alligator", "block", NO_CRACK)
_SIDE_PX = 448


def still(kind: str, rng: np.random.Generator) -> np.ndarray:
    side_m = rng.uniform(2.2, 3.2)
    shape = (_SIDE_PX, _SIDE_PX)
    grey = rng.uniform(100, 170) + grain(
        shape, {1: rng.uniform(2, 9), 2: rng.uniform(2, 6), 60: 3}, rng
    )
    if kind != NO_CRACK:
        long_m, skew_m = side_m * rng.uniform(0.6, 1.2), side_m * rng.uniform(-0.2, 0.2)
        area_m = side_m * rng.uniform(0.65, 0.95, 2)
        size_m = {"longitudinal": (skew_m, long_m), "transverse": (long_m, skew_m)}.get(
            kind, area_m
        )
        centre = 0.5 + rng.uniform(-0.5, 0.5, 2) * np.maximum(0.8 - np.abs(size_m) / side_m, 0)
        lines = [
            ((line / side_m + centre) * _SIDE_PX).astype(np.int32)
            for line in pattern(kind, size_m[0], size_m[1], rng)
        ]
        cover = cv2.polylines(
            np.zeros(shape, np.uint8), lines, False, 255, int(rng.integers(1, 4)), cv2.LINE_AA
        )
        grey *= 1 - cover / 255 * rng.uniform(0.45, 0.75)
    return np.clip(grey, 0, 255).astype(np.uint8)


def write_stills(folder: Path, each: int, seed: int) -> Path:
    rng = np.random.default_rng(seed)
    for kind in CLASSES:
        (folder / kind).mkdir(parents=True, exist_ok=True)
        for number in range(each):
            cv2.imwrite(str(folder / kind / f"{kind}_{number}.jpg"), still(kind, rng))
    return folder
