"""Cracks drawn straight on a camera's frame, at widths finer than the road's texture can hold."""

import cv2
import numpy as np
import shapely

from ...core.scanning.camera import Camera

_OVERSAMPLING = 8
_FRACTION_BITS = 4


def draw_crack(
    frame: np.ndarray, camera: Camera, line: np.ndarray, width_mm: float, darkness: float = 0.6
) -> np.ndarray:
    """`line` is in metres right of and ahead of the camera. Pixels darken by their share of it."""
    band = (
        shapely.LineString(line).buffer(width_mm / 2000).intersection(shapely.box(-3, 0.5, 3, 12))
    )
    frame = frame.copy()
    for part in shapely.get_parts(band):
        if part.is_empty:
            continue
        ring = camera.to_pixels(shapely.get_coordinates(part.exterior)) + 0.5
        low, high = np.clip([ring.min(axis=0) - 2, ring.max(axis=0) + 2], 0, camera.size).astype(
            int
        )
        if (high <= low).any():
            continue
        fine = np.zeros((high - low)[::-1] * _OVERSAMPLING, np.uint8)
        corners = ((ring - low) * _OVERSAMPLING - 0.5) * 2**_FRACTION_BITS
        cv2.fillPoly(fine, [corners.astype(np.int32)], 255, shift=_FRACTION_BITS)
        share = cv2.resize(fine, (high - low).tolist(), interpolation=cv2.INTER_AREA) / 255
        window = frame[low[1] : high[1], low[0] : high[0]]
        window[:] = (window.T * (1 - darkness * share).T).T
    return frame
