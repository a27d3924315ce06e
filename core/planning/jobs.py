"""Joining segments into jobs, and ranking them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from ..language import tr
from ..records import LANE_WIDTH_M, Job, Segment, Work
from .knapsack import in_order, most_benefit
from .treatments import Treatment, read_treatments

LONGEST_JOB_M = 500


@dataclass
class Plan:
    """`work` has one entry per segment. Benefits are square metres x years added x weight."""

    work: list[Work]
    jobs: list[Job]
    cost: float
    benefit: float
    worst_first_benefit: float

    @property
    def gain_pct(self) -> float:
        return (
            round(100 * (self.benefit / self.worst_first_benefit - 1), 1)
            if self.worst_first_benefit
            else 0.0
        )


@dataclass
class _Run:
    treatment: Treatment
    members: list[int] = field(default_factory=list)
    cents: int = 0
    benefit: float = 0.0
    length_m: float = 0.0
    pci_metres: float = 0.0


def _continues(before: Segment, after: Segment) -> bool:
    if before.road_id != after.road_id or abs(before.to_m - after.from_m) > 0.05:
        return False
    return before.line is None or before.line.distance(after.line) < 1e-5


def _runs(
    segments: Sequence[Segment],
    treatments: Sequence[Treatment],
    weights: Sequence[float],
    budget: int,
    work: list[Work],
) -> list[_Run]:
    """Neighbours that need the same treatment, up to a size that can be let and afforded."""
    runs: list[_Run] = []
    # By where they end, since roads that share a name may share chainages too.
    growing: dict[tuple[str, int], list[_Run]] = defaultdict(list)
    for index in sorted(
        range(len(segments)), key=lambda i: (segments[i].road_id, segments[i].from_m)
    ):
        segment = segments[index]
        if segment.pci_est is None or segment.condition in ("unsurveyed", "excluded"):
            work[index].reason = tr("Not rated, so no work is planned.")
            continue
        treatment = next((rule for rule in treatments if rule.suits(segment)), None)
        if treatment is None:
            work[index].reason = tr("No treatment applies at PCI {pci:.0f}.", pci=segment.pci_est)
            continue
        area_m2 = segment.length_m * (segment.width_m or LANE_WIDTH_M)
        cents = max(1, round(100 * area_m2 * treatment.cost_per_m2))
        ending_here = growing[segment.road_id, round(segment.from_m)]
        run = next((r for r in ending_here if _continues(segments[r.members[-1]], segment)), None)
        if not (
            run
            and run.treatment is treatment
            and run.length_m + segment.length_m <= LONGEST_JOB_M + 1
            and (run.cents + cents <= budget or min(cents, run.cents) > budget)
        ):
            runs.append(run := _Run(treatment))
        benefit = area_m2 * treatment.years_added * weights[index]
        work[index] = Work(treatment.treatment, cents / 100, benefit=round(benefit, 1))
        run.members.append(index)
        growing[segment.road_id, round(segment.to_m)].append(run)
        run.cents += cents
        run.benefit += benefit
        run.length_m += segment.length_m
        run.pci_metres += segment.length_m * segment.pci_est
    return runs


def _reason(run: _Run, pci: float, funded: bool, budget: int) -> str:
    why = tr(
        "PCI {pci:.0f} calls for {treatment}, adding {years:g} years.",
        pci=pci,
        treatment=run.treatment.treatment,
        years=run.treatment.years_added,
    )
    if funded:
        return f"{why} {tr('Funded: part of the best use of the budget.')}"
    if run.cents > budget:
        return f"{why} {tr('Not funded: it costs more than the whole budget.')}"
    return f"{why} {tr('Not funded: other jobs give more for the money.')}"


def plan(
    segments: Sequence[Segment],
    budget: float,
    treatments: Sequence[Treatment] | None = None,
    importance: Sequence[float | None] | None = None,
) -> Plan:
    """`importance` weights each segment's benefit; a missing one counts as the median."""
    importance = importance or [None] * len(segments)
    usual = float(np.median([weight for weight in importance if weight is not None] or [1]))
    weights = [usual if weight is None else weight for weight in importance]
    if not all(0 <= value < math.inf for value in (budget, *weights)):
        raise InputError(tr("The budget and the weights must be numbers, zero or more."))
    cents = math.floor(round(budget * 100, 4))
    work = [Work() for _ in segments]
    runs = _runs(segments, treatments or read_treatments(), weights, cents, work)
    costs, benefits = (
        np.array([r.cents for r in runs], np.int64),
        np.array([r.benefit for r in runs]),
    )
    pcis = np.array([run.pci_metres / max(run.length_m, 1e-9) for run in runs])
    worst_first = in_order(np.argsort(pcis, kind="stable"), costs, cents)
    funded = max(most_benefit(benefits, costs, cents), worst_first, key=lambda f: benefits[f].sum())
    jobs = []
    ranking = np.lexsort((pcis, -(benefits / costs).round(6), ~funded))
    for priority, index in enumerate(ranking.tolist(), 1):
        run, paid = runs[index], bool(funded[index])
        first, last = segments[run.members[0]], segments[run.members[-1]]
        reason = _reason(run, pcis[index], paid, cents)
        for member in run.members:
            work[member].priority, work[member].funded, work[member].reason = priority, paid, reason
        jobs.append(
            Job(
                priority=priority,
                road_id=first.road_id,
                from_m=first.from_m,
                to_m=last.to_m,
                pci_est=round(float(pcis[index]), 1),
                treatment=run.treatment.treatment,
                cost=run.cents / 100,
                benefit=round(run.benefit, 1),
                funded=paid,
                reason=reason,
            )
        )
    spent = int(costs[funded].sum()) / 100
    return Plan(
        work=work,
        jobs=jobs,
        cost=spent,
        benefit=float(benefits[funded].sum()),
        worst_first_benefit=float(benefits[worst_first].sum()),
    )
