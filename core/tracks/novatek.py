"""The GPS record that dashcams with a Novatek chip write each second."""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from ..errors import InputError
from ..geodesy import distances_m
from ..language import tr
from ..times import to_seconds
from .angles import from_degrees_minutes
from .fixes import Point

_LAYOUT = struct.Struct("<6I3sx3f")
# Its place in a block differs by firmware, so it is known by its time, date and letters.
_RECORD = re.compile(rb"(?:.\0\0\0){3}..\0\0(?:.\0\0\0){2}A[NS][EW].{13}", re.DOTALL)
_KNOT_M_S = 0.5144
_CLEARLY_MOVING_M_S = 5
# The makes that scramble positions, or store decimal degrees, come out 20 to 60 times too slow.
_WORST_SPEED_RATIO = 6


def _record(block: bytes) -> tuple[float, float, float, float] | None:
    """Longitude, latitude, time and speed, if it has a fix."""
    found = _RECORD.search(block)
    if not found:
        return None
    hour, minute, second, year, month, day, letters, lat, lon, knots = _LAYOUT.unpack(found[0])
    try:
        return (
            from_degrees_minutes(abs(lon)) * (-1 if b"W" in letters else 1),
            from_degrees_minutes(abs(lat)) * (-1 if b"S" in letters else 1),
            to_seconds(datetime(2000 + year % 2000, month, day, hour, minute, second)),
            knots * _KNOT_M_S,
        )
    except ValueError:
        return None


def _check_against_speed(records: np.ndarray) -> None:
    steps_s, speed_m_s = np.diff(records[:, 2]), records[1:, 3]
    moving = (steps_s == 1) & (speed_m_s > _CLEARLY_MOVING_M_S)
    if moving.any():
        steps_m = distances_m(records[:-1, :2], records[1:, :2])
        ratio = steps_m[moving].sum() / speed_m_s[moving].sum()
        if not 1 / _WORST_SPEED_RATIO < ratio < _WORST_SPEED_RATIO:
            raise InputError(
                tr(
                    "This dashcam stores its positions in a form that PaveTrace cannot read. "
                    "Export the track as GPX with the maker's player."
                )
            )


def novatek_points(blocks: Sequence[bytes]) -> list[list[Point]]:
    """For each block, its fix or none."""
    records = [_record(block) for block in blocks]
    _check_against_speed(np.array([record for record in records if record]).reshape(-1, 4))
    return [[record[:3]] if record else [] for record in records]
