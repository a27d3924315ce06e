"""Runs inside QGIS: does what the tutorial says, by its menus, dialogs and keys."""

import os
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem, QgsProject
from qgis.gui import QgsProcessingParametersGenerator
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QDockWidget
from qgis.utils import iface, plugins

from ..core.reviewing.screen import read_screen

_RECORD = "roads survey/town.gpkg"


class _Walk:
    def __init__(self, images: Path) -> None:
        self.images = images
        self.menu = plugins["pavetrace"]._menu

    def shoot(self, widget: Any, name: str) -> None:
        QTest.qWait(1200)
        widget.grab().save(str(self.images / f"{name}.png"))

    def choose(self, title: str) -> None:
        next(
            action for action in self.menu.menu.actions() if action.text().startswith(title)
        ).trigger()

    def run(self, title: str, name: str | None, **parameters: Any) -> None:
        def fill_in() -> None:
            dialog = next(
                w
                for w in QApplication.topLevelWidgets()
                if w.isVisible() and hasattr(w, "runButton")
            )
            dialog.resize(900, 700)
            skip = QgsProcessingParametersGenerator.Flag.SkipValidation
            shown = dialog.mainWidget().createProcessingParameters(
                QgsProcessingParametersGenerator.Flags(skip)
            )
            dialog.setParameters(shown | {key: str(value) for key, value in parameters.items()})
            if name:
                self.shoot(dialog, name)
            dialog.runButton().click()
            while not dialog.runButton().isEnabled():
                QTest.qWait(100)
            if not dialog.results():
                raise RuntimeError(f"{title} failed")
            dialog.close()

        QTimer.singleShot(1000, lambda: _or_quit(fill_in))
        self.choose(title)

    def walk(self) -> None:
        window = iface.mainWindow()
        window.findChild(QDockWidget, "Browser").hide()
        window.setGeometry(0, 0, 1400, 860)
        roads = iface.addVectorLayer("roads.geojson", "roads", "ogr")
        QTest.qWait(500)
        QgsProject.instance().setCrs(QgsCoordinateReferenceSystem("EPSG:25830"))
        self.run(
            "New record",
            None,
            ROADS=roads.id(),
            ROAD_ID_FIELD="name",
            RECORD=Path(_RECORD).absolute(),
        )
        QgsProject.instance().removeMapLayer(roads)
        self.run("Add drives", "survey", RECORD=_RECORD, INPUT="monday")
        iface.mapCanvas().zoomToFullExtent()
        self.choose("Review cracks")
        dock = self.menu.dock
        # On to the screen with the most findings.
        session = dock.strips.session
        findings = [len(read_screen(session.record, number).marks) for number in session.numbers]
        QTest.keyClicks(dock, " " * findings.index(max(findings)))
        iface.messageBar().clearWidgets()
        self.shoot(window, "review")
        dock.close()
        self.run("Plan maintenance", None, BUDGET=7000, OUTPUT="plan.gpkg")
        iface.mapCanvas().zoomToFullExtent()
        self.shoot(window, "plan")
        self.run("Write a report", "report", OUTPUT="report.pdf")


def _or_quit(step: Any) -> None:
    try:
        step()
    except Exception:
        os.write(2, traceback.format_exc().encode())
        os._exit(1)


def then_leave(work: Callable[[], None]) -> None:
    """Does the work once QGIS has started."""

    def work_and_leave() -> None:
        work()
        os._exit(0)

    QTimer.singleShot(1500, lambda: _or_quit(work_and_leave))


def start(images: str) -> None:
    then_leave(lambda: _Walk(Path(images)).walk())
