"""A consultant's table of ratings, and the blocks that its rows are about."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..geopackage import GeoPackage, shape_of
from ..language import tr
from ..numbers import EITHER_MARK, read_numbers
from ..tables import decode, find_table, listed, words
from ..times import parse_times, to_datetime
from .given import IMPORT
from .record import Record
from .roads import touch_blocks
from .rows import to_row
from .schema import GivenRating

_NOT_RATED = {"", "-", "–", "—", "na", "n/a", "#n/a", "nr", "nan", "none", "null"}
# With this many ratings and none above 10, the table is on another scale.
_ENOUGH_TO_TELL, _OTHER_SCALES_TOP = 4, 10


class RatingRow(NamedTuple):
    line: int
    name: str
    pci: str


def survey_day(text: str) -> date:
    """A year alone stands for its middle."""
    if re.fullmatch(r"(19|20)\d\d", text):
        return date(int(text), 7, 1)
    try:
        return to_datetime(parse_times([text if ":" in text else f"{text} 12:00"])[0]).date()
    except InputError as error:
        raise InputError(
            tr('"{text}" is not a clear date. Write it like 2026-03-04.', text=text)
        ) from error


def _finder(id_field: str, pci_field: str) -> Callable[[list[str]], tuple[int, int] | None]:
    def recognise(headings: list[str]) -> tuple[int, int] | None:
        names = ["".join(words(heading)) for heading in headings]
        of_id, of_pci = ("".join(words(field)) for field in (id_field, pci_field))
        return (names.index(of_id), names.index(of_pci)) if {of_id, of_pci} <= set(names) else None

    return recognise


def _rows(
    found: tuple[tuple[int, int], Iterable[tuple[int, list[str]]]] | None, *fields: str
) -> list[RatingRow]:
    if found is None or found[0][0] == found[0][1]:
        raise InputError(
            tr(
                "The table needs two columns, headed {names}. Check their names.",
                names=listed(fields),
            )
        )
    (of_id, of_pci), rows = found
    return [
        RatingRow(line, row[of_id], row[of_pci])
        for line, row in rows
        if row[of_pci].lower() not in _NOT_RATED
    ]


def read_ratings(path: Path, id_field: str, pci_field: str) -> list[RatingRow]:
    return _rows(
        find_table(decode(path.read_bytes()), _finder(id_field, pci_field)), id_field, pci_field
    )


def ratings_from_rows(rows: Sequence[list[str]], id_field: str, pci_field: str) -> list[RatingRow]:
    """From a spreadsheet's cells, with the headings in any row."""
    recognise = _finder(id_field, pci_field)
    for index, row in enumerate(rows):
        if columns := recognise(row):
            return _rows((columns, enumerate(rows[index + 1 :], index + 2)), id_field, pci_field)
    return _rows(None, id_field, pci_field)


def _loosely(name: str) -> str:
    """Spreadsheets drop leading zeros and add decimals, and people change capitals."""
    text = " ".join(name.split()).casefold()
    whole = re.fullmatch(r"(\d+)([.,]0*)?", text)
    return str(int(whole[1])) if whole else text


def _block_finder(db: GeoPackage) -> Callable[[str], list[int]]:
    """From a block's id, a road's or a street's name, to the blocks' feature ids."""
    blocks, indexes = db.run("SELECT fid, block_id, road_id, street FROM blocks").fetchall(), []
    for spelling in (str, _loosely):
        for column in ("block_id", "road_id", "street"):
            index = defaultdict(list)
            for block in (block for block in blocks if block[column]):
                index[spelling(block[column])].append(block["fid"])
            indexes.append((spelling, index))
    return lambda name: next(
        (index[spelt(name)] for spelt, index in indexes if spelt(name) in index), []
    )


def _pcis(rows: Sequence[RatingRow]) -> list[float]:
    texts, lines = [row.pci for row in rows], [row.line for row in rows]
    return [pci or 0 for pci in read_numbers(texts, "PCI", lines, EITHER_MARK)]


def _check_pci(row: RatingRow, pci: float) -> None:
    if not 0 <= pci <= 100:
        raise InputError(
            tr(
                "Line {line}: {text} is not a PCI from 0 to 100. Check the PCI field.",
                line=row.line,
                text=row.pci,
            )
        )


def _by_block(town: Record, rows: Sequence[RatingRow]) -> dict[int, float]:
    if not rows:
        raise InputError(tr("The table has no ratings. Check the PCI field."))
    blocks_of = _block_finder(town.db)
    unknown = [row.name for row in rows if not blocks_of(row.name)]
    pcis: dict[int, float] = {}
    found = [(row, fids) for row in rows if (fids := blocks_of(row.name))]
    for (row, fids), pci in zip(found, _pcis([row for row, _ in found])):
        _check_pci(row, pci)
        if any(pcis.setdefault(fid, pci) != pci for fid in fids):
            raise InputError(
                tr(
                    "The table has different ratings for {name}. Give one row for each block_id "
                    "or road_id.",
                    name=row.name,
                )
            )
    if not pcis:
        raise InputError(
            tr(
                "No rated row's id ({theirs}) is a block_id or road_id of the record ({ours}). "
                "Check the id field.",
                theirs=listed(unknown),
                ours=listed(
                    name
                    for (name,) in town.db.run("SELECT road_id FROM blocks LIMIT 100").fetchall()
                ),
            )
        )
    if len(rows) - len(unknown) >= _ENOUGH_TO_TELL and max(pcis.values()) <= _OTHER_SCALES_TOP:
        raise InputError(
            tr("No rating is above 10, so they are not PCIs from 0 to 100. Check the PCI field.")
        )
    if unknown:
        town.progress.warn(
            tr(
                "{count} rows match no block and are left out: {names}",
                count=len(unknown),
                names=listed(unknown),
            )
        )
    return pcis


def add_ratings(town: Record, rows: Sequence[RatingRow], day: date, source: str) -> int:
    """In place of any imported for the same blocks and day. Returns how many blocks were rated."""
    db, pcis = town.db, _by_block(town, rows)
    blocks = db.select("blocks", "fid", pcis)
    for block in blocks:
        db.run(
            "DELETE FROM ratings WHERE block_id = ? AND rated_by = ? AND day = ?",
            block["block_id"],
            IMPORT,
            day,
        )
        rating = GivenRating(
            line=shape_of(block["geom"]),
            block_id=block["block_id"],
            rated_by=IMPORT,
            day=day,
            pci=pcis[block["fid"]],
            note=source,
        )
        db.insert("ratings", [to_row(rating)])
    touch_blocks(db, (block["block_id"] for block in blocks), town.pending)
    return len(blocks)
