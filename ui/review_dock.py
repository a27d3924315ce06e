"""The dock in which an engineer checks the findings, one key per decision."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from html import escape
from typing import Any

from qgis.core import QgsCoordinateTransform, QgsPointXY, QgsProject, QgsRectangle
from qgis.gui import QgsMapLayerComboBox, QgsMapToolEmitPoint
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtGui import QImage, QKeySequence
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QDockWidget,
    QFormLayout,
    QHBoxLayout,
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
from ..core.records import SEVERITIES
from ..core.town.review import caption
from ..processing.algorithm import explain
from ..processing.reading import layer_file
from ..processing.schema import WGS84
from .crack_queue import CrackQueue
from .footage import Footage
from .picture import Picture
from .project_layers import role
from .ratings import update_ratings

_SCRUB_TENTHS = 50
_CLICK_PX = 12


def _layer_box(wanted_role: str) -> QgsMapLayerComboBox:
    box = QgsMapLayerComboBox()

    def exclude() -> None:
        layers = QgsProject.instance().mapLayers().values()
        box.setExceptedLayerList([layer for layer in layers if role(layer) != wanted_role])

    exclude()
    box.model().sourceModel().rowsInserted.connect(exclude)
    return box


class ReviewDock(QDockWidget):
    def __init__(self, iface: Any) -> None:
        super().__init__(tr("PaveTrace review"), iface.mainWindow())
        self.setObjectName("PaveTraceReview")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._iface, self._canvas = iface, iface.mapCanvas()
        self.queue: CrackQueue | None = None
        self.footage, self._crack_in_view = Footage(), False
        self._keys: dict[str, Callable[[], None]] = {}
        self.cracks, self.coverage, self.segments = map(
            _layer_box, ("CRACKS", "COVERAGE", "SEGMENTS")
        )
        self.order, self.kind, self.severity = QComboBox(), QComboBox(), QComboBox()
        self.picture, self.caption = Picture(), QLabel()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.map_tool = QgsMapToolEmitPoint(self._canvas)
        self._scrubbing = QTimer(self)
        self._fill_choices()
        self._lay_out()
        self._connect()
        self._guarded(self.reload)

    def _fill_choices(self) -> None:
        self.order.addItems([tr("Least confident first"), tr("Worst first")])
        for number, kind in enumerate(CLASSES, 1):
            self.kind.addItem(f"{label(kind)} ({number})", kind)
            self._keys[str(number)] = partial(self.set_class, kind)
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
        form = QFormLayout()
        form.addRow(tr("Cracks"), self.cracks)
        form.addRow(tr("Coverage"), self.coverage)
        form.addRow(tr("Road condition"), self.segments)
        form.addRow(tr("Order"), self.order)
        rows = [
            [self.picture],
            [self.caption],
            [QLabel(tr("Video")), self.slider],
            [
                self._button("◀", "Left", partial(self.decide, {}, -1)),
                self._button(tr("Confirm"), "C", partial(self.decide, {"status": "confirmed"}, 1)),
                self._button(tr("Reject"), "R", partial(self.decide, {"status": "rejected"}, 1)),
                self._button("▶", "Right", partial(self.decide, {}, 1)),
            ],
            [self.kind, self.severity, self._button(tr("Undo"), "Z", self.undo)],
            [
                self._button(tr("Add a defect"), "A", self.start_adding),
                self._button(
                    tr("Click a road to see it"), "", lambda: self._canvas.setMapTool(self.map_tool)
                ),
            ],
            [
                self._button(tr("Update ratings"), "", self.update_ratings),
                self._button(tr("Save edits"), "", self.save),
            ],
        ]
        column = QVBoxLayout()
        column.addLayout(form)
        for widgets in rows:
            row = QHBoxLayout()
            for widget in widgets:
                row.addWidget(widget)
            column.addLayout(row)
        self.caption.setTextFormat(Qt.TextFormat.PlainText)
        self.caption.setWordWrap(True)
        self.slider.setRange(-_SCRUB_TENTHS, _SCRUB_TENTHS)
        self.slider.setPageStep(2)
        for widget in (
            self.cracks,
            self.coverage,
            self.segments,
            self.order,
            self.kind,
            self.severity,
            self.slider,
        ):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(QWidget())
        self.widget().setLayout(column)

    def _connect(self) -> None:
        def on(signal: Any, action: Callable[..., None]) -> None:
            signal.connect(lambda *values: self._guarded(action, *values[:1]))

        on(self.cracks.layerChanged, lambda _: self.reload())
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

    def _guarded(self, action: Callable[..., None], *values: Any) -> None:
        try:
            action(*values)
        except (InputError, OSError) as error:
            self._iface.messageBar().pushWarning("PaveTrace", escape(explain(error)))
        self.setFocus()

    def keyPressEvent(self, event: Any) -> None:
        if action := self._keys.get(QKeySequence(event.key()).toString()):
            self._guarded(action)
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: Any) -> None:
        self._canvas.unsetMapTool(self.map_tool)
        super().closeEvent(event)

    def reload(self) -> None:
        layer, self.queue = self.cracks.currentLayer(), None
        if layer:
            with suppress(TypeError):  # connected already
                layer.dataSourceChanged.connect(self._replaced, Qt.ConnectionType.UniqueConnection)
            self.queue = CrackQueue(layer, self.order.currentIndex() == 1)
        self.show_crack()

    def _replaced(self) -> None:
        self._guarded(self.reload)

    def _point_video(self, video: str, time_s: float) -> None:
        self.footage.video, self.footage.anchor_s, self.picture.drawing = video, time_s, False
        self.slider.setValue(0)
        self._scrubbing.stop()

    def show_crack(self) -> None:
        crack = self.queue.crack() if self.queue else None
        if not (self.queue and crack):
            self.picture.present(
                QImage(), tr("No crack to show. Run a survey, or load its cracks layer.")
            )
            self.caption.clear()
            return
        self._point_video(crack.video or "", crack.video_s or 0)
        self._crack_in_view = True
        self.picture.present(QImage(crack.snapshot or ""), tr("No photograph"))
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
            self.queue.set_class(kind)
            self.show_crack()

    def undo(self) -> None:
        if self.queue:
            self.queue.undo()
            self.show_crack()

    def save(self) -> None:
        for layer in (self.cracks.currentLayer(), self.segments.currentLayer()):
            if layer and layer.isEditable() and not layer.commitChanges():
                raise InputError(" ".join(layer.commitErrors()))
        self.reload()

    def show_frame(self) -> None:
        file = layer_file(self.cracks.currentLayer())
        self.picture.present(self.footage.image(self.slider.value() / 10, file and file.parent))

    def show_road(self, point: QgsPointXY) -> None:
        reach = 2 * _CLICK_PX * self._canvas.mapUnitsPerPixel()
        around = QgsRectangle.fromCenterAndSize(point, reach, reach)
        self.footage.go_to_place(
            self._needed(self.coverage), around, self._canvas.mapSettings().destinationCrs()
        )
        self._point_video(self.footage.video, self.footage.anchor_s)
        self._crack_in_view = False
        self.show_frame()
        self.caption.setText(tr("The road at {time:.1f} s of the video.", time=self.footage.time_s))

    def start_adding(self) -> None:
        self.show_frame()
        self.picture.drawing = True
        self.kind.setCurrentIndex(max(0, self.kind.currentIndex()))
        self.caption.setText(tr("Choose the class, then drag a box round the defect."))

    def add_defect(self, box: list[float]) -> None:
        if self.queue:
            coverage, folder = self._needed(self.coverage), self.queue.snapshot_folder()
            self.queue.add(self.footage.defect(coverage, self.kind.currentData(), box, folder))
            self.show_crack()

    def update_ratings(self) -> None:
        update_ratings(*map(self._needed, (self.cracks, self.coverage, self.segments)))
        self._iface.messageBar().pushSuccess(
            "PaveTrace", tr("The ratings are updated. Save edits to keep them.")
        )

    @staticmethod
    def _needed(box: QgsMapLayerComboBox) -> Any:
        if box.currentLayer() is None:
            raise InputError(
                tr("Load the survey's cracks, coverage and road condition layers first.")
            )
        return box.currentLayer()
