"""All the passes over one section of road: the lanes that they saw, and the defects that stand."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ..defect_classes import UNDETECTED
from ..defects import lanes
from ..defects.grouping import Defect
from ..defects.observations import SAME_PASS_M, found_family
from ..defects.voting import Ballot, Verdicts
from ..records import SAME_SURVEY_S, Crack
from ..times import seconds_or_nan
from .network import RoadLine
from .visits import Visit, metres_of

# Taking one lane for two halves the density of its defects, so it needs more than even odds.
_SURELY_OTHER_LANE, _NARROWEST_LANE_M = 0.5, 2.5
# A pass is taken to have seen this far beyond the width that it analysed.
_MARGIN_M = 0.4
_OUTVOTED_CONFIDENCE = 0.5


@dataclass
class Seen:
    """For each metre of some road. `other` is true where most passes saw `surface`, not asphalt."""

    width_m: np.ndarray
    #: NaN where it is not known. With no passes, a camera looked there and could not see.
    finest_mm: np.ndarray
    lanes: np.ndarray
    passes: np.ndarray
    other: np.ndarray
    surface: np.ndarray
    #: The time of the latest pass in each direction, or NaN.
    forward_s: np.ndarray
    backward_s: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence[Seen]) -> Seen:
        names = (field.name for field in fields(cls))
        return cls(**{name: np.concatenate([getattr(p, name) for p in parts]) for name in names})

    @property
    def spoiled(self) -> np.ndarray:
        return (self.passes == 0) & np.isfinite(self.finest_mm)

    def __getitem__(self, metres: slice) -> Seen:
        return Seen(**{name: values[metres] for name, values in vars(self).items()})


@dataclass
class Finding:
    """A defect as it stands. `surveyed_count` is from before any repair or later survey."""

    crack: Crack
    along_m: float
    time_s: float
    surveyed_count: int
    outdated: bool
    decided: bool


class Section:
    def __init__(
        self, line: RoadLine, number: int, visits: Sequence[Visit], defects: Sequence[Defect]
    ) -> None:
        self.line, self.metres = line, metres_of(line, number)
        self.visits = sorted(visits, key=lambda visit: (visit.aside_m, visit.drive, visit.origin_m))
        self._defects = sorted(defects, key=lambda defect: (defect.along_m, defect.best.lon))
        shape = len(visits), len(self.metres)
        self._width_m = np.reshape([visit.width_m for visit in self.visits], shape)
        self._finest_mm = np.reshape([visit.finest_mm for visit in self.visits], shape)
        self._other = np.reshape([visit.surface > 0 for visit in self.visits], shape).astype(bool)
        self._time_s = np.array([visit.time_s for visit in self.visits], float)
        self._forward = np.array([visit.forward for visit in self.visits], bool)
        along_m = np.array([defect.along_m for defect in self._defects], float)
        self._defect_metre = np.clip(along_m.astype(int) - self.metres.start, 0, shape[1] - 1)
        self._defect_s = np.array([_latest_s(defect) for defect in self._defects], float)
        self._chances = [defect.passes for defect in self._defects]
        self._lane = np.where(self._forward, 0, 1)
        if np.bincount(self._lane, minlength=1).max() > 1:
            self._compare_passes()

    @property
    def lanes(self) -> np.ndarray:
        """The number of the lane that each of `visits` was in."""
        return self._lane

    @property
    def defects(self) -> list[Defect]:
        """In the order of `findings`."""
        return self._defects

    def _found_by(self) -> np.ndarray:
        """Whether each visit found each defect, shape (visits, defects)."""
        found = np.zeros((len(self.visits), len(self._defects)), bool)
        by_drive = defaultdict(list)
        for row, visit in enumerate(self.visits):
            by_drive[visit.drive].append((row, visit))
        for column, defect in enumerate(self._defects):
            for member in defect.members:
                for row, visit in by_drive[member.drive]:
                    there_m = visit.origin_m + (1 if visit.forward else -1) * defect.along_m
                    found[row, column] |= abs(there_m - member.driven_m) <= SAME_PASS_M
        return found

    def _compare_passes(self) -> None:
        """Settles each pass's lane, and how many passes had the chance to find each defect."""
        same_way = self._forward[:, None] == [defect.forward for defect in self._defects]
        in_season = ~(np.abs(self._time_s[:, None] - self._defect_s) > SAME_SURVEY_S)
        width_m = self._width_m[:, self._defect_metre] * (same_way & in_season)
        found = self._found_by() & same_way
        # A point that was merged before it came here does not say which passes saw it.
        found |= (width_m > 0) & np.array([d.passes > len(d.members) for d in self._defects], bool)
        other_lane = self._other_lane(found, width_m > 0)
        self._number_lanes(other_lane)
        offset_m = np.array(
            [min((abs(m.offset_m) for m in d.members), default=0) for d in self._defects]
        )
        in_view = (width_m > 0) & (offset_m <= width_m / 2 + _MARGIN_M)
        in_lane = (other_lane <= 0).astype(int) @ found > 0
        voters = (found | (in_view & in_lane)).sum(axis=0)
        self._chances = np.maximum(voters, self._chances).astype(int).tolist()

    def _other_lane(self, found: np.ndarray, passed: np.ndarray) -> np.ndarray:
        """For each two visits, the log odds that they were in different lanes."""
        driven, found_once = (self._width_m > 0).astype(float), found.astype(float)
        common_m = driven @ driven.T
        ours = found_once @ (passed | found).T
        aside_m = np.array([visit.aside_m for visit in self.visits])
        wander_m = np.array([visit.wander_m for visit in self.visits])
        odds = lanes.by_position(aside_m[:, None] - aside_m, np.hypot(wander_m[:, None], wander_m))
        odds += lanes.by_findings(ours, ours.T, found_once @ found_once.T, np.maximum(common_m, 1))
        return odds

    def _number_lanes(self, other_lane: np.ndarray) -> None:
        """Forward lanes get even numbers and backward ones odd."""
        aside_m = np.array([visit.aside_m for visit in self.visits])
        apart = np.abs(aside_m[:, None] - aside_m) >= _NARROWEST_LANE_M
        apart &= other_lane > _SURELY_OTHER_LANE
        for row in range(len(self.visits)):
            before = np.flatnonzero(self._forward[:row] == self._forward[row])
            if len(before):
                alike = before[~apart[row, before]]
                self._lane[row] = (
                    self._lane[alike[0]] if len(alike) else self._lane[before].max() + 2
                )

    @cached_property
    def ballots(self) -> dict[tuple[int, Ballot], list[int]]:
        """The defects that several passes could have found, by year and by ballot."""
        ballots = defaultdict(list)
        for index, (defect, chances) in enumerate(zip(self._defects, self._chances)):
            if defect.members and chances > 1:
                year = defect.members[0].crack.time.year if defect.members[0].crack.time else 0
                ballots[year, Ballot(found_family(defect.best), chances, defect.passes)].append(
                    index
                )
        return ballots

    @cached_property
    def latest(self) -> Seen:
        return self.seen()

    def seen(self, since_s: float = -np.inf, until_s: float = np.inf) -> Seen:
        """By the passes of a period; each metre and direction by its own latest survey."""
        time_s, size = self._time_s[:, None], len(self.metres)
        in_period = ~((time_s < since_s) | (time_s > until_s))
        looked = (self._width_m > 0) & in_period
        forward_s, backward_s = (
            np.fmax.reduce(np.where(looked & way[:, None], time_s, np.nan), axis=0, initial=np.nan)
            for way in (self._forward, ~self._forward)
        )
        looked &= ~(
            time_s < np.where(self._forward[:, None], forward_s, backward_s) - SAME_SURVEY_S
        )
        widths_m = self._width_m * looked
        lane_m = np.reshape(
            [widths_m[self._lane == n].max(axis=0) for n in set(self._lane)], (-1, size)
        )
        passes, surface = looked.sum(axis=0), np.full(size, None, object)
        for visit, other in zip(self.visits, self._other & looked):
            surface[other] = np.array(visit.surfaces, object)[visit.surface[other]]
        telling = np.where(passes > 0, looked, in_period)
        return Seen(
            width_m=lane_m.sum(axis=0, dtype=float),
            finest_mm=np.fmin.reduce(
                np.where(telling, self._finest_mm, np.nan), axis=0, initial=np.nan
            ),
            lanes=(lane_m > 0).sum(axis=0),
            passes=passes,
            other=2 * (self._other & looked).sum(axis=0) > passes,
            surface=surface,
            forward_s=forward_s,
            backward_s=backward_s,
        )

    def _outvoted(self, verdicts: Verdicts) -> set[int]:
        """The least confident go first."""
        outvoted: set[int] = set()
        for (_, ballot), indices in self.ballots.items():
            ranked = sorted(indices, key=lambda index: -(self._defects[index].best.confidence or 0))
            outvoted.update(ranked[verdicts.believed(ballot, len(indices)) :])
        return outvoted

    def findings(self, verdicts: Verdicts | None) -> list[Finding]:
        """With no `verdicts`, the passes have voted already and each crack's count stands."""
        outvoted = self._outvoted(verdicts) if verdicts else set()
        latest_s = {
            True: self.latest.forward_s,
            False: self.latest.backward_s,
            None: np.fmax(self.latest.forward_s, self.latest.backward_s),
        }
        findings = []
        for index, defect in enumerate(self._defects):
            crack, time_s = defect.combined(self._chances[index]), float(self._defect_s[index])
            if defect.decision:
                crack = defect.decision.applied_to(crack)
            elif verdicts is None:
                crack.count = defect.best.count
            elif index in outvoted:
                crack.count = 0
                crack.confidence = crack.confidence and round(
                    crack.confidence * _OUTVOTED_CONFIDENCE, 3
                )
            # What no camera finds is not disproved by a later survey.
            superseded = (
                time_s < latest_s[defect.forward][self._defect_metre[index]] - SAME_SURVEY_S
            )
            finding = Finding(
                crack=crack,
                along_m=defect.along_m,
                time_s=time_s,
                surveyed_count=crack.count if crack.status == "repaired" else crack.counted,
                outdated=bool(superseded) and crack.kind not in UNDETECTED,
                decided=defect.decision is not None,
            )
            if finding.outdated or crack.status == "repaired":
                crack.count = 0
            crack.road_id = self.line.road_id
            crack.chainage_m = round(self.line.chainage_m + defect.along_m, 1)
            crack.side = "right" if defect.right_m >= 0 else "left"
            crack.direction = {True: "forward", False: "backward", None: None}[defect.forward]
            findings.append(finding)
        return findings


def _latest_s(defect: Defect) -> float:
    times = [member.crack.time for member in defect.members if member.crack.time]
    return seconds_or_nan(max(times, default=defect.best.time))
