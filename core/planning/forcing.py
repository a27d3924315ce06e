"""Streets that the user forces into the programme. Their jobs are paid for before the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, milp

from .courses import NONE, Courses
from .effects import Effects
from .lots import FREE, SOONEST
from .treatments import SURFACE

_MOST_NODES = 2000
#: By lot and then by year, soonest first: the cents of its cheapest job.
Costs = dict[int, dict[int, float]]


@dataclass(frozen=True)
class Forced:
    """`rest` are the courses left to choose among, with what each adds to what is paid for.

    `numbers` are those that they had. `unpaid` and `unsuited` are lots that could not be forced.
    """

    rest: Courses
    numbers: np.ndarray
    budgets: np.ndarray
    benefit: float
    unpaid: list[int]
    unsuited: list[int]


def _first_fit(costs: Costs, budgets: np.ndarray) -> dict[int, int]:
    """Each lot's year, for those that fit."""
    left, years = budgets.copy(), {}
    for lot, own in costs.items():
        if fitting := [year for year, cents in own.items() if cents <= left[year]]:
            years[lot] = fitting[0]
            left[fitting[0]] -= own[fitting[0]]
    return years


def _packed(costs: Costs, budgets: np.ndarray) -> dict[int, int]:
    """As `_first_fit`, unless another order lets them all fit."""
    years = _first_fit(costs, budgets)
    if len(years) == len(costs) or sum(min(own.values()) for own in costs.values()) > budgets.sum():
        return years
    choices = [(lot, year, cents) for lot, own in costs.items() for year, cents in own.items()]
    lot, year, cents = map(np.array, zip(*choices))
    columns, row = np.arange(len(choices)), np.unique(lot, return_inverse=True)[1]
    spending = sparse.csr_matrix((cents / cents.max(), (year, columns)), (len(budgets), len(lot)))
    result = milp(
        year,
        integrality=np.ones(len(lot)),
        bounds=(0, 1),
        constraints=[
            LinearConstraint(spending, -np.inf, (budgets + 0.5) / cents.max()),
            LinearConstraint(sparse.csr_matrix((np.ones(len(lot)), (row, columns))), 1, 1),
        ],
        options={"node_limit": _MOST_NODES, "mip_rel_gap": 0.05, "presolve": False},
    )
    if result.x is None:
        return years
    chosen = (choices[index] for index in np.flatnonzero(result.x > 0.5))
    return _first_fit({each: {when: cost} for each, when, cost in chosen}, budgets)


def force(courses: Courses, effects: Effects, budgets: np.ndarray) -> Forced:
    """The cheapest job over the whole surface is set aside; the optimiser may still do better."""
    forced_year, budgets = effects.lots.forced_year, budgets.copy()
    whole_surface = np.array([rule.mends == SURFACE for rule in effects.policy.treatments])
    ends = np.append(courses.firsts[1:], len(courses.lot))
    kept, least = np.ones(len(courses.lot), bool), courses.firsts.copy()
    forced = np.flatnonzero(forced_year != FREE)
    costs: Costs = {}
    options = {}
    for lot in forced[np.argsort(forced_year[forced] == SOONEST, kind="stable")].tolist():
        own = np.arange(courses.firsts[lot] + 1, ends[lot])
        if forced_year[lot] != SOONEST:
            own = own[courses.year[own, 0] == forced_year[lot]]
        for year in np.unique(courses.year[own, 0]).tolist():
            then = own[courses.year[own, 0] == year]
            if (resurfacing := whole_surface[courses.treatment[then, 0]]).any():
                then = then[resurfacing]
            alone = then[(courses.treatment[then, 1:] == NONE).all(axis=1)]
            cheapest = alone[courses.cents[alone, 0].argmin()]
            options[lot, year] = cheapest, then[courses.benefit[then] > courses.benefit[cheapest]]
            costs.setdefault(lot, {})[year] = courses.cents[cheapest, 0]
    years = _packed(costs, budgets)
    for lot, year in years.items():
        budgets[year] -= costs[lot][year]
        least[lot], better = options[lot, year]
        kept[courses.firsts[lot] : ends[lot]] = False
        kept[better] = True
    numbers, rest = np.arange(len(kept)), courses
    if len(forced):
        kept[least] = False
        numbers = np.concatenate([least, np.flatnonzero(kept)])
        numbers = numbers[np.argsort(courses.lot[numbers], kind="stable")]
        rest = courses[numbers]
        rest.benefit[:] -= courses.benefit[least][rest.lot]
        rest.cents[:, 0] -= courses.cents[least, 0][rest.lot]
    return Forced(
        rest=rest,
        numbers=numbers,
        budgets=budgets,
        benefit=float(courses.benefit[least].sum()),
        unpaid=[lot for lot in costs if lot not in years],
        unsuited=[lot for lot in forced.tolist() if lot not in costs],
    )
