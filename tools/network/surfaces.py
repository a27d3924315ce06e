"""Drawn surfaces. The real paving and unpaved road come from one coarse camera in one town."""

import cv2
import numpy as np

from ..simulator.textures import asphalt, gravel, paving
from .sample import CRACK, PAVING, REPAIR_WEIGHT, ROAD, UNPAVED, Sample


def _colour(plane: int | None, rng: np.random.Generator) -> np.ndarray:
    warmth = abs(rng.normal(0, {None: 0.02, UNPAVED: 0.1, PAVING: 0.12}[plane]))
    return rng.uniform(85, 175) * np.array([1 - warmth, 1 - warmth / 3, 1 + warmth])


def resurface(sample: Sample, rng: np.random.Generator) -> None:
    """Lays a drawn surface over the sample's road, and over its defects with it."""
    road = cv2.blur(sample.labels[..., ROAD], (15, 15)) > 150
    if road.mean() < 0.6 or min(road.shape) < 120:
        return
    # Asphalt is drawn too, so that looking drawn is no sign of either other surface.
    choices = ((None, asphalt), (UNPAVED, gravel), (PAVING, paving))
    plane, draw = choices[rng.choice(3, p=(0.5, 0.25, 0.25))]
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
