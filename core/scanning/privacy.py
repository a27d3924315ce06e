"""Pictures that show road and nothing else: no person, vehicle or window."""

from __future__ import annotations

from collections import deque
from functools import cache

import cv2
import numpy as np

from ..detection.catalogue import load_detector
from ..detection.interface import Detector
from .view import SIZE, RoadView

# So few cells across a picture that no face or number plate is left in them.
_SMEAR_CELLS = (12, 7)
_JUDGED_WIDTH_PX = 640
# Half a metre of a near vehicle, as a share of the width of a frame and of a view.
_FRAME_MARGIN, _VIEW_MARGIN = 0.06, 0.35
# The height and width of the least thing, likewise.
_LEAST_SIZE = (0.02, 0.05)
_REMEMBERED_VIEWS, _MIDDLE_SHARE = 3, 0.5
_MOST_ACCURATE, _QUICK = 0, 3
# Enough for a vehicle, at a third of the cost of a view.
_GLANCE_PX = (288, 160)
# As shares of its width.
_GLANCE_MARGIN, _BESIDE = 0.09, 0.1
_ABOVE_HORIZON = 0.15
# A vehicle whose bumper is in the view covers the lane out to this many times its depth.
_LANE_M, _RANGE = 3.0, 4


def smeared(picture: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """With all but `shown`, a mask of any size, smeared past recognition."""
    size = picture.shape[1::-1]
    cells = cv2.resize(picture[::8, ::8], _SMEAR_CELLS, interpolation=cv2.INTER_AREA)
    keep = cv2.resize(shown.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST)
    return cv2.copyTo(picture, keep, cv2.resize(cells, size))


def standing(road: np.ndarray, judged: np.ndarray, margin: float) -> np.ndarray:
    """Whatever stands in the `judged` part of a picture, and a `margin` below it.

    The network's road runs up a vehicle's bumper, to about where its plate is. What stands reaches
    the rim of the judged part, and a hole in the road does not.
    """
    _, things = cv2.connectedComponents((judged & ~road).view(np.uint8))
    rim = judged & ~cv2.erode(judged.view(np.uint8), np.ones((3, 3)), borderValue=0).view(bool)
    upright = np.isin(things, np.unique(things[rim])) & (things > 0)
    if not upright.any():
        return upright
    # Specks and lines at the rim are the mask's own raggedness, or marks on the glass.
    least = np.ones([round(share * road.shape[1]) for share in _LEAST_SIZE])
    upright = cv2.morphologyEx(upright.view(np.uint8), cv2.MORPH_OPEN, least)
    reach = np.ones((round(margin * road.shape[1]), 9), np.uint8)
    return cv2.dilate(upright, reach, anchor=(4, len(reach) - 1)) > 0


@cache
def _road_finder(number: int) -> Detector:
    return load_detector(number)


def only_road(picture: np.ndarray) -> np.ndarray:
    """A whole BGR frame, with all but the road smeared."""
    scale = _JUDGED_WIDTH_PX / picture.shape[1]
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    road = np.asarray(_road_finder(_MOST_ACCURATE).detect(small, 1.0).road)
    return smeared(picture, road & ~standing(road, np.ones_like(road), _FRAME_MARGIN))


class Screen:
    """What may be shown of one view after another. A vehicle ahead that the network misses for a
    moment is still where it was.
    """

    def __init__(self, view: RoadView) -> None:
        self._analysed = view.analysed
        self._ahead: deque[np.ndarray] = deque(maxlen=_REMEMBERED_VIEWS)

    def shown(
        self, road: np.ndarray, unlit: np.ndarray, clear_of_traffic: np.ndarray
    ) -> np.ndarray:
        things = standing(road | unlit, self._analysed, _VIEW_MARGIN)
        middle = np.abs(np.linspace(-1, 1, road.shape[1])) < _MIDDLE_SHARE
        self._ahead.append(things & middle | ~clear_of_traffic)
        return road & ~things & ~np.logical_or.reduce(self._ahead)


class TrafficAhead:
    """A view holds too little of a vehicle to tell it from road, so the frame is asked too."""

    def __init__(self, view: RoadView) -> None:
        camera, self._top = view.camera, view.top(_ABOVE_HORIZON)
        span = np.multiply(camera.size, (1, 1 - self._top)) / _GLANCE_PX
        corner = np.array([0, self._top * camera.size[1]])
        pixels = np.stack(np.meshgrid(*map(np.arange, _GLANCE_PX)), axis=-1) + 0.5
        right_m, away_m = np.moveaxis(camera.to_ground(corner + pixels * span), -1, 0)
        self._lane = (
            (np.abs(right_m) < _LANE_M / 2)
            & (view.near_m < away_m)
            & (away_m < _RANGE * view.far_m)
        )
        ground = view.to_ground(np.stack(np.meshgrid(*map(np.arange, SIZE)), axis=-1))
        self._of_view = ((camera.to_pixels(ground) - corner) / span - 0.5).astype(np.float32)

    def clear(self, frame: np.ndarray) -> np.ndarray:
        """The view's pixels that are not of, or just below, anything that stands in the lane."""
        shrink = max(1, frame.shape[1] // _GLANCE_PX[0] // 2)
        below_sky = frame[round(self._top * len(frame)) :: shrink, ::shrink]
        glance = cv2.resize(below_sky, _GLANCE_PX, interpolation=cv2.INTER_AREA)
        road = np.asarray(_road_finder(_QUICK).detect(glance, 1.0, False).road)
        # A vehicle is often taken for road in parts, so all that is beside them goes too.
        beside = np.ones((1, round(_BESIDE * _GLANCE_PX[0])), np.uint8)
        hidden = cv2.dilate(standing(road, self._lane, _GLANCE_MARGIN).view(np.uint8), beside)
        return cv2.remap(hidden, self._of_view, None, cv2.INTER_NEAREST) == 0
