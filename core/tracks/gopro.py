"""GoPro's telemetry stream (GPMF): the GPS in it, and the clock that it gives the video."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from datetime import datetime, timezone

import numpy as np

from ..errors import InputError, not_real_time
from ..language import tr
from ..times import to_seconds
from .fixes import Fixes, collect

_YEAR_2000_S = 946_684_800
_GPS9 = np.dtype([("values", ">i4", 7), ("dop", ">u2"), ("fix", ">u2")])
_GPS5_RATE_HZ = 18.17


def _entries(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    offset = 0
    while offset + 8 <= len(data):
        key, _, size, repeat = struct.unpack_from(">4scBH", data, offset)
        end = offset + 8 + size * repeat
        if end > len(data):
            return
        yield key, data[offset + 8 : end]
        offset = end + -end % 4


def _gps9(stream: dict[bytes, bytes]) -> np.ndarray:
    samples = np.frombuffer(stream[b"GPS9"], _GPS9)
    values = samples["values"] / np.frombuffer(stream[b"SCAL"], ">i4")[:7]
    time_s = _YEAR_2000_S + values[:, 5] * 86_400 + values[:, 6]
    return np.column_stack([values[:, 1], values[:, 0], time_s])[samples["fix"] >= 2]


def _gps5(stream: dict[bytes, bytes]) -> np.ndarray:
    if int.from_bytes(stream.get(b"GPSF", b""), "big") < 2:
        return np.empty((0, 3))
    values = np.frombuffer(stream[b"GPS5"], ">i4").reshape(-1, 5)
    values = values / np.frombuffer(stream[b"SCAL"], ">i4")
    stamp = datetime.strptime(stream[b"GPSU"].decode(), "%y%m%d%H%M%S.%f")
    time_s = to_seconds(stamp.replace(tzinfo=timezone.utc)) + np.arange(len(values)) / _GPS5_RATE_HZ
    return np.column_stack([values[:, 1], values[:, 0], time_s])


def _samples(payload: bytes) -> np.ndarray:
    """Longitude, latitude and time of the samples that have a fix, shape (n, 3)."""
    streams = [
        dict(_entries(stream))
        for key, device in _entries(payload)
        if key == b"DEVC"
        for name, stream in _entries(device)
        if name == b"STRM"
    ]
    newer = [_gps9(stream) for stream in streams if b"GPS9" in stream]
    found = newer or [_gps5(stream) for stream in streams if b"GPS5" in stream]
    return np.vstack([np.empty((0, 3)), *found])


def read_gopro(payload: bytes) -> Fixes:
    samples = _samples(payload)
    if not len(samples):
        raise InputError(
            tr("The video holds no GPS fix. Give a track from a phone or a logger as well.")
        )
    return collect(samples.tolist())


def gps_start_s(payloads: list[tuple[float, bytes]]) -> float | None:
    """When the video began, from payloads and their places in it; None if there is no fix."""
    pairs = [(video_s, s[0, 2]) for video_s, data in payloads if len(s := _samples(data))]
    if not pairs:
        return None
    video_s, gps_s = np.array(pairs).T
    if len(pairs) > 4 and not 0.8 < np.median(np.diff(gps_s)) / np.median(np.diff(video_s)) < 1.25:
        raise not_real_time()
    # The median, because GPS time can be seconds out just after a cold start.
    return float(np.median(gps_s - video_s))
