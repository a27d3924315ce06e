"""Scaling, PCA and one RBF support vector machine per class, kept as plain arrays."""

import numpy as np

Arrays = dict[str, np.ndarray]


def fit_machines(
    name: str, features: np.ndarray, labels: np.ndarray, components: int, c: float, gamma: float
) -> Arrays:
    """`labels` (n, classes) says which samples hold each class. `gamma` is per unit of variance."""
    from sklearn.decomposition import PCA
    from sklearn.svm import SVC

    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    pca = PCA(min(components, *features.shape), random_state=0).fit((features - mean) / spread)
    projection = (pca.components_ / spread).T
    # Half whitening: the first components are mostly the surface, the later ones the cracks.
    projection /= (pca.explained_variance_ + 1e-3 * pca.explained_variance_[0] + 1e-9) ** 0.25
    projection *= np.sqrt(gamma / (((features - mean) @ projection).var(axis=0).sum() + 1e-9))
    reduced = (features - mean) @ projection
    weights, bias = np.zeros(labels.shape), np.where(labels[0], 1.0, -1.0)
    for column, wanted in enumerate(labels.T):
        if 0 < wanted.sum() < len(wanted):
            machine = SVC(C=c, gamma=1.0, class_weight="balanced").fit(reduced, wanted)
            weights[machine.support_, column], bias[column] = (
                machine.dual_coef_[0],
                machine.intercept_[0],
            )
    used = weights.any(axis=1)
    parts = {
        "mean": mean,
        "projection": projection,
        "vectors": reduced[used],
        "weights": weights[used],
        "bias": bias,
    }
    return {f"{name}_{part}": array.astype(np.float32) for part, array in parts.items()}


def margins(name: str, arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """Each machine's decision value, positive for its class, shape (n, classes)."""
    reduced = (features - arrays[f"{name}_mean"]) @ arrays[f"{name}_projection"]
    vectors = arrays[f"{name}_vectors"]
    closeness = reduced @ (2 * vectors.T)
    closeness -= (reduced**2).sum(axis=1)[:, None]
    closeness -= (vectors**2).sum(axis=1)
    return np.exp(closeness, out=closeness) @ arrays[f"{name}_weights"] + arrays[f"{name}_bias"]
