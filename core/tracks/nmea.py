"""NMEA 0183, with anything a dashcam puts in front of each sentence."""

from __future__ import annotations

import re
from datetime import date, datetime
from typing import NamedTuple

import pynmea2

from ..errors import InputError
from ..language import tr
from ..times import to_seconds
from .fixes import Fixes, collect

SENTENCE = re.compile(r"\$[A-Z]{2}(?:RMC|GGA|ZDA),[^\r\n$*]*(?:\*[0-9A-Fa-f]{2})?")
_DAY_S = 86_400


class _Reading(NamedTuple):
    kind: str
    place: tuple[float, float] | None
    clock_s: float
    midnight_s: float | None


def _reading(sentence: str) -> _Reading | None:
    try:
        message = pynmea2.parse(sentence)
        kind, place, midnight_s = message.sentence_type, None, None
        if kind != "ZDA":
            fixed = message.status == "A" if kind == "RMC" else message.gps_qual
            if not (fixed and message.lat and message.lon_dir):
                return None
            place = (message.longitude, message.latitude)
        if kind != "GGA":
            midnight_s = to_seconds(datetime.combine(message.datestamp, datetime.min.time()))
        clock_s = to_seconds(datetime.combine(date(1970, 1, 1), message.timestamp))
        return _Reading(kind, place, clock_s, midnight_s)
    except (ValueError, TypeError):
        return None  # serial logs have garbled lines


def read_nmea(text: str) -> Fixes:
    readings = [reading for sentence in SENTENCE.findall(text) if (reading := _reading(sentence))]
    dated = [r.midnight_s + r.clock_s for r in readings if r.midnight_s is not None]
    if readings and not dated:
        raise InputError(
            tr("The NMEA log has no date (GGA only). Set the logger to write RMC sentences.")
        )
    kinds = [reading.kind for reading in readings]
    source = "GGA" if kinds.count("GGA") > 10 * kinds.count("RMC") else "RMC"
    points = []
    # A GGA has only a time of day: take the day that puts it nearest to its neighbour.
    first_dated = next((i for i, r in enumerate(readings) if r.midnight_s is not None), 0)
    time_s = dated[0] if dated else 0.0
    for reading in readings[:first_dated][::-1]:
        time_s = _nearest(reading.clock_s, time_s)
    for reading in readings:
        if reading.midnight_s is None:
            time_s = _nearest(reading.clock_s, time_s)
        else:
            time_s = reading.midnight_s + reading.clock_s
        if reading.kind == source and reading.place:
            points.append((*reading.place, time_s))
    return collect(points)


def _nearest(clock_s: float, time_s: float) -> float:
    return clock_s + _DAY_S * round((time_s - clock_s) / _DAY_S)
