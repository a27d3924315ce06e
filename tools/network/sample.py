"""A training picture with its labels."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from ...core.detection.network_outputs import areas, overlaps

LONGITUDINAL, TRANSVERSE, ALLIGATOR, POTHOLE, SEALED, PATCH = range(6)
# Planes of Sample.labels, 0 to 255 each. CRACK marks open and sealed cracks alike.
CRACK, CRACK_WEIGHT, BOX_WEIGHT, ROAD = range(4)
# Planes of Sample.ground. REPAIR_WEIGHT is how surely an unlabelled spot has no repair.
REPAIR_WEIGHT, PAVING, UNPAVED = range(3)
ROAD_UNKNOWN = 128
#: By how much each view's pictures are scaled, as a rule, before the network sees them.
USUAL_SCALE = {
    "motorbike": 0.8,
    "dashcam": 0.97,
    "drone": 0.75,
    "highway": 0.75,
    "closeup": 0.7,
    "surfaces": 1.15,
    "own": 0.85,
}


@dataclass
class Sample:
    view: str
    picture: np.ndarray
    labels: np.ndarray  # (height, width, 4)
    ground: np.ndarray  # (height, width, 3)
    boxes: np.ndarray  # (n, 5): class, xmin, ymin, xmax, ymax
    outlines: list[np.ndarray] = field(default_factory=list)  # one a box, before any warp
    lookalikes: list[np.ndarray] = field(default_factory=list)  # outlines of covers and shadows
    source: str = ""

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

    def add_box(self, kind: int, box: np.ndarray | list) -> None:
        self.boxes = np.vstack([self.boxes, [kind, *box]]).astype(np.float32)


def window_of(box: np.ndarray | tuple) -> tuple[slice, slice]:
    xmin, ymin, xmax, ymax = (max(0, int(side)) for side in box)
    return np.s_[ymin:ymax, xmin:xmax]
