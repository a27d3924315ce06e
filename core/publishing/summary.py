"""The tables of the report. Each is a list of rows, headings first."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from ..defect_classes import KINDS
from ..geodesy import lengths_m
from ..language import tr
from ..records import Crack, Segment, Stretch, Work, gravity
from .palette import CONDITION_COLOURS, label

Table = list[list[Any]]
WORST_PLACES = 6


@dataclass
class Place:
    segment: Segment
    crack: Crack | None


def mean_pci(segments: Sequence[Segment]) -> float | None:
    rated = [s for s in segments if s.pci_est is not None and s.length_m]
    total_m = sum(s.length_m for s in rated)
    return round(sum((s.pci_est or 0) * s.length_m for s in rated) / total_m, 1) if rated else None


def kilometres(segments: Sequence[Segment]) -> dict[str, float]:
    totals = dict.fromkeys(CONDITION_COLOURS, 0.0)
    for segment in segments:
        totals[segment.condition if segment.condition in totals else "unsurveyed"] += (
            segment.length_m / 1000
        )
    return totals


def condition_table(segments: Sequence[Segment]) -> Table:
    totals = kilometres(segments)
    whole = sum(totals.values()) or 1
    rows = [[label(name), round(km, 2), round(100 * km / whole, 1)] for name, km in totals.items()]
    return [
        [tr("Condition"), tr("Kilometres"), tr("Percent")],
        *(rows if totals["excluded"] else rows[:-1]),
    ]


def defect_table(segments: Sequence[Segment]) -> Table:
    rows = [[label(kind), sum(getattr(s, f"n_{kind}") for s in segments)] for kind in KINDS]
    if other := sum(segment.n_other for segment in segments):
        rows.append([tr("Recorded by an engineer"), other])
    return [[tr("Defect"), tr("Count")], *rows]


def by_road(segments: Sequence[Segment]) -> list[list[Segment]]:
    """The roads that have a rating, worst first."""
    roads = defaultdict(list)
    for segment in segments:
        roads[segment.road_id].append(segment)
    rated = [(pci, road) for road in roads.values() if (pci := mean_pci(road)) is not None]
    return [road for _, road in sorted(rated, key=lambda pair: pair[0])]


def road_table(roads: list[list[Segment]]) -> Table:
    headings = [tr("Road"), tr("Mean PCI"), *(f"{label(name)} (km)" for name in CONDITION_COLOURS)]
    rows = [
        [r[0].road_id, mean_pci(r), *(round(km, 3) for km in kilometres(r).values())] for r in roads
    ]
    return [headings, *rows]


def worst_places(segments: Sequence[Segment], cracks: Sequence[Crack], most: int) -> list[Place]:
    """The lowest-rated segments, each with its gravest defect."""
    worst = sorted(
        (s for s in segments if s.pci_est is not None and s.count), key=lambda s: s.pci_est or 0
    )
    counted = [c for c in cracks if c.counted]
    points = shapely.STRtree(shapely.points(np.reshape([(c.lon, c.lat) for c in counted], (-1, 2))))

    def graveness(crack: Crack) -> tuple[bool, float]:
        return bool(crack.snapshot), gravity(crack.kind, crack.length_m, crack.area_m2)

    places = []
    for segment in worst[:most]:
        near = [counted[i] for i in points.query(segment.line, "dwithin", 3e-4)]
        own = [
            c
            for c in near
            if c.road_id == segment.road_id
            and segment.from_m <= (c.chainage_m or 0) <= segment.to_m
        ]
        # Cracks that were rated against other roads are found by place alone.
        own = own or [counted[i] for i in points.query(segment.line, "dwithin", 5e-5)]
        places.append(Place(segment, max(own, key=graveness, default=None)))
    return places


def place_table(places: Sequence[Place]) -> Table:
    headings = [tr("Road"), tr("From (m)"), tr("To (m)"), "PCI", tr("Cracked %"), tr("Count")]
    segments = [place.segment for place in places]
    return [
        headings,
        *([s.road_id, s.from_m, s.to_m, s.pci_est, s.crack_pct, s.count] for s in segments),
    ]


def programme_table(planned: Sequence[tuple[Segment, Work]]) -> Table:
    jobs = defaultdict(list)
    for segment, work in planned:
        if work.priority is not None:
            jobs[work.priority].append((segment, work))
    rows = []
    for priority, parts in sorted(jobs.items()):
        segments, work = [segment for segment, _ in parts], parts[0][1]
        span = [round(min(s.from_m for s in segments)), round(max(s.to_m for s in segments))]
        cost = round(sum(part.cost or 0 for _, part in parts), 2)
        funded = tr("yes") if work.funded else tr("no")
        rows.append(
            [
                priority,
                segments[0].road_id,
                *span,
                mean_pci(segments),
                work.treatment,
                cost,
                funded,
                work.reason,
            ]
        )
    headings = [tr("Rank"), tr("Road"), tr("From (m)"), tr("To (m)"), "PCI", tr("Treatment")]
    return [[*headings, tr("Cost"), tr("Funded"), tr("Reason")], *rows]


def coverage_table(coverage: Sequence[Stretch]) -> Table:
    totals: dict[str, float] = defaultdict(float)
    for stretch, metres in zip(coverage, lengths_m([s.line for s in coverage])):
        totals[tr("Seen well") if stretch.valid else label(stretch.reason or "not filmed")] += (
            metres
        )
    return [
        [tr("Driven"), tr("Kilometres")],
        *([name, round(m / 1000, 2)] for name, m in totals.items()),
    ]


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
        tr("Costs come from the table of unit prices given to the plan. They are not quotations."),
    ]
    if given_m := sum(s.length_m for s in segments if s.rated_by not in (None, "survey")):
        notes.append(
            tr(
                "The ratings of {length:.2f} km were set by an engineer or imported, not "
                "estimated from video.",
                length=given_m / 1000,
            )
        )
    if any("assumed" in (stretch.clock, stretch.camera) for stretch in coverage):
        notes.append(
            tr("On some drives the clock or camera was assumed, so places and sizes are less sure.")
        )
    return notes
