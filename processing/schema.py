"""How the core's records map to layer fields and values."""

import dataclasses
from collections.abc import Callable
from datetime import date, datetime, timezone
from typing import Any

from qgis.core import Qgis, QgsCoordinateReferenceSystem, QgsField, QgsFields
from qgis.PyQt.QtCore import QDate, QDateTime, QMetaType, QTimeZone

from ..core.records import Column, Crack

WGS84 = QgsCoordinateReferenceSystem("EPSG:4326")
_TYPES = {
    "str": QMetaType.Type.QString,
    "int": QMetaType.Type.Int,
    "float": QMetaType.Type.Double,
    "bool": QMetaType.Type.Bool,
    "datetime": QMetaType.Type.QDateTime,
    "date": QMetaType.Type.QDate,
}


def make_fields(wanted: list[Column]) -> QgsFields:
    fields = QgsFields()
    for column in wanted:
        fields.append(QgsField(column.name, _TYPES[column.type]))
    return fields


def geometry_type(record_type: Any) -> Qgis.WkbType:
    if record_type is Crack:
        return Qgis.WkbType.Point
    has_line = any(field.name == "line" for field in dataclasses.fields(record_type))
    return Qgis.WkbType.LineString if has_line else Qgis.WkbType.NoGeometry


def is_null(value: Any) -> bool:
    return value is None or (hasattr(value, "isNull") and value.isNull())


def to_qt(value: Any) -> Any:
    if isinstance(value, datetime):
        return QDateTime.fromMSecsSinceEpoch(
            round(value.timestamp() * 1000), QTimeZone.utc()
        ).toUTC()
    return QDate(value) if isinstance(value, date) else value


def truth(value: Any) -> bool:
    return not is_null(value) and str(value).strip().lower() not in (
        "",
        "0",
        "0.0",
        "false",
        "f",
        "no",
        "n",
    )


def _moment(value: Any) -> datetime:
    if isinstance(value, QDateTime):
        return datetime.fromtimestamp(value.toMSecsSinceEpoch() / 1000, timezone.utc)
    if isinstance(value, QDate):
        return datetime(value.year(), value.month(), value.day(), tzinfo=timezone.utc)
    from dateutil.parser import parse

    return parse(str(value))


#: From a layer's value, whatever format stored it, to the record's.
READERS: dict[str, Callable[[Any], Any]] = {
    "str": str,
    "int": lambda value: int(float(value)),
    "float": float,
    "bool": truth,
    "datetime": _moment,
    "date": lambda value: _moment(value).date(),
}
