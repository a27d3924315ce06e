"""What the algorithms that change a record share."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingOutputFile,
    QgsProcessingUtils,
)
from qgis.PyQt.QtCore import QTimer

from ..core.errors import InputError
from ..core.language import tr
from . import record_layers
from .algorithm import Algorithm
from .inputs import Inputs
from .outputs import Outputs
from .reading import layer_file


class _AsStored(QgsProcessingLayerPostProcessorInterface):
    """The toolbox opens every result switched on, and without its stored style."""

    # Python must hold each one until QGIS has called it.
    _waiting: ClassVar[list[_AsStored]] = []

    def __init__(self, layer: record_layers.Unopened) -> None:
        super().__init__()
        self._layer = layer
        self._waiting.append(self)

    def postProcessLayer(self, layer: Any, context: Any, feedback: Any) -> None:
        layer.loadDefaultStyle()
        root, layer_id = context.project().layerTreeRoot(), layer.id()

        def switch() -> None:
            if node := root.findLayer(layer_id):
                node.setItemVisibilityChecked(self._layer.visible)
                node.setExpanded(self._layer.expanded)

        QTimer.singleShot(0, switch)


class RecordAlgorithm(Algorithm):
    GROUP = "record"
    _record: Path | None = None

    def change(self, record: Path, inputs: Inputs) -> dict[str, Any]:
        """Does the work, and returns the values of `counts`."""
        raise NotImplementedError

    def counts(self) -> list[Any]:
        return []

    def figures(self) -> list[Any]:
        return [QgsProcessingOutputFile("RECORD", tr("Record")), *self.counts()]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ..core.town.mosaics import update_mosaics

        record = inputs.record()
        if record.suffix.lower() != ".gpkg":
            raise InputError(tr("A record is a GeoPackage. Give it a name that ends in .gpkg."))
        roads = layer_file(inputs.layer("ROADS"))
        if roads and roads.resolve() == record.resolve():
            raise InputError(
                tr(
                    "Those roads are a layer of the record itself. Leave the roads blank to keep "
                    "its own."
                )
            )
        record_layers.refuse_unsaved(record, inputs.context.project())
        counts = self.change(record, inputs)
        self.committed = True
        update_mosaics(record, inputs.progress.part(1, 1))
        record_layers.dress(record)
        self._record = record
        return counts | {"RECORD": str(record)}

    def postProcessAlgorithm(self, context: Any, feedback: Any) -> dict[str, Any]:
        record, project = self._record, context.project()
        if record and project:
            record_layers.refresh(record, project)
            record_layers.refresh_mosaics(record, project)
            for order, layer in enumerate(reversed(record_layers.not_yet_open(record, project)), 1):
                hints = QgsProcessingUtils.LayerHint
                details = QgsProcessingContext.LayerDetails(
                    layer.title,
                    project,
                    "RECORD",
                    hints.Raster if layer.is_raster else hints.Vector,
                )
                details.forceName, details.groupName = True, record.stem
                details.layerSortKey = order
                details.setPostProcessor(_AsStored(layer))
                context.addLayerToLoadOnCompletion(layer.address, details)
        return super().postProcessAlgorithm(context, feedback)
