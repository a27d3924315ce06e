"""Evidence of how fine a detail the footage shows: from its edges, and from the road's grain.

A blur weakens the bends of brightness at a fine scale more than those at a coarse one.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from .matching import Match
from .overhead import PIXEL_M, Overhead, changing
from .view import RoadView

# A frame is judged at about this size of pixel on the road, or as near as this width allows.
_JUDGED_PIXEL_MM, _WIDEST_PX = 5, 960
_ABOVE_HORIZON = 0.15
_TILE_PX, _SAMPLED_PX = 24, 3
_FINE_PX, _COARSE_PX = 1.2, 3.0
# What gives a halved picture the same response to white noise as the coarse scale.
_HALVED_COARSE_PX = 1.46
# What Sobel's own smoothing adds, and a pixel's own breadth, as variances in pixels.
_SOBEL_VARIANCE, _PIXEL_VARIANCE = 0.4, 0.15
# The quiet tiles show the noise. An edge stands this far above them, and is credited only with
# what lies beyond a generous allowance for it.
_QUIET_PERCENTILE, _EDGE_ABOVE_QUIET, _NOISE_ALLOWANCE = 40, 6, 1.5
_FAINTEST_EDGE, _FAINTEST_TEXTURE = 0.003, 0.02
_FEWEST_EDGES = 4
# Shadows and stains are soft by nature, so the sharper edges speak for the camera.
_SHARP_PERCENTILE = 70
_STAYS_PUT = 0.6
# A straight edge bends this many times less in its weakest direction than in its strongest.
_STRAIGHT = 12
# Fine energy over coarse: of white noise, and the most that real road has.
_WHITE_RATIO, _ROAD_RATIO = 330, 70
# The fine energy of white noise of one grey level.
_UNIT_NOISE = 0.02
# Noise lies on everything, so the smoothest tiles bound it, bar those that are black or white.
_SMOOTHEST_PERCENTILE, _UNCLIPPED = 5, (16, 235)
_VIEW_PIXEL_MM = 8
# The two bands across the road in which grain is compared, as blurs in centimetres, and the ratio
# of their energies on usual sharp asphalt.
_GRAIN_BANDS_CM, _USUAL_GRAIN_RATIO = (0.8, 2.0), 1.1
_GRAIN_TILE_PX = (50, 20)
_LEAST_GRAIN_CORRELATION = 0.25


def _blur(ratio: float, fine: float, coarse: float) -> float:
    """The blur that brings the ratio of two scales' variances down to `ratio`."""
    ratio = max(ratio, 1.02)
    return float(np.sqrt(max((coarse**2 - ratio * fine**2) / (ratio - 1), 0) + _PIXEL_VARIANCE))


def _tile_means(picture: np.ndarray, tile_px: int) -> np.ndarray:
    size = picture.shape[1] // tile_px, len(picture) // tile_px
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA).ravel()


def _bends(grey: np.ndarray, scale_px: float) -> list[np.ndarray]:
    """Across, down, and along both diagonals."""
    smooth = cv2.GaussianBlur(grey, (0, 0), np.sqrt(scale_px**2 - _SOBEL_VARIANCE))
    across, down, mixed = (cv2.Sobel(smooth, -1, *o, scale=0.25) for o in ((2, 0), (0, 2), (1, 1)))
    mean = cv2.addWeighted(across, 0.5, down, 0.5, 0)
    return [across, down, mean + mixed, mean - mixed]


def _blur_of_edges(fine: np.ndarray, coarse: np.ndarray) -> float | None:
    """In pixels, from tiles' energies in one direction."""
    quiet_fine, quiet_coarse = np.percentile([fine, coarse], _QUIET_PERCENTILE, axis=1)
    edges = coarse > max(_EDGE_ABOVE_QUIET * quiet_coarse, _FAINTEST_EDGE)
    if edges.sum() < _FEWEST_EDGES:
        return None
    ratios = (fine[edges] - _NOISE_ALLOWANCE * quiet_fine).clip(0) / (coarse[edges] - quiet_coarse)
    # A step's energy falls with the cube of the scale.
    return _blur(np.percentile(ratios, _SHARP_PERCENTILE) ** (2 / 3), _FINE_PX, _COARSE_PX)


