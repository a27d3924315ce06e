"""What a record's review says of one clip's findings and candidates, and which are still open."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from ..defect_classes import LINEAR, family
from ..geodesy import LocalPlane, on_globe_m
from ..geopackage import GeoPackage, point_of
from ..records import Crack, Geometry, Strip
from ..town.rows import from_row, read_decisions
from ..town.screens import is_accepted
from .frames import IN_VIEW_S
from .learning import Example

# Examples in one square of this size may show the same defect, so they are held back together.
_GROUP_M = 50
# Two looks place one defect this far apart on one pass, and this far on two.
_SLACK_M, _OTHER_PASS_M = 0.25, 8.0
# A candidate that has this share of its road in common with a defect is that defect again.
_SHARED = 0.4


def _found(row: sqlite3.Row) -> Crack:
    return replace(from_row(Crack, row), features=row["features"])


def _places(cracks: Sequence[Crack]) -> np.ndarray:
    return np.reshape([(crack.lon, crack.lat) for crack in cracks], (-1, 2))


def _verdict(found: Crack, decided: Crack) -> bool | None:
    """Whether it was real. One that turned out to be something else teaches neither."""
    if decided.status == "rejected":
        return False
    alike = family(found.kind) == family(decided.kind) or {found.kind, decided.kind} <= set(LINEAR)
    return True if alike and decided.status != "unreviewed" else None


def _example(crack: Crack, real: bool, reported: bool) -> Example:
    square = on_globe_m(_places([crack]))[0] // _GROUP_M
    return Example(crack=crack, real=real, group=str(square), reported=reported)


class StandingDefects:
    """All the record's, whichever pass saw them, or only those that an engineer added."""

    def __init__(self, db: GeoPackage, only_added: bool = False) -> None:
        places = defaultdict(list)
        for kind, point in db.run(
            """SELECT class, geom FROM cracks
            WHERE status != 'rejected' AND NOT (? AND found_class NOT NULL)""",
            only_added,
        ):
            places[family(kind)].append(point_of(point))
        self._trees = {kind: KDTree(on_globe_m(np.array(own))) for kind, own in places.items()}

    def may_be(self, crack: Crack) -> bool:
        tree = self._trees.get(family(crack.kind))
        return bool(tree and tree.query(on_globe_m(_places([crack]))[0])[0] <= _OTHER_PASS_M)


@dataclass
class Candidate:
    """`zone` is the road that it takes up, in metres. `strip` is a feature id."""

    crack: Crack
    zone: Geometry
    strip: int | None

    def repeats(self, zone: Geometry) -> bool:
        return bool(self.zone.intersection(zone).area >= _SHARED * self.zone.area)


