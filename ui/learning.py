"""The buttons that learn from a review, and undo that."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsProject
from qgis.PyQt.QtCore import QObject, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QApplication, QProgressDialog, QPushButton, QWidget

from ..core.errors import Cancelled
from ..core.language import tr
from ..core.progress import Progress
from ..core.reviewing import rescoring
from ..processing import record_layers
from .panel import guarded

_STEPS = 100


class LearningButtons(QObject):
    changed = pyqtSignal()

    def __init__(self, iface: Any, dock: QWidget) -> None:
        super().__init__(dock)
        self._iface, self._dock = iface, dock
        self._record: Path | None = None
        self.learn_button = QPushButton(tr("Learn from the review"))
        self.forget_button = QPushButton(tr("Undo the learning"))
        self.learn_button.clicked.connect(lambda: guarded(iface, self._run, rescoring.learn))
        self.forget_button.clicked.connect(lambda: guarded(iface, self._run, rescoring.forget))

    def open(self, record: Path | None) -> None:
        self._record = record
        self.learn_button.setEnabled(record is not None)
        self.forget_button.setEnabled(bool(record and rescoring.has_learnt(record)))

    def _run(self, work: Callable[[Path, Progress], str]) -> None:
        """Behind a modal dialog, since nothing else may write to the record meanwhile."""
        if self._record is None:
            return
        record_layers.refuse_unsaved(self._record, QgsProject.instance())
        dialog = QProgressDialog(
            tr("Scoring the findings again"), tr("Cancel"), 0, _STEPS, self._dock
        )
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setAutoReset(False)
        dialog.show()

        def cancelled() -> bool:
            QApplication.processEvents()
            return bool(dialog.wasCanceled())

        progress = Progress(
            show=lambda done: dialog.setValue(int(_STEPS * done)), cancelled=cancelled
        )
        try:
            outcome = work(self._record, progress)
        except Cancelled:
            return
        finally:
            dialog.hide()
            dialog.deleteLater()
        record_layers.refresh(self._record, QgsProject.instance())
        self._iface.messageBar().pushMessage(
            "PaveTrace", escape(outcome), Qgis.MessageLevel.Info, 0
        )
        self.changed.emit()
