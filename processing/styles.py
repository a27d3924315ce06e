"""How the layers look, stored with them so that they open styled however they were made."""

from collections.abc import Callable, Container
from typing import Any

from qgis.core import (
    Qgis,
    QgsBilinearRasterResampler,
    QgsCategorizedSymbolRenderer,
    QgsEditorWidgetSetup,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsRasterLayer,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)

from ..core.defect_classes import BY_LENGTH, CLASSES, KINDS
from ..core.language import tr
from ..core.publishing.field_titles import field_titles
from ..core.publishing.palette import CONDITION_COLOURS, label
from ..core.records import SEVERITIES, STATUSES
from ..core.units import units

_FOR_THE_PROGRAM = (
    "box",
    "camera_model",
    "clip_defects",
    "found_severity",
    "merged_in",
    "features",
)
_WIDTHS_MM = {"good": 1.6, "fair": 2.6, "poor": 3.6}
# The map scales at which layers come and go. At the last, a rating's line would hide the lane.
_POINTS_FROM_SCALE, _MOSAIC_FROM_SCALE, _RATINGS_TO_SCALE = 10_000, 750, 300
_COUNTED_CLASS = """if("status" in ('rejected', 'repaired') or "count" = 0, 'uncounted', "class")"""
_FOLDER = "file_path(decode_uri(@layer, 'path'))"
_IS_ABSOLUTE = "substr(snapshot, 1, 1) in ('/', char(92)) or substr(snapshot, 2, 1) = ':'"
_PATH = f"if({_IS_ABSOLUTE}, snapshot, {_FOLDER} || '/' || snapshot)"
_UNSAFE = "array('%', char(92), '#', '?', char(34), '&', '<')"
_URL = f"replace({_PATH}, {_UNSAFE}, array('%25', '/', '%23', '%3F', '%22', '%26', '%3C'))"
_MAP_TIP = f"""
<b>[% replace("class", array('&', '<'), array('&amp;', '&lt;')) %]</b> x[% to_int("count") %]
[% SIZE %]<br>
<img width="420" height="252" src="file:///[% regexp_replace({_URL}, '^/', '') %]">
"""


def line(colour: str, width_mm: float, dashed: bool = False) -> QgsLineSymbol:
    look = {"line_style": "dash" if dashed else "solid", "capstyle": "flat", "joinstyle": "round"}
    return QgsLineSymbol.createSimple({"color": colour, "width": str(width_mm)} | look)


def _marker(name: str, colour: str, size_mm: float) -> QgsMarkerSymbol:
    edge = {"outline_color": "#202020", "outline_width": "0.25"}
    return QgsMarkerSymbol.createSimple(
        {"name": name, "color": colour, "size": str(size_mm)} | edge
    )


def _categorise(layer: QgsVectorLayer, expression: str, looks: list[tuple[Any, Any, str]]) -> None:
    layer.setRenderer(
        QgsCategorizedSymbolRenderer(expression, [QgsRendererCategory(*look) for look in looks])
    )


def _widget(layer: QgsVectorLayer, field: str, kind: str, settings: dict[str, Any]) -> None:
    layer.setEditorWidgetSetup(
        layer.fields().lookupField(field), QgsEditorWidgetSetup(kind, settings)
    )


def cracks(layer: QgsVectorLayer) -> None:
    looks = [
        (row.name, _marker(row.symbol, row.colour, 2.8), row.title()) for row in CLASSES.values()
    ]
    looks.append(
        ("uncounted", _marker("cross2", "#808080", 2), tr("Rejected, repaired or not counted"))
    )
    _categorise(layer, _COUNTED_CLASS, looks)
    sizes = {"length_m": units().length, "area_m2": units().defect_area}
    shown = (f"round({name} / {unit.size}, 1) || ' {unit.symbol}'" for name, unit in sizes.items())
    layer.setMapTipTemplate(_MAP_TIP.replace("SIZE", f"coalesce({', '.join(shown)}, '')"))
    layer.setDisplayExpression('"class"')
    root = {"propertyRootPath": {"active": True, "expression": _FOLDER, "type": 3}}
    picture = {
        "DocumentViewer": 1,
        "DocumentViewerWidth": 480,
        "DocumentViewerHeight": 288,
        "RelativeStorage": 2,
    }
    collection = {"name": "", "properties": root, "type": "collection"}
    _widget(
        layer,
        "snapshot",
        "ExternalResource",
        picture | {"FileWidget": True, "PropertyCollection": collection},
    )
    for field, values in (("class", CLASSES), ("status", STATUSES), ("severity", SEVERITIES)):
        _widget(layer, field, "ValueMap", {"map": [{label(value): value} for value in values]})
    _widget(layer, "note", "TextEdit", {"IsMultiline": True})


def _seen_between(layer: Any, farthest: float, nearest: float = 0) -> None:
    layer.setScaleBasedVisibility(True)
    layer.setMinimumScale(farthest)
    layer.setMaximumScale(nearest)


def on_the_map(style: Callable[[QgsVectorLayer], None]) -> Callable[[QgsVectorLayer], None]:
    """Zoomed out a survey shows its ratings, closer its points, and closest the road itself."""

    def by_scale(layer: QgsVectorLayer) -> None:
        style(layer)
        if layer.geometryType() == Qgis.GeometryType.Point:
            _seen_between(layer, _POINTS_FROM_SCALE)
        else:
            _seen_between(layer, 0, _RATINGS_TO_SCALE)

    return by_scale


