"""The dock in which an engineer checks the findings, one key per decision."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from typing import Any

from qgis.core import QgsCoordinateTransform, QgsPointXY, QgsProject, QgsRectangle
from qgis.gui import QgsMapToolEmitPoint
from qgis.PyQt.QtCore import Qt, QTimer, pyqtSlot
from qgis.PyQt.QtGui import QImage, QKeySequence
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QDockWidget,
    QFormLayout,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QPushButton,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from ..core.defect_classes import CLASSES
from ..core.errors import InputError
from ..core.language import tr
from ..core.publishing.palette import label
from ..core.records import SEVERITIES, Block
from ..core.town.review import block_caption, caption
from ..processing.algorithm import explain
from ..processing.reading import layer_file
from ..processing.schema import WGS84
from .crack_queue import CrackQueue
from .footage import Footage
from .picture import Picture
from .project_layers import companion, record_of, role
from .rating_dialog import RatingDialog
from .ratings import update_ratings
from .record_queue import RecordQueue
from .records import warn

_SCRUB_TENTHS = 50
_CLICK_PX = 12


_CLASS_KEYS = "123456789"


class ReviewDock(QDockWidget):
    def __init__(self, iface: Any) -> None:
        super().__init__(tr("PaveTrace review"), iface.mainWindow())
        self.setObjectName("PaveTraceReview")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._iface, self._canvas = iface, iface.mapCanvas()
        self.queue: CrackQueue | None = None
        self.footage, self._crack_in_view = Footage(None, self), False
        self._place: tuple[float, float] | None = None
        self._keys: dict[str, Callable[[], None]] = {}
        self.records, self.block = QComboBox(), QLabel()
        self.order, self.kind, self.severity = QComboBox(), QComboBox(), QComboBox()
        self.picture, self.caption = Picture(), QLabel()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.map_tool = QgsMapToolEmitPoint(self._canvas)
        self._scrubbing = QTimer(self)
        self._fill_choices()
        self._lay_out()
        self._connect()
        self._guarded(self.list_records)

    def _fill_choices(self) -> None:
        self.order.addItems([tr("Least confident first"), tr("Worst first")])
        for kind, key in zip_longest(CLASSES, _CLASS_KEYS):
            self.kind.addItem(f"{label(kind)} ({key})" if key else label(kind), kind)
            self._keys[key or kind] = partial(self.set_class, kind)
        self.severity.addItem(tr("Severity unknown") + " (U)", None)
        self._keys["U"] = partial(self.decide, {"severity": None}, 0)
        for key, severity in zip("LMH", SEVERITIES):
            self.severity.addItem(f"{label(severity)} ({key})", severity)
            self._keys[key] = partial(self.decide, {"severity": severity}, 0)

    def _button(self, title: str, key: str, action: Callable[[], None]) -> QPushButton:
        button = QPushButton(f"{title} ({key})" if len(key) == 1 else title)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(lambda: self._guarded(action))
        self._keys[key or title] = action
        return button

    def _lay_out(self) -> None:
        self._for_record = [
            self._button(tr("Note"), "N", self.write_note),
            self._button(tr("Rate the block"), "B", self.rate_block),
        ]
        self._for_layers = [
            self._button(tr("Update ratings"), "", self.update_ratings),
            self._button(tr("Save edits"), "", self.save),
        ]
        form = QFormLayout()
        form.addRow(tr("Record"), self.records)
        form.addRow(tr("Order"), self.order)
        rows = [
            [self.picture],
            [self.caption],
            [self.block],
            [QLabel(tr("Video")), self.slider],
            [
                self._button("◀", "Left", partial(self.decide, {}, -1)),
                self._button(tr("Confirm"), "C", partial(self.decide, {"status": "confirmed"}, 1)),
                self._button(tr("Reject"), "R", partial(self.decide, {"status": "rejected"}, 1)),
                self._button(tr("Repaired"), "P", partial(self.decide, {"status": "repaired"}, 1)),
                self._button("▶", "Right", partial(self.decide, {}, 1)),
            ],
            [self.kind, self.severity, self._button(tr("Undo"), "Z", self.undo)],
            [
                self._button(tr("Add a defect"), "A", self.start_adding),
                self._button(
                    tr("Click a road to see it"), "", lambda: self._canvas.setMapTool(self.map_tool)
                ),
            ],
            [*self._for_record, *self._for_layers],
        ]
        column = QVBoxLayout()
        column.addLayout(form)
        for widgets in rows:
            row = QHBoxLayout()
            for widget in widgets:
                row.addWidget(widget)
            column.addLayout(row)
        for text in (self.caption, self.block):
            text.setTextFormat(Qt.TextFormat.PlainText)
            text.setWordWrap(True)
        self.slider.setRange(-_SCRUB_TENTHS, _SCRUB_TENTHS)
        self.slider.setPageStep(2)
        for widget in (self.records, self.order, self.kind, self.severity, self.slider):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(QWidget())
        self.widget().setLayout(column)

    def _connect(self) -> None:
        def on(signal: Any, action: Callable[..., None]) -> None:
            signal.connect(lambda *values: self._guarded(action, *values[:1]))

        QgsProject.instance().layersAdded.connect(self._layers_changed)
        QgsProject.instance().layersRemoved.connect(self._layers_changed)
        on(self.records.activated, lambda _: self.reload())
        on(self.order.activated, lambda _: self.reload())
        on(
            self.kind.activated,
            lambda _: None if self.picture.drawing else self.set_class(self.kind.currentData()),
        )
        on(
            self.severity.activated,
            lambda _: self.decide({"severity": self.severity.currentData()}, 0),
        )
        on(self.picture.boxed, self.add_defect)
        on(self.map_tool.canvasClicked, self.show_road)
        on(self._scrubbing.timeout, self.show_frame)
        self._scrubbing.setSingleShot(True)
        self.slider.valueChanged.connect(lambda: self._scrubbing.start(40))

    def _guarded(self, action: Callable[..., None], *values: Any, focus: bool = True) -> None:
        try:
            action(*values)
        except (InputError, OSError) as error:
            warn(self._iface, explain(error))
        if focus:
            self.setFocus()

    def keyPressEvent(self, event: Any) -> None:
        if action := self._keys.get(QKeySequence(event.key()).toString()):
            self._guarded(action)
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: Any) -> None:
        self._canvas.unsetMapTool(self.map_tool)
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
            self.reload()

    def choose(self, layer: Any) -> None:
        """The record or the survey that a layer is of, if it is of any."""
        for index in range(self.records.count()):
            cracks = QgsProject.instance().mapLayer(self.records.itemData(index))
            same = cracks is layer or (record_of(layer) and record_of(layer) == record_of(cracks))
            if same and index != self.records.currentIndex():
                self.records.setCurrentIndex(index)
                self._guarded(self.reload)

    def reload(self) -> None:
        layer, self.queue = QgsProject.instance().mapLayer(self.records.currentData() or ""), None
        record, worst_first = record_of(layer), self.order.currentIndex() == 1
        for button in (*self._for_record, *self._for_layers):
            button.setVisible((button in self._for_record) == bool(record or not layer))
        if layer:
            for signal in (
                layer.dataSourceChanged,
                layer.subsetStringChanged,
                layer.afterCommitChanges,
            ):
                with suppress(TypeError):  # connected already
                    signal.connect(self._replaced, Qt.ConnectionType.UniqueConnection)
            self.queue = (
                RecordQueue(layer, worst_first, record)
                if record
                else CrackQueue(layer, worst_first)
            )
            self.footage = Footage(layer_file(layer), self)
        self.show_crack()

    @pyqtSlot()
    def _replaced(self) -> None:
        if self.queue and self.sender() is self.queue.layer:
            self._guarded(self.reload)

    @pyqtSlot()
    def _layers_changed(self) -> None:
        self._guarded(self.list_records, focus=False)

    def _rewind(self) -> None:
        self.picture.drawing = False
        self.slider.setValue(0)
        self._scrubbing.stop()

    def _block(self) -> Block | None:
        if isinstance(self.queue, RecordQueue) and self._place:
            return self.queue.block_at(*self._place)
        return None

    def _look_at(self, place: tuple[float, float] | None) -> None:
        self._place = place
        block = self._block()
        self.block.setText(block_caption(block) if block else "")

    def show_crack(self) -> None:
        crack = self.queue.crack() if self.queue else None
        if not (self.queue and crack):
            self.picture.present(
                QImage(), tr("No crack to show. Open a record, and add drives to it.")
            )
            self.caption.clear()
            self._look_at(None)
            return
        self.footage.video, self.footage.clip = crack.video, crack.clip_id
        self.footage.anchor_s = crack.video_s or 0
        self._rewind()
        self._look_at((crack.lon, crack.lat))
        self._crack_in_view = True
        self.picture.present(
            QImage(crack.snapshot) if crack.snapshot else QImage(), tr("No photograph")
        )
        self.caption.setText(f"{self.queue.position + 1} / {len(self.queue.ids)}: {caption(crack)}")
        self.kind.setCurrentIndex(self.kind.findData(crack.kind))
        self.severity.setCurrentIndex(max(0, self.severity.findData(crack.severity)))
        self.queue.layer.selectByIds([self.queue.ids[self.queue.position]])
        to_map = QgsCoordinateTransform(
            WGS84, self._canvas.mapSettings().destinationCrs(), QgsProject.instance()
        )
        self._canvas.setCenter(to_map.transform(QgsPointXY(crack.lon, crack.lat)))
        self._canvas.refresh()

    def decide(self, values: dict[str, Any], steps: int) -> None:
        """Changes the crack in view, then moves on. From a clicked road, it only returns to it."""
        if self.queue and self.queue.ids:
            if values and self._crack_in_view:
                self.queue.change(values)
            self.queue.move(steps * self._crack_in_view)
            self.show_crack()

    def set_class(self, kind: str) -> None:
        if self.picture.drawing:
            self.kind.setCurrentIndex(self.kind.findData(kind))
        elif self.queue and self._crack_in_view:
            self.queue.change({"kind": kind})
            self.show_crack()

    def undo(self) -> None:
        if self.queue:
            self.queue.undo()
            self.show_crack()

    def _reviewing(self) -> CrackQueue:
        if self.queue is None:
            raise InputError(tr("Open a record first."))
        return self.queue

    def write_note(self) -> None:
        if (crack := self._reviewing().crack()) and self._crack_in_view:
            note, given = QInputDialog.getText(
                self, tr("Note"), label(crack.kind), text=crack.note or ""
            )
            self.decide({"note": note.strip() or None} if given else {}, 0)

    def rate_block(self) -> None:
        queue, block = self.queue, self._block()
        if not (isinstance(queue, RecordQueue) and block):
            raise InputError(tr("Click a road of a record first."))
        dialog = RatingDialog(block, self)
        if dialog.exec():
            queue.set_rating(block.block_id, *dialog.rating())
            self._look_at(self._place)

    def show_frame(self) -> None:
        self.picture.present(self.footage.image(self.slider.value() / 10))

    def show_road(self, point: QgsPointXY) -> None:
        """A block that was never filmed can be rated all the same."""
        crs = self._canvas.mapSettings().destinationCrs()
        lon, lat = QgsCoordinateTransform(crs, WGS84, QgsProject.instance()).transform(point)
        self._crack_in_view = False
        self._rewind()
        self._look_at((lon, lat))
        self.picture.present(QImage(), tr("No photograph"))
        self.caption.clear()
        self.footage.video = None
        reach = 2 * _CLICK_PX * self._canvas.mapUnitsPerPixel()
        around = QgsRectangle.fromCenterAndSize(point, reach, reach)
        self.footage.go_to_place(self._reviewing().coverage(), around, crs)
        self.show_frame()
        self.caption.setText(tr("The road at {time:.1f} s of the video.", time=self.footage.time_s))

    def start_adding(self) -> None:
        self.show_frame()
        self.picture.drawing = True
        self.kind.setCurrentIndex(max(0, self.kind.currentIndex()))
        self.caption.setText(tr("Choose the class, then drag a box round the defect."))

    def add_defect(self, box: list[float]) -> None:
        queue = self._reviewing()
        kind, folder = self.kind.currentData(), queue.snapshot_folder()
        queue.add(self.footage.defect(queue.coverage(), kind, box, folder))
        self.show_crack()

    def update_ratings(self) -> None:
        queue = self._reviewing()
        update_ratings(queue.layer, queue.coverage(), queue.of_same_survey("SEGMENTS"))
        self._iface.messageBar().pushSuccess(
            "PaveTrace", tr("The ratings are updated. Save edits to keep them.")
        )

    def save(self) -> None:
        cracks = self._reviewing().layer
        for layer in (cracks, companion(cracks, "SEGMENTS")):
            if layer and layer.isEditable() and not layer.commitChanges():
                raise InputError(" ".join(layer.commitErrors()))
