"""Shows each sample as another camera might have taken it."""

import cv2
import numpy as np

from .added_defects import add_crack, add_pothole
from .distractors import (
    add_bonnet,
    add_cover,
    add_footway,
    add_obstacle,
    add_stains,
)
from .lighting import relit
from .outlines import bounds_within, warped
from .painting import sound_window
from .samples import ALLIGATOR, ROAD_UNKNOWN, TRANSVERSE, USUAL_SCALE, Sample
from .transplant import add_real_defect, add_sound_patch

_SMALLEST_TILE_PX = 64
_UPSIDE_DOWN = {"drone": 0.5, "closeup": 0.5, "motorbike": 0.15}


def _transposed(sample: Sample) -> Sample:
    boxes = sample.boxes[:, [0, 2, 1, 4, 3]]
    linear = boxes[:, 0] <= TRANSVERSE
    boxes[linear, 0] = 1 - boxes[linear, 0]
    picture, labels = cv2.transpose(sample.picture), cv2.transpose(sample.labels)
    return Sample(sample.view, picture, labels, boxes, [ring[:, ::-1] for ring in sample.outlines])


def _corners(boxes: np.ndarray) -> np.ndarray:
    return boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 1, 2).astype(np.float32)


def _road_close_up(sample: Sample, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The near road of a level camera, enlarged and partly rectified as a survey does it."""
    top, bottom = rng.uniform(0.3, 0.5), rng.uniform(0.75, 0.95)
    far, middle = rng.uniform(0.2, 0.3), np.clip(rng.normal(0.5, 0.12), 0.25, 0.75)
    near = far * rng.uniform(1.1, 1.6)
    quad = np.array([[-far, top], [far, top], [near, bottom], [-near, bottom]]) + (middle, 0)
    if not len(sample.boxes):  # a poor camera's view is enlarged more, and shows no fine crack
        quad = quad.mean(axis=0) + (quad - quad.mean(axis=0)) * rng.uniform([0.4, 0.2], 0.9)
    size = rng.uniform([400, 220], [500, 300])
    source = (quad * sample.picture.shape[1::-1]).astype(np.float32)
    return cv2.getPerspectiveTransform(source, _corners(np.array([[0, 0, *size]]))), size


def _sound_close_up(
    sample: Sample, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray] | None:
    """Nothing but sound road. Most pictures show damage, so an empty one would suggest it."""
    size = rng.uniform([400, 260], [500, 352])
    for _ in range(6):
        extent = size * rng.uniform([0.25, 0.12], [0.7, 0.6])
        if (box := sound_window(sample, extent, rng)) is not None:
            target = _corners(np.array([[0, 0, *size]]))
            return cv2.getPerspectiveTransform(_corners(box[None]), target), size
    return None


def _new_camera(sample: Sample, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A homography to another height, pitch and lens, and the size of its result."""
    if rng.random() < 0.13 and (close_up := _sound_close_up(sample, rng)):
        return close_up
    closer = 0.2 if len(sample.boxes) else 0.7
    if sample.view in ("dashcam", "highway") and rng.random() < closer:
        return _road_close_up(sample, rng)
    height, width = sample.picture.shape[:2]
    size = np.array([width, height]) * USUAL_SCALE[sample.view] * np.exp(rng.normal(0, [0.11] * 2))
    size *= np.exp(np.clip(rng.normal(0.05, 0.2), -0.4, 0.55))
    keystone = 0.0
    if sample.view in ("dashcam", "highway"):
        if rng.random() < 0.15:
            size *= rng.uniform(1, 1.3) * np.array([1, rng.uniform(1, 1.8)])
    elif rng.random() < (0.3 if sample.view == "motorbike" else 0.5):
        keystone = rng.uniform(0.05, 0.25)
        size *= rng.uniform([0.8, 0.4], [1.15, 0.9])
    target = np.array([[keystone, 0], [1 - keystone, 0], [1, 1], [0, 1]])
    target[:2, 0] += rng.normal(0, 0.08 + keystone)
    target[1:3, 1] += rng.normal(0, 0.05)
    if rng.random() < 0.5:
        target[:, 0] = 1 - target[:, 0]
    if rng.random() < _UPSIDE_DOWN.get(sample.view, 0) and not keystone:
        target[:, 1] = 1 - target[:, 1]
    source = _corners(np.array([[0, 0, width, height]]))
    return cv2.getPerspectiveTransform(source, (target * size).astype(np.float32)), size


def _moved_boxes(sample: Sample, warp: np.ndarray, size: np.ndarray) -> np.ndarray:
    moved = (bounds_within(warped(outline, warp), size) for outline in sample.outlines)
    kinds = sample.boxes[:, 0]
    rows = [(kind, *box) for kind, box in zip(kinds, moved, strict=True) if box is not None]
    return np.array(rows, np.float32).reshape(-1, 5)


def _tile(pool: list[Sample], room: np.ndarray, rng: np.random.Generator) -> Sample:
    """A random sample in a new view that fills `room` along at least one side."""
    sample, *donors = (pool[index] for index in rng.integers(len(pool), size=16))
    if sample.view in ("drone", "closeup") and rng.random() < 0.5:
        sample = _transposed(sample)
    warp, natural = _new_camera(sample, rng)
    size = room.copy()
    loosest = int((room - natural).argmax())
    if (room - natural)[loosest] >= _SMALLEST_TILE_PX:
        size[loosest] = natural[loosest]
    spare = natural - size
    corner = rng.uniform(0, 1, 2) * spare
    if len(sample.boxes) and rng.random() < 0.7:
        box = _corners(sample.boxes[[rng.integers(len(sample.boxes))], 1:])
        centre = cv2.perspectiveTransform(box, warp).mean(axis=(0, 1))
        wanted = centre - size * rng.uniform(0.25, 0.75, 2)
        corner = np.where(spare > 0, np.clip(wanted, 0, np.abs(spare)), corner)
    warp = np.array([[1, 0, -corner[0]], [0, 1, -corner[1]], [0, 0, 1]]) @ warp
    shape = (int(size[0]), int(size[1]))
    picture = cv2.warpPerspective(sample.picture, warp, shape, borderValue=(116,) * 3)
    labels = cv2.warpPerspective(sample.labels, warp, shape, borderValue=(0, 60, 255, ROAD_UNKNOWN))
    tile = Sample(sample.view, picture, labels, _moved_boxes(sample, warp, size))
    for _ in range(rng.choice(3, p=[0.35, 0.35, 0.3])):
        add_real_defect(tile, donors, rng)
    if rng.random() < 0.5:
        add_sound_patch(tile, donors, rng)
    if rng.random() < 0.15:
        add_crack(tile, rng)
    if rng.random() < 0.1:
        add_pothole(tile, rng)
    if rng.random() < 0.2:
        add_cover(tile, rng)
    if rng.random() < 0.15:
        add_stains(tile, rng)
    if rng.random() < 0.08:
        add_footway(tile, rng)
    if rng.random() < 0.06:
        add_bonnet(tile, rng)
    if rng.random() < 0.06:
        add_obstacle(tile, donors, rng)
    tile.picture = relit(tile.picture, rng, keep_sharp=ALLIGATOR in tile.boxes[:, 0])
    return tile


def compose(pool: list[Sample], size: tuple[int, int], rng: np.random.Generator) -> Sample:
    """A training picture of `size` (width, height), tiled from random samples."""
    first = _tile(pool, np.array(size), rng)
    height, width = first.picture.shape[:2]
    if (width, height) == size:
        return first
    axis = 0 if height < size[1] else 1
    rest = (width, size[1] - height) if axis == 0 else (size[0] - width, height)
    before, after = first, compose(pool, rest, rng)
    if rng.random() < 0.5:
        before, after = after, before
    after.boxes[:, [2 - axis, 4 - axis]] += before.picture.shape[axis]
    return Sample(
        first.view,
        np.concatenate([before.picture, after.picture], axis),
        np.concatenate([before.labels, after.labels], axis),
        np.vstack([before.boxes, after.boxes]),
    )
