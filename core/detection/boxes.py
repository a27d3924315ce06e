"""From the boxes that every cell of every look proposes, to a few that the looks agree on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from .interface import Region, region
from .network_outputs import Outputs, areas, ious, overlaps

_FAINTEST_PROPOSAL = 0.04
# Shares of overlap at which a proposal backs a box, shapes it, and is used up by it.
_BACKS, _SHAPES, _USED_UP, _USED_UP_INSIDE = 0.3, 0.5, 0.3, 0.7
# A crack is sealed or open, and a rough spot mended or broken, but neither is both.
_RIVALS = {"sealed": ("longitudinal", "transverse", "alligator"), "patch": ("pothole", "alligator")}
_SAME_THING = 0.4
# A look this sure of a class that is `never_outvoted` keeps this share of its score.
_SURE, _SHARE_KEPT = 0.4, 0.7


def _proposals(look: Outputs, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """Scores (n,) and boxes (n, 4) in shares of the picture's size."""
    if kind not in look.classes:
        return np.empty(0), np.empty((0, 4))
    plane = expit(look.scores[look.classes.index(kind)])
    ys, xs = np.nonzero(plane > _FAINTEST_PROPOSAL)
    centres = np.column_stack([xs, ys]) + 0.5
    reach = np.exp(np.minimum(look.edges[:, ys, xs].T, 6)) - 0.5
    cells = np.hstack([centres - reach[:, :2], centres + reach[:, 2:]])
    return plane[ys, xs], np.clip(cells / np.tile(plane.shape[::-1], 2), 0, 1)


def _of_kind(
    kind: str,
    looks: Sequence[tuple[float, Outputs]],
    size: tuple[int, int],
    threshold: float,
    never_outvoted: bool,
) -> list[Region]:
    proposals = [_proposals(look, kind) for _, look in looks]
    weights = np.array([weight for weight, _ in looks])
    of_look = np.repeat(np.arange(len(looks)), [len(scores) for scores, _ in proposals])
    boxes = np.vstack([boxes for _, boxes in proposals]) * np.tile(size, 2)
    left = np.concatenate([scores for scores, _ in proposals])
    left *= (boxes[:, 2:] > boxes[:, :2] + 1).all(axis=1)
    found = []
    while left.max(initial=0) >= threshold:
        agreement = ious(boxes[[left.argmax()]], boxes)[0]
        pull = (agreement > _SHAPES) * agreement * weights[of_look] * left**2
        box = np.average(boxes, axis=0, weights=pull)
        backing = left * (np.maximum(agreement, ious(box[None], boxes)[0]) > _BACKS)
        by_look = [backing[of_look == look].max(initial=0) for look in range(len(looks))]
        score = float(np.average(by_look, weights=weights))
        if never_outvoted and max(by_look) >= _SURE:
            score = max(score, _SHARE_KEPT * max(by_look))
        if score >= threshold:
            found.append(region(kind, score, box))
        inside = overlaps(box[None], boxes)[0] / (np.minimum(areas(boxes), areas(box[None])) + 1)
        left[(agreement > _USED_UP) | (inside > _USED_UP_INSIDE)] = 0
    return found


def _beaten(ours: Region, theirs: Region) -> bool:
    rivals = theirs.kind in _RIVALS.get(ours.kind, ()) or ours.kind in _RIVALS.get(theirs.kind, ())
    return (
        rivals
        and theirs.confidence > ours.confidence
        and ious(np.array([ours.box]), np.array([theirs.box]))[0, 0] > _SAME_THING
    )


def agreed_boxes(
    looks: Sequence[tuple[float, Outputs]],
    size: tuple[int, int],
    threshold: float,
    never_outvoted: Sequence[str] = (),
) -> list[Region]:
    """From looks with their weights. A box's score is the mean of each look's best for it."""
    kinds = dict.fromkeys(kind for _, look in looks for kind in look.classes)
    found = [
        one
        for kind in kinds
        for one in _of_kind(kind, looks, size, threshold, kind in never_outvoted)
    ]
    return [ours for ours in found if not any(_beaten(ours, theirs) for theirs in found)]