def mosaic(layer: QgsRasterLayer) -> None:
    _seen_between(layer, _MOSAIC_FROM_SCALE)
    layer.resampleFilter().setZoomedInResampler(QgsBilinearRasterResampler())
    layer.resampleFilter().setZoomedOutResampler(QgsBilinearRasterResampler())


def _shapes(layer: QgsVectorLayer, symbol: Callable[[str], Any], by_length: bool) -> None:
    """Any class may turn up, as a review can change it. The legend names the usual ones."""
    rows = sorted(CLASSES.values(), key=lambda row: (row.name in BY_LENGTH) != by_length)
    looks = [(row.name, symbol(row.colour), row.title()) for row in rows if row.name in KINDS]
    _categorise(layer, _COUNTED_CLASS, [*looks, ("", symbol("#808080"), tr("Other"))])
    name_fields(layer)
    _seen_between(layer, _MOSAIC_FROM_SCALE)


def crack_lines(layer: QgsVectorLayer) -> None:
    _shapes(layer, lambda colour: line(colour, 0.35), by_length=True)


def crack_areas(layer: QgsVectorLayer) -> None:
    def outline(colour: str) -> QgsFillSymbol:
        return QgsFillSymbol.createSimple(
            {"style": "no", "outline_color": colour, "outline_width": "0.5"}
        )

    _shapes(layer, outline, by_length=False)


def segments(layer: QgsVectorLayer, thickness: float = 1) -> None:
    looks = [
        (
            name,
            line(colour, thickness * _WIDTHS_MM.get(name, 0.6), name == "excluded"),
            label(name),
        )
        for name, colour in CONDITION_COLOURS.items()
    ]
    _categorise(layer, "condition", looks)


def blocks(layer: QgsVectorLayer) -> None:
    segments(layer)
    layer.setDisplayExpression(
        "coalesce(street, road_id) || ' (' || concat(from_street, ' – ', to_street) || ')'"
    )
    _widget(layer, "pci_set", "Range", {"Min": 0, "Max": 100, "Precision": 0, "AllowNull": True})
    names = QgsPalLayerSettings()
    names.fieldName, names.placement = "street", Qgis.LabelPlacement.Line
    names.dist = 4
    names.lineSettings().setMergeLines(True)
    names.lineSettings().setPlacementFlags(
        Qgis.LabelLinePlacementFlag.AboveLine | Qgis.LabelLinePlacementFlag.MapOrientation
    )
    layer.setLabeling(QgsVectorLayerSimpleLabeling(names))
    layer.setLabelsEnabled(True)


def to_drive(layer: QgsVectorLayer) -> None:
    """Arrowheads beside the street, so that both of its directions show."""
    head = QgsMarkerSymbol.createSimple(
        {"name": "arrowhead", "outline_color": "#0072b2", "outline_width": "0.4", "size": "2.2"}
    )
    arrows = QgsMarkerLineSymbolLayer(True, 12)
    arrows.setSubSymbol(head)
    arrows.setOffset(2.6)
    arrows.setOffsetAlongLine(4)
    layer.setRenderer(QgsSingleSymbolRenderer(QgsLineSymbol([arrows])))
    layer.setDisplayExpression("coalesce(street, road_id)")


def drives(layer: QgsVectorLayer) -> None:
    layer.setRenderer(QgsSingleSymbolRenderer(line("#009e73", 0.4)))
    layer.setDisplayExpression('"name"')


def name_fields(layer: QgsVectorLayer) -> None:
    titles = field_titles()
    for index, name in enumerate(layer.fields().names()):
        if name in _FOR_THE_PROGRAM:
            _widget(layer, name, "Hidden", {})
        elif name in titles:
            layer.setFieldAlias(index, titles[name])


def lock_fields(layer: QgsVectorLayer, but: Container[str]) -> None:
    """A form offers only what a record would keep."""
    form, ours = layer.editFormConfig(), field_titles()
    for index, name in enumerate(layer.fields().names()):
        form.setReadOnly(index, name not in but and (name in ours or name == "fid"))
    layer.setEditFormConfig(form)


def coverage(layer: QgsVectorLayer) -> None:
    looks = [
        (1, line("#404040", 0.3), tr("Seen well")),
        (0, line("#cc79a7", 0.8, True), tr("Not seen well")),
    ]
    _categorise(layer, 'if("valid", 1, 0)', looks)


def changes(layer: QgsVectorLayer) -> None:
    symbols = {
        "worse": line(CONDITION_COLOURS["poor"], 2.4),
        "same": line("#808080", 1.2),
        "better": line(CONDITION_COLOURS["good"], 1.9),
        "unseen_before": line("#009e73", 0.7, True),
        "unseen_after": line("#e69f00", 0.7, True),
        "unseen": line(CONDITION_COLOURS["unsurveyed"], 0.5),
    }
    _categorise(layer, "change", [(name, symbol, label(name)) for name, symbol in symbols.items()])


def store(layer: QgsVectorLayer) -> bool:
    """Inside a GeoPackage, or as a .qml beside any other file."""
    if layer.providerType() != "ogr":
        return True
    if layer.storageType() != "GPKG":
        return layer.saveNamedStyle(layer.styleURI())[1]
    # QGIS 3.44 deprecates the only form that 3.40 has.
    save = getattr(layer, "saveStyleToDatabaseV2", layer.saveStyleToDatabase)
    save("PaveTrace", "", True, "")
    return layer.listStylesInDatabase()[0] > 0
