"""Tables of a GeoPackage, through SQLite itself.

A record needs bound parameters, triggers of its own and one transaction over many tables, which
GDAL's and QGIS's layers do not offer. Geometries are in WGS 84.
"""

from __future__ import annotations

import sqlite3
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timezone
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from .databases import connect
from .geodesy import WGS84_WKT
from .records import Geometry
from .times import iso, to_seconds

_APPLICATION_ID, _VERSION = 0x47504B47, 10300
_WGS84 = 4326
_SQL_TYPES = {
    "str": "TEXT",
    "int": "INTEGER",
    "float": "REAL",
    "bool": "BOOLEAN",
    "datetime": "DATETIME",
    "date": "DATE",
    "bytes": "BLOB",
}
# A geometry's header: "GP", a version, flags and the CRS. The flags say which envelope follows.
_HEADER = struct.Struct("<2sBBi")
_LITTLE_ENDIAN, _FLAT_ENVELOPE, _EMPTY = 0b1, 0b10, 0b10000
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)
_WKB_POINT = struct.Struct("<BIdd")
_POINT_PREFIX = _HEADER.pack(b"GP", 0, _LITTLE_ENDIAN, _WGS84)
# Old SQLite builds take 999 parameters at most.
_MOST_PARAMETERS = 900
# Changes stay in memory up to this many pages, so that QGIS can go on drawing the file.
_UNSPILLED_PAGES = 50_000
_SYSTEM_TABLES = (
    """CREATE TABLE gpkg_spatial_ref_sys (srs_name TEXT NOT NULL,
        srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
        organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT)""",
    """CREATE TABLE gpkg_contents (table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL,
        identifier TEXT UNIQUE, description TEXT DEFAULT '',
        last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
        min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE,
        srs_id INTEGER REFERENCES gpkg_spatial_ref_sys(srs_id))""",
    """CREATE TABLE gpkg_geometry_columns (
        table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name),
        column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,
        srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id),
        z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name))""",
    """CREATE TABLE gpkg_extensions (table_name TEXT, column_name TEXT,
        extension_name TEXT NOT NULL, definition TEXT NOT NULL, scope TEXT NOT NULL,
        UNIQUE (table_name, column_name, extension_name))""",
)
_HAS_SHAPE = "(NEW.geom NOT NULL AND NOT ST_IsEmpty(NEW.geom))"
_INDEX = (
    "INSERT OR REPLACE INTO {index} VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), "
    "ST_MinY(NEW.geom), ST_MaxY(NEW.geom));"
)
_UNINDEX = "DELETE FROM {index} WHERE id = OLD.fid;"
#: The standard's triggers that keep a spatial index in step: event, condition and action.
_INDEX_TRIGGERS = {
    "insert": ("INSERT", _HAS_SHAPE, _INDEX),
    "update1": ("UPDATE OF geom", f"OLD.fid = NEW.fid AND {_HAS_SHAPE}", _INDEX),
    "update2": ("UPDATE OF geom", f"OLD.fid = NEW.fid AND NOT {_HAS_SHAPE}", _UNINDEX),
    "update3": ("UPDATE", f"OLD.fid != NEW.fid AND {_HAS_SHAPE}", _UNINDEX + _INDEX),
    "update4": ("UPDATE", f"OLD.fid != NEW.fid AND NOT {_HAS_SHAPE}", _UNINDEX),
    "delete": ("DELETE", "OLD.geom NOT NULL", _UNINDEX),
}

Row = dict[str, Any]
#: West, south, east and north.
Bounds = tuple[float, float, float, float]


@dataclass(frozen=True)
class Table:
    """`columns` gives each one's Python type by name. A table that is not `listed` is no layer."""

    name: str
    columns: Mapping[str, str]
    geometry: str | None = None
    listed: bool = True
    indexes: Sequence[str] = ()


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def point_blob(lon: float, lat: float) -> bytes:
    return _POINT_PREFIX + _WKB_POINT.pack(1, 1, lon, lat)


