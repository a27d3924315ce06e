"""Other budgets, and the one that reaches a target."""

from __future__ import annotations

import math

import numpy as np
from scipy.optimize import brentq

from .planner import Outcome, Planner, whole_cents
from .results import ScenarioYear

_UNLIMITED = 1e13
# Of the budget's square root, with which the PCI rises more evenly: 1% of the budget.
_CLOSE_ENOUGH = 0.005
_MOST_TRIALS = 15


def flat(planner: Planner, budget: float, roughly: bool = False) -> Outcome:
    return planner.optimum(whole_cents([budget] * planner.years), roughly).outcome


def _rounded_up(budget: float) -> float:
    """To three figures, which is all that a forecast is good for."""
    step = 10 ** max(0, math.floor(math.log10(max(budget, 1))) - 2)
    return float(math.ceil(round(budget / step, 6)) * step)


def _least_reaching(planner: Planner, target_pci: float, end_pcis: dict[float, float]) -> float:
    """Roughly. `end_pcis` are those of the budgets tried so far, of which one is enough."""
    roots = {math.sqrt(budget): budget for budget in end_pcis}

    def excess(root: float) -> float:
        budget = roots[root] if root in roots else _rounded_up(root**2)
        if budget not in end_pcis:
            end_pcis[budget] = flat(planner, budget, roughly=True).mean_pci[-1]
        return end_pcis[budget] - target_pci

    def least() -> float:
        return min(budget for budget, pci in end_pcis.items() if pci >= target_pci)

    if high := least():
        low = max(budget for budget in end_pcis if budget < high)
        ends = math.sqrt(low), math.sqrt(high)
        brentq(excess, *ends, rtol=_CLOSE_ENOUGH, maxiter=_MOST_TRIALS, disp=False)
    return least()


def budget_needed(planner: Planner, target_pci: float, known: Outcome) -> tuple[bool, Outcome]:
    """Whether the same budget each year can end at the target, and the least that does.

    If none can, the outcome is that of unlimited money. `known` is any optimum, to start from.
    """
    end_pcis = {0.0: planner.no_work().mean_pci[-1]}
    if np.ptp(known.budgets) == 0:
        end_pcis[float(known.budgets[0] / 100)] = known.mean_pci[-1]
    if max(end_pcis.values()) < target_pci:
        unlimited = flat(planner, _UNLIMITED)
        if unlimited.mean_pci[-1] < target_pci:
            return False, unlimited
        end_pcis[_rounded_up(unlimited.spent.max() / 100)] = unlimited.mean_pci[-1]
    enough = min(budget for budget, pci in end_pcis.items() if pci >= target_pci)
    budget, step = _least_reaching(planner, target_pci, end_pcis), 2 * _CLOSE_ENOUGH
    # The programme that the user would get with that budget must itself reach the target.
    while (outcome := flat(planner, budget)).mean_pci[-1] < target_pci and budget < enough:
        budget, step = min(enough, _rounded_up(budget * (1 + step))), 2 * step
    return True, outcome


def scenario_years(name: str, outcome: Outcome, planner: Planner) -> list[ScenarioYear]:
    return [
        ScenarioYear(
            scenario=name,
            year=planner.policy.start.year + year,
            budget=float(outcome.budgets[year] / 100),
            spent=float(outcome.spent[year] / 100),
            mean_pci=round(float(outcome.mean_pci[year]), 2),
            poor_pct=round(float(outcome.poor_pct[year]), 1),
            backlog=float(outcome.backlog[year] / 100),
            pci_start=round(planner.pci_start, 2),
        )
        for year in range(planner.years)
    ]
