"""Rating a segments layer again after a review, with the roads that it was first rated against."""

import json
from typing import Any

from qgis.core import (
    QgsApplication,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProject,
    QgsVectorLayer,
)

from ..core.errors import InputError
from ..core.language import tr
from ..core.records import Segment
from ..processing.schema import columns
from ..processing.surveying import RATED_WITH


def update_ratings(
    cracks: QgsVectorLayer, coverage: QgsVectorLayer, segments: QgsVectorLayer
) -> None:
    """Changes the layer in one undoable edit, since its file is open."""
    settings = json.loads(segments.customProperty(RATED_WITH) or "{}")
    if not settings:
        raise InputError(tr("This layer does not say how it was rated. Run Rate roads instead."))
    context = QgsProcessingContext()
    context.setProject(QgsProject.instance())
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("pavetrace:rateroads")
    parameters: dict[str, Any] = {"CRACKS": [cracks], "COVERAGE": [coverage], "SEGMENTS": "memory:"}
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


def _carry_over(rated: list[Any], segments: QgsVectorLayer) -> None:
    """Only our own fields change, so whatever the user added to the layer stays."""

    def place(feature: Any) -> tuple[str, float, float, float]:
        middle = feature.geometry().boundingBox().center()
        precision = 5 if segments.crs().isGeographic() else 0
        return (
            feature["road_id"],
            feature["from_m"],
            round(middle.x(), precision),
            round(middle.y(), precision),
        )

    old = {place(feature): feature for feature in segments.getFeatures()}
    if any(place(feature) not in old for feature in rated):
        segments.destroyEditCommand()
        raise InputError(
            tr("The roads or the coverage have changed since this rating. Run Rate roads instead.")
        )
    indices = {c.name: segments.fields().lookupField(c.name) for c in columns(Segment)}
    for feature in rated:
        was = old[place(feature)]
        changes = {
            i: feature[name] for name, i in indices.items() if i >= 0 and feature[name] != was[i]
        }
        if changes:
            segments.changeAttributeValues(was.id(), changes)
