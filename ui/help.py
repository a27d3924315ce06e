"""The manual that ships with the plugin, which needs no connection."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from qgis.PyQt.QtCore import Qt, QUrl
from qgis.PyQt.QtGui import QDesktopServices, QImage, QTextDocument
from qgis.PyQt.QtWidgets import QDialog, QHBoxLayout, QListWidget, QTextBrowser

from ..core.language import tr

_ROOT = Path(__file__).parents[1]
_FIRST_PAGE = _ROOT / "docs" / "tutorial.md"
_LIST_WIDTH_PX, _PICTURE_WIDTH_PX = 190, 720


def _pages() -> dict[str, Path]:
    """By title, in the order of the README's table."""
    rows = re.findall(r"(?m)^\| \[(.+?)\]\((.+?\.md)\)", (_ROOT / "README.md").read_text("utf-8"))
    return {title: _ROOT / path for title, path in rows}


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        image = QImage(self.source().resolved(name).toLocalFile())
        width = min(image.width(), _PICTURE_WIDTH_PX)
        return image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)


class HelpDialog(QDialog):
    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("PaveTrace help"))
        self.resize(_LIST_WIDTH_PX + _PICTURE_WIDTH_PX + 90, 720)
        self._paths = list((pages := _pages()).values())
        self.titles, self.page = QListWidget(), _Page()
        self.titles.addItems(pages)
        self.titles.setFixedWidth(_LIST_WIDTH_PX)
        self.titles.currentRowChanged.connect(self._turn_to)
        self.page.setOpenLinks(False)
        self.page.anchorClicked.connect(self._follow)
        layout = QHBoxLayout(self)
        layout.addWidget(self.titles)
        layout.addWidget(self.page)
        self.titles.setCurrentRow(self._paths.index(_FIRST_PAGE))

    def _turn_to(self, row: int) -> None:
        self.page.setSource(QUrl.fromLocalFile(str(self._paths[row])))

    def _follow(self, link: QUrl) -> None:
        target = self.page.source().resolved(link)
        if (path := Path(target.toLocalFile())) not in self._paths:
            QDesktopServices.openUrl(target)
            return
        self.titles.setCurrentRow(self._paths.index(path))
        # Qt makes no anchors of a Markdown page's headings.
        block = self.page.document().begin()
        while block.isValid():
            anchor = re.sub(r"[^\w-]", "", block.text().lower().replace(" ", "-"))
            if block.blockFormat().headingLevel() and anchor == target.fragment():
                top = self.page.document().documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top))
            block = block.next()
