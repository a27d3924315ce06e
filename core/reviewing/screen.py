"""One screen of the review: a strip, and the defects to draw on it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from ..defect_classes import BY_LENGTH
from ..defects.observations import Observation
from ..errors import InputError
from ..geodesy import east_north_m
from ..geopackage import GeoPackage
from ..language import tr
from ..mosaic.strips import PIXEL_M, StripPicture
from ..records import Block, Crack, Geometry, Strip
from ..town.record import reading
from ..town.regrouping import members_of
from ..town.roads import around
from ..town.rows import from_row, keys_in, read_observations
from ..town.screens import is_waiting
from .queue import Filter

# Half of the longest defect: one whose middle is this far off a strip may still reach onto it.
_OVERHANG_M = 5.5
#: A screen shows this much of the strips before and after, so that no crack hides in a seam.
OVERLAP_PX = 75
_ADJOINING_M = 1.0


@dataclass
class Mark:
    """A defect as it stands, with its `shape` in the strip's pixels.

    One that is not `at_home` only reaches in from the next screen, and is reviewed there. One from
    `another_pass` was missed by the pass in the picture, and is placed only roughly.
    """

    crack: Crack
    shape: Geometry
    at_home: bool
    another_pass: bool = False

    def to_confirm(self, chosen: Filter) -> bool:
        return self.at_home and is_waiting(self.crack) and chosen.admits(self.crack)

    def opposite_status(self) -> str:
        """What a click makes of it: what counts is rejected, and what does not is brought back."""
        if self.crack.status == "rejected":
            return "unreviewed" if self.crack.found_class else "confirmed"
        return "rejected" if self.crack.count else "confirmed"


@dataclass
class Screen:
    """`number` is the strip's feature id. `blocks` are those it lies on, the most of it first.

    `views` has the strip and any that adjoin it, by their numbers.
    """

    number: int
    views: dict[int, StripPicture]
    marks: list[Mark]
    blocks: list[Block]
    due: bool

    @property
    def strip(self) -> Strip:
        return self.view.strip

    @property
    def view(self) -> StripPicture:
        return self.views[self.number]

    def picture(self) -> np.ndarray:
        """With OVERLAP_PX more rows at each end."""
        picture = np.pad(self.view.picture, ((OVERLAP_PX, OVERLAP_PX), (0, 0), (0, 0)))
        with suppress(KeyError, InputError):
            ahead = self.views[self.number + 1].picture[-OVERLAP_PX:]
            picture[OVERLAP_PX - len(ahead) : OVERLAP_PX] = ahead
        with suppress(KeyError, InputError):
            behind = self.views[self.number - 1].picture[:OVERLAP_PX]
            picture[-OVERLAP_PX:][: len(behind)] = behind
        return picture


def _by_size(crack: Crack) -> Geometry:
    """For a defect with no shape of its own: in metres right and ahead, round its point."""
    if crack.kind not in BY_LENGTH:
        return shapely.Point(0, 0).buffer(((crack.area_m2 or 0.1) / np.pi) ** 0.5, quad_segs=4)
    half_m = (crack.length_m or 1) / max(crack.count, 1) / 2
    way = np.array([1, 0] if crack.kind == "transverse" else [0, 1])
    return shapely.LineString([-half_m * way, half_m * way])


def _round(shape_m: Geometry, pixel: np.ndarray) -> Geometry:
    return shapely.transform(shape_m, lambda points: pixel + points * (1, -1) / PIXEL_M)


def _as_filmed(view: StripPicture, crack: Crack) -> Geometry:
    if crack.shape is not None:
        return shapely.transform(crack.shape, view.to_pixels)
    return _round(_by_size(crack), view.to_pixels(np.array([[crack.lon, crack.lat]]))[0])


def _borrowed(view: StripPicture, seen: Observation, past_start_m: float) -> Geometry:
    """Placed by its own car's path, which leaves out the GPS error across the lane."""
    crack, (east, north) = seen.crack, (np.cos(seen.heading), np.sin(seen.heading))

    def from_car(lonlat: np.ndarray) -> np.ndarray:
        steps = east_north_m(np.tile([crack.lon, crack.lat], (len(lonlat), 1)), lonlat)
        return steps @ np.array([[north, east], [-east, north]])

    shape_m = _by_size(crack) if crack.shape is None else shapely.transform(crack.shape, from_car)
    rows, columns = view.picture.shape[:2]
    column = np.clip(columns / 2 + seen.offset_m / PIXEL_M, 0, columns)
    row = np.clip(rows * (1 - past_start_m / view.strip.length_m), 0, rows)
    return _round(shape_m, np.array([column, row]))


