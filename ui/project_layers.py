"""Which of the project's layers are PaveTrace results, and which of them belong together."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsCoordinateTransform, QgsProject, QgsRectangle, QgsVectorLayer

from ..core.town.format import is_record
from ..processing.inputs import RECORD_TABLES
from ..processing.reading import layer_file
from ..processing.record_layers import table_shown
from ..processing.schema import READERS, WGS84, is_null
from ..processing.surveying import SURVEY_MARK

# In this order, since a plan has a segment's fields too.
_TELLING_FIELDS = {
    "PLAN": "funded",
    "SEGMENTS": "pci_est",
    "CRACKS": "snapshot",
    "COVERAGE": "valid",
}
# A record's tables that have a result's fields, but are not its results.
_WORKINGS = ("observations", "candidates", "decisions")
# About 30 m: a crack may lie this far outside the extent of its roads.
_MARGIN_DEG = 3e-4


def role(layer: Any) -> str | None:
    """The name of the parameter that the layer suits."""
    if not (isinstance(layer, QgsVectorLayer) and layer.isSpatial()):
        return None
    if table_shown(layer) in _WORKINGS and record_of(layer):
        return None
    names = layer.fields().names()
    # A programme's jobs that were not funded have the fields of those that were.
    if {"funded", "mends", "year"} <= set(names) and not any(
        f["funded"] for f in layer.getFeatures()
    ):
        return None
    return next((name for name, field in _TELLING_FIELDS.items() if field in names), None)


def record_of(layer: Any) -> Path | None:
    file = layer_file(layer) if isinstance(layer, QgsVectorLayer) else None
    return file if is_record(file) else None


def from_the_top() -> list[Any]:
    nodes = QgsProject.instance().layerTreeRoot().findLayers()
    return [node.layer() for node in nodes if isinstance(node.layer(), QgsVectorLayer)]


def _days(layer: QgsVectorLayer) -> list[Any]:
    """The first and last day of the survey, if the layer says."""
    index = max(layer.fields().lookupField(name) for name in ("surveyed", "time"))
    ends = layer.minimumAndMaximumValue(index) if index >= 0 else ()
    return [READERS["date"](end) for end in ends if not is_null(end) and end != ""]


def _extent(layer: QgsVectorLayer) -> QgsRectangle:
    to_degrees = QgsCoordinateTransform(layer.crs(), WGS84, QgsProject.instance())
    return to_degrees.transformBoundingBox(layer.extent()).buffered(_MARGIN_DEG)


def _could_belong(layer: QgsVectorLayer, other: QgsVectorLayer) -> bool:
    if "PLAN" not in (role(layer), role(other)) and (record_of(layer) or record_of(other)):
        return record_of(layer) == record_of(other)
    marks = [each.customProperty(SURVEY_MARK) for each in (layer, other)]
    if all(marks):
        return bool(marks[0] == marks[1])
    ours, theirs = _days(layer), _days(other)
    apart = ours and theirs and (ours[0] > theirs[-1] or theirs[0] > ours[-1])
    return not apart and _extent(layer).intersects(_extent(other))


def _beside(layer: QgsVectorLayer, other: QgsVectorLayer) -> bool:
    ours, theirs = layer_file(layer), layer_file(other)
    return bool(ours and theirs and ours.parent == theirs.parent)


def companion(layer: QgsVectorLayer, wanted_role: str) -> QgsVectorLayer | None:
    """The open layer of the same survey in another role, unless there is doubt which it is."""
    rivals = [
        other
        for other in from_the_top()
        if role(other) == role(layer) and layer_file(other) != layer_file(layer)
    ]

    def contested(other: QgsVectorLayer) -> bool:
        claimants = (rival for rival in rivals if _could_belong(rival, other))
        return any(_beside(rival, other) or not _beside(layer, other) for rival in claimants)

    fitting = {
        other.source(): other
        for other in from_the_top()
        if role(other) == wanted_role and _could_belong(layer, other) and not contested(other)
    }.values()
    beside = [other for other in fitting if _beside(layer, other)]
    return next((layers[0] for layers in (list(fitting), beside) if len(layers) == 1), None)


def _in_record(record: Path, table: str) -> str:
    """The open layer's id or, where a filter would hide part of the town, the table's address."""
    for layer in from_the_top():
        if record_of(layer) == record and table_shown(layer) == table and not layer.subsetString():
            return layer.id()
    return f"{record}|layername={table}"


def results_of(active: Any) -> dict[str, str]:
    """By parameter, the layers of one survey or record: the active layer's, else the topmost's."""
    layers = [layer for layer in (active, *from_the_top()) if role(layer) or record_of(layer)]
    anchor = next((layer for layer in layers if role(layer) != "PLAN"), None)
    if anchor is None:
        return {}
    records = filter(None, map(record_of, layers))
    results = {"RECORD": str(record)} if (record := next(records, None)) else {}
    if record := record_of(anchor):
        names = RECORD_TABLES.keys() & _TELLING_FIELDS.keys()
        results |= {name: _in_record(record, RECORD_TABLES[name]) for name in names}
        anchor = QgsProject.instance().mapLayer(results["SEGMENTS"]) or anchor
    for name in _TELLING_FIELDS.keys() - results.keys():
        if found := anchor if role(anchor) == name else companion(anchor, name):
            results[name] = found.id()
    return results
