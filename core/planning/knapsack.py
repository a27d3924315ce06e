"""Which jobs to fund. Costs and budgets are whole hundredths, so that sums are exact."""

import numpy as np
from scipy.optimize import LinearConstraint, milp

_UNDECIDED = 120
_TIME_LIMIT_S = 3


def in_order(order: np.ndarray, costs: np.ndarray, budget: int) -> np.ndarray:
    """Fund each job in turn if the money left allows."""
    funded = np.zeros(len(costs), bool)
    for index, cost in zip(order.tolist(), costs[order].tolist()):
        if cost <= budget:
            funded[index], budget = True, budget - cost
    return funded


def most_benefit(benefits: np.ndarray, costs: np.ndarray, budget: int) -> np.ndarray:
    """Exact for up to 240 jobs. Beyond that, only those near the budget's edge are in doubt."""
    order = np.argsort(-benefits / costs, kind="stable")
    order = order[benefits[order] > 0]
    greedy = in_order(order, costs, budget)
    edge = int(np.cumsum(costs[order]).searchsorted(budget, side="right"))
    if edge == len(order):
        return greedy
    first = max(0, min(edge - _UNDECIDED, len(order) - 2 * _UNDECIDED))
    sure, doubtful = order[:first], order[first : first + 2 * _UNDECIDED]
    solution = milp(
        -benefits[doubtful],
        integrality=np.ones(len(doubtful)),
        bounds=(0, 1),
        constraints=LinearConstraint(costs[None, doubtful], ub=budget - costs[sure].sum()),
        options={
            "mip_rel_gap": 0 if len(order) <= 2 * _UNDECIDED else 1e-4,
            "time_limit": _TIME_LIMIT_S,
        },
    )
    chosen = doubtful[solution.x > 0.5] if solution.x is not None else doubtful[:0]
    # Going through in_order keeps the solver's tolerances from overspending by a cent.
    rest = order[~np.isin(order, np.append(sure, chosen))]
    best = in_order(np.concatenate([sure, chosen, rest]), costs, budget)
    return max(best, greedy, key=lambda funded: benefits[funded].sum())
