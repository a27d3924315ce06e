"""Pictures that show road and nothing else: no person, vehicle or window."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from ..detection.catalogue import load_detector
from ..detection.interface import Detector

# So few cells across a picture that no face or number plate is left in them.
_SMEAR_CELLS = (12, 7)
_JUDGED_WIDTH_PX = 640


def smeared(picture: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """With all but `shown`, a mask of any size, smeared past recognition."""
    size = picture.shape[1::-1]
    cells = cv2.resize(picture[::8, ::8], _SMEAR_CELLS, interpolation=cv2.INTER_AREA)
    keep = cv2.resize(shown.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST)
    return cv2.copyTo(picture, keep, cv2.resize(cells, size))


@cache
def _road_finder() -> Detector:
    return load_detector()


def only_road(picture: np.ndarray) -> np.ndarray:
    """A whole BGR frame, with all but the road smeared."""
    scale = _JUDGED_WIDTH_PX / picture.shape[1]
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return smeared(picture, np.asarray(_road_finder().detect(small, 1.0).road))
