"""Work that has been done, entered into a record and read back for the forecast."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from ..defect_classes import LINEAR, RATED
from ..errors import InputError
from ..geodesy import METRES_PER_DEGREE
from ..language import tr
from ..planning.deterioration import Rated
from ..planning.results import Job
from ..planning.treatments import CRACKS, PATCHES, POTHOLES, SURFACE
from ..tables import listed
from .geopackage import GeoPackage, read_time, shape_of
from .given import WORK
from .record import Record, reading
from .roads import touch_blocks
from .rows import to_row
from .schema import GivenRating

_MENDED = {
    SURFACE: RATED,
    CRACKS: (*LINEAR, "block"),
    PATCHES: ("alligator", "pothole"),
    POTHOLES: ("pothole",),
}
# Segments are cut without regard to junctions, so those of a block seldom cover all of it.
_WHOLE_BLOCK = 0.8
# Another town's roads may have the same names or numbers.
_SAME_PLACE_DEG = 30 / METRES_PER_DEGREE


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


def last_treatments(record: Path) -> dict[str, tuple[date, str]]:
    """By block: when it was last treated, and how."""
    with reading(record) as db:
        rows = db.run(
            "SELECT block_id, surveyed, note FROM history WHERE rated_by = ? ORDER BY surveyed, "
            "fid",
            WORK,
        )
        return {block_id: (date.fromisoformat(day), note or "") for block_id, day, note in rows}


def mark_repaired(town: Record, defect_ids: Iterable[str]) -> int:
    """Returns how many were not repaired already."""
    wanted = set(defect_ids)
    rows = town.db.select("cracks", "defect_id", wanted)
    if wanted and not rows:
        raise InputError(
            tr("None of the ticked defects is in this record. Choose the list's own record.")
        )
    if gone := len(wanted) - len(rows):
        town.progress.warn(tr("{count} ticked defects are no longer in the record.", count=gone))
    fresh = [row["defect_id"] for row in rows if row["status"] != "repaired"]
    for defect_id in fresh:
        town.decide(defect_id, status="repaired")
    return len(fresh)


def _overlap_m(job: Job, block: sqlite3.Row) -> float:
    return max(0, min(job.to_m, block["to_m"]) - max(job.from_m, block["from_m"]))


def _jobs_by_block(db: GeoPackage, jobs: Sequence[Job]) -> list[tuple[sqlite3.Row, list[Job]]]:
    found: dict[int, tuple[sqlite3.Row, list[Job]]] = {}
    of_road, strays = defaultdict(list), []
    for block in db.select("blocks", "road_id", (job.road_id for job in jobs)):
        of_road[block["road_id"]].append(block)
    for job in jobs:
        under = [
            block
            for block in of_road[job.road_id]
            if _overlap_m(job, block)
            and shape_of(block["geom"]).distance(job.line) < _SAME_PLACE_DEG
        ]
        strays += [] if under else [job.block_id or job.road_id]
        for block in under:
            found.setdefault(block["fid"], (block, []))[1].append(job)
    if strays:
        raise InputError(
            tr(
                "These jobs lie on no block of this record: {names}. Give jobs that were planned "
                "from its roads.",
                names=listed(strays),
            )
        )
    return list(found.values())


def _rate(town: Record, block: sqlite3.Row, jobs: list[Job], day: date) -> bool:
    """Returns whether the work was new to the record."""
    lengths_m = [_overlap_m(job, block) for job in jobs]
    share = min(1, sum(lengths_m) / (block["to_m"] - block["from_m"]))
    treated = sum(m * (job.pci_after or 0) for m, job in zip(lengths_m, jobs)) / sum(lengths_m)
    pci: float | None = treated
    note = jobs[lengths_m.index(max(lengths_m))].treatment
    if share < _WHOLE_BLOCK:
        note = "; ".join(f"{job.treatment}, {job.from_m:.0f}-{job.to_m:.0f} m" for job in jobs)
        # Where there is footage, its repaired defects tell which part of the block is now sound.
        given = block["rated_by"] not in (None, "survey")
        pci = share * treated + (1 - share) * block["pci_est"] if given else None
    same = "FROM ratings WHERE block_id = ? AND rated_by = ? AND day = ? AND note = ?"
    if town.db.value(f"SELECT 1 {same}", block["block_id"], WORK, day, note):
        return False
    rating = GivenRating(
        line=shape_of(block["geom"]),
        block_id=block["block_id"],
        rated_by=WORK,
        day=day,
        pci=pci and round(pci, 1),
        note=note,
    )
    town.db.insert("ratings", [to_row(rating)])
    touch_blocks(town.db, [block["block_id"]], town.pending)
    return True


def _mended_defects(db: GeoPackage, jobs: Sequence[Job], day: date) -> list[str]:
    """Not those that were seen after the work."""
    of_road = defaultdict(list)
    for job in jobs:
        of_road[job.road_id].append(job)
    return [
        crack["defect_id"]
        for crack in db.select("cracks", "road_id", of_road)
        if crack["count"]
        and crack["status"] != "rejected"
        and not (crack["time"] and read_time(crack["time"]).date() > day)
        and any(
            job.from_m <= crack["chainage_m"] <= job.to_m
            and crack["class"] in _MENDED.get(job.mends or SURFACE, ())
            for job in of_road[crack["road_id"]]
        )
    ]


def record_jobs(town: Record, jobs: Sequence[Job], day: date) -> tuple[int, int]:
    """Returns how many blocks were treated, and how many defects that repaired."""
    if day > date.today():
        raise InputError(tr("{day} is in the future. Give the day that the work ended.", day=day))
    treated = 0
    for block, own in _jobs_by_block(town.db, jobs):
        if rating_jobs := [job for job in own if job.mends != POTHOLES]:
            treated += _rate(town, block, rating_jobs, day)
    return treated, mark_repaired(town, _mended_defects(town.db, jobs, day))
