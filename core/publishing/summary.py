"""The tables of the report. Each is a list of rows, headings first."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..defect_classes import KINDS
from ..geodesy import lengths_m
from ..language import tr
from ..planning.lots import area_m2
from ..records import Crack, Segment, Stretch, condition
from ..scanning.reasons import unrated
from ..units import units
from .palette import CONDITION_COLOURS, label
from .places import defects_on, extent_of, gravest_first, street_of

Table = list[list[Any]]
WORST_PLACES, EARLY_DEFECTS = 6, 2


@dataclass
class Place:
    segment: Segment
    crack: Crack | None


def titled(title: str, unit: str | None) -> str:
    return f"{title} ({unit})" if unit else title


def pci_text(pci: float) -> str:
    """A whole number, unless that would read as another condition."""
    return (
        f"{pci:.0f}"
        if condition(round(pci)) == condition(pci)
        else f"{max(pci, round(pci) + 0.1):.1f}"
    )


def mean_pci(segments: Sequence[Segment]) -> float | None:
    """By area, as in the forecast."""
    rated = [s for s in segments if s.pci_est is not None and s.length_m]
    total_m2 = sum(map(area_m2, rated))
    return round(sum((s.pci_est or 0) * area_m2(s) for s in rated) / total_m2, 1) if rated else None


def metres_by_condition(segments: Sequence[Segment]) -> dict[str, float]:
    totals = dict.fromkeys(CONDITION_COLOURS, 0.0)
    for segment in segments:
        known = segment.condition in totals
        totals[segment.condition if known else "unsurveyed"] += segment.length_m
    return totals


def condition_table(segments: Sequence[Segment]) -> Table:
    totals, distance = metres_by_condition(segments), units().distance
    whole = sum(totals.values()) or 1
    rows = [[label(name), distance.of(m), round(100 * m / whole, 1)] for name, m in totals.items()]
    return [
        [tr("Condition"), titled(tr("Length"), distance.symbol), tr("Percent")],
        *(rows if totals["excluded"] else rows[:-1]),
    ]


def headlines(segments: Sequence[Segment]) -> list[str]:
    """The roads' condition, for a reader who is no engineer."""
    totals, distance, pci = metres_by_condition(segments), units().distance, mean_pci(segments)
    rated_m = totals["good"] + totals["fair"] + totals["poor"]
    if pci is None or not rated_m:
        return [tr("None of the roads has a PCI. Survey them, or import their ratings.")]
    state = tr(
        "The roads' mean condition index (PCI) is {pci} out of 100. Good is above 70; poor is 55 "
        "or below. Of the {rated} rated, {good:.0%} is good, {fair:.0%} fair and {poor:.0%} poor.",
        pci=pci_text(pci),
        rated=distance.text(rated_m),
        **{name: totals[name] / rated_m for name in ("good", "fair", "poor")},
    )
    facts = []
    if dates := sorted({str(s.surveyed) for s in segments if s.surveyed and s.pci_est is not None}):
        facts.append(tr("Rated {dates}.", dates=" / ".join(dict.fromkeys([dates[0], dates[-1]]))))
    if unrated_m := totals["unsurveyed"] + totals["excluded"]:
        facts.append(tr("Another {length} has no rating.", length=distance.text(unrated_m)))
    if potholes := sum(segment.n_pothole for segment in segments):
        facts.append(tr("Potholes found: {count:,}.", count=potholes))
    return [state, " ".join(facts)] if facts else [state]


def defect_table(segments: Sequence[Segment]) -> Table:
    rows = [[label(kind), sum(getattr(s, f"n_{kind}") for s in segments)] for kind in KINDS]
    if other := sum(segment.n_other for segment in segments):
        rows.append([tr("Recorded by an engineer"), other])
    return [[tr("Defect"), tr("Count")], *rows]


def by_road(segments: Sequence[Segment]) -> list[list[Segment]]:
    """Worst first, and those with no rating last."""
    roads = defaultdict(list)
    for segment in segments:
        roads[street_of(segment)].append(segment)
    return sorted(roads.values(), key=lambda road: math.inf if (p := mean_pci(road)) is None else p)


