"""Choosing a course for each lot, for the most benefit within each year's budget.

The relaxed programme settles nearly every lot. SciPy's integer optimiser settles those that are
nearest to changing, which on a small network is all that could.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, OptimizeResult, milp

from ..progress import Progress
from .courses import Courses
from .relaxation import relax

# With no more courses than this in doubt, the best programme is sought to the last digit.
_EXACT_UP_TO, _ROUGHLY_EXACT_UP_TO = 120, 40
# If the gap to the bound is still over a share: how many courses the integer optimiser is given,
# and how many nodes it may search. A limit of time would give another programme on a slow computer.
_ATTEMPTS = ((0.003, _EXACT_UP_TO, 200), (0.009, 500, 1), (0.009, 1500, 1))
_NODES_IF_EXACT = 5000
# The optimiser may be wrong by less than this share of a job.
_TOLERANCE = 1e-5
_AT_ONCE = 100


@dataclass(frozen=True)
class Solution:
    """`chosen` has each lot's course. No choice has more benefit than `bound`."""

    chosen: np.ndarray
    bound: float
    prices: np.ndarray


def _optimise(
    courses: Courses,
    chosen: np.ndarray,
    open_courses: np.ndarray,
    budgets: np.ndarray,
    gap: float | None = None,
    nodes: int = 1,
) -> tuple[np.ndarray, OptimizeResult]:
    """The lots of `open_courses` choose anew among them. With no `gap`, blends are dropped."""
    lots, row = np.unique(courses.lot[open_courses], return_inverse=True)
    chosen = chosen.copy()
    chosen[lots] = courses.firsts[lots]
    left, count = budgets - courses.spending(chosen), len(open_courses)
    one_each = sparse.csr_matrix((np.ones(count), (row, np.arange(count))))
    costs, benefit = courses.costs[open_courses].T, courses.benefit[open_courses]
    # In larger numbers its rounding trips a stray print in SciPy 1.17, into qgis_process's JSON.
    unit_cents = costs.max() or 1

    def within(cents: np.ndarray) -> tuple[np.ndarray, OptimizeResult]:
        result = milp(
            -benefit,
            integrality=np.full(count, gap is not None),
            bounds=(0, 1),
            constraints=[
                LinearConstraint(costs / unit_cents, -np.inf, cents / unit_cents),
                LinearConstraint(one_each, 1, 1),
            ],
            options={
                "mip_rel_gap": gap or 0,
                "node_limit": nodes if gap else _NODES_IF_EXACT,
                "presolve": False,
            },
        )
        whole = open_courses[:0] if result.x is None else open_courses[result.x > 1 - _TOLERANCE]
        found = chosen.copy()
        found[courses.lot[whole]] = whole
        return found, result

    found, result = within(left + 0.5)
    if (over := courses.spending(found) > budgets).any():
        found, _ = within((left - over * _TOLERANCE * unit_cents).clip(0))
    return found, result


def _trimmed(courses: Courses, chosen: np.ndarray, budgets: np.ndarray) -> np.ndarray:
    """Without the least of the courses by which the optimiser's tolerance has overspent."""
    while len(over := np.flatnonzero(courses.spending(chosen) > budgets)):
        spenders = chosen[courses.costs[chosen][:, over[0]].nonzero()[0]]
        lot = courses.lot[spenders[courses.benefit[spenders].argmin()]]
        chosen[lot] = courses.firsts[lot]
    return chosen


def _filled(
    courses: Courses, chosen: np.ndarray, budgets: np.ndarray, loss: np.ndarray
) -> np.ndarray:
    """Until no lot has a better course that the money left would pay for."""
    chosen = _trimmed(courses, chosen, budgets)
    committed, left = courses.costs[chosen].toarray(), budgets - courses.spending(chosen)

    def improving(numbers: np.ndarray) -> np.ndarray:
        numbers = numbers[courses.benefit[numbers] > courses.benefit[chosen[courses.lot[numbers]]]]
        for job in range(courses.year.shape[1]):
            year = courses.year[numbers, job]
            free = left[year] + committed[courses.lot[numbers], year]
            numbers = numbers[courses.cents[numbers, job] <= free]
        return numbers

    while len(waiting := improving(np.arange(len(loss)))):
        waiting = waiting[np.argsort(loss[waiting], kind="stable")]
        while len(waiting):
            for course in waiting[:_AT_ONCE, None]:
                if len(improving(course)):
                    lot, cents = courses.lot[course[0]], courses.spending(course)
                    left += committed[lot] - cents
                    chosen[lot], committed[lot] = course[0], cents
            waiting = improving(waiting[_AT_ONCE:])
    return chosen


def solve(courses: Courses, budgets: np.ndarray, progress: Progress, roughly: bool) -> Solution:
    """`budgets` are whole cents. `roughly` leaves out the integer optimiser where it is slow."""
    affordable = (courses.cents <= budgets[courses.year]).all(axis=1)
    benefit = np.where(affordable, courses.benefit, -np.inf)
    if not (benefit > 0).any():
        return Solution(chosen=courses.firsts, bound=0.0, prices=np.zeros(len(budgets)))
    relaxed = relax(courses, benefit, budgets, progress)
    values = benefit - courses.costs @ relaxed.prices
    # A programme with a course in it falls short of the relaxed bound by this much at least.
    loss = values[courses.best(values)][courses.lot] - values
    chosen = courses.firsts.copy()
    chosen[courses.lot[relaxed.blended]] = relaxed.blended
    in_blends = np.bincount(courses.lot[relaxed.blended])[courses.lot[relaxed.blended]] > 1
    if in_blends.any():
        chosen, _ = _optimise(courses, chosen, relaxed.blended[in_blends], budgets)
    chosen, bound = _filled(courses, chosen, budgets, loss), relaxed.bound
    for allowed_gap, size, nodes in _ATTEMPTS:
        progress.check()
        total = float(courses.benefit[chosen].sum())
        rivals = np.setdiff1d(np.flatnonzero(loss < relaxed.bound - total), chosen, True)
        exact = len(rivals) <= (_ROUGHLY_EXACT_UP_TO if roughly else _EXACT_UP_TO)
        if bound - total <= bound * (1e-9 if exact else 1 if roughly else allowed_gap):
            break
        rivals = rivals[np.argsort(loss[rivals], kind="stable")]
        beyond = relaxed.bound - loss[rivals[size]] if len(rivals) > size else total
        if not len(rivals):
            bound = total
            break
        held = chosen[np.unique(courses.lot[rivals[:size]])]
        open_courses, held_total = np.union1d(rivals[:size], held), courses.benefit[held].sum()
        gap = 0 if exact else min(0.1, allowed_gap / 2 * total / max(held_total, 1))
        better, result = _optimise(courses, chosen, open_courses, budgets, gap, nodes)
        if result.x is None:
            continue
        bound = min(bound, max(beyond, total - held_total - result.mip_dual_bound))
        better = _filled(courses, better, budgets, loss)
        chosen = better if courses.benefit[better].sum() > total else chosen
        if exact or (len(rivals) <= size and nodes == 1):
            break
    return Solution(chosen=chosen, bound=float(bound), prices=relaxed.prices)