def line_blob(line: Geometry) -> bytes:
    west, south, east, north = line.bounds
    header = _HEADER.pack(b"GP", 0, _LITTLE_ENDIAN | _FLAT_ENVELOPE, _WGS84)
    return (
        header + struct.pack("<4d", west, east, south, north) + shapely.to_wkb(line, byte_order=1)
    )


def shape_of(blob: bytes) -> Geometry:
    envelope = blob[3] >> 1 & 0b111
    return shapely.from_wkb(blob[_HEADER.size + _ENVELOPE_BYTES[envelope] :])


def point_of(blob: bytes) -> tuple[float, float]:
    if blob.startswith(_POINT_PREFIX) and len(blob) == _HEADER.size + _WKB_POINT.size:
        return _WKB_POINT.unpack_from(blob, _HEADER.size)[2:]
    return shape_of(blob).centroid.coords[0]


def is_empty(blob: bytes | None) -> bool:
    return not blob or bool(blob[3] & _EMPTY)


def _bounds(blob: bytes) -> Bounds:
    if blob.startswith(_POINT_PREFIX) and len(blob) == _HEADER.size + _WKB_POINT.size:
        return point_of(blob) * 2
    return shape_of(blob).bounds


def stored(value: Any) -> Any:
    if isinstance(value, datetime):
        return iso(to_seconds(value))
    if isinstance(value, date):
        return value.isoformat()
    return value.item() if isinstance(value, np.generic) else value


def read_time(text: str) -> datetime:
    return datetime.fromisoformat(text.rstrip("Z")).replace(tzinfo=timezone.utc)


