"""Crack pixels inside labelled boxes, found by filters: model-labelled, and rough."""

import cv2
import numpy as np

_SHORTEST_RIDGE_PX = 14
# About a sixth of an alligator box is crack.
_RIDGE_PERCENTILE = 84


def darkest_path(darkness: np.ndarray) -> tuple[np.ndarray, float]:
    """The top-to-bottom path of most darkness, as (x, y) points, and its contrast."""
    totals = darkness.copy()
    kernel = np.ones((1, 3), np.uint8)
    for row in range(1, len(totals)):
        totals[row] += cv2.dilate(totals[row - 1 : row], kernel)[0]
    xs = [int(totals[-1].argmax())]
    for above in totals[-2::-1]:
        low = max(0, xs[-1] - 1)
        xs.append(low + int(above[low : xs[-1] + 2].argmax()))
    contrast = (totals[-1].max() / len(totals) - darkness.mean()) / (darkness.std() + 1e-3)
    return np.column_stack([xs[::-1], np.arange(len(xs))]), float(contrast)


def dark_ridges(grey: np.ndarray, window: tuple[slice, slice]) -> np.ndarray:
    """A mask of the strongest thin dark lines in a window, bar the edges of paint."""
    light = np.log(grey.astype(np.float32) + 10)
    smooth = cv2.GaussianBlur(light, (0, 0), 1.3)
    xx, yy, xy = (cv2.Sobel(smooth, -1, *orders) for orders in ((2, 0), (0, 2), (1, 1)))
    mean_bend, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    ridges = np.maximum(mean_bend + spread - np.abs(mean_bend - spread), 0)
    ridges *= smooth < np.log(cv2.medianBlur(grey, 15) + np.float32(10)) - 0.03
    strong = ridges[window] > np.percentile(ridges[window], _RIDGE_PERCENTILE)
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(strong.astype(np.uint8))
    return strong & (stats[:, 2:4].max(axis=1) >= _SHORTEST_RIDGE_PX)[pieces]
