"""What a clip says of the camera that made it: enough to know it again, and perhaps its lens."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass

import numpy as np

from ..scanning.camera import Camera
from ..video.camera_tags import camera_tags
from ..video.clip import Clip
from .motion.optics import bend_of, with_lens

_APPLE_FOCAL_LENGTH = "com.apple.quicktime.camera.focal_length.35mm_equivalent"
_NAMING_TAGS = ("serial", "model", "com.apple.quicktime.model", "com.android.model", "firmware")
_LENS_TAGS = ("lens", "focal_length_35mm", _APPLE_FOCAL_LENGTH, "diagonal_fov_deg")
_WRITER_TAGS = ("major_brand", "handler_name")
# The long side of a phone's 4:3 sensor, scaled to the diagonal of 35 mm film.
_EQUIVALENT_WIDTH_MM = 34.6
# GoPro's Linear modes keep lines straight. The others are near this, by its tables of angles.
_STRAIGHT_MODES, _GOPRO_LENS = ("L", "H"), 0.3
_CREDIBLE_FOVS_DEG = (20, 160)


@dataclass(frozen=True)
class Device:
    """Unless it is `named`, by a model or a serial number, other cameras may share its `key`.

    Of `lens`, only the field of view and the curvature count.
    """

    key: str
    named: bool
    lens: Camera | None


def _number(text: str) -> float:
    match = re.match(r"\d{1,4}(\.\d+)?", text)
    return float(match[0]) if match else 0.0


def _stated_lens(size: tuple[int, int], tags: dict[str, str]) -> Camera | None:
    bent = tags.get("make") == "GoPro" and tags.get("lens") not in _STRAIGHT_MODES
    camera = Camera(size=size, lens=_GOPRO_LENS if bent else 1.0)
    if 0 < (diagonal_deg := _number(tags.get("diagonal_fov_deg", ""))) < 180:
        focal_px = Camera(
            size=(round(np.hypot(*size)), 1), fov_deg=diagonal_deg, lens=camera.lens
        ).focal_px
    elif focal_mm := _number(tags.get("focal_length_35mm") or tags.get(_APPLE_FOCAL_LENGTH, "")):
        focal_px = max(size) * focal_mm / _EQUIVALENT_WIDTH_MM
    else:
        return None
    camera = with_lens(camera, focal_px, bend_of(camera))
    return camera if _CREDIBLE_FOVS_DEG[0] < camera.fov_deg < _CREDIBLE_FOVS_DEG[1] else None


def device_of(clip: Clip) -> Device:
    tags = clip.tags | camera_tags(clip.path)
    facts = [clip.size, *(tags.get(name) for name in (*_NAMING_TAGS, *_LENS_TAGS, *_WRITER_TAGS))]
    return Device(
        key=hashlib.sha256(repr(facts).encode()).hexdigest()[:8],
        named=any(tags.get(name) for name in _NAMING_TAGS),
        lens=_stated_lens(clip.size, tags),
    )
