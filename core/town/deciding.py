"""Keeping an engineer's decisions in a record."""

from __future__ import annotations

import uuid
from dataclasses import replace
from datetime import date, datetime, timezone
from typing import Any

from ..defects.decisions import DECIDABLE, SIZES, Decision, reclassified
from ..defects.grouping import Defect
from ..errors import InputError
from ..geopackage import GeoPackage, shape_of
from ..language import tr
from ..rating.visits import section_at
from ..records import Crack
from ..times import to_datetime
from .given import ENGINEER
from .pending import Pending
from .regrouping import members_of, nearest_line
from .roads import touch_blocks
from .rows import keys_in, read_decisions, shape_cell, to_row
from .schema import GivenRating


def keep(db: GeoPackage, defect_id: str, decision: Decision | None, pending: Pending) -> None:
    db.delete("decisions", "defect_id", [defect_id])
    if decision and decision.fields:
        row = to_row(replace(decision.crack, defect_id=defect_id)) | shape_cell(decision.crack)
        extra = {"decided": ",".join(sorted(decision.fields)), "made": datetime.now(timezone.utc)}
        db.insert("decisions", [row | extra])
    else:
        pending.observations.update(keys_in(db, [defect_id]))
    pending.defects.add(defect_id)


def decide(
    db: GeoPackage, defect_id: str, values: dict[str, Any], pending: Pending
) -> Decision | None:
    """Returns the decision that stood before, with which to undo this one."""
    before, members = (
        read_decisions(db, [defect_id]).get(defect_id),
        members_of(db, [defect_id])[defect_id],
    )
    if members:
        defect = Defect.seen_as(defect_id, members, None)
        crack = replace(
            defect.combined(defect.passes), direction="forward" if defect.forward else "backward"
        )
        crack = before.applied_to(crack) if before else crack
    elif before:
        crack = before.crack
    else:
        raise InputError(tr("That defect is no longer in the record."))
    fields = set(before.fields if before else ()) | values.keys()
    if "kind" in values:
        crack = reclassified(crack, values["kind"])
        fields |= SIZES if fields & SIZES else set()
    crack = replace(crack, **values)
    if crack.status != "unreviewed":
        fields |= {"status", "kind"}
    elif members and crack.found_class:
        fields -= {"status"} if crack.kind != crack.found_class else {"status", "kind"}
    keep(db, defect_id, Decision(crack, frozenset(fields)), pending)
    return before


def _latest_survey_at(db: GeoPackage, crack: Crack) -> datetime:
    nearest = nearest_line(db, crack.lon, crack.lat)
    time_s = nearest and db.value(
        "SELECT max(time_s) FROM visits WHERE line_id = ? AND section = ?",
        *section_at(*nearest[:2]),
    )
    return to_datetime(time_s) if time_s else datetime.now(timezone.utc)


def add_defect(db: GeoPackage, crack: Crack, pending: Pending) -> str:
    """With no time of its own, it belongs to the latest survey of its road. Returns its id."""
    defect_id = crack.defect_id or uuid.uuid4().hex[:16]
    status = "confirmed" if crack.status == "unreviewed" else crack.status
    crack = replace(crack, status=status, time=crack.time or _latest_survey_at(db, crack))
    # Sizes that were left blank stay open, for a later pass to measure.
    blank = {name for name in (*SIZES, "severity") if getattr(crack, name) is None}
    keep(db, defect_id, Decision(crack, DECIDABLE - blank), pending)
    return defect_id


def set_rating(
    db: GeoPackage, block_id: str, pci: float | None, note: str | None, pending: Pending
) -> None:
    """A `pci` of None gives the block back to the footage."""
    blocks = db.select("blocks", "block_id", [block_id])
    if not blocks or not (pci is None or 0 <= pci <= 100):
        raise InputError(tr("A rating needs a block of this record, and a PCI from 0 to 100."))
    # Never before the survey that it corrects, whatever the camera's or the computer's date.
    day = max(date.today(), date.fromisoformat(blocks[0]["surveyed"] or str(date.min)))
    db.run(
        "DELETE FROM ratings WHERE block_id = ? AND rated_by = ? AND day = ?",
        block_id,
        ENGINEER,
        day,
    )
    rating = GivenRating(
        line=shape_of(blocks[0]["geom"]),
        block_id=block_id,
        rated_by=ENGINEER,
        day=day,
        pci=pci,
        note=note,
    )
    db.insert("ratings", [to_row(rating)])
    touch_blocks(db, [block_id], pending)
