"""Time zones by name: "Europe/Berlin", or an abbreviation such as "MDT"."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from datetime import datetime
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

Place = tuple[float, float]


@cache
def _uses(year: int) -> dict[str, list[tuple[Place, int]]]:
    """For each abbreviation, the cities that used it that year, and its offset in seconds there."""
    table = files("tzdata").joinpath("zoneinfo").joinpath("zone.tab").read_text("utf-8")
    uses = defaultdict(list)
    for lat, lon, name in re.findall(r"(?m)^\w\w\t([+-]\d\d)\d+([+-]\d{3})\d+\t(\S+)", table):
        for month in (1, 7):
            moment = datetime(year, month, 15, tzinfo=ZoneInfo(name))
            if (offset := moment.utcoffset()) is not None:
                place = (float(lon), float(lat))
                uses[str(moment.tzname())].append((place, int(offset.total_seconds())))
    return dict(uses)


def abbreviation_offset_s(name: str, year: int, near: Place | None) -> int:
    """CST is in America and in China: `near`, a longitude and a latitude, decides."""
    uses = _uses(year).get(name, [])
    if near and uses:
        return min(uses, key=lambda use: math.dist(use[0], near))[1]
    (offset_s,) = {offset_s for _, offset_s in uses}  # a ValueError if unknown or ambiguous
    return offset_s
