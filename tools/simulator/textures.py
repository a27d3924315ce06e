"""Squares of road surface from above, as brightness about 1."""

import cv2
import numpy as np

from ...core.scanning.camera import Camera
from .surface import PIXEL_M, grain

_SIDE_PX = 512
_SHAPE = (_SIDE_PX, _SIDE_PX)


def asphalt(rng: np.random.Generator) -> np.ndarray:
    strengths = {1: rng.uniform(0.02, 0.14), 2: rng.uniform(0.01, 0.09), 6: rng.uniform(0, 0.03)}
    return 1 + grain(_SHAPE, strengths | {20: 0.015, 120: 0.025}, rng)


def gravel(rng: np.random.Generator) -> np.ndarray:
    """Loose stones, each with its shadow, on fines."""
    fines = 0.8 + grain(_SHAPE, {1: 0.06, 3: 0.07, 30: 0.04}, rng)
    picture = np.clip(fines * 128, 0, 255).astype(np.uint8)
    radius_px, shadow = rng.uniform(2, 8), rng.uniform(25, 75)
    count = int(min(5000, rng.uniform(0.2, 1.3) * _SIDE_PX**2 / (3 * radius_px**2)))
    places = rng.integers(0, _SIDE_PX, (count, 2)).tolist()
    radii = np.ceil(radius_px * np.exp(rng.normal(-0.2, 0.35, (count, 2)))).astype(int).tolist()
    tones = rng.normal(138, rng.uniform(14, 40), count).tolist()
    angles = rng.uniform(0, 180, count)
    for (x, y), axes, tone, angle in zip(places, radii, tones, angles, strict=True):
        cv2.ellipse(picture, (x + 1, y + 1 + int(radius_px / 4)), axes, angle, 0, 360, shadow, -1)
        cv2.ellipse(picture, (x, y), axes, angle, 0, 360, tone, -1)
    return picture / np.float32(128) + grain(_SHAPE, {2: 0.05, 5: 0.05, 90: 0.05}, rng)


def paving(rng: np.random.Generator) -> np.ndarray:
    """Bricks, setts or cobbles in courses, which may wave or fan."""
    height = rng.uniform(9, 34)
    width = height * rng.choice([1, 1.4, 2, 3])
    y, x = np.indices(_SHAPE, np.float32)
    wobble = rng.choice([0, 0.04, 0.1]) * height
    x, y = (axis + grain(_SHAPE, {int(height): wobble}, rng) for axis in (x, y))
    y += rng.choice([0, 0, 0, 25]) * np.abs(np.sin(x / 45))
    course = np.floor(y / height).astype(int)
    stagger = np.arange(256) / 2 if rng.random() < 0.6 else rng.random(256)
    along = x / width + stagger[course % 256]
    tones = rng.normal(1, rng.uniform(0.02, 0.14), (64, 64))[course % 64, along.astype(int) % 64]
    inside_px = np.minimum(
        (0.5 - np.abs(along % 1 - 0.5)) * width, (0.5 - np.abs(y / height % 1 - 0.5)) * height
    )
    joint = np.clip(1.5 - inside_px / rng.uniform(0.7, 2.2), 0, 1)
    joint_tone = rng.uniform(1.2, 1.5) if rng.random() < 0.25 else rng.uniform(0.35, 0.8)
    stones = tones + grain(_SHAPE, {2: rng.uniform(0.01, 0.07), 60: 0.04}, rng)
    return (stones * (1 - joint) + joint_tone * joint).astype(np.float32)


def lay_surface(frame: np.ndarray, camera: Camera, surface: str, driven_m: float) -> np.ndarray:
    """A frame of the same size that shows paving or unpaved road all over."""
    texture = {"paving": paving, "unpaved": gravel}[surface](np.random.default_rng(3))
    pixels = np.indices(frame.shape[:2]).transpose(1, 2, 0)[..., ::-1]
    texels = (camera.to_ground(pixels) + (0, driven_m)) / PIXEL_M % _SIDE_PX
    laid = cv2.remap(texture, texels.astype(np.float32), None, cv2.INTER_LINEAR)
    return np.clip(laid[..., None] * (120, 128, 135), 0, 255).astype(np.uint8)
