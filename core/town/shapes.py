"""The layers that draw each defect's real shape, kept in step with the cracks layer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..geopackage import GeoPackage, shape_of
from ..mosaic.shapes import AREAS, LINES, drawn
from ..rating.visits import SectionKey
from ..records import Crack
from .rows import from_row, to_row

_TABLES = {LINES: "crack_lines", AREAS: "crack_areas"}
# As many as fit easily in memory.
_AT_ONCE = 5000


def with_shapes(db: GeoPackage, defect_ids: list[str]) -> list[Crack]:
    """Those rows of the cracks layer that have one."""
    shapes: dict[str, bytes] = {}
    # The latest pass's shape stands, since that pass lies uppermost in the mosaic.
    for table in ("decisions", "observations"):
        query = f"SELECT defect_id, shape FROM {table} WHERE defect_id IN () AND shape NOT NULL"  # nosec B608
        shapes |= {row[0]: row[1] for row in db.among(f"{query} ORDER BY time", defect_ids)}
    return [
        replace(from_row(Crack, row), shape=shape_of(shapes[row["defect_id"]]))
        for row in db.select("cracks", "defect_id", shapes)
    ]


def _redraw(db: GeoPackage, defect_ids: list[str]) -> None:
    cracks = with_shapes(db, defect_ids)
    for layer, table in _TABLES.items():
        wanted = {shape.defect_id: to_row(shape) for shape in drawn(cracks, layer)}
        for row in db.select(table, "defect_id", defect_ids):
            now = wanted.get(row["defect_id"])
            if now and all(row[name] == value for name, value in now.items()):
                del wanted[row["defect_id"]]
            else:
                db.delete(table, "fid", [row["fid"]])
        db.insert(table, wanted.values())


def redraw_shapes(db: GeoPackage, defect_ids: set[str], sections: Iterable[SectionKey]) -> None:
    """Of some defects, and of all those on some sections."""
    query = "SELECT defect_id FROM defects WHERE line_id = ? AND section = ?"
    touched = sorted(defect_ids.union(row[0] for key in sections for row in db.run(query, *key)))
    for first in range(0, len(touched), _AT_ONCE):
        _redraw(db, touched[first : first + _AT_ONCE])
