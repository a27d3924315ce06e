"""Which strips a review has to show, so that each lane of the latest survey is looked at once.

`strip_places` puts each strip on its drive's axis of distance. `screens` has a row for each strip,
section and block: the metres of lane that it stands for, whether it is `shown` at all, whether that
lane was `accepted` on this strip or another, and whether it is still `due`. A row with no strip is
lane that has no picture. `homes` says on which strip each defect is reviewed, and where.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import shapely

from ..defects.grouping import Defect
from ..defects.observations import SAME_PASS_M, Observation
from ..geodesy import LocalPlane
from ..geopackage import GeoPackage, Row
from ..rating.drives import Drives, usable_stretches
from ..rating.scoring import Settled
from ..rating.sections import Finding, Section
from ..rating.visits import SectionKey, Visit
from ..records import ASPHALT, SAME_SURVEY_S, Crack, Stretch, Strip
from .pending import Pending
from .rows import from_row

_NO_STRIP, _NO_PASS = 0, -1
# Passes never end at quite the same spot. So short a remnant of lane is not worth a screen.
_LEAST_NEW_M = 5
# A defect may lie this far past the end of its clip's last strip, and still show on it.
_PAST_END_M = 1.5
# How much of a strip's time may be left over by the reviews, after a resurvey has cut it anew.
_SPARE_SHARE, _MOST_SPARE_S = 0.1, 0.5
_INSTANT_S = 0.001
# The GPS error between two passes is taken from this many defects that both saw, the nearest.
_LANDMARKS = 5


def place_strips(db: GeoPackage, pending: Pending) -> None:
    """Of the clips that were just laid on the roads."""
    if pending.drives_changed:
        db.run("DELETE FROM strip_places WHERE strip NOT IN (SELECT fid FROM strips)")
    db.delete("strip_places", "drive", pending.clips)
    for clip in pending.clips:
        if rows := db.select("strips", "clip_id", [clip]):
            strips = [from_row(Strip, row) for row in rows]
            coverage = [from_row(Stretch, row) for row in db.select("coverage", "clip_id", [clip])]
            for row, strip, middle_m in zip(rows, strips, _middles_m(strips, coverage)):
                half_m = strip.length_m / 2
                place = {"from_m": middle_m - half_m, "to_m": middle_m + half_m}
                if np.isfinite(middle_m):
                    db.insert("strip_places", [{"strip": row["fid"], "drive": clip} | place])


def _middles_m(strips: Sequence[Strip], coverage: Sequence[Stretch]) -> list[float]:
    if not (stretches := usable_stretches(coverage)):
        return []
    drives = Drives(stretches, LocalPlane(shapely.get_coordinates([s.line for s in stretches])))
    lines = [strip.line for strip in strips]
    lonlat = shapely.get_coordinates(shapely.line_interpolate_point(lines, 0.5, normalized=True))
    points = [
        Crack(lon=lon, lat=lat, kind="", time=strip.time, clip_id=strip.clip_id)
        for (lon, lat), strip in zip(lonlat.tolist(), strips)
    ]
    return drives.locate(points, drives.plane.to_metres(lonlat))[0].tolist()


def period_of(video_s: float | None, video_end_s: float | None) -> tuple[float, float]:
    """Of a strip, in its clip. It is never empty, though one frame may show the whole strip."""
    start_s = video_s or 0
    return start_s, max(video_end_s or 0, start_s + _INSTANT_S)


def is_accepted(db: GeoPackage, strip: int) -> bool:
    clip, *ends_s = db.run(
        "SELECT clip_id, video_s, video_end_s FROM strips WHERE fid = ?", strip
    ).fetchone()
    start_s, end_s = period_of(*ends_s)
    reached_s, spare_s = start_s, 0.0
    for first_s, last_s in db.run(
        """SELECT video_s, video_end_s FROM reviews
        WHERE clip_id = ? AND video_s < ? AND video_end_s > ? ORDER BY video_s""",
        clip,
        end_s,
        start_s,
    ):
        spare_s += max(first_s - reached_s, 0)
        reached_s = max(reached_s, last_s)
    spare_s += max(end_s - reached_s, 0)
    return spare_s <= min(_SPARE_SHARE * (end_s - start_s), _MOST_SPARE_S)


def _driven_m(visit: Visit, along_m: np.ndarray | float) -> np.ndarray:
    return visit.origin_m + np.multiply(1 if visit.forward else -1, along_m)


class _Lanes:
    """A section's passes, and for each lane and metre the one whose picture stands for it."""

    def __init__(self, db: GeoPackage, section: Section) -> None:
        self._db, self._section, self._visits = db, section, section.visits
        self.accepted = cache(lambda strip: strip != _NO_STRIP and is_accepted(db, strip))
        shape = len(self._visits), len(section.metres)
        self._looked = np.reshape([self._looked_by(v) for v in self._visits], shape).astype(bool)
        self._strips = np.reshape([self._strips_of(v) for v in self._visits], shape).astype(int)
        self._strips *= self._looked
        # What was accepted stays, so that one more pass brings no work. Else the newest leads.
        newness = np.argsort(np.argsort(np.nan_to_num([visit.time_s for visit in self._visits])))
        done = np.isin(self._strips, list(filter(self.accepted, np.unique(self._strips).tolist())))
        rank = (self._strips != _NO_STRIP) * (1 + newness[:, None] + len(newness) * done)
        self._leads = {}
        for lane in set(section.lanes.tolist()):
            own = rank * (section.lanes == lane)[:, None]
            self._leads[lane] = np.where(own.any(axis=0), own.argmax(axis=0), _NO_PASS)
        self._seen_on = {defect.defect_id: self._passes_of(defect) for defect in section.defects}

    def _looked_by(self, visit: Visit) -> np.ndarray:
        """The metres of asphalt that it saw, in their latest survey."""
        latest, road = self._section.latest, self._section.line
        latest_s = latest.forward_s if visit.forward else latest.backward_s
        current = ~(visit.time_s < latest_s - SAME_SURVEY_S)
        rated = road.rated and road.surface in (None, ASPHALT)
        return (visit.width_m > 0) & current & ~latest.other & rated

    def _strips_of(self, visit: Visit) -> np.ndarray:
        driven_m = _driven_m(visit, np.array(self._section.metres) + 0.5)
        strips = np.full(len(driven_m), _NO_STRIP)
        for strip, from_m, to_m in self._db.run(
            """SELECT strip, from_m, to_m FROM strip_places
            WHERE drive = ? AND from_m < ? AND to_m > ? ORDER BY from_m""",
            visit.drive,
            driven_m.max(),
            driven_m.min(),
        ):
            strips[(from_m <= driven_m) & (driven_m < to_m + _PAST_END_M)] = strip
        return strips

    def _passes_of(self, defect: Defect) -> dict[int, Observation]:
        return {
            row: member
            for member in defect.members
            for row, visit in enumerate(self._visits)
            if visit.drive == member.drive
            and visit.forward == defect.forward
            and abs(_driven_m(visit, defect.along_m) - member.driven_m) <= SAME_PASS_M
        }

    def _lag_m(self, row: int, lead: int, along_m: float) -> float:
        """What turns a distance on one pass into that of the same spot on the leading pass."""
        both = [seen for seen in self._seen_on.values() if row in seen and lead in seen]
        both.sort(key=lambda seen: abs(seen[row].along_m - along_m))
        lags_m = [seen[lead].driven_m - seen[row].driven_m for seen in both[:_LANDMARKS]]
        return float(np.median(lags_m or self._visits[lead].origin_m - self._visits[row].origin_m))

    def metre_of(self, defect: Defect) -> int:
        metres = self._section.metres
        return min(max(int(defect.along_m) - metres.start, 0), len(metres) - 1)

    def home(self, defect: Defect) -> tuple[int, float] | None:
        """The strip, and the distance on its drive. Failing the leading pass, any that saw it."""
        seen_on = self._seen_on[defect.defect_id]
        places: list[tuple[str, float]] = []
        for row, member in seen_on.items():
            lead = int(self._leads[self._section.lanes[row]][self.metre_of(defect)])
            if lead in seen_on:
                places.insert(0, (seen_on[lead].drive, seen_on[lead].driven_m))
            elif lead != _NO_PASS:
                lag_m = self._lag_m(row, lead, defect.along_m)
                places.append((self._visits[lead].drive, member.driven_m + lag_m))
        for drive, driven_m in places + [(seen.drive, seen.driven_m) for seen in defect.members]:
            if strip := self._db.value(
                """SELECT strip FROM strip_places WHERE drive = ?1 AND from_m < ?2 + ?3
                AND to_m > ?2 - ?3 ORDER BY max(from_m - ?2, ?2 - to_m) LIMIT 1""",
                drive,
                driven_m,
                _PAST_END_M,
            ):
                return strip, driven_m
        return None

    def metres(self, blocks: Sequence[str | None]) -> tuple[Counter, dict[int, bool]]:
        """The metres that each (strip, block) stands for, and if each strip's lane is accepted."""
        stands_for: Counter[tuple[int, str | None]] = Counter()
        votes: dict[int, list[bool]] = defaultdict(list)
        for lane, leads in self._leads.items():
            rows = np.flatnonzero(self._section.lanes == lane)
            leading = np.where(leads == _NO_PASS, _NO_STRIP, self._strips[leads, range(len(leads))])
            done = np.array([self.accepted(strip) for strip in leading.tolist()])
            for metre in np.flatnonzero(self._looked[rows].any(axis=0)).tolist():
                stands_for[int(leading[metre]), blocks[metre]] += 1
            for row in rows:
                for strip in np.unique(self._strips[row]).tolist():
                    votes[strip] += done[self._strips[row] == strip].tolist()
        return stands_for, {strip: 2 * sum(said) > len(said) for strip, said in votes.items()}


