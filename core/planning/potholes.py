"""Potholes are made safe before any other work is paid for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..language import tr
from ..progress import Progress
from ..records import Segment
from .policy import Policy
from .treatments import POTHOLE_REPAIR, POTHOLES, Treatment

# A pothole is cut out square and rebuilt, over about this much road.
_REPAIR_M2 = 1.0


@dataclass(frozen=True)
class Potholes:
    """The segments that have any, most important first, with their counts and their treatments."""

    segment: np.ndarray
    count: np.ndarray
    rules: list[Treatment]

    def cents_each(self, price_level: float) -> np.ndarray:
        return np.round([100 * rule.price * price_level for rule in self.rules]).clip(1)

    def filled(self, budgets: np.ndarray, policy: Policy) -> np.ndarray:
        """How many of each segment's are filled in each year, shape (segments, years)."""
        counts = np.zeros((len(self.segment), len(budgets)), int)
        for year, left in enumerate(budgets.tolist()):
            waiting = self.count - counts.sum(axis=1)
            cents = self.cents_each(policy.price_level(year))
            for index in np.flatnonzero(waiting).tolist():
                counts[index, year] = min(waiting[index], left // cents[index])
                left -= counts[index, year] * cents[index]
        return counts

    def spending(self, filled: np.ndarray, policy: Policy) -> np.ndarray:
        levels = map(policy.price_level, range(filled.shape[1]))
        return np.array([count @ self.cents_each(level) for count, level in zip(filled.T, levels)])


def _stand_in(treatments: Sequence[Treatment], progress: Progress) -> Treatment:
    """From the table's own prices, since the example's may be in another currency."""
    dearest = max(treatments, key=lambda rule: rule.price)
    progress.warn(
        tr(
            "The treatments table has no cost_per_pothole for some roads, so a pothole is priced "
            "as a square metre of {treatment}. Add a row with your own price.",
            treatment=dearest.treatment,
        )
    )
    return Treatment(treatment=POTHOLE_REPAIR, cost_per_pothole=_REPAIR_M2 * dearest.price)


def potholes_of(
    segments: Sequence[Segment], weights: Sequence[float], policy: Policy, progress: Progress
) -> Potholes:
    numbers = [index for index, segment in enumerate(segments) if segment.n_pothole > 0]
    numbers.sort(key=lambda index: (-weights[index], -segments[index].pothole_m2))
    priced = [rule for rule in policy.treatments if rule.mends == POTHOLES]
    classes = [policy.classes[i].strip().casefold() if policy.classes else "" for i in numbers]
    rules = {
        name: next((rule for rule in priced if not rule.classes or name in rule.classes), None)
        for name in set(classes)
    }
    usual = None if all(rules.values()) else _stand_in(policy.treatments, progress)
    return Potholes(
        segment=np.array(numbers, int),
        count=np.array([segments[index].n_pothole for index in numbers], int),
        rules=[rule for name in classes if (rule := rules[name] or usual)],
    )
