"""Laying a record's drives on its roads, and linking their observations."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import shapely

from ..defect_classes import family
from ..defects.identity import heirs
from ..defects.linking import REACH_M, find_links
from ..defects.observations import Observation, found_family
from ..geopackage import Bounds, GeoPackage, read_time, shape_of
from ..progress import QUIET, Progress
from ..rating.drives import usable_stretches
from ..rating.network import RoadLine
from ..rating.visits import lay_on_roads
from ..records import SAME_SURVEY_S, Crack, Stretch
from ..times import seconds_or_nan
from .pending import Pending
from .roads import add_lines, around, remove_lines
from .rows import from_row, keys_in, placing_row, read_observations, to_decision, visit_row

# Matching never looks farther than this for a road.
_ROAD_REACH_M = 300
# Neighbours along a drive are looked up together, in one box.
_POINTS_A_BOX = 12
_LIKELY = 0.5


def _boxes(lonlat: np.ndarray, reach_m: float) -> list[Bounds]:
    parts = (
        lonlat[first : first + _POINTS_A_BOX + 1] for first in range(0, len(lonlat), _POINTS_A_BOX)
    )
    return [around([*part.min(axis=0), *part.max(axis=0)], reach_m) for part in parts]


def _keys_of_clip(db: GeoPackage, clip: str) -> list[str]:
    return [key for (key,) in db.run("SELECT key FROM observations WHERE clip_id = ?", clip)]


def lift(db: GeoPackage, clip: str, pending: Pending) -> None:
    """Takes a clip's visits and observations off the roads."""
    visits = db.run("SELECT line_id, section FROM visits WHERE drive = ?", clip)
    pending.sections.update(map(tuple, visits))
    keys = _keys_of_clip(db, clip)
    defects = {
        held for (held,) in db.run("SELECT defect_id FROM observations WHERE clip_id = ?", clip)
    }
    pending.defects |= defects
    pending.observations.update(keys_in(db, defects))
    for end, other_end in (("first", "second"), ("second", "first")):
        pending.observations.update(link[other_end] for link in db.select("links", end, keys))
        db.delete("links", end, keys)
    db.delete("visits", "drive", [clip])
    db.delete("placings", "drive", [clip])
    pending.drives_changed = True


def _in_order(db: GeoPackage) -> list[str]:
    return [clip for (clip,) in db.run("SELECT clip_id FROM drives ORDER BY time, clip_id")]


def redraw(db: GeoPackage, clip: str, drawn: Sequence[RoadLine], pending: Pending) -> None:
    """Sets the lines that a clip drew. Later drives near any that changed must be laid again."""
    before = [from_row(RoadLine, row) for row in db.select("roads", "drawn_by", [clip])]
    if [line.line for line in before] == [line.line for line in drawn]:
        return
    remove_lines(db, (line.line_id for line in before), pending)
    add_lines(db, drawn, pending, drawn_by=clip)
    boxes = [around(line.line.bounds, 2 * _ROAD_REACH_M) for line in (*before, *drawn)]
    order = _in_order(db)
    later = set(order[order.index(clip) + 1 :])
    for drive in db.select("drives", "fid", db.within("drives", boxes)):
        if drive["off_road"] and drive["clip_id"] in later:
            pending.clips.add(drive["clip_id"])


def _lay(
    db: GeoPackage, clip: str, earlier: set[str], pending: Pending, progress: Progress
) -> None:
    lift(db, clip, pending)
    stretches = usable_stretches(
        [from_row(Stretch, row) for row in db.select("coverage", "clip_id", [clip])]
    )
    if not stretches:
        return
    rows = db.select("observations", "clip_id", [clip])
    cracks = [from_row(Crack, row) for row in rows]
    boxes = _boxes(shapely.get_coordinates([stretch.line for stretch in stretches]), _ROAD_REACH_M)
    near = db.select("roads", "fid", db.within("roads", boxes))
    own = [from_row(RoadLine, row) for row in near if not row["drawn_by"]]
    drawn = [from_row(RoadLine, row) for row in near if row["drawn_by"] in earlier]
    drawn.sort(key=lambda line: line.line_id)
    laid = lay_on_roads(cracks, stretches, own, progress, clip, drawn)
    redraw(db, clip, laid.drawn, pending)
    db.run("UPDATE drives SET off_road = ? WHERE clip_id = ?", laid.off_road, clip)
    db.insert("visits", map(visit_row, laid.visits))
    db.insert("placings", map(placing_row, laid.observations))
    pending.sections.update((visit.line_id, visit.section) for visit in laid.visits)
    pending.observations.update(seen.key for seen in laid.observations)


