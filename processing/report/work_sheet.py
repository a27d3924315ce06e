"""A work list to print."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import shapely
from qgis.core import QgsMarkerSymbol, QgsSingleSymbolRenderer

from ...core.language import tr
from ...core.publishing.places import street_of
from ...core.publishing.summary import Table
from ...core.publishing.work_colours import work_colour
from ...core.publishing.work_list import Stop
from ...core.records import Segment
from ..styles import line
from . import maps
from .pages import LEFT, WIDTH, Pages, shortened

_PHOTO_WIDTH, _PHOTO_HEIGHT = 60, 36
_MAP_HEIGHT = 140
_MOST_NUMBERS = 100
_QUANTITY_WIDTHS = (16, 52, 66, 28, 18)


def _route_map(
    pages: Pages, stops: Sequence[Stop], segments: Sequence[Segment], project: Any
) -> None:
    places = [(stop.crack.lon, stop.crack.lat) for stop in stops]
    every = math.ceil(len(stops) / _MOST_NUMBERS)
    numbered = (
        (shapely.Point(place), [None if index % every else str(index + 1)])
        for index, place in enumerate(places)
    )
    points = maps.memory_layer("Point", ["stop"], numbered)
    dot = QgsMarkerSymbol.createSimple(
        {"color": work_colour(1), "size": "1.8", "outline_style": "no"}
    )
    points.setRenderer(QgsSingleSymbolRenderer(dot))
    maps.write_labels(points, "stop", along_lines=False)
    way = maps.memory_layer("LineString", [], [(shapely.LineString(places + places[-1:]), [])])
    way.setRenderer(QgsSingleSymbolRenderer(line(work_colour(1), 0.25, True)))
    visited = {stop.street for stop in stops}
    names = maps.names_layer([segment for segment in segments if street_of(segment) in visited])
    layers = [points, way, maps.street_layer(segments), names, *maps.background(project)]
    maps.add_map(pages, layers, _MAP_HEIGHT)


def _stop(pages: Pages, stop: Stop) -> None:
    pages.make_room(_PHOTO_HEIGHT + 4)
    crack, x, width = stop.crack, LEFT + _PHOTO_WIDTH + 4, WIDTH - _PHOTO_WIDTH - 4
    pages.bar("#cccccc", LEFT, pages.y, WIDTH, 0.2)
    pages.y += 2
    if crack.snapshot and Path(crack.snapshot).is_file():
        pages.picture(crack.snapshot, LEFT, _PHOTO_WIDTH, _PHOTO_HEIGHT)
    else:
        pages.label(tr("No photograph"), LEFT + 18, pages.y + 15, 40, 8)
    pages.label(shortened(f"{stop.number}. {stop.street}", 48), x, pages.y, width, 11, True)
    lines = [stop.where, stop.task, f"{crack.lat:.6f}, {crack.lon:.6f}", stop.caution]
    for index, text in enumerate(filter(None, lines)):
        pages.label(shortened(text, 72), x, pages.y + 6 + 5 * index, width, 9)
    pages.label(f"{tr('Done on')}: ______________", x, pages.y + _PHOTO_HEIGHT - 6, width, 9)
    pages.y += _PHOTO_HEIGHT + 2


def write_work_sheet(
    path: Path,
    title: str,
    stops: Sequence[Stop],
    quantities: dict[str, Table],
    segments: Sequence[Segment],
    project: Any,
) -> None:
    pages = Pages()
    pages.heading(shortened(title, 120), 20)
    if stops:
        pages.paragraph(tr("Stops: {count}, in driving order.", count=len(stops)))
        _route_map(pages, stops, segments, project)
    else:
        pages.paragraph(tr("There are no potholes or cracks to mend."))
    for stop in stops:
        _stop(pages, stop)
    for heading, table in quantities.items():
        if table[1:]:
            pages.heading(heading)
            pages.table(table, _QUANTITY_WIDTHS)
    pages.save(path)
