"""The CSV and TSV files that phone loggers export."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..errors import InputError
from ..language import tr
from ..tables import find_table, number, words
from .fixes import Fixes, collect_written

_LATITUDE = {"lat", "latitude", "latitud", "latitudine", "breitengrad", "breite"}
_LONGITUDE = {"lon", "lng", "long", "longitude", "longitud", "longitudine", "längengrad", "länge"}
_TIME = {
    "time",
    "timestamp",
    "datetime",
    "utc",
    "epoch",
    "unix",
    "hora",
    "heure",
    "zeit",
    "uhrzeit",
}
_DATE = {"date", "fecha", "datum"}
_NOT_A_CLOCK = {"elapsed", "zone", "offset", "duration", "total", "moving", "lap", "delta"}
_NOT_A_PLACE = {"error", "accuracy", "acceleration", "accel", "ref"}
_FULL_TIME = re.compile(r".*:|\d{9}|\d{5}[.,]\d{4}|\d[.,]\d+[eE]|\d{8}T")
_NO_VALUE = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}


@dataclass
class _Columns:
    lat: int
    lon: int
    times: list[int]
    dates: list[int]
    headings: list[str]


def _recognise(headings: list[str]) -> _Columns | None:
    def named(wanted: set[str], unwanted: set[str]) -> list[int]:
        names = (set(words(heading)) for heading in headings)
        return [i for i, name in enumerate(names) if name & wanted and not name & unwanted]

    lats = named(_LATITUDE, _NOT_A_PLACE | _LONGITUDE) or named({"y"}, set())
    lons = named(_LONGITUDE, _NOT_A_PLACE | _LATITUDE) or named({"x"}, set())
    if not lats or not lons or lats[0] == lons[0]:
        return None
    times = named(_TIME, _NOT_A_CLOCK)
    # Where a logger writes several clocks, the receiver's own is the one that fits the position.
    times.sort(key=lambda i: not {"utc", "gps", "location"} & set(words(headings[i])))
    return _Columns(lats[0], lons[0], times, named(_DATE, set()), headings)


def _clock_columns(columns: _Columns, row: list[str]) -> list[int]:
    """The one or two columns that make a full date and time, judged by a row's values."""
    dates = [i for i in columns.dates if ":" not in row[i] or "00:00:00" in row[i]]
    for i in columns.times + columns.dates:
        if re.match(r"\d{1,2}:\d\d", row[i]) and len(row[i]) < 22:
            if dates:
                return [dates[0], i]
        elif _FULL_TIME.match(row[i]) and (i not in dates or not columns.times):
            return [i]
    return columns.times[:1]


def _degrees(text: str, line: int) -> float:
    sign = -1 if re.search(r"^[SW]|[SW]$", text) else 1
    return sign * number(text.strip("NSEW° "), line)


def read_table(text: str) -> Fixes:
    table = find_table(text, _recognise)
    if table is None:
        raise InputError(
            tr(
                "This is not a GPS track that PaveTrace can read. Use GPX, NMEA, KML, KMZ, TCX, "
                "FIT, GeoJSON, or a table with time, latitude and longitude columns."
            )
        )
    columns, numbered = table
    rows = [
        (line, ["" if cell.lower() in _NO_VALUE else cell for cell in row])
        for line, row in numbered
    ]
    rows = [(line, row) for line, row in rows if row[columns.lat] and row[columns.lon]]
    timed = [row for _, row in rows if any(row[i] for i in columns.times + columns.dates)]
    clock = _clock_columns(columns, timed[len(timed) // 2]) if timed else []
    points = []
    for line, row in rows:
        parts = [row[i] for i in clock]
        if len(parts) == 2:
            parts[0] = re.sub(r"[T ]00:00:00.*", "", parts[0])
        lon, lat = _degrees(row[columns.lon], line), _degrees(row[columns.lat], line)
        points.append((lon, lat, " ".join(parts) if all(parts) else None))
    return collect_written(points)
