"""Every course of work that each lot could be given over the years."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .effects import Effects, State

#: The `treatment` where there is no job.
NONE = -1
MOST_JOBS = 4
# They take about 150 bytes each while they are chosen among.
_MOST_COURSES = 2_000_000


@dataclass(frozen=True)
class Courses:
    """In the order of their lots; each lot's first course costs nothing.

    `treatment`, `year` and `cents` have a column for each job. Cents are whole, so sums are exact.
    """

    years: int
    lot: np.ndarray
    benefit: np.ndarray
    treatment: np.ndarray
    year: np.ndarray
    cents: np.ndarray

    def __getitem__(self, which: np.ndarray) -> Courses:
        arrays = {name: getattr(self, name)[which] for name in _ARRAYS}
        return Courses(years=self.years, **arrays)

    @cached_property
    def firsts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.lot, prepend=-1))

    @cached_property
    def costs(self) -> sparse.csr_matrix:
        """Cents, shape (courses, years)."""
        has_job = self.treatment != NONE
        starts = np.append(0, has_job.sum(axis=1).cumsum())
        return sparse.csr_matrix(
            (self.cents[has_job], self.year[has_job], starts), (len(self.lot), self.years)
        )

    def spending(self, chosen: np.ndarray) -> np.ndarray:
        return np.bincount(self.year[chosen].ravel(), self.cents[chosen].ravel(), self.years)

    def best(self, values: np.ndarray) -> np.ndarray:
        """Each lot's course of the highest value, or the first of them."""
        counts = np.diff(self.firsts, append=len(values))
        tops = np.flatnonzero(values == np.maximum.reduceat(values, self.firsts).repeat(counts))
        return tops[np.diff(self.lot[tops], prepend=-1) != 0]

    def timetable(self, chosen: np.ndarray) -> np.ndarray:
        """The treatment of each lot in each year."""
        table = np.full((len(chosen), self.years), NONE)
        lot, job = np.nonzero(self.treatment[chosen] != NONE)
        table[lot, self.year[chosen[lot], job]] = self.treatment[chosen[lot], job]
        return table


_ARRAYS = ("lot", "benefit", "treatment", "year", "cents")


def _joined(parts: list[Courses]) -> Courses:
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}
    return Courses(years=parts[0].years, **arrays)


def _one_job_more(
    effects: Effects, courses: Courses, state: State, job: int, room: float
) -> tuple[Courses, State] | None:
    """None if there would be more than there is room for."""
    longer, states = [], []
    for year in range(courses.years):
        for offer in effects.sensible_offers(state, year):
            if (room := room - len(offer.which)) < 0:
                return None
            after, benefit = effects.carry_out(state, offer)
            worthwhile = (benefit > 0) & ~effects.lots.kept_out[after.lot]
            part = courses[offer.which[worthwhile]]
            part.benefit[:] += benefit[worthwhile]
            part.treatment[:, job], part.year[:, job] = offer.treatment, year
            part.cents[:, job] = offer.cents[worthwhile]
            longer.append(part)
            states.append(after[worthwhile])
    return _joined(longer), State.joined(states)


def every_course(effects: Effects, years: int) -> tuple[Courses, bool]:
    """Of up to `MOST_JOBS` jobs, and whether there were so many that the longest are left out."""
    count, jobs = len(effects.lots), min(years, MOST_JOBS)
    no_work = Courses(
        years=years,
        lot=np.arange(count),
        benefit=np.zeros(count),
        treatment=np.full((count, jobs), NONE, np.int16),
        year=np.zeros((count, jobs), np.int8),
        cents=np.zeros((count, jobs)),
    )
    levels, state, cut_short = [no_work], effects.start(), False
    for job in range(jobs):
        room = _MOST_COURSES - sum(len(level.lot) for level in levels) if job else np.inf
        if not (longer := _one_job_more(effects, levels[-1], state, job, room)):
            cut_short = True
            break
        levels.append(longer[0])
        state = longer[1]
    courses = _joined(levels)
    levels.clear()
    return courses[np.argsort(courses.lot, kind="stable")], cut_short
