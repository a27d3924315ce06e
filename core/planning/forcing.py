"""Streets that the user forces into the programme. Their jobs are paid for before the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .courses import NONE, Courses
from .effects import Effects
from .lots import FREE, SOONEST
from .treatments import SURFACE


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


def force(courses: Courses, effects: Effects, budgets: np.ndarray) -> Forced:
    """The cheapest job over the whole surface is set aside; the optimiser may still do better."""
    forced_year, budgets = effects.lots.forced_year, budgets.copy()
    whole_surface = np.array([rule.mends == SURFACE for rule in effects.policy.treatments])
    ends = np.append(courses.firsts[1:], len(courses.lot))
    kept, least = np.ones(len(courses.lot), bool), courses.firsts.copy()
    unpaid, unsuited = [], []
    forced = np.flatnonzero(forced_year != FREE)
    for lot in forced[np.argsort(forced_year[forced] == SOONEST, kind="stable")].tolist():
        own = np.arange(courses.firsts[lot] + 1, ends[lot])
        if forced_year[lot] != SOONEST:
            own = own[courses.year[own, 0] == forced_year[lot]]
        if not len(own):
            unsuited.append(lot)
            continue
        for year in np.unique(courses.year[own, 0]).tolist():
            then = own[courses.year[own, 0] == year]
            if (resurfacing := whole_surface[courses.treatment[then, 0]]).any():
                then = then[resurfacing]
            alone = then[(courses.treatment[then, 1:] == NONE).all(axis=1)]
            cheapest = alone[courses.cents[alone, 0].argmin()]
            if courses.cents[cheapest, 0] <= budgets[year]:
                budgets[year] -= courses.cents[cheapest, 0]
                least[lot], kept[courses.firsts[lot] : ends[lot]] = cheapest, False
                kept[then[courses.benefit[then] > courses.benefit[cheapest]]] = True
                break
        else:
            unpaid.append(lot)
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
        unpaid=unpaid,
        unsuited=unsuited,
    )
