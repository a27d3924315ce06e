"""NMEA 0183, with anything a dashcam puts in front of each sentence."""

from __future__ import annotations

import re
from datetime import date, datetime
from typing import NamedTuple

import pynmea2

from ..errors import InputError
from ..language import tr
from ..times import DAY_S, to_seconds
from .angles import from_degrees_minutes
from .fixes import Fixes, Point, collect

# A talker that begins with P is a maker's own, such as Garmin's PGRMC. Thinkware writes no "$".
SENTENCE = re.compile(
    r"(?:\$[A-OQ-Z][A-Z]|G[A-Z])(?:RMC|GGA|ZDA),[A-Z\d.,+-]*(?:\*[0-9A-Fa-f]{2})?", re.ASCII
)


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
            if not fixed or (kind == "RMC" and len(message.data[8]) != len("ddmmyy")):
                return None
            place = (
                from_degrees_minutes(float(message.lon)) * {"E": 1, "W": -1}[message.lon_dir],
                from_degrees_minutes(float(message.lat)) * {"N": 1, "S": -1}[message.lat_dir],
            )
        if kind != "GGA":
            midnight_s = to_seconds(datetime.combine(message.datestamp, datetime.min.time()))
        clock_s = to_seconds(datetime.combine(date(1970, 1, 1), message.timestamp))
        return _Reading(kind, place, clock_s, midnight_s)
    except (ValueError, TypeError, LookupError):
        return None  # serial logs have garbled lines


def _unchecked(sentences: list[str]) -> list[_Reading]:
    return [reading for each in sentences if (reading := _reading(each.partition("*")[0]))]


def _readings(text: str) -> list[_Reading]:
    """Where most checksums fail, the logger or an editor got them wrong, and they tell nothing."""
    sentences = SENTENCE.findall(text)
    checked = [reading for sentence in sentences if (reading := _reading(sentence))]
    if 2 * len(checked) > len(sentences):
        return checked
    unchecked = _unchecked(sentences)
    return unchecked if len(unchecked) > 2 * len(checked) else checked


def dated_points(payload: bytes) -> list[Point]:
    """Of the RMC sentences in a video, where no serial line has garbled them."""
    readings = _unchecked(SENTENCE.findall(payload.decode("latin-1")))
    return [
        (*reading.place, reading.midnight_s + reading.clock_s)
        for reading in readings
        if reading.place and reading.midnight_s is not None
    ]


def read_nmea(text: str) -> Fixes:
    readings = _readings(text)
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
    return clock_s + DAY_S * round((time_s - clock_s) / DAY_S)
