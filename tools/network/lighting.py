"""The same scene in other light, and through another lens and sensor."""

import cv2
import numpy as np

from .distractors import add_shadow, add_wires

_GRAIN = np.random.default_rng(0).normal(0, 20, (1024, 1024, 1)).repeat(3, axis=2)
_GRAIN = np.clip(_GRAIN + 128, 0, 255).astype(np.uint8)


def toned(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    cast = np.exp(rng.normal(0, 0.045, 3))
    if (colour := rng.random()) < 0.5:
        grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        saturation = 0 if colour < 0.15 else rng.uniform(0.3, 1.7)
        picture = cv2.addWeighted(picture, saturation, grey, 1 - saturation, 0)
        cast = cast if saturation else np.ones(3)
    # As a camera's exposure does, so that what is labelled stays visible.
    exposure = np.clip(np.sqrt(120 / (cv2.mean(picture)[1] + 1)), 0.9, 1.6)
    levels = (np.linspace(0, exposure, 256)[:, None]) ** np.exp(rng.normal(0, 0.2))
    levels = (levels - 0.45) * np.exp(rng.normal(0, 0.25)) + 0.45
    table = np.clip(levels * cast * np.exp(rng.normal(0, 0.22)) * 255, 0, 255)
    return cv2.LUT(picture, table.astype(np.uint8)[None])


def _focused(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    lens = rng.random()
    if lens < 0.1:
        return cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 1.1))
    if lens < 0.18:
        return cv2.blur(picture, (1, int(rng.choice([3, 3, 5]))))
    if lens < 0.3:
        across, down = rng.uniform([0.45, 0.3], [0.9, 0.7])
        return cv2.resize(cv2.resize(picture, None, fx=across, fy=down), picture.shape[1::-1])
    if lens < 0.55:
        sharpening = rng.uniform(-0.35, 1.3)
        soft = cv2.blur(picture, (int(rng.choice([3, 5, 11, 25])),) * 2)
        return cv2.addWeighted(picture, 1 + sharpening, soft, -sharpening, 0)
    return picture


def relit(picture: np.ndarray, rng: np.random.Generator, keep_sharp: bool) -> np.ndarray:
    """`keep_sharp` is for fine cracking, which blur would leave labelled but invisible."""
    if rng.random() < 0.3:
        picture = add_shadow(picture, rng)
    if rng.random() < 0.25:
        picture = add_wires(picture, rng)
    if rng.random() < 0.25:
        top, left = rng.integers(0, 500, 2)
        grain = _GRAIN[top : top + picture.shape[0], left : left + picture.shape[1]]
        strength = rng.uniform(0.1, 0.55)
        picture = cv2.addWeighted(picture, 1, grain, strength, -128 * strength)
    picture = toned(picture, rng)
    if not keep_sharp:
        picture = _focused(picture, rng)
    if rng.random() < 0.2:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 85))]
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)
    return picture
