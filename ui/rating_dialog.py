"""Asking for the rating that an engineer gives a block outright."""

from __future__ import annotations

from typing import Any

from qgis.gui import QgsSpinBox
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLabel, QLineEdit

from ..core.language import tr
from ..core.records import Block
from ..core.town.review import block_caption

_NOT_SET = -1


class RatingDialog(QDialog):
    def __init__(self, block: Block, parent: Any) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Rate the block"))
        self.pci, self.note = QgsSpinBox(), QLineEdit(block.note or "")
        self.pci.setRange(_NOT_SET, 100)
        self.pci.setClearValue(_NOT_SET, tr("From the footage"))
        self.pci.setValue(_NOT_SET if block.pci_set is None else round(block.pci_set))
        self.pci.selectAll()
        about = QLabel("\n".join(filter(None, [block_caption(block), block.history])))
        about.setTextFormat(Qt.TextFormat.PlainText)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(about)
        form.addRow("PCI", self.pci)
        form.addRow(tr("Note"), self.note)
        form.addRow(buttons)

    def rating(self) -> tuple[float | None, str | None]:
        return (
            None if self.pci.value() == _NOT_SET else self.pci.value(),
            self.note.text().strip() or None,
        )
