"""How many of the defects that few passes saw are real.

A pass that misses a defect says little if the detector seldom finds that class. So the detector's
recall and its rate of false alarms are estimated, class by class, from how often the passes agree.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import comb

from ..defect_classes import CLASSES, DefectClass

#: One pass against one is no majority.
FEWEST_VOTERS = 3
#: False alarms seldom fall on one spot more often than this.
MOST_COINCIDENCES = 2
# What is weighed: every recall, precision, and chance of a false alarm falling on another.
_RECALL, _PRECISION, _COINCIDENCE = (
    axis.ravel()
    for axis in np.meshgrid(
        np.linspace(0.02, 0.98, 33),
        # Listed twice, no false alarms at all is twice as likely as any other rate.
        [
            1,
            1,
            0.997,
            0.993,
            0.985,
            0.97,
            0.94,
            0.9,
            0.85,
            0.8,
            0.75,
            0.7,
            0.6,
            0.5,
            0.3,
            0.1,
            0.01,
        ],
        [0, 0.01, 0.03, 0.06, 0.15, 0.4],
    )
)
# The first guess at a class's recall is worth this many observed defects.
_GUESS_WEIGHT = 2
# No class is found less often than this share of the rate at which all are.
_LEAST_RELATIVE_RECALL = 0.25
# Were passes never to agree, the GPS would be the likelier cause, not a detector this wrong.
_LEAST_OVERALL_PRECISION = 0.5
# Once the passes have agreed on this many defects, a single class may be less precise than that.
_PROOF_OF_AGREEMENT = 10
# Some defects are easier than others and some links are wrong, so more than this many add nothing.
_MOST_EVIDENCE = 60
# Dropping a real defect is the worse mistake, so the estimate errs toward keeping this often.
_CAUTION = 0.8
_TINY = 1e-300


class Ballot(NamedTuple):
    """Of the `chances` passes that saw a defect's strip of road, `passes` found it."""

    family: str
    chances: int
    passes: int

    @property
    def doubtful(self) -> bool:
        return self.chances >= FEWEST_VOTERS and self.passes <= min(
            MOST_COINCIDENCES, (self.chances - 1) // 2
        )


def _expected(chances: int, passes: int) -> tuple[np.ndarray, np.ndarray]:
    """Per real defect on the road, how many real and how many false ones get this result."""
    real = comb(chances, passes) * _RECALL**passes * (1 - _RECALL) ** (chances - passes)
    false_per_pass = _RECALL * (1 - _PRECISION) / _PRECISION
    repeats = _COINCIDENCE ** (passes - 1) * (passes <= MOST_COINCIDENCES)
    return real, comb(chances, passes) * false_per_pass * repeats


def _belief(tally: Mapping[Ballot, int], guess: float, possible: np.ndarray) -> np.ndarray:
    """How well each `possible` recall and rate of false alarms explains the ballots."""
    fit = _GUESS_WEIGHT * (guess * np.log(_RECALL) + (1 - guess) * np.log(1 - _RECALL))
    weight = min(1, _MOST_EVIDENCE / sum(tally.values()))
    for (_, chances, passes), count in sorted(tally.items()):
        false = sum(_expected(chances, n)[1] for n in range(1, MOST_COINCIDENCES + 1))
        any_result = 1 - (1 - _RECALL) ** chances + false
        fit += weight * count * np.log(sum(_expected(chances, passes)) / any_result + _TINY)
    belief = np.exp(np.where(possible, fit - fit[possible].max(), -np.inf))
    return belief / belief.sum()


def _cautious_share(ballot: Ballot, belief: np.ndarray) -> float:
    real, false = _expected(ballot.chances, ballot.passes)
    shares = (real + _TINY) / (real + false + _TINY)
    order = np.argsort(shares, kind="stable")
    return float(shares[order[np.cumsum(belief[order]).searchsorted(_CAUTION)]])


@dataclass(frozen=True)
class Verdicts:
    """For each doubtful ballot, the share of its defects that is real."""

    real_shares: Mapping[Ballot, float]

    @classmethod
    def of(cls, tally: Mapping[Ballot, int]) -> Verdicts:
        """From the number of defects with each ballot, over all the roads."""
        doubtful = [ballot for ballot in tally if ballot.doubtful]
        agreed = sum(count for ballot, count in tally.items() if ballot.passes > 1)
        if not (doubtful and agreed):
            return cls({})
        usual = DefectClass.recall
        overall_recall = _belief(tally, usual, _PRECISION >= _LEAST_OVERALL_PRECISION) @ _RECALL
        possible = _LEAST_RELATIVE_RECALL * overall_recall <= _RECALL
        if agreed < _PROOF_OF_AGREEMENT:
            possible &= _PRECISION >= _LEAST_OVERALL_PRECISION
        beliefs = {
            family: _belief(
                {ballot: count for ballot, count in tally.items() if ballot.family == family},
                CLASSES[family].recall if family in CLASSES else usual,
                possible,
            )
            for family in {ballot.family for ballot in doubtful}
        }
        return cls({ballot: _cautious_share(ballot, beliefs[ballot.family]) for ballot in doubtful})

    def believed(self, ballot: Ballot, count: int) -> int:
        """How many to keep, of `count` defects near each other that have the same ballot."""
        return int(count * self.real_shares.get(ballot, 1.0) + 0.5)
