"""Maps on a page, with street names and the project's background."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import shapely
from qgis.core import (
    Qgis,
    QgsCategorizedSymbolRenderer,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsFeature,
    QgsLayoutItemMap,
    QgsLayoutItemScaleBar,
    QgsNullSymbolRenderer,
    QgsPalLayerSettings,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)

from ...core.language import tr
from ...core.planning.results import Job
from ...core.publishing.places import street_of
from ...core.publishing.work_colours import work_colour
from ...core.records import Segment
from ...core.town.format import is_record
from ...core.units import units
from .. import styles
from ..reading import layer_file
from ..schema import WGS84
from ..styles import line
from ..writing import geometries
from .pages import LEFT, WIDTH, Pages, shortened, text_format

# A layer with any of these is a result of ours, which would hide the report's own lines.
_OUR_FIELDS = {"pci_est", "snapshot", "valid", "funded", "pci_change", "defect_id"}
# With more lines than this, they are drawn thinner.
_CROWDED = 500
# About as many as can be read on a page.
_MOST_NAMES = 60


def background(project: Any) -> list[Any]:
    """The project's own layers that are switched on, topmost first."""

    def is_ours(layer: Any) -> bool:
        names = layer.fields().names() if isinstance(layer, QgsVectorLayer) else ()
        return not _OUR_FIELDS.isdisjoint(names) or is_record(layer_file(layer))

    root = project.layerTreeRoot() if project else None
    shown = [each for each in root.layerOrder() if each in root.checkedLayers()] if root else []
    return [
        layer for layer in shown if layer.isValid() and layer.isSpatial() and not is_ours(layer)
    ]


def memory_layer(kind: str, fields: Sequence[str], rows: Iterable[tuple[Any, list]]) -> Any:
    """Of Shapely geometries, with text fields."""
    columns = "".join(f"&field={name}:string(0)" for name in fields)
    layer, rows = QgsVectorLayer(f"{kind}?crs=EPSG:4326{columns}", kind, "memory"), list(rows)
    features = []
    for geometry, (_, values) in zip(geometries([shape for shape, _ in rows]), rows):
        if kind.startswith("Multi"):
            geometry.convertToMultiType()
        features.append(QgsFeature())
        features[-1].setGeometry(geometry)
        features[-1].setAttributes(values)
    layer.dataProvider().addFeatures(features)
    return layer


def write_labels(layer: Any, field: str, along_lines: bool) -> None:
    names, look = QgsPalLayerSettings(), text_format(7, not along_lines)
    look.buffer().setEnabled(True)
    look.buffer().setSize(0.7)
    names.fieldName, names.dist = field, 1.5
    names.setFormat(look)
    names.obstacleSettings().setIsObstacle(False)
    if along_lines:
        names.placement = Qgis.LabelPlacement.Line
        names.lineSettings().setPlacementFlags(
            Qgis.LabelLinePlacementFlag.AboveLine | Qgis.LabelLinePlacementFlag.MapOrientation
        )
    layer.setLabeling(QgsVectorLayerSimpleLabeling(names))
    layer.setLabelsEnabled(True)


def names_layer(segments: Sequence[Segment]) -> Any:
    """The names of the longest streets, each on one line. A mere number is no name."""
    lines: dict[str, list] = defaultdict(list)
    for segment in (each for each in segments if not street_of(each).isdigit()):
        lines[street_of(segment)] += list(shapely.get_parts(segment.line))
    longest = [
        (
            max(
                shapely.get_parts(shapely.line_merge(shapely.multilinestrings(parts))),
                key=shapely.length,
            ),
            [name],
        )
        for name, parts in lines.items()
    ]
    longest.sort(key=lambda row: -row[0].length)
    layer = memory_layer("LineString", ["street"], longest[:_MOST_NAMES])
    layer.setRenderer(QgsNullSymbolRenderer())
    write_labels(layer, "street", along_lines=True)
    return layer


def condition_layer(segments: Sequence[Segment]) -> Any:
    ordered = sorted(segments, key=lambda segment: segment.pci_est is not None)
    layer = memory_layer(
        "MultiLineString", ["condition"], ((s.line, [s.condition]) for s in ordered)
    )
    styles.segments(layer, 0.7 if len(segments) < _CROWDED else 0.25)
    return layer


def street_layer(segments: Sequence[Segment]) -> Any:
    layer = memory_layer("MultiLineString", [], ((segment.line, []) for segment in segments))
    layer.setRenderer(QgsSingleSymbolRenderer(line("#bdbdbd", 0.4)))
    return layer


def works_layer(groups: Mapping[str, Sequence[Job]]) -> Any:
    """The first group is on top."""
    rows = [(job.line, [name]) for name in reversed(list(groups)) for job in groups[name]]
    layer = memory_layer("MultiLineString", ["name"], rows)
    width_mm = 1.8 if len(rows) < _CROWDED else 0.7
    categories = [
        QgsRendererCategory(name, line(work_colour(index), width_mm), name)
        for index, name in enumerate(groups)
    ]
    layer.setRenderer(QgsCategorizedSymbolRenderer("name", categories))
    return layer


def _credits(layers: Sequence[Any]) -> str:
    credits = (
        text
        for layer in layers
        for text in (layer.serverProperties().attribution(), *layer.metadata().rights())
    )
    return shortened("; ".join(dict.fromkeys(filter(None, credits))), 130)


def add_map(pages: Pages, layers: Sequence[Any], height: float, subject: Any = None) -> None:
    """It shows all of `subject`, or else of the first layer, which is on top."""
    pages.keep.extend(layers)
    whole = (subject or layers[0]).extent()
    crs = QgsCoordinateReferenceSystem.fromProj(
        f"+proj=sterea +lon_0={whole.center().x()} +lat_0={whole.center().y()} +datum=WGS84"
    )
    extent = QgsCoordinateTransform(WGS84, crs, pages.project).transformBoundingBox(whole)
    item = pages.place(QgsLayoutItemMap(pages.layout), LEFT, pages.y, WIDTH, height)
    item.setCrs(crs)
    item.setLayers(list(layers))
    item.setFrameEnabled(True)
    item.zoomToExtent(extent.buffered(0.08 * max(extent.width(), extent.height(), 200)))
    scale = QgsLayoutItemScaleBar(pages.layout)
    scale.setLinkedMap(item)
    scale.setStyle("Line Ticks Up")
    scale.setTextFormat(text_format(8))
    unit = scale.guessUnits()
    if units().us:
        far = unit == Qgis.DistanceUnit.Kilometers
        unit = Qgis.DistanceUnit.Miles if far else Qgis.DistanceUnit.Feet
    scale.applyDefaultSize(unit)
    scale.setNumberOfSegmentsLeft(0)
    scale.setHeight(1.5)
    scale.setBackgroundEnabled(True)
    pages.place(scale, LEFT + 3, pages.y + height - 11, 40, 8)
    pages.label(tr("North is up"), LEFT + WIDTH - 34, pages.y + 2, 33, 8)
    pages.y += height + 1
    if credits := _credits(layers):
        pages.y += pages.label(credits, LEFT, pages.y, WIDTH, 6.5)
    pages.y += 1
