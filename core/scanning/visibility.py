"""Whether a frame shows the road well enough to judge it."""

from __future__ import annotations

import cv2
import numpy as np

DARK, GLARE, BLURRED, BLOCKED = "dark", "glare", "blurred", "blocked"
_DARKEST, _BRIGHTEST = 22, 251
# About what a blur of two pixels gives in a picture 640 wide; sharp pictures give 2.8 or more.
_LEAST_CRISPNESS = 1.9


def _edge_strengths(grey: np.ndarray) -> np.ndarray:
    """The sharpest bends of brightness, across and down. Smooth shading has slope but no bend."""
    bends = (
        grey[::2, 2::2] + grey[::2, :-2:2] - 2 * grey[::2, 1:-1:2],
        grey[2::2, ::2] + grey[:-2:2, ::2] - 2 * grey[1:-1:2, ::2],
    )
    return np.array([np.square(np.square(bend)).mean() ** 0.25 for bend in bends])


def is_blurred(frame: np.ndarray) -> bool:
    """Blurring a sharp frame weakens its strongest edges; a blurred frame hardly changes."""
    green = cv2.extractChannel(frame[len(frame) // 3 :], 1)
    shrink = max(1, round(max(frame.shape) / 640))
    green = green[: len(green) // shrink * shrink, : green.shape[1] // shrink * shrink]
    grey = cv2.resize(green, None, None, 1 / shrink, 1 / shrink, cv2.INTER_AREA).astype(np.float32)
    fine = _edge_strengths(cv2.GaussianBlur(grey, (5, 5), 1))
    coarse = _edge_strengths(cv2.GaussianBlur(grey, (15, 15), 2.5))
    return bool((fine < _LEAST_CRISPNESS * (coarse + 0.08)).any())


def judge(
    frame: np.ndarray, view: np.ndarray, analysed: np.ndarray, road: np.ndarray | None
) -> tuple[np.ndarray, str]:
    """The view's pixels that are well-lit road, and the main reason why others are not."""
    light = cv2.blur(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), (15, 15))
    dark, glare = (light < _DARKEST) & analysed, (light > _BRIGHTEST) & analysed
    lit = analysed & ~dark & ~glare
    usable = lit if road is None else lit & road
    if np.count_nonzero(lit) > np.count_nonzero(analysed) / 2 and is_blurred(frame):
        return np.zeros_like(usable), BLURRED
    lost = {DARK: dark, GLARE: glare, BLOCKED: lit & ~usable}
    return usable, max(lost, key=lambda reason: np.count_nonzero(lost[reason]))
