"""Which decisions would change if a rating were at either end of its range."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .courses import NONE, Courses, every_course
from .effects import Effects
from .lots import FREE
from .planner import Optimum, Planner

_SAME_PCI = 0.05


@dataclass(frozen=True)
class Otherwise:
    """A lot's first treatment, were it rated `pci`."""

    pci: float
    treatment: str | None


def _first_treatments(courses: Courses, optimum: Optimum, forced: np.ndarray) -> np.ndarray:
    """Each lot's, with money as scarce as it is in the programme."""
    budgets = optimum.outcome.budgets - optimum.outcome.pothole_cents
    affordable = (courses.cents <= budgets[courses.year]).all(axis=1)
    values = np.where(affordable, courses.benefit - courses.costs @ optimum.prices, -np.inf)
    values[courses.firsts[forced]] = -np.finfo(float).max
    return courses.treatment[courses.best(values), 0]


def doubts(planner: Planner, optimum: Optimum) -> dict[int, Otherwise]:
    """By lot. Each is moved alone, which leaves the rest of the programme much as it is.

    Nearly any change of PCI moves a job by a year or two, so only the treatment is compared.
    """
    lots, names = planner.lots, [rule.treatment for rule in planner.policy.treatments]
    # Rows of one name are one treatment. The last entry is for NONE.
    name = np.array([*map(names.index, names), NONE])
    first_year = (optimum.timetable != NONE).argmax(axis=1)
    actual = name[optimum.timetable[np.arange(len(lots)), first_year]]
    forced, found = lots.forced_year != FREE, {}
    as_rated = name[_first_treatments(planner.courses, optimum, forced)]
    for end in (lots.pci_high, lots.pci_low):
        planner.progress.check()
        numbers = np.flatnonzero(abs(end - lots.pci) > _SAME_PCI)
        moved = replace(lots, pci=end)[numbers]
        courses, _ = every_course(Effects(moved, planner.policy), planner.years)
        other = name[_first_treatments(courses, optimum, forced[numbers])]
        same = name[courses.treatment[:, 0]] == actual[numbers][courses.lot]
        still_suits = np.bincount(courses.lot, same) > 0
        # A job that only fills the end of a budget differs from `as_rated` whatever its rating.
        changed = (other != actual[numbers]) & ((other != as_rated[numbers]) | ~still_suits)
        for lot, row in zip(numbers[changed].tolist(), other[changed].tolist()):
            found[lot] = Otherwise(
                pci=float(end[lot]), treatment=None if row == NONE else names[row]
            )
    return found
