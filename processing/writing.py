"""Records in, styled layers out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar

from qgis.core import (
    Qgis,
    QgsCoordinateTransform,
    QgsFeature,
    QgsFeatureSink,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingUtils,
    QgsVectorLayer,
)

from ..core.errors import InputError
from ..core.files import relative_to
from ..core.language import tr
from ..core.records import Crack, Segment, columns
from . import styles
from .outputs import Outputs
from .reading import SHAPEFILE_NAME_LENGTH, Rows, Source
from .schema import WGS84, geometry_type, make_fields, to_qt

Style = Callable[[QgsVectorLayer], None]


@dataclass
class Table:
    """Rows of a geometry in WGS 84 (or None) and attribute values."""

    fields: QgsFields
    shape: Qgis.WkbType
    rows: Iterable[tuple[Any, list[Any]]]
    crs: Any = field(default_factory=lambda: WGS84)
    #: How many of the fields, from the first, are the user's own.
    users_fields: int = 0


def geometries(lines: Sequence[Any]) -> Iterator[QgsGeometry]:
    import shapely

    for wkb in shapely.to_wkb(lines) if lines else []:
        geometry = QgsGeometry()
        geometry.fromWkb(wkb)
        yield geometry


def table_of(record_type: Any, records: Sequence[Any]) -> Table:
    wanted, shape = columns(record_type), geometry_type(record_type)
    values = attrgetter(*(column.attribute for column in wanted))
    timed = [index for index, column in enumerate(wanted) if column.type.startswith("date")]

    def attributes(record: Any) -> list[Any]:
        row = list(values(record))
        for index in timed:
            row[index] = to_qt(row[index])
        return row

    shapes: Iterable[Any] = [None] * len(records)
    if shape == Qgis.WkbType.Point:
        shapes = (QgsGeometry.fromPointXY(QgsPointXY(r.lon, r.lat)) for r in records)
    elif shape == Qgis.WkbType.LineString:
        shapes = geometries([record.line for record in records])
    return Table(make_fields(wanted), shape, zip(shapes, map(attributes, records)))


def with_attributes(
    table: Table, source: Source, rows: Iterable[list[Any] | None], prefix: str | None
) -> Table:
    """Puts a source's own attributes first. Names that clash get `prefix`, or are dropped."""
    used = {name.lower() for name in table.fields.names()} | {"fid"}
    fields, kept = QgsFields(), []
    for index, own in enumerate(source.features.fields()):
        name = own.name()
        while prefix and name.lower() in used:
            name = prefix + name
        if name.lower() not in used:
            used.add(name.lower())
            fields.append(
                QgsField(name, own.type(), "", own.length(), own.precision(), "", own.subType())
            )
            kept.append(index)
    fields.extend(table.fields)
    blank = [None] * len(kept)
    joined = (
        (shape, ([own[i] for i in kept] if own else blank) + ours)
        for (shape, ours), own in zip(table.rows, rows)
    )
    return Table(fields, table.shape, joined, source.features.sourceCrs(), len(kept))


