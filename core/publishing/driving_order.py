"""A short way round some places, along the roads."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree, distance

from ..geodesy import LocalPlane
from ..progress import Progress
from ..records import Geometry

_STEP_M = 10.0
# Two lines that cross have points this close together, however they were drawn.
_JOINED_M = 0.75 * _STEP_M
# Further than this, or where no road joins two places, the way is taken to be this much longer
# than the straight line.
_FOLLOWED_M, _DETOUR = 2000.0, 1.4
_AT_ONCE = 32


def _distances_m(
    xy: np.ndarray, roads: Sequence[Geometry], plane: LocalPlane, progress: Progress
) -> np.ndarray:
    straight_m = distance.cdist(xy, xy)
    lines = shapely.get_parts(shapely.transform(np.array(roads, object), plane.to_metres))
    nodes, line = shapely.get_coordinates(shapely.segmentize(lines, _STEP_M), return_index=True)
    tree, along = KDTree(nodes), np.flatnonzero(np.diff(line) == 0)
    pairs = np.vstack([tree.query_pairs(_JOINED_M, output_type="ndarray"), along[:, None] + (0, 1)])
    pairs = np.unique(pairs, axis=0)
    lengths_m = np.linalg.norm(nodes[pairs[:, 0]] - nodes[pairs[:, 1]], axis=1) + 1e-6
    graph = sparse.csr_matrix((lengths_m, pairs.T), (len(nodes),) * 2)
    nearest, rows = tree.query(xy)[1], []
    for first in range(0, len(xy), _AT_ONCE):
        progress.check()
        sources = nearest[first : first + _AT_ONCE]
        rows.append(dijkstra(graph, False, sources, limit=_FOLLOWED_M)[:, nearest])
    driven_m = np.vstack(rows)
    guessed_m = np.maximum(_DETOUR * straight_m, _FOLLOWED_M + straight_m / _FOLLOWED_M)
    return np.where(np.isfinite(driven_m), np.maximum(driven_m, straight_m), guessed_m)


def _nearest_next(apart_m: np.ndarray, first: int) -> np.ndarray:
    order, visited = [first], np.zeros(len(apart_m), bool)
    for _ in range(len(apart_m) - 1):
        visited[order[-1]] = True
        order.append(int(np.where(visited, np.inf, apart_m[order[-1]]).argmin()))
    return np.array(order)


def _untangled(apart_m: np.ndarray, order: np.ndarray, progress: Progress) -> np.ndarray:
    """Turns parts of the way round while that shortens it (2-opt). The first place stays first."""
    shortened = True
    while shortened:
        progress.check()
        shortened = False
        for start in range(1, len(order) - 1):
            before, rest = order[start - 1], order[start:]
            saved_m = apart_m[before, rest[0]] - apart_m[before, rest]
            saved_m[:-1] += apart_m[rest[:-1], rest[1:]] - apart_m[rest[0], rest[1:]]
            if saved_m.max() > 0.01:
                end = start + saved_m.argmax() + 1
                order[start:end], shortened = order[start:end][::-1].copy(), True
    return order


def driving_order(
    lonlat: np.ndarray,
    roads: Sequence[Geometry],
    depot: tuple[float, float] | None,
    progress: Progress,
) -> list[int]:
    """The places' numbers. With no `depot`, the way starts at the most outlying of them."""
    plane = LocalPlane(lonlat)
    xy = plane.to_metres(np.vstack([lonlat, [depot]]) if depot else lonlat)
    apart_m = _distances_m(xy, roads, plane, progress) if roads else distance.cdist(xy, xy)
    apart_m = np.minimum(apart_m, apart_m.T)
    first = len(lonlat) if depot else int(apart_m.sum(axis=1).argmax())
    order = _untangled(apart_m, _nearest_next(apart_m, first), progress).tolist()
    return order[1:] if depot else order
