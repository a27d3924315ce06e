"""The figures of a segment or a block, over the area really seen, in standard sample units."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..defect_classes import (
    BY_LENGTH,
    CLASSES,
    COUNT,
    KINDS,
    OPEN,
    UNDETECTED,
    severity_of,
    total_field,
)
from ..records import (
    ASPHALT,
    CREDITED_WIDTH_M,
    LANE_WIDTH_M,
    SAME_SURVEY_S,
    SEVERITIES,
    Crack,
    Segment,
    condition,
)
from ..scanning.reasons import COARSEST_RATED_MM, FINEST_FOUND_MM
from ..times import date_or_none, seconds_or_nan
from . import pci
from .network import RoadLine
from .sections import Finding, Section, Seen
from .visits import SectionKey, metre_at, section_at

#: ASTM D6433's sample unit, and the least and most that it allows.
UNIT_M2, SMALLEST_UNIT_M2, LARGEST_UNIT_M2 = 225, 135, 315
#: A segment too short to hold a unit borrows road from this far on either side.
BORROWED_M = int(np.ceil(SMALLEST_UNIT_M2 / LANE_WIDTH_M))
LEAST_COVERAGE = 0.5
# What a camera could not see may hold the worst of a road. More than this share leaves it unrated.
_MOST_SPOILED = 0.1
# A segment's `finest_mm` holds for this share of it.
_COARSER_SHARE = 0.9
# Footage that shows the first width hides no crack of note. At the second it may hide a fine one
# all along each lane.
_HIDING_MM = (FINEST_FOUND_MM, COARSEST_RATED_MM)
_HIDDEN_CRACK = Crack(lon=0, lat=0, kind="longitudinal", severity="low")
# The standard counts a wider hole as several of this area.
_ONE_POTHOLE_M2 = 0.5
# Sizes for a defect that has none, such as one digitised by hand.
_USUAL_LENGTH_M, _USUAL_AREA_M2, _USUAL_POTHOLE_M2 = 2.0, 1.0, 0.1

#: Each section that was visited or has a defect, with its findings.
Settled = Mapping[SectionKey, tuple[Section, list[Finding]]]
Period = tuple[float, float]


class Span(NamedTuple):
    """A part of a line."""

    line: RoadLine
    start_m: float
    end_m: float

    def sections(self) -> list[SectionKey]:
        first, last = (section_at(self.line, m)[1] for m in (self.start_m, self.end_m))
        return [(self.line.line_id, number) for number in range(first, last + 1)]

    def widened(self, by_m: float) -> Span:
        end_m = min(self.end_m + by_m, self.line.length_m)
        return self._replace(start_m=max(self.start_m - by_m, 0), end_m=end_m)


@dataclass
class Tract:
    """Some road, a metre at a time, and the defects that count on it with the metre of each."""

    seen: Seen
    area_m2: np.ndarray
    cracks: list[tuple[int, Crack]]


def _as_surveyed(finding: Finding, period: Period) -> Crack | None:
    lasting = finding.crack.kind in UNDETECTED and finding.crack.status != "repaired"
    if finding.time_s > period[1] or (finding.time_s < period[0] and not lasting):
        return None
    return replace(finding.crack, count=finding.surveyed_count, status="confirmed")


def tract_of(spans: Iterable[Span], settled: Settled, period: Period | None = None) -> Tract:
    """As it is now, or as it was surveyed in a period."""
    parts, areas_m2, cracks, passed = [], [], [], 0
    for span in spans:
        sections = [
            settled.get(key) or (Section(span.line, key[1], [], []), []) for key in span.sections()
        ]
        origin = sections[0][0].metres.start
        whole = Seen.joined([s.seen(*period) if period else s.latest for s, _ in sections])
        first = min(metre_at(span.start_m), origin + len(whole.width_m) - 1)
        size = max(1, metre_at(span.end_m) - first)
        seen = whole[first - origin : first - origin + size]
        end_m = np.inf if span.end_m >= span.line.length_m - 1e-6 else span.end_m
        for finding in (finding for _, findings in sections for finding in findings):
            if span.start_m <= finding.along_m < end_m:
                crack = _as_surveyed(finding, period) if period else finding.crack
                metre = min(max(int(finding.along_m) - first, 0), len(seen.width_m) - 1)
                if crack and crack.counted:
                    cracks.append((passed + metre, crack))
        parts.append(seen)
        areas_m2.append(np.minimum(seen.width_m, span.line.width_m or np.inf))
        passed += len(seen.width_m)
    return Tract(seen=Seen.joined(parts), area_m2=np.concatenate(areas_m2), cracks=cracks)


def _size(crack: Crack) -> float:
    """Metres of a class that is measured by length, square metres of any other."""
    if crack.kind in BY_LENGTH:
        return crack.length_m or crack.count * _USUAL_LENGTH_M
    by_count = CLASSES[crack.kind].measure == COUNT
    return crack.area_m2 or crack.count * (_USUAL_POTHOLE_M2 if by_count else _USUAL_AREA_M2)


def _unit_shares(crack: Crack, position_m2: float, unit_m2: float, units: int) -> dict[int, float]:
    """What an engineer records with one point may run through several units."""
    if crack.kind not in UNDETECTED:
        return {min(int(position_m2 / unit_m2), units - 1): 1.0}
    covered_m2 = _size(crack) * (LANE_WIDTH_M if crack.kind in BY_LENGTH else 1)
    covered_m2 = min(covered_m2, units * unit_m2)
    start_m2 = np.clip(position_m2 - covered_m2 / 2, 0, units * unit_m2 - covered_m2)
    edges_m2 = np.clip(unit_m2 * np.arange(units + 1), start_m2, start_m2 + covered_m2)
    return {unit: share for unit, share in enumerate(np.diff(edges_m2) / covered_m2) if share > 0}


def _severity(crack: Crack, if_unknown: str) -> str:
    """A crack too thin to measure is no worse than the most that it could be wide."""
    worst = severity_of(crack.width_max_mm) if crack.width_max_mm else SEVERITIES[-1]
    return crack.severity or min(if_unknown, worst, key=SEVERITIES.index)


def _unit_pci(amounts: list[tuple[Crack, float]], unit_m2: float, if_unknown: str) -> float:
    quantities: dict[tuple[str, str | None], float] = defaultdict(float)
    for crack, amount in amounts:
        quantities[crack.kind, _severity(crack, if_unknown)] += amount
    return pci.estimate(quantities, unit_m2)


class _Units:
    """A tract's defects, shared among sample units of equal area. `area_m2` is each metre's."""

    def __init__(self, tract: Tract, area_m2: np.ndarray) -> None:
        asphalt_m2 = area_m2 * ~tract.seen.other
        total_m2, before_m2 = float(asphalt_m2.sum()), np.cumsum(asphalt_m2) - asphalt_m2 / 2
        self._count = max(round(total_m2 / UNIT_M2), int(np.ceil(total_m2 / LARGEST_UNIT_M2)))
        self._unit_m2, self._damaged = total_m2 / self._count, defaultdict(list)
        seen_s = np.fmax(tract.seen.forward_s, tract.seen.backward_s)
        for metre, crack in tract.cracks:
            if tract.seen.other[metre] or _since_the_survey(crack, seen_s[metre]):
                continue
            amount = _size(crack)
            if CLASSES[crack.kind].measure == COUNT:
                holes = max(crack.count, amount / _ONE_POTHOLE_M2)
                # A hole is no worse for the little road that there happens to be around it.
                amount = holes * min(1, self._unit_m2 / SMALLEST_UNIT_M2)
            for unit, share in _unit_shares(
                crack, before_m2[metre], self._unit_m2, self._count
            ).items():
                self._damaged[unit].append((crack, share * amount))

    def mean_pci(self, if_unknown: str, finest_mm: float = 0) -> float:
        """With unknown severities as given, and the cracks that footage this coarse would hide."""
        hidden_m = float(np.interp(finest_mm, _HIDING_MM, (0, self._unit_m2 / LANE_WIDTH_M)))
        hidden = [(_HIDDEN_CRACK, hidden_m)] if hidden_m else []
        damaged = [
            _unit_pci(own + hidden, self._unit_m2, if_unknown) for own in self._damaged.values()
        ]
        sound = _unit_pci(hidden, self._unit_m2, if_unknown) if hidden else 100
        return (sum(damaged) + sound * (self._count - len(damaged))) / self._count


def _since_the_survey(crack: Crack, seen_s: float) -> bool:
    """Found by a spoiled pass long after the one that is rated, it may be one of that one's."""
    if crack.status != "unreviewed":
        return False
    return bool(seconds_or_nan(crack.time) > seen_s + SAME_SURVEY_S)


