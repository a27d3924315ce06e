"""The tables that loggers and spreadsheets export."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..tables import Rows, find_heading, find_table
from .angles import are_hemispheres, from_degrees_minutes, read_angles
from .fixes import Fixes, collect, not_a_track
from .headings import LATITUDE, LONGITUDE, NOT_A_PLACE, VALIDITY, named
from .table_times import Sheet, read_times

_NO_VALUE = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}
_NO_FIX = {"v", "void", "no fix", "nofix", "no_fix", "invalid"}
_NORTH_SOUTH, _EAST_WEST = re.compile(r"(?i)n.?s"), re.compile(r"(?i)e.?[wo]|[wo].?[ew]")
_HEMISPHERE = re.compile(r"(?i)hemi|ref|lat|lon|\bn\W?s\b|\be\W?w\b")


@dataclass
class _Columns:
    """`lons` and `lats` are all that are so named: one may hold only the hemisphere."""

    headings: list[str]
    lons: list[int]
    lats: list[int]
    are_angles: bool


def _recognise(headings: list[str]) -> _Columns | None:
    lats = named(headings, LATITUDE, NOT_A_PLACE | LONGITUDE)
    lons = named(headings, LONGITUDE, NOT_A_PLACE | LATITUDE)
    are_angles = bool(lats and lons)
    lats, lons = lats or named(headings, frozenset("y")), lons or named(headings, frozenset("x"))
    if not lats or not lons or lats[0] == lons[0]:
        return None
    return _Columns(headings=headings, lons=lons, lats=lats, are_angles=are_angles)


def _valid(sheet: Sheet) -> Sheet:
    states = named(sheet.headings, VALIDITY)
    return sheet.only([not any(row[i].lower() in _NO_FIX for i in states) for row in sheet.rows])


def _hemisphere_columns(sheet: Sheet) -> list[int | None]:
    """Those of the longitude and of the latitude.

    They are known by their headings, or by coming as a pair: one alone may be a compass point.
    """
    by_heading, by_values = [], []
    samples = [sheet.sample(index).lower() for index in range(len(sheet.headings))]
    worded = [i for i, sample in enumerate(samples) if sample.isalpha()]
    for heading, letters in ((_EAST_WEST, "ewol"), (_NORTH_SOUTH, "ns")):
        lettered = [i for i in worded if samples[i][0] in letters and are_hemispheres([samples[i]])]
        said = [i for i in worded if heading.fullmatch(sheet.headings[i])]
        said += [i for i in lettered if _HEMISPHERE.search(sheet.headings[i])]
        by_heading.append(next(iter(said), None))
        by_values.append(next((i for i in lettered if are_hemispheres(sheet.column(i))), None))
    if None in by_values:
        return by_heading
    return [pair if said is None else said for said, pair in zip(by_heading, by_values)]


def _angles(sheet: Sheet, index: int, hemisphere: int | None) -> np.ndarray:
    name = sheet.headings[index]
    hemispheres = None if hemisphere is None else sheet.column(hemisphere)
    values = read_angles(sheet.column(index), hemispheres, name, sheet.lines)
    if re.search(r"(?i)\((°?[sw]|south|west)\)", name):
        values = -np.abs(values)
    return values / 1e7 if name.lower().endswith("e7") else values


def _read(found: tuple[_Columns, Rows] | None, all_lines: Iterable[str]) -> Fixes:
    if found is None:
        raise not_a_track()
    columns, numbered = found[0], list(found[1])
    first_line = numbered[0][0] if numbered else 0
    sheet = Sheet(
        headings=columns.headings,
        rows=[["" if cell.lower() in _NO_VALUE else cell for cell in row] for _, row in numbered],
        lines=[line for line, _ in numbered],
        titles=[title for _, title in zip(range(first_line - 2), all_lines)],
    )
    lon, lat = (
        next((i for i in axis if not are_hemispheres([sheet.sample(i)])), axis[0])
        for axis in (columns.lons, columns.lats)
    )
    sheet = _valid(sheet.only([bool(row[lon] and row[lat]) for row in sheet.rows]))
    if not sheet.rows:
        return collect([])
    axes = zip((lon, lat), _hemisphere_columns(sheet))
    lonlat = np.column_stack([_angles(sheet, index, hemisphere) for index, hemisphere in axes])
    if columns.are_angles and (np.median(np.abs(lonlat), axis=0) > (360, 90)).any():
        with suppress(ValueError):  # then they are refused, as out of range
            lonlat = np.vectorize(from_degrees_minutes)(lonlat)
    return with_times(lonlat, sheet)


def with_times(lonlat: np.ndarray, sheet: Sheet) -> Fixes:
    """Places, each with the time in its row."""
    if not len(lonlat):
        return collect([])
    times_s = read_times(sheet, tuple(np.median(lonlat, axis=0)))
    return collect(np.column_stack([lonlat, times_s]).tolist())


def read_table(text: str) -> Fixes:
    return _read(find_table(text, _recognise), text.splitlines())


def read_cells(rows: list[list[str]]) -> Fixes:
    return _read(find_heading(enumerate(rows, 1), _recognise), map(" ".join, rows))


def read_records(lonlat: np.ndarray, records: list[dict[str, str]]) -> Fixes:
    """Points whose attributes hold their times."""
    headings = list(dict.fromkeys(name for record in records for name in record))
    rows = [[record.get(name, "").strip() for name in headings] for record in records]
    lines = list(range(1, len(rows) + 1))
    return with_times(lonlat, Sheet(headings=headings, rows=rows, lines=lines, titles=[]))
