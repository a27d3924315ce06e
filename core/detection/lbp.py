"""LBP-PCA-SVM: local binary patterns say which cracks a frame holds, and windows say where."""

import cv2
import numpy as np
from scipy.special import expit

from .interface import Findings, region
from .model_file import Model
from .ridges import SIDE_PX, line_strength, to_grey
from .svm import margins

FRAME_PX = 512
WINDOW_PX = 64
STRIDE_PX = 32
WINDOWS = FRAME_PX // STRIDE_PX - 1
# Clockwise from the top left; neighbour k gives bit k.
_NEIGHBOURS = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))
_CLEARLY_SOUND = -0.5
_BEST_WINDOWS = 5
_WINDOW_BAR = 1.1
# A sealed crack looks much like an open one, so a frame that looks repaired needs stronger signs.
_REPAIR_BAR, _REPAIR_SLOPE = -0.7, 0.6


def grey_frame(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(to_grey(picture), (FRAME_PX, FRAME_PX), interpolation=cv2.INTER_LINEAR)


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


def window_features(grey: np.ndarray) -> np.ndarray:
    """Per window: the peak and the mass of dark lines in each direction, in it and around it."""
    strength = line_strength(grey)
    cell = STRIDE_PX * SIDE_PX // FRAME_PX
    cells = WINDOWS + 1

    def pooled(planes: np.ndarray, join: np.ufunc) -> np.ndarray:
        rows = join.reduce(planes.reshape(-1, cells, cell, SIDE_PX), axis=2)
        grid = join.reduce(rows.reshape(-1, cells, cells, cell), axis=3)
        grid = join(grid[:, 1:], grid[:, :-1])
        return join(grid[:, :, 1:], grid[:, :, :-1]).transpose(1, 2, 0)

    peak = pooled(strength, np.maximum)
    mass = np.sqrt(pooled(np.maximum(strength - 1.2, 0), np.add)) / 4
    around = [cv2.blur(np.ascontiguousarray(mass), size) for size in ((1, 7), (7, 1), (5, 5))]
    return np.dstack([peak, mass, *around]).reshape(WINDOWS**2, -1)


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
        """One decision value per class, then one for repairs."""
        return margins("frame", self._arrays, frame_features(grey, self._blocks)[None])[0]

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        grey = grey_frame(picture)
        margin = self.frame_margins(grey)
        in_frame, repaired = margin[:-1], margin[-1]
        if in_frame.max() <= _CLEARLY_SOUND:
            return Findings([])
        in_windows = margins("window", self._arrays, window_features(grey))
        best_windows = np.sort(in_windows, axis=0)[-_BEST_WINDOWS:].mean(axis=0)
        signs = np.where(in_frame > _CLEARLY_SOUND, in_frame + best_windows - _WINDOW_BAR, -np.inf)
        if repaired > _REPAIR_BAR + _REPAIR_SLOPE * signs.max():
            return Findings([])
        regions = []
        for kind, confidence, windows in zip(self._classes, expit(2 * signs), in_windows.T):
            if confidence >= threshold:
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
