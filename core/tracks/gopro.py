"""GoPro's telemetry stream (GPMF), and the GPS in it."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np

from ..times import DAY_S, to_seconds

_YEAR_2000_S = 946_684_800
_GPS9 = np.dtype([("values", ">i4", 7), ("dop", ">u2"), ("fix", ">u2")])
# GoPro gives the dilution of precision in hundredths, and calls one under 5 good.
_WORST_DILUTION = 500
# A payload holds about a second. Where the next is this much later, the fix was lost between.
_LONGEST_PAYLOAD_S = 1.5

Stream = dict[bytes, bytes]


def _entries(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    offset = 0
    while offset + 8 <= len(data):
        key, _, size, repeat = struct.unpack_from(">4scBH", data, offset)
        end = offset + 8 + size * repeat
        if end > len(data):
            return
        yield key, data[offset + 8 : end]
        offset = end + -end % 4


def _streams(payload: bytes) -> list[Stream]:
    return [
        dict(_entries(stream))
        for key, device in _entries(payload)
        if key == b"DEVC"
        for name, stream in _entries(device)
        if name == b"STRM"
    ]


def _gps9(stream: Stream) -> np.ndarray:
    samples = np.frombuffer(stream[b"GPS9"], _GPS9)
    values = samples["values"] / np.frombuffer(stream[b"SCAL"], ">i4")[:7]
    time_s = _YEAR_2000_S + values[:, 5] * DAY_S + values[:, 6]
    imprecise = samples["dop"] >= _WORST_DILUTION
    return np.column_stack([values[:, 1], values[:, 0], time_s, imprecise])[samples["fix"] >= 2]


def _has_gps5_fix(stream: Stream) -> bool:
    return bool(stream.get(b"GPS5")) and int.from_bytes(stream.get(b"GPSF", b""), "big") >= 2


def _gps5_values(stream: Stream) -> np.ndarray:
    values = np.frombuffer(stream[b"GPS5"], ">i4").reshape(-1, 5)
    return values / np.frombuffer(stream[b"SCAL"], ">i4")


def _gps5_start_s(stream: Stream) -> float:
    return to_seconds(datetime.strptime(stream[b"GPSU"].decode(), "%y%m%d%H%M%S.%f"))


def _gps5_interval_s(streams: list[Stream]) -> float:
    """GPS5 dates only a payload's first sample. Most cameras take 18 a second, a HERO10 ten."""
    counts = np.array([len(_gps5_values(stream)) for stream in streams])
    spans_s = np.diff([_gps5_start_s(stream) for stream in streams])
    unbroken = (spans_s > 0) & (spans_s < _LONGEST_PAYLOAD_S)
    if not unbroken.any():
        return 1 / max(10, int(counts.max()))
    return float(spans_s[unbroken].sum() / counts[:-1][unbroken].sum())


def _gps5(stream: Stream, interval_s: float) -> np.ndarray:
    values = _gps5_values(stream)
    time_s = _gps5_start_s(stream) + np.arange(len(values)) * interval_s
    imprecise = int.from_bytes(stream.get(b"GPSP", b""), "big") >= _WORST_DILUTION
    return np.column_stack([values[:, 1], values[:, 0], time_s, np.full(len(values), imprecise)])


def gopro_samples(payloads: Sequence[bytes]) -> list[np.ndarray]:
    """For each payload, the longitude, latitude, time and imprecision of its fixes, (n, 4)."""
    by_payload = [_streams(payload) for payload in payloads]
    every = [stream for streams in by_payload for stream in streams]
    if any(b"GPS9" in stream for stream in every):
        found = [[_gps9(s) for s in streams if b"GPS9" in s] for streams in by_payload]
    else:
        fixed = list(filter(_has_gps5_fix, every))
        interval_s = _gps5_interval_s(fixed) if fixed else 0
        found = [[_gps5(s, interval_s) for s in each if _has_gps5_fix(s)] for each in by_payload]
    return [np.vstack([np.empty((0, 4)), *samples]) for samples in found]
