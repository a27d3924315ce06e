"""Fitting the hierarchy's two perceptrons."""

from collections.abc import Sequence

import numpy as np

from ..detection import hierarchy
from ..detection.perceptron import fit_perceptron, perceive
from ..detection.scoring import NO_CRACK
from ..detection.svm import Arrays
from .examples import Example, sound_bar

_INPUTS = {"a": 7, "b": 5}
_UNITS = 16
# Of the sound frames, held out, this share must get no finding. In cross-validation it is the
# lowest tried at which 0.7 of the frames with real sealed cracks passed too.
_SOUND_SHARE = 0.85


def _perceptron(group: str, samples: dict[str, list[np.ndarray]]) -> Arrays:
    """Rarer classes are repeated until all weigh the same."""
    names = hierarchy.GROUPS[group]
    largest = max(len(samples[name]) for name in names)
    present = [label for label, name in enumerate(names) if samples[name]]
    rows = [np.resize(samples[names[label]], (largest, _INPUTS[group])) for label in present]
    features, labels = np.reshape(rows, (-1, _INPUTS[group])), np.repeat(present, largest)
    return fit_perceptron(group, features, labels, len(names), _UNITS, solver="lbfgs", alpha=3.0)


def fit_hierarchy(examples: Sequence[Example], threshold: Arrays) -> Arrays:
    """The method gives an image one class, so it learns from those that show at most one."""
    samples: dict[str, list[np.ndarray]] = {
        name: [] for names in hierarchy.GROUPS.values() for name in names
    }
    for example in (e for e in examples if len(e.cracks) <= 1):
        (kind,) = example.cracks or {NO_CRACK}
        mask = hierarchy.crack_mask(example.crests, example.held_out_odds(threshold))
        group, features = hierarchy.describe(mask)
        if kind in hierarchy.GROUPS[group]:
            samples[kind].append(features)
    arrays = _perceptron("a", samples) | _perceptron("b", samples)
    odds = perceive(arrays, "a", np.reshape(samples[NO_CRACK], (-1, _INPUTS["a"])))
    *cracked, sound = np.log(odds + 1e-12).T
    arrays["a_output_bias"][-1] += sound_bar(np.max(cracked, axis=0) - sound, _SOUND_SHARE)
    return arrays
