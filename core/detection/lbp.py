"""LBP-PCA-SVM: local binary patterns say which cracks a frame holds, and windows say where."""

import cv2
import numpy as np

from . import fixed_rules
from .crack_threshold import crack_odds, is_learnt
from .interface import Findings, region
from .model_file import Model
from .pieces import CELLS, FRAME_PX, find_pieces, grey_frame
from .svm import Arrays, margins

WINDOW_PX = 64
STRIDE_PX = 32
WINDOWS = FRAME_PX // STRIDE_PX - 1
# Clockwise from the top left; neighbour k gives bit k.
_NEIGHBOURS = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))
_BEST_WINDOWS = 5
# In windows: the strips that a crack would go on along, and the patch that a mesh would cover.
_AROUND = ((1, 7), (7, 1), (5, 5))
# A frame judged cracked gets a box, even where no window alone reaches this margin.
_LEAST_BEST_MARGIN = 0.5
# Log odds over the bar that give a confidence of 0.75. A survey asks for more than the threshold,
# and the bar is already raised, so confidence must rise fast for a plain crack to be kept.
_FAIRLY_SURE = 0.25


def lbp_codes(grey: np.ndarray) -> np.ndarray:
    """For each inner pixel, a bit for each neighbour that is strictly brighter."""
    height, width = grey.shape
    centre = grey[1:-1, 1:-1]
    codes = np.zeros_like(centre)
    for bit, (row, column) in enumerate(_NEIGHBOURS):
        neighbour = grey[row : row + height - 2, column : column + width - 2]
        codes |= (neighbour > centre).view(np.uint8) * np.uint8(1 << bit)
    return codes


def histograms(codes: np.ndarray, blocks: int) -> np.ndarray:
    """The 256-bin histograms of `blocks` x `blocks` sub-blocks, joined row by row."""
    parts = [
        part for rows in np.array_split(codes, blocks) for part in np.array_split(rows, blocks, 1)
    ]
    return np.concatenate(
        [cv2.calcHist([part], [0], None, [256], [0, 256]).ravel() for part in parts]
    )


def frame_features(grey: np.ndarray, blocks: int) -> np.ndarray:
    return np.sqrt(histograms(lbp_codes(grey), blocks))


def window_features(odds: np.ndarray) -> np.ndarray:
    """Per window: the mass of each kind of crack in it, its peak, and the mass around it."""
    stride, side = (px * CELLS // FRAME_PX for px in (STRIDE_PX, WINDOW_PX))
    starts = np.s_[: WINDOWS * stride : stride, : WINDOWS * stride : stride]
    peak = cv2.dilate(odds, np.ones((side, side), np.uint8), anchor=(0, 0))[starts]
    mass = np.ascontiguousarray(cv2.blur(odds, (side, side), anchor=(0, 0))[starts])
    around = [cv2.blur(mass, size) for size in _AROUND]
    features = np.dstack([mass, peak**2, *around]).clip(0)
    return np.sqrt(features).reshape(WINDOWS**2, -1)


def best_windows(window_margins: np.ndarray) -> np.ndarray:
    return np.sort(window_margins, axis=0)[-_BEST_WINDOWS:].mean(axis=0)


def signs(arrays: Arrays, evidence: np.ndarray, in_scenery: bool) -> np.ndarray:
    """Each class's log odds over the bar, from the frame's margins and its best windows'."""
    # Among scenery a crack is a few faint pixels, and the raised bar would miss most of them.
    bar = 0 if in_scenery else arrays["decision_bar"]
    return evidence @ arrays["decision_weights"] + arrays["decision_bias"] - bar


def window_boxes() -> np.ndarray:
    """Each window's box as shares of the frame, shape (n, 4)."""
    corners = np.indices((WINDOWS, WINDOWS)).reshape(2, -1).T[:, ::-1] * STRIDE_PX
    return np.hstack([corners, corners + WINDOW_PX]) / FRAME_PX


class LbpDetector:
    threshold = 0.5

    def __init__(self, model: Model) -> None:
        self._classes, self._arrays = model.classes, model.arrays
        self._blocks = round(np.sqrt(len(model.arrays["frame_mean"]) / 256))

    def frame_margins(self, grey: np.ndarray) -> np.ndarray:
        return margins("frame", self._arrays, frame_features(grey, self._blocks)[None])[0]

    def _weigh(self, grey: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each class's confidence, and its margin in each window."""
        arrays, in_frame = self._arrays, self.frame_margins(grey)
        if not is_learnt(arrays):
            in_windows = margins("window", arrays, fixed_rules.window_features(grey))
            return fixed_rules.lbp_confidences(in_frame, best_windows(in_windows)), in_windows
        pieces, _ = find_pieces(grey)
        in_windows = margins("window", arrays, window_features(crack_odds(arrays, pieces)))
        evidence = np.append(in_frame, best_windows(in_windows))
        over_bar = signs(arrays, evidence, pieces.in_scenery)
        lift = np.maximum(_LEAST_BEST_MARGIN - in_windows.max(axis=0), 0)
        return 0.5 + 0.5 * over_bar / (np.abs(over_bar) + _FAIRLY_SURE), in_windows + lift

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        confidences, in_windows = self._weigh(grey_frame(picture))
        regions = []
        for kind, confidence, windows in zip(self._classes, confidences, in_windows.T):
            if confidence >= threshold and confidence > 0:
                for box, share in _rectangles(windows.reshape(WINDOWS, WINDOWS)):
                    sureness = threshold + (confidence - threshold) * share
                    regions.append(region(kind, sureness, box * np.tile(picture.shape[1::-1], 2)))
        return Findings(regions)


def _rectangles(windows: np.ndarray) -> list[tuple[np.ndarray, float]]:
    """A box round each cluster of kept windows, and its strength beside the strongest."""
    if windows.max() <= 0:
        return []
    kept = (windows > 0.5 * windows.max()).astype(np.uint8)
    _, clusters, stats, _ = cv2.connectedComponentsWithStats(kept)
    found = []
    for label, (x, y, width, height, count) in enumerate(stats[1:], 1):
        share = float(windows[clusters == label].max() / windows.max())
        if count > 2 or share == 1:
            # Windows overlap by half, so the crack is in the middle of the outermost ones.
            box = np.array([x, y, x + width, y + height]) + 0.5
            found.append((box * STRIDE_PX / FRAME_PX, share))
    return found
