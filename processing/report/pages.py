"""A print layout filled from the top down, like a document. Sizes are in millimetres."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsFillSymbol,
    QgsLayoutExporter,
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
from qgis.PyQt.QtCore import QBuffer, QMarginsF, Qt
from qgis.PyQt.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter

from ...core.publishing import charts
from ...core.units import units

LEFT, WIDTH, TOP = 15.0, 180.0, 15.0
_FOOT = 17.0
_DPI = 200
_ROW = 6.0
_KEYS_IN_A_ROW = 6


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
    """Each page is a layout of its own, drawn into the PDF when it is full.

    One layout of thousands of items would take minutes to export, and hold all of its photographs.
    """

    def __init__(self) -> None:
        self.project = QgsProject()
        #: The layers of its maps, which hold them only weakly.
        self.keep: list[Any] = []
        self._pdf, self._painter, self._number = QBuffer(), QPainter(), 0
        self._pdf.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._pdf)
        paper = QPageSize(QPageSize.PageSizeId.Letter if units().us else QPageSize.PageSizeId.A4)
        self._writer.setPageSize(paper)
        self._writer.setPageMargins(QMarginsF())
        self._writer.setResolution(_DPI)
        self._size = paper.size(QPageSize.Unit.Millimeter)
        self.y, self.bottom = TOP, self._size.height() - _FOOT
        self._start_page()

    def __del__(self) -> None:
        # Qt crashes if the writer goes first, as it might after an error.
        if self._painter.isActive():
            self._painter.end()

    def _start_page(self) -> None:
        self.layout = QgsPrintLayout(self.project)
        self.layout.undoStack().blockCommands(True)
        self.layout.renderContext().setDpi(_DPI)
        self.layout.renderContext().setTextRenderFormat(Qgis.TextRenderFormat.AlwaysText)
        page = QgsLayoutItemPage(self.layout)
        page.setPageSize(QgsLayoutSize(self._size.width(), self._size.height()))
        self.layout.pageCollection().addPage(page)
        self._number += 1
        self.label(str(self._number), LEFT + WIDTH - 6, self.bottom + 4, 10, 8)
        self.y = TOP

    def draw_page(self) -> None:
        if self._painter.isActive():
            self._writer.newPage()
        else:
            self._painter.begin(self._writer)
        QgsLayoutExporter(self.layout).renderPage(self._painter, 0)

    def new_page(self) -> None:
        self.draw_page()
        self._start_page()

    def make_room(self, height: float) -> None:
        if self.y + height > self.bottom:
            self.new_page()

    def place(self, item: Any, x: float, y: float, width: float, height: float) -> Any:
        if item.scene() is None:
            self.layout.addLayoutItem(item)
        item.attemptResize(QgsLayoutSize(width, height))
        item.attemptMove(QgsLayoutPoint(x, y))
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

    def paragraph(self, text: str, bold: bool = False) -> None:
        self.make_room(12)
        self.y += self.label(text, LEFT, self.y, WIDTH, 9.5, bold) + 2.5

    def bar(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        item = QgsLayoutItemShape(self.layout)
        item.setShapeType(QgsLayoutItemShape.Shape.Rectangle)
        item.setSymbol(QgsFillSymbol.createSimple({"color": colour, "outline_style": "no"}))
        self.place(item, x, y, width, height)

    def picture(self, path: str, x: float, width: float, height: float) -> None:
        item = QgsLayoutItemPicture(self.layout)
        item.setPicturePath(path)
        self.place(item, x, self.y, width, height)

    def _drawing(self, svg: str, x: float, width: float, height: float) -> None:
        item, data = QgsLayoutItemPicture(self.layout), base64.b64encode(svg.encode()).decode()
        item.setPicturePath(f"base64:{data}", Qgis.PictureFormat.SVG)
        self.place(item, x, self.y, width, height)

    def chart(self, svg: str, height_px: int) -> None:
        height = WIDTH * height_px / charts.WIDTH
        self.make_room(height)
        self._drawing(svg, LEFT, WIDTH, height)
        self.y += height + 2

    def band(
        self, parts: Sequence[tuple[str, float]], x: float, width: float, height: float
    ) -> None:
        """Of (colour, size), from left to right."""
        self._drawing(charts.band(parts, width, height), x, width, height)

    def key(self, entries: Sequence[tuple[str, str]]) -> None:
        """Of (name, colour), six to a row."""
        for index, (name, colour) in enumerate(entries):
            self.y += 5 * (index > 0 and index % _KEYS_IN_A_ROW == 0)
            x = LEFT + WIDTH / _KEYS_IN_A_ROW * (index % _KEYS_IN_A_ROW)
            self.bar(colour, x, self.y + 0.5, 6, 3)
            self.label(name, x + 7, self.y, 28, 8)
        self.y += 7

    def save(self, path: Path) -> None:
        self.draw_page()
        self._painter.end()
        path.write_bytes(bytes(self._pdf.data()))

    def table(
        self, table: Sequence[Sequence[Any]], widths: Sequence[float], x: float = LEFT
    ) -> None:
        """Runs on over as many pages as it needs, with its headings on each."""
        headings, *rows = table
        while rows:
            self.make_room(3 * _ROW)
            fitting = int((self.bottom - self.y) / _ROW) - 1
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
            if isinstance(value, (int, float)):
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
