"""The dock in which an engineer checks the findings: on strips of road, or one by one."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from qgis.core import QgsProject
from qgis.PyQt.QtCore import QEvent, Qt, pyqtSlot
from qgis.PyQt.QtGui import QKeySequence
from qgis.PyQt.QtWidgets import QComboBox, QDockWidget, QLabel, QTabWidget, QWidget

from ..core.language import tr
from ..core.reviewing.queue import has_screens
from ..processing.reading import layer_file
from .crack_review import CrackReview
from .learning import LearningButtons
from .panel import Panel, guarded, row_of
from .project_layers import record_of, role
from .strip_review import StripReview

_COMMAND_KEYS = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)
# Of the main window. The strip lies along the dock, so the dock is best as wide as the window.
_HEIGHT_SHARE = 0.6


class ReviewDock(QDockWidget):
    def __init__(self, iface: Any) -> None:
        super().__init__(tr("PaveTrace review"), iface.mainWindow())
        self.setObjectName("PaveTraceReview")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._iface = iface
        self.records, self.pages = QComboBox(), QTabWidget()
        self.strips, self.cracks = StripReview(iface, self), CrackReview(iface, self)
        self.learning = LearningButtons(iface, self)
        self._lay_out()
        QgsProject.instance().layersAdded.connect(self._layers_changed)
        QgsProject.instance().layersRemoved.connect(self._layers_changed)
        self.records.activated.connect(lambda: self.page.act(self._start))
        self.pages.currentChanged.connect(lambda: self.page.act(self._open_page))
        self.learning.changed.connect(lambda: self.page.act(self.reload))
        guarded(iface, self.list_records)

    def _lay_out(self) -> None:
        self.pages.addTab(self.strips, tr("Strips"))
        self.pages.addTab(self.cracks, tr("One by one"))
        self.pages.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.records.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        corner = QWidget()
        buttons = self.learning.learn_button, self.learning.forget_button
        corner.setLayout(row_of([QLabel(tr("Record")), self.records, *buttons]))
        corner.layout().setContentsMargins(0, 0, 0, 0)
        self.pages.setCornerWidget(corner)
        self.setWidget(self.pages)

    def join_window(self) -> None:
        window = self._iface.mainWindow()
        self._iface.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self)
        window.resizeDocks([self], [int(_HEIGHT_SHARE * window.height())], Qt.Orientation.Vertical)

    @property
    def page(self) -> Panel:
        return self.pages.currentWidget()

    @property
    def layer(self) -> Any:
        return QgsProject.instance().mapLayer(self.records.currentData() or "")

    def _action_of(self, event: Any) -> Any:
        plain = not event.modifiers() & _COMMAND_KEYS
        return self.page.keys.get(QKeySequence(event.key()).toString()) if plain else None

    def event(self, event: Any) -> bool:
        """Our keys go before QGIS's own shortcuts."""
        if event.type() == QEvent.Type.ShortcutOverride and self._action_of(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: Any) -> None:
        """A key that is held down only browses: it must not vouch for what nobody saw."""
        browsing = event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
        if not (action := self._action_of(event)):
            super().keyPressEvent(event)
        elif browsing or not event.isAutoRepeat():
            self.page.act(action)

    def closeEvent(self, event: Any) -> None:
        self.page.leave()
        super().closeEvent(event)

    def list_records(self) -> None:
        """Records first. A survey's own layers can be reviewed too."""
        chosen = self.records.currentData()
        layers = [
            layer for layer in QgsProject.instance().mapLayers().values() if role(layer) == "CRACKS"
        ]
        self.records.clear()
        for layer in sorted(layers, key=lambda layer: record_of(layer) is None):
            file = layer_file(layer)
            self.records.addItem(
                f"{file.parent.name}/{file.name}" if file else layer.name(), layer.id()
            )
        self.records.setCurrentIndex(max(0, self.records.findData(chosen)))
        if self.records.currentData() != chosen or not layers:
            self._start()

    def choose(self, layer: Any) -> None:
        """The record or the survey that a layer is of, if it is of any."""
        for index in range(self.records.count()):
            cracks = QgsProject.instance().mapLayer(self.records.itemData(index))
            same = cracks is layer or (record_of(layer) and record_of(layer) == record_of(cracks))
            if same and index != self.records.currentIndex():
                self.records.setCurrentIndex(index)
                self.page.act(self._start)
        record = record_of(self.layer)
        if record and not self.pages.isTabEnabled(0) and has_screens(record):
            self.page.act(self.reload)  # drives were added from outside the menu

    def _start(self) -> None:
        if layer := self.layer:
            for signal, slot in (
                (layer.dataSourceChanged, self._replaced),
                (layer.subsetStringChanged, self._replaced),
                (layer.afterCommitChanges, self._saved),
            ):
                with suppress(TypeError):  # connected already
                    signal.connect(slot, Qt.ConnectionType.UniqueConnection)
        self._offer_pages(prefer_strips=True)

    def reload(self) -> None:
        """After the layers have changed. A record's first strips are shown at once."""
        self._offer_pages(prefer_strips=not self.pages.isTabEnabled(0))

    def _offer_pages(self, prefer_strips: bool) -> None:
        record = record_of(self.layer)
        with_strips = bool(record and has_screens(record))
        self.pages.blockSignals(True)
        self.pages.setTabEnabled(0, with_strips)
        if prefer_strips or not with_strips:
            self.pages.setCurrentWidget(self.strips if with_strips else self.cracks)
        self.pages.blockSignals(False)
        self.learning.open(record)
        self._open_page()

    def _open_page(self) -> None:
        """The other page lets go, so that it never undoes what was decided since."""
        other = self.cracks if self.page is self.strips else self.strips
        other.leave()
        other.open(None)
        self.page.open(self.layer)

    @pyqtSlot()
    def _replaced(self) -> None:
        if self.sender() is self.layer:
            guarded(self._iface, self.reload)

    @pyqtSlot()
    def _saved(self) -> None:
        if self.sender() is self.layer:
            guarded(self._iface, self.page.follow_save)

    @pyqtSlot()
    def _layers_changed(self) -> None:
        guarded(self._iface, self.list_records)
