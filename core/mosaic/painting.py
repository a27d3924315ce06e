"""Views painted one after another onto strips, each spot from where it is nearest the camera."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..scanning.snapshots import save_named_by_content
from ..scanning.view import DETAIL, RoadView
from .meshes import enlarged, mesh
from .strips import PIXEL_M, STRIP_M, WIDTH_PX, to_webp

_STRIP_PX = round(STRIP_M / PIXEL_M)
# The mapping is worked out this many pixels apart, and interpolated.
_MESH_PX = 10
# Views fade into each other over this: enough to hide a seam, too little to double a crack.
_FEATHER_PX = 9
# On a sharp bend, a later view may begin this far before an earlier one.
_BEHIND_PX = 500
_EVEN_GREY = 128
# Light is evened over about this far, which keeps patches and takes out exposure and sheen.
_LIGHT_OVER_M = 1.0
_MOST_GAIN = 4.0


@dataclass(frozen=True)
class Painted:
    start_m: float
    length_m: float
    path: Path


def _evenly_lit(picture: np.ndarray, cover: np.ndarray) -> np.ndarray:
    size = picture.shape[1] // _MESH_PX, len(picture) // _MESH_PX
    weight = cv2.resize(cover, size, interpolation=cv2.INTER_AREA)
    light = (
        cv2.resize(picture, size, interpolation=cv2.INTER_AREA).astype(np.float32).mean(axis=2) + 4
    )
    over = _LIGHT_OVER_M / PIXEL_M / _MESH_PX
    total, weights = (cv2.GaussianBlur(layer, (0, 0), over) for layer in (light * weight, weight))
    gain = np.minimum(_EVEN_GREY / (total / (weights + 1e-6) + 1e-6), _MOST_GAIN)
    gain = cv2.resize(gain.astype(np.float32), picture.shape[1::-1])
    return cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U)


class Painter:
    """Rows count up from the first view's near edge. A finished strip goes to `folder` at once."""

    def __init__(self, view: RoadView, folder: Path, name: str) -> None:
        self._view, self._folder, self._name = view, folder, name
        self._origin_m: float | None = None
        #: By number: each open strip's picture, and how opaque that is.
        self._open: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self._closed_px = 0
        self._painted: list[Painted] = []

    def paint(
        self,
        detailed: np.ndarray,
        road: np.ndarray,
        span_m: np.ndarray,
        to_car: Callable[[np.ndarray], np.ndarray],
    ) -> None:
        """A view that lies between two distances. `to_car` takes places to its own metres."""
        if self._origin_m is None:
            self._origin_m = float(span_m[0])
        first, last = (
            _MESH_PX * max(int(rows), 0)
            for rows in (span_m - self._origin_m) / PIXEL_M / _MESH_PX + (-3, 4)
        )
        first = max(first, self._closed_px)
        self._close_before(first - _BEHIND_PX)
        if last <= first:
            return
        picture, cover = self._from_above(detailed, road, range(first, last), to_car)
        for number in range(first // _STRIP_PX, (last - 1) // _STRIP_PX + 1):
            start = number * _STRIP_PX
            low, high = max(first, start), min(last, start + _STRIP_PX)
            ours = np.s_[low - first : high - first]
            self._lay(number, np.s_[low - start : high - start], picture[ours], cover[ours])

    def _from_above(
        self,
        detailed: np.ndarray,
        road: np.ndarray,
        rows: range,
        to_car: Callable[[np.ndarray], np.ndarray],
    ) -> tuple[np.ndarray, np.ndarray]:
        grid = mesh((WIDTH_PX, len(rows)), _MESH_PX)
        places = (grid.reshape(-1, 2) + (-WIDTH_PX / 2, rows.start)) * PIXEL_M + (0, self._origin_m)
        in_view = self._view.to_view(to_car(places) * self._view.camera.way)
        source = enlarged(in_view.reshape(grid.shape), _MESH_PX)
        picture = cv2.remap(
            cv2.blur(detailed, (3, 1)), source * DETAIL - 0.5, None, cv2.INTER_LINEAR
        )
        shown = cv2.remap(road.view(np.uint8), source - 0.5, None, cv2.INTER_NEAREST)
        feather = (_FEATHER_PX, _FEATHER_PX)
        cover = cv2.blur(cv2.erode(shown, np.ones(feather, np.uint8)).astype(np.float32), feather)
        return _evenly_lit(picture, cover), cover

    def _lay(self, number: int, rows: slice, picture: np.ndarray, cover: np.ndarray) -> None:
        if number not in self._open:
            shape = _STRIP_PX, WIDTH_PX
            self._open[number] = np.zeros((*shape, 3), np.uint8), np.zeros(shape, np.float32)
        canvas, opaque = (layer[rows] for layer in self._open[number])
        # A rear camera sees a spot best first, and a front one last.
        new, old = (
            (cover * (1 - opaque), opaque.copy())
            if self._view.camera.rear
            else (cover, opaque * (1 - cover))
        )
        canvas[:], opaque[:] = cv2.blendLinear(picture, canvas, new, old), new + old

    def _close_before(self, row: float) -> None:
        for number in [number for number in sorted(self._open) if (number + 1) * _STRIP_PX <= row]:
            canvas, opaque = self._open.pop(number)
            self._closed_px = (number + 1) * _STRIP_PX
            seen = opaque > 0.5
            if seen.any():
                # A whole number of metres, and without the blank end of a drive's last strip.
                metres = min(
                    int(np.flatnonzero(seen.any(axis=1))[-1] * PIXEL_M) + 1, round(STRIP_M)
                )
                picture = np.dstack([canvas, seen.view(np.uint8) * 255])[: round(metres / PIXEL_M)]
                path = save_named_by_content(
                    to_webp(picture[::-1]), self._folder, f"{self._name}_strip{number:04d}", ".webp"
                )
                self._painted.append(
                    Painted((self._origin_m or 0) + number * STRIP_M, metres, path)
                )

    def finish(self) -> list[Painted]:
        self._close_before(np.inf)
        return self._painted
