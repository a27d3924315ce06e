"""Runs inside QGIS: reviews a kilometre of strips by keys and mouse, and times each action."""

import os
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from qgis.PyQt.QtCore import QPoint, QPointF, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.utils import iface, plugins

from ...core.town.record import reading
from ...ui.records import show_record
from ..walkthrough import then_leave

# A quick reviewer's look at a screen, in which the map redraws.
_LOOK_MS = 900
_FALSE_SHARE, _MISSED_A_SCREEN = 0.15, 0.2
_TICK_MS = 10


def _say(text: str) -> None:
    os.write(1, f"{text}\n".encode())


class _Reviewer:
    def __init__(self) -> None:
        self.seconds: dict[str, list[tuple[float, float]]] = defaultdict(list)
        menu = plugins["pavetrace"]._menu
        self.timed("opening the dock", menu.review)
        self.dock, self.page = menu.dock, menu.dock.strips

    def timed(self, name: str, action: Callable[[], None]) -> None:
        """Until the window shows the result."""
        wall_s, cpu_s = time.perf_counter(), time.thread_time()
        action()
        plugins["pavetrace"]._menu.dock.repaint()
        self.seconds[name].append((time.perf_counter() - wall_s, time.thread_time() - cpu_s))

    def look(self) -> None:
        """Notes the longest that a key would have had to wait meanwhile."""
        ticks, timer = [(time.perf_counter(), time.thread_time())], QTimer()

        def tick() -> None:
            ticks.append((time.perf_counter(), time.thread_time()))

        timer.timeout.connect(tick)
        timer.start(_TICK_MS)
        QTest.qWait(_LOOK_MS)
        tick()
        self.seconds["the longest hold-up between keys"].append(
            tuple(np.diff(ticks, axis=0).max(0))
        )

    def at(self, column: float, row: float) -> QPoint:
        return self.page.view.to_widget().map(QPointF(column, row)).toPoint()

    def stroke(self) -> None:
        QTest.mousePress(self.page.view, Qt.MouseButton.LeftButton, pos=self.at(120, 1200))
        QTest.mouseRelease(self.page.view, Qt.MouseButton.LeftButton, pos=self.at(380, 1220))

    def review_a_kilometre(self) -> tuple[int, float]:
        """Returns the errors that were put right, and the metres reviewed."""
        rng, errors, session = np.random.default_rng(0), 0, self.page.session
        while session.progress_m()[0] < 1000:
            self.look()
            for mark in [mark for mark in session.screen.marks if mark.to_confirm(session.chosen)]:
                if rng.random() < _FALSE_SHARE:
                    errors, where = errors + 1, self.at(*mark.shape.point_on_surface().coords[0])
                    click = partial(QTest.mouseClick, self.page.view, Qt.MouseButton.LeftButton)
                    self.timed("rejecting a finding", partial(click, pos=where))
            if rng.random() < _MISSED_A_SCREEN:
                errors += 1
                self.timed("adding a crack", self.stroke)
            self.timed("accepting a screen", partial(QTest.keyClicks, self.dock, " "))
        return errors, session.progress_m()[0]


def _measure(record: Path) -> None:
    iface.mainWindow().setGeometry(0, 0, 1400, 860)
    show_record(record)
    QTest.qWait(1000)
    iface.mapCanvas().zoomScale(2000)
    reviewer = _Reviewer()
    screens, lane_m = len(reviewer.page.session.numbers), reviewer.page.session.progress_m()[1]
    errors, reviewed_m = reviewer.review_a_kilometre()
    order = reviewer.page.choices.order
    reviewer.timed("ordering by stakes", partial(QTest.keyClick, order, Qt.Key.Key_End))
    with reading(record) as db:
        driven_km = db.value("SELECT sum(length_m) FROM drives") / 1000
        findings = db.value("SELECT count(*) FROM cracks")
        mended = db.value(
            "SELECT count(*) FROM cracks WHERE status = 'rejected' OR found_class IS NULL"
        )
    _say(f"{driven_km:.0f} km driven, {findings:,} findings, {lane_m / 1000:.0f} km of lane")
    _say(f"{screens:,} screens, {1000 * screens / lane_m:.1f} a kilometre")
    accepted = len(reviewer.seconds["accepting a screen"])
    _say(
        f"{reviewed_m:.0f} m took {accepted} keys, and {errors} actions that mended {mended} errors"
    )
    for name, seconds in reviewer.seconds.items():
        (wall_s, cpu_s), (most_wall_s, most_cpu_s) = np.median(seconds, 0), np.max(seconds, 0)
        _say(
            f"{name}: median {wall_s:.3f} s, slowest {most_wall_s:.3f} s; "
            f"CPU {cpu_s:.3f} s, {most_cpu_s:.3f} s"
        )


def start(record: str) -> None:
    then_leave(partial(_measure, Path(record)))
