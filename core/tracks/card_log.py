"""The one table in which a 70mai dashcam keeps the GPS of a whole memory card."""

from __future__ import annotations

import re
from collections import defaultdict

from .fixes import Point

CARD_LOG_NAMES = "GPSData*.txt"
ROW = re.compile(r"(?m)^(\d{10}),A,(-?\d+\.\d+),(-?\d+\.\d+),(?:[^,\n]*,){5}([^,\n]+)\.\w+,")
_BEHIND_UTC_S = 8 * 3600


def points_by_clip(text: str) -> dict[str, list[Point]]:
    """By the name of the front camera's clip, without its ending."""
    clips: dict[str, list[Point]] = defaultdict(list)
    for written_s, lat, lon, clip in ROW.findall(text):
        clips[clip].append((float(lon), float(lat), int(written_s) + _BEHIND_UTC_S))
    return dict(clips)
