"""How wide a crack is, from the camera's own pixels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from .camera import Camera

_MOST_PROFILES = 32
# A profile reaches far enough past the widest crack to show the road on both sides.
_REACH_M, _SAMPLES = 0.15, 241
# The traced pixels may lie this far from the crack's darkest line.
_SEARCH_M = 0.02
_TANGENT_SPAN_M = 0.08
# Lens and compression spread even a hair over this many pixels; from the second, a width shows.
_BLUR_PX, _MEASURABLE_PX = 1.5, 2.8
# An open crack is in its own shade, so it takes at least this share of the road's light. One that
# looks paler is thinner than it looks.
_LEAST_DARKNESS = 0.4
# A broad line paler than this is a stain, a shadow or dust, and its breadth is not the crack's.
_PLAIN_DARKNESS = 0.25
# How much darker than the darkest grain beside it a line must be to be measured at all.
_ABOVE_GRAIN = 1.4


@dataclass(frozen=True)
class Width:
    """Unless `measured`, the crack is too thin to measure and `mm` is the most that it can be."""

    mm: float
    measured: bool
    pixel_mm: float


def _tangents(points: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """The direction of the crack `ground` at each of some points on it."""
    apart = ground[None] - points[:, None]
    apart *= (np.linalg.norm(apart, axis=2) < _TANGENT_SPAN_M)[..., None]
    return np.linalg.eigh(apart.transpose(0, 2, 1) @ apart)[1][..., 1]


def _darkness(
    grey: np.ndarray, centres: np.ndarray, along: np.ndarray, across: np.ndarray
) -> np.ndarray:
    """The share of light lost along a line across each centre. Steps are in pixels a metre."""
    offsets_m = np.linspace(-_REACH_M, _REACH_M, _SAMPLES)[:, None]
    line = centres[:, None] + across[:, None] * offsets_m
    one_pixel = along / np.linalg.norm(along, axis=1, keepdims=True)
    # Three lines a pixel apart even out the grain, and are too close to blur a winding crack.
    lines = np.vstack([line + step * one_pixel[:, None] for step in (-1, 0, 1)])
    sampled = cv2.remap(
        grey, lines.astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )
    light = sampled.reshape(3, -1, _SAMPLES).mean(axis=0)
    # The darker side is the road's own level, so that the edge of a shadow is no crack.
    third = _SAMPLES // 3
    sides = [np.median(side, axis=1) for side in (light[:, :third], light[:, -third:])]
    return 1 - light / np.maximum(np.minimum(*sides), 1)[:, None]


def measure_width(grey: np.ndarray, camera: Camera, ground: np.ndarray) -> Width | None:
    """From a full-size frame and a crack's points in metres. None if no dark line shows there."""
    nearest = ground[ground[:, 1] <= np.percentile(ground[:, 1], 40)]
    points = nearest[:: 1 + len(nearest) // _MOST_PROFILES]
    tangents = _tangents(points, ground[:: 1 + len(ground) // 4000])
    centres = camera.to_pixels(points)
    along, across = (
        (camera.to_pixels(points + way / 1000) - centres) * 1000
        for way in (tangents, tangents[:, ::-1] * (1, -1))
    )
    pixels_per_m2 = np.abs(along[:, 0] * across[:, 1] - along[:, 1] * across[:, 0])
    pixel_mm = 1000 * np.linalg.norm(along, axis=1) / pixels_per_m2

    darkness = _darkness(grey, centres, along, across)
    step_m = 2 * _REACH_M / (_SAMPLES - 1)
    middle, search = _SAMPLES // 2, round(_SEARCH_M / step_m)
    deepest = darkness[:, middle - search : middle + search + 1].argmax(axis=1) + middle - search
    rows = np.arange(len(points))
    depth = darkness[rows, deepest]
    grain = np.median(darkness[:, : 2 * search + 1].max(axis=1))
    if np.median(depth) <= _ABOVE_GRAIN * max(grain, 0.04):
        return None

    run = np.cumsum(darkness < depth[:, None] / 2, axis=1)
    at_half_depth = (run == run[rows, deepest, None]) & (darkness >= depth[:, None] / 2)
    seen_mm = at_half_depth.sum(axis=1) * step_m * 1000
    pixel = float(np.median(pixel_mm))
    if np.median(seen_mm / pixel_mm) < _MEASURABLE_PX:
        most_mm = np.median(seen_mm * np.minimum(1, depth / _LEAST_DARKNESS))
        return Width(mm=float(most_mm), measured=False, pixel_mm=pixel)
    if np.median(depth) < _PLAIN_DARKNESS:
        return None
    sharp_mm = np.sqrt(np.maximum(seen_mm**2 - (_BLUR_PX * pixel_mm) ** 2, 0))
    return Width(mm=float(np.median(sharp_mm)), measured=True, pixel_mm=pixel)


def best_width(widths: Sequence[Width | None]) -> Width | None:
    """Of several looks at one crack, the middle one of those that saw it finest."""
    known = [width for width in widths if width]
    if not known:
        return None
    finest_mm = min(width.pixel_mm for width in known)
    near = sorted((w for w in known if w.pixel_mm <= 1.25 * finest_mm), key=lambda w: w.mm)
    return near[len(near) // 2]
