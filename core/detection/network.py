"""The networks as a detector: the quick one alone, or together with the large one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.special import softmax

from ..defect_classes import BY_LENGTH, OPEN
from .boxes import agreed_boxes
from .graphs import LargeNetwork, QuickNetwork
from .interface import Findings, Region
from .network_outputs import CELL_PX, Outputs, decode_cracks, input_size

_CRACK_LOGIT = -0.8
_LEAST_ON_ROAD = 0.35
# The quick network's say, beside the large one's 1.
_QUICK_WEIGHT = 0.8
# The large network's time grows with the picture. At this scale, two looks at each spot of road
# cost what a survey can afford.
_LARGE_VIEW_SCALE = 0.8
# Nine in ten training pictures show asphalt, which makes the networks lean toward it.
_SURFACE_PRIOR = np.log([4, 1, 1])
# Damage comes in company, and a lone faint box is mostly a false alarm. So a still needs one box
# this many times the threshold.
_PLAIN_SIGN = 1.5
# Two things score too low: a pothole, whose small box fits badly, and a long crack, whose score is
# shared among many cells. A survey makes up half of that, as it sees far more sound road.
_STILL_GAIN, _SURVEY_GAIN = 1.6, 1.3
# The shares of the picture that a crack's traced pixels span, for no gain and for the most.
_SHORT_AND_LONG = (0.3, 0.9)
Looks = Sequence[tuple[float, Outputs]]


def _resized(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    method = cv2.INTER_AREA if picture.shape[1] > 1.5 * size[0] else cv2.INTER_LINEAR
    return cv2.resize(picture, size, interpolation=method)


def _surface_odds(looks: Looks) -> np.ndarray | None:
    """By the large network where there is one, since it is much the better judge."""
    known = [look.surfaces for _, look in looks if look.surfaces is not None]
    return softmax(known[-1].transpose(1, 2, 0) - _SURFACE_PRIOR, axis=2) if known else None


def _described(found: Region, looks: Looks, size: tuple[int, int]) -> Region:
    """With each network's features, averaged over the cells that the region touches."""
    parts = []
    for features in (look.features for _, look in looks if look.features is not None):
        cells = np.multiply(found.box, np.tile(np.divide(features.shape[:0:-1], size), 2))
        (left, top), (right, bottom) = cells[:2].astype(int), np.ceil(cells[2:]).astype(int)
        parts.append(features[:, top:bottom, left:right].mean(axis=(1, 2)))
    return replace(found, features=np.concatenate(parts) if parts else None)


def _gain(found: Region, cracks: np.ndarray | None, still: bool) -> float:
    most = _STILL_GAIN if still else _SURVEY_GAIN
    if found.kind == "pothole":
        return most
    if found.kind not in BY_LENGTH or cracks is None:
        return 1
    xmin, ymin, xmax, ymax = map(int, found.box)
    marked = cracks[ymin:ymax, xmin:xmax]
    spanned = max(marked.any(axis=axis).sum() / cracks.shape[1 - axis] for axis in (0, 1))
    return float(np.interp(spanned, _SHORT_AND_LONG, (1, most)))


def _in_company(regions: list[Region], threshold: float) -> list[Region]:
    plain = [found for found in regions if found.confidence >= _PLAIN_SIGN * threshold]
    damaged = any(found.kind in OPEN for found in plain)
    return [found for found in regions if found in plain or (damaged and found.kind in OPEN)]


class NetworkDetector:
    def __init__(self, quick: QuickNetwork, large: LargeNetwork | None = None) -> None:
        self._quick, self._large = quick, large
        # Chosen on held-out training pictures. Agreeing with itself alone, one network is surer.
        self.threshold = 0.2 if large else 0.22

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
        road = sum(weight * cv2.resize(look.road[0], grid) for weight, look in looks)
        on_road = cv2.resize(road, size) > 0
        cracks = None
        if quick.cracks is not None:
            cracks = cv2.resize(decode_cracks(quick.cracks), size) > _CRACK_LOGIT
        regions = []
        # The large network takes a round pothole for a cover, and a missed one rates a road good.
        kept = () if still else ("pothole",)
        faintest = threshold / _STILL_GAIN
        for found in agreed_boxes(looks, size, faintest, kept) if threshold < 1 else []:
            xmin, ymin, xmax, ymax = map(int, found.box)
            road_share = on_road[ymin : ymax + 1, xmin : xmax + 1].mean()
            confidence = min(1, found.confidence * _gain(found, cracks, still))
            if confidence >= threshold and road_share >= _LEAST_ON_ROAD:
                regions.append(_described(replace(found, confidence=confidence), looks, size))
        return Findings(
            regions=_in_company(regions, threshold) if still else regions,
            cracks=cracks,
            road=on_road,
            surfaces=_surface_odds(looks),
        )