class GeoPackage:
    """Names in the SQL are the program's own or `quoted`; values are always bound."""

    def __init__(self, path: Path, mode: str = "rw") -> None:
        self._db = connect(path, mode)
        self._db.row_factory = sqlite3.Row
        self._db.create_function("ST_IsEmpty", 1, is_empty)
        for side, name in enumerate(("ST_MinX", "ST_MinY", "ST_MaxX", "ST_MaxY")):
            self._db.create_function(name, 1, lambda blob, side=side: _bounds(blob)[side])

    def close(self) -> None:
        """Whatever was not committed is undone."""
        self._db.close()

    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self._db.execute(sql, [stored(value) for value in values])

    def begin(self) -> None:
        self.run(f"PRAGMA cache_spill = {_UNSPILLED_PAGES}")
        self.run("BEGIN IMMEDIATE")

    def value(self, sql: str, *values: Any) -> Any:
        rows = self.run(sql, *values).fetchall()
        return rows[0][0] if rows else None

    def among(self, sql: str, values: Iterable[Any]) -> list[sqlite3.Row]:
        """Runs a statement that has `IN ()` in it, on any number of values."""
        values = list(values)
        rows: list[sqlite3.Row] = []
        for first in range(0, len(values), _MOST_PARAMETERS):
            some = values[first : first + _MOST_PARAMETERS]
            rows += self._db.execute(
                sql.replace("IN ()", f"IN ({','.join('?' * len(some))})"), some
            )
        return rows

    def insert(self, table: str, rows: Iterable[Row]) -> list[int]:
        """Returns their feature ids."""
        fids, statements = [], {}
        for row in rows:
            if (names := tuple(row)) not in statements:
                marks = ",".join("?" * len(names))
                statements[names] = (
                    f"INSERT INTO {table} ({','.join(map(quoted, names))}) VALUES ({marks})"  # nosec B608
                )
            fids.append(self.run(statements[names], *row.values()).lastrowid or 0)
        return fids

    def update(self, table: str, fid: int, row: Row) -> None:
        changes = ",".join(f"{quoted(name)} = ?" for name in row)
        self.run(f"UPDATE {table} SET {changes} WHERE fid = ?", *row.values(), fid)  # nosec B608

    def delete(self, table: str, column: str, values: Iterable[Any]) -> None:
        self.among(f"DELETE FROM {table} WHERE {column} IN ()", values)  # nosec B608

    def select(self, table: str, column: str, values: Iterable[Any]) -> list[sqlite3.Row]:
        """In the order that they were added."""
        rows = self.among(f"SELECT * FROM {table} WHERE {column} IN ()", set(values))  # nosec B608
        return sorted(rows, key=lambda row: row["fid"])

    def every(self, table: str) -> Iterator[sqlite3.Row]:
        return self.run(f"SELECT * FROM {table} ORDER BY fid")  # nosec B608

    def clear(self, *tables: str) -> None:
        for table in tables:
            self.run(f"DELETE FROM {table}")  # nosec B608

    def within(self, table: str, boxes: Iterable[Bounds]) -> set[int]:
        """The ids of the features whose own bounds meet any of the boxes."""
        overlap = "maxx >= ? AND maxy >= ? AND minx <= ? AND miny <= ?"
        sql = f"SELECT id FROM rtree_{table}_geom WHERE {overlap}"  # nosec B608
        return {fid for box in boxes for (fid,) in self.run(sql, *box)}

    def column_names(self, table: str) -> list[str]:
        return [row["name"] for row in self.run(f"PRAGMA table_info({table})")]

    def add_column(self, table: str, name: str, type_name: str) -> None:
        self.run(f"ALTER TABLE {table} ADD COLUMN {quoted(name)} {_SQL_TYPES[type_name]}")

    def note_extent(self, table: str) -> None:
        self.run(
            f"""UPDATE gpkg_contents SET last_change = strftime('%Y-%m-%dT%H:%M:%fZ','now'),
                (min_x, min_y, max_x, max_y) = (SELECT min(minx), min(miny), max(maxx), max(maxy)
                FROM rtree_{table}_geom) WHERE table_name = ?""",  # nosec B608
            table,
        )

    def create(self, tables: Iterable[Table]) -> None:
        self.run(f"PRAGMA application_id = {_APPLICATION_ID}")
        self.run(f"PRAGMA user_version = {_VERSION}")
        for statement in _SYSTEM_TABLES:
            self.run(statement)
        for system in (
            ("Undefined Cartesian SRS", -1, "NONE", -1, "undefined"),
            ("Undefined geographic SRS", 0, "NONE", 0, "undefined"),
            ("WGS 84 geodetic", _WGS84, "EPSG", _WGS84, WGS84_WKT),
        ):
            self.run("INSERT INTO gpkg_spatial_ref_sys VALUES (?, ?, ?, ?, ?, NULL)", *system)
        for table in tables:
            self.add_table(table)

    def add_table(self, table: Table) -> None:
        name = table.name
        columns = [f"{quoted(column)} {_SQL_TYPES[kind]}" for column, kind in table.columns.items()]
        columns = [f"geom {table.geometry}", *columns] if table.geometry else columns
        columns = ["fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL", *columns]
        self.run(f"CREATE TABLE {name} ({', '.join(columns)})")
        for number, indexed in enumerate(table.indexes):
            self.run(f"CREATE INDEX {name}_index{number} ON {name} ({indexed})")
        if table.listed:
            contents = {"table_name": name, "identifier": name}
            kind: Row = {"data_type": "features", "srs_id": _WGS84}
            self.insert(
                "gpkg_contents",
                [contents | (kind if table.geometry else {"data_type": "attributes"})],
            )
        if table.geometry:
            self.run(
                "INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, ?, 0, 0)",
                name,
                table.geometry,
                _WGS84,
            )
            self._create_spatial_index(name)

    def _create_spatial_index(self, table: str) -> None:
        index = f"rtree_{table}_geom"
        self.run(f"CREATE VIRTUAL TABLE {index} USING rtree(id, minx, maxx, miny, maxy)")
        self.run(
            "INSERT INTO gpkg_extensions VALUES (?, 'geom', 'gpkg_rtree_index', ?, 'write-only')",
            table,
            "http://www.geopackage.org/spec120/#extension_rtree",
        )
        for suffix, (event, condition, action) in _INDEX_TRIGGERS.items():
            self.run(
                f"CREATE TRIGGER {index}_{suffix} AFTER {event} ON {table} WHEN {condition} "
                f"BEGIN {action.format(index=index)} END"
            )
