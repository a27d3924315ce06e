"""Work that has been done, entered into a record."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from ..defect_classes import LINEAR, RATED
from ..errors import InputError
from ..geodesy import METRES_PER_DEGREE
from ..geopackage import GeoPackage, read_time, shape_of
from ..language import tr
from ..planning.deterioration import YEAR_DAYS, Curve, worn
from ..planning.results import Job
from ..planning.treatments import CRACKS, PATCHES, POTHOLES, SURFACE, Treatment
from ..tables import listed
from .given import WHOLE_BLOCK, WORK, WorkNote
from .past_work import work_on
from .record import Record
from .roads import touch_blocks
from .rows import to_row
from .schema import GivenRating

_MENDED = {
    SURFACE: RATED,
    CRACKS: (*LINEAR, "block"),
    PATCHES: ("alligator", "pothole"),
    POTHOLES: ("pothole",),
}
# Another town's roads may have the same names or numbers.
_SAME_PLACE_DEG = 30 / METRES_PER_DEGREE


def _mark_repaired(town: Record, cracks: Iterable[sqlite3.Row]) -> int:
    """Returns how many were not repaired already."""
    fresh = dict.fromkeys(row["defect_id"] for row in cracks if row["status"] != "repaired")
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


def _entered_on(job: Job, block: sqlite3.Row, work: list[GivenRating], day: date) -> date | None:
    """The day with which the record has this job already, if it does."""
    extent_m = max(job.from_m, block["from_m"]), min(job.to_m, block["to_m"])
    for rating in work:
        note = WorkNote.of(rating)
        if job.year:
            same_time = rating.day.year >= job.year
        else:
            same_time = abs((rating.day - day).days) < YEAR_DAYS
        same_work = note.treatment.casefold() == job.treatment.casefold()
        if same_time and same_work and note.share_of(*extent_m) >= WHOLE_BLOCK:
            return rating.day
    return None


def _enter(town: Record, block: sqlite3.Row, job: Job, day: date) -> None:
    whole = _overlap_m(job, block) >= WHOLE_BLOCK * (block["to_m"] - block["from_m"])
    note = WorkNote(job.treatment, *(() if whole else (job.from_m, job.to_m)))
    rating = GivenRating(
        line=shape_of(block["geom"]),
        block_id=block["block_id"],
        rated_by=WORK,
        day=day,
        pci=None if job.mends == POTHOLES else round(job.pci_after or 0, 1),
        note=note.text,
    )
    town.db.insert("ratings", [to_row(rating)])
    touch_blocks(town.db, [block["block_id"]], town.pending)


def _open_defects(db: GeoPackage, road_ids: Iterable[str]) -> dict[str, list[sqlite3.Row]]:
    of_road = defaultdict(list)
    for crack in db.select("cracks", "road_id", road_ids):
        if crack["count"] and crack["status"] != "rejected":
            of_road[crack["road_id"]].append(crack)
    return of_road


def _mended_defects(town: Record, done: Sequence[tuple[Job, date]]) -> list[sqlite3.Row]:
    """Not those that were seen after the work."""
    of_road, mended, unknown = _open_defects(town.db, (job.road_id for job, _ in done)), [], []
    for job, day in done:
        under = [
            crack
            for crack in of_road[job.road_id]
            if job.from_m <= crack["chainage_m"] <= job.to_m
            and crack["class"] in _MENDED.get(job.mends or SURFACE, ())
            and not (crack["time"] and read_time(crack["time"]).date() > day)
        ]
        if under and not job.mends:
            raise InputError(
                tr(
                    "{name} is not in the price table, so it is not known which defects it mends. "
                    "Give your table (TREATMENTS), and a name from it.",
                    name=job.treatment,
                )
            )
        if job.potholes and (job.potholes_left or job.potholes < sum(c["count"] for c in under)):
            unknown += [job.block_id or job.road_id] if under else []
        else:
            mended += under
    if unknown:
        town.progress.warn(
            tr(
                "The jobs fill only some of the potholes of {names}, so all of those stay open. "
                "Tick the filled ones off on a work list.",
                names=listed(unknown),
            )
        )
    return mended


def _check_day(day: date, jobs: Sequence[Job] = ()) -> None:
    if day > date.today():
        raise InputError(tr("{day} is in the future. Give the day that the work ended.", day=day))
    if later := [job.year for job in jobs if job.year and job.year > day.year]:
        raise InputError(
            tr(
                "Those jobs are planned for {year}, but the work is dated {day}. Check the year. "
                "If they were done early, select their blocks and give the treatment.",
                year=later[0],
                day=day,
            )
        )


def record_jobs(town: Record, jobs: Sequence[Job], day: date) -> tuple[int, int]:
    """Returns how many blocks were treated, and how many defects that repaired."""
    _check_day(day, jobs)
    by_block = _jobs_by_block(town.db, jobs)
    work = work_on(town.db, (block["block_id"] for block, _ in by_block))
    treated, repeated, days = set(), [], {}
    for block, own in by_block:
        for job in own:
            # Potholes are filled many times a year, so only a plan's job can be a repeat.
            earlier = work.get(block["block_id"], []) if job.funded or job.mends != POTHOLES else []
            if entered := _entered_on(job, block, earlier, day):
                days[id(job)] = entered
                repeated.append(block["block_id"])
            else:
                _enter(town, block, job, day)
                treated |= set() if job.mends == POTHOLES else {block["block_id"]}
    if repeated:
        town.progress.warn(
            tr(
                "The record already has this work on {names}, and keeps it as it is. To correct "
                "it, first delete its rows from the ratings table.",
                names=listed(repeated),
            )
        )
    mended = _mended_defects(town, [(job, days.get(id(job), day)) for job in jobs])
    return len(treated), _mark_repaired(town, mended)


def _sealing_job(block: sqlite3.Row, sealing: Treatment, day: date) -> Job:
    rated_on = date.fromisoformat(block["surveyed"]) if block["surveyed"] else None
    curve, pci = Curve(), worn(block["pci_est"], rated_on, day)
    younger = curve.pci((curve.age(pci) - sealing.years_added).clip(0))
    place: dict[str, Any] = {name: block[name] for name in ("road_id", "from_m", "to_m")}
    return Job(
        **place,
        treatment=sealing.treatment,
        mends=CRACKS,
        pci_after=max(float(younger), sealing.pci_after),
    )


def _record_sealing(
    town: Record, cracks: Sequence[sqlite3.Row], sealing: Treatment, day: date
) -> tuple[int, int]:
    """A repaired crack counts for nothing, but sealing makes no road new. So a block is rated as
    the programme would have it, once half its cracks are sealed or the footage rates it higher.
    """
    db, road_ids, ticked = town.db, {c["road_id"] for c in cracks}, {c["fid"] for c in cracks}
    town.settle()
    before, of_road = db.select("blocks", "road_id", road_ids), _open_defects(db, road_ids)
    repaired, treated = _mark_repaired(town, cracks), 0
    town.settle()
    work = work_on(db, (block["block_id"] for block in before))
    for block, now in zip(before, db.select("blocks", "road_id", road_ids)):
        sealed = [
            crack["fid"] in ticked
            for crack in of_road[block["road_id"]]
            if crack["class"] in LINEAR and block["from_m"] <= crack["chainage_m"] < block["to_m"]
        ]
        if not any(sealed) or block["pci_est"] is None:
            continue
        job = _sealing_job(block, sealing, day)
        enough = 2 * sum(sealed) >= len(sealed) or now["pci_est"] > job.pci_after
        if enough and not _entered_on(job, block, work.get(block["block_id"], []), day):
            _enter(town, block, job, day)
            treated += 1
    return treated, repaired


def record_ticks(
    town: Record, defect_ids: Iterable[str], sealing: Treatment, day: date
) -> tuple[int, int]:
    """Of a crew's list. Returns as `record_jobs` does."""
    _check_day(day)
    wanted = set(defect_ids)
    rows = town.db.select("cracks", "defect_id", wanted)
    if wanted and not rows:
        raise InputError(
            tr("None of the ticked defects is in this record. Choose the list's own record.")
        )
    if gone := len(wanted) - len(rows):
        town.progress.warn(tr("{count} ticked defects are no longer in the record.", count=gone))
    filled = _mark_repaired(town, (row for row in rows if row["class"] not in LINEAR))
    linear = [row for row in rows if row["class"] in LINEAR]
    treated, sealed = _record_sealing(town, linear, sealing, day)
    return treated, filled + sealed