def _added_near(db: GeoPackage, strip: Strip) -> list[Crack]:
    """Defects that only a decision places."""
    near = db.within("decisions", [around(strip.line.bounds, _OVERHANG_M)])
    rows = db.select("decisions", "fid", near)
    return [from_row(Crack, row) for row in rows if not keys_in(db, [row["defect_id"]])]


def _marks(db: GeoPackage, number: int, view: StripPicture) -> list[Mark]:
    clip, (rows, columns) = view.strip.clip_id, view.picture.shape[:2]
    from_m, to_m = db.run(
        "SELECT from_m, to_m FROM strip_places WHERE strip = ?", number
    ).fetchone()
    keys = db.run(
        "SELECT key FROM placings WHERE drive = ? AND driven_m BETWEEN ? AND ?",
        clip,
        from_m - _OVERHANG_M,
        to_m + _OVERHANG_M,
    )
    own = {seen.defect_id: seen for seen in read_observations(db, (key for (key,) in keys))}
    homes = dict(db.run("SELECT defect_id, driven_m FROM homes WHERE strip = ?", number).fetchall())
    added = {str(crack.defect_id): crack for crack in _added_near(db, view.strip)}
    others, marks = members_of(db, homes.keys() - own.keys()), []
    for row in db.select("cracks", "defect_id", {*own, *homes, *added}):
        crack, defect_id = from_row(Crack, row), row["defect_id"]
        if defect_id in own:
            seen = own[defect_id]
            at_home = defect_id in homes or from_m <= seen.driven_m < to_m
            marks.append(Mark(crack, _as_filmed(view, seen.crack), at_home))
        elif defect_id in homes:
            best = max(others[defect_id], key=lambda seen: seen.crack.confidence or 0)
            shape = _borrowed(view, best, homes[defect_id] - from_m)
            marks.append(Mark(crack, shape, at_home=True, another_pass=True))
        elif crack.count or crack.clip_id == clip:
            shape = _as_filmed(view, replace(crack, shape=added[defect_id].shape))
            marks.append(Mark(crack, shape, True, another_pass=crack.clip_id not in (clip, None)))
    picture = shapely.box(0, -OVERLAP_PX, columns, rows + OVERLAP_PX)
    return [m for m in marks if m.crack.defect_id in homes or picture.intersects(m.shape.envelope)]


def strip_numbered(db: GeoPackage, number: int) -> Strip:
    if not (rows := db.select("strips", "fid", [number])):
        raise InputError(tr("That drive was removed or surveyed again. Choose the record anew."))
    return from_row(Strip, rows[0])


def read_screen(record: Path, number: int, last: Screen | None = None) -> Screen:
    """The pictures that the `last` screen has decoded are used again."""
    with reading(record) as db:
        adjoining = db.run(
            """SELECT other.strip FROM strip_places own JOIN strip_places other USING (drive)
            WHERE own.strip = ?1 AND other.strip IN (?1 - 1, ?1 + 1)
            AND max(other.from_m - own.to_m, own.from_m - other.to_m) < ?2""",
            number,
            _ADJOINING_M,
        ).fetchall()
        views = {
            each: StripPicture(strip_numbered(db, each), record.parent)
            for each in (number, *(row[0] for row in adjoining))
        }
        views |= {each: last.views[each] for each in views if last and each in last.views}
        rows = sorted(db.select("screens", "strip", [number]), key=lambda row: -row["length_m"])
        block_ids = dict.fromkeys(row["block_id"] for row in rows)
        blocks = [
            from_row(Block, b) for i in block_ids for b in db.select("blocks", "block_id", [i])
        ]
        return Screen(
            number=number,
            views=views,
            marks=_marks(db, number, views[number]),
            blocks=blocks,
            due=any(row["due"] for row in rows),
        )


def screen_at(record: Path, lon: float, lat: float, reach_m: float) -> int:
    """The shown strip nearest to a place."""
    with reading(record) as db:
        near = db.within("strips", [around((lon, lat) * 2, reach_m)])
        shown = db.among("SELECT strip FROM screens WHERE shown AND strip IN ()", near)
        strips = {number: strip_numbered(db, number) for (number,) in shown}
    if not strips:
        raise InputError(tr("No strip is there. Click on a surveyed road, or look one by one."))
    place = shapely.Point(lon, lat)
    return min(strips, key=lambda number: strips[number].line.distance(place))
