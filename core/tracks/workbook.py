"""Excel workbooks. Not by way of GDAL, which reads a Mac's 1904 dates four years early."""

from __future__ import annotations

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl

from .fixes import Fixes, from_parts
from .logger_table import read_cells


def _read_sheet(sheet: Any) -> Fixes:
    sheet.reset_dimensions()  # some programs state a wrong size
    return read_cells([["" if cell is None else str(cell) for cell in row] for row in sheet.values])


def read_workbook(path: Path) -> Fixes:
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
        return from_parts((sheet.title, partial(_read_sheet, sheet)) for sheet in book.worksheets)
