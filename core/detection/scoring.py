"""How well found regions agree with labelled ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..defect_classes import OPEN
from .interface import Region
from .network_outputs import ious

NO_CRACK = "none"
COMMON_CRACKS = ("longitudinal", "transverse", "alligator")
#: For each picture, its labelled regions and the found ones.
Results = Sequence[tuple[list[Region], list[Region]]]


@dataclass(frozen=True)
class Tally:
    hits: int
    false_alarms: int
    misses: int
    rightly_quiet: int = 0

    @property
    def precision(self) -> float:
        return self.hits / max(self.hits + self.false_alarms, 1)

    @property
    def recall(self) -> float:
        return self.hits / max(self.hits + self.misses, 1)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(2 * self.hits + self.false_alarms + self.misses, 1)

    @property
    def accuracy(self) -> float:
        right = self.hits + self.rightly_quiet
        return right / max(right + self.false_alarms + self.misses, 1)


def frame_tally(results: Results, kind: str) -> Tally:
    """Whether each picture was rightly said to hold a class or not."""
    pairs = [
        tuple(any(r.kind == kind for r in regions) for regions in result) for result in results
    ]
    return Tally(*map(pairs.count, ((True, True), (False, True), (True, False), (False, False))))


def frame_f1(results: Results, kinds: Sequence[str] = COMMON_CRACKS) -> float:
    return float(np.mean([frame_tally(results, kind).f1 for kind in kinds]))


def box_tally(results: Results, least_iou: float = 0.5, kinds: Sequence[str] = OPEN) -> Tally:
    """Each labelled box can be claimed once, by the most confident box of its class on it."""
    hits = labelled = found = 0
    for truth, regions in results:
        for kind in kinds:
            free = [r.box for r in truth if r.kind == kind]
            claims = sorted((r for r in regions if r.kind == kind), key=lambda r: -r.confidence)
            labelled, found = labelled + len(free), found + len(claims)
            for claim in claims:
                overlap = ious(np.array([claim.box]), np.array(free).reshape(-1, 4))[0]
                if len(free) and overlap.max() >= least_iou:
                    free.pop(int(overlap.argmax()))
                    hits += 1
    return Tally(hits, found - hits, labelled - hits)


def confusion(results: Results, kinds: Sequence[str] = COMMON_CRACKS) -> np.ndarray:
    """True class by answer, no crack last, over pictures with at most one of `kinds`."""
    names = [*kinds, NO_CRACK]
    matrix = np.zeros((len(names), len(names)), int)
    for truth, regions in results:
        present = {r.kind for r in truth if r.kind in kinds} or {NO_CRACK}
        if len(present) == 1:
            best = max(
                (r for r in regions if r.kind in kinds), key=lambda r: r.confidence, default=None
            )
            matrix[names.index(present.pop()), names.index(best.kind if best else NO_CRACK)] += 1
    return matrix


def recalls(matrix: np.ndarray) -> np.ndarray:
    """Each class's recall; NaN for one with no pictures."""
    totals = matrix.sum(axis=1)
    return np.where(totals > 0, matrix.diagonal() / np.maximum(totals, 1), np.nan)


def mean_recall(results: Results, kinds: Sequence[str] = COMMON_CRACKS) -> float:
    return float(np.nanmean(recalls(confusion(results, kinds))))
