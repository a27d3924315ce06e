"""The row of lists above a strip: what to review, in what order, and beside which year."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsSettings
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QComboBox, QFileDialog, QPushButton, QWidget

from ..core.defect_classes import KINDS
from ..core.language import tr
from ..core.planning.treatments import Treatment, read_treatments
from ..core.publishing.palette import label
from ..core.reviewing.queue import Filter, streets
from ..core.reviewing.years import survey_years
from .panel import row_of

_PRICES_SETTING = "pavetrace/review_prices"
_CONFIDENCES = (0.4, 0.5, 0.6, 0.8)
_SHORTEST_LIST_LETTERS = 10


def _fill(box: QComboBox, unset: str, choices: dict[Any, str]) -> None:
    """What was chosen stays so, if it is still there."""
    chosen = box.currentData()
    box.clear()
    for value, title in {None: unset, **choices}.items():
        box.addItem(title, value)
    box.setCurrentIndex(max(0, box.findData(chosen)))


class StripChoices(QWidget):
    changed = pyqtSignal()
    prices_wanted = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        boxes = [QComboBox() for _ in range(5)]
        self.street, self.kind, self.confidence, self.order, self.year = boxes
        self.reviewed_too, self._prices = QCheckBox(tr("Reviewed road too")), QPushButton()
        _fill(self.kind, tr("All classes"), {kind: label(kind) for kind in KINDS})
        limits = {c: tr("Confidence under {value:.1f}", value=c) for c in _CONFIDENCES}
        _fill(self.confidence, tr("Any confidence"), limits)
        _fill(self.order, tr("In driving order"), {1: tr("What could change a rating first")})
        for box in boxes:
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setMinimumContentsLength(_SHORTEST_LIST_LETTERS)
            box.activated.connect(lambda: self.changed.emit())
        self.order.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.reviewed_too.clicked.connect(lambda: self.changed.emit())
        self._prices.clicked.connect(lambda: self.prices_wanted.emit())
        self.setLayout(row_of([*boxes[:4], self._prices, self.year, self.reviewed_too]))
        self.layout().setContentsMargins(0, 0, 0, 0)

    def offer(self, record: Path) -> None:
        _fill(self.street, tr("All streets"), {name: name for name in streets(record)})
        years = {year: tr("Beside {year}", year=year) for year in survey_years(record)}
        _fill(self.year, tr("No other year"), years)

    def chosen(self) -> Filter:
        return Filter(
            street=self.street.currentData(),
            kind=self.kind.currentData(),
            confidence_below=self.confidence.currentData(),
            reviewed_too=self.reviewed_too.isChecked(),
        )

    def treatments(self) -> list[Treatment] | None:
        """None for the driving order. The button names the table that is used."""
        own = Path(QgsSettings().value(_PRICES_SETTING, "", str))
        self._prices.setText(f"{own.name if own.is_file() else tr('Our price table')}…")
        self._prices.setVisible(bool(self.order.currentData()))
        if not self.order.currentData():
            return None
        return read_treatments(own) if own.is_file() else read_treatments()

    def ask_prices(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, tr("Your price table"), "", "CSV (*.csv *.txt)")
        if path:
            read_treatments(Path(path))  # refused now, rather than at every start
            QgsSettings().setValue(_PRICES_SETTING, path)
            self.changed.emit()
