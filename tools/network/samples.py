"""Training samples: each source's labels completed with what can be derived from them."""

import csv
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ...core.detection.network_outputs import CLASSES
from ..datasets import Photo
from .lessons import add_lessons
from .outlines import round_path, rounded
from .sample import (
    ALLIGATOR,
    BOX_WEIGHT,
    LONGITUDINAL,
    PATCH,
    PAVING,
    POTHOLE,
    REPAIR_WEIGHT,
    ROAD,
    ROAD_UNKNOWN,
    SEALED,
    TRANSVERSE,
    UNPAVED,
    Sample,
    window_of,
)
from .tracing import dark_ridges, darkest_path

# Only these were labelled for repairs. Elsewhere most, but not all, of the road has none.
_REPAIRS_LABELLED = ("motorbike", "drone", "surfaces", "own")
_UNLABELLED_REPAIR_WEIGHT = 160
# Values in the masks of the surfaces set.
_RTK = {"paving": 2, "unpaved": 3, "patch": 9, "pothole": 11, "crack": 12}


@cache
def _repair_kinds() -> dict[tuple[str, int], str]:
    """Model-labelled: which of an image's repair boxes are not plain patches."""
    with Path(__file__).with_name("repair_kinds.csv").open(newline="") as file:
        return {(row["image"], int(row["repair"])): row["kind"] for row in csv.DictReader(file)}


def with_repairs_told_apart(photo: Photo) -> list[tuple]:
    repairs = [box for kind, *box in photo.boxes if kind == "repair"]
    return [box for box in photo.boxes if box[0] != "repair"] + [
        (_repair_kinds().get((photo.path.stem, number), "patch"), *box)
        for number, box in enumerate(repairs)
    ]


def _asphalt(view: str, picture: np.ndarray) -> np.ndarray:
    ground = np.zeros_like(picture)
    ground[..., REPAIR_WEIGHT] = 255 if view in _REPAIRS_LABELLED else _UNLABELLED_REPAIR_WEIGHT
    return ground


def from_boxes(
    view: str, labelled: list[tuple], picture: np.ndarray, loose: bool = False
) -> Sample:
    """A linear crack's pixels are the darkest path through its box; a pattern's are its ridges.

    `loose` boxes of alligator cracking may hold no crack at all.
    """
    rows = [(CLASSES.index(kind), *box) for kind, *box in labelled if kind in CLASSES]
    boxes = np.array(sorted(rows), np.float32).reshape(-1, 5)
    outlines = [rounded(box[1:]) for box in boxes]
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 1.0)
    darkness = np.clip(cv2.medianBlur(grey, 11) - smooth, -5, 25)
    crack, weight = np.zeros_like(grey), np.full_like(grey, 100)
    for index, (kind, xmin, ymin, xmax, ymax) in enumerate(boxes.astype(int).tolist()):
        window = np.s_[max(0, ymin) : ymax, max(0, xmin) : xmax]
        weight[window] = 100 if kind == PATCH else 0
        if min(darkness[window].shape) < 5:
            continue
        if kind == SEALED or (kind == ALLIGATOR and not loose):
            ridges = dark_ridges(grey, window)
            crack[window][ridges], weight[window] = 255, np.where(ridges, 100, 30)
        if kind > TRANSVERSE:
            continue
        turn = np.transpose if kind == TRANSVERSE else np.asarray
        path, contrast = darkest_path(np.ascontiguousarray(turn(darkness[window])))
        if contrast > 1.5:
            line = [(path[:, :: -1 if kind == TRANSVERSE else 1] + (xmin, ymin)).astype(np.int32)]
            outlines[index] = round_path(boxes[index, 1:], line[0], across=kind)
            weight[window] = 50
            cv2.polylines(crack, line, False, 255, 2)
            cv2.polylines(weight, line, False, 160, 2)
    planes = [crack, weight, np.full_like(grey, 255), np.full_like(grey, ROAD_UNKNOWN)]
    ground = _asphalt(view, picture)
    for box in (box for kind, *box in labelled if kind in ("repair", "unclear")):
        ground[window_of(tuple(box))][..., REPAIR_WEIGHT] = 0
    return Sample(view, picture, cv2.merge(planes), ground, boxes, outlines)


def _kind_of(points: np.ndarray, pixels: int) -> int | None:
    """The class of a cluster of crack pixels, where its shape leaves no doubt."""
    spread, axes = np.linalg.eigh(np.cov(points.T))
    across, along = np.sqrt(np.maximum(spread, 1) * 12)
    tilt = np.degrees(np.arctan2(*np.abs(axes[:, 1])))
    if along < 60:
        return None
    if along > 4 * across and pixels < 10 * along:
        return LONGITUDINAL if tilt < 42 else TRANSVERSE if tilt > 65 else None
    return ALLIGATOR if across > 45 and pixels > 16 * along else None


