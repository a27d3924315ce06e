"""Sealed cracks and patches drawn on training pictures. The real ones are from two cameras only."""

from __future__ import annotations

import cv2
import numpy as np

from ..simulator.shapes import wander
from ..simulator.surface import grain
from .painting import blobs, ragged, sound_place, sound_window, stroked
from .sample import (
    ALLIGATOR,
    BOX_WEIGHT,
    CRACK,
    CRACK_WEIGHT,
    PATCH,
    REPAIR_WEIGHT,
    ROAD,
    SEALED,
    Sample,
    window_of,
)


def _mark(sample: Sample, box: np.ndarray) -> None:
    sample.labels[window_of(box)][..., [CRACK_WEIGHT, BOX_WEIGHT, ROAD]] = 255
    sample.ground[window_of(box)][..., REPAIR_WEIGHT] = 255


def _pour(sample: Sample, centres: np.ndarray, squash: float, rng: np.random.Generator) -> None:
    """A band of sealant along a mask of thin lines: it hides the grain, and may be worn or shine.

    `squash` is how much perspective shortens the road.
    """
    size = centres.shape[::-1]
    width_px = rng.uniform(4, 9) if rng.random() < 0.6 else rng.uniform(9, 18)
    nozzle = cv2.getStructuringElement(
        cv2.MORPH_ELLIPSE, (int(width_px), max(2, int(width_px * squash)))
    )
    band = ragged(cv2.dilate(centres, nozzle), rng.uniform(3, 14), rng)
    wear = blobs(size, size[0] // 4 + 2, size[1] // 3 + 2, rng) / np.float32(255)
    share = cv2.blur(band, (2, 2)) / np.float32(255) * (1 - wear * rng.choice([0, 0.2, 0.5]))
    tone = rng.uniform(1.2, 1.5) if rng.random() < 0.06 else rng.uniform(0.3, 0.8)
    sheen = 1 + grain(centres.shape, {25: rng.uniform(0, 0.12)}, rng)
    light = cv2.blur(sample.picture, (25, 25)) * (tone * sheen)[..., None]
    sealant = np.clip(light * (rng.uniform(1, 1.1), 1, rng.uniform(0.94, 1)), 0, 255)
    share = share.astype(np.float32)
    sample.picture = cv2.blendLinear(sealant.astype(np.uint8), sample.picture, share, 1 - share)


def _snake(rng: np.random.Generator) -> list[np.ndarray]:
    """In metres. The hand that pours it smooths the crack's small kinks away."""
    angle = rng.choice([0, np.pi / 2]) + rng.normal(0, 0.25)
    half = rng.uniform(0.4, 2.2) * np.array([np.cos(angle), np.sin(angle)])
    lines = [wander(-half, half, rng, rng.uniform(0.3, 3))]
    for _ in range(rng.choice([0, 0, 0, 1, 2, 4])):
        trunk = lines[rng.integers(len(lines))]
        fork = trunk[rng.integers(len(trunk))]
        lines.append(wander(fork, fork + rng.normal(0, 0.5, 2), rng, 2))
    return [cv2.blur(line, (1, 5), borderType=cv2.BORDER_REPLICATE) for line in lines]


def add_sealed_crack(sample: Sample, rng: np.random.Generator) -> None:
    squash = rng.uniform(0.3, 1)
    pixels_per_m = rng.uniform(70, 150) * np.array([1, squash])
    for _ in range(rng.choice([1, 1, 2, 3])):
        lines = [line * pixels_per_m for line in _snake(rng)]
        if place := sound_place(sample, np.vstack(lines), rng):
            shift, box = place
            centres = stroked(sample, [line + shift for line in lines], 1)
            _pour(sample, centres, squash, rng)
            sample.labels[cv2.dilate(centres, np.ones((2, 2), np.uint8)) > 100, CRACK] = 255
            _mark(sample, box)
            sample.add_box(SEALED, box)


def seal_real_cracks(sample: Sample, rng: np.random.Generator) -> None:
    """The same crack open in one picture and sealed in the next teaches the difference alone."""
    centres = np.zeros(sample.picture.shape[:2], np.uint8)
    for box in sample.boxes:
        window = window_of(box[1:])
        traced = sample.labels[window][..., CRACK]
        if box[0] <= ALLIGATOR and traced.size and (traced > 127).sum() > max(traced.shape):
            centres[window] = (traced > 127) * 255
            box[0] = SEALED
            _mark(sample, box[1:])
    if centres.any():
        _pour(sample, centres, 0.6, rng)


def _patch_outline(rng: np.random.Generator) -> np.ndarray:
    """A sawn rectangle or trench, or a shovelled blob, in perspective about the origin."""
    half = rng.uniform([18, 12], [120, 80])
    if rng.random() < 0.2:
        half = rng.permutation([rng.uniform(15, 40), rng.uniform(120, 260)])
    if rng.random() < 0.4:
        angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
        radii = np.interp(angles, np.linspace(0, 6, 11), rng.uniform(0.7, 1.15, 11), period=6.3)
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]
    else:
        ring = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) + rng.normal(0, 0.04, (4, 2))
    ring[:, 0] *= 1 + rng.uniform(0, 0.25) * ring[:, 1]
    ring *= half
    ring[:, 0] += rng.normal(0, 0.25) * ring[:, 1]
    return ring


def add_patch(sample: Sample, donors: list[Sample], rng: np.random.Generator) -> None:
    """Another road's grain, in another tone. A shadow changes the tone and keeps the grain."""
    ring = _patch_outline(rng)
    if not (place := sound_place(sample, ring, rng)):
        return
    shift, box = place
    road = sample.picture[window_of(box)]
    size = road.shape[1::-1]
    detail = 1 + grain(road.shape[:2], {1: rng.uniform(0, 0.06), 3: rng.uniform(0, 0.07)}, rng)
    for donor in donors[:8]:
        if (source := sound_window(donor, np.maximum(size, 8) / 1.3, rng)) is not None:
            grey = cv2.resize(donor.picture[window_of(source)][..., 1], size).astype(np.float32)
            detail = np.clip((grey + 5) / (cv2.blur(grey, (21, 21)) + 5), 0.6, 1.4)
            break
    tone = rng.uniform(1.12, 1.35) if rng.random() < 0.2 else rng.uniform(0.55, 0.88)
    light = cv2.blur(road, (31, 31)).astype(np.float32)
    light = (light + light.mean(axis=2, keepdims=True)) / 2
    filling = np.clip(light * (tone * detail)[..., None], 0, 255).astype(np.uint8)
    points = [(ring + shift - box[:2]).astype(np.int32)]
    cover = cv2.fillPoly(np.zeros(road.shape[:2], np.uint8), points, 255, cv2.LINE_AA)
    cover = ragged(cover, rng.uniform(2, 8), rng)
    share = cover / np.float32(255)
    seam = cv2.morphologyEx(share, cv2.MORPH_GRADIENT, np.ones((rng.integers(2, 5),) * 2))
    laid = cv2.blendLinear(filling, road, share, 1 - share)
    road[:] = laid * (1 - seam * rng.choice([0, 0.15, 0.3, 0.5]))[..., None]
    _mark(sample, box)
    sample.add_box(PATCH, box + np.array([4, 4, -4, -4]))
