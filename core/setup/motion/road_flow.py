"""How far the road slides between a probe's frames, seen from above."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ...errors import InputError
from ...scanning.camera import Camera
from ...scanning.view import usable_range_m
from .heading import is_moving, moving_tracks, rotations
from .probes import Probe, track

_SIZE = (96, 192)
_HALF_WIDTH_M = 1.5
_CLEAR_PEAK = 4.5
_SIDEWAYS_PX = 5


@dataclass(frozen=True)
class SeenMotion:
    """Per probe. `speed` is in m/s if the camera's height is right. NaN where it is unknown."""

    time_s: np.ndarray
    speed: np.ndarray
    turn: np.ndarray


class TopView:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._near_m, far_m = usable_range_m(camera)
        depth_m = min(far_m - self._near_m, 5.0)
        self._pixel_m = np.array([2 * _HALF_WIDTH_M, depth_m]) / _SIZE
        # Eight times coarser than the view, with a rim, for enlarging: much cheaper to project.
        rimmed = [(np.arange(-1, side // 8 + 1) + 0.5) * 8 - 0.5 for side in _SIZE]
        self._coarse = np.stack(np.meshgrid(*rimmed), axis=-1)
        seen = camera.sees(self._ground(np.stack(np.meshgrid(*map(np.arange, _SIZE)), axis=-1), 0))
        self._window = cv2.blur(
            cv2.erode(seen.astype(np.float32), np.ones((11, 11)), borderValue=0), (5, 5)
        )

    def _ground(self, points: np.ndarray, turned: float) -> np.ndarray:
        """Where the view's points lie for a camera that has since turned left by `turned`."""
        cos, sin = np.cos(turned), np.sin(turned)
        ground = points * self._pixel_m + (-_HALF_WIDTH_M, self._near_m)
        return ground @ np.array([[cos, -sin], [sin, cos]])

    def _pictures(self, probe: Probe, turned: float) -> list[np.ndarray]:
        pictures = []
        for grey, angle in zip(probe.greys, (0, turned)):
            pixels = (self._camera.to_pixels(self._ground(self._coarse, angle)) + 0.5) * probe.scale
            source = cv2.resize((pixels - 0.5).astype(np.float32), None, fx=8, fy=8)[8:-8, 8:-8]
            top = cv2.remap(cv2.blur(grey, (3, 3)), source, None, cv2.INTER_LINEAR).astype(
                np.float32
            )
            # Lane lines look the same at every speed, so only what changes along the road counts.
            detail = top - cv2.blur(top, (1, 13))
            pictures.append(np.tanh(detail / (2 * np.abs(detail).mean() + 0.05)) * self._window)
        return pictures

    def _shift_px(self, pictures: list[np.ndarray], moving: bool) -> np.ndarray | None:
        first, second = (cv2.dft(np.pad(picture, ((0, 96), (0, 0)))) for picture in pictures)
        match = cv2.idft(cv2.mulSpectrums(second, first, 0, conjB=True), flags=cv2.DFT_REAL_OUTPUT)
        rows = np.arange(-3, 110) * -self._camera.way
        columns = np.arange(-_SIDEWAYS_PX, _SIDEWAYS_PX + 1)
        scores = match[np.ix_(rows, columns)] / (match[rows].std() + 1e-9)
        # A still pattern, such as dirt on the glass, must not pass for a standing car.
        skipped = 5 if moving else 1
        row, column = np.unravel_index(scores[skipped:-1].argmax(), scores[skipped:-1].shape)
        before, peak, after = scores[row + skipped - 1 : row + skipped + 2, column]
        if peak < _CLEAR_PEAK or before > peak:
            return None
        fraction = (after - before) / (2 * (2 * peak - before - after) + 1e-9)
        return np.array([columns[column], rows[row + skipped] - self._camera.way * fraction])

    def driven_m(self, probe: Probe, turned: float) -> float:
        shift = self._shift_px(self._pictures(probe, turned), is_moving(probe))
        return np.nan if shift is None else max(0, -self._camera.way * shift[1] * self._pixel_m[1])

    def road_points(self, probe: Probe, turned: float) -> np.ndarray:
        """Points of the road surface in both frames' pixels, shape (2, n, 2)."""
        pictures = self._pictures(probe, turned)
        shift = self._shift_px(pictures, moving=True)
        if shift is None:
            return np.empty((2, 0, 2))
        starts = np.stack(np.meshgrid(range(14, 84, 17), range(14, 180, 15)), axis=-1).reshape(
            -1, 2
        )
        for points in (shift, 0):
            columns, rows = np.clip(starts + points, 0, np.array(_SIZE) - 1).astype(int).T
            starts = starts[self._window[rows, columns] > 0.99]
        first, second = (cv2.convertScaleAbs(picture, alpha=120, beta=128) for picture in pictures)
        before, after = track((first, second), starts, starts + shift, 1)
        return self._camera.to_pixels(
            np.stack([self._ground(before, 0), self._ground(after, turned)])
        )


def turns(camera: Camera, probes: list[Probe]) -> np.ndarray:
    """How far the camera turned left within each probe, in radians."""
    return rotations(camera, moving_tracks(probes))[0][:, 2] * [is_moving(p) for p in probes]


def seen_motion(camera: Camera, probes: list[Probe]) -> SeenMotion | None:
    try:
        view = TopView(camera)
    except InputError:
        return None
    turned, gaps_s = turns(camera, probes), np.array([probe.gap_s for probe in probes])
    speed = np.array([view.driven_m(*pair) for pair in zip(probes, turned)]) / gaps_s
    known = np.array([is_moving(probe) for probe in probes]) | (speed < 1)
    turn = np.where(known, turned / gaps_s, np.nan)
    return SeenMotion(np.array([probe.time_s for probe in probes]), speed, turn)
