"""The detail that really moves with the road, between two views of it."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from .matching import Match
from .overhead import PIXEL_M, Overhead, changing
from .sharpness import blur_for

# The two bands across the road in which grain is compared, as blurs in centimetres, and the ratio
# of their energies on usual sharp asphalt.
_GRAIN_BANDS_CM, _USUAL_GRAIN_RATIO = (0.8, 2.0), 1.1
_GRAIN_TILE_PX = (50, 20)
_LEAST_GRAIN_CORRELATION = 0.25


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
        strength=float(np.sqrt(coarse)), blur_mm=1000 * PIXEL_M / 2 * blur_for(ratio, *scales_cm)
    )
