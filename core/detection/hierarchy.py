"""The region, wavelet and histogram hierarchy."""

import cv2
import numpy as np
import pywt

from . import fixed_rules
from .crack_threshold import crack_odds, is_learnt
from .interface import Findings, region
from .model_file import Model
from .perceptron import perceive
from .pieces import find_pieces, grey_frame
from .ridges import SIDE_PX, to_grey
from .scoring import NO_CRACK

GROUPS = {"a": ("longitudinal", "transverse", NO_CRACK), "b": ("alligator", "block")}
LEAST_REGIONS_B = 4
# Under a half, since the odds fade towards the edge of a cell that has no cracked neighbour.
_LEAST_ODDS = 0.4
# Noise is what stays shorter than about four cells once gaps of under a cell are closed.
_SHORTEST_PX = 30
_GAP = np.ones((7, 7), np.uint8)
_SMALLEST_REGION_PX = 20
_BRIDGE = np.ones((5, 5), np.uint8)


def crack_mask(crests: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """Step 1: the dark lines in cells that pass the learnt threshold, less the short ones."""
    mask = (crests & (cv2.resize(odds.sum(axis=2), crests.shape) > _LEAST_ODDS)).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(mask, _GAP))
    return mask & (stats[:, 2:4].max(axis=1) >= _SHORTEST_PX)[labels]


def region_count(mask: np.ndarray) -> int:
    """Step 2: the pieces that the cracks cut the surface into, small gaps in them bridged."""
    areas = cv2.connectedComponentsWithStats(1 - cv2.dilate(mask, _BRIDGE), connectivity=4)[2][
        1:, 4
    ]
    return int((areas >= _SMALLEST_REGION_PX).sum())


def energy_ratios(mask: np.ndarray) -> np.ndarray:
    """Step 4: vertical over horizontal energy at levels 1 to 3 of the db4 transform."""
    smooth, ratios = mask.astype(np.float32), []
    for _ in range(3):
        smooth, details = pywt.dwt2(smooth, "db4", "periodization")
        energies = np.array([np.square(band).sum() for band in (smooth, *details)])
        _, horizontal, vertical, _ = energies / (energies.sum() + 1e-9) + 1e-4
        ratios.append(vertical / horizontal)
    return np.array(ratios)


def projections(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Steps 5 and 6: the means and the proximities of the column and row histograms."""
    counts = [mask.sum(axis=axis, dtype=int) for axis in (0, 1)]
    return np.array([c.mean() for c in counts]), np.array(
        [np.abs(np.diff(c)).sum() for c in counts]
    )


def describe(mask: np.ndarray) -> tuple[str, np.ndarray]:
    """Step 3: the group, and the inputs of its perceptron, all as logarithms."""
    regions, shared = region_count(mask), np.log1p(np.concatenate(projections(mask)))
    if regions < LEAST_REGIONS_B:
        return "a", np.concatenate([np.log(energy_ratios(mask)), shared])
    return "b", np.append(np.log(regions), shared)


class HierarchyDetector:
    threshold = 0.34

    def __init__(self, model: Model) -> None:
        self._arrays = model.arrays

    def crack_mask(self, picture: np.ndarray) -> np.ndarray:
        if not is_learnt(self._arrays):
            return fixed_rules.crack_mask(to_grey(picture))
        pieces, crests = find_pieces(grey_frame(picture))
        return crack_mask(crests, crack_odds(self._arrays, pieces))

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        mask = self.crack_mask(picture)
        group, features = describe(mask)
        odds = perceive(self._arrays, group, features)
        kind, size = GROUPS[group][int(odds.argmax())], picture.shape[1::-1]
        if kind == NO_CRACK or odds.max() < threshold or not mask.any():
            return Findings([])
        reach = {"longitudinal": (9, 31), "transverse": (31, 9)}.get(kind, (21, 21))
        _, labels = cv2.connectedComponents(cv2.dilate(mask, np.ones(reach[::-1], np.uint8)))
        sizes = np.bincount(labels[mask > 0])
        regions = []
        for label in np.flatnonzero(sizes >= 0.4 * sizes.max()):
            x, y, width, height = cv2.boundingRect(mask * (labels == label))
            box = np.clip([x - 4, y - 4, x + width + 4, y + height + 4], 0, SIDE_PX)
            regions.append(region(kind, odds.max(), box * np.tile(size, 2) / SIDE_PX))
        return Findings(regions, cv2.resize(mask * 255, size) > 127)
