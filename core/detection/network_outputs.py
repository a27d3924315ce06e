"""What the network takes and gives. Training and detection both read it from here."""

import cv2
import numpy as np
from scipy.special import expit, logit

CLASSES = ("longitudinal", "transverse", "alligator", "pothole", "repair")
OUTPUT_NAMES = ("scores", "edges", "cracks", "road")
CELL_PX = 16
SIZE_STEP_PX = 32
_CANDIDATE_SCORE = 0.05


def to_input(pictures: list[np.ndarray]) -> np.ndarray:
    """BGR pictures of one size to a normalised RGB batch, shape (n, 3, height, width)."""
    return cv2.dnn.blobFromImages(pictures, 1 / 58, mean=(116, 116, 116), swapRB=True)


def input_size(width: int, height: int) -> tuple[int, int]:
    """The size at which a still is shown to the network."""
    longest = max(width, height)
    scale = np.interp(longest, [448, 600, 800], [352, 576, 640]) / longest
    across, down = (max(1, round(side * scale / SIZE_STEP_PX)) for side in (width, height))
    return across * SIZE_STEP_PX, down * SIZE_STEP_PX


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


def with_mirrored(
    scores: np.ndarray, edges: np.ndarray, mirrored_scores: np.ndarray, mirrored_edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Outputs averaged with those for the mirrored picture. The surer look decides the edges."""
    odds = expit(np.stack([scores, mirrored_scores[..., ::-1]]).astype(float))
    both = np.stack([edges, mirrored_edges[[2, 1, 0, 3], :, ::-1]])
    sureness = odds.max(axis=1, keepdims=True) + 1e-6
    return logit(odds.mean(axis=0)), (both * sureness).sum(axis=0) / sureness.sum(axis=0)


def decode_boxes(
    scores: np.ndarray, edges: np.ndarray, threshold: float
) -> list[tuple[str, float, np.ndarray]]:
    """Class, score and box from logits (classes, h, w) and log distances to the edges (4, h, w).

    Every cell proposes a box. Those that agree with the best one are averaged into it.
    """
    rows, columns = scores.shape[1:]
    found = []
    for kind, plane in zip(CLASSES, expit(scores)):
        if plane.max() < threshold:
            continue
        ys, xs = np.nonzero(plane > min(_CANDIDATE_SCORE, threshold))
        centres = np.column_stack([xs, ys]) + 0.5
        reach = np.exp(np.minimum(edges[:, ys, xs].T, 6)) - 0.5
        cells = np.hstack([centres - reach[:, :2], centres + reach[:, 2:]])
        boxes = np.clip(cells, 0, [columns, rows] * 2) * CELL_PX
        left = np.where((boxes[:, 2:] > boxes[:, :2] + 1).all(axis=1), plane[ys, xs], 0)
        while left.max() >= threshold:
            best = int(left.argmax())
            agreement = ious(boxes[[best]], boxes)[0]
            box = np.average(boxes, axis=0, weights=(agreement > 0.5) * agreement * left**2)
            found.append((kind, float(left[best]), box))
            inside = overlaps(box[None], boxes)[0] / (
                np.minimum(areas(boxes), areas(box[None])) + 1
            )
            left[(agreement > 0.3) | (inside > 0.7)] = 0
    return found


def decode_cracks(cracks: np.ndarray) -> np.ndarray:
    """Logits (4, h, w), each cell a 2 x 2 block, to logits of shape (2h, 2w)."""
    _, rows, columns = cracks.shape
    return cracks.reshape(2, 2, rows, columns).transpose(2, 0, 3, 1).reshape(2 * rows, 2 * columns)
