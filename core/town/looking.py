"""What a review looks up in a record."""

from __future__ import annotations

from pathlib import Path

from ..records import Block, Crack
from .record import reading, take_in_edits
from .regrouping import nearest_line
from .rows import from_row


def crack(record: Path, fid: int) -> Crack | None:
    """A feature of the cracks layer, with its snapshot's whole path."""
    take_in_edits(record)
    with reading(record) as db:
        for row in db.select("cracks", "fid", [fid]):
            if row["defect_id"]:
                found: Crack = from_row(Crack, row)
                found.snapshot = found.snapshot and str(record.parent / found.snapshot)
                return found
    return None


def feature_of(record: Path, defect_id: str) -> int:
    with reading(record) as db:
        return db.value("SELECT fid FROM cracks WHERE defect_id = ?", defect_id)


def block_at(record: Path, lon: float, lat: float) -> Block | None:
    with reading(record) as db:
        if nearest := nearest_line(db, lon, lat):
            line, along_m, _ = nearest
            block_id = db.value(
                "SELECT block_id FROM spans WHERE block_id NOT NULL AND line_id = ? AND start_m "
                "<= ? ORDER BY start_m DESC",
                line.line_id,
                along_m,
            )
            return from_row(Block, db.select("blocks", "block_id", [block_id])[0])
    return None
