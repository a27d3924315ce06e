"""GPX, TCX and KML.

GPX is not read with gpxpy, which takes three times as long (`tools/bench/gpx_peer.py`), and
silently drops a time that is not in its one form, such as "2026-06-17 10:00:00 UTC".
"""

from collections.abc import Iterator
from typing import Any

from defusedxml import ElementTree

from ..errors import InputError
from ..language import tr
from .fixes import Fixes, collect_written, not_a_track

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
        # QGIS writes a layer's `time` field as extended data.
        when = mark.findtext("{*}TimeStamp/{*}when") or mark.findtext(".//*[@name='time']")
        when = when if mark.find("{*}Point") is not None else ""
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
    reader = _READERS.get(root.tag.rpartition("}")[2])
    if reader is None:
        raise not_a_track()
    points = reader(root)
    return collect_written([(float(lon), float(lat), t) for lon, lat, t in points if lon and lat])
