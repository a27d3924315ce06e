"""Records in the project: opening one, and following the edits that are saved to it."""

from __future__ import annotations

from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from qgis.core import QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSlot

from .. import libraries
from ..core.errors import InputError
from ..core.language import tr
from ..core.progress import Progress
from ..core.town.format import is_record
from ..processing import record_layers
from ..processing.algorithm import explain
from .project_layers import record_of


def warn(iface: Any, text: str) -> None:
    iface.messageBar().pushWarning("PaveTrace", escape(text))


def show_record(record: Path) -> None:
    if not is_record(record):
        raise InputError(tr("{name} is not a PaveTrace record.", name=record.name))
    project = QgsProject.instance()
    record_layers.dress(record)
    if not (missing := record_layers.not_yet_open(record, project)):
        return
    group = project.layerTreeRoot().insertGroup(0, record.stem)
    for each in missing:
        layer = (QgsRasterLayer if each.is_raster else QgsVectorLayer)(each.address, each.title)
        node = group.addLayer(project.addMapLayer(layer, False))
        node.setItemVisibilityChecked(each.visible)
        node.setExpanded(each.expanded)


class EditWatcher(QObject):
    """Rates a block again as soon as an edit of the attribute table is saved."""

    def __init__(self, iface: Any) -> None:
        super().__init__(iface.mainWindow())
        self._iface = iface
        self._due: set[Path] = set()
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._take_in)
        QgsProject.instance().layerWasAdded.connect(self._watch)
        for layer in QgsProject.instance().mapLayers().values():
            self._watch(layer)

    def _watch(self, layer: Any) -> None:
        if record := record_of(layer):
            layer.afterCommitChanges.connect(self._saved)
            self._soon(record)  # it may have been edited in the field since it was last open

    @pyqtSlot()
    def _saved(self) -> None:
        if record := record_of(self.sender()):
            self._soon(record)

    def _soon(self, record: Path) -> None:
        """Once QGIS has finished with the file."""
        self._due.add(record)
        self._timer.start(0)

    def _take_in(self) -> None:
        while self._due and not libraries.missing():
            from ..core.town.record import take_in_edits

            record = self._due.pop()
            try:
                if take_in_edits(record, Progress(warn=partial(warn, self._iface))):
                    record_layers.refresh(record, QgsProject.instance())
            except (InputError, OSError) as error:
                warn(self._iface, explain(error))