def _add_pcis(segment: Segment, tract: Tract, rated: bool) -> None:
    """At worst, road that could not be seen has failed. At best it has only what plainly showed."""
    spoiled = tract.seen.spoiled
    whole_m2 = np.where(spoiled, LANE_WIDTH_M, tract.area_m2)
    seen = _Units(tract, tract.area_m2) if (tract.area_m2 * ~tract.seen.other).any() else None
    best = (_Units(tract, whole_m2) if spoiled.any() or not seen else seen).mean_pci("low")
    worst = seen.mean_pci("high", segment.finest_mm or 0) if seen else 0
    scores = [best, worst * tract.area_m2.sum() / whole_m2.sum()]
    if rated and seen:
        segment.pci_est = round(seen.mean_pci("medium"), 1)
        segment.condition, segment.rated_by = condition(segment.pci_est), "survey"
        scores.append(segment.pci_est)
    segment.pci_min, segment.pci_max = round(float(min(scores)), 1), round(float(max(scores)), 1)


def _add_totals(segment: Segment, cracks: Iterable[Crack]) -> None:
    totals = vars(segment)
    for crack in cracks:
        segment.count += crack.count
        totals[f"n_{crack.kind}" if crack.kind in KINDS else "n_other"] += crack.count
        if crack.kind in KINDS:
            totals[total_field(crack.kind)] = round(
                totals[total_field(crack.kind)] + _size(crack), 3
            )


