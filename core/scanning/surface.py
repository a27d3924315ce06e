"""What the lane is paved with."""

from __future__ import annotations

import cv2
import numpy as np

from ..detection.interface import Detector
from .view import SIZE, RoadView

#: A surface seldom changes, so it is judged only this often.
EVERY_M = 10.0
_ABOVE_HORIZON = 0.15
_LEAST_ROAD_SHARE = 0.15
_SAMPLE_PX = 12


def surface_odds(frame: np.ndarray, view: RoadView, detector: Detector) -> np.ndarray | None:
    """The odds of asphalt, paving and unpaved road where the view lies, if any road shows there.

    They are read from the frame and not the view, which enlarges a coarse camera's paving and
    gravel into a blur that passes for asphalt.
    """
    camera = view.camera
    top = view.top(_ABOVE_HORIZON)
    picture = cv2.resize(frame[round(top * len(frame)) :], SIZE, interpolation=cv2.INTER_AREA)
    found = detector.detect(picture, 1.0, False)
    if found.surfaces is None:
        return None
    in_view = np.argwhere(view.analysed[::_SAMPLE_PX, ::_SAMPLE_PX])[:, ::-1] * _SAMPLE_PX
    in_frame = camera.to_pixels(view.to_ground(in_view)) / camera.size
    in_picture = (in_frame - (0, top)) / (1, 1 - top) * SIZE
    columns, rows = np.clip(in_picture, 0, np.subtract(SIZE, 1)).astype(int).T
    odds = cv2.resize(found.surfaces.astype(np.float32), SIZE)[rows, columns]
    odds = odds if found.road is None else odds[found.road[rows, columns]]
    return odds.mean(axis=0) if len(odds) > _LEAST_ROAD_SHARE * len(rows) else None
