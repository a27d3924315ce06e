"""The plugin's menu and toolbar button."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsApplication
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QFileDialog, QMenu, QPushButton, QToolButton

from .. import libraries
from ..core.language import tr
from ..processing.algorithm import ICON, explain
from .project_layers import topmost_results


def open_algorithm(name: str, parameters: dict[str, Any] | None = None) -> None:
    from qgis import processing

    algorithm = QgsApplication.processingRegistry().algorithmById(f"pavetrace:{name}")
    results = topmost_results()
    sources = (
        p.name() for p in algorithm.parameterDefinitions() if p.type() in ("source", "multilayer")
    )
    filled_in = {source: results[source] for source in sources if source in results}
    processing.execAlgorithmDialog(algorithm.id(), filled_in | (parameters or {}))


class Menu:
    def __init__(self, iface: Any) -> None:
        self._iface = iface
        self.dock: Any = None
        self.menu = QMenu("PaveTrace", iface.mainWindow())
        self.menu.setIcon(QIcon(ICON))
        self._add_algorithms("checksetup")
        survey = self._add_algorithms("survey")
        survey.setIcon(QIcon(ICON))
        self._add_algorithms("surveyfolder")
        self._add(tr("Review cracks"), self.review)
        self.menu.addSeparator()
        self._add_algorithms("rateroads", "compare")
        self._add(tr("Save the price table") + "…", self._save_prices)
        self._add_algorithms("plan", "report")
        self.menu.addSeparator()
        self._add_algorithms("installlibraries")
        iface.pluginMenu().addMenu(self.menu)
        button = QToolButton()
        button.setDefaultAction(survey)
        button.setMenu(self.menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self._button = iface.addToolBarWidget(button)
        self._libraries_present()

    def _add(self, title: str, slot: Callable[[], None]) -> Any:
        action = self.menu.addAction(title)
        action.triggered.connect(lambda: slot())
        return action

    def _add_algorithms(self, *names: str) -> Any:
        for name in names:
            title = (
                QgsApplication.processingRegistry().algorithmById(f"pavetrace:{name}").displayName()
            )
            action = self._add(f"{title}…", partial(open_algorithm, name))
        return action

    def _libraries_present(self) -> bool:
        """Offers to install any that are not."""
        if not libraries.missing():
            return True
        bar = self._iface.messageBar()
        message = bar.createMessage("PaveTrace", tr("Some Python libraries are missing."))
        button = QPushButton(tr("Install libraries") + "…")
        button.clicked.connect(lambda: open_algorithm("installlibraries", {"CONFIRM": True}))
        message.layout().addWidget(button)
        bar.pushWidget(message, Qgis.MessageLevel.Warning, 0)
        return False

    def review(self) -> None:
        if self.dock is None and self._libraries_present():
            from .review_dock import ReviewDock

            self.dock = ReviewDock(self._iface)
            self._iface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
            self._iface.mainWindow().resizeDocks([self.dock], [620], Qt.Orientation.Horizontal)
        if self.dock:
            self.dock.show()
            self.dock.setFocus()

    def _save_prices(self) -> None:
        source = Path(__file__).parents[1] / "core" / "planning" / "treatments.csv"
        path, _ = QFileDialog.getSaveFileName(
            self.menu, tr("Save the price table"), source.name, "CSV (*.csv)"
        )
        try:
            if path:
                shutil.copyfile(source, path)
                advice = tr("Edit it in a spreadsheet, then give it to Plan maintenance.")
                self._iface.messageBar().pushSuccess("PaveTrace", advice)
        except OSError as error:
            self._iface.messageBar().pushWarning("PaveTrace", explain(error))

    def remove(self) -> None:
        self._iface.removeToolBarIcon(self._button)
        self._iface.pluginMenu().removeAction(self.menu.menuAction())
        self.menu.deleteLater()
        if self.dock:
            self.dock.close()
            self._iface.removeDockWidget(self.dock)
            self.dock.deleteLater()
