"""Learning from a few decisions which of a detector's findings are real."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import normalize

from ..defect_classes import KINDS
from ..records import Crack

FEWEST_EXAMPLES, FEWEST_OF_EACH, FOLDS = 30, 5, 5
#: A finding stops counting below the first score, and a candidate starts to from the second. To
#: drop a real defect makes a road look better than it is, so that takes the longer odds.
DOUBTED_BELOW, PROMOTED_FROM = 0.2, 0.65
# The larger a weight, the more freely it is learnt. Chosen on pictures that no figure is from.
_LOOK_WEIGHT, _CONFIDENCE_WEIGHT, _CLASS_WEIGHT = 1.4, 2.0, 1.5
_MOST_LANDMARKS = 300
# Keeps a feature that hardly varies from being blown up to the size of the rest.
_SPREAD_FLOOR = 0.1
_CERTAINTY = 0.99
# A gain has to be this large, and to hold in this share of resamplings, not to be taken for luck.
_LEAST_GAIN, _LEAST_SURENESS, _RESAMPLINGS = 0.01, 0.8, 200


@dataclass(frozen=True)
class Example:
    """One that was not `reported` is a candidate. Those of one `group` may be alike."""

    crack: Crack
    real: bool
    group: str
    reported: bool = True


@dataclass(frozen=True)
class Gain:
    """Average precision on held-back examples, and the share of resamplings in which it rose.

    `odds` is the slope and offset that turn a `Scorer`'s log odds into those that came true.
    """

    before: float
    after: float
    sureness: float
    odds: tuple[float, float]

    @property
    def is_real(self) -> bool:
        return self.after - self.before >= _LEAST_GAIN and self.sureness >= _LEAST_SURENESS


def _looks(cracks: Sequence[Crack]) -> np.ndarray:
    values = np.frombuffer(b"".join(crack.features or b"" for crack in cracks), "<f2")
    return np.nan_to_num(values.reshape(len(cracks), -1)).astype(float)


class Scorer:
    """Logistic regression on the detector's score, the class, and likeness to the examples."""

    def __init__(self, examples: Sequence[Example], odds: tuple[float, float] = (1, 0)) -> None:
        self._slope, self._offset = odds
        cracks = [example.crack for example in examples]
        looks = _looks(cracks)
        spread = looks.std(axis=0)
        self._mean, self._spread = looks.mean(axis=0), spread + _SPREAD_FLOOR * spread.mean() + 1e-9
        landmarks = min(len(cracks), _MOST_LANDMARKS)
        self._likeness = Nystroem(gamma=1, n_components=landmarks, random_state=0)
        self._likeness.fit(self._directions(cracks))
        terms = self._terms(cracks, [example.reported for example in examples])
        self._model = LogisticRegression(max_iter=500).fit(terms, [e.real for e in examples])

    def _directions(self, cracks: Sequence[Crack]) -> np.ndarray:
        return normalize((_looks(cracks) - self._mean) / self._spread)

    def _terms(self, cracks: Sequence[Crack], reported: Sequence[bool]) -> np.ndarray:
        confidence = np.clip([c.confidence or 0 for c in cracks], 1 - _CERTAINTY, _CERTAINTY)
        classes = np.array([crack.kind for crack in cracks])[:, None] == np.array(KINDS)
        return np.column_stack(
            [
                _LOOK_WEIGHT * self._likeness.transform(self._directions(cracks)),
                _CONFIDENCE_WEIGHT * logit(confidence),
                _CLASS_WEIGHT * np.column_stack([classes, reported]),
            ]
        )

    def scores(self, cracks: Sequence[Crack], reported: Sequence[bool]) -> np.ndarray:
        """The chance that each is real."""
        if not cracks:
            return np.empty(0)
        log_odds = self._model.decision_function(self._terms(cracks, reported))
        return expit(self._slope * log_odds + self._offset)


def held_back_gain(examples: Sequence[Example]) -> Gain | None:
    """Each group is scored by what was learnt from others. None if there are too few to tell."""
    real = np.array([example.real for example in examples], bool)
    names, groups = np.unique([example.group for example in examples], return_inverse=True)
    if len(real) < FEWEST_EXAMPLES or len(names) < FOLDS:
        return None
    before, after = np.array([e.crack.confidence or 0 for e in examples]), np.zeros(len(real))
    for taught, held in GroupKFold(FOLDS).split(real, groups=groups):
        if min(real[taught].sum(), (~real[taught]).sum()) < FEWEST_OF_EACH:
            return None
        after[held] = Scorer([examples[index] for index in taught]).scores(
            [examples[index].crack for index in held], [examples[index].reported for index in held]
        )

    def precisions(weights: np.ndarray) -> list[float]:
        return [average_precision_score(real, s, sample_weight=weights) for s in (before, after)]

    draws = np.random.default_rng(0).exponential(size=(_RESAMPLINGS, len(names)))
    rose = [first < last for first, last in (precisions(draw[groups]) for draw in draws)]
    first, last = precisions(np.ones(len(real)))
    came_true = LogisticRegression().fit(logit(after)[:, None], real)
    return Gain(
        before=float(first),
        after=float(last),
        sureness=float(np.mean(rose)),
        odds=(float(came_true.coef_[0, 0]), float(came_true.intercept_[0])),
    )
