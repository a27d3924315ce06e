"""Every course of work that each lot could be given over the years."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .effects import Effects, State
from .lots import FREE

#: The `treatment` where there is no job.
NONE = -1
MOST_JOBS = 4
# They take about 140 bytes each while they are chosen among.
_MOST_COURSES = 2_600_000
_SAMPLE, _LOTS_AT_ONCE = 200, 3000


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
    effects: Effects, courses: Courses, state: State, job: int
) -> tuple[Courses, State]:
    longer, states = [], []
    for year in range(courses.years):
        for offer in effects.sensible_offers(state, year):
            after, benefit = effects.carry_out(state, offer)
            forced = (effects.lots.forced_year[after.lot] != FREE) & (job == 0)
            worthwhile = ((benefit > 0) | forced) & ~effects.lots.kept_out[after.lot]
            part = courses[offer.which[worthwhile]]
            part.benefit[:] += benefit[worthwhile]
            part.treatment[:, job], part.year[:, job] = offer.treatment, year
            part.cents[:, job] = offer.cents[worthwhile]
            longer.append(part)
            states.append(after[worthwhile])
    return _joined(longer), State.joined(states)


def _by_length(effects: Effects, lots: np.ndarray, years: int, jobs: int) -> Iterator[Courses]:
    """The courses of no job, of one, of two and so on."""
    courses = Courses(
        years=years,
        lot=lots,
        benefit=np.zeros(len(lots)),
        treatment=np.full((len(lots), jobs), NONE, np.int16),
        year=np.zeros((len(lots), jobs), np.int8),
        cents=np.zeros((len(lots), jobs)),
    )
    yield courses
    state = effects.start()[lots]
    for job in range(jobs):
        courses, state = _one_job_more(effects, courses, state, job)
        yield courses


def most_jobs(effects: Effects, years: int) -> int:
    """How many a course may have, judging by a sample of the lots, for all to fit in memory."""
    count, wanted = len(effects.lots), min(years, MOST_JOBS)
    sample, total = np.arange(0, count, 1 + count // _SAMPLE), 0.0
    for jobs, courses in enumerate(_by_length(effects, sample, years, wanted)):
        total += len(courses.lot) * count / max(len(sample), 1)
        if total > _MOST_COURSES and jobs > 1:
            return jobs - 1
    return wanted


def courses_in_batches(
    effects: Effects, lots: np.ndarray, years: int, jobs: int
) -> Iterator[Courses]:
    """Making them takes several times the memory that keeping them does."""
    for batch in np.array_split(lots, 1 + len(lots) // _LOTS_AT_ONCE):
        courses = _joined(list(_by_length(effects, batch, years, jobs)))
        yield courses[np.argsort(courses.lot, kind="stable")]


def every_course(effects: Effects, years: int, jobs: int) -> Courses:
    return _joined(list(courses_in_batches(effects, np.arange(len(effects.lots)), years, jobs)))
