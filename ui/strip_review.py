"""The page on which an engineer checks the road a strip at a time."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from qgis.core import Qgis, QgsGeometry, QgsPointXY, QgsProject
from qgis.gui import QgsRubberBand
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QComboBox, QHBoxLayout, QMenu, QSplitter, QVBoxLayout, QWidget

from ..core.errors import InputError
from ..core.geodesy import distances_m
from ..core.language import tr
from ..core.reviewing.screen import Mark, screen_at
from ..core.reviewing.session import Session
from ..core.reviewing.years import other_year
from ..core.town.review import block_caption, caption
from ..core.units import units
from ..processing import record_layers
from .camera_view import CameraView
from .panel import CLICK_PX, Panel, class_choices, plain_label, row_of, severity_choices
from .project_layers import record_of
from .strip_choices import StripChoices
from .strip_view import StripView

# The map catches up once the keys rest, since drawing it would hold up the next screen.
_MAP_PAUSE_MS = 400
_STRIP_AND_FRAME_SHARES = [3000, 2000]
_ON_MAP_COLOUR, _ON_MAP_WIDTH = QColor(255, 255, 0, 110), 10


class StripReview(Panel):
    def __init__(self, iface: Any, dock: QWidget) -> None:
        super().__init__(iface, dock)
        self.session: Session | None = None
        self.choices, self.view, self.camera = StripChoices(), StripView(), CameraView()
        self.kind, self.progress = QComboBox(), plain_label()
        self._on_map: Any = None
        self._map_pause, self._changed_records = QTimer(self), set[Path]()
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.kind.addItem(tr("A stroke's class: by its shape"), None)
        for title, _, kind in class_choices():
            self.kind.addItem(title, kind)
        rows = [
            [self.progress],
            [self.block],
            [self.caption],
            [
                self.button("◀", "Left", partial(self.step, -1)),
                self.button(tr("Accept the screen (Space)"), "Space", self.accept),
                self.button("▶", "Right", partial(self.step, 1)),
                self.button(tr("Undo"), "Z", self.undo),
                self.button(tr("Hide the findings"), "V", self.hide_marks),
            ],
            [
                self.kind,
                self.road_button(),
                self.button(tr("Rate the block"), "B", self.rate_block),
            ],
        ]
        for key, status in zip("CRP", ("confirmed", "rejected", "repaired")):
            self.keys[key] = partial(self.change, {"status": status})
        self.keys["N"] = self.write_note
        controls, below = QVBoxLayout(), QWidget()
        for widgets in rows:
            controls.addLayout(row_of(widgets))
        beside = QHBoxLayout(below)
        beside.setContentsMargins(0, 0, 0, 0)
        beside.addWidget(self.camera, 1)
        beside.addLayout(controls, 2)
        parts, page = QSplitter(Qt.Orientation.Vertical), QVBoxLayout(self)
        parts.addWidget(self.view)
        parts.addWidget(below)
        parts.setSizes(_STRIP_AND_FRAME_SHARES)
        page.addWidget(self.choices)
        page.addWidget(parts, 1)

    def _connect(self) -> None:
        self.on(self.choices.changed, self._choose)
        self.on(self.choices.prices_wanted, self.choices.ask_prices)
        self.on(self.view.clicked, self._toggle)
        self.on(self.view.stroked, self._add)
        self.on(self.view.menu_wanted, self._offer_changes)
        self.on(self.camera.clicked, self.camera.find_video)
        self.view.pointed.connect(self._point_at)
        self._map_pause.setSingleShot(True)
        self._map_pause.timeout.connect(self._update_map)

    def open(self, layer: Any) -> None:
        if (record := record_of(layer)) is None:
            self.session = None
            self.leave()
            self.camera.show_photo(None)
            return
        if self.session is None or self.session.record != record:
            self.session = Session(record)
            self.camera.open(record)
        self.choices.offer(record)
        self._choose(stay=True)

    def leave(self) -> None:
        super().leave()
        self._map_pause.stop()
        self._refresh_layers()
        self._clear_map()

    def follow_save(self) -> None:
        if self.session:
            self.session.read_again()
            self._show_findings()

    def _reviewing(self) -> Session:
        if self.session is None:
            raise InputError(tr("Open a record first."))
        return self.session

    def _choose(self, stay: bool = False) -> None:
        self._reviewing().choose(self.choices.chosen(), self.choices.treatments(), stay)
        self._show_screen()

    def _show_screen(self) -> None:
        session = self._reviewing()
        self.camera.show_photo(None)
        self._map_pause.start(_MAP_PAUSE_MS)
        pictures = []
        if screen := session.screen:
            filmed = screen.strip.time
            pictures.append((screen.picture(), str(filmed.date()) if filmed else ""))
            rows, columns = screen.view.picture.shape[:2]
            self.camera.show_place(screen.view, np.array([columns / 2, 0.9 * rows]))
        self.view.present(pictures, session.message)
        self._show_findings()
        if screen and (year := self.choices.year.currentData()):
            earlier = other_year(session.record, screen.view, year)
            title = tr("No other survey of this lane in {year}", year=year)
            blank = np.zeros_like(pictures[0][0])
            self.view.present(
                [*pictures, (blank, title) if earlier is None else (earlier, str(year))]
            )
            self._show_findings()

    def _show_findings(self, current: str | None = None) -> None:
        session = self._reviewing()
        screen, (done_m, total_m) = session.screen, session.progress_m()
        self.view.draw(screen.marks if screen else [], session.chosen, current)
        self.block.setText("; ".join(map(block_caption, screen.blocks)) if screen else "")
        facts = [
            tr(
                "{done} of {total} of lane reviewed.",
                done=units().distance.text(done_m),
                total=units().distance.text(total_m),
            )
        ]
        if session.numbers:
            place = {"number": session.position + 1, "count": len(session.numbers)}
            facts.insert(0, tr("Screen {number} of {count}.", **place))
        if screen and not screen.due:
            facts.append(tr("This screen is done."))
        self.progress.setText(" ".join(facts))
        self._describe()

    def _describe(self) -> None:
        if (mark := self.view.current) is None:
            hint = tr("Click a finding to reject it, or right-click for more. Draw to add one.")
            self.caption.setText(hint)
        elif mark.another_pass:
            self.caption.setText(tr("From another pass: {facts}", facts=caption(mark.crack)))
        else:
            self.caption.setText(caption(mark.crack))

    def _point_at(self, pixel: np.ndarray) -> None:
        self._describe()
        if self.session and self.session.screen:
            if (mark := self.view.current) and mark.crack.snapshot:
                self.camera.show_photo(str(self.session.record.parent / mark.crack.snapshot))
            else:
                self.camera.show_place(self.session.screen.view, pixel)

    def _note_change(self) -> None:
        self._changed_records.add(self._reviewing().record)
        self._map_pause.start(_MAP_PAUSE_MS)

    def _refresh_layers(self) -> None:
        while self._changed_records:
            record_layers.refresh(self._changed_records.pop(), QgsProject.instance())

    def _clear_map(self) -> None:
        if self._on_map:
            self.canvas.scene().removeItem(self._on_map)
            self._on_map = None

    def _update_map(self) -> None:
        self._refresh_layers()
        self._clear_map()
        if self.session and self.session.screen:
            line = self.session.screen.strip.line
            points = [self.to_map().transform(QgsPointXY(*point)) for point in line.coords]
            self._on_map = QgsRubberBand(self.canvas, Qgis.GeometryType.Line)
            self._on_map.setColor(_ON_MAP_COLOUR)
            self._on_map.setWidth(_ON_MAP_WIDTH)
            self._on_map.setToGeometry(QgsGeometry.fromPolylineXY(points))
            self.centre_map(*line.centroid.coords[0])

    def step(self, screens: int) -> None:
        self._reviewing().move(screens)
        self._show_screen()

    def accept(self) -> None:
        """With the findings hidden, it only shows them, since nobody can vouch for them then."""
        if self.view.marks_hidden:
            self.hide_marks()
        elif self._reviewing().screen:
            self._reviewing().accept()
            self._note_change()
            self._show_screen()

    def undo(self) -> None:
        self._reviewing().undo()
        self._note_change()
        self._show_screen()

    def hide_marks(self) -> None:
        self.view.marks_hidden, self.view.current = not self.view.marks_hidden, None
        self.view.update()

    def change(self, values: dict[str, Any]) -> None:
        if (mark := self.view.current) and mark.crack.defect_id:
            self._reviewing().decide(mark.crack.defect_id, values)
            self._note_change()
            self._show_findings(mark.crack.defect_id)
        else:
            self.caption.setText(tr("Point at a finding first."))

    def _toggle(self, mark: Mark) -> None:
        self.change({"status": mark.opposite_status()})

    def _add(self, pixels: np.ndarray) -> None:
        added = self._reviewing().add_stroke(pixels, self.kind.currentData())
        self._note_change()
        self.view.marks_hidden = False
        self._show_findings(added)

    def write_note(self) -> None:
        if mark := self.view.current:
            self.ask_note(mark.crack)

    def _offer_changes(self, where: Any) -> None:
        menu = QMenu(self)
        for title, key in ((tr("Confirm"), "C"), (tr("Repaired"), "P"), (tr("Note"), "N")):
            menu.addAction(f"{title} ({key})").setData(self.keys[key])
        for name, choices in (("kind", class_choices()), ("severity", severity_choices())):
            menu.addSeparator()
            for title, _, value in choices:
                menu.addAction(title).setData(partial(self.change, {name: value}))
        mark = self.view.current
        if picked := menu.exec(where):
            self.view.current = mark
            picked.data()()
        menu.deleteLater()

    def rate_block(self) -> None:
        session = self._reviewing()
        blocks = session.screen.blocks if session.screen else []
        self.ask_rating(session.record, next(iter(blocks), None))
        self.follow_save()

    def show_road(self, point: QgsPointXY) -> None:
        edge = QgsPointXY(point.x() + CLICK_PX * self.canvas.mapUnitsPerPixel(), point.y())
        here, there = (np.array([self.lonlat_of(each)]) for each in (point, edge))
        session, (lon, lat) = self._reviewing(), here[0]
        session.go_to(screen_at(session.record, lon, lat, distances_m(here, there)[0]))
        self._show_screen()
