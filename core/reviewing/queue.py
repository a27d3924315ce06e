"""The screens that are left to review, chosen and put in order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..geopackage import GeoPackage
from ..planning.treatments import Treatment
from ..records import Crack
from ..town.record import reading
from .stakes import stakes


@dataclass(frozen=True)
class Filter:
    """`kind` and `confidence_below` choose findings, and with them the screens that have one."""

    street: str | None = None
    kind: str | None = None
    confidence_below: float | None = None
    reviewed_too: bool = False

    @property
    def whole(self) -> bool:
        """Whether to accept a screen is to vouch for all of its road."""
        return self.kind is None and self.confidence_below is None

    def admits(self, crack: Crack) -> bool:
        sure = (
            self.confidence_below is not None and (crack.confidence or 0) >= self.confidence_below
        )
        return self.kind in (None, crack.kind) and not sure


def streets(record: Path) -> list[str]:
    """Those that have strips."""
    with reading(record) as db:
        names = db.run(
            """SELECT DISTINCT coalesce(street, road_id) FROM blocks
            WHERE block_id IN (SELECT block_id FROM screens WHERE strip NOT NULL)"""
        )
        return sorted((name for (name,) in names), key=str.casefold)


def _with_findings(db: GeoPackage, chosen: Filter) -> set[int]:
    rows = db.run(
        """SELECT strip, class, confidence FROM homes JOIN cracks USING (defect_id)
        WHERE ? OR (status = 'unreviewed' AND count > 0)""",
        chosen.reviewed_too,
    )
    return {
        strip
        for strip, kind, confidence in rows
        if chosen.admits(Crack(lon=0, lat=0, kind=kind, confidence=confidence))
    }


def screens(
    record: Path, chosen: Filter, treatments: Sequence[Treatment] | None = None
) -> list[int]:
    """Strips in driving order. With `treatments`, block by block, by what could change."""
    with reading(record) as db:
        blocks_of: dict[int, list[str]] = defaultdict(list)
        for strip, block_id in db.run(
            """SELECT strip, block_id FROM screens JOIN strips ON strips.fid = strip
            JOIN drives USING (clip_id) LEFT JOIN blocks USING (block_id)
            WHERE shown AND (due OR ?1) AND (?2 IS NULL OR coalesce(street, road_id) = ?2)
            ORDER BY drives.time, clip_id, strip""",
            chosen.reviewed_too,
            chosen.street,
        ):
            blocks_of[strip].append(block_id)
        strips = list(blocks_of)
        if not chosen.whole:
            wanted = _with_findings(db, chosen)
            strips = [strip for strip in strips if strip in wanted]
        if treatments is not None:
            stake = stakes(db, treatments)
            strips.sort(key=lambda s: min((-stake.get(b, 0), b or "") for b in blocks_of[s]))
    return strips


def progress_m(record: Path) -> tuple[float, float]:
    """The metres of lane that are reviewed, and that have strips."""
    with reading(record) as db:
        done_m, total_m = db.run(
            "SELECT total(length_m * NOT due), total(length_m) FROM screens WHERE strip NOT NULL"
        ).fetchone()
    return done_m, total_m


def has_screens(record: Path) -> bool:
    with reading(record) as db:
        return bool(db.value("SELECT 1 FROM screens WHERE strip NOT NULL LIMIT 1"))


def without_strips(record: Path) -> int:
    """How many unreviewed findings no screen shows."""
    with reading(record) as db:
        return db.value(
            """SELECT count(*) FROM cracks WHERE status = 'unreviewed' AND count > 0
            AND defect_id NOT IN (SELECT defect_id FROM homes)"""
        )