def score(segment: Segment, tract: Tract, sample: Tract | None = None) -> None:
    """Fills in a blank segment. Its PCI is that of `sample`, if given, which takes it in."""
    seen, looked = tract.seen, tract.seen.passes > 0
    _add_totals(segment, (crack for _, crack in tract.cracks))
    if looked.any():
        segment.width_m = segment.width_m or LANE_WIDTH_M * round(seen.lanes[looked].mean())
        if segment.surface is None:
            mostly_other = 2 * seen.other.sum() > looked.sum()
            segment.surface = (
                Counter(seen.surface[seen.other]).most_common(1)[0][0] if mostly_other else ASPHALT
            )
    if segment.surface == ASPHALT:
        # No cracks are reported on what looks like another surface, whatever the road's field says.
        looked = looked & ~seen.other
    if looked.any():
        segment.coverage = round(float(looked.mean()), 3)
        segment.passes = round(seen.passes[looked].mean())
        segment.seen_m2 = round(float(tract.area_m2[looked].sum()), 1)
        times_s = np.sort(np.fmax(seen.forward_s, seen.backward_s)[looked])
        segment.surveyed = date_or_none(times_s[len(times_s) // 2])
    known_mm = seen.finest_mm[np.isfinite(seen.finest_mm) & (looked | ~looked.any())]
    if len(known_mm):
        segment.finest_mm = round(float(np.sort(known_mm)[int(_COARSER_SHARE * len(known_mm))]), 1)
    spoiled = int(seen.spoiled.sum())
    plain = spoiled <= _MOST_SPOILED * (spoiled + looked.sum())
    if segment.condition == "excluded" or segment.surface not in (None, ASPHALT):
        segment.condition = "excluded"
    elif segment.coverage >= LEAST_COVERAGE and segment.seen_m2 > 0 and plain:
        cracked_m2 = sum(
            _size(crack) * (CREDITED_WIDTH_M if crack.kind in BY_LENGTH else 1)
            for metre, crack in tract.cracks
            if crack.kind in OPEN and not seen.other[metre]
        )
        segment.crack_pct = round(min(100, 100 * cracked_m2 / segment.seen_m2), 2)
        _add_pcis(segment, sample or tract, rated=True)
    elif spoiled and tract.cracks:
        _add_pcis(segment, tract, rated=False)


def _with_neighbours(span: Span, settled: Settled) -> Tract:
    """The span and as little of the road around it as makes up a sample unit."""
    wide = span.widened(BORROWED_M)
    tract = tract_of([wide], settled)
    metres = np.arange(len(tract.area_m2)) + metre_at(wide.start_m) + 0.5
    outside_m = np.maximum(np.maximum(span.start_m - metres, metres - span.end_m), 0)
    order = np.argsort(outside_m, kind="stable")
    needed = int(
        np.cumsum((tract.area_m2 * ~tract.seen.other)[order]).searchsorted(SMALLEST_UNIT_M2)
    )
    return tract_of([span.widened(outside_m[order[min(needed, len(order) - 1)]] + 0.5)], settled)


def score_segment(segment: Segment, span: Span, settled: Settled) -> None:
    if not any(key in settled for key in span.sections()):
        return
    tract = tract_of([span], settled)
    short = segment.length_m < BORROWED_M and 0 < tract.area_m2.sum() < SMALLEST_UNIT_M2
    score(segment, tract, _with_neighbours(span, settled) if short else None)
