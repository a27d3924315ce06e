"""How far the road slides between a probe's frames, seen from above."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...scanning.camera import Camera
from .heading import is_moving, moving_tracks, rotations
from .probes import Probe, track

_SIZE = (96, 192)
# The view's size and its farthest start go by the camera's height, which may be only a guess.
_HALF_WIDTH_HEIGHTS, _DEPTH_HEIGHTS = 1.1, 3.6
_NEAREST_HEIGHTS, _FARTHEST_HEIGHTS = 1.3, 9
_CLEAR_PEAK = 4.5
_SIDEWAYS_PX = 5
# Shifts run from a little backwards, so that a standing car's peak has two sides.
_SHIFTS_PX = np.arange(-3, 110)
_STILL_PX = 2
_PATCH_PX, _LEAST_LIKENESS = 15, 0.5


@dataclass(frozen=True)
class SeenMotion:
    """Per probe. `speed` is in m/s if the camera's height is right. NaN where it is unknown."""

    time_s: np.ndarray
    speed: np.ndarray
    turn: np.ndarray

    def mirrored(self) -> SeenMotion:
        return replace(self, turn=-self.turn)


def near_road_m(camera: Camera, depth_heights: float) -> tuple[float, float]:
    """Where the road in view begins, and where it ends or is deep enough."""
    ahead_m = camera.height_m * np.arange(0.1, _FARTHEST_HEIGHTS + depth_heights, 0.05)
    seen_m = ahead_m[camera.sees(np.column_stack([np.zeros_like(ahead_m), ahead_m]))]
    if len(seen_m) < 2:
        return float(ahead_m[0]), float(ahead_m[-1])
    # The road just under a wide lens streaks by, so it is used only for want of any other.
    near_m = max(seen_m[0], min(_NEAREST_HEIGHTS * camera.height_m, seen_m[-1] / 3))
    return float(near_m), float(min(seen_m[-1], near_m + depth_heights * camera.height_m))


def _likeness(pictures: tuple[np.ndarray, np.ndarray], points: np.ndarray) -> np.ndarray:
    """The correlation of the patches round each pair of points, shape (2, n, 2)."""
    steps = np.arange(_PATCH_PX) - _PATCH_PX // 2
    around = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    first, second = (
        cv2.remap(picture, (at[:, None] + around).astype(np.float32), None, cv2.INTER_LINEAR)
        for picture, at in zip(pictures, points)
    )
    energy = (first**2).sum(axis=1) * (second**2).sum(axis=1)
    return np.asarray((first * second).sum(axis=1) / np.sqrt(energy + 1e-9))


class TopView:
    """The nearest road. Where the camera shows none, it finds no motion."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        near_m, far_m = near_road_m(camera, _DEPTH_HEIGHTS)
        self._corner_m = np.array([-_HALF_WIDTH_HEIGHTS * camera.height_m, near_m])
        self._pixel_m = np.array([-2 * self._corner_m[0], far_m - near_m]) / _SIZE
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
        ground = points * self._pixel_m + self._corner_m
        return ground @ np.array([[cos, -sin], [sin, cos]])

    def _pictures(self, probe: Probe, turned: float) -> list[np.ndarray]:
        pictures = []
        for grey, angle in zip(probe.without_glass(), (0, turned)):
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
        rows = _SHIFTS_PX * -self._camera.way
        columns = np.arange(-_SIDEWAYS_PX, _SIDEWAYS_PX + 1)
        match /= match[rows].std() + 1e-9
        scores = match[np.ix_(rows, columns)]
        # A still pattern matches itself as well backwards as forwards, which motion does not.
        echoes = match[np.ix_(-rows, -columns)].clip(0) * (_SHIFTS_PX[:, None] >= _STILL_PX)
        best = scores.max(axis=1)
        tops = best[1:-1] > np.maximum(best[:-2], best[2:])
        peaks = 1 + np.flatnonzero(tops & ((scores - echoes).max(axis=1)[1:-1] > _CLEAR_PEAK))
        if not len(peaks):
            return None
        # What compression or the glass holds still must not pass for a standing car.
        handicap = np.where(_SHIFTS_PX[peaks] < _STILL_PX, 0 if moving else 0.5, 1)
        row = peaks[(best[peaks] * handicap).argmax()]
        column = scores[row].argmax()
        before, peak, after = scores[row - 1 : row + 2, column]
        fraction = (after - before) / (2 * (2 * peak - before - after) + 1e-9)
        return np.array([columns[column], rows[row] - self._camera.way * fraction])

    def _driven_m(self, shift_px: np.ndarray | None, probe: Probe) -> float:
        if shift_px is None:
            return np.nan
        driven_px = -self._camera.way * shift_px[1]
        if driven_px < _STILL_PX and is_moving(probe):
            return np.nan
        return float(max(0, driven_px) * self._pixel_m[1])

    def driven_m(self, probe: Probe, turned: float) -> float:
        return self._driven_m(
            self._shift_px(self._pictures(probe, turned), is_moving(probe)), probe
        )

    def road_points(self, probe: Probe, turned: float) -> tuple[float, np.ndarray]:
        """The distance driven, and points of the road in both frames' pixels, shape (2, n, 2)."""
        pictures = self._pictures(probe, turned)
        shift = self._shift_px(pictures, is_moving(probe))
        driven_m = self._driven_m(shift, probe)
        if shift is None or not driven_m >= _STILL_PX * self._pixel_m[1]:
            return np.nan, np.empty((2, 0, 2))
        starts = np.stack(np.meshgrid(range(14, 84, 17), range(14, 180, 15)), axis=-1).reshape(
            -1, 2
        )
        for points in (shift, 0):
            columns, rows = np.clip(starts + points, 0, np.array(_SIZE) - 1).astype(int).T
            starts = starts[self._window[rows, columns] > 0.99]
        first, second = (cv2.convertScaleAbs(picture, alpha=120, beta=128) for picture in pictures)
        pairs = track((first, second), starts, starts + shift, 1)
        if pairs.size:
            # With nothing to hold on to, a point stays where it was guessed to be.
            pairs = pairs[:, _likeness((pictures[0], pictures[1]), pairs) > _LEAST_LIKENESS]
        ground = np.stack([self._ground(pairs[0], 0), self._ground(pairs[1], turned)])
        return driven_m, self._camera.to_pixels(ground)


def turns(camera: Camera, probes: list[Probe]) -> np.ndarray:
    """How far the camera turned left within each probe, in radians."""
    return rotations(camera, moving_tracks(probes))[0][:, 2] * [is_moving(p) for p in probes]


def seen_motion(camera: Camera, probes: list[Probe]) -> SeenMotion:
    view = TopView(camera)
    turned, gaps_s = turns(camera, probes), np.array([probe.gap_s for probe in probes])
    speed = np.array([view.driven_m(*pair) for pair in zip(probes, turned)]) / gaps_s
    known = np.array([is_moving(probe) for probe in probes]) | (speed < 1)
    turn = np.where(known, turned / gaps_s, np.nan)
    return SeenMotion(np.array([probe.time_s for probe in probes]), speed, turn)
