"""Perceptrons with one hidden layer, kept as plain arrays."""

import warnings
from typing import Any

import numpy as np
from scipy.special import softmax

from .svm import Arrays

_NEVER = -30.0


def fit_perceptron(
    name: str, features: np.ndarray, labels: np.ndarray, classes: int, units: int, **options: Any
) -> Arrays:
    """`options` are scikit-learn's. Scaling is folded in, and classes with no example never win."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    present = np.unique(labels).tolist() or [0]
    hidden, hidden_bias = np.zeros((features.shape[1], units)), np.zeros(units)
    output, output_bias = np.zeros((units, classes)), np.full(classes, _NEVER)
    output_bias[present] = 0
    if len(present) > 1:
        mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
        net = MLPClassifier((units,), "tanh", random_state=0, **options)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            net.fit((features - mean) / spread, labels)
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
    return {f"{name}_{part}": array.astype(np.float32) for part, array in parts.items()}


def perceive(arrays: Arrays, name: str, features: np.ndarray) -> np.ndarray:
    """The probability of each class."""
    hidden = np.tanh(features @ arrays[f"{name}_hidden"] + arrays[f"{name}_hidden_bias"])
    return softmax(hidden @ arrays[f"{name}_output"] + arrays[f"{name}_output_bias"], axis=-1)
