"""The choice of courses as a linear programme, in which a lot may have a blend of several.

It has a row for each lot, which is too many to solve quickly. So the lots are dealt into a few
groups, and each group is offered whole choices, made at trial prices for each year's money
(Dantzig and Wolfe's decomposition). Any prices give a bound that no programme can beat.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from ..progress import Progress
from .courses import Courses

_GROUPS = 24
_CLOSE_ENOUGH = 3e-4
_MOST_ROUNDS = 100
# Trial prices stay this near to the best so far, since the solver's own swing widely.
_STEADYING = 0.6


@dataclass(frozen=True)
class Relaxed:
    """`prices` are benefit per cent in each year. `blended` numbers the courses that are used."""

    prices: np.ndarray
    bound: float
    blended: np.ndarray


def relax(
    courses: Courses, benefit: np.ndarray, budgets: np.ndarray, progress: Progress
) -> Relaxed:
    """`benefit` stands in for the courses' own, with minus infinity for those ruled out."""
    years, groups = len(budgets), min(_GROUPS, len(courses.firsts))
    group = np.arange(len(courses.firsts)) % groups
    choices, gains, costs = [courses.firsts], [np.zeros(groups)], [np.zeros((groups, years))]
    prices = best_prices = np.zeros(years)
    bound, unit_cents = np.inf, np.maximum(budgets, 1)
    for _ in range(_MOST_ROUNDS):
        progress.check()
        values = benefit - courses.costs @ prices
        chosen = courses.best(values)
        if (trial_bound := float(values[chosen].sum() + prices @ budgets)) < bound:
            bound, best_prices = trial_bound, prices
        if not prices.any() and (courses.spending(chosen) <= budgets).all():
            return Relaxed(prices=prices, bound=bound, blended=chosen)
        cell = group[:, None] * years + courses.year[chosen]
        spending = np.bincount(cell.ravel(), courses.cents[chosen].ravel(), groups * years)
        choices.append(chosen)
        gains.append(np.bincount(group, benefit[chosen]).astype(float))
        costs.append(spending.reshape(groups, years) / unit_cents)
        blend = linprog(
            -np.concatenate(gains) / bound,
            A_ub=np.vstack(costs).T,
            b_ub=budgets / unit_cents,
            A_eq=sparse.kron(np.ones((1, len(choices))), sparse.identity(groups)),
            b_eq=np.ones(groups),
            method="highs-ds",
        )
        if -blend.fun >= 1 - _CLOSE_ENOUGH:
            break
        solved = (-blend.ineqlin.marginals).clip(0) * bound / unit_cents
        prices = solved + _STEADYING * (best_prices - solved) * best_prices.any()
    used = blend.x.reshape(len(choices), groups) > 1e-9
    blended = np.unique(np.concatenate([c[u[group]] for c, u in zip(choices, used)]))
    return Relaxed(prices=best_prices, bound=bound, blended=blended)
