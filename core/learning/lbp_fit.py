"""Fitting LBP's frame machines, its window machines, and the decision that joins them."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from ..defect_classes import LINEAR
from ..detection import lbp
from ..detection.crack_threshold import LONGITUDINAL, MESH
from ..detection.network_outputs import overlaps
from ..detection.svm import Arrays, fit_machines, margins
from .examples import CRACK_KINDS, FOLDS, Example, sound_bar

# These bound the support vectors, and so the model's size and its time on a frame.
_MOST_FRAMES = 6000
_MOST_WINDOWS = 3000
_WINDOWS_PER_KIND = 3
_SUSPECT_WINDOWS = 12
_CERTAIN = 30.0
# Of the sound frames, held out, this share must get no finding. In cross-validation 0.8
# scored the same, and it missed plain cracks in a survey.
_SOUND_SHARE = 0.75


def _patterns(examples: Sequence[Example], blocks: int) -> np.ndarray:
    """Shape (2, examples, features): the frames, then their mirror images."""
    nine = np.stack([example.patterns for example in examples], axis=1).astype(np.float32)
    return nine if blocks == 3 else np.linalg.norm(nine.reshape(2, -1, 9, 256), axis=2)


def _frame_machines(patterns: np.ndarray, held: np.ndarray) -> Arrays:
    most = max(len(held), _MOST_FRAMES)
    frames, labels = np.concatenate(patterns)[:most], np.tile(held, (2, 1))[:most]
    return fit_machines("frame", frames, labels, components=60, c=2, gamma=0.7)


def _held_out_margins(patterns: np.ndarray, held: np.ndarray, folds: np.ndarray) -> np.ndarray:
    found = np.zeros(held.shape)
    for out in (folds == fold for fold in range(FOLDS)):
        if out.any() and not out.all():
            machines = _frame_machines(patterns[:, ~out], held[~out])
            found[out] = margins("frame", machines, patterns[0, out])
    return found


def _window_samples(
    example: Example, features: np.ndarray, classes: list[str], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A few windows and their labels. In a box, those with the most crack are the ones kept."""
    windows = lbp.window_boxes()
    strongest = np.argsort(-features[:, : MESH - LONGITUDINAL + 1].sum(axis=1))
    labels = np.zeros((len(windows), len(classes)), bool)
    quarter = lbp.WINDOW_PX / lbp.FRAME_PX / 4
    centred = overlaps(windows + np.array([1, 1, -1, -1]) * quarter, example.boxes) > 0
    for kind, box, inside in zip(example.kinds, example.boxes, centred.T):
        if kind in classes:
            count = (
                (box[2:] - box[:2]).max() * lbp.WINDOWS if kind in LINEAR else 0.5 * inside.sum()
            )
            labels[strongest[inside[strongest]][: int(count) + 1], classes.index(kind)] = True
    cracks = example.boxes[[kind in CRACK_KINDS for kind in example.kinds]]
    sound = strongest[overlaps(windows, cracks).sum(axis=1)[strongest] == 0]
    picks = [np.flatnonzero(column) for column in labels.T] + [sound[:_SUSPECT_WINDOWS], sound]
    chosen = np.concatenate([rng.permutation(pick)[:_WINDOWS_PER_KIND] for pick in picks])
    return features[chosen], labels[chosen]


def _decision(evidence: np.ndarray, held: np.ndarray, in_scenery: np.ndarray) -> Arrays:
    """Weighs the margins for each class, then raises the bar until most sound frames pass."""
    weights = np.zeros((evidence.shape[1], held.shape[1]))
    bias = np.where(held[0], _CERTAIN, -_CERTAIN)
    for column, wanted in enumerate(held.T):
        if 0 < wanted.sum() < len(wanted):
            fit = LogisticRegression(class_weight="balanced").fit(evidence, wanted)
            weights[:, column], bias[column] = fit.coef_[0], fit.intercept_[0]
    sound = evidence[~held.any(axis=1) & ~in_scenery]
    bar = sound_bar((sound @ weights + bias).max(axis=1), _SOUND_SHARE)
    return {"decision_weights": weights, "decision_bias": bias, "decision_bar": np.array(bar)}


def fit_lbp(
    examples: Sequence[Example], threshold: Arrays, classes: list[str], blocks: int
) -> Arrays:
    rng = np.random.default_rng(0)
    windows = [lbp.window_features(example.held_out_odds(threshold)) for example in examples]
    samples = [_window_samples(e, its, classes, rng) for e, its in zip(examples, windows)]
    features, labels = map(np.concatenate, zip(*samples))
    some = rng.permutation(len(features))[:_MOST_WINDOWS]
    # A wide kernel: under a narrow one, a crack clearer than any in training gets a low margin.
    arrays = fit_machines("window", features[some], labels[some], components=12, c=2, gamma=0.005)

    held = np.array([[kind in example.kinds for kind in classes] for example in examples])
    patterns = _patterns(examples, blocks)
    in_frames = _held_out_margins(patterns, held, np.array([e.fold for e in examples]))
    in_windows = [lbp.best_windows(margins("window", arrays, its)) for its in windows]
    in_scenery = np.array([example.pieces.in_scenery for example in examples])
    decision = _decision(np.hstack([in_frames, in_windows]), held, in_scenery)
    return arrays | _frame_machines(patterns, held) | decision
