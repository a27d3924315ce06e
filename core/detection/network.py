"""The networks as a detector: the quick one alone, or together with the large one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.special import softmax

from .boxes import agreed_boxes
from .graphs import LargeNetwork, QuickNetwork
from .interface import Findings, Region
from .network_outputs import CELL_PX, Outputs, decode_cracks, input_size

_CRACK_LOGIT = -0.8
_LEAST_ON_ROAD = 0.35
# The quick network's say, beside the large one's 1.
_QUICK_WEIGHT = 0.7
# The large network's time grows with the picture. At this scale, two looks at each spot of road
# cost what a survey can afford.
_LARGE_VIEW_SCALE = 0.8
Looks = Sequence[tuple[float, Outputs]]


def _resized(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    method = cv2.INTER_AREA if picture.shape[1] > 1.5 * size[0] else cv2.INTER_LINEAR
    return cv2.resize(picture, size, interpolation=method)


def _mean(planes: Sequence[tuple[float, np.ndarray]], size: tuple[int, int]) -> np.ndarray:
    """The weighted mean of each look's planes, shape (height, width, planes)."""
    spread = [cv2.resize(cv2.merge(list(own)), size).reshape(*size[::-1], -1) for _, own in planes]
    total = sum(weight for weight, _ in planes)
    return np.sum([own * (weight / total) for (weight, _), own in zip(planes, spread)], axis=0)


def _described(found: Region, looks: Looks, size: tuple[int, int]) -> Region:
    """With each network's features, averaged over the cells that the region touches."""
    parts = []
    for features in (look.features for _, look in looks if look.features is not None):
        cells = np.multiply(found.box, np.tile(np.divide(features.shape[:0:-1], size), 2))
        (left, top), (right, bottom) = cells[:2].astype(int), np.ceil(cells[2:]).astype(int)
        parts.append(features[:, top:bottom, left:right].mean(axis=(1, 2)))
    return replace(found, features=np.concatenate(parts) if parts else None)


class NetworkDetector:
    threshold = 0.22

    def __init__(self, quick: QuickNetwork, large: LargeNetwork | None = None) -> None:
        self._quick, self._large = quick, large

    def _looks(self, picture: np.ndarray, still: bool, for_boxes: bool) -> Looks:
        """The quick network's plain look comes first."""
        shown = _resized(picture, input_size(*picture.shape[1::-1])) if still else picture
        quick = [self._quick.look(shown)]
        if still and for_boxes:
            quick.append(self._quick.look(cv2.flip(shown, 1)).mirrored())
        looks = [(_QUICK_WEIGHT / len(quick), look) for look in quick]
        if self._large:
            scale = 1 if still else _LARGE_VIEW_SCALE
            across, down = (CELL_PX * round(n * scale / CELL_PX) for n in shown.shape[1::-1])
            looks.append((1.0, self._large.look(_resized(shown, (across, down)))))
        return looks

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        size = picture.shape[1::-1]
        looks = self._looks(picture, still, for_boxes=threshold < 1)
        quick = looks[0][1]
        grid = quick.road.shape[:0:-1]
        road = _mean([(weight, look.road) for weight, look in looks], grid)
        on_road = cv2.resize(road, size) > 0
        regions = []
        for found in agreed_boxes(looks, size, threshold):
            xmin, ymin, xmax, ymax = map(int, found.box)
            if on_road[ymin : ymax + 1, xmin : xmax + 1].mean() >= _LEAST_ON_ROAD:
                regions.append(_described(found, looks, size))
        odds = [(w, softmax(look.surfaces, 0)) for w, look in looks if look.surfaces is not None]
        cracks = None if quick.cracks is None else cv2.resize(decode_cracks(quick.cracks), size)
        return Findings(
            regions=regions,
            cracks=None if cracks is None else cracks > _CRACK_LOGIT,
            road=on_road,
            surfaces=_mean(odds, grid) if odds else None,
        )
