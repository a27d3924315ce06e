"""The painted lines either side of the car, whose distance apart hints at the camera's height."""

from __future__ import annotations

import cv2
import numpy as np

from ..scanning.camera import Camera
from .motion.measured import Measured, agreed
from .motion.probes import Probe, spread
from .motion.road_flow import near_road_m

_PROBES = 32
# The strip that is searched, in camera heights, and its bands of rows.
_HALF_WIDTH, _DEPTH, _PIXEL = 2.6, 4.0, 0.02
_BANDS, _BAND_ROWS = 10, 3
# Paint is narrower than this, and this much brighter than the road on both sides.
_WIDEST_PAINT_PX, _PAINT_CONTRAST = 13, 0.25
_DARKEST = 60
# The car keeps this share of the lane's width from either line.
_CLEARANCE = 0.27
# Widths this close are of one lane, which this share of the probes must show.
_SAME_WIDTH, _LEAST_SHOWING = 0.08, 0.3


def _widths_px(grey: np.ndarray, seen: np.ndarray, tones: float) -> list[float]:
    """Between the nearest paint on either side, in each band that has both."""
    shape = np.ones((1, _WIDEST_PAINT_PX), np.uint8)
    road = cv2.morphologyEx(grey, cv2.MORPH_OPEN, shape)
    # Haze and dim light take contrast from the paint and the rest alike.
    contrast = (grey - road) / np.clip(road, _DARKEST, max(_DARKEST, tones)) * seen
    peaks = (contrast > _PAINT_CONTRAST) & (contrast == cv2.dilate(contrast, shape))
    widths = []
    for row in peaks:
        aside = np.flatnonzero(row) - len(row) / 2
        if (aside < 0).any() and (aside > 0).any():
            left, right = -aside[aside < 0].max(), aside[aside > 0].min()
            if min(left, right) > _CLEARANCE * (left + right):
                widths.append(left + right)
    return widths


def lane_width_m(camera: Camera, probes: list[Probe]) -> Measured | None:
    """As this camera would measure it. None unless lines of one width go all along the drive."""
    pixel_m = _PIXEL * camera.height_m
    across_m = pixel_m * np.arange(-round(_HALF_WIDTH / _PIXEL), round(_HALF_WIDTH / _PIXEL))
    ahead_m = np.linspace(*near_road_m(camera, _DEPTH), _BANDS * _BAND_ROWS)
    ground = np.stack(np.meshgrid(across_m, ahead_m), axis=-1)
    source = ((camera.to_pixels(ground) + 0.5) * probes[0].scale - 0.5).astype(np.float32)
    seen = camera.sees(ground).reshape(_BANDS, _BAND_ROWS, -1).min(axis=1)
    chosen, widths = spread(probes, _PROBES), []
    for probe in chosen:
        top = cv2.remap(probe.greys[0], source, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        bands = top.reshape(_BANDS, _BAND_ROWS, -1).mean(axis=1, dtype=np.float32)
        if len(found := _widths_px(cv2.blur(bands, (3, 1)), seen, probe.tones)):
            widths.append(np.median(found) * pixel_m)
    widths_m = np.array(widths)
    alike = np.abs(np.log(widths_m[:, None] / widths_m)) < _SAME_WIDTH
    if alike.sum(axis=1).max(initial=0) < max(_LEAST_SHOWING * len(chosen), len(widths) / 2):
        return None
    return agreed(widths_m[alike[alike.sum(axis=1).argmax()]], 0.02)
