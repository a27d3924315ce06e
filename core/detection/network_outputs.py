"""What the networks take and give. Training and detection both read it from here."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ..records import ASPHALT, PAVING, UNPAVED

#: The classes that networks are trained on. Each file lists its own.
CLASSES = ("longitudinal", "transverse", "alligator", "pothole", "sealed", "patch")
SURFACES = (ASPHALT, PAVING, UNPAVED)
CELL_PX = 16
SIZE_STEP_PX = 32


@dataclass(frozen=True)
class Outputs:
    """One network's look at a picture. Arrays are (planes, rows, columns), a value a cell.

    `scores` has a logit for each of `classes`, and `edges` the log distances in cells to the left,
    top, right and bottom of that cell's box. The rest are logits, bar `features`.
    """

    classes: tuple[str, ...]
    scores: np.ndarray
    edges: np.ndarray
    road: np.ndarray
    cracks: np.ndarray | None = None
    surfaces: np.ndarray | None = None
    features: np.ndarray | None = None

    def mirrored(self) -> Outputs:
        """The boxes alone, as they lie in the mirror image of the picture."""
        left_for_right = self.edges[[2, 1, 0, 3]]
        return Outputs(
            classes=self.classes,
            scores=self.scores[..., ::-1],
            edges=left_for_right[..., ::-1],
            road=self.road[..., ::-1],
        )


def to_input(pictures: list[np.ndarray]) -> np.ndarray:
    """BGR pictures of one size to a normalised RGB batch, shape (n, 3, height, width)."""
    return cv2.dnn.blobFromImages(pictures, 1 / 58, mean=(116, 116, 116), swapRB=True)


def input_size(width: int, height: int) -> tuple[int, int]:
    """The size at which a still is shown to the networks."""
    longest = max(width, height)
    scale = np.interp(longest, [448, 600, 800], [352, 576, 640]) / longest
    across, down = (max(1, round(side * scale / SIZE_STEP_PX)) for side in (width, height))
    return across * SIZE_STEP_PX, down * SIZE_STEP_PX


def positions_for(table: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """A transformer's table of positions (depth, h, w), stretched to (1, depth, rows, columns)."""
    planes = [cv2.resize(p, (columns, rows), interpolation=cv2.INTER_CUBIC) for p in table]
    return np.stack(planes)[None]


def overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Areas shared by boxes (n, 4) and (m, 4), shape (n, m)."""
    low = np.maximum(boxes[:, None, :2], others[None, :, :2])
    high = np.minimum(boxes[:, None, 2:], others[None, :, 2:])
    return np.clip(high - low, 0, None).prod(axis=2)


def areas(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)


def ious(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    shared = overlaps(boxes, others)
    return shared / (areas(boxes)[:, None] + areas(others)[None] - shared + 1e-9)


def decode_cracks(cracks: np.ndarray) -> np.ndarray:
    """Logits (4, h, w), each cell a 2 x 2 block, to logits of shape (2h, 2w)."""
    _, rows, columns = cracks.shape
    return cracks.reshape(2, 2, rows, columns).transpose(2, 0, 3, 1).reshape(2 * rows, 2 * columns)
