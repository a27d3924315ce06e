"""An optimum as a list of jobs, funded or not, each with its reason."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely

from ..errors import InputError
from ..language import tr
from ..records import Segment
from ..tables import listed
from ..units import units
from .courses import NONE
from .doubt import doubts
from .effects import Offer
from .neighbours import runs_of
from .planner import Optimum, Planner
from .policy import Policy
from .reasons import Reasons, in_doubt
from .results import EXAMPLE_PRICES, OWN_PRICES, Job
from .treatments import POTHOLES, are_examples

EXAMPLE_CURRENCY = "US$"


@dataclass
class Listing:
    """`members` numbers each job's segments. `idle` says why the rest of the lots have no job."""

    jobs: list[Job]
    members: list[list[int]]
    idle: dict[int, str]


def pricing(policy: Policy) -> dict[str, Any]:
    """The example prices are dollars, whatever the user's currency."""
    if are_examples(policy.treatments):
        return {"prices": EXAMPLE_PRICES, "currency": EXAMPLE_CURRENCY}
    return {"prices": OWN_PRICES, "currency": policy.currency or None}


def place_of(segments: Sequence[Segment] | Sequence[Job]) -> dict[str, Any]:
    first, last = segments[0], segments[-1]
    line = first.line
    if len(segments) > 1 and line is not None:
        parts = shapely.get_parts([segment.line for segment in segments])
        line = shapely.line_merge(shapely.multilinestrings(parts), directed=True)
    block_ids = {getattr(segment, "block_id", None) for segment in segments}
    return {
        "line": line,
        "road_id": first.road_id,
        "block_id": (block_ids.pop() or None) if len(block_ids) == 1 else None,
        "street": getattr(first, "street", None),
        "from_street": getattr(first, "from_street", None),
        "to_street": getattr(last, "to_street", None),
        "from_m": first.from_m,
        "to_m": last.to_m,
        "length_m": round(sum(segment.length_m for segment in segments), 2),
    }


class _Lister:
    def __init__(self, planner: Planner, optimum: Optimum) -> None:
        self.planner, self.optimum, self.policy = planner, optimum, planner.policy
        self._pricing = pricing(self.policy)
        self.reasons = Reasons(planner, optimum, self._pricing["currency"])
        self._doubts = doubts(planner, optimum)

    def _job(self, members: list[int], year: int, **facts: Any) -> tuple[Job, list[int]]:
        job = Job(
            **place_of([self.planner.segments[index] for index in members]),
            **self._pricing,
            year=self.policy.start.year + year,
            budget=float(self.optimum.outcome.budgets[year] / 100),
            **facts,
        )
        return job, members

    def _of_lot(
        self, lot: int, offer: Offer, index: int, reason: str, is_first: bool, **facts: Any
    ) -> tuple[Job, list[int]]:
        rule, doubt = self.policy.treatments[offer.treatment], self._doubts.get(lot)
        quantity = {"crack_m" if rule.cost_per_m else "treated_m2": round(offer.quantity[index], 1)}
        return self._job(
            self.planner.members[lot],
            offer.year,
            treatment=rule.treatment,
            mends=rule.mends,
            cost=float(offer.cents[index] / 100),
            pci_est=round(float(self.planner.lots.pci_unfilled[lot]), 1),
            pci_before=float(offer.pci[index]),
            uncertain=bool(doubt and is_first),
            reason=f"{reason} {in_doubt(doubt)}" if doubt and is_first else reason,
            **{name: float(value) for name, value in (quantity | facts).items()},
        )

    def funded(self) -> Iterator[tuple[Job, list[int]]]:
        treated = set()
        for done in self.optimum.outcome.played.done:
            for index, lot in enumerate(done.offer.which.tolist()):
                is_first = lot not in treated
                treated.add(lot)
                job, members = self._of_lot(
                    lot,
                    done.offer,
                    index,
                    self.reasons.chosen(lot, done.offer, index, is_first),
                    is_first,
                    pci_after=done.pci_after[index],
                    benefit=round(done.benefit[index], 1),
                )
                job.funded = True
                yield job, members

    def passed_over(self, lots: Sequence[int]) -> Iterator[tuple[Job, list[int]]]:
        effects, by_offer = self.planner.effects, defaultdict(list)
        for lot in lots:
            offer, index = self.reasons.needed(lot)
            by_offer[offer.year, offer.treatment].append((lot, offer, index))
        for alike in by_offer.values():
            after, benefit = effects.carry_out(effects.start(), alike[0][1])
            pci_after = effects.pci(after, alike[0][1].year)
            for lot, offer, index in alike:
                yield self._of_lot(
                    lot,
                    offer,
                    index,
                    self.reasons.passed_over(lot),
                    True,
                    pci_after=pci_after[index],
                    benefit=round(benefit[index], 1),
                )

    def potholes(self) -> Iterator[tuple[Job, list[int]]]:
        planner, filled = self.planner, self.optimum.outcome.filled
        potholes, lots = planner.potholes, planner.lots
        unfilled = potholes.count - filled.sum(axis=1)
        batches = [(year, counts, True) for year, counts in enumerate(filled.T)]
        waiting = potholes.count[:, None] - filled.cumsum(axis=1)
        for year, counts, funded in (*batches, (0, unfilled, False)):
            cents = potholes.cents_each(self.policy.price_level(year))
            before, after = (
                lots.curve().later(pci, lots.years_since + year).round(1).tolist()
                for pci in (lots.pci_unfilled, lots.pci)
            )
            for index in np.flatnonzero(counts).tolist():
                number = int(potholes.segment[index])
                lot, left = planner.lot_of[number], int(waiting[index, year]) * funded
                yield self._job(
                    [number],
                    year,
                    treatment=potholes.rules[index].treatment,
                    mends=POTHOLES,
                    potholes=int(counts[index]),
                    potholes_left=left,
                    cost=float(counts[index] * cents[index] / 100),
                    pci_est=planner.segments[number].pci_est,
                    pci_before=None if lot == NONE else before[lot],
                    pci_after=None if lot == NONE else (before if left else after)[lot],
                    funded=funded,
                    reason=tr("Funded: potholes are made safe first.")
                    if funded
                    else tr("Not funded: the budget does not cover all the potholes."),
                )