def _blocks_along(db: GeoPackage, section: Section) -> list[str | None]:
    blocks = np.full(len(section.metres), None, object)
    for block_id, start_m in db.run(
        "SELECT block_id, start_m FROM spans WHERE line_id = ? AND block_id NOT NULL ORDER BY 2",
        section.line.line_id,
    ):
        blocks[np.array(section.metres) + 0.5 >= start_m] = block_id
    return blocks.tolist()


def is_waiting(crack: Crack) -> bool:
    """Whether it lowers a rating, though nobody has looked at it."""
    return crack.status == "unreviewed" and crack.counted > 0


def _rows(db: GeoPackage, section: Section, findings: list[Finding]) -> tuple[list[Row], list[Row]]:
    """Of `screens` and of `homes`."""
    lanes, blocks = _Lanes(db, section), _blocks_along(db, section)
    stands_for, lane_accepted = lanes.metres(blocks)
    homes, waited_for = [], set()
    for defect, finding in zip(section.defects, findings):
        if not finding.outdated and (home := lanes.home(defect)):
            homes.append({"defect_id": defect.defect_id, "strip": home[0], "driven_m": home[1]})
            if is_waiting(finding.crack):
                waited_for.add(home[0])
                stands_for[home[0], blocks[lanes.metre_of(defect)]] += 0
    totals_m: Counter[int] = Counter()
    for (strip, _), length_m in stands_for.items():
        totals_m[strip] += length_m
    stands_for.update({(strip, None): 0 for strip in lane_accepted if strip not in totals_m})
    screens = []
    for (strip, block_id), length_m in stands_for.items():
        accepted = lanes.accepted(strip)
        shown = totals_m[strip] >= _LEAST_NEW_M or accepted or strip in waited_for
        if shown or strip != _NO_STRIP:
            screens.append(
                {
                    "strip": strip or None,
                    "block_id": block_id,
                    "length_m": length_m * shown,
                    "shown": shown,
                    "accepted": accepted or lane_accepted.get(strip, False),
                    "due": shown and (not accepted or strip in waited_for),
                }
            )
    return screens, homes


def note_screens(db: GeoPackage, keys: Iterable[SectionKey], settled: Settled) -> None:
    for key in keys:
        place = dict(zip(("line_id", "section"), key))
        rows = _rows(db, *settled[key]) if key in settled else ([], [])
        for table, own in zip(("screens", "homes"), rows):
            db.run(f"DELETE FROM {table} WHERE line_id = ? AND section = ?", *key)  # nosec B608
            db.insert(table, (place | row for row in own))


def reviewed_share(db: GeoPackage, block_id: str) -> float | None:
    """Of the lane that its latest survey saw. None if there is no strip of it."""
    pictured, done_m, total_m = db.run(
        """SELECT count(strip), total(length_m * NOT due), total(max(length_m, due))
        FROM screens WHERE block_id = ? AND shown""",
        block_id,
    ).fetchone()
    return int(100 * done_m / total_m) / 100 if pictured and total_m else None


def touch_strip(db: GeoPackage, strip: int, pending: Pending) -> None:
    rows = db.run("SELECT line_id, section FROM screens WHERE strip = ?", strip)
    pending.sections.update(map(tuple, rows))
