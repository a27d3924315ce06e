"""What the two pages of the review dock share: keys, buttons, the map and the block in view."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from qgis.core import QgsCoordinateTransform, QgsPointXY, QgsProject
from qgis.gui import QgsMapToolEmitPoint
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QHBoxLayout, QInputDialog, QLabel, QPushButton, QWidget

from ..core.defect_classes import CLASSES
from ..core.errors import InputError
from ..core.language import tr
from ..core.publishing.palette import label
from ..core.records import SEVERITIES, Block, Crack
from ..core.town.record import open_record
from ..processing import record_layers
from ..processing.algorithm import explain
from ..processing.schema import WGS84
from .rating_dialog import RatingDialog
from .records import warn

#: How near to a road, on the screen, a click has to be.
CLICK_PX = 12


def class_choices() -> list[tuple[str, str | None, str]]:
    """The title, key and value of each."""
    return [
        (f"{label(kind)} ({key})" if key else label(kind), key, kind)
        for kind, key in zip_longest(CLASSES, "123456789")
    ]


def severity_choices() -> list[tuple[str, str | None, str | None]]:
    known = [(f"{label(level)} ({key})", key, level) for key, level in zip("LMH", SEVERITIES)]
    return [(tr("Severity unknown") + " (U)", "U", None), *known]


def plain_label() -> QLabel:
    text = QLabel()
    text.setTextFormat(Qt.TextFormat.PlainText)
    text.setWordWrap(True)
    return text


def row_of(widgets: Iterable[QWidget]) -> QHBoxLayout:
    """None of them takes the keys away from the dock."""
    row = QHBoxLayout()
    for widget in widgets:
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row.addWidget(widget)
    return row


def guarded(iface: Any, action: Callable[..., None], *values: Any) -> None:
    try:
        action(*values)
    except (InputError, OSError) as error:
        warn(iface, explain(error))


class Panel(QWidget):
    """`keys` has an action for the name of each key. `dock` is what keeps the keyboard."""

    def __init__(self, iface: Any, dock: QWidget) -> None:
        super().__init__()
        self.iface, self.canvas, self._dock = iface, iface.mapCanvas(), dock
        self.caption, self.block = plain_label(), plain_label()
        self.keys: dict[str, Callable[[], None]] = {}
        for name, choices in (("kind", class_choices()), ("severity", severity_choices())):
            self.keys |= {key: partial(self.change, {name: v}) for _, key, v in choices if key}
        self.map_tool = QgsMapToolEmitPoint(self.canvas)
        self.on(self.map_tool.canvasClicked, self.show_road)

    def open(self, layer: Any) -> None:
        """Starts on a cracks layer, or on none."""
        raise NotImplementedError

    def follow_save(self) -> None:
        """Edits of that layer were saved."""
        raise NotImplementedError

    def change(self, values: dict[str, Any]) -> None:
        """Of the defect in view, by the names of a `Crack`'s fields."""
        raise NotImplementedError

    def show_road(self, point: QgsPointXY) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        self.canvas.unsetMapTool(self.map_tool)

    def act(self, action: Callable[..., None], *values: Any) -> None:
        guarded(self.iface, action, *values)
        self._dock.setFocus()

    def on(self, signal: Any, action: Callable[..., None]) -> None:
        """The action is given the signal's first value, if it has one."""
        signal.connect(lambda *values: self.act(action, *values[:1]))

    def button(self, title: str, key: str, action: Callable[[], None]) -> QPushButton:
        button = QPushButton(f"{title} ({key})" if len(key) == 1 else title)
        button.clicked.connect(lambda: self.act(action))
        if key:
            self.keys[key] = action
        return button

    def road_button(self) -> QPushButton:
        return self.button(
            tr("Click a road to see it"), "", lambda: self.canvas.setMapTool(self.map_tool)
        )

    def to_map(self) -> QgsCoordinateTransform:
        crs = self.canvas.mapSettings().destinationCrs()
        return QgsCoordinateTransform(WGS84, crs, QgsProject.instance())

    def lonlat_of(self, point: QgsPointXY) -> tuple[float, float]:
        crs = self.canvas.mapSettings().destinationCrs()
        lon, lat = QgsCoordinateTransform(crs, WGS84, QgsProject.instance()).transform(point)
        return lon, lat

    def centre_map(self, lon: float, lat: float) -> None:
        self.canvas.setCenter(self.to_map().transform(QgsPointXY(lon, lat)))
        self.canvas.refresh()

    def ask_note(self, crack: Crack) -> None:
        note, given = QInputDialog.getText(
            self, tr("Note"), label(crack.kind), text=crack.note or ""
        )
        if given:
            self.change({"note": note.strip() or None})

    def ask_rating(self, record: Path | None, block: Block | None) -> None:
        if not (record and block):
            raise InputError(tr("Click a road of a record first."))
        dialog = RatingDialog(block, self)
        if dialog.exec():
            with open_record(record) as town:
                town.set_rating(block.block_id, *dialog.rating())
            record_layers.refresh(record, QgsProject.instance())
