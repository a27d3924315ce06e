"""A record's lines, and the blocks and segments that they are cut into."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import shapely

from ..geodesy import METRES_PER_DEGREE, LocalPlane
from ..geopackage import Bounds, GeoPackage, Row, shape_of
from ..rating.blocks import cut_blocks
from ..rating.network import RoadLine
from ..rating.scoring import Span
from ..rating.segments import cut_segments
from ..rating.visits import section_count
from ..records import Geometry, Road
from .pending import Pending
from .rows import from_row, read_lines, to_row
from .schema import TABLES, GivenRating, setting

_WITH_ATTRIBUTES = ("roads", "blocks", "segments")
# A block that was drawn again lies this near to the one that was rated.
_REDRAWN_M = 5.0


def around(bounds: Sequence[float], reach_m: float) -> Bounds:
    west, south, east, north = bounds
    up = reach_m / METRES_PER_DEGREE
    aside = up / max(np.cos(np.radians(max(abs(south), abs(north)))), 0.01)
    return west - aside, south - up, east + aside, north + up


def own_attributes(db: GeoPackage, roads: Sequence[Road]) -> list[Row]:
    """Each road's attributes under their names in the record, for which columns are made."""
    used = {"fid", "geom"} | {name for table in _WITH_ATTRIBUTES for name in TABLES[table].columns}
    types: dict[str, set[type]] = defaultdict(set)
    for road in roads:
        for name, value in road.attributes.items():
            types[name] |= set() if value is None else {type(value)}
    names = {}
    for name, seen in types.items():
        column = name
        while column.lower() in used:
            column = f"road_{column}"
        used.add(column.lower())
        names[name] = column
        kind = "float" if seen == {int, float} else seen.pop().__name__ if len(seen) == 1 else "str"
        for table in _WITH_ATTRIBUTES:
            if column.lower() not in map(str.lower, db.column_names(table)):
                db.add_column(table, column, kind)
    return [{names[name]: value for name, value in road.attributes.items()} for road in roads]


def _span_row(span: Span, feature: int, block_id: str | None) -> Row:
    place = {"line_id": span.line.line_id, "start_m": span.start_m, "end_m": span.end_m}
    return place | {"feature": feature, "block_id": block_id}


def add_lines(
    db: GeoPackage,
    lines: Sequence[RoadLine],
    pending: Pending,
    attributes: Sequence[Row] = (),
    drawn_by: str | None = None,
) -> None:
    def own(line: RoadLine) -> Row:
        return {} if line.road is None else attributes[line.road]

    db.insert("roads", (to_row(line) | own(line) | {"drawn_by": drawn_by} for line in lines))
    # Lines along a drive make no junctions, since they come and go with it.
    blocks = [b for line in lines for b in cut_blocks([line])] if drawn_by else cut_blocks(lines)
    block_starts = defaultdict(list)
    for block, spans in blocks:
        longest = max(spans, key=lambda span: span.end_m - span.start_m)
        (fid,) = db.insert("blocks", [to_row(block) | own(longest.line)])
        db.insert("spans", (_span_row(span, fid, block.block_id) for span in spans))
        for span in spans:
            block_starts[span.line.line_id].append((span.start_m, block.block_id))
    for segment, span in cut_segments(lines, float(setting(db, "segment_length_m") or 50)):
        middle_m = (span.start_m + span.end_m) / 2
        _, block_id = max(
            start for start in block_starts[span.line.line_id] if start[0] <= middle_m
        )
        (fid,) = db.insert("segments", [to_row(segment) | own(span.line) | {"block_id": block_id}])
        db.insert("spans", [_span_row(span, fid, None)])
    pending.lines_changed = pending.drives_changed = True


