"""Random crack patterns as polylines in metres about the origin: x across the road, y along it."""

import numpy as np
from scipy.spatial import Voronoi

from ...core.defect_classes import BY_LENGTH

Lines = list[np.ndarray]


def wander(
    start: np.ndarray, end: np.ndarray, rng: np.random.Generator, roughness: float = 1.0
) -> np.ndarray:
    """A jagged line between two points, shape (n, 2)."""
    span = end - start
    length = max(float(np.hypot(*span)), 1e-6)
    along = np.linspace(0, 1, max(3, int(length / 0.03)))
    aside = np.zeros_like(along)
    for wavelength_m, amplitude_m in ((0.9, 0.035), (0.25, 0.014), (0.06, 0.005)):
        knots = rng.normal(0, amplitude_m * roughness, int(length / wavelength_m) + 2)
        knots[[0, -1]] = 0
        aside += np.interp(along, np.linspace(0, 1, len(knots)), knots)
    return start + np.outer(along, span) + np.outer(aside, [-span[1], span[0]]) / length


def alligator(size_m: np.ndarray, rng: np.random.Generator) -> Lines:
    piece_m = rng.uniform(0.14, 0.28)
    axes = [np.arange(-side / 2 - piece_m, side / 2 + 2 * piece_m, piece_m) for side in size_m]
    seeds = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    cells = Voronoi(seeds + rng.normal(0, piece_m * 0.3, seeds.shape))
    edges = [cells.vertices[ridge] for ridge in cells.ridge_vertices if min(ridge) >= 0]
    return [wander(a, b, rng) for a, b in edges if (np.abs([a, b]) <= size_m / 2).all()]


def block(size_m: np.ndarray, rng: np.random.Generator) -> Lines:
    piece_m = rng.uniform(0.6, 0.9)
    xs, ys = (
        np.linspace(-side / 2, side / 2, max(3, round(side / piece_m) + 1)) for side in size_m
    )
    nodes = np.stack(np.meshgrid(xs, ys), axis=-1)
    nodes += rng.normal(0, 0.04, nodes.shape)
    rows = [*nodes, *nodes.transpose(1, 0, 2)]
    return [wander(a, b, rng) for row in rows for a, b in zip(row[:-1], row[1:], strict=True)]


def pothole(size_m: np.ndarray, rng: np.random.Generator) -> Lines:
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    radii = np.interp(angles, np.linspace(0, 2 * np.pi, 9), rng.uniform(0.85, 1.1, 9))
    rim = np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None] * size_m / 2
    return [np.vstack([rim, rim[:1]])]


def pattern(kind: str, across_m: float, along_m: float, rng: np.random.Generator) -> Lines:
    size_m = np.array([across_m, along_m], dtype=float)
    if kind == "patch":
        return [np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * size_m / 2]
    if kind in BY_LENGTH:
        return [wander(-size_m / 2, size_m / 2, rng)]
    return {"alligator": alligator, "block": block, "pothole": pothole}[kind](size_m, rng)
