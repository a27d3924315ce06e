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


def flat(planner: Planner, budget: float) -> Outcome:
    return planner.optimum(whole_cents([budget] * planner.years)).outcome


def _rounded_up(budget: float) -> float:
    """To three figures, which is all that a forecast is good for."""
    step = 10 ** max(0, math.floor(math.log10(max(budget, 1))) - 2)
    return float(math.ceil(round(budget / step, 6)) * step)


def budget_needed(planner: Planner, target_pci: float, known: Outcome) -> tuple[bool, Outcome]:
    """Whether the same budget each year can end at the target, and the least that does.

    If none can, the outcome is that of unlimited money. `known` is any optimum, to start from.
    """
    tried = {0.0: planner.no_work()}
    if np.ptp(known.budgets) == 0:
        tried[float(known.budgets[0] / 100)] = known

    def reaching() -> list[float]:
        return [budget for budget, each in tried.items() if each.mean_pci[-1] >= target_pci]

    if not reaching():
        unlimited = flat(planner, _UNLIMITED)
        if unlimited.mean_pci[-1] < target_pci:
            return False, unlimited
        ample = _rounded_up(unlimited.spent.max() / 100)
        tried[ample] = flat(planner, ample)
    roots = {math.sqrt(budget): budget for budget in tried}

    def excess(root: float) -> float:
        budget = roots[root] if root in roots else _rounded_up(root**2)
        if budget not in tried:
            tried[budget] = flat(planner, budget)
        return float(tried[budget].mean_pci[-1] - target_pci)

    if high := min(reaching()):
        low = max(budget for budget in tried if budget < high)
        ends = math.sqrt(low), math.sqrt(high)
        brentq(excess, *ends, rtol=_CLOSE_ENOUGH, maxiter=_MOST_TRIALS, disp=False)
    return True, tried[min(reaching())]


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