def _rank(jobs: list[Job]) -> None:
    """Funded jobs first: by year, potholes, then benefit for the money."""

    def kind(job: Job) -> tuple[bool, int | None, bool, str]:
        return not job.funded, job.year, job.mends != POTHOLES, job.treatment

    runs: list[list[Job]] = []
    alike = defaultdict(list)
    for job in jobs:
        alike[kind(job)].append(job)
    for some in alike.values():
        runs += [[some[index] for index in run] for run in runs_of(some, lambda *_: True)]

    def standing(run: list[Job]) -> tuple:
        worth = sum(job.benefit for job in run) / sum(job.cost for job in run)
        return *kind(run[0])[:3], -round(worth, 6), run[0].pci_est or 0

    for priority, run in enumerate(sorted(runs, key=standing), 1):
        for job in run:
            job.priority = priority


def _check_forced(planner: Planner, optimum: Optimum) -> None:
    def names(lots: list[int]) -> str:
        segments = (planner.segments[planner.members[lot][0]] for lot in lots)
        return listed(getattr(segment, "block_id", None) or segment.road_id for segment in segments)

    if optimum.forced.unpaid:
        raise InputError(
            tr(
                "The budget cannot pay for all that is forced in: {names} did not fit. Raise it, "
                "or force less in.",
                names=names(optimum.forced.unpaid),
            )
        )
    if optimum.forced.unsuited:
        planner.progress.warn(
            tr(
                "No treatment of the table suits {names} in the years asked for, so they cannot be "
                "forced in.",
                names=names(optimum.forced.unsuited),
            )
        )


def _warn_of_unpriced(planner: Planner) -> None:
    lots = np.flatnonzero(~planner.lots.allowed.any(axis=1))
    if unpriced := [planner.segments[index] for lot in lots for index in planner.members[lot]]:
        planner.progress.warn(
            tr(
                "The table has no treatment for the class and surface of {length} of road "
                "({names}), so it is in neither the jobs nor the backlog. Add rows for it.",
                length=units().distance.text(sum(segment.length_m for segment in unpriced)),
                names=listed(segment.road_id for segment in unpriced),
            )
        )


def list_jobs(planner: Planner, optimum: Optimum) -> Listing:
    """In the order of their priorities."""
    _check_forced(planner, optimum)
    _warn_of_unpriced(planner)
    lister = _Lister(planner, optimum)
    untreated = np.flatnonzero((optimum.timetable == NONE).all(axis=1)).tolist()
    wanting = [lot for lot in untreated if lot in lister.reasons.offers]
    found = [*lister.potholes(), *lister.funded(), *lister.passed_over(wanting)]
    _rank([job for job, _ in found])
    found.sort(key=lambda pair: (pair[0].priority, pair[0].from_m))
    pci = planner.effects.pci(planner.effects.start(), 0)
    return Listing(
        jobs=[job for job, _ in found],
        members=[members for _, members in found],
        idle={
            lot: lister.reasons.nothing_suits(lot, pci[lot])
            for lot in untreated
            if lot not in lister.reasons.offers
        },
    )


def gain_pct(benefit: float, of_worst_first: float) -> float | None:
    """None if only worst first has no benefit, since no percentage says that."""
    if not of_worst_first:
        return None if benefit else 0.0
    return round(100 * (benefit / of_worst_first - 1), 1)


def joined(parts: Sequence[Job]) -> Job:
    """Those of one priority as one job."""
    parts = sorted(parts, key=lambda part: part.from_m)
    values = vars(parts[0]) | place_of(parts)
    for name in ("cost", "benefit", "treated_m2", "crack_m", "potholes", "potholes_left"):
        if values[name] is not None:
            values[name] = round(sum(getattr(part, name) or 0 for part in parts), 2)
    for name in ("pci_est", "pci_before", "pci_after"):
        if all(getattr(part, name) is not None for part in parts) and values["length_m"]:
            total = sum(getattr(part, name) * part.length_m for part in parts)
            values[name] = round(total / values["length_m"], 1)
    told = next((part for part in parts if part.uncertain), parts[0])
    reason = told.reason
    if not told.funded or any(part.reason != reason for part in parts):
        start, end = (units().length.text(m, 0) for m in (told.from_m, told.to_m))
        reason = tr(
            "Of its part from {start} to {end}: {reason}", start=start, end=end, reason=reason
        )
    return replace(Job(**values), uncertain=told.uncertain, reason=reason)


def by_priority(jobs: Sequence[Job]) -> list[Job]:
    """Neighbours that are let together as one."""
    parts = defaultdict(list)
    for job in jobs:
        parts[job.priority, job.mends != POTHOLES].append(job)
    return [some[0] if len(some) == 1 else joined(some) for _, some in sorted(parts.items())]
