"""A strip's picture, and where on Earth its pixels are."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import shapely

from ..curve import Curve
from ..errors import InputError
from ..geodesy import LocalPlane
from ..language import tr
from ..records import Strip

PIXEL_M = 0.01
STRIP_M = 25.0
#: Wider than a view, which swings out on a bend.
WIDTH_PX = 500
# Keeps a crack one pixel wide, in about 3 MB a kilometre.
_QUALITY = 70


def to_webp(picture: np.ndarray) -> bytes:
    return cv2.imencode(".webp", picture, [cv2.IMWRITE_WEBP_QUALITY, _QUALITY])[1].tobytes()


def from_webp(data: bytes) -> np.ndarray | None:
    """BGRA, or None if it is no picture."""
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED) if data else None
    opaque = picture is not None and picture.shape[2] == 3
    return cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA) if opaque else picture


class StripPicture:
    """The far end is at the top. Pixels are (column, row), shape (n, 2), from the picture's corner.

    `folder` is the one that the strip's path is relative to.
    """

    def __init__(self, strip: Strip, folder: Path) -> None:
        self.strip, self.path = strip, folder / strip.picture
        lonlat = shapely.get_coordinates(strip.line)
        self._plane = LocalPlane(lonlat)
        self._curve = Curve(
            np.linspace(0, strip.length_m, len(lonlat)), self._plane.to_metres(lonlat)
        )

    @cached_property
    def picture(self) -> np.ndarray:
        """BGRA, transparent where no road was seen."""
        picture = from_webp(self.path.read_bytes()) if self.path.is_file() else None
        if picture is None:
            raise InputError(
                tr(
                    "The picture {path} is missing or damaged. Keep the pictures folder beside "
                    "the record, or add that drive again with RESURVEY.",
                    path=self.path,
                )
            )
        return picture

    @property
    def _scale(self) -> np.ndarray:
        return np.array([PIXEL_M, -self.strip.length_m / len(self.picture)])

    @property
    def _start(self) -> np.ndarray:
        return np.array([self.picture.shape[1] / 2, len(self.picture)])

    def to_lonlat(self, pixels: np.ndarray) -> np.ndarray:
        return self._plane.to_lonlat(self._curve.xy((pixels - self._start) * self._scale))

    def to_pixels(self, lonlat: np.ndarray) -> np.ndarray:
        places = self._curve.places(self._plane.to_metres(lonlat), self.strip.length_m / 2)
        return places / self._scale + self._start