class ClipEvidence:
    """As if nothing had been learnt yet: a promoted candidate is only a candidate."""

    def __init__(self, db: GeoPackage, clip: str) -> None:
        self._db = db
        promoted = {row["key"] for row in db.select("scores", "clip_id", [clip]) if row["promoted"]}
        rows = [r for r in db.select("observations", "clip_id", [clip]) if r["key"] not in promoted]
        #: By their keys.
        self.findings = {row["key"]: _found(row) for row in rows}
        self.strips = {r["fid"]: from_row(Strip, r) for r in db.select("strips", "clip_id", [clip])}
        observed = {row["defect_id"] for row in rows}
        self._decisions = read_decisions(db, observed)
        own = db.select("decisions", "clip_id", [clip])
        added = [from_row(Crack, row) for row in own if row["defect_id"] not in observed]
        faint = [
            _found(row) for row in db.select("candidates", "clip_id", [clip]) if row["features"]
        ]
        self._labelled: list[Example] = []
        #: The candidates that lie on no finding, and on nothing that was decided.
        self.apart: list[Candidate] = []
        if faint:
            self._sort_out(faint, added)

    def _zone(self, crack: Crack) -> Geometry:
        if crack.shape is not None:
            return shapely.transform(crack.shape, self._plane.to_metres).buffer(_SLACK_M, 2)
        across_m = crack.length_m or (crack.area_m2 or 0) ** 0.5
        middle = shapely.Point(self._plane.to_metres(_places([crack]))[0])
        return middle.buffer(_SLACK_M + across_m / 2, 2)

    def _strips_of(self, cracks: Sequence[Crack]) -> list[int | None]:
        """The one with the nearest middle, of those that were filmed at about the time."""
        numbers, strips = list(self.strips), list(self.strips.values())
        if not strips:
            return [None] * len(cracks)
        middles = self._plane.to_metres(np.array([s.line.centroid.coords[0] for s in strips]))
        starts_s, ends_s = np.array([(s.video_s or 0, s.video_end_s or 0) for s in strips]).T
        found = []
        for crack, place in zip(cracks, self._plane.to_metres(_places(cracks))):
            apart_m = np.hypot(*(middles - place).T)
            if crack.video_s is not None:
                off_s = np.maximum(starts_s - crack.video_s, crack.video_s - ends_s)
                apart_m[off_s > max(IN_VIEW_S, off_s.min())] = np.inf
            nearest = int(apart_m.argmin())
            on_it = apart_m[nearest] <= strips[nearest].length_m / 2 + 1
            found.append(numbers[nearest] if on_it else None)
        return found

    def _sort_out(self, faint: list[Crack], added: list[Crack]) -> None:
        self._plane = LocalPlane(_places(faint))
        taken = [*added, *self.findings.values()]
        zones = shapely.STRtree([self._zone(crack) for crack in taken])
        for crack, strip in zip(faint, self._strips_of(faint)):
            candidate = Candidate(crack=crack, zone=self._zone(crack), strip=strip)
            near = sorted(zones.query(candidate.zone).tolist())
            same = [index for index in near if candidate.repeats(zones.geometries[index])]
            if not same:
                self.apart.append(candidate)
            elif same[0] < len(added) and (real := _verdict(crack, added[same[0]])) is not None:
                self._labelled.append(_example(crack, real, reported=False))

    def decided(self) -> list[Example]:
        """Findings that were confirmed or rejected, and candidates where a defect was added."""
        examples = list(self._labelled)
        for crack in (crack for crack in self.findings.values() if crack.features):
            decision = self._decisions.get(str(crack.defect_id))
            if decision and (real := _verdict(crack, decision.crack)) is not None:
                examples.append(_example(crack, real, reported=True))
        return examples

    def passed_over(self, standing: StandingDefects) -> list[Example]:
        """Candidates on accepted screens, where the reviewer saw nothing to add."""
        accepted = {number for number in self.strips if is_accepted(self._db, number)}
        return [
            _example(candidate.crack, real=False, reported=False)
            for candidate in self.apart
            if candidate.strip in accepted and not standing.may_be(candidate.crack)
        ]

    def open_findings(self) -> dict[str, Crack]:
        """The unreviewed ones of the latest survey, by their keys."""
        held = (crack.defect_id for crack in self.findings.values())
        rows = self._db.select("cracks", "defect_id", held)
        unreviewed = {row["defect_id"] for row in rows if row["status"] == "unreviewed"}
        return {k: c for k, c in self.findings.items() if c.features and c.defect_id in unreviewed}

    def open_candidates(self, added: StandingDefects) -> list[Candidate]:
        """Those on lane of the latest survey that is still to review.

        One that may be a defect `added` on another pass is left out, as it would count twice.
        """
        apart = [candidate for candidate in self.apart if not added.may_be(candidate.crack)]
        if not self.strips:
            return apart
        rows = self._db.select("screens", "strip", self.strips)
        waiting = {row["strip"] for row in rows} - {row["strip"] for row in rows if row["accepted"]}
        return [candidate for candidate in apart if candidate.strip in waiting]
