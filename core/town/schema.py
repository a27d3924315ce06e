"""The tables of a record."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from ..defects.observations import Observation
from ..geopackage import GeoPackage, Table
from ..rating.network import RoadLine
from ..records import Block, Crack, CrackShape, Geometry, Segment, Stretch, Strip, columns
from .format import FORMAT_SETTING, FORMAT_VERSION


@dataclass
class Drive:
    """One clip. `video` is relative to the record, and `last_path` is where it was last seen."""

    line: Geometry
    clip_id: str
    name: str
    time: datetime | None
    end_time: datetime | None
    length_m: float
    rear: bool
    video: str | None = None
    last_path: str | None = None
    model: str | None = None
    settings: str | None = None


@dataclass
class GivenRating:
    """A block's PCI from an engineer or a table. With no `pci`, it takes back an engineer's."""

    line: Geometry
    block_id: str | None
    rated_by: str
    day: date
    pci: float | None
    note: str | None = None


@dataclass
class PastRating:
    block_id: str
    road_id: str
    street: str | None
    surveyed: date | None
    pci_est: float | None
    rated_by: str | None
    crack_pct: float | None = None
    note: str | None = None


@dataclass
class ToDrive:
    """`line` runs the way to drive."""

    line: Geometry
    block_id: str
    road_id: str
    street: str | None
    from_street: str | None
    to_street: str | None
    direction: str
    length_m: float
    last_filmed: date | None


def _of(record_type: Any, **more: str) -> dict[str, str]:
    return {column.name: column.type for column in columns(record_type)} | more


PLACING = {name: kind for name, kind in _of(Observation).items() if name != "crack"}
#: The fields in which an edit of a layer is a decision.
WATCHED = {
    "cracks": (
        "geom",
        "defect_id",
        "status",
        "class",
        "severity",
        "count",
        "length_m",
        "area_m2",
        "note",
    ),
    "blocks": ("block_id", "pci_est", "pci_set", "note"),
    "ratings": ("block_id",),
}
_READ_FIRST = (
    "block_id",
    "street",
    "from_street",
    "to_street",
    "pci_est",
    "condition",
    "reviewed",
    "history",
    "pci_set",
    "note",
)
_POINT, _LINE = "POINT", "LINESTRING"
_SECTION = {"line_id": "str", "section": "int"}
_BALLOT = {"family": "str", "chances": "int", "passes": "int"}

#: What cameras saw and people gave. All the rest can be worked out again from these.
SOURCES = (
    Table("settings", {"name": "str", "value": "str"}, listed=False),
    Table("roads", _of(RoadLine, drawn_by="str"), _LINE, indexes=["line_id", "drawn_by"]),
    Table("drives", _of(Drive, off_road="bool"), _LINE, indexes=["clip_id"]),
    Table("coverage", _of(Stretch), _LINE, indexes=["clip_id"]),
    Table("strips", _of(Strip), _LINE, indexes=["clip_id"]),
    Table(
        "observations",
        _of(Crack, key="str", features="bytes", shape="bytes"),
        _POINT,
        indexes=["clip_id", "key", "defect_id"],
    ),
    Table("candidates", _of(Crack, features="bytes", shape="bytes"), _POINT, indexes=["clip_id"]),
    Table(
        "decisions",
        _of(Crack, decided="str", made="datetime", shape="bytes"),
        _POINT,
        indexes=["defect_id"],
    ),
    Table("ratings", _of(GivenRating), _LINE, indexes=["block_id"]),
    # Accepted screens, as periods of their clips, so that they outlast a resurvey.
    Table(
        "reviews",
        {"clip_id": "str", "video_s": "float", "video_end_s": "float", "made": "datetime"},
        _LINE,
        indexes=["clip_id, video_s"],
    ),
    # What was learnt of observations. A `promoted` one is a copy of a candidate.
    Table(
        "scores",
        {"clip_id": "str", "key": "str", "score": "float", "doubted": "bool", "promoted": "bool"},
        listed=False,
        indexes=["key", "clip_id"],
    ),
)
#: Steps on the way, kept so that a change is worked through only where it matters.
WORKINGS = (
    Table("placings", PLACING, listed=False, indexes=["key", "drive"]),
    Table(
        "visits",
        _SECTION
        | {
            "drive": "str",
            "forward": "bool",
            "surfaces": "str",
            "width_m": "bytes",
            "surface": "bytes",
            "finest_mm": "bytes",
        }
        | dict.fromkeys(("time_s", "origin_m", "aside_m", "wander_m"), "float"),
        listed=False,
        indexes=["line_id, section", "drive"],
    ),
    Table(
        "links",
        {"first": "str", "second": "str", "probability": "float"},
        listed=False,
        indexes=["first", "second"],
    ),
    Table(
        "defects",
        _SECTION | {"defect_id": "str", "along_m": "float", "right_m": "float", "forward": "bool"},
        listed=False,
        indexes=["line_id, section", "defect_id"],
    ),
    Table(
        "ballots", _SECTION | _BALLOT | {"count": "int"}, listed=False, indexes=["line_id, section"]
    ),
    Table("verdicts", _BALLOT | {"real_share": "float"}, listed=False),
    # These three are explained in `screens`.
    Table(
        "strip_places",
        {"strip": "int", "drive": "str", "from_m": "float", "to_m": "float"},
        listed=False,
        indexes=["strip", "drive, from_m"],
    ),
    Table(
        "screens",
        _SECTION
        | {"strip": "int", "block_id": "str", "length_m": "int"}
        | dict.fromkeys(("shown", "accepted", "due"), "bool"),
        listed=False,
        indexes=["line_id, section", "strip", "block_id"],
    ),
    Table(
        "homes",
        _SECTION | {"defect_id": "str", "strip": "int", "driven_m": "float"},
        listed=False,
        indexes=["line_id, section", "strip"],
    ),
)
RESULTS = (
    Table("cracks", _of(Crack), _POINT, indexes=["defect_id"]),
    Table("crack_lines", _of(CrackShape), "MULTILINESTRING", indexes=["defect_id"]),
    Table("crack_areas", _of(CrackShape), "MULTIPOLYGON", indexes=["defect_id"]),
    Table("segments", _of(Segment, block_id="str"), _LINE, indexes=["block_id"]),
    Table(
        "blocks",
        {name: _of(Block)[name] for name in _READ_FIRST} | _of(Block),
        _LINE,
        indexes=["block_id", "road_id"],
    ),
    Table("to_drive", _of(ToDrive), _LINE),
    Table("history", _of(PastRating), indexes=["block_id"]),
    # Which parts of which lines each segment and block is. Its `block_id` is NULL for a segment.
    Table(
        "spans",
        {
            "feature": "int",
            "block_id": "str",
            "line_id": "str",
            "start_m": "float",
            "end_m": "float",
        },
        listed=False,
        indexes=["line_id, start_m", "block_id", "feature"],
    ),
)
_LOGS = (
    # It has a row only inside PaveTrace's own transactions, whose changes are not edits.
    Table("writing", {"busy": "bool"}, listed=False),
    *(
        Table(
            f"{table.name}_edits",
            {"feature": "int", "added": "bool"}
            | {name: table.columns.get(name, "bytes") for name in WATCHED[table.name]},
            listed=False,
            indexes=["feature"],
        )
        for table in (*RESULTS, *SOURCES)
        if table.name in WATCHED
    ),
)
TABLES = {table.name: table for table in (*RESULTS, *SOURCES, *WORKINGS, *_LOGS)}


def _watch(db: GeoPackage, table: str) -> None:
    """Logs the values before an edit, in plain SQL that runs in whatever program makes it."""
    names = ", ".join(f'"{name}"' for name in WATCHED[table])
    for event, row in (("INSERT", "NEW"), ("UPDATE", "OLD"), ("DELETE", "OLD")):
        values = ", ".join(f'{row}."{name}"' for name in WATCHED[table])
        db.run(
            f"""CREATE TRIGGER {table}_edited_by_{event.lower()} AFTER {event} ON {table}
            WHEN NOT EXISTS (SELECT 1 FROM writing)
                AND NOT EXISTS (SELECT 1 FROM {table}_edits WHERE feature = {row}.fid)
            BEGIN
                INSERT INTO {table}_edits (feature, added, {names})
                VALUES ({row}.fid, {int(event == "INSERT")}, {values});
            END"""  # nosec B608
        )


def create_tables(db: GeoPackage) -> None:
    db.create(TABLES.values())
    for table in WATCHED:
        _watch(db, table)
    db.insert("settings", [{"name": FORMAT_SETTING, "value": str(FORMAT_VERSION)}])


def upgrade(db: GeoPackage) -> None:
    """Each version has only added tables and columns, which start empty."""
    for table in TABLES.values():
        if not (present := {name.lower() for name in db.column_names(table.name)}):
            db.add_table(table)
        for name, type_name in table.columns.items() if present else ():
            if name not in present:
                db.add_column(table.name, name, type_name)
    keep_setting(db, FORMAT_SETTING, FORMAT_VERSION)


def setting(db: GeoPackage, name: str) -> str | None:
    return db.value("SELECT value FROM settings WHERE name = ?", name)


def keep_setting(db: GeoPackage, name: str, value: object) -> None:
    db.delete("settings", "name", [name])
    db.insert("settings", [{"name": name, "value": str(value)}])