def _link(db: GeoPackage, clip: str, own: list[Observation], waiting: set[str]) -> set[str]:
    """To every drive but those still `waiting`. Returns the keys with likely links."""
    own = sorted(own, key=lambda seen: seen.rank)
    boxes = _boxes(np.array([(seen.crack.lon, seen.crack.lat) for seen in own]), REACH_M + 1)
    times_s = np.array([seconds_or_nan(seen.crack.time) for seen in own])
    first_s, last_s = times_s.min() - SAME_SURVEY_S, times_s.max() + SAME_SURVEY_S
    others = []
    for key, other, time in db.among(
        "SELECT key, clip_id, time FROM observations WHERE fid IN ()",
        db.within("observations", boxes),
    ):
        time_s = seconds_or_nan(time and read_time(time))
        if other != clip and other not in waiting and not (time_s < first_s or time_s > last_s):
            others.append(key)
    links = find_links(own + read_observations(db, others), clip)
    db.insert("links", (link._asdict() for link in links))
    likely = (link for link in links if link.probability >= _LIKELY)
    return {key for link in likely for key in (link.first, link.second)}


def _inherit(db: GeoPackage, earlier: Sequence[Crack], found: Iterable[Observation]) -> set[str]:
    """Gives observations the ids of the defects that they show again. Returns their keys."""
    found = list(found)
    cracks = [
        replace(seen.crack, direction="forward" if seen.forward else "backward") for seen in found
    ]
    twins = heirs(earlier, cracks)
    for old, new in twins.items():
        db.run(
            "UPDATE observations SET defect_id = ? WHERE key = ?",
            earlier[old].defect_id,
            found[new].key,
        )
    return {found[new].key for new in twins.values()}


def _unlinkable_decisions(db: GeoPackage, clip: str) -> list[Crack]:
    """Those near a clip that no link can lead to: nothing shows them, or they changed class."""
    path = shapely.get_coordinates(
        shape_of(db.value("SELECT geom FROM drives WHERE clip_id = ?", clip))
    )
    rows = db.select("decisions", "fid", db.within("decisions", _boxes(path, 2 * REACH_M)))
    cracks = []
    for crack in (to_decision(row).crack for row in rows):
        holders = db.run("SELECT clip_id FROM observations WHERE defect_id = ?", crack.defect_id)
        clips = {holder for (holder,) in holders}
        if not clips or (clip not in clips and family(crack.kind) != found_family(crack)):
            cracks.append(crack)
    return cracks


def lay_drives(db: GeoPackage, pending: Pending, progress: Progress) -> None:
    """In order of time, since a drive follows the lines that earlier ones drew."""
    order = _in_order(db)
    laid: list[str] = []
    for position, clip in enumerate(order):
        if clip in pending.clips:
            progress.reach(0.7 * len(laid) / len(pending.clips))
            _lay(db, clip, set(order[:position]), pending, replace(progress, show=QUIET.show))
            laid.append(clip)
    waiting = set(laid)
    for clip in laid:
        progress.reach(1 - 0.3 * len(waiting) / len(laid))
        waiting.remove(clip)
        if own := read_observations(db, _keys_of_clip(db, clip)):
            linked = _link(db, clip, own, waiting)
            if clip in pending.fresh:
                named = _inherit(db, pending.replaced.get(clip, []), own) | linked
                _inherit(
                    db, _unlinkable_decisions(db, clip), (o for o in own if o.key not in named)
                )
