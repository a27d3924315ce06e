"""A print layout filled from the top down, like a document. Sizes are in millimetres."""

from collections.abc import Sequence
from typing import Any

from qgis.core import (
    QgsFillSymbol,
    QgsLayoutFrame,
    QgsLayoutItemLabel,
    QgsLayoutItemPage,
    QgsLayoutItemPicture,
    QgsLayoutItemShape,
    QgsLayoutItemTextTable,
    QgsLayoutMultiFrame,
    QgsLayoutPoint,
    QgsLayoutSize,
    QgsLayoutTableColumn,
    QgsPrintLayout,
    QgsProject,
    QgsTextFormat,
)
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor, QFont

LEFT, WIDTH, TOP, BOTTOM = 15.0, 180.0, 15.0, 280.0
_ROW = 6.0


def text_format(size: float, bold: bool = False) -> QgsTextFormat:
    look, font = QgsTextFormat(), QFont("Arial")
    font.setStyleHint(QFont.StyleHint.SansSerif)
    look.setFont(font)
    look.setSize(size)
    look.setForcedBold(bold)
    return look


def shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def _cell(value: Any, most: int) -> str:
    if isinstance(value, (int, float)):
        return f"{value:,}"
    return "" if value is None else shortened(str(value), most)


class Pages:
    def __init__(self) -> None:
        self.project = QgsProject()
        self.layout = QgsPrintLayout(self.project)
        self.layout.undoStack().blockCommands(True)
        self._page, self.y = -1, TOP
        self.new_page()

    def new_page(self) -> None:
        page = QgsLayoutItemPage(self.layout)
        page.setPageSize("A4", QgsLayoutItemPage.Orientation.Portrait)
        self.layout.pageCollection().addPage(page)
        self._page += 1
        self.label(str(self._page + 1), LEFT + WIDTH - 6, BOTTOM + 4, 10, 8)
        self.y = TOP

    def make_room(self, height: float) -> None:
        if self.y + height > BOTTOM:
            self.new_page()

    def place(self, item: Any, x: float, y: float, width: float, height: float) -> Any:
        if item.scene() is None:
            self.layout.addLayoutItem(item)
        item.attemptResize(QgsLayoutSize(width, height))
        item.attemptMove(QgsLayoutPoint(x, y), page=self._page)
        return item

    def label(
        self, text: str, x: float, y: float, width: float, size: float, bold: bool = False
    ) -> float:
        """Returns the height that the text takes."""
        item = QgsLayoutItemLabel(self.layout)
        # A label would evaluate whatever stands between [% and %].
        item.setText(text.replace("[%", "[\u200b%").replace("$CURRENT_DATE", "$\u200bCURRENT_DATE"))
        item.setTextFormat(text_format(size, bold))
        height = size * 0.43 * (1 + int(1.08 * item.sizeForText().width() / width))
        self.place(item, x, y, width, height + 1)
        return height

    def heading(self, text: str, size: float = 14, room: float = 35) -> None:
        self.make_room(room)
        self.y += 3 + self.label(text, LEFT, self.y + 3, WIDTH, size, True) + 2

    def paragraph(self, text: str) -> None:
        self.make_room(16)
        self.y += self.label(text, LEFT, self.y, WIDTH, 9.5) + 2.5

    def bar(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        item = QgsLayoutItemShape(self.layout)
        item.setShapeType(QgsLayoutItemShape.Shape.Rectangle)
        item.setSymbol(QgsFillSymbol.createSimple({"color": colour, "outline_style": "no"}))
        self.place(item, x, y, width, height)

    def picture(self, path: str, x: float, width: float, height: float) -> None:
        item = QgsLayoutItemPicture(self.layout)
        item.setPicturePath(path)
        self.place(item, x, self.y, width, height)

    def table(
        self, table: Sequence[Sequence[Any]], widths: Sequence[float], x: float = LEFT
    ) -> None:
        """Runs on over as many pages as it needs, with its headings on each."""
        headings, *rows = table
        while rows:
            self.make_room(3 * _ROW)
            fitting = int((BOTTOM - self.y) / _ROW) - 1
            self._table_part(headings, rows[:fitting], widths, x)
            rows = rows[fitting:]

    def _table_part(
        self, headings: Sequence[str], rows: list, widths: Sequence[float], x: float
    ) -> None:
        table, columns = QgsLayoutItemTextTable(self.layout), []
        self.layout.addMultiFrame(table)
        for heading, width, value in zip(headings, widths, rows[0]):
            columns.append(QgsLayoutTableColumn(heading))
            columns[-1].setWidth(width - 2)
            if not isinstance(value, str):
                columns[-1].setHAlignment(Qt.AlignmentFlag.AlignRight)
        table.setColumns(columns)
        table.setContents([[_cell(v, int(w / 1.75)) for v, w in zip(row, widths)] for row in rows])
        table.setHeaderTextFormat(text_format(8, True))
        table.setContentTextFormat(text_format(8))
        table.setGridColor(QColor("#cccccc"))
        table.setGridStrokeWidth(0.15)
        table.setVerticalGrid(False)
        table.setResizeMode(QgsLayoutMultiFrame.ResizeMode.UseExistingFrames)
        frame, height = QgsLayoutFrame(self.layout, table), _ROW * (len(rows) + 1)
        table.addFrame(frame)
        self.place(frame, x, self.y, sum(widths), height)
        self.y += height
