"""Keeping a record's defects in step with its observations and decisions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..defects.decisions import PLACE, Decision
from ..defects.grouping import Defect, group
from ..defects.linking import Link
from ..defects.observations import Observation
from ..defects.roadside import FARTHEST_FROM_ROAD_M, nearest_of
from ..geopackage import GeoPackage
from ..progress import Progress
from ..rating.network import RoadLine
from ..rating.visits import section_at
from .pending import Pending
from .roads import around
from .rows import from_row, keys_in, read_decisions, read_lines, read_observations, to_row

# As many as fit easily in memory.
_AT_ONCE = 5000


def _connected(db: GeoPackage, seeds: Iterable[str]) -> tuple[set[str], list[Link]]:
    """Every observation that a link or a shared defect leads to, and the links among them."""
    keys, links, frontier = set(), {}, set(seeds)
    while frontier:
        keys |= frontier
        held = db.among("SELECT defect_id FROM observations WHERE key IN ()", frontier)
        reached = set(keys_in(db, {defect_id for (defect_id,) in held}))
        for row in db.select("links", "first", frontier) + db.select("links", "second", frontier):
            links[row["fid"]] = Link(row["first"], row["second"], row["probability"])
            reached |= {row["first"], row["second"]}
        frontier = reached - keys
    return keys, list(links.values())


def regroup(db: GeoPackage, pending: Pending, progress: Progress) -> None:
    while pending.observations:
        progress.check()
        keys, links = _connected(
            db,
            [pending.observations.pop() for _ in range(min(_AT_ONCE, len(pending.observations)))],
        )
        pending.observations -= keys
        observations = read_observations(db, keys)
        held = {seen.defect_id for seen in observations}
        defects = group(observations, links, read_decisions(db, held))
        pending.defects |= held | defects.keys()
        for defect_id, members in defects.items():
            for seen in (seen for seen in members if seen.defect_id != defect_id):
                db.run("UPDATE observations SET defect_id = ? WHERE key = ?", defect_id, seen.key)


def nearest_line(db: GeoPackage, lon: float, lat: float) -> tuple[RoadLine, float, float] | None:
    """The line, and how far along and how far right of it the place lies."""
    box = around((lon, lat) * 2, FARTHEST_FROM_ROAD_M)
    lines = [
        from_row(RoadLine, row) for row in db.select("roads", "fid", db.within("roads", [box]))
    ]
    lines.sort(key=lambda line: line.line_id)
    if (nearest := nearest_of([line.line for line in lines], lon, lat)) is None:
        return None
    index, along_m, right_m = nearest
    return lines[index], min(along_m, lines[index].length_m), right_m


def _placed(
    db: GeoPackage, defect_id: str, members: list[Observation], decision: Decision | None
) -> Defect | None:
    seen = Defect.seen_as(defect_id, members, decision) if members else None
    if decision is None or (seen and not decision.fields & PLACE):
        return seen
    if (nearest := nearest_line(db, decision.crack.lon, decision.crack.lat)) is None:
        return None
    line, along_m, right_m = nearest
    return Defect(
        defect_id=defect_id,
        members=members,
        decision=decision,
        line_id=line.line_id,
        along_m=along_m,
        right_m=right_m,
        forward=seen.forward if seen and seen.line_id == line.line_id else None,
    )


def members_of(db: GeoPackage, defect_ids: Iterable[str]) -> dict[str, list[Observation]]:
    members = defaultdict(list)
    for seen in sorted(read_observations(db, keys_in(db, defect_ids)), key=lambda seen: seen.key):
        members[seen.defect_id].append(seen)
    return members


def folder_of(db: GeoPackage) -> Path:
    """The one that the record's paths are relative to."""
    return Path(db.value("SELECT file FROM pragma_database_list")).parent


def _show_off_road(db: GeoPackage, decision: Decision) -> None:
    crack = replace(
        decision.crack, count=0, road_id=None, chainage_m=None, side=None, direction=None
    )
    if rows := db.select("cracks", "defect_id", [crack.defect_id]):
        db.update("cracks", rows[0]["fid"], to_row(crack))
    else:
        db.insert("cracks", [to_row(crack)])


def place_defects(db: GeoPackage, pending: Pending, progress: Progress) -> None:
    """Notes the section of each. One that is no more leaves the cracks layer."""
    if pending.lines_changed:
        # The line nearest to a defect that only a decision places may be another now.
        floating = db.run(
            """SELECT defect_id FROM decisions WHERE decided LIKE '%lon%' OR NOT EXISTS
            (SELECT 1 FROM observations JOIN placings USING (key)
            WHERE defect_id = decisions.defect_id)"""
        )
        pending.defects.update(defect_id for (defect_id,) in floating)
    waiting = iter(sorted(pending.defects))
    while defect_ids := list(islice(waiting, _AT_ONCE)):
        progress.check()
        before = db.select("defects", "defect_id", defect_ids)
        pending.sections.update((row["line_id"], row["section"]) for row in before)
        db.delete("defects", "defect_id", defect_ids)
        members, decisions = members_of(db, defect_ids), read_decisions(db, defect_ids)
        placed = {i: _placed(db, i, members[i], decisions.get(i)) for i in defect_ids}
        lines = read_lines(db, (defect.line_id for defect in placed.values() if defect))
        for defect_id, defect in placed.items():
            if defect:
                key = section_at(lines[defect.line_id], defect.along_m)
                pending.sections.add(key)
                names = ("defect_id", "line_id", "along_m", "right_m", "forward")
                db.insert(
                    "defects",
                    [{name: getattr(defect, name) for name in names} | {"section": key[1]}],
                )
            elif defect_id in decisions:
                _show_off_road(db, decisions[defect_id])
            else:
                db.delete("cracks", "defect_id", [defect_id])
