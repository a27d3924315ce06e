"""Training samples: each source's labels completed with what can be derived from them."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from ...core.detection.network_outputs import CLASSES, areas, overlaps
from ..datasets import Photo
from .outlines import round_path, rounded

LONGITUDINAL, TRANSVERSE, ALLIGATOR, POTHOLE, REPAIR = range(5)
# Planes of Sample.labels, 0 to 255 each.
CRACK, CRACK_WEIGHT, BOX_WEIGHT, ROAD = range(4)
ROAD_UNKNOWN = 128
#: By how much each view's pictures are scaled, as a rule, before the network sees them.
USUAL_SCALE = {
    "motorbike": 0.8,
    "dashcam": 0.97,
    "drone": 0.75,
    "highway": 0.7,
    "closeup": 0.7,
    "own": 0.85,
}


@dataclass
class Sample:
    view: str
    picture: np.ndarray
    labels: np.ndarray  # (height, width, 4)
    boxes: np.ndarray  # (n, 5): class, xmin, ymin, xmax, ymax
    outlines: list[np.ndarray] = field(default_factory=list)  # one a box, before any warp

    @cached_property
    def movable(self) -> list[int]:
        """Boxes that others hardly overlap, bar potholes too faint to tell out of their scene."""
        boxes, grey = self.boxes[:, 1:], cv2.blur(self.picture[..., 1], (3, 3))
        apart = overlaps(boxes, boxes).sum(axis=1) < 1.1 * areas(boxes)
        return [
            index
            for index, (kind, x0, y0, x1, y1) in enumerate(self.boxes.astype(int).clip(0))
            if apart[index] and (kind != POTHOLE or np.ptp(grey[y0 : y1 + 1, x0 : x1 + 1]) > 60)
        ]


def darkest_path(darkness: np.ndarray) -> tuple[np.ndarray, float]:
    """The top-to-bottom path of most darkness, as (x, y) points, and its contrast."""
    totals = darkness.copy()
    kernel = np.ones((1, 3), np.uint8)
    for row in range(1, len(totals)):
        totals[row] += cv2.dilate(totals[row - 1 : row], kernel)[0]
    xs = [int(totals[-1].argmax())]
    for above in totals[-2::-1]:
        low = max(0, xs[-1] - 1)
        xs.append(low + int(above[low : xs[-1] + 2].argmax()))
    contrast = (totals[-1].max() / len(totals) - darkness.mean()) / (darkness.std() + 1e-3)
    return np.column_stack([xs[::-1], np.arange(len(xs))]), float(contrast)


def from_boxes(view: str, labelled: list[tuple], picture: np.ndarray) -> Sample:
    """A linear crack's pixels are taken to be the darkest path through its box."""
    rows = [(CLASSES.index(kind), *box) for kind, *box in labelled if kind in CLASSES]
    boxes = np.array(sorted(rows), np.float32).reshape(-1, 5)
    outlines = [rounded(box[1:]) for box in boxes]
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 1.0)
    darkness = np.clip(cv2.medianBlur(grey, 11) - smooth, -5, 25)
    crack, weight = np.zeros_like(grey), np.full_like(grey, 100)
    for index, (kind, xmin, ymin, xmax, ymax) in enumerate(boxes.astype(int).tolist()):
        window = np.s_[max(0, ymin) : ymax, max(0, xmin) : xmax]
        weight[window] = 100 if kind == REPAIR else 0
        if kind > TRANSVERSE or min(darkness[window].shape) < 5:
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
    return Sample(view, picture, cv2.merge(planes), boxes, outlines)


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
    return Sample(photo.view, picture, labels, np.array(boxes, np.float32).reshape(-1, 5), outlines)


def load_sample(photo: Photo, road_masks: Path) -> Sample:
    picture = cv2.imread(str(photo.path))
    sample = (
        _from_mask(photo, picture) if photo.mask else from_boxes(photo.view, photo.boxes, picture)
    )
    road_file = road_masks / f"{photo.path.stem}.png"
    if road_file.exists():
        road = cv2.resize(cv2.imread(str(road_file), cv2.IMREAD_GRAYSCALE), picture.shape[1::-1])
        labels = sample.labels
        labels[..., ROAD] = np.where(labels[..., ROAD] == 255, 255, road)
        off_road = labels[..., ROAD] < 30
        labels[off_road, BOX_WEIGHT] = 255
    return sample
