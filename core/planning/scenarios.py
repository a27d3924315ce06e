"""Other budgets, and the one that reaches a target."""

from __future__ import annotations

import math

import numpy as np
from scipy.optimize import brentq

from .jobs import pricing
from .planner import Outcome, Planner, whole_cents
from .results import ScenarioYear

_UNLIMITED = 1e13
# Of the budget's square root, with which the PCI rises more evenly: 1% of the budget.
_CLOSE_ENOUGH = 0.005
_MOST_TRIALS = 15
# Benefit is what is sought, so less than unlimited money may end a little higher: by under a
# point in trials. Budgets are tried in steps of this ratio while they end that near.
_NEAR_THE_TOP_PCI, _STEP_DOWN = 2, 0.85


def flat(planner: Planner, budget: float, roughly: bool = False) -> Outcome | None:
    """None if the budget cannot pay for what is forced in."""
    optimum = planner.optimum(whole_cents([budget] * planner.years), roughly)
    return None if optimum.forced.unpaid else optimum.outcome


def _end_pci(outcome: Outcome | None) -> float:
    """Below any target, if there is no programme."""
    return float(outcome.mean_pci[-1]) if outcome else -1.0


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
            end_pcis[budget] = _end_pci(flat(planner, budget, roughly=True))
        return end_pcis[budget] - target_pci

    def least() -> float:
        return min(budget for budget, pci in end_pcis.items() if pci >= target_pci)

    if high := least():
        low = max(budget for budget in end_pcis if budget < high)
        ends = math.sqrt(low), math.sqrt(high)
        brentq(excess, *ends, rtol=_CLOSE_ENOUGH, maxiter=_MOST_TRIALS, disp=False)
    return least()


def _near_the_top(planner: Planner, target_pci: float, budget: float) -> dict[float, float]:
    """The end PCIs of ever smaller budgets, until one is enough or they fall away."""
    end_pcis = {}
    for _ in range(_MOST_TRIALS):
        budget = _rounded_up(budget * _STEP_DOWN)
        pci = _end_pci(flat(planner, budget, roughly=True))
        end_pcis[budget] = _end_pci(flat(planner, budget)) if pci >= target_pci else pci
        if not 0 < target_pci - end_pcis[budget] < _NEAR_THE_TOP_PCI:
            break
    return end_pcis


def budget_needed(planner: Planner, target_pci: float, known: Outcome) -> tuple[bool, Outcome]:
    """Whether the same budget each year was found to end at the target, and the least that does.

    If none was, the outcome is that of unlimited money. `known` is any optimum, to start from.
    """
    penniless = flat(planner, 0) if planner.policy.forced else planner.no_work()
    end_pcis = {0.0: _end_pci(penniless)}
    if np.ptp(known.budgets) == 0:
        end_pcis[float(known.budgets[0] / 100)] = _end_pci(known)
    unlimited = known
    if max(end_pcis.values()) < target_pci:
        unlimited = planner.optimum(whole_cents([_UNLIMITED] * planner.years)).outcome
        most = _rounded_up(unlimited.spent.max() / 100)
        end_pcis[most] = _end_pci(unlimited)
        if 0 < target_pci - end_pcis[most] < _NEAR_THE_TOP_PCI:
            end_pcis |= _near_the_top(planner, target_pci, most)
        if max(end_pcis.values()) < target_pci:
            return False, unlimited
    enough = min(budget for budget, pci in end_pcis.items() if pci >= target_pci)
    budget, step = _least_reaching(planner, target_pci, end_pcis), 2 * _CLOSE_ENOUGH
    # The programme that the user would get with that budget must itself reach the target.
    while _end_pci(outcome := flat(planner, budget)) < target_pci and budget < enough:
        budget, step = min(enough, _rounded_up(budget * (1 + step))), 2 * step
    return (True, outcome) if outcome else (False, unlimited)


def scenario_years(name: str, outcome: Outcome, planner: Planner) -> list[ScenarioYear]:
    priced = pricing(planner.policy)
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
            pci_rated=round(planner.pci_rated, 2),
            rated_m=round(planner.rated_m, 1),
            **priced,
        )
        for year in range(planner.years)
    ]
