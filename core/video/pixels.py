"""From a decoded frame to an upright 8-bit picture."""

from __future__ import annotations

import threading
from functools import cache
from typing import Any

import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from .clip import Clip

_PQ, _HLG = 16, 18  # transfer characteristics, ITU-T H.273
_ROTATIONS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
_per_thread = threading.local()


@cache
def _tone_curve(transfer: int) -> np.ndarray:
    """HDR signal to ordinary video levels, by BT.2100's curves, with highlights rolled off."""
    signal = np.linspace(0, 1, 256)
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** 6.2774
    else:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = 1000 * np.where(signal <= 0.5, signal**2 / 3, upper) ** 1.2
    white = nits / 203
    light = np.where(white < 0.6, white, 1 - 0.4 * np.exp((0.6 - white) / 0.4))
    return np.round(255 * light ** (1 / 2.4)).astype(np.uint8)


def picture_of(frame: Any, clip: Clip, width: int | None = None, grey: bool = False) -> np.ndarray:
    """BGR or grey, at the clip's size or scaled to `width`."""
    if not hasattr(_per_thread, "reformatter"):
        _per_thread.reformatter = VideoReformatter()
    scale = width / clip.size[0] if width else 1
    across, down = (
        round(side * scale) for side in clip.size[:: -1 if clip.quarter_turns % 2 else 1]
    )
    rows = frame.height if clip.interlaced else down
    converted = _per_thread.reformatter.reformat(
        frame, across, rows, "gray" if grey else "bgr24", interpolation="AREA"
    )
    picture = converted.to_ndarray()
    if clip.interlaced:
        # The even and odd rows were filmed at different moments, and together show a crack twice.
        field = picture[::2]
        method = cv2.INTER_AREA if down < len(field) else cv2.INTER_LINEAR
        picture = cv2.resize(field, (across, down), interpolation=method)
    if clip.transfer in (_PQ, _HLG):
        picture = cv2.LUT(picture, _tone_curve(clip.transfer))
    if turns := (clip.quarter_turns + 2 * clip.upside_down) % 4:
        picture = cv2.rotate(picture, _ROTATIONS[turns])
    return cv2.flip(picture, 1) if clip.mirrored else picture
