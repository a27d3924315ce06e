"""Between the program's records and the rows of a record's tables."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterable
from datetime import date
from functools import cache
from typing import Any

import numpy as np

from ..defects.decisions import Decision
from ..defects.observations import Observation
from ..geopackage import GeoPackage, Row, line_blob, point_blob, point_of, read_time, shape_of
from ..rating.network import RoadLine
from ..rating.visits import Visit
from ..records import Crack, columns
from .schema import PLACING

_READERS: dict[str, Callable[[Any], Any]] = {
    "datetime": read_time,
    "date": date.fromisoformat,
    "bool": bool,
}


@cache
def _columns(record_type: type) -> list[tuple[str, str, Callable[[Any], Any] | None]]:
    return [(c.attribute, c.name, _READERS.get(c.type)) for c in columns(record_type)]


def to_row(record: Any) -> Row:
    row = {name: getattr(record, attribute) for attribute, name, _ in _columns(type(record))}  # type: ignore[arg-type]
    if isinstance(record, Crack):
        row["geom"] = point_blob(record.lon, record.lat)
    elif getattr(record, "line", None) is not None:
        row["geom"] = line_blob(record.line)
    return row


def shape_cell(crack: Crack) -> Row:
    """For the tables that keep a defect's shape beside its point."""
    return {"shape": None if crack.shape is None else line_blob(crack.shape)}


def from_row(record_type: Any, row: sqlite3.Row) -> Any:
    cells = dict(zip(row.keys(), row))
    values = {
        attribute: read(cells[name]) if read else cells[name]
        for attribute, name, read in _columns(record_type)
        if cells.get(name) is not None
    }
    blanks = dict.fromkeys(_required(record_type))
    if record_type is Crack:
        values["lon"], values["lat"] = point_of(cells["geom"])
        values["shape"] = shape_of(cells["shape"]) if cells.get("shape") else None
    elif "geom" in cells:
        values["line"] = shape_of(cells["geom"])
    return record_type(**blanks | values)


@cache
def _required(record_type: type) -> list[str]:
    return [name for name in record_type.__dataclass_fields__ if not hasattr(record_type, name)]  # type: ignore[attr-defined]


def placing_row(seen: Observation) -> Row:
    return {name: getattr(seen, name) for name in PLACING}


def read_observations(db: GeoPackage, keys: Iterable[str]) -> list[Observation]:
    """Those that lie by their drives, in the order that they were added."""
    rows = db.select("observations", "key", keys)
    placings = {
        row["key"]: row for row in db.select("placings", "key", (row["key"] for row in rows))
    }
    observations = []
    for row in (row for row in rows if row["key"] in placings):
        placing = {name: placings[row["key"]][name] for name in PLACING}
        placing["forward"] = bool(placing["forward"])
        observations.append(Observation(crack=from_row(Crack, row), **placing))
    return observations


def keys_in(db: GeoPackage, defect_ids: Iterable[str]) -> list[str]:
    return [
        key for (key,) in db.among("SELECT key FROM observations WHERE defect_id IN ()", defect_ids)
    ]


def to_decision(row: sqlite3.Row) -> Decision:
    return Decision(from_row(Crack, row), frozenset(row["decided"].split(",")))


def read_decisions(db: GeoPackage, defect_ids: Iterable[str]) -> dict[str, Decision]:
    return {
        row["defect_id"]: to_decision(row)
        for row in db.select("decisions", "defect_id", defect_ids)
    }


def read_lines(db: GeoPackage, line_ids: Iterable[str]) -> dict[str, RoadLine]:
    return {
        row["line_id"]: from_row(RoadLine, row) for row in db.select("roads", "line_id", line_ids)
    }


def visit_row(visit: Visit) -> Row:
    return vars(visit) | {
        "width_m": visit.width_m.astype("<f4").tobytes(),
        "finest_mm": visit.finest_mm.astype("<f4").tobytes(),
        "surface": visit.surface.tobytes(),
        "surfaces": json.dumps(visit.surfaces),
    }


def to_visit(row: sqlite3.Row) -> Visit:
    width_m, finest = np.frombuffer(row["width_m"], "<f4"), dict(row).get("finest_mm")
    return Visit(
        **{
            name: row[name]
            for name in ("line_id", "section", "drive", "origin_m", "aside_m", "wander_m")
        },
        forward=bool(row["forward"]),
        time_s=np.nan if row["time_s"] is None else row["time_s"],
        width_m=width_m,
        finest_mm=np.frombuffer(finest, "<f4") if finest else np.full(len(width_m), np.nan),
        surface=np.frombuffer(row["surface"], np.uint8),
        surfaces=json.loads(row["surfaces"]),
    )
