"""A small record from the simulated drive that ships with the plugin, built in the background."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QPushButton

from ..core.errors import InputError
from ..core.language import tr
from ..processing.algorithm import explain
from .records import show_record, warn

_SHIPPED = Path(__file__).with_name("sample")
_MARGIN = 1.2


class _Errors(QgsProcessingFeedback):
    last = ""

    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.last = error


class SampleDrive:
    """The files are copied to the profile, where an upgrade of the plugin leaves them alone."""

    def __init__(self, iface: Any, review: Callable[[], None]) -> None:
        self._iface, self._review = iface, review
        self._folder = Path(QgsApplication.qgisSettingsDirPath(), "pavetrace-sample")
        self.record = self._folder / "sample.gpkg"
        self.task: Any = None

    def start(self) -> None:
        """A second time, the record is only opened, with any decisions that were made in it."""
        if self.task:
            return
        if self.record.exists():
            self._show()
            return
        try:
            shutil.copytree(_SHIPPED, self._folder / "drive", dirs_exist_ok=True)
        except OSError as error:
            warn(self._iface, explain(error))
            return
        parameters = json.loads((_SHIPPED / "options.json").read_bytes()) | {
            "RECORD": str(self.record),
            "INPUT": str(self._folder / "drive"),
            "ROADS": str(self._folder / "drive" / "roads.geojson"),
        }
        algorithm = QgsApplication.processingRegistry().algorithmById("pavetrace:adddrives")
        # The task holds neither of these.
        self._context, self._feedback = QgsProcessingContext(), _Errors()
        self.task = QgsProcessingAlgRunnerTask(algorithm, parameters, self._context, self._feedback)
        self.task.executed.connect(self._finished)
        QgsApplication.taskManager().addTask(self.task)
        self._iface.messageBar().pushInfo(
            "PaveTrace", tr("Surveying a simulated drive. It takes about half a minute.")
        )

    def cancel(self) -> None:
        if self.task:
            self.task.executed.disconnect(self._finished)
            self.task.cancel()
            self.task.waitForFinished()

    def _finished(self, succeeded: bool, _: object) -> None:
        self.task = None
        if succeeded:
            self._show()
        else:
            warn(
                self._iface, self._feedback.last or tr("Cancelled. Earlier results are untouched.")
            )

    def _zoom(self) -> None:
        roads = QgsVectorLayer(f"{self.record}|layername=blocks")
        canvas = self._iface.mapCanvas()
        canvas.setExtent(canvas.mapSettings().layerExtentToOutputExtent(roads, roads.extent()))
        canvas.zoomByFactor(_MARGIN)

    def _show(self) -> None:
        try:
            show_record(self.record)
        except (InputError, OSError) as error:
            warn(self._iface, explain(error))
            return
        # QGIS gives an empty project its first layer's CRS and extent, a moment later.
        QTimer.singleShot(0, self._zoom)
        bar = self._iface.messageBar()
        advice = tr(
            "This record is of a simulated drive. Review its cracks, then plan and report from the "
            "PaveTrace menu. It is saved as {path}",
            path=self.record,
        )
        message = bar.createMessage("PaveTrace", escape(advice))
        button = QPushButton(tr("Review cracks"))
        button.clicked.connect(lambda: self._review())
        message.layout().addWidget(button)
        bar.pushWidget(message, Qgis.MessageLevel.Success, 0)
