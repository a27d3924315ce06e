"""Fitting either published method to labelled images."""

from __future__ import annotations

from collections.abc import Sequence

from ..detection.model_file import Model
from ..errors import InputError
from ..language import tr
from ..progress import QUIET, Progress
from .examples import CRACK_KINDS, measure_examples
from .hierarchy_fit import fit_hierarchy
from .labels import Labelled
from .lbp_fit import fit_lbp
from .threshold_fit import fit_threshold

MOST_TRAINING_IMAGES = 10_000
_LEAST_PER_CLASS = 3


def _classes(items: Sequence[Labelled]) -> list[str]:
    counts = {
        kind: sum(any(r.kind == kind for r in i.labels) for i in items) for kind in CRACK_KINDS
    }
    classes = [kind for kind, count in counts.items() if count >= _LEAST_PER_CLASS]
    if not any(len(items) - counts[kind] >= _LEAST_PER_CLASS for kind in classes):
        raise InputError(
            tr(
                "There are too few examples. Give at least {count} images with a class of crack "
                "and {count} without it; a hundred of each is better.",
                count=_LEAST_PER_CLASS,
            )
        )
    if len(items) > MOST_TRAINING_IMAGES:
        raise InputError(tr("Train on at most {limit:,} images.", limit=MOST_TRAINING_IMAGES))
    return classes


def train_lbp(
    items: Sequence[Labelled], description: str, blocks: int = 3, progress: Progress = QUIET
) -> Model:
    """`blocks` is 3 for nine sub-blocks, or 1 for the whole-image ablation."""
    classes = _classes(items)
    examples = measure_examples(items, progress.part(0, 0.5))
    threshold = fit_threshold(examples, progress.part(0.5, 0.8))
    arrays = threshold | fit_lbp(examples, threshold, classes, blocks)
    return Model("lbp", classes, description, [e.fingerprint for e in examples], arrays)


def train_hierarchy(
    items: Sequence[Labelled], description: str, progress: Progress = QUIET
) -> Model:
    classes = _classes(items)
    examples = measure_examples(items, progress.part(0, 0.6))
    threshold = fit_threshold(examples, progress.part(0.6, 0.9))
    arrays = threshold | fit_hierarchy(examples, threshold)
    return Model("hierarchy", classes, description, [e.fingerprint for e in examples], arrays)
