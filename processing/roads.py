"""The roads input: a layer and the fields picked for it, as the core's roads."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

from qgis.core import QgsHstoreUtils
from qgis.PyQt.QtCore import QDate, QDateTime

from ..core.errors import InputError
from ..core.language import tr
from ..core.records import Road
from .inputs import Inputs
from .reading import Rows, Source
from .schema import READERS, is_null

#: The options besides ROADS and SEGMENT_LENGTH that say how to read the layer.
OPTIONS = (
    "ROAD_ID_FIELD",
    "NAME_FIELD",
    "WIDTH_FIELD",
    "WIDTH_UNIT",
    "SURFACE_FIELD",
    "ASPHALT_VALUES",
    "EXCLUDE_FIELD",
    "ONEWAY_FIELD",
)
#: GDAL keeps the OpenStreetMap tags that have no field of their own in this one.
_TAGS = "other_tags"
_USUAL_NAME_FIELDS = ("name", "street", "street_name", "streetname", "fullname", "nombre")
_USUAL_LENGTH_M = 50.0


@dataclass
class RoadLayer:
    """`rows.records` are its roads."""

    source: Source
    rows: Rows

    def with_attributes(self) -> list[Road]:
        names = self.source.features.fields().names()
        for road, values in zip(self.rows.records, self.rows.attributes):
            road.attributes = {n: _plain(v) for n, v in zip(names, values) if n.lower() != "fid"}
        return self.rows.records


def _plain(value: Any) -> Any:
    if is_null(value) or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, (QDate, QDateTime)):
        return READERS["date" if isinstance(value, QDate) else "datetime"](value)
    return value if isinstance(value, (bool, int, float)) else str(value)


class _Fields:
    def __init__(self, source: Source, rows: Rows) -> None:
        self._source, self._rows = source, rows
        self.from_openstreetmap = min(source.index(_TAGS), source.index("highway")) >= 0

    def has(self, name: str) -> bool:
        return self._source.index(name) >= 0

    def texts(self, name: str) -> list[str]:
        """Blank for no field, and for NULL."""
        if not name:
            return [""] * len(self._rows.ids)
        if self.from_openstreetmap and not self.has(name):
            return [QgsHstoreUtils.parse(tags).get(name) or "" for tags in self.texts(_TAGS)]
        self._source.require([name])
        index = self._source.index(name)
        return [
            "" if _plain(row[index]) is None else str(row[index]) for row in self._rows.attributes
        ]


def _driven_only(source: Source, rows: Rows) -> Rows:
    """An extract has footpaths, streams and fences among its lines."""
    from ..core.rating.road_fields import DRIVEN_HIGHWAYS

    kinds = _Fields(source, rows).texts("highway")
    return rows.only([kind.removesuffix("_link") in DRIVEN_HIGHWAYS for kind in kinds])


def _roads(inputs: Inputs, rows: Rows, fields: _Fields) -> list[Road]:
    from ..core.rating import road_fields

    def picked(option: str, tag: str) -> str:
        return inputs.text(option) or (tag if fields.from_openstreetmap else "")

    id_field, exclude_field = inputs.text("ROAD_ID_FIELD"), inputs.text("EXCLUDE_FIELD")
    name_field = inputs.text("NAME_FIELD") or next(filter(fields.has, _USUAL_NAME_FIELDS), id_field)
    width_field, surface_field = picked("WIDTH_FIELD", "width"), picked("SURFACE_FIELD", "surface")
    if not inputs.text("SURFACE_FIELD") and road_fields.are_surfaces(fields.texts(exclude_field)):
        surface_field, exclude_field = exclude_field, ""
    units = (road_fields.METRES, road_fields.FEET)
    unit = units[inputs.choice("WIDTH_UNIT")] if inputs.text("WIDTH_UNIT") else None
    if fields.from_openstreetmap:
        unit = unit or road_fields.METRES
    asphalt = re.split("[,;]", inputs.text("ASPHALT_VALUES"))
    ids, names = fields.texts(id_field), fields.texts(name_field)
    widths_m = road_fields.widths_m(fields.texts(width_field), width_field, unit, inputs.progress)
    surfaces = road_fields.surfaces(
        fields.texts(surface_field),
        asphalt if surface_field else [],
        surface_field,
        inputs.progress,
    )
    excluded = road_fields.switches(fields.texts(exclude_field), exclude_field)
    one_ways = fields.texts(picked("ONEWAY_FIELD", "oneway"))
    return [
        Road(
            line=line,
            road_id=ids[row].strip() or str(rows.ids[row]),
            width_m=widths_m[row],
            rated=not excluded[row],
            surface=surfaces[row],
            street=names[row].strip() or None,
            oneway=road_fields.one_way(one_ways[row]),
        )
        for row, line in enumerate(rows.records)
    ]


def read_roads(inputs: Inputs) -> RoadLayer | None:
    source = inputs.optional_source("ROADS")
    if source is None:
        return None
    rows = source.lines()
    if _Fields(source, rows).from_openstreetmap:
        rows = _driven_only(source, rows)
    if not rows.ids:
        raise InputError(
            tr(
                "The layer {layer} has no road lines. Choose the layer of centre lines.",
                layer=source.features.sourceName(),
            )
        )
    rows.records = _roads(inputs, rows, _Fields(source, rows))
    return RoadLayer(source, rows)


def segment_length_m(inputs: Inputs) -> float:
    return inputs.length_m("SEGMENT_LENGTH") or _USUAL_LENGTH_M