def _blur_of_texture(fine: np.ndarray, coarse: np.ndarray) -> float | None:
    """Where no edge stands out because there is plain texture all over, and it is not noise."""
    usual_fine, usual_coarse = np.median([fine, coarse], axis=1)
    if usual_coarse < _FAINTEST_TEXTURE or usual_fine > _ROAD_RATIO * usual_coarse:
        return None
    return _blur((usual_fine / usual_coarse) ** (2 / 4), _FINE_PX, _COARSE_PX)


class Edges:
    """A frame from just above the horizon down, in tiles. Energies have shape (4, tiles).

    `quantiser` is the step to which compression rounded it, where that is known.
    """

    def __init__(self, frame: np.ndarray, view: RoadView, quantiser: float = 0) -> None:
        camera = view.camera
        pixel_mm = view.usual_pixel_mm * camera.size[0] / frame.shape[1]
        scale = min(1, pixel_mm / _JUDGED_PIXEL_MM, _WIDEST_PX / frame.shape[1])
        top, bottom = (
            round(len(frame) * share) for share in (view.top(_ABOVE_HORIZON), camera.road_ends)
        )
        green = cv2.resize(
            cv2.extractChannel(frame[top:bottom], 1), None, None, scale, scale, cv2.INTER_AREA
        )
        size = [max(1, side // _TILE_PX) * _TILE_PX for side in green.shape]
        grey = (
            np.resize(green, size) if min(green.shape) < _TILE_PX else green[-size[0] :, : size[1]]
        )
        grey = grey.astype(np.float32)
        fine, coarse = _bends(grey, _FINE_PX), _bends(cv2.pyrDown(grey), _HALVED_COARSE_PX)
        self.pixel_mm = pixel_mm / scale
        #: What compression threw away, as grey levels of noise on a pixel of the view.
        self.lost = quantiser / np.sqrt(12) * view.usual_pixel_mm / _VIEW_PIXEL_MM
        self._fine = np.array([_tile_means(bend * bend, _TILE_PX) for bend in fine])
        # Bends are four times as strong in a picture of half the size.
        self._coarse = np.array([_tile_means(bend * bend, _TILE_PX // 2) for bend in coarse]) / 4**2
        self._samples = (fine[0] + fine[1])[::_SAMPLED_PX, ::_SAMPLED_PX].astype(np.float16)
        cells = _tile_means(grey, _TILE_PX // 4).reshape(size[0] // _TILE_PX, 4, -1, 4)
        #: Sixteen grey levels for each tile.
        self._light = cells.transpose(0, 2, 1, 3).reshape(-1, 16).astype(np.uint8)

    def every_tile(self) -> np.ndarray:
        return np.ones(len(self._light), bool)

    def staying(self, other: Edges, lines: bool = False) -> np.ndarray:
        """The tiles that are the same in another frame: a time stamp, the glass, the dashboard.

        A slanting straight edge is a lane line, which only seems to stay, unless `lines` count.
        """
        ours, theirs = self._samples.astype(np.float32), other._samples.astype(np.float32)
        both, *each = (
            _tile_means(a * b, _TILE_PX // _SAMPLED_PX)
            for a, b in ((ours, theirs), (ours, ours), (theirs, theirs))
        )
        straight = self._coarse.max(axis=0) > _STRAIGHT * self._coarse.min(axis=0)
        slanting = self._coarse[:2].min(axis=0) > self._coarse.max(axis=0) / 100
        return (both >= _STAYS_PUT * np.sqrt(each[0] * each[1])) & (lines | ~(straight & slanting))

    def blur_mm(self, moving: np.ndarray) -> float:
        """In the worst direction, by the `moving` tiles. NaN if they hold too little to tell."""
        directions = (
            list(zip(self._fine[:, moving], self._coarse[:, moving])) if moving.any() else []
        )
        for measure in (_blur_of_edges, _blur_of_texture):
            if blurs_px := [blur for each in directions if (blur := measure(*each))]:
                return self.pixel_mm * max(blurs_px)
        return np.nan

    def contrast(self, moving: np.ndarray) -> float:
        """Grey levels from the darkest of the `moving` tiles to the brightest."""
        return float(np.ptp(np.percentile(self._light[moving], [1, 99]))) if moving.any() else 0.0

    def noise(self) -> float:
        """In grey levels, on a pixel of the view: what is everywhere, and too white for road."""
        lit = (self._light.min(axis=1) > _UNCLIPPED[0]) & (self._light.max(axis=1) < _UNCLIPPED[1])
        if not lit.any():
            return 0.0
        energies = [self._fine[:, lit].mean(axis=0), self._coarse[:, lit].mean(axis=0)]
        fine, coarse = np.percentile(energies, _SMOOTHEST_PERCENTILE, axis=1)
        white = (fine - _ROAD_RATIO * coarse) / (1 - _ROAD_RATIO / _WHITE_RATIO)
        return float(np.sqrt(max(white, 0) / _UNIT_NOISE)) * self.pixel_mm / _VIEW_PIXEL_MM


@dataclass(frozen=True)
class Grain:
    """The detail that moves with the road: its `strength` in grey levels, and the blur it shows."""

    strength: float
    blur_mm: float


NO_GRAIN = Grain(strength=0, blur_mm=np.nan)


def moving_grain(earlier: Overhead, later: Overhead, match: Match) -> Grain:
    """Noise and the glass differ between two views of one spot, so only the road's own is left."""
    doubling = np.array([[2, 0, 0.5], [0, 1, 0], [0, 0, 1]])
    warp = (doubling @ np.vstack([match.warp, [0, 0, 1]]) @ np.linalg.inv(doubling))[:2]
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    road = earlier.road & cv2.warpAffine(
        later.road, match.warp, later.road.shape[::-1], flags=cv2.WARP_INVERSE_MAP
    )
    rows = np.flatnonzero(road.any(axis=1))
    if len(rows) < _GRAIN_TILE_PX[1]:
        return NO_GRAIN
    shared = np.s_[rows[0] : rows[-1] + 1]
    aligned = cv2.warpAffine(later.grey, warp, later.grey.shape[::-1], flags=flags)
    greys = [changing(grey[shared].astype(np.float32)) for grey in (earlier.grey, aligned)]
    tiles = greys[0].shape[1] // _GRAIN_TILE_PX[0], len(greys[0]) // _GRAIN_TILE_PX[1]

    def by_tile(picture: np.ndarray) -> np.ndarray:
        return cv2.resize(picture, tiles, interpolation=cv2.INTER_AREA).ravel()

    whole = by_tile(road[shared].astype(np.float32)) > 0.95
    if not whole.any():
        return NO_GRAIN
    energies = []
    for band_cm in _GRAIN_BANDS_CM:
        ours, theirs = (
            cv2.GaussianBlur(grey, (0, 3), band_cm) - cv2.GaussianBlur(grey, (0, 3), 2 * band_cm)
            for grey in greys
        )
        energies.append(
            [np.median(by_tile(a * b)[whole]) for a, b in ((ours, theirs), (ours, ours))]
        )
    (fine, fine_total), (coarse, _) = np.maximum(energies, 1e-6)
    if fine < _LEAST_GRAIN_CORRELATION * fine_total:
        return Grain(strength=float(np.sqrt(coarse)), blur_mm=np.nan)
    # A difference of two blurs acts like a bend at this scale, and its energy as the fifth power.
    scales_cm = np.multiply(_GRAIN_BANDS_CM, 1.55)
    ratio = (scales_cm[1] / scales_cm[0]) ** 2 * (fine / coarse / _USUAL_GRAIN_RATIO) ** 0.4
    return Grain(
        strength=float(np.sqrt(coarse)), blur_mm=1000 * PIXEL_M / 2 * _blur(ratio, *scales_cm)
    )
