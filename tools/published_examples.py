"""What the bundled models of the published methods learn from: several cameras, and sound road.

Nearly every motorbike frame is cracked, so a model would learn that camera to mean a crack.
Copies with the cracks wiped out or sealed are added against that.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..core.defect_classes import LINEAR
from ..core.detection.interface import Region, region
from ..core.learning.labels import Labelled
from .datasets import Photo
from .network.added_repairs import add_sealed_crack, seal_real_cracks
from .network.sample import CRACK, LONGITUDINAL, ROAD, SEALED, Sample, window_of
from .network.samples import from_boxes, with_repairs_told_apart

# These two views would outnumber the motorbike's, which is the mount that the manual recommends.
_SHARE_USED = {"motorbike": 1.0, "dashcam": 0.55, "drone": 0.4}
_SHARE_ALTERED = {"motorbike": 0.8, "dashcam": 0.0, "drone": 0.15}
_SHARE_WITH_SKY = 0.7
# Only the drone saw real sealant. It is enlarged to how a vehicle's camera would see it, and so
# are as many open cracks, or blur would come to mean sealant.
_CLOSE_UPS_OF_SEALANT = 3
_SHARE_OF_CRACKS_CLOSE_UP = 0.3
_ENLARGEMENT = (1.3, 2.4)
_WIPE_PX = 21
_SKYLINE_ROWS = 70


def _wipe_cracks(sample: Sample) -> None:
    """Covers each traced crack with the road beside it, which keeps the grain."""
    for kind, *box in sample.boxes:
        path = np.zeros(sample.picture.shape[:2], np.float32)
        path[window_of(tuple(box))] = sample.labels[window_of(tuple(box))][..., CRACK] > 0
        cover = cv2.blur(cv2.dilate(path, np.ones((_WIPE_PX, _WIPE_PX), np.uint8)), (5, 5))
        axis = 1 if kind == LONGITUDINAL else 0
        inwards = 1 if box[1 - axis] > path.shape[axis] / 2 else -1
        beside = np.roll(sample.picture, inwards * 2 * _WIPE_PX, axis)
        light, its_light = (cv2.blur(image, (31, 31)) for image in (sample.picture, beside))
        beside = cv2.add(beside, cv2.subtract(light, its_light, dtype=cv2.CV_16S), dtype=cv2.CV_8U)
        sample.picture = cv2.blendLinear(beside, sample.picture, cover, 1 - cover)
    sample.boxes = sample.boxes[:0]


def _let_grain_through(sample: Sample, bare: np.ndarray, share: float) -> None:
    """Worn sealant shows the stones under it, so smoothness alone must not give it away."""
    covered = sample.picture != bare
    grain = np.roll(bare / (cv2.blur(bare, (5, 5)) + np.float32(1)), _WIPE_PX, (0, 1))[covered]
    sample.picture[covered] = np.clip(sample.picture[covered] * (1 + share * (grain - 1)), 0, 255)


def _without_open_cracks(
    photo: Photo, rng: np.random.Generator
) -> tuple[np.ndarray, list[Region]] | None:
    """None unless every defect is a single crack that can be traced."""
    if not photo.boxes or any(kind not in LINEAR for kind, *_ in photo.boxes):
        return None
    sample = from_boxes(photo.view, photo.boxes, cv2.imread(str(photo.path)))
    if not all(sample.labels[window_of(box[1:])][..., CRACK].any() for box in sample.boxes):
        return None
    way = rng.choice(["sealed", "wiped", "wiped, with sealant elsewhere"], p=(0.4, 0.2, 0.4))
    if way != "sealed":
        _wipe_cracks(sample)
    bare = sample.picture.copy()
    if way == "sealed":
        seal_real_cracks(sample, rng)
    elif way != "wiped":
        sample.labels[..., ROAD] = 255
        add_sealed_crack(sample, rng)
    _let_grain_through(sample, bare, rng.uniform(0, 1))
    if (sample.boxes[:, 0] != SEALED).any():
        return None
    return sample.picture, [region("repair", 1, box[1:]) for box in sample.boxes]


def _with_sky(photo: Photo) -> tuple[np.ndarray, list[Region]]:
    """The training dashcam frames have the sky cut off, and a user's do not."""
    picture = cv2.imread(str(photo.path))
    height, width = picture.shape[:2]
    added = max(width - height, 1)
    skyline = cv2.resize(picture[_SKYLINE_ROWS::-1], (width, added))
    labels = [region(kind, 1, np.add(box, (0, added) * 2)) for kind, *box in photo.boxes]
    return np.vstack([skyline, picture]), labels


def _close_up(
    photo: Photo, around: tuple, rng: np.random.Generator
) -> tuple[np.ndarray, list[Region]]:
    picture = cv2.imread(str(photo.path))
    size = np.array(picture.shape[1::-1])
    extent = (size / rng.uniform(*_ENLARGEMENT, 2)).astype(int)
    centre = np.reshape(around, (2, 2)).mean(axis=0)
    low = np.clip(centre - extent * rng.uniform(0.3, 0.7, 2), 0, size - extent).astype(int)
    labels = []
    for kind, *box in photo.boxes:
        corners = np.clip(np.reshape(box, (2, 2)) - low, 0, extent)
        if (corners[1] > corners[0]).all():
            labels.append(region(kind, 1, corners.ravel()))
    return picture[window_of((*low, *(low + extent)))], labels


def _copies(photo: Photo, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, list[Region]]]:
    if rng.random() < _SHARE_ALTERED[photo.view] and (copy := _without_open_cracks(photo, rng)):
        yield copy
    if photo.view == "drone" and photo.boxes:
        sealed = [box[1:] for box in with_repairs_told_apart(photo) if box[0] == "sealed"]
        for _ in range(_CLOSE_UPS_OF_SEALANT if sealed else 0):
            yield _close_up(photo, sealed[rng.integers(len(sealed))], rng)
        if photo.boxes[0][0] in LINEAR and rng.random() < _SHARE_OF_CRACKS_CLOSE_UP:
            yield _close_up(photo, photo.boxes[0][1:], rng)


def examples(photos: list[Photo], folder: Path) -> Iterator[tuple[Photo, Labelled]]:
    """Each example with the photo that it comes from. Look-alikes stay next to each other."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, numbers = np.random.default_rng(0), itertools.count()

    def saved(photo: Photo, picture: np.ndarray, labels: list[Region]) -> tuple[Photo, Labelled]:
        path = folder / f"{photo.path.stem}_{next(numbers)}.bmp"
        cv2.imwrite(str(path), cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
        return photo, Labelled(path, labels)

    for photo in sorted(photos, key=lambda photo: (photo.view, photo.group)):
        repaired = any(kind == "repair" for kind, *_ in photo.boxes)
        if not repaired and rng.random() >= _SHARE_USED[photo.view]:
            continue
        if photo.view == "dashcam" and rng.random() < _SHARE_WITH_SKY:
            yield saved(photo, *_with_sky(photo))
        else:
            yield photo, photo.labelled()
        for copy in _copies(photo, rng):
            yield saved(photo, *copy)
