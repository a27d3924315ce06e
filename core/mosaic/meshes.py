"""A smooth mapping of a picture's pixels, worked out at few of them and interpolated."""

import cv2
import numpy as np


def mesh(size: tuple[int, int], spacing_px: int) -> np.ndarray:
    """Pixels (rows, columns, 2), with a rim. The sides are multiples of the spacing."""
    sides = ((np.arange(-1, side // spacing_px + 1) + 0.5) * spacing_px for side in size)
    return np.stack(np.meshgrid(*sides), axis=-1)


def enlarged(mapped: np.ndarray, spacing_px: int) -> np.ndarray:
    """What a `mesh` was mapped to, for the middle of every pixel."""
    whole = cv2.resize(mapped.astype(np.float32), None, fx=spacing_px, fy=spacing_px)
    return whole[spacing_px:-spacing_px, spacing_px:-spacing_px]
