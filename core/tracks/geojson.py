"""GeoJSON: points with a time property, or lines with a list of times."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from .fixes import Fixes
from .logger_table import read_records


def _points(feature: dict[str, Any]) -> Iterator[tuple[list[float], dict[str, Any]]]:
    given = feature.get("properties") or {}
    properties = {key.lower(): value for key, value in given.items()}
    geometry = feature.get("geometry", feature) or {}
    shape, places = geometry.get("type"), geometry.get("coordinates", [])
    times = (
        properties.get("coordtimes")
        or properties.get("coordinateproperties", {}).get("times")
        or properties.get("times")
        or []
    )
    if shape == "Point":
        yield places, given
    elif shape in ("LineString", "MultiPoint", "MultiLineString"):
        if shape == "MultiLineString":
            places = [place for line in places for place in line]
        if times and isinstance(times[0], list):
            times = [time for line in times for time in line]
        for place, time in zip(
            places, times if len(times) == len(places) else [None] * len(places)
        ):
            yield place, {"time": time}


def is_in_degrees(document: dict[str, Any]) -> bool:
    """Files from before 2016, and QGIS's, may name another CRS."""
    name = (document.get("crs") or {}).get("properties", {}).get("name", "CRS84")
    return bool(name.endswith(("CRS84", ":4326")))


def read_geojson(document: dict[str, Any]) -> Fixes:
    points = [point for item in document.get("features", [document]) for point in _points(item)]
    records = [{k: str(v) for k, v in values.items() if v is not None} for _, values in points]
    return read_records(np.array([(place[0], place[1]) for place, _ in points], float), records)
