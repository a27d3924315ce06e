"""What stays put while the road moves: the glass, the bonnet, a time stamp, a lorry ahead."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from .matching import Match, Texture
from .overhead import evened

# A mark is judged over this patch of the overhead, by its correlation and its grey levels.
_PATCH_PX, _STAYS_PUT, _FAINTEST = (9, 21), 0.5, 1.5
# A sheen too diffuse to pick out, this many times as strong. Clear real road comes to half of it.
_ALL_OVER, _OFTEN_ROAD = 1.4, 0.3
# Darker road has fainter marks.
_USUAL_LIGHT = 110
# What one pair of views may reach by chance.
_CHANCE = 0.8
# A straight joint looks the same in every view, but the driven shift explains it nearly as well.
_AS_WELL = 0.7
# Marks are joined across these gaps, as no crack could be followed between them.
_GAP_PX, _RIM_PX = (21, 21), (5, 5)


class Likeness(NamedTuple):
    """Products of two overheads. `strength` is in grey levels, and the others are evened."""

    strength: np.ndarray
    unmoved: np.ndarray
    carried: np.ndarray
    energy: np.ndarray
    road: np.ndarray


def likeness(earlier: Texture, later: Texture, match: Match | None) -> Likeness:
    ours, theirs = evened(earlier.changing), evened(later.changing)
    carried = np.zeros_like(ours)
    if match:
        size, flags = ours.shape[::-1], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        carried = cv2.blur(ours * cv2.warpAffine(theirs, match.warp, size, flags=flags), _PATCH_PX)
        carried = np.maximum(carried, cv2.warpAffine(carried, match.warp, size))
    return Likeness(
        strength=cv2.blur(earlier.detail * later.detail, _PATCH_PX),
        unmoved=cv2.blur(ours * theirs, _PATCH_PX),
        carried=carried,
        energy=cv2.blur((ours * ours + theirs * theirs) / 2, _PATCH_PX),
        road=cv2.blur((earlier.overhead.road & later.overhead.road).astype(np.float32), _PATCH_PX),
    )


def staying_put(pairs: Sequence[Likeness], light: float) -> np.ndarray | None:
    """The overhead's pixels that show the same thing in view after view."""
    if not pairs:
        return None
    strength, unmoved, carried, energy, road = np.mean(pairs, axis=0)
    faintest = _FAINTEST * min(1, light / _USUAL_LIGHT)
    shared = road > _OFTEN_ROAD
    if shared.any() and np.median(strength[shared] / road[shared]) > (_ALL_OVER * faintest) ** 2:
        return np.ones(road.shape, np.uint8)
    alike = unmoved > max(_STAYS_PUT, _CHANCE / np.sqrt(len(pairs))) * energy
    marks = (alike & (carried < _AS_WELL * unmoved) & (strength > faintest**2)).astype(np.uint8)
    return cv2.dilate(cv2.morphologyEx(marks, cv2.MORPH_CLOSE, np.ones(_GAP_PX)), np.ones(_RIM_PX))
