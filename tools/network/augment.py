"""Shows each sample as another camera might have taken it."""

from collections.abc import Callable

import cv2
import numpy as np

from .added_defects import add_crack, add_pothole
from .added_repairs import add_patch, add_sealed_crack, seal_real_cracks
from .distractors import (
    add_bonnet,
    add_cover,
    add_footway,
    add_obstacle,
    add_slab_joints,
    add_stains,
    add_studs,
)
from .lighting import relit, toned
from .outlines import bounds_within, warped
from .painting import sound_window
from .sample import ALLIGATOR, ROAD_UNKNOWN, TRANSVERSE, USUAL_SCALE, Sample
from .surfaces import resurface
from .transplant import add_real_defect, add_real_lookalike, add_sound_patch

_SMALLEST_TILE_PX = 64
# Some pictures stay as they were taken, so that the networks learn real roads above all.
_PLAIN_SHARE = 0.3
_FAR_VIEWS = ("dashcam", "highway", "surfaces")
_UPSIDE_DOWN = {"drone": 0.5, "closeup": 0.5, "motorbike": 0.15}


def _transposed(sample: Sample) -> Sample:
    boxes = sample.boxes[:, [0, 2, 1, 4, 3]]
    linear = boxes[:, 0] <= TRANSVERSE
    boxes[linear, 0] = 1 - boxes[linear, 0]
    picture, labels, ground = map(cv2.transpose, (sample.picture, sample.labels, sample.ground))
    outlines = [ring[:, ::-1] for ring in sample.outlines]
    return Sample(sample.view, picture, labels, ground, boxes, outlines)


def _corners(boxes: np.ndarray) -> np.ndarray:
    return boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 1, 2).astype(np.float32)


def _road_close_up(sample: Sample, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The near road of a level camera, enlarged and partly rectified as a survey does it."""
    top, bottom = rng.uniform(0.3, 0.5), rng.uniform(0.75, 0.95)
    if sample.view == "surfaces":  # these still have their sky
        top, bottom = rng.uniform(0.5, 0.68), rng.uniform(0.85, 1)
    elif sample.view == "highway":  # and these have none
        top, bottom = rng.uniform(0.12, 0.45), rng.uniform(0.8, 1)
    far, middle = rng.uniform(0.2, 0.3), np.clip(rng.normal(0.5, 0.12), 0.25, 0.75)
    near = far * rng.uniform(1.1, 1.6)
    quad = np.array([[-far, top], [far, top], [near, bottom], [-near, bottom]]) + (middle, 0)
    if sample.view == "dashcam" and not len(sample.boxes):
        # A poor camera's view is enlarged more, and shows no fine crack.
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


def _close_up_share(sample: Sample) -> float:
    # Enlarged, a loose Indian alligator box is plain rough road, and would teach false alarms.
    loose = sample.source == "India" and ALLIGATOR in sample.boxes[:, 0]
    if loose or sample.view not in _FAR_VIEWS:
        return 0
    return 0.2 if sample.view == "dashcam" and len(sample.boxes) else 0.55


def _new_camera(sample: Sample, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A homography to another height, pitch and lens, and the size of its result."""
    if rng.random() < 0.1 and (close_up := _sound_close_up(sample, rng)):
        return close_up
    if rng.random() < _close_up_share(sample):
        return _road_close_up(sample, rng)
    height, width = sample.picture.shape[:2]
    size = np.array([width, height]) * USUAL_SCALE[sample.view] * np.exp(rng.normal(0, [0.11] * 2))
    size *= np.exp(np.clip(rng.normal(0.05, 0.2), -0.4, 0.55))
    keystone = 0.0
    if sample.view in _FAR_VIEWS:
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


def _paint(tile: Sample, donors: list[Sample], rng: np.random.Generator) -> None:
    """Each step with its chance: the road itself, then what is on it, then what hides it."""
    steps: list[tuple[float, Callable[[], None]]] = [
        (0.12, lambda: resurface(tile, rng)),
        (0.025, lambda: add_slab_joints(tile, rng)),
        (0.05, lambda: seal_real_cracks(tile, rng)),
        (0.1, lambda: add_patch(tile, donors, rng)),
        (0.35, lambda: add_crack(tile, rng)),
        (0.5, lambda: add_real_defect(tile, donors, rng)),
        (0.3, lambda: add_real_defect(tile, donors, rng)),
        (0.4, lambda: add_sound_patch(tile, donors, rng)),
        (0.13, lambda: add_sealed_crack(tile, rng)),
        (0.07, lambda: add_pothole(tile, rng)),
        (0.15, lambda: add_cover(tile, rng)),
        (0.5, lambda: add_real_lookalike(tile, donors, rng)),
        (0.08, lambda: add_studs(tile, rng)),
        (0.15, lambda: add_stains(tile, rng)),
        (0.08, lambda: add_footway(tile, rng)),
        (0.06, lambda: add_bonnet(tile, rng)),
        (0.06, lambda: add_obstacle(tile, donors, rng)),
    ]
    for chance, step in steps:
        if rng.random() < chance:
            step()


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
    ground = cv2.warpPerspective(sample.ground, warp, shape, borderValue=(255, 0, 0))
    tile = Sample(sample.view, picture, labels, ground, _moved_boxes(sample, warp, size))
    if rng.random() < _PLAIN_SHARE:
        tile.picture = toned(tile.picture, rng)
        return tile
    _paint(tile, donors, rng)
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
        np.concatenate([before.ground, after.ground], axis),
        np.vstack([before.boxes, after.boxes]),
    )
