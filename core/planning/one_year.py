"""A programme of one year, told segment by segment."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ..language import tr
from ..progress import QUIET, Progress
from ..records import Segment
from .courses import NONE
from .jobs import by_priority, gain_pct, list_jobs, place_of, pricing
from .lots import area_m2, crack_m
from .planner import Planner, whole_cents
from .policy import Policy
from .results import AND, Job, Work
from .treatments import POTHOLES, Treatment


@dataclass
class Plan:
    """`work` has one entry per segment."""

    work: list[Work]
    jobs: list[Job]
    cost: float
    benefit: float
    worst_first_benefit: float

    @property
    def gain_pct(self) -> float | None:
        return gain_pct(self.benefit, self.worst_first_benefit)


def _shared(job: Job, segments: Sequence[Segment]) -> Iterator[Job]:
    """Each segment's part of it, with costs that add up to the cent."""
    sizes = np.array([crack_m(s) if job.crack_m else 0 for s in segments])
    sizes = sizes if sizes.any() else np.array([area_m2(segment) for segment in segments])
    shares = sizes / sizes.sum()
    cents = np.diff(np.round(100 * job.cost * shares.cumsum()), prepend=0)
    for share, cost in zip(shares.tolist(), (cents / 100).tolist()):
        yield replace(
            job,
            cost=cost,
            benefit=round(share * job.benefit, 1),
            treated_m2=job.treated_m2 and round(share * job.treated_m2, 1),
            crack_m=job.crack_m and round(share * job.crack_m, 1),
        )


def _work(jobs: list[Job]) -> Work:
    """Its funded jobs, if it has any. The reason tells of them all."""
    shown = [job for job in jobs if job.funded] or jobs
    own = vars(shown[-1])
    work = Work(**{field.name: own[field.name] for field in fields(Work) if field.name in own})
    work.treatment = AND.join(job.treatment for job in shown)
    work.cost = round(sum(job.cost for job in shown), 2)
    work.reason = " ".join(job.reason for job in jobs)
    work.uncertain = any(job.uncertain for job in jobs)
    if shown[0].mends == POTHOLES:
        work.potholes, work.pothole_cost = shown[0].potholes, shown[0].cost
        work.potholes_left = shown[0].potholes_left
    return work


def jobs_in(segment: Segment, work: Work) -> list[Job]:
    """A row of a plan, of this version or an earlier one. Its potholes are a job of their own."""
    if not work.treatment:
        return []
    own = {name: value for name, value in vars(work).items() if value is not None}
    pothole_cost = own.pop("pothole_cost", 0)
    job = Job(**place_of([segment]), **own, pci_est=segment.pci_est)
    if job.mends is None:
        job.mends, job.treated_m2 = Treatment(job.treatment).mends, area_m2(segment)
    if job.mends == POTHOLES or not pothole_cost:
        return [job]
    filling, _, rest = job.treatment.partition(AND)
    blank = replace(job, treated_m2=None, crack_m=None, benefit=0, uncertain=False, pci_after=None)
    return [
        replace(blank, treatment=filling, mends=POTHOLES, cost=pothole_cost),
        replace(job, treatment=rest, potholes=None, cost=round(job.cost - pothole_cost, 2)),
    ]


def plan(
    segments: Sequence[Segment],
    budget: float,
    treatments: Sequence[Treatment] | None = None,
    importance: Sequence[float | None] | None = None,
    policy: Policy | None = None,
    progress: Progress = QUIET,
) -> Plan:
    """`importance` weights each segment's benefit. It and `treatments` overrule the policy's."""
    policy = policy or Policy()
    policy = replace(
        policy,
        treatments=treatments or policy.treatments,
        importance=importance or policy.importance,
    )
    budgets = whole_cents([budget])
    planner = Planner(segments, 1, policy, progress)
    optimum = planner.optimum(budgets)
    listing, of_segment = list_jobs(planner, optimum), defaultdict(list)
    for job, members in zip(listing.jobs, listing.members):
        parts = _shared(job, [segments[index] for index in members]) if members[1:] else [job]
        for index, part in zip(members, parts):
            of_segment[index].append(part)
    unrated, priced = tr("Not rated, so no work is planned."), pricing(policy)
    work = [
        _work(of_segment[index])
        if index in of_segment
        else Work(reason=unrated if lot == NONE else listing.idle[lot], budget=budget, **priced)
        for index, lot in enumerate(planner.lot_of.tolist())
    ]
    return Plan(
        work=work,
        jobs=by_priority(listing.jobs),
        cost=float(optimum.outcome.spent[0] / 100),
        benefit=optimum.outcome.played.benefit,
        worst_first_benefit=planner.worst_first(budgets).played.benefit,
    )
