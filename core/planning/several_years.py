"""A programme of several years, with its forecast and the scenarios to set beside it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..language import tr
from ..progress import QUIET, Progress
from ..records import Segment
from ..units import money
from .jobs import gain_pct, list_jobs, pricing
from .lots import is_rated
from .planner import Outcome, Planner, whole_cents
from .policy import Policy
from .results import ForecastYear, Job, ScenarioYear
from .scenarios import budget_needed, flat, scenario_years


@dataclass
class Programme:
    """`budget_needed` is the yearly budget that ends at `target_pci`, or None if none was found.

    No programme within the same budgets has more benefit than `bound`.
    """

    jobs: list[Job]
    unfunded: list[Job]
    forecast: list[ForecastYear]
    scenarios: list[ScenarioYear]
    target_pci: float
    budget_needed: float | None
    benefit: float
    bound: float
    worst_first_benefit: float

    @property
    def gain_pct(self) -> float | None:
        return gain_pct(self.benefit, self.worst_first_benefit)

    @property
    def gap_pct(self) -> float:
        return round(100 * (1 - self.benefit / self.bound), 3) if self.bound else 0.0


def _forecast(planner: Planner, ours: Outcome, *others: Outcome) -> list[ForecastYear]:
    rows = (scenario_years("", outcome, planner) for outcome in (ours, *others))
    return [
        ForecastYear(
            **{name: value for name, value in vars(year).items() if name != "scenario"},
            pci_no_work=no_work.mean_pci,
            pci_worst_first=worst_first.mean_pci,
        )
        for year, no_work, worst_first in zip(*rows)
    ]


def programme(
    segments: Sequence[Segment],
    budgets: Sequence[float],
    policy: Policy | None = None,
    target_pci: float | None = None,
    other_budgets: Sequence[float] = (),
    progress: Progress = QUIET,
) -> Programme:
    """`budgets` has one for each year. With no `target_pci`, the target is today's mean."""
    if not any(map(is_rated, segments)):
        raise InputError(tr("None of the roads has a PCI. Survey them, or import their ratings."))
    cents, policy = whole_cents(budgets), policy or Policy()
    planner = Planner(segments, len(budgets), policy, progress)
    progress.reach(0.15)
    optimum = planner.optimum(cents)
    jobs, ours = list_jobs(planner, optimum).jobs, optimum.outcome
    progress.reach(0.4)
    no_work, worst_first = planner.no_work(), planner.worst_first(cents)
    outcomes = {tr("This programme"): ours, tr("Worst first"): worst_first, tr("No work"): no_work}
    currency = pricing(policy)["currency"]
    for budget in other_budgets:
        name = tr("{budget} a year", budget=money(budget, currency))
        if outcome := flat(planner, budget):
            outcomes[name] = outcome
        else:
            progress.warn(
                tr("{scenario} cannot pay for what is forced in, so it is left out.", scenario=name)
            )
    progress.reach(0.6)
    target = planner.pci_start if target_pci is None else target_pci
    reached, needed = budget_needed(planner, target, ours)
    if not reached:
        outcomes[tr("No limit on money")] = replace(needed, budgets=needed.spent)
    elif target_pci is None:
        outcomes[tr("Holding today's PCI")] = needed
    else:
        outcomes[tr("Reaching PCI {pci:g}", pci=target_pci)] = needed
    return Programme(
        jobs=[job for job in jobs if job.funded],
        unfunded=[job for job in jobs if not job.funded],
        forecast=_forecast(planner, ours, no_work, worst_first),
        scenarios=[
            year for name, each in outcomes.items() for year in scenario_years(name, each, planner)
        ],
        target_pci=target,
        budget_needed=float(needed.budgets[0] / 100) if reached else None,
        benefit=ours.played.benefit,
        bound=optimum.bound,
        worst_first_benefit=worst_first.played.benefit,
    )
