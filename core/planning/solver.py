"""Choosing a course for each lot, for the most benefit within each year's budget.

The relaxed programme settles nearly every lot. SciPy's integer optimiser settles those that are
nearest to changing, which on a small network is all that could.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, OptimizeResult, milp

from ..progress import QUIET, Progress
from .courses import Courses
from .relaxation import relax

#: With no more courses than this in doubt, the best programme is sought to the last digit.
EXACT_UP_TO = 120
# How many courses are put to the integer optimiser, if the gap to the bound is still over a share.
_ATTEMPTS = ((0.002, 120), (0.007, 500), (0.009, 2000))
# A limit of steps, where one of time would give another programme on a slower computer.
_MOST_NODES = 2000
# The optimiser takes a value this near to 1 for a whole job.
_TOLERANCE = 1e-6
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
    gap: float | None,
) -> tuple[np.ndarray, OptimizeResult]:
    """The lots of `open_courses` choose anew among them. With no `gap`, blends are dropped."""
    lots, row = np.unique(courses.lot[open_courses], return_inverse=True)
    chosen = chosen.copy()
    chosen[lots] = courses.firsts[lots]
    left, count = budgets - courses.spending(chosen), len(open_courses)
    one_each = sparse.csr_matrix((np.ones(count), (row, np.arange(count))))
    costs, benefit = courses.costs[open_courses].T, courses.benefit[open_courses]
    unit_cents = costs.max() / 1000 or 1
    result = milp(
        -benefit,
        integrality=np.full(count, gap is not None),
        bounds=(0, 1),
        constraints=[
            LinearConstraint(costs / unit_cents, -np.inf, (left + 0.5) / unit_cents),
            LinearConstraint(one_each, 1, 1),
        ],
        options={"mip_rel_gap": gap or 0, "node_limit": _MOST_NODES},
    )
    if result.x is not None:
        whole = open_courses[result.x > 1 - 10 * _TOLERANCE]
        chosen[courses.lot[whole]] = whole
    return chosen, result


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


def solve(courses: Courses, budgets: np.ndarray, progress: Progress = QUIET) -> Solution:
    """`budgets` are whole cents."""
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
        chosen, _ = _optimise(courses, chosen, relaxed.blended[in_blends], budgets, None)
    chosen, bound = _filled(courses, chosen, budgets, loss), relaxed.bound
    for allowed_gap, size in _ATTEMPTS:
        progress.check()
        total = float(courses.benefit[chosen].sum())
        rivals = np.setdiff1d(np.flatnonzero(loss < relaxed.bound - total), chosen, True)
        exact = len(rivals) <= EXACT_UP_TO
        if bound - total <= bound * (1e-9 if exact else allowed_gap):
            break
        rivals = rivals[np.argsort(loss[rivals], kind="stable")]
        beyond = relaxed.bound - loss[rivals[size]] if len(rivals) > size else total
        if not len(rivals):
            bound = total
            break
        held = chosen[np.unique(courses.lot[rivals[:size]])]
        open_courses, held_total = np.union1d(rivals[:size], held), courses.benefit[held].sum()
        gap = 0 if exact else min(0.1, allowed_gap / 2 * total / max(held_total, 1))
        better, result = _optimise(courses, chosen, open_courses, budgets, gap)
        if result.x is None:
            continue
        bound = min(bound, max(beyond, total - held_total - result.mip_dual_bound))
        better = _filled(courses, better, budgets, loss)
        chosen = better if courses.benefit[better].sum() > total else chosen
        if exact:
            break
    return Solution(chosen=chosen, bound=float(bound), prices=relaxed.prices)
