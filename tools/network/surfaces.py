"""Drawn surfaces. The real paving and unpaved road come from one coarse camera in one town."""

import cv2
import numpy as np

from ..simulator.surface import grain
from .sample import CRACK, PAVING, REPAIR_WEIGHT, ROAD, UNPAVED, Sample

_SIDE_PX = 512
_SHAPE = (_SIDE_PX, _SIDE_PX)


def _asphalt(rng: np.random.Generator) -> np.ndarray:
    """So that looking drawn is no sign of either other surface."""
    strengths = {1: rng.uniform(0.02, 0.14), 2: rng.uniform(0.01, 0.09), 6: rng.uniform(0, 0.03)}
    return 1 + grain(_SHAPE, strengths | {20: 0.015, 120: 0.025}, rng)


def _gravel(rng: np.random.Generator) -> np.ndarray:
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


def _paving(rng: np.random.Generator) -> np.ndarray:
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


def _colour(plane: int | None, rng: np.random.Generator) -> np.ndarray:
    warmth = abs(rng.normal(0, {None: 0.02, UNPAVED: 0.1, PAVING: 0.12}[plane]))
    return rng.uniform(85, 175) * np.array([1 - warmth, 1 - warmth / 3, 1 + warmth])


def resurface(sample: Sample, rng: np.random.Generator) -> None:
    """Lays a drawn surface over the sample's road, and over its defects with it."""
    road = cv2.blur(sample.labels[..., ROAD], (15, 15)) > 150
    if road.mean() < 0.6 or min(road.shape) < 120:
        return
    plane, draw = ((None, _asphalt), (UNPAVED, _gravel), (PAVING, _paving))[rng.integers(3)]
    height, width = road.shape
    spread = rng.uniform(0.6, 1.5) * width / 2
    far, depth = spread * rng.uniform(1, 1.9), height * rng.uniform(0.9, 3) * spread * 2 / width
    corners = np.array([[-far, -depth], [far, -depth], [spread, 0], [-spread, 0]])
    angle = rng.choice([0, 0, np.pi / 4, np.pi / 2]) + rng.normal(0, 0.05)
    corners = corners @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    # Drawn at twice the size and reduced, as a lens would blur the far end.
    target = 2 * np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), target)
    laid = cv2.warpPerspective(draw(rng), warp, (2 * width, 2 * height), borderMode=cv2.BORDER_WRAP)
    laid = cv2.resize(laid, (width, height), interpolation=cv2.INTER_AREA)
    everywhere = len(sample.boxes) > 0 or rng.random() < 0.5
    road |= everywhere
    sample.picture[road] = np.clip(laid[road][:, None] * _colour(plane, rng), 0, 255)
    sample.labels[road], sample.ground[road] = 255, 0
    sample.labels[road, CRACK], sample.ground[road, REPAIR_WEIGHT] = 0, 255
    if plane is not None:
        sample.ground[road, plane] = 255
    sample.boxes = sample.boxes[:0]
