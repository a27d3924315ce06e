"""Which decisions would change if a rating were at either end of its range."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .courses import NONE, Courses, courses_in_batches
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
        moved = Effects(replace(lots, pci=end), planner.policy)
        in_doubt = np.flatnonzero(abs(end - lots.pci) > _SAME_PCI)
        for courses in courses_in_batches(moved, in_doubt, planner.years, planner.most_jobs):
            planner.progress.check()
            numbers = courses.lot[courses.firsts]
            other = name[_first_treatments(courses, optimum, forced[numbers])]
            same = name[courses.treatment[:, 0]] == actual[courses.lot]
            still_suits = np.isin(numbers, courses.lot[same])
            # A job that only fills the end of a budget differs from `as_rated` at any rating.
            changed = (other != actual[numbers]) & ((other != as_rated[numbers]) | ~still_suits)
            for lot, row in zip(numbers[changed].tolist(), other[changed].tolist()):
                treatment = None if row == NONE else names[row]
                found[lot] = Otherwise(pci=float(end[lot]), treatment=treatment)
    return found
