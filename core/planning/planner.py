"""A network and its possible courses of work, on which any budget can be tried."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..language import tr
from ..progress import Progress
from ..records import Segment, condition
from .courses import MOST_JOBS, NONE, every_course, most_jobs
from .effects import Effects
from .forcing import Forced, force
from .forecast import Played, play, worst_first
from .lots import is_rated, lots_of, weights
from .neighbours import lettable_runs, twins
from .policy import MOST_YEARS, Policy
from .potholes import potholes_of
from .solver import solve

MOST_SEGMENT_YEARS = 2_000_000
_HIGHEST_POOR_PCI = max(pci for pci in range(101) if condition(pci) == "poor")


@dataclass(frozen=True)
class Outcome:
    """What some budgets buy. Arrays have a value for each year; money is in whole cents.

    `filled` counts the potholes, and `pothole_cents` is what they take of the budgets.
    """

    budgets: np.ndarray
    filled: np.ndarray
    pothole_cents: np.ndarray
    played: Played
    mean_pci: np.ndarray
    poor_pct: np.ndarray
    backlog: np.ndarray

    @property
    def spent(self) -> np.ndarray:
        return self.pothole_cents + self.played.spent_cents


@dataclass(frozen=True)
class Optimum:
    """No programme has more benefit than `bound`. `prices` are benefit per cent in each year."""

    outcome: Outcome
    timetable: np.ndarray
    bound: float
    prices: np.ndarray
    forced: Forced


def whole_cents(budgets: Sequence[float]) -> np.ndarray:
    if not all(0 <= budget < math.inf for budget in budgets):
        raise InputError(tr("The budget and the weights must be numbers, zero or more."))
    return np.array([math.floor(round(budget * 100, 4)) for budget in budgets], float)


class Planner:
    """`members` numbers the segments of each lot, and `lot_of` the lot of each segment."""

    def __init__(
        self, segments: Sequence[Segment], years: int, policy: Policy, progress: Progress
    ) -> None:
        if not 1 <= years <= MOST_YEARS or years * len(segments) > MOST_SEGMENT_YEARS:
            raise InputError(
                tr(
                    "A programme is for 1 to {years} years, and up to {limit:,} blocks times "
                    "years. Choose fewer.",
                    years=MOST_YEARS,
                    limit=MOST_SEGMENT_YEARS,
                )
            )
        self.segments, self.years, self.policy, self.progress = segments, years, policy, progress
        rated = [index for index, segment in enumerate(segments) if is_rated(segment)]
        pieces = lots_of(segments, rated, policy, years)
        runs = lettable_runs([segments[index] for index in rated], Effects(pieces, policy), years)
        self.members = [[rated[piece] for piece in run] for run in runs]
        self.lot_of = np.full(len(segments), NONE)
        for lot, members in enumerate(self.members):
            self.lot_of[members] = lot
        self.lots = pieces.joined(self.lot_of[rated])
        self.effects = Effects(self.lots, policy)
        self.potholes = potholes_of(segments, weights(policy, len(segments)), policy, progress)
        self.most_jobs = most_jobs(self.effects, years)
        if self.most_jobs < min(years, MOST_JOBS):
            progress.info(
                tr(
                    "There are so many choices that each block is given {count} jobs at most.",
                    count=self.most_jobs,
                )
            )
        self.courses = every_course(self.effects, years, self.most_jobs)
        self._twins = twins([segments[members[0]] for members in self.members], self.lots)
        self.pci_start = float(self._mean(self._unfilled_pci(0)))
        self.pci_rated = float(self._mean(self.lots.pci_unfilled))
        self.rated_m = sum(segments[index].length_m for index in rated)

    def _mean(self, values: np.ndarray) -> np.ndarray:
        return self.lots.area_m2 @ values / (self.lots.area_m2.sum() or 1)

    def _unfilled_pci(self, year: int) -> np.ndarray:
        lots = self.lots
        return lots.curve().later(lots.pci_unfilled, lots.years_since + year).round(1)

    def _outcome(self, budgets: np.ndarray, filled: np.ndarray, played: Played) -> Outcome:
        pci, backlog = played.pci.copy(), played.backlog_cents.copy()
        waiting = self.potholes.count[:, None] - filled.cumsum(axis=1)
        treated = np.zeros(len(self.lots), bool)
        for year in range(self.years):
            for done in (done for done in played.done if done.offer.year == year):
                treated[done.offer.which] = True
            holed = self.lot_of[self.potholes.segment[waiting[:, year] > 0]]
            holed = holed[holed != NONE]
            holed = holed[~treated[holed]]
            pci[holed, year] = self._unfilled_pci(year + 1)[holed]
            backlog[year] += waiting[:, year] @ self.potholes.cents_each(
                self.policy.price_level(year + 1)
            )
        return Outcome(
            budgets=budgets,
            filled=filled,
            pothole_cents=self.potholes.spending(filled, self.policy),
            played=played,
            mean_pci=self._mean(pci),
            poor_pct=100 * self._mean(pci <= _HIGHEST_POOR_PCI),
            backlog=backlog,
        )

    def _after_potholes(self, budgets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        filled = self.potholes.filled(budgets, self.policy)
        return filled, budgets - self.potholes.spending(filled, self.policy)

    def optimum(self, budgets: np.ndarray, roughly: bool = False) -> Optimum:
        filled, left = self._after_potholes(budgets)
        forced = force(self.courses, self.effects, left)
        solution = solve(forced.rest, forced.budgets, self.progress, roughly)
        timetable = self.courses.timetable(forced.numbers[solution.chosen])
        for alike in self._twins:
            timetable[alike] = sorted(timetable[alike].tolist(), reverse=True)
        played = play(self.effects, self.years, lambda _, year: timetable[:, year])
        return Optimum(
            outcome=self._outcome(budgets, filled, played),
            timetable=timetable,
            bound=max(played.benefit, solution.bound + forced.benefit),
            prices=solution.prices,
            forced=forced,
        )

    def worst_first(self, budgets: np.ndarray) -> Outcome:
        filled, left = self._after_potholes(budgets)
        played = play(self.effects, self.years, worst_first(self.effects, left))
        return self._outcome(budgets, filled, played)

    def no_work(self) -> Outcome:
        return self.worst_first(np.zeros(self.years))
