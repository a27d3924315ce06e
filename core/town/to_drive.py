"""The streets and directions still to film."""

from __future__ import annotations

import sqlite3
from dataclasses import replace
from datetime import date, timedelta

import shapely

from ..geopackage import GeoPackage, read_time, shape_of
from ..records import SAME_SURVEY_S
from .rows import to_row
from .schema import ToDrive


def _to_drive(block: sqlite3.Row, direction: str) -> ToDrive:
    filmed = block[f"filmed_{direction}"]
    forward = ToDrive(
        line=shape_of(block["geom"]),
        **{
            name: block[name]
            for name in ("block_id", "road_id", "street", "from_street", "to_street", "length_m")
        },
        direction=direction,
        last_filmed=filmed and date.fromisoformat(filmed),
    )
    if direction == "forward":
        return forward
    return replace(
        forward,
        line=shapely.reverse(forward.line),
        from_street=forward.to_street,
        to_street=forward.from_street,
    )


def list_to_drive(db: GeoPackage) -> None:
    """The directions of the town's own rated streets that the latest survey has not seen."""
    newest = db.value("SELECT max(time) FROM drives")
    since = str((read_time(newest) - timedelta(seconds=SAME_SURVEY_S)).date()) if newest else ""
    wanted = {}
    for fid, block_id, oneway, *filmed in db.run(
        """SELECT fid, block_id, oneway, filmed_forward, filmed_backward FROM blocks
        WHERE condition != 'excluded'
        AND road_id NOT IN (SELECT road_id FROM roads WHERE drawn_by NOT NULL)"""
    ):
        for direction, last in zip(("forward", "backward"), filmed):
            if oneway in (None, direction) and (last is None or last < since):
                wanted[block_id, direction, last] = fid
    listed = db.run("SELECT fid, block_id, direction, last_filmed FROM to_drive").fetchall()
    db.delete(
        "to_drive", "fid", [fid for fid, *key in listed if wanted.pop(tuple(key), None) is None]
    )
    blocks = {row["fid"]: row for row in db.select("blocks", "fid", wanted.values())}
    db.insert(
        "to_drive",
        (to_row(_to_drive(blocks[fid], direction)) for (_, direction, _), fid in wanted.items()),
    )