def _from_mask(photo: Photo, picture: np.ndarray) -> Sample:
    mask = cv2.imread(str(photo.mask), cv2.IMREAD_GRAYSCALE)
    crack = (mask == 255).astype(np.uint8)
    known = (mask > 0) | (photo.view == "closeup")
    holes = cv2.dilate((mask == 170).astype(np.uint8), np.ones((15, 15), np.uint8)) > 0
    box_weight = np.where(known & ~holes, 200, 0).astype(np.uint8)
    count, clusters, stats, _ = cv2.connectedComponentsWithStats(
        cv2.dilate(crack, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (21, 21)))
    )
    boxes, outlines = [], []
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(np.uint8(mask == 170))[2][1:]:
        # That set's long "potholes" are peeled strips and patches, which teach nothing either way.
        if 16 <= width <= 140 and 6 <= height <= width:
            box = np.array([x - 2, y - 2, x + width + 2, y + height + 2])
            boxes.append((POTHOLE, *box))
            outlines.append(rounded(box))
    for cluster in range(1, count):
        points = np.argwhere((clusters == cluster) & (crack > 0))[:, ::-1]
        kind = _kind_of(points, len(points)) if len(points) > 40 else None
        x, y, width, height, _ = stats[cluster]
        if kind is None:
            box_weight[y : y + height, x : x + width] = 0
        else:
            boxes.append((kind, x + 3, y + 3, x + width - 3, y + height - 3))
            box = np.array(boxes[-1][1:])
            if kind == ALLIGATOR:
                outlines.append(rounded(box))
            else:
                outlines.append(round_path(box, points[points[:, 1 - kind].argsort()], kind))
    planes = [crack * 255, (known & ~holes) * 255, box_weight, np.where(known, 255, ROAD_UNKNOWN)]
    labels = cv2.merge([plane.astype(np.uint8) for plane in planes])
    ground = _asphalt(photo.view, picture)
    ground[holes, REPAIR_WEIGHT] = 0
    rows = np.array(boxes, np.float32).reshape(-1, 5)
    return Sample(photo.view, picture, labels, ground, rows, outlines)


def _from_surface_mask(photo: Photo, picture: np.ndarray) -> Sample:
    """Too coarse to teach cracks, but it shows what paving, studs and drains are not."""
    mask = cv2.imread(str(photo.mask), cv2.IMREAD_GRAYSCALE)
    damaged = np.isin(mask, [_RTK[name] for name in ("patch", "pothole", "crack")])
    doubtful = cv2.dilate(damaged.astype(np.uint8), np.ones((15, 15), np.uint8)) > 0
    planes = [0 * mask, ~doubtful * 60, ~doubtful * 200, (mask > 0) * 255]
    labels = cv2.merge([plane.astype(np.uint8) for plane in planes])
    ground = _asphalt(photo.view, picture)
    for plane, name in ((PAVING, "paving"), (UNPAVED, "unpaved")):
        # Markings, puddles and the like belong to the surface that the frame mostly shows.
        ground[..., plane] = 255 * ((mask == _RTK[name]) | ((mask > 3) & (photo.surface == name)))
    sample = Sample(photo.view, picture, labels, ground, np.empty((0, 5), np.float32))
    for kind, name in ((PATCH, "patch"), (POTHOLE, "pothole")):
        stats = cv2.connectedComponentsWithStats(np.uint8(mask == _RTK[name]))[2][1:]
        for x, y, width, height, _ in stats if photo.surface == "asphalt" else []:
            if width >= 20 and height >= 8:
                sample.add_box(kind, [x - 1, y - 1, x + width + 1, y + height + 1])
                sample.outlines.append(rounded(sample.boxes[-1, 1:]))
    return sample


def load_sample(photo: Photo, work: Path) -> Sample:
    picture = cv2.imread(str(photo.path))
    if photo.view == "surfaces":
        sample = _from_surface_mask(photo, picture)
    elif photo.mask:
        sample = _from_mask(photo, picture)
    else:
        boxes = with_repairs_told_apart(photo)
        sample = from_boxes(photo.view, boxes, picture, loose=photo.source == "India")
    sample.source = photo.source
    sample.lookalikes = [rounded(np.array(box)) for box in photo.covers if box[3] - box[1] >= 12]
    road_file = work / "road" / f"{photo.path.stem}.png"
    if road_file.exists():
        road = cv2.resize(cv2.imread(str(road_file), cv2.IMREAD_GRAYSCALE), picture.shape[1::-1])
        labels = sample.labels
        labels[..., ROAD] = np.where(labels[..., ROAD] == 255, 255, road)
        off_road = labels[..., ROAD] < 30
        labels[off_road, BOX_WEIGHT] = 255
    add_lessons(sample, photo, work)
    if (sample.ground == sample.ground[0, 0]).all():  # as most are, which saves gigabytes
        sample.ground = np.broadcast_to(sample.ground[0, 0].copy(), sample.ground.shape)
    return sample
