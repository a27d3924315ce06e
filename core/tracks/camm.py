"""Google's Camera Motion Metadata (CAMM), which Street View and Mapillary cameras write."""

from __future__ import annotations

import struct
import time

from .fixes import Point

# Each begins with two zero bytes and its type. Type 6 has a time and a fix, type 5 only a place.
_TIMED, _PLACE_ONLY = struct.Struct("<4xdidd28x"), struct.Struct("<4xdd8x")
# From 1970 to 1980, less the leap seconds by which GPS time has run ahead of UTC since 2017.
_GPS_EPOCH_S = 315_964_800 - 18


def _since_1970(written_s: float, dated_s: float | None) -> float:
    """The specification counts from 1980, and many cameras from 1970."""
    by_specification_s = written_s + _GPS_EPOCH_S
    if dated_s is None:
        return by_specification_s if by_specification_s < time.time() else written_s
    return min(by_specification_s, written_s, key=lambda reading: abs(reading - dated_s))


def camm_points(payload: bytes, video_s: float, dated_s: float | None) -> list[Point]:
    """`dated_s` is the video's own date, and `video_s` the payload's time in the video."""
    if payload[:4] == b"\0\0\6\0" and len(payload) >= _TIMED.size:
        written_s, fix, lat, lon = _TIMED.unpack_from(payload)
        return [(lon, lat, _since_1970(written_s, dated_s))] if fix >= 2 else []
    if payload[:4] == b"\0\0\5\0" and len(payload) >= _PLACE_ONLY.size and dated_s is not None:
        lat, lon = _PLACE_ONLY.unpack_from(payload)
        return [(lon, lat, dated_s + video_s)]
    return []
