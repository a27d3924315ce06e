"""How sharp, how noisy and how flat a frame is, by its edges.

A blur weakens the bends of brightness at a fine scale more than those at a coarse one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Optional

import cv2
import numpy as np

from .tiles import TILE_PX, Tiles

_SAMPLED_PX = 3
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
# The road's own edges are often shadows, and speed smears them, so they may be this much softer.
_SOFTER_ON_ROAD = 2.5
_STAYS_PUT = 0.6
_DARKEST = 16
# A straight edge bends this many times less in its weakest direction than in its strongest.
_STRAIGHT = 12
# Fine energy over coarse: of white noise, and the most that real road has.
_WHITE_RATIO, _ROAD_RATIO = 330, 70
# The fine energy of white noise of one grey level.
_UNIT_NOISE = 0.02
# Noise lies on everything, so the smoothest tiles bound it, bar those that are black or white.
_SMOOTHEST_PERCENTILE, _UNCLIPPED = 5, (16, 235)
_VIEW_PIXEL_MM = 8
Measure = Callable[[np.ndarray, np.ndarray], Optional[float]]


def blur_for(ratio: float, fine: float, coarse: float) -> float:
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
    return blur_for(np.percentile(ratios, _SHARP_PERCENTILE) ** (2 / 3), _FINE_PX, _COARSE_PX)


def _blur_of_texture(fine: np.ndarray, coarse: np.ndarray) -> float | None:
    """Where no edge stands out because there is plain texture all over, and it is not noise."""
    usual_fine, usual_coarse = np.median([fine, coarse], axis=1)
    if usual_coarse < _FAINTEST_TEXTURE or usual_fine > _ROAD_RATIO * usual_coarse:
        return None
    return blur_for((usual_fine / usual_coarse) ** (2 / 4), _FINE_PX, _COARSE_PX)


class Edges:
    """Of one frame. Energies have shape (4, tiles).

    `quantiser` is the step to which compression rounded it, where that is known.
    """

    def __init__(self, frame: np.ndarray, tiles: Tiles, quantiser: float = 0) -> None:
        self.tiles, grey = tiles, tiles.grey(frame)
        fine, coarse = _bends(grey, _FINE_PX), _bends(cv2.pyrDown(grey), _HALVED_COARSE_PX)
        #: What compression threw away, as grey levels of noise on a pixel of the view.
        self.lost = quantiser / np.sqrt(12) * tiles.filmed_mm / _VIEW_PIXEL_MM
        self._fine = np.array([_tile_means(bend * bend, TILE_PX) for bend in fine])
        # Bends are four times as strong in a picture of half the size.
        self._coarse = np.array([_tile_means(bend * bend, TILE_PX // 2) for bend in coarse]) / 4**2
        self._samples = (fine[0] + fine[1])[::_SAMPLED_PX, ::_SAMPLED_PX].astype(np.float16)
        cells = _tile_means(grey, TILE_PX // 4).reshape(tiles.shape[1], 4, -1, 4)
        #: Sixteen grey levels for each tile.
        self._light = cells.transpose(0, 2, 1, 3).reshape(-1, 16).astype(np.uint8)

    def staying(self, other: Edges, lines: bool = False) -> np.ndarray:
        """The tiles that are the same in another frame: a time stamp, the glass, the dashboard.

        A slanting straight edge is a lane line, which only seems to stay, unless `lines` count.
        """
        ours, theirs = self._samples.astype(np.float32), other._samples.astype(np.float32)
        both, *each = (
            _tile_means(a * b, TILE_PX // _SAMPLED_PX)
            for a, b in ((ours, theirs), (ours, ours), (theirs, theirs))
        )
        straight = self._coarse.max(axis=0) > _STRAIGHT * self._coarse.min(axis=0)
        slanting = self._coarse[:2].min(axis=0) > self._coarse.max(axis=0) / 100
        return (both >= _STAYS_PUT * np.sqrt(each[0] * each[1])) & (lines | ~(straight & slanting))

    def _blur_px(self, chosen: np.ndarray, measure: Measure = _blur_of_edges) -> float | None:
        """In the worst direction."""
        directions = zip(self._fine[:, chosen], self._coarse[:, chosen]) if chosen.any() else ()
        return max((blur for each in directions if (blur := measure(*each))), default=None)

    def blur_mm(self, moving: np.ndarray) -> float:
        """By the `moving` tiles. NaN if they hold too little to tell."""
        whole = self._blur_px(moving) or self._blur_px(moving, _blur_of_texture) or np.nan
        on_road = (
            self._blur_px(moving & part) or 0 for part in (self.tiles.near, self.tiles.in_view)
        )
        return self.tiles.pixel_mm * max(whole, max(on_road) / _SOFTER_ON_ROAD)

    def detail(self) -> np.ndarray:
        """Each tile's fine energy in its weakest direction, so not a line's, for its brightness."""
        return self._fine.min(axis=0) / (self._light.mean(axis=1) + _DARKEST) ** 2

    def contrast(self, moving: np.ndarray) -> float:
        """The range of grey levels in the tiles that move, and in plain sky."""
        sky = (self._coarse.max(axis=0) < _FAINTEST_TEXTURE) & (self._light.min(axis=1) > _DARKEST)
        light = self._light[moving | sky]
        return float(np.ptp(np.percentile(light, [1, 99]))) if len(light) else 0.0

    def noise(self) -> float:
        """In grey levels, on a pixel of the view: what is everywhere, and too white for road."""
        lit = (self._light.min(axis=1) > _UNCLIPPED[0]) & (self._light.max(axis=1) < _UNCLIPPED[1])
        if not lit.any():
            return 0.0
        energies = [self._fine[:, lit].mean(axis=0), self._coarse[:, lit].mean(axis=0)]
        fine, coarse = np.percentile(energies, _SMOOTHEST_PERCENTILE, axis=1)
        white = (fine - _ROAD_RATIO * coarse) / (1 - _ROAD_RATIO / _WHITE_RATIO)
        return float(np.sqrt(max(white, 0) / _UNIT_NOISE)) * self.tiles.pixel_mm / _VIEW_PIXEL_MM
