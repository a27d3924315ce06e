"""The region, wavelet and histogram hierarchy."""

import cv2
import numpy as np
import pywt
from scipy.special import softmax

from .interface import Findings, region
from .model_file import Model
from .ridges import SIDE_PX, line_strength, to_grey
from .scoring import NO_CRACK

GROUPS = {"a": ("longitudinal", "transverse", NO_CRACK), "b": ("alligator", "block")}
LEAST_REGIONS_B = 4
_FAINT, _CLEAR = 1.8, 4.0
_SHORTEST_PX = 60
_SMALLEST_REGION_PX = 20
_BRIDGE = np.ones((5, 5), np.uint8)


def crack_mask(grey: np.ndarray) -> np.ndarray:
    """Step 1. Faint lines count only where they are long and touch a clear one."""
    strength = line_strength(grey).max(axis=0)
    # In units of this picture's own grain, read from the half of it that is surely not crack.
    low, middle = np.percentile(strength[::3, ::3], [15, 50])
    strength = (strength - middle) / (middle - low + 1e-3)
    faint = (strength > _FAINT).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(faint)
    keep = np.bincount(labels[strength > _CLEAR], minlength=count) >= 4
    keep &= stats[:, 2:4].max(axis=1) >= _SHORTEST_PX
    crest = strength >= 0.5 * cv2.dilate(strength, _BRIDGE)
    return (keep[labels] & crest).astype(np.uint8)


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


def perceive(arrays: dict[str, np.ndarray], group: str, features: np.ndarray) -> np.ndarray:
    """Step 7: the probability of each of the group's classes."""
    hidden = np.tanh(features @ arrays[f"{group}_hidden"] + arrays[f"{group}_hidden_bias"])
    return softmax(hidden @ arrays[f"{group}_output"] + arrays[f"{group}_output_bias"], axis=-1)


class HierarchyDetector:
    threshold = 0.34

    def __init__(self, model: Model) -> None:
        self._arrays = model.arrays

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        mask = crack_mask(to_grey(picture))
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
