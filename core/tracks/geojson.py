"""GeoJSON: points with a time property, or lines with a list of times."""

import json
from collections.abc import Iterator
from typing import Any

from .fixes import Fixes, collect_written

_POINT_TIMES = ("time", "timestamp", "datetime", "date_time", "when")


def _points(feature: dict[str, Any]) -> Iterator[tuple[list[float], Any]]:
    properties = {key.lower(): value for key, value in (feature.get("properties") or {}).items()}
    geometry = feature.get("geometry", feature) or {}
    shape, places = geometry.get("type"), geometry.get("coordinates", [])
    times = (
        properties.get("coordtimes")
        or properties.get("coordinateproperties", {}).get("times")
        or properties.get("times")
        or []
    )
    if shape == "Point":
        yield places, next((properties[key] for key in _POINT_TIMES if properties.get(key)), None)
    elif shape in ("LineString", "MultiPoint", "MultiLineString"):
        if shape == "MultiLineString":
            places = [place for line in places for place in line]
        if times and isinstance(times[0], list):
            times = [time for line in times for time in line]
        yield from zip(places, times if len(times) == len(places) else [None] * len(places))


def read_geojson(text: str) -> Fixes:
    document = json.loads(text)
    points = (point for item in document.get("features", [document]) for point in _points(item))
    return collect_written([(place[0], place[1], time and str(time)) for place, time in points])
