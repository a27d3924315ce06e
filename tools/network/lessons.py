"""What the large network found in a training picture, added to that picture's own labels."""

import csv
import json
from functools import cache
from pathlib import Path

import numpy as np

from ...core.detection.network_outputs import CLASSES, areas, overlaps
from ..datasets import Photo
from .outlines import rounded
from .sample import ALLIGATOR, BOX_WEIGHT, CRACK, REPAIR_WEIGHT, SEALED, Sample, window_of

#: From this score, an unlabelled spot may hold a defect that its labeller passed over.
DOUBT_FROM = 0.15
_SURE_FROM = 0.3
_DOUBTFUL_WEIGHT = 120


def lesson_file(work: Path, photo: Photo) -> Path:
    return work / "lessons" / f"{photo.path.stem}.json"


@cache
def _checked_repairs() -> dict[str, list[tuple[str, np.ndarray]]]:
    """Model-labelled: the repairs that the large network proposed, each looked at again.

    Those of kind `none` are shadows, covers and painted-out lines.
    """
    repairs: dict[str, list[tuple[str, np.ndarray]]] = {}
    with Path(__file__).with_name("found_repairs.csv").open(newline="") as file:
        for image, kind, *box in list(csv.reader(file))[1:]:
            repairs.setdefault(image, []).append((kind, np.array(box, float)))
    return repairs


def _add(sample: Sample, kind: int, box: np.ndarray) -> None:
    sample.add_box(kind, box)
    sample.outlines.append(rounded(box))


def _is_unlabelled(sample: Sample, box: np.ndarray) -> bool:
    labelled = sample.boxes[:, 1:]
    smaller = np.minimum(areas(labelled), areas(box[None]))
    return bool((overlaps(box[None], labelled)[0] < 0.3 * smaller).all())


def _clear_patch(sample: Sample, box: np.ndarray) -> None:
    """The highway's masks mark the pits of a coarse patch as crack, which makes a false pattern."""
    boxes = sample.boxes
    inside = overlaps(box[None], boxes[:, 1:])[0] > 0.6 * areas(boxes[:, 1:])
    kept = np.flatnonzero(~inside | (boxes[:, 0] != ALLIGATOR))
    sample.boxes, sample.outlines = boxes[kept], [sample.outlines[index] for index in kept]
    sample.labels[window_of(box)][..., BOX_WEIGHT] = 255


def add_lessons(sample: Sample, photo: Photo, work: Path) -> None:
    for name, box in _checked_repairs().get(photo.path.stem, []):
        if name == "unclear":
            sample.ground[window_of(box)][..., REPAIR_WEIGHT] = 0
        elif name == "none":
            sample.ground[window_of(box)][..., REPAIR_WEIGHT] = 255
            sample.lookalikes.append(rounded(box))
        else:
            if name == "patch" and photo.mask:
                _clear_patch(sample, box)
            _add(sample, CLASSES.index(name), box)
    file = lesson_file(work, photo)
    for name, score, sides in json.loads(file.read_text()) if file.exists() else []:
        kind, box = CLASSES.index(name), np.array(sides)
        labels = sample.labels[window_of(box)]
        if kind >= SEALED or not labels.size or not _is_unlabelled(sample, box):
            continue
        # On the highway, the labelled crack pixels bear the teacher out.
        has_cracks = np.count_nonzero(labels[..., CRACK]) > max(labels.shape)
        if photo.mask and kind <= ALLIGATOR and has_cracks:
            _add(sample, kind, box)
        elif score >= _SURE_FROM and not photo.mask:
            labels[..., BOX_WEIGHT] = np.minimum(labels[..., BOX_WEIGHT], _DOUBTFUL_WEIGHT)
