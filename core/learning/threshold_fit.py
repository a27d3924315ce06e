"""Learning which pieces of dark line are open cracks, from boxes alone."""

from collections.abc import Sequence

import numpy as np

from ..defect_classes import MENDED, PATTERNED
from ..detection.crack_threshold import (
    JUDGES,
    LONGITUDINAL,
    MESH,
    OTHER,
    PIECE_CLASSES,
    REPAIR,
    TRANSVERSE,
)
from ..detection.perceptron import fit_perceptron
from ..detection.pieces import CELLS
from ..detection.svm import Arrays
from ..progress import Progress
from .examples import Example

UNSURE = -1
_CLASS_OF = {
    "longitudinal": LONGITUDINAL,
    "transverse": TRANSVERSE,
    **dict.fromkeys(PATTERNED, MESH),
    **dict.fromkeys((*MENDED, "repair"), REPAIR),
}
# Cracks run on a little beyond their boxes. A share of the frame.
_BOX_MARGIN = 0.02
# The weakest pieces in a box are the grain between its cracks.
_MESH_SHARE = 0.7
_LEAST_SHARE_OF_STRONGEST = 0.4
# From each image. The few pieces of a distant crack are repeated, to count beside a near one's.
_MOST_PER_DEFECT, _MOST_REPEATS, _MOST_OTHERS = 24, 4, 70
# Strong lines are the ones mistaken for cracks. The piece of this rank is drawn half as often.
_HALF_CHANCE_RANK = 30
# In cross-validation a second hidden layer gained little. The limits bound the time to train.
_UNITS = 96
_PIECES_SHOWN = 5_000_000
_MOST_EPOCHS = 60
_BATCH = 512


def piece_labels(example: Example) -> np.ndarray:
    """In a box, the strongest pieces are taken to be the defect, and the others are UNSURE."""
    places, strengths = example.pieces.places, example.pieces.strengths

    def inside(box: np.ndarray, margin: float = 0) -> np.ndarray:
        return np.flatnonzero(((places >= box[:2] - margin) & (places <= box[2:] + margin)).all(1))

    labels = np.full(len(places), OTHER)
    for box in example.boxes:
        labels[inside(box, _BOX_MARGIN)] = UNSURE
    known = [(_CLASS_OF[k], box) for k, box in zip(example.kinds, example.boxes) if k in _CLASS_OF]
    # Where boxes overlap, a single crack wins over a mesh, and both over a repair.
    for label, box in sorted(known, key=lambda pair: -pair[0]):
        found = inside(box)
        if label == MESH:
            found = found[: int(_MESH_SHARE * len(found)) + 1]
        elif label != REPAIR:
            found = found[: int((box[2:] - box[:2]).max() * CELLS) + 1]
        if len(found):
            least = _LEAST_SHARE_OF_STRONGEST * strengths[found[:3]].mean()
            labels[found[strengths[found] >= least]] = label
    return labels


def _samples(example: Example, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    labels = piece_labels(example)
    others, *defects = (np.flatnonzero(labels == label) for label in PIECE_CLASSES)
    marked = [np.tile(rng.permutation(its), _MOST_REPEATS)[:_MOST_PER_DEFECT] for its in defects]
    waits = rng.exponential(np.arange(len(others)) + _HALF_CHANCE_RANK)
    chosen = np.concatenate([*marked, others[waits.argsort()[:_MOST_OTHERS]]])
    return example.pieces.features[chosen], labels[chosen]


def fit_threshold(examples: Sequence[Example], progress: Progress) -> Arrays:
    rng = np.random.default_rng(0)
    samples = [_samples(example, rng) for example in examples]
    arrays: Arrays = {}
    for fold, judge in enumerate(JUDGES):
        seen = [sample for sample, e in zip(samples, examples) if e.fold != fold] or samples
        features, labels = map(np.concatenate, zip(*seen))
        arrays |= fit_perceptron(
            judge,
            features.astype(np.float32),
            labels,
            len(PIECE_CLASSES),
            _UNITS,
            alpha=0.02,
            learning_rate_init=0.003,
            batch_size=min(_BATCH, len(labels)),
            max_iter=min(_MOST_EPOCHS, _PIECES_SHOWN // max(len(labels), 1) + 1),
        )
        progress.reach((fold + 1) / len(JUDGES))
    return arrays
