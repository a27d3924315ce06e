"""The page on which an engineer checks the findings one by one, with a key for each decision."""

from __future__ import annotations

from functools import partial
from typing import Any

from qgis.core import QgsPointXY, QgsRectangle
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtWidgets import QComboBox, QHBoxLayout, QLabel, QSlider, QVBoxLayout, QWidget

from ..core.errors import InputError
from ..core.language import tr
from ..core.records import Block
from ..core.town import looking
from ..core.town.review import block_caption, caption
from ..processing.reading import layer_file
from .crack_queue import CrackQueue
from .footage import Footage
from .panel import CLICK_PX, Panel, class_choices, row_of, severity_choices
from .picture import Picture
from .project_layers import companion, record_of
from .ratings import update_ratings
from .record_queue import RecordQueue

_SCRUB_TENTHS = 50
_SCRUB_PAUSE_MS = 40


class CrackReview(Panel):
    def __init__(self, iface: Any, dock: QWidget) -> None:
        super().__init__(iface, dock)
        self.queue: CrackQueue | None = None
        self.footage, self._crack_in_view = Footage(None, self), False
        self._place: tuple[float, float] | None = None
        self.order, self.kind, self.severity = QComboBox(), QComboBox(), QComboBox()
        self.picture, self.slider = Picture(), QSlider(Qt.Orientation.Horizontal)
        self._scrubbing = QTimer(self)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.order.addItems([tr("Least confident first"), tr("Worst first")])
        for box, choices in ((self.kind, class_choices()), (self.severity, severity_choices())):
            for title, _, value in choices:
                box.addItem(title, value)
        self.slider.setRange(-_SCRUB_TENTHS, _SCRUB_TENTHS)
        self.slider.setPageStep(2)
        self._for_record = [
            self.button(tr("Note"), "N", self.write_note),
            self.button(tr("Rate the block"), "B", self.rate_block),
        ]
        self._for_layers = [
            self.button(tr("Update ratings"), "", self.update_ratings),
            self.button(tr("Save edits"), "", self.save),
        ]
        rows = [
            [self.order],
            [self.caption],
            [self.block],
            [QLabel(tr("Video")), self.slider],
            [
                self.button("◀", "Left", partial(self.step, -1)),
                self.button(tr("Confirm"), "C", partial(self.judge, "confirmed")),
                self.button(tr("Reject"), "R", partial(self.judge, "rejected")),
                self.button(tr("Repaired"), "P", partial(self.judge, "repaired")),
                self.button("▶", "Right", partial(self.step, 1)),
            ],
            [self.kind, self.severity, self.button(tr("Undo"), "Z", self.undo)],
            [self.button(tr("Add a defect"), "A", self.start_adding), self.road_button()],
            [*self._for_record, *self._for_layers],
        ]
        self.keys["Esc"] = self.show_crack
        controls, page = QVBoxLayout(), QHBoxLayout(self)
        for widgets in rows:
            controls.addLayout(row_of(widgets))
        controls.addStretch()
        page.addWidget(self.picture, 1)
        page.addLayout(controls)

    def _connect(self) -> None:
        self.on(self.order.activated, lambda _: self.open(self.queue and self.queue.layer))
        self.on(self.kind.activated, lambda _: self.change({"kind": self.kind.currentData()}))
        self.on(
            self.severity.activated,
            lambda _: self.change({"severity": self.severity.currentData()}),
        )
        self.on(self.picture.boxed, self.add_defect)
        self.on(self._scrubbing.timeout, self.show_frame)
        self._scrubbing.setSingleShot(True)
        self.slider.valueChanged.connect(lambda: self._scrubbing.start(_SCRUB_PAUSE_MS))

    def open(self, layer: Any) -> None:
        self.queue = None
        record, worst_first = record_of(layer), self.order.currentIndex() == 1
        for button in (*self._for_record, *self._for_layers):
            button.setVisible((button in self._for_record) == bool(record or not layer))
        if layer:
            self.queue = (
                RecordQueue(layer, worst_first, record)
                if record
                else CrackQueue(layer, worst_first)
            )
            self.footage = Footage(layer_file(layer), self)
        self.show_crack()

    def follow_save(self) -> None:
        if self.queue:
            self.queue.follow_save()
            self.show_crack()

    def _rewind(self) -> None:
        self.picture.drawing = False
        self.slider.setValue(0)
        self._scrubbing.stop()

    def _block(self) -> Block | None:
        if isinstance(self.queue, RecordQueue) and self._place:
            return looking.block_at(self.queue.record, *self._place)
        return None

    def _look_at(self, place: tuple[float, float] | None) -> None:
        self._place = place
        block = self._block()
        self.block.setText(block_caption(block) if block else "")

    def _show_choices(self, values: dict[str, Any]) -> None:
        if "kind" in values:
            self.kind.setCurrentIndex(self.kind.findData(values["kind"]))
        if "severity" in values:
            self.severity.setCurrentIndex(max(0, self.severity.findData(values["severity"])))

    def show_crack(self) -> None:
        crack = self.queue.crack() if self.queue else None
        self._rewind()
        self._crack_in_view = crack is not None
        if not (self.queue and crack):
            self.picture.present(
                QImage(), tr("No crack to show. Open a record, and add drives to it.")
            )
            self.caption.clear()
            self._look_at(None)
            return
        self.footage.go_to_crack(crack)
        self._look_at((crack.lon, crack.lat))
        self.picture.present(
            QImage(crack.snapshot) if crack.snapshot else QImage(), tr("No photograph")
        )
        self.caption.setText(f"{self.queue.position + 1} / {len(self.queue.ids)}: {caption(crack)}")
        self._show_choices(vars(crack))
        self.queue.layer.selectByIds([self.queue.ids[self.queue.position]])
        self.centre_map(crack.lon, crack.lat)

    def step(self, steps: int) -> None:
        """From a clicked road or a drawing, it only returns to the crack."""
        if self.queue and self.queue.ids:
            self.queue.move(steps * self._crack_in_view)
            self.show_crack()

    def change(self, values: dict[str, Any]) -> None:
        """While a defect is being added, the class and the severity are for that one."""
        if self.picture.drawing:
            self._show_choices(values)
        elif self.queue and self._crack_in_view:
            self.queue.change(values)
            self.show_crack()

    def judge(self, status: str) -> None:
        if self.queue and self._crack_in_view:
            self.queue.change({"status": status})
        self.step(1)

    def undo(self) -> None:
        if self.queue and not self.picture.drawing:
            self.queue.undo()
        self.show_crack()

    def _reviewing(self) -> CrackQueue:
        if self.queue is None:
            raise InputError(tr("Open a record first."))
        return self.queue

    def write_note(self) -> None:
        if (crack := self._reviewing().crack()) and self._crack_in_view:
            self.ask_note(crack)

    def rate_block(self) -> None:
        self.ask_rating(record_of(self.queue and self.queue.layer), self._block())
        self._look_at(self._place)

    def show_frame(self) -> None:
        self.picture.present(self.footage.image(self.slider.value() / 10))

    def show_road(self, point: QgsPointXY) -> None:
        """A block that was never filmed can be rated all the same."""
        self._crack_in_view = False
        self._rewind()
        self._look_at(self.lonlat_of(point))
        self.picture.present(QImage(), tr("No photograph"))
        self.caption.clear()
        self.footage.video = None
        reach = 2 * CLICK_PX * self.canvas.mapUnitsPerPixel()
        around = QgsRectangle.fromCenterAndSize(point, reach, reach)
        crs = self.canvas.mapSettings().destinationCrs()
        self.footage.go_to_place(self._reviewing().coverage(), around, crs)
        self.show_frame()
        self.caption.setText(tr("The road at {time:.1f} s of the video.", time=self.footage.time_s))

    def start_adding(self) -> None:
        self.show_frame()
        self.picture.drawing, self._crack_in_view = True, False
        self.kind.setCurrentIndex(max(0, self.kind.currentIndex()))
        self._show_choices({"severity": None})
        self.caption.setText(
            tr("Choose the class and the severity, then drag a box round the defect. Esc cancels.")
        )

    def add_defect(self, box: list[float]) -> None:
        queue = self._reviewing()
        kind, folder = self.kind.currentData(), queue.snapshot_folder()
        crack = self.footage.defect(queue.coverage(), kind, box, folder)
        crack.severity = self.severity.currentData()
        queue.add(crack)
        self.show_crack()

    def update_ratings(self) -> None:
        queue = self._reviewing()
        update_ratings(queue.layer, queue.coverage(), queue.of_same_survey("SEGMENTS"))
        self.iface.messageBar().pushSuccess(
            "PaveTrace", tr("The ratings are updated. Save edits to keep them.")
        )

    def save(self) -> None:
        cracks = self._reviewing().layer
        for layer in (cracks, companion(cracks, "SEGMENTS")):
            if layer and layer.isEditable() and not layer.commitChanges():
                raise InputError(" ".join(layer.commitErrors()))
