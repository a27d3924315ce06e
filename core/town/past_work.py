"""What a record knows of earlier ratings and work, read back for planning."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from ..geopackage import GeoPackage
from ..language import tr
from ..planning.deterioration import Rated
from ..progress import Progress
from ..records import Block
from ..tables import listed
from .given import WHOLE_BLOCK, WORK, WorkNote, ratings_of
from .record import reading
from .schema import GivenRating

# With this much of it newly treated, no job should be laid over the whole of a piece of road.
_ENOUGH_TO_WAIT = 0.25


def histories(record: Path) -> dict[str, list[Rated]]:
    """Each block's ratings."""
    found = defaultdict(list)
    with reading(record) as db:
        for block_id, day, pci, rated_by in db.run(
            "SELECT block_id, surveyed, pci_est, rated_by FROM history "
            "WHERE surveyed NOT NULL AND pci_est NOT NULL"
        ):
            found[block_id].append(Rated(date.fromisoformat(day), pci, rated_by))
    return found


def work_on(db: GeoPackage, block_ids: Iterable[str]) -> dict[str, list[GivenRating]]:
    """Oldest first. Pothole filling is there too, with no PCI."""
    return {
        block_id: sorted((r for r in ratings if r.rated_by == WORK), key=lambda r: r.day)
        for block_id, ratings in ratings_of(db, block_ids).items()
    }


def last_treatments(
    record: Path, pieces: Sequence[Block], progress: Progress
) -> list[tuple[date, str] | None]:
    """For each block or segment: when it was last treated, and how."""
    with reading(record) as db:
        work = work_on(db, (piece.block_id for piece in pieces))
    found: list[tuple[date, str] | None] = []
    in_part = []
    for piece in pieces:
        shares = [
            (rating, share)
            for rating in work.get(piece.block_id, ())
            if rating.pci and (share := WorkNote.of(rating).share_of(piece.from_m, piece.to_m))
        ]
        total, last = 0.0, None
        for rating, share in reversed(shares):
            total += share
            if last is None and total >= _ENOUGH_TO_WAIT:
                last = rating.day, WorkNote.of(rating).treatment
        found.append(last)
        in_part += [piece.block_id] if last and total < WHOLE_BLOCK else []
    if in_part:
        progress.warn(
            tr(
                "Only a part of {names} was treated, but all of it waits for its next job. To "
                "plan the rest, give the record's segments layer.",
                names=listed(in_part),
            )
        )
    return found


def closed_defects(record: Path, defect_ids: Iterable[str]) -> set[str]:
    """Those of them that the record has as repaired or rejected."""
    with reading(record) as db:
        rows = db.select("cracks", "defect_id", defect_ids)
    return {row["defect_id"] for row in rows if row["status"] in ("repaired", "rejected")}
