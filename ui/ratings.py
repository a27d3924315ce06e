"""Rating a segments layer again after a review, with the roads that it was first rated against."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsApplication,
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProject,
    QgsVectorLayer,
)

from ..core.defects.roadside import put_on_road
from ..core.errors import InputError
from ..core.files import file_name, whereabouts
from ..core.language import tr
from ..core.records import Segment, columns
from ..processing.reading import layer_file
from ..processing.surveying import RATED_WITH
from .crack_queue import source_of
from .project_layers import from_the_top


def _roads_now(source: str, segments: QgsVectorLayer) -> str:
    """The roads' address, though their file may have moved since the rating."""
    if QgsProject.instance().mapLayer(source):
        return source
    path, bar, table = source.partition("|")
    file = layer_file(segments)
    places = list(whereabouts(path, file.parent if file else Path.cwd()))
    places += [
        own for own in map(layer_file, from_the_top()) if own and own.name == file_name(path)
    ]
    if not places:
        raise InputError(
            tr("The roads {name} are not there. Load them, and try again.", name=file_name(path))
        )
    return f"{places[0]}{bar}{table}"


def _unfiltered(layer: QgsVectorLayer) -> QgsVectorLayer:
    if layer.subsetString():
        layer = layer.clone()
        layer.setSubsetString("")
    return layer


def update_ratings(
    cracks: QgsVectorLayer, coverage: QgsVectorLayer, segments: QgsVectorLayer
) -> None:
    """Changes the layer in one undoable edit, since its file is open."""
    if segments.subsetString():
        raise InputError(
            tr("Take the filter off {name}, so that all of it is used.", name=segments.name())
        )
    settings = json.loads(segments.customProperty(RATED_WITH) or "{}")
    if not settings:
        raise InputError(tr("This layer does not say how it was rated. Run Rate roads instead."))
    if "ROADS" in settings:
        settings["ROADS"] = _roads_now(settings["ROADS"], segments)
    context = QgsProcessingContext()
    context.setProject(QgsProject.instance())
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("pavetrace:rateroads")
    parameters: dict[str, Any] = {
        "CRACKS": [cracks],
        "COVERAGE": [_unfiltered(coverage)],
        "SEGMENTS": "memory:",
    }
    try:
        results, _ = algorithm.run(
            parameters | settings, context, QgsProcessingFeedback(), {}, False
        )
    except QgsProcessingException as error:
        raise InputError(str(error)) from error
    if not segments.isEditable() and not segments.startEditing():
        raise InputError(tr("The road condition layer is read-only. Run Rate roads instead."))
    rated = list(context.getMapLayer(results["SEGMENTS"]).getFeatures())
    segments.beginEditCommand(tr("Update ratings"))
    _carry_over(rated, segments)
    segments.endEditCommand()
    segments.triggerRepaint()
    _place_added(cracks, segments)


def _place_added(cracks: QgsVectorLayer, segments: QgsVectorLayer) -> None:
    """Gives a road to the defects that were added on the map, or with no segments loaded."""
    source, names = source_of(cracks), ("road_id", "chainage_m", "side")
    if min(map(source.index, names)) < 0:
        return
    unplaced = list(cracks.getFeatures(QgsFeatureRequest().setFilterExpression("road_id IS NULL")))
    if unplaced and (cracks.isEditable() or cracks.startEditing()):
        roads = source_of(segments).segments().records
        for feature in unplaced:
            for crack in source.cracks(QgsFeatureRequest(feature.id())):
                put_on_road(crack, roads)
                values = {source.index(name): getattr(crack, name) for name in names}
                cracks.changeAttributeValues(feature.id(), values)


def _carry_over(rated: list[Any], segments: QgsVectorLayer) -> None:
    """Only our own fields change, so whatever the user added to the layer stays."""

    def place(feature: Any) -> tuple[float, ...]:
        middle = feature.geometry().boundingBox().center()
        precision = 5 if segments.crs().isGeographic() else 0
        return (
            round(middle.x(), precision),
            round(middle.y(), precision),
            round(feature["length_m"]),
        )

    old = defaultdict(list)
    for feature in segments.getFeatures():
        old[place(feature)].append(feature)
    if any(place(feature) not in old for feature in rated):
        segments.destroyEditCommand()
        raise InputError(
            tr("The roads or the coverage have changed since this rating. Run Rate roads instead.")
        )
    indices = {c.name: source_of(segments).index(c.name) for c in columns(Segment)}
    for feature in rated:
        for was in old[place(feature)]:
            changes = {
                i: feature[name]
                for name, i in indices.items()
                if i >= 0 and feature[name] != was[i]
            }
            if changes:
                segments.changeAttributeValues(was.id(), changes)