def road_table(roads: list[list[Segment]]) -> Table:
    distance = units().distance
    lengths = (titled(label(name), distance.symbol) for name in CONDITION_COLOURS)
    rows = [
        [
            street_of(road[0]),
            mean_pci(road),
            *(distance.of(m, 3) for m in metres_by_condition(road).values()),
        ]
        for road in roads
    ]
    return [[tr("Road"), tr("Mean PCI"), *lengths], *rows]


def _with_photographs(segments: Sequence[Segment], cracks: Sequence[Crack]) -> list[Place]:
    pictured = [crack for crack in cracks if crack.counted and crack.snapshot]
    return [
        Place(segment, next(iter(gravest_first(own)), None))
        for segment, own in zip(segments, defects_on(segments, pictured))
    ]


def _lowest_first(segments: Sequence[Segment], good: bool) -> list[Segment]:
    rated = [
        s for s in segments if s.pci_est is not None and (condition(s.pci_est) == "good") == good
    ]
    return sorted(rated, key=lambda segment: segment.pci_est or 0)


def worst_places(segments: Sequence[Segment], cracks: Sequence[Crack], most: int) -> list[Place]:
    """The lowest-rated segments that are not good, each with its gravest defect."""
    return _with_photographs(_lowest_first(segments, good=False)[:most], cracks)


def early_defects(segments: Sequence[Segment], cracks: Sequence[Crack], most: int) -> list[Place]:
    """On road that is still good, where mending is cheap."""
    flawed = [segment for segment in _lowest_first(segments, good=True) if segment.count]
    return [place for place in _with_photographs(flawed[:most], cracks) if place.crack]


def place_table(places: Sequence[Place]) -> Table:
    segments = [place.segment for place in places]
    return [
        [tr("Road"), tr("Where"), "PCI", tr("Cracked %"), tr("Count")],
        *([street_of(s), extent_of(s), s.pci_est, s.crack_pct, s.count] for s in segments),
    ]


def coverage_table(coverage: Sequence[Stretch]) -> Table:
    """The road that was seen well; then the rest by reason, with what to change."""
    distance = units().distance
    seen_m = sum(lengths_m([stretch.line for stretch in coverage if stretch.valid]))
    seen = [[tr("Seen well"), distance.of(seen_m, 3), ""]] if coverage else []
    rest = [[label(r.reason), distance.of(1000 * r.km, 3), r.advice] for r in unrated(coverage)]
    headings = [tr("Driven"), titled(tr("Length"), distance.symbol), tr("What to change")]
    return [headings, *seen, *rest]


def method_notes(
    segments: Sequence[Segment], cracks: Sequence[Crack], coverage: Sequence[Stretch]
) -> list[str]:
    statuses = Counter(crack.status for crack in cracks)
    notes = [
        tr(
            "Defects were found automatically in video filmed from a car. Some are missed and some "
            "are false. An engineer has confirmed {confirmed} and rejected {rejected} of {total}.",
            confirmed=statuses["confirmed"],
            rejected=statuses["rejected"],
            total=len(cracks),
        ),
        tr(
            "The PCI is an estimate from cracks, potholes and patches, using "
            "the ASTM D6433 curves for "
            "asphalt. Rutting, ravelling and other faults are not seen, so a full survey may rate "
            "lower. A defect whose severity cannot be seen is rated as medium."
        ),
        tr(
            "Good is a PCI above 70; poor is 55 or below. Scores are over the area really seen. A "
            "segment less than half seen is not rated."
        ),
    ]
    if given_m := sum(s.length_m for s in segments if s.rated_by not in (None, "survey")):
        notes.append(
            tr(
                "The ratings of {length} were set by an engineer, imported or reset by finished "
                "work, not estimated from video.",
                length=units().distance.text(given_m),
            )
        )
    if any("assumed" in (stretch.clock, stretch.camera) for stretch in coverage):
        notes.append(
            tr("On some drives the clock or camera was assumed, so places and sizes are less sure.")
        )
    return notes
