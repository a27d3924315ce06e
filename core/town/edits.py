"""Edits of a record's layers, made in any program, as decisions."""

from __future__ import annotations

import sqlite3
from typing import Any

from ..defect_classes import CLASSES
from ..defects.decisions import SIZES
from ..geopackage import GeoPackage, is_empty, point_of
from ..language import tr
from ..progress import Progress
from ..publishing.palette import label
from ..records import SEVERITIES, STATUSES, Crack
from .deciding import add_defect, decide, set_rating
from .pending import Pending
from .roads import touch_blocks
from .schema import WATCHED

# Less than a centimetre: saving a point again may change its last digits.
_UNMOVED_DEG = 5e-8
_CHOICES = {"status": STATUSES, "kind": tuple(CLASSES), "severity": SEVERITIES}


def _entered(row: sqlite3.Row) -> dict[str, Any]:
    """The fields that an engineer may set, as the program names them."""
    values = {name: row[name] for name in ("status", "severity", "count", "note", *SIZES)}
    return {
        name: None if value == "" else value
        for name, value in (values | {"kind": row["class"]}).items()
    }


def _understood(values: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """A class, status or severity may be typed in capitals, or as its label."""
    understood: dict[str, Any] = {}
    for name, value in values.items():
        if name in _CHOICES and value is not None:
            typed = str(value).strip().lower()
            known = [
                choice for choice in _CHOICES[name] if typed in (choice, label(choice).lower())
            ]
            if known:
                understood[name] = known[0]
            else:
                progress.warn(
                    tr(
                        '"{value}" was left out. Use one of: {choices}.',
                        value=value,
                        choices=", ".join(_CHOICES[name]),
                    )
                )
        elif name in (*SIZES, "count"):
            if isinstance(value, (int, float)) and value > 0:
                understood[name] = value
            elif name in SIZES:
                understood[name] = None
            elif value == 0 and "status" not in values:
                understood["status"] = "rejected"
        elif name != "kind":
            understood[name] = value or ("unreviewed" if name == "status" else None)
    return understood


def _take_crack_edit(
    db: GeoPackage, edit: sqlite3.Row, pending: Pending, progress: Progress
) -> None:
    rows = db.select("cracks", "fid", [edit["feature"]])
    row = rows[0] if rows else None
    if edit["added"]:
        if row and not is_empty(row["geom"]):
            values: dict[str, Any] = {"kind": ""} | _understood(_entered(row), progress)
            lon, lat = point_of(row["geom"])
            crack = Crack(lon=lon, lat=lat, snapshot=row["snapshot"], **values)
            db.update("cracks", row["fid"], {"defect_id": add_defect(db, crack, pending)})
        return
    if not edit["defect_id"]:
        return
    pending.defects.add(edit["defect_id"])
    if row is None:
        decide(db, edit["defect_id"], {"status": "rejected"}, pending)
        return
    db.update("cracks", row["fid"], {"defect_id": edit["defect_id"]})
    before = _entered(edit)
    values = _understood(
        {name: value for name, value in _entered(row).items() if value != before[name]}, progress
    )
    if not is_empty(row["geom"]):
        (lon, lat), (old_lon, old_lat) = point_of(row["geom"]), point_of(edit["geom"])
        if max(abs(lon - old_lon), abs(lat - old_lat)) > _UNMOVED_DEG:
            values |= {"lon": lon, "lat": lat}
    if values:
        decide(db, edit["defect_id"], values, pending)


def _take_block_edit(
    db: GeoPackage, edit: sqlite3.Row, pending: Pending, progress: Progress
) -> None:
    rows = db.select("blocks", "fid", [edit["feature"]])
    if edit["added"] or not rows:
        if bool(edit["added"]) == bool(rows):
            progress.warn(
                tr(
                    "Blocks follow the roads, so adding or deleting one is undone. Replace the "
                    "roads instead."
                )
            )
            pending.blocks_damaged = True
        return
    row, block_id = rows[0], edit["block_id"]
    db.update("blocks", row["fid"], {"block_id": block_id})
    touch_blocks(db, [block_id], pending)
    typed_over = row["pci_est"] != edit["pci_est"] and row["pci_set"] == edit["pci_set"]
    pci = row["pci_est"] if typed_over else row["pci_set"]
    if pci is not None and not (isinstance(pci, (int, float)) and 0 <= pci <= 100):
        progress.warn(
            tr(
                "{value} was left out as the rating of {block}. A PCI is from 0 to 100.",
                value=pci,
                block=block_id,
            )
        )
        pci = edit["pci_set"]
    if (pci, row["note"]) != (edit["pci_set"], edit["note"]):
        set_rating(db, block_id, pci, row["note"] or None, pending)


def has_edits(db: GeoPackage) -> bool:
    return any(next(db.every(f"{table}_edits"), None) for table in WATCHED)


def take_edits(db: GeoPackage, pending: Pending, progress: Progress) -> None:
    """Turns what was changed in the cracks and blocks layers, by any program, into decisions."""
    for edit in list(db.every("cracks_edits")):
        _take_crack_edit(db, edit, pending, progress)
    for edit in list(db.every("blocks_edits")):
        _take_block_edit(db, edit, pending, progress)
    for edit in list(db.every("ratings_edits")):
        now = [row["block_id"] for row in db.select("ratings", "fid", [edit["feature"]])]
        touch_blocks(db, [edit["block_id"], *now], pending)
    db.clear(*(f"{table}_edits" for table in WATCHED))
