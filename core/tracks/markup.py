"""GPX, TCX and KML."""

from collections.abc import Iterator
from typing import Any

from defusedxml import ElementTree

from ..errors import InputError
from ..language import tr
from .fixes import Fixes, collect_written

Points = Iterator[tuple[str, str, str]]


def _gpx(root: Any) -> Points:
    for tag in ("trkpt", "rtept", "wpt"):
        points = root.findall(f".//{{*}}{tag}")
        for point in points:
            yield point.get("lon"), point.get("lat"), point.findtext("{*}time")
        if points:
            return


def _tcx(root: Any) -> Points:
    for point in root.iterfind(".//{*}Trackpoint"):
        lon, lat = (point.findtext(f".//{{*}}{axis}Degrees") for axis in ("Longitude", "Latitude"))
        yield lon, lat, point.findtext("{*}Time")


def _kml(root: Any) -> Points:
    tracks = root.findall(".//{*}Track")
    for track in tracks:
        for when, coord in zip(track.iterfind("{*}when"), track.iterfind("{*}coord")):
            if place := (coord.text or "").replace(",", " ").split():
                yield place[0], place[1], when.text
    for mark in [] if tracks else root.iterfind(".//{*}Placemark"):
        when = mark.findtext("{*}TimeStamp/{*}when") if mark.find("{*}Point") is not None else ""
        for place in mark.findtext(".//{*}coordinates", "").replace(", ", ",").split():
            yield place.split(",")[0], place.split(",")[1], when


_READERS = {"gpx": _gpx, "TrainingCenterDatabase": _tcx, "kml": _kml}


def read_markup(text: str) -> Fixes:
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(
            tr(
                "The file is damaged or truncated XML ({detail}). Export the track again.",
                detail=error,
            )
        ) from error
    points = _READERS[root.tag.rpartition("}")[2]](root)
    return collect_written([(float(lon), float(lat), t) for lon, lat, t in points if lon and lat])
