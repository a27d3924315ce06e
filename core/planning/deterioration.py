"""How the PCI of each family of road falls with age, and fitting that to a town's surveys."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from ..records import ASPHALT
from ..tables import words

YEAR_DAYS = 365.25
#: A block that rose by more than two surveys can differ was treated, though nobody recorded it.
RISE_BY_CHANCE = 5
#: Fewer blocks than this say more about the surveys' noise than about the family.
FEWEST_BLOCKS = 30
# Surveys of successive seasons may be a little under a year apart.
_SHORTEST_YEARS = 0.75
# The curve never reaches 0, so a PCI of 0 is given the age of this one.
_LOWEST_PCI = 0.5
# Errors beyond this many points count in proportion, not squared: they are mostly unrecorded work.
_USUAL_ERROR = 3
# The default counts for as much as one block that is this many points off, for each doubling.
_DEFAULT_PULL = 15
_YEARS_LIMITS, _SHAPE_LIMITS = (4, 60), (0.8, 5)
_YEARS_TO_60 = {
    **dict.fromkeys(("motorway", "trunk", "primary", "arterial", "highway", "major"), 16),
    **dict.fromkeys(("secondary", "tertiary", "collector", "distributor"), 18),
}


class Family(NamedTuple):
    road_class: str = ""
    surface: str = ASPHALT


@dataclass(frozen=True)
class Curve:
    """PCI = 100 x 0.6 ^ ((age / years_to_60) ^ shape). Its fields may be arrays, one a road.

    With the usual shape, 100 to 60 takes about two thirds of the years to 20. `blocks` is how many
    it was fitted to.
    """

    years_to_60: float | np.ndarray = 20
    shape: float | np.ndarray = 2.5
    blocks: int = 0

    def pci(self, age: np.ndarray) -> np.ndarray:
        return 100 * 0.6 ** ((age / self.years_to_60) ** self.shape)

    def age(self, pci: np.ndarray | float) -> np.ndarray:
        lost = np.log(100 / np.clip(pci, _LOWEST_PCI, 100)) / math.log(100 / 60)
        return self.years_to_60 * lost ** (1 / self.shape)

    def later(self, pci: np.ndarray, years: np.ndarray | float) -> np.ndarray:
        return np.minimum(pci, self.pci(self.age(pci) + years))


class Rated(NamedTuple):
    day: date
    pci: float
    rated_by: str


class Decline(NamedTuple):
    before: float
    after: float
    years: float


def whole_years(since: date | None, until: date) -> int:
    """A rating of the last twelve months is taken as it is."""
    return max(0, int((until - since).days / YEAR_DAYS)) if since else 0


def worn(pci: float, since: date | None, until: date) -> float:
    """Along the default curve."""
    return float(Curve().later(np.array(pci), whole_years(since, until)))


def default_curve(family: Family) -> Curve:
    """Busier roads are taken to wear sooner."""
    known = [_YEARS_TO_60[word] for word in words(family.road_class) if word in _YEARS_TO_60]
    return Curve(years_to_60=max(known)) if known else Curve()


def declines(history: Iterable[Rated], finished_work: str) -> list[Decline]:
    """Between ratings of one kind, since two methods differ by more than a year's wear."""
    found = []
    latest: dict[str, Rated] = {}
    for rating in sorted(history):
        before = latest.get(rating.rated_by)
        if rating.rated_by == finished_work:
            latest.clear()
        elif before is None:
            latest[rating.rated_by] = rating
        elif (years := (rating.day - before.day).days / YEAR_DAYS) >= _SHORTEST_YEARS:
            found.append(Decline(before=before.pci, after=rating.pci, years=years))
            latest[rating.rated_by] = rating
    return found


def fit(observed: Sequence[Decline], default: Curve) -> Curve:
    """The default, unless there are enough blocks that did not rise."""
    untreated = [each for each in observed if each.after <= each.before + RISE_BY_CHANCE]
    if len(untreated) < FEWEST_BLOCKS:
        return default
    before, after, years = np.array(untreated).T
    usual = np.log(np.array([default.years_to_60, default.shape]))

    def errors(logarithms: np.ndarray) -> np.ndarray:
        forecast = Curve(*np.exp(logarithms)).later(before, years)
        return np.append(forecast - after, _DEFAULT_PULL * (logarithms - usual) / math.log(2))

    limits = np.log([_YEARS_LIMITS, _SHAPE_LIMITS]).T
    best = least_squares(
        errors, np.clip(usual, *limits), bounds=limits, loss="soft_l1", f_scale=_USUAL_ERROR
    )
    years_to_60, shape = np.exp(best.x).round(2).tolist()
    return Curve(years_to_60=years_to_60, shape=shape, blocks=len(untreated))


def fit_families(observed: Mapping[Family, Sequence[Decline]]) -> dict[Family, Curve]:
    """A family with too few blocks of its own takes the curve of all the roads of its surface."""
    by_surface: dict[str, list[Decline]] = defaultdict(list)
    for family, own in observed.items():
        by_surface[family.surface] += own
    shared = {surface: fit(every, Curve()) for surface, every in by_surface.items()}
    return {
        family: fit(
            own, shared[family.surface] if shared[family.surface].blocks else default_curve(family)
        )
        for family, own in observed.items()
    }
