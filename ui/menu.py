"""The plugin's menu and toolbar button."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsProject
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QFileDialog, QMenu, QPushButton, QToolButton

from .. import libraries
from ..core.errors import InputError
from ..core.language import tr
from ..core.units import units
from ..processing.algorithm import ICON, explain
from .help import HelpDialog
from .programme_layers import tables_of
from .project_layers import record_of, results_of
from .records import EditWatcher, show_record, warn
from .sample_drive import SampleDrive


def _algorithm(name: str) -> Any:
    return QgsApplication.processingRegistry().algorithmById(f"pavetrace:{name}")


def starting_values(algorithm: Any, active: Any) -> dict[str, Any]:
    """The open record, or the layers of one survey, for the parameters that take them."""
    results = results_of(active)
    results |= tables_of(results.get("PLAN"))
    inputs = [p for p in algorithm.parameterDefinitions() if not p.isDestination()]
    values = {p.name(): results[p.name()] for p in inputs if p.name() in results}
    if algorithm.name() == "importlayers" and record_of(
        QgsProject.instance().mapLayer(values.get("CRACKS", ""))
    ):
        return {"RECORD": values["RECORD"]}
    if (
        algorithm.name() == "removedrives"
        and record_of(active)
        and "clip_id" in active.fields().names()
    ):
        values["DRIVES"] = "; ".join(
            sorted({str(f["clip_id"]) for f in active.selectedFeatures() if f["clip_id"]})
        )
    return values


class Menu:
    """In the order of the work."""

    def __init__(self, iface: Any) -> None:
        self._iface = iface
        self.dock: Any = None
        self._watcher = EditWatcher(iface)
        self.sample = SampleDrive(iface, self.review)
        self.help: HelpDialog | None = None
        self.menu = QMenu("PaveTrace", iface.mainWindow())
        self.menu.setIcon(QIcon(ICON))
        self._add_algorithms(self.menu, "newrecord")
        self._add(self.menu, tr("Open a record") + "…", self._open_record)
        add_drives = self._add_algorithms(self.menu, "adddrives")
        add_drives.setIcon(QIcon(ICON))
        self._add(self.menu, tr("Review cracks"), self.review)
        self._add_algorithms(self.menu, "programme", "report", "webmap", "worklist", "recordwork")
        self.menu.addSeparator()
        self._add_algorithms(self.menu, "plan", "checksetup", "setunits")
        self._add(self.menu, tr("Save the price table") + "…", self._save_prices)
        upkeep = self.menu.addMenu(tr("Look after the record"))
        self._add_algorithms(
            upkeep, "importratings", "importlayers", "removedrives", "updaterecord"
        )
        loose = self.menu.addMenu(tr("Without a record"))
        self._add_algorithms(loose, "survey", "surveyfolder", "rateroads", "compare")
        self.menu.addSeparator()
        self._add(self.menu, tr("Try it on a sample drive"), self._try_sample)
        self._add_algorithms(self.menu, "installlibraries")
        self._add(self.menu, tr("Help"), self._show_help)
        iface.pluginMenu().addMenu(self.menu)
        button = QToolButton()
        button.setDefaultAction(add_drives)
        button.setMenu(self.menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self._button = iface.addToolBarWidget(button)
        self._libraries_present()

    @staticmethod
    def _add(menu: QMenu, title: str, slot: Callable[[], None]) -> Any:
        action = menu.addAction(title)
        action.triggered.connect(lambda: slot())
        return action

    def _add_algorithms(self, menu: QMenu, *names: str) -> Any:
        for name in names:
            title = _algorithm(name).displayName()
            action = self._add(menu, f"{title}…", partial(self._open_algorithm, name))
        return action

    def _open_algorithm(self, name: str, parameters: dict[str, Any] | None = None) -> None:
        from qgis import processing

        values = starting_values(_algorithm(name), self._iface.activeLayer())
        results = processing.execAlgorithmDialog(f"pavetrace:{name}", values | (parameters or {}))
        if self.dock and results and "RECORD" in results:
            self.dock.reload()

    def _open_record(self) -> None:
        path, _ = QFileDialog.getOpenFileName(
            self.menu, tr("Open a record"), "", "GeoPackage (*.gpkg)"
        )
        try:
            if path:
                show_record(Path(path))
        except InputError as error:
            warn(self._iface, explain(error))

    def _try_sample(self) -> None:
        if self._libraries_present():
            self.sample.start()

    def _show_help(self) -> None:
        self.help = self.help or HelpDialog(self._iface.mainWindow())
        self.help.show()
        self.help.raise_()

    def _libraries_present(self) -> bool:
        """Offers to install any that are not."""
        if not libraries.missing():
            return True
        bar = self._iface.messageBar()
        message = bar.createMessage("PaveTrace", tr("Some Python libraries are missing."))
        button = QPushButton(tr("Install libraries") + "…")
        button.clicked.connect(lambda: self._open_algorithm("installlibraries", {"CONFIRM": True}))
        message.layout().addWidget(button)
        bar.pushWidget(message, Qgis.MessageLevel.Warning, 0)
        return False

    def review(self) -> None:
        if self.dock is None and self._libraries_present():
            from .review_dock import ReviewDock

            self.dock = ReviewDock(self._iface)
            self.dock.join_window()
        if self.dock:
            self.dock.choose(self._iface.activeLayer())
            self.dock.show()
            self.dock.setFocus()

    def _save_prices(self) -> None:
        if not self._libraries_present():
            return
        from ..core.planning.treatments import example_table

        path, _ = QFileDialog.getSaveFileName(
            self.menu, tr("Save the price table"), "treatments.csv", "CSV (*.csv)"
        )
        try:
            if path:
                Path(path).write_bytes(example_table(units().us).encode("utf-8-sig"))
                advice = tr("Edit it in a spreadsheet, then give it to the programme.")
                self._iface.messageBar().pushSuccess("PaveTrace", advice)
        except OSError as error:
            warn(self._iface, explain(error))

    def remove(self) -> None:
        self._iface.removeToolBarIcon(self._button)
        self._iface.pluginMenu().removeAction(self.menu.menuAction())
        self.menu.deleteLater()
        self._watcher.deleteLater()
        self.sample.cancel()
        if self.help:
            self.help.deleteLater()
        if self.dock:
            self.dock.close()
            self._iface.removeDockWidget(self.dock)
            self.dock.deleteLater()
