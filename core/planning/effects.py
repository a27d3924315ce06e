"""Which treatments suit a road as it is in some year, what they cost, and what they do to it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..defect_classes import CLASSES
from ..rating.pci import deduct
from ..units import FOOT_M
from .deterioration import Curve
from .lots import FREE, Lots
from .policy import Policy
from .treatments import CRACKS, SURFACE, Treatment

#: A year's good road is worth this much of the year before's: a real discount rate of 4%.
DISCOUNT = 1 / 1.04
# A road below this has no life left to lose, so a treatment's years count from here.
_WORN_OUT_PCI = 20
# After this many years, the discount leaves under 2% of anything.
_FOR_EVER_YEARS = 100
# Over twice the age at which a road is all but gone.
_WORTH_STEPS = 2000


@cache
def _crack_curve() -> tuple[np.ndarray, np.ndarray]:
    densities_pct = np.append(0, np.geomspace(0.1, 30, 50))
    curve = str(CLASSES["longitudinal"].curve)
    points = np.array([deduct(curve, "medium", density) for density in densities_pct])
    return points, densities_pct / 100 / FOOT_M


def _usual_crack_m_per_m2(pci: np.ndarray) -> np.ndarray:
    """As much crack of medium severity as would alone bring a road down to that PCI."""
    return np.interp(100 - pci, *_crack_curve())


@dataclass(frozen=True)
class State:
    """Lots after some course of work, in any number of versions of each.

    A lot's place on its curve is `age_at_start` plus the programme's year. `extra_crack_m` is what
    it has beyond what is usual for its PCI.
    """

    lot: np.ndarray
    age_at_start: np.ndarray
    ready_year: np.ndarray
    alligator_m2: np.ndarray
    extra_crack_m: np.ndarray
    mended_points: np.ndarray

    def __getitem__(self, which: np.ndarray) -> State:
        return State(**{name: values[which] for name, values in vars(self).items()})

    @classmethod
    def joined(cls, parts: Sequence[State]) -> State:
        return cls(**{n: np.concatenate([getattr(p, n) for p in parts]) for n in vars(parts[0])})

    def update(self, which: np.ndarray, other: State) -> None:
        for name, values in vars(self).items():
            values[which] = getattr(other, name)


@dataclass(frozen=True)
class Offer:
    """A treatment, by its row of the table, for the states that `which` numbers."""

    treatment: int
    year: int
    which: np.ndarray
    pci: np.ndarray
    quantity: np.ndarray
    cents: np.ndarray

    def only(self, wanted: np.ndarray) -> Offer:
        arrays = {n: v[wanted] for n, v in vars(self).items() if isinstance(v, np.ndarray)}
        return Offer(treatment=self.treatment, year=self.year, **arrays)


class Effects:
    def __init__(self, lots: Lots, policy: Policy) -> None:
        self.lots, self.policy = lots, policy
        curves, family = np.unique(
            np.column_stack([lots.years_to_60, lots.shape]), axis=0, return_inverse=True
        )
        self._family = family.ravel()
        each = Curve(years_to_60=curves[:, :1], shape=curves[:, 1:])
        self._step_years = 2 * each.age(0.0)[:, 0] / _WORTH_STEPS
        ages = self._step_years[:, None] * np.arange(_WORTH_STEPS + 2)
        self._worth = np.zeros_like(ages)
        for year in range(_FOR_EVER_YEARS):
            self._worth += DISCOUNT**year * each.pci(ages + year + 1) / 100

    def start(self) -> State:
        lots = self.lots
        usual_m = lots.area_m2 * _usual_crack_m_per_m2(lots.pci.round(1))
        return State(
            lot=np.arange(len(lots)),
            age_at_start=lots.curve().age(lots.pci) + lots.years_since,
            ready_year=lots.ready_year.copy(),
            alligator_m2=lots.alligator_m2.copy(),
            extra_crack_m=np.nan_to_num(lots.crack_m - usual_m),
            mended_points=lots.mended_points.copy(),
        )

    def pci(self, state: State, year: int) -> np.ndarray:
        """At the start of a year. Rounded as it is shown, so that a limit holds as it reads."""
        return self.lots.curve(state.lot).pci(state.age_at_start + year).round(1)

    def offers(self, state: State, year: int) -> Iterator[Offer]:
        """In the table's order. A PCI on the boundary of two rules belongs to the lower one."""
        ready = np.flatnonzero(state.ready_year <= year)
        state = state[ready]
        pci, area_m2 = self.pci(state, year), self.lots.area_m2[state.lot]
        alligator_pct = (100 * state.alligator_m2 / area_m2).round(6)
        for number, rule in enumerate(self.policy.treatments):
            # Sealed cracks and patches lower the PCI, but call for no more sealing or patching.
            highest = pci if rule.mends == SURFACE else pci + state.mended_points
            suits = self.lots.allowed[state.lot, number] & (highest <= rule.pci_max)
            suits &= (pci > rule.pci_min) | (rule.pci_min == 0)
            suits &= (alligator_pct > rule.alligator_pct_min) | (rule.alligator_pct_min == 0)
            which = np.flatnonzero(suits & (alligator_pct <= rule.alligator_pct_max))
            if rule.cost_per_m:
                usual_m = area_m2[which] * _usual_crack_m_per_m2(pci[which])
                quantity = (usual_m + state.extra_crack_m[which]).round(1)
            else:
                quantity = (state.alligator_m2 if rule.cost_per_patch_m2 else area_m2)[which]
            cents = np.round(100 * quantity * rule.price * self.policy.price_level(year))
            offer = Offer(
                treatment=number,
                year=year,
                which=ready[which],
                pci=pci[which],
                quantity=quantity,
                cents=cents,
            )
            yield offer.only(cents > 0)

    def least_cents(self, year: int) -> int:
        return round(100 * self.policy.least_job * self.policy.price_level(year))

    def sensible_offers(self, state: State, year: int) -> Iterator[Offer]:
        """Those that are large enough to let."""
        for offer in self.offers(state, year):
            forced = self.lots.forced_year[state.lot[offer.which]] != FREE
            yield offer.only((offer.cents >= self.least_cents(year)) | forced)

    def _worth_at(self, lot: np.ndarray, age: np.ndarray) -> np.ndarray:
        """The discounted area under the rest of the curve, in years at PCI 100."""
        family = self._family[lot]
        steps = np.minimum(age / self._step_years[family], _WORTH_STEPS)
        whole = steps.astype(int)
        below, above = self._worth[family, whole], self._worth[family, whole + 1]
        return below + (steps - whole) * (above - below)

    def carry_out(self, state: State, offer: Offer) -> tuple[State, np.ndarray]:
        """The states that it leaves, and its benefit: the area between the two curves."""
        rule: Treatment = self.policy.treatments[offer.treatment]
        before = state[offer.which]
        curve, age = self.lots.curve(before.lot), before.age_at_start + offer.year
        younger = np.minimum(age, curve.age(_WORN_OUT_PCI)) - rule.years_added
        if rule.pci_after:
            younger = np.minimum(younger, curve.age(rule.pci_after))
        younger = younger.clip(0)
        gained = self._worth_at(before.lot, younger) - self._worth_at(before.lot, age)
        size = self.lots.area_m2[before.lot] * self.lots.weight[before.lot]
        after = State(
            lot=before.lot,
            age_at_start=younger - offer.year,
            ready_year=np.full(len(age), offer.year + rule.wait),
            alligator_m2=before.alligator_m2 * (rule.mends == CRACKS),
            extra_crack_m=np.zeros(len(age)),
            mended_points=before.mended_points * (rule.mends != SURFACE),
        )
        return after, DISCOUNT**offer.year * size * gained
