"""A view seen from straight above, as the detail by which it is matched to another."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from .view import SIZE, WIDTH_M, RoadView

PIXEL_M = 0.02
# Light changes over more than this, and is taken out.
_SHADING_PX = 11
# What is the same for this far along the road, such as a lane line, says nothing of the speed.
_ALONG_PX = 25
# Grey levels that compression alone makes on smooth road, and which must not be magnified.
_FAINTEST = 0.4


@dataclass(frozen=True)
class Overhead:
    """`grey` has two columns for each pixel, as cameras resolve more across the road than along."""

    grey: np.ndarray
    road: np.ndarray

    def detail(self) -> np.ndarray:
        """In grey levels."""
        size = self.road.shape[::-1]
        grey = cv2.resize(self.grey.astype(np.float32), size, interpolation=cv2.INTER_AREA)
        return cv2.GaussianBlur(grey, (5, 5), 0.8) - cv2.blur(grey, (_SHADING_PX, _SHADING_PX))


def changing(detail: np.ndarray) -> np.ndarray:
    """The part of some detail that changes along the road."""
    return detail - cv2.blur(detail, (1, _ALONG_PX))


def evened(detail: np.ndarray) -> np.ndarray:
    """Equally strong everywhere, so that one bright mark cannot outvote the whole road."""
    return detail / (np.sqrt(cv2.blur(detail * detail, (15, 15)).clip(0)) + _FAINTEST)


class OverheadView:
    """Columns run to the car's right, and rows ahead of it, whichever way the camera faces."""

    def __init__(self, view: RoadView) -> None:
        corners = view.corners * view.camera.way
        self.size = round(WIDTH_M / PIXEL_M), round((view.far_m - view.near_m) / PIXEL_M)
        #: From (column, row, 1) to metres right of and ahead of the car.
        self.to_car = np.diag([PIXEL_M, PIXEL_M, 1])
        self.to_car[:2, 2] = corners.min(axis=0) + PIXEL_M / 2
        view_to_car = cv2.getPerspectiveTransform(view.outline - 0.5, corners)
        self._from_view = np.linalg.inv(self.to_car) @ view_to_car

    def of(self, grey: np.ndarray, road: np.ndarray) -> Overhead:
        """From a view's grey picture and its mask of road."""
        doubled = np.array([[2, 0, 0.5], [0, 1, 0], [0, 0, 1]]) @ self._from_view
        size = 2 * self.size[0], self.size[1]
        on_road = cv2.warpPerspective(road.astype(np.uint8), self._from_view, self.size)
        return Overhead(
            grey=cv2.warpPerspective(grey, doubled, size, borderMode=cv2.BORDER_REPLICATE),
            road=cv2.erode(on_road, np.ones((_SHADING_PX, _SHADING_PX), np.uint8)),
        )

    def in_view(self, mask: np.ndarray) -> np.ndarray:
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(mask.astype(np.uint8), self._from_view, SIZE, flags=flags) > 0