def _for_shapefile(table: Table) -> Table:
    """Names are cut short there, and a user's field must not take the short name of ours."""
    ours = {n[:SHAPEFILE_NAME_LENGTH].lower() for n in table.fields.names()[table.users_fields :]}
    fields = QgsFields(table.fields)
    for index, name in enumerate(table.fields.names()[: table.users_fields]):
        if name[:SHAPEFILE_NAME_LENGTH].lower() in ours:
            fields.rename(index, f"road_{name}")
    return replace(table, fields=fields)


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a CSV cell that begins like a formula."""
    return (
        f"'{value}"
        if isinstance(value, str) and value.startswith(("=", "+", "@", "-", "\t"))
        else value
    )


class _StoredStyle(QgsProcessingLayerPostProcessorInterface):
    """The toolbox opens its results without their stored style."""

    # Python must hold each one until QGIS has called it.
    _waiting: ClassVar[list[_StoredStyle]] = []

    @classmethod
    def kept(cls) -> _StoredStyle:
        cls._waiting.append(cls())
        return cls._waiting[-1]

    def postProcessLayer(self, layer: QgsVectorLayer, context: Any, feedback: Any) -> None:
        if layer.providerType() != "memory":
            layer.loadDefaultStyle()
            layer.triggerRepaint()


def _dress(layer: QgsVectorLayer | None, style: Style | None) -> bool:
    """Whether the style, if there is one to store, was stored."""
    if style is None or layer is None or not layer.isSpatial():
        return True
    style(layer)
    return styles.store(layer)


def _fill(
    outputs: Outputs, name: str, parameters: dict[str, Any], table: Table, style: Style | None
) -> None:
    inputs = outputs.inputs
    sink, uri = inputs.algorithm.parameterAsSink(
        parameters, name, inputs.context, table.fields, table.shape, table.crs
    )
    transform = QgsCoordinateTransform(WGS84, table.crs, inputs.context.transformContext())
    is_csv, count, written = uri.lower().endswith(".csv"), 0, True
    for count, (geometry, values) in enumerate(table.rows, 1):  # noqa: B007
        if name in outputs.files:
            inputs.progress.check()
        feature = QgsFeature()
        feature.setAttributes(list(map(_as_text, values)) if is_csv else values)
        if geometry is not None:
            geometry.transform(transform)
            feature.setGeometry(geometry)
        if not (written := sink.addFeature(feature, QgsFeatureSink.Flag.FastInsert)):
            break
    written = written and sink.flushBuffer()
    del sink  # closes the file
    if name in outputs.files:
        written = written and _dress(QgsVectorLayer(uri, name, "ogr"), style)
        # Reading it back also takes a GeoPackage out of the journal mode that styling leaves.
        stored = QgsVectorLayer(uri, name, "ogr")
        written = written and (stored.featureCount() == count if stored.isValid() else count == 0)
    else:
        outputs.results[name] = uri
        written = written and _dress(
            QgsProcessingUtils.mapLayerFromString(uri, inputs.context), style
        )
    if style and inputs.context.willLoadLayerOnCompletion(final := outputs.results[name]):
        details = inputs.context.layerToLoadOnCompletionDetails(final)
        details.setPostProcessor(_StoredStyle.kept())
        details.layerSortKey = 2 if table.shape == Qgis.WkbType.Point else int(name != "COVERAGE")
    if not written:
        raise InputError(
            tr(
                "{path} could not be written. Check that the disk has room.",
                path=outputs.files.get(name, uri),
            )
        )


def write(outputs: Outputs, name: str, table: Table, style: Style | None = None) -> None:
    if name in outputs.files:
        if outputs.files[name].suffix.lower() == ".shp":
            table = _for_shapefile(table)
        _fill(outputs, name, {name: str(outputs.staged(name))}, table, style)
    elif outputs.wanted(name):
        outputs.at_commit(lambda: _fill(outputs, name, outputs.inputs.parameters, table, style))


def portable(snapshot: str | None, layer_path: Path | None) -> str | None:
    """Relative to the layer's folder, so that the two can move together."""
    if snapshot and layer_path and not snapshot.startswith(QgsProcessingUtils.tempFolder()):
        return relative_to(snapshot, layer_path.parent)
    return snapshot


def write_cracks(outputs: Outputs, name: str, cracks: Sequence[Crack], style: Style) -> None:
    if outputs.wanted(name):
        moved = [replace(c, snapshot=portable(c.snapshot, outputs.files.get(name))) for c in cracks]
        write(outputs, name, table_of(Crack, moved), style)


def write_segments(
    outputs: Outputs, segments: Sequence[Segment], roads: tuple[Source, Rows] | None, style: Style
) -> None:
    table = table_of(Segment, segments)
    if roads:
        source, rows = roads
        own = (
            None if segment.road is None else rows.attributes[segment.road] for segment in segments
        )
        table = with_attributes(table, source, own, "road_")
    write(outputs, "SEGMENTS", table, style)
