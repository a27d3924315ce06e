"""Fitting either published method to labelled images."""

from __future__ import annotations

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from ..defect_classes import KINDS, LINEAR
from ..detection import hierarchy, lbp
from ..detection.interface import Region
from ..detection.model_file import Model
from ..detection.network_outputs import overlaps
from ..detection.ridges import DIRECTIONS, to_grey
from ..detection.scoring import NO_CRACK
from ..detection.svm import Arrays, fit_machines
from ..errors import InputError
from ..language import tr
from ..progress import QUIET, Progress
from .images import fingerprint, map_images
from .labels import Labelled

CRACK_KINDS = KINDS[:4]
MOST_TRAINING_IMAGES = 10_000
_LEAST_PER_CLASS = 3
_MOST_WINDOWS = 7000
_HIDDEN_UNITS = 16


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


def _window_samples(
    grey: np.ndarray, boxes: np.ndarray, kinds: list[str], classes: list[str], seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """A few windows and their labels. In a box, those with the strongest lines hold the crack."""
    features, windows = lbp.window_features(grey), lbp.window_boxes()
    strongest = np.argsort(-features[:, DIRECTIONS : 2 * DIRECTIONS].sum(axis=1))
    labels = np.zeros((len(windows), len(classes)), bool)
    quarter = lbp.WINDOW_PX / lbp.FRAME_PX / 4
    centred = overlaps(windows + np.array([1, 1, -1, -1]) * quarter, boxes) > 0
    for kind, box, inside in zip(kinds, boxes, centred.T):
        if kind in classes:
            count = (
                (box[2:] - box[:2]).max() * lbp.WINDOWS if kind in LINEAR else 0.5 * inside.sum()
            )
            labels[strongest[inside[strongest]][: int(count) + 1], classes.index(kind)] = True
    rng = np.random.default_rng(seed)
    sound = strongest[overlaps(windows, boxes).sum(axis=1)[strongest] == 0]
    picks = [np.flatnonzero(column) for column in labels.T] + [sound[:12], sound]
    chosen = np.concatenate([rng.permutation(pick)[:3] for pick in picks])
    return features[chosen], labels[chosen]


def train_lbp(
    items: Sequence[Labelled], description: str, blocks: int = 3, progress: Progress = QUIET
) -> Model:
    """`blocks` is 3 for nine sub-blocks, or 1 for the whole-image ablation."""
    classes = _classes(items)

    def measure(index: int, picture: np.ndarray) -> tuple:
        grey, regions = lbp.grey_frame(picture), items[index].regions(picture)
        kinds = [r.kind for r in regions]
        boxes = np.array([r.box for r in regions]).reshape(-1, 4) / np.tile(picture.shape[1::-1], 2)
        frames = [lbp.frame_features(view, blocks) for view in (grey, grey[:, ::-1].copy())]
        held = [[kind in kinds for kind in (*classes, "repair")]] * 2
        return (
            frames,
            held,
            *_window_samples(grey, boxes, kinds, classes, index),
            [fingerprint(picture)],
        )

    measured = map_images([item.path for item in items], measure, progress.part(0, 0.6))
    frames, held, windows, labels, prints = map(
        np.concatenate, zip(*(parts for _, parts in measured))
    )
    arrays = fit_machines("frame", frames, held, components=100, c=2, gamma=0.7)
    progress.reach(0.8)
    some = np.random.default_rng(0).permutation(len(windows))[:_MOST_WINDOWS]
    arrays |= fit_machines("window", windows[some], labels[some], components=24, c=1, gamma=0.5)
    return Model("lbp", classes, description, prints.tolist(), arrays)


def _perceptron(group: str, samples: list[tuple[np.ndarray, str]], inputs: int) -> Arrays:
    """One hidden layer. Scaling is folded into it, and classes with no example never win."""
    names = hierarchy.GROUPS[group]
    present = sorted({names.index(kind) for _, kind in samples}) or [0]
    hidden, hidden_bias = np.zeros((inputs, _HIDDEN_UNITS)), np.zeros(_HIDDEN_UNITS)
    output, output_bias = np.zeros((_HIDDEN_UNITS, len(names))), np.full(len(names), -30.0)
    output_bias[present] = 0
    if len(present) > 1:
        features = np.array([sample for sample, _ in samples])
        labels = np.array([names.index(kind) for _, kind in samples])
        largest = np.bincount(labels).max()
        even = np.concatenate([np.resize(np.flatnonzero(labels == i), largest) for i in present])
        mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-6
        net = MLPClassifier((_HIDDEN_UNITS,), "tanh", solver="lbfgs", alpha=1.0, random_state=0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            net.fit((features[even] - mean) / spread, labels[even])
        hidden = net.coefs_[0] / spread[:, None]
        hidden_bias = net.intercepts_[0] - mean @ hidden
        columns = present[-net.coefs_[1].shape[1] :]  # two classes share one output
        output[:, columns], output_bias[columns] = net.coefs_[1], net.intercepts_[1]
    parts = {
        "hidden": hidden,
        "hidden_bias": hidden_bias,
        "output": output,
        "output_bias": output_bias,
    }
    return {f"{group}_{name}": array for name, array in parts.items()}


def _only_kind(regions: list[Region]) -> str | None:
    kinds = {r.kind for r in regions if r.kind in CRACK_KINDS} or {NO_CRACK}
    return kinds.pop() if len(kinds) == 1 else None


def train_hierarchy(
    items: Sequence[Labelled], description: str, progress: Progress = QUIET
) -> Model:
    """The method gives an image one class, so it learns from those that show at most one."""
    classes = _classes(items)
    items = [item for item in items if _only_kind(item.labels)]

    def measure(_: int, picture: np.ndarray) -> tuple[str, np.ndarray, str]:
        return *hierarchy.describe(hierarchy.crack_mask(to_grey(picture))), fingerprint(picture)

    samples: dict[str, list[tuple[np.ndarray, str]]] = {"a": [], "b": []}
    prints = []
    for index, (group, features, mark) in map_images([i.path for i in items], measure, progress):
        prints.append(mark)
        if (kind := _only_kind(items[index].labels)) in hierarchy.GROUPS[group]:
            samples[group].append((features, str(kind)))
    arrays = _perceptron("a", samples["a"], 7) | _perceptron("b", samples["b"], 5)
    return Model("hierarchy", classes, description, prints, arrays)