def remove_lines(db: GeoPackage, line_ids: Iterable[str], pending: Pending) -> None:
    line_ids = list(line_ids)
    spans = db.select("spans", "line_id", line_ids)
    block_ids = {span["block_id"] for span in spans if span["block_id"]}
    db.delete("segments", "fid", (span["feature"] for span in spans if not span["block_id"]))
    for table in ("blocks", "history", "to_drive"):
        db.delete(table, "block_id", block_ids)
    db.among("UPDATE ratings SET block_id = NULL WHERE block_id IN ()", block_ids)
    pending.defects.update(row["defect_id"] for row in db.select("defects", "line_id", line_ids))
    for table in ("spans", "ballots", "roads"):
        db.delete(table, "line_id", line_ids)
    pending.lines_changed = pending.drives_changed = True


def restore_blocks(db: GeoPackage, pending: Pending) -> None:
    """Puts the blocks layer back as the roads have it."""
    kept = {feature for (feature,) in db.run("SELECT feature FROM spans WHERE block_id NOT NULL")}
    present = {fid for (fid,) in db.run("SELECT fid FROM blocks")}
    db.delete("blocks", "fid", present - kept)
    rows = list(db.every("roads"))
    names = [name for name in db.column_names("blocks") if name in db.column_names("roads")]
    names = [name for name in names if name not in ("fid", "geom", *TABLES["blocks"].columns)]
    attributes = {row["line_id"]: {name: row[name] for name in names} for row in rows}
    fids = dict(db.run("SELECT block_id, feature FROM spans WHERE block_id NOT NULL").fetchall())
    own = [from_row(RoadLine, row) for row in rows if not row["drawn_by"]]
    drawn = [[from_row(RoadLine, row)] for row in rows if row["drawn_by"]]
    for block, spans in (block for lines in (own, *drawn) for block in cut_blocks(lines)):
        if fids[block.block_id] not in present:
            row = to_row(block) | attributes[spans[0].line.line_id]
            db.insert("blocks", [row | {"fid": fids[block.block_id]}])
            touch_blocks(db, [block.block_id], pending)


def block_spans(db: GeoPackage, block_ids: Iterable[str]) -> dict[str, list[Span]]:
    rows = db.select("spans", "block_id", block_ids)
    lines, spans = read_lines(db, (row["line_id"] for row in rows)), defaultdict(list)
    for row in rows:
        spans[row["block_id"]].append(Span(lines[row["line_id"]], row["start_m"], row["end_m"]))
    return spans


def touch_blocks(db: GeoPackage, block_ids: Iterable[str], pending: Pending) -> None:
    for spans in block_spans(db, block_ids).values():
        pending.sections.update(key for span in spans for key in span.sections())


def touch_every_section(db: GeoPackage, pending: Pending) -> None:
    for row in db.every("roads"):
        line = from_row(RoadLine, row)
        pending.sections.update((line.line_id, number) for number in range(section_count(line)))


def _lies_along(block: Geometry, rated: Geometry) -> bool:
    plane = LocalPlane(shapely.get_coordinates(rated))
    block, rated = shapely.transform([block, rated], plane.to_metres)
    points = shapely.line_interpolate_point(block, np.linspace(0, 1, 21), normalized=True)
    near = shapely.dwithin(points, rated, _REDRAWN_M)
    moved_m = np.abs(np.diff(shapely.line_locate_point(rated, points)))
    return bool(moved_m[near[:-1] & near[1:]].sum() > block.length / 2)


def reattach_ratings(db: GeoPackage, pending: Pending) -> None:
    """A rating whose block is gone passes to the blocks now in its place, or waits for some."""
    for row in db.run("SELECT * FROM ratings WHERE block_id IS NULL ORDER BY fid").fetchall():
        rating = from_row(GivenRating, row)
        near = db.select(
            "blocks", "fid", db.within("blocks", [around(rating.line.bounds, _REDRAWN_M)])
        )
        same = [block for block in near if shape_of(block["geom"]) == rating.line]
        blocks = same or [b for b in near if _lies_along(shape_of(b["geom"]), rating.line)]
        if blocks:
            db.delete("ratings", "fid", [row["fid"]])
            db.insert(
                "ratings",
                (
                    to_row(replace(rating, block_id=b["block_id"], line=shape_of(b["geom"])))
                    for b in blocks
                ),
            )
            touch_blocks(db, (block["block_id"] for block in blocks), pending)
