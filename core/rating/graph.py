"""The roads near some points as a graph, split wherever lines meet or cross."""

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from ..geodesy import counting_up, running_total, step_lengths
from .lines import Lines
from .network import TOUCHING_M

# Long edges are cut too, so that both arms of a hairpin bend can be candidates.
_LONGEST_EDGE_M = 60


def junction_places(lines: Lines, shapes: np.ndarray, near: np.ndarray) -> np.ndarray:
    """Axis places where the near lines end, or touch or cross another."""
    tree = shapely.STRtree(shapes[near])
    first, second = tree.query(shapes[near], predicate="intersects")
    crossing = first < second
    crossings = shapely.intersection(shapes[near[first[crossing]]], shapes[near[second[crossing]]])
    ends = np.concatenate([lines.start[near], lines.start[near] + lines.length_m[near]])
    spots = np.vstack([shapely.get_coordinates(crossings), lines.xy_at(ends)])
    points = shapely.points(np.unique(spots.round(2), axis=0))
    point, line = tree.query(points, predicate="dwithin", distance=TOUCHING_M)
    line = near[line]
    flat_m = running_total(
        step_lengths(lines.xy) * (np.diff(lines.owner) == 0) + np.diff(lines.owner)
    )
    along_m = shapely.line_locate_point(shapes[line], points[point])
    places = np.interp(flat_m[np.searchsorted(lines.owner, line)] + along_m, flat_m, lines.vertices)
    from_end_m = np.minimum(along_m, shapely.length(shapes[line]) - along_m)
    return np.concatenate([ends, places[from_end_m > TOUCHING_M / 2]])


class Graph:
    """Edge i runs along the axis from `spans[i, 0]` to `spans[i, 1]`, between `nodes[i]`."""

    def __init__(self, lines: Lines, xy: np.ndarray, reach_m: np.ndarray) -> None:
        self.lines = lines
        shapes = shapely.linestrings(lines.xy, indices=lines.owner)
        boxes = shapely.box(*(xy - reach_m[:, None]).T, *(xy + reach_m[:, None]).T)
        near = np.unique(shapely.STRtree(shapes).query(boxes)[1])
        self.empty = not len(near)
        if self.empty:
            return
        joints = np.unique(junction_places(lines, shapes, near))
        pieces = np.ceil(lines.length_m[near] / _LONGEST_EDGE_M).astype(int)
        owner, rank = counting_up(pieces - 1)
        extra = lines.start[near][owner] + (rank + 1) * (lines.length_m[near] / pieces)[owner]
        places = np.union1d(joints, extra)
        self._node_xy = lines.xy_at(places)
        pairs = KDTree(self._node_xy).query_pairs(1.2 * TOUCHING_M, output_type="ndarray")
        same = sparse.coo_matrix((np.ones(len(pairs)), pairs.T), (len(places),) * 2)
        count, node = connected_components(same, directed=False)
        edges = np.flatnonzero(np.diff(lines.line_at(places)) == 0)
        self.spans = np.column_stack([places[edges], places[edges + 1]])
        self.nodes = np.column_stack([node[edges], node[edges + 1]])
        self._node_tree = KDTree(self._node_xy[np.unique(node, return_index=True)[1]])
        self._link(count)
        self._index_straights(places, near)

    def _link(self, count: int) -> None:
        lengths = np.diff(self.spans)[:, 0]
        self._shortest: dict[tuple[int, int], tuple[int, int]] = {}
        for edge in np.argsort(-lengths).tolist():
            start, end = self.nodes[edge].tolist()
            self._shortest[start, end], self._shortest[end, start] = (edge, 1), (edge, -1)
        weights = lengths[[edge for edge, _ in self._shortest.values()]] + 1e-6
        self._matrix = sparse.csr_matrix(
            (weights, np.array(list(self._shortest)).T), (count, count)
        )

    def _index_straights(self, places: np.ndarray, near: np.ndarray) -> None:
        corners = np.union1d(places, self.lines.vertices[np.isin(self.lines.owner, near)])
        keep = (np.diff(self.lines.line_at(corners)) == 0) & (np.diff(corners) > 1e-3)
        self._straights = np.column_stack([corners[:-1], corners[1:]])[keep]
        self._edge = np.searchsorted(self.spans[:, 0], self._straights.mean(axis=1)) - 1
        self._ends = np.stack([self.lines.xy_at(side) for side in self._straights.T], axis=1)
        self._tree = shapely.STRtree(shapely.linestrings(self._ends))

    def candidates(self, xy: np.ndarray, reach_m: float, most: int) -> tuple[np.ndarray, ...]:
        """Each point's nearest edges: number, axis place, distance (infinite if none), tangent."""
        point, straight = self._tree.query(shapely.box(*(xy - reach_m).T, *(xy + reach_m).T))
        start, span = self._ends[straight, 0], np.diff(self._ends[straight], axis=1)[:, 0]
        length = np.linalg.norm(span, axis=1) + 1e-9
        share = np.clip(((xy[point] - start) * span).sum(axis=1) / length**2, 0, 1)
        apart = np.linalg.norm(start + share[:, None] * span - xy[point], axis=1)
        order = np.lexsort((apart, point))
        order = order[apart[order] <= reach_m]
        keys = point[order] * len(self.spans) + self._edge[straight[order]]
        order = order[np.sort(np.unique(keys, return_index=True)[1])]
        rank = np.arange(len(order)) - np.searchsorted(point[order], point[order])
        order, at = order[rank < most], (point[order[rank < most]], rank[rank < most])
        edges, places = np.zeros((len(xy), most), int), np.zeros((len(xy), most))
        distances, tangents = np.full((len(xy), most), np.inf), np.zeros((len(xy), most, 2))
        low, high = self._straights[straight[order]].T
        edges[at], places[at] = self._edge[straight[order]], low + share[order] * (high - low)
        distances[at], tangents[at] = apart[order], span[order] / length[order, None]
        return edges, places, distances, tangents

    def around(self, nodes: np.ndarray, limit_m: float) -> "Neighbourhood":
        nodes = np.unique(nodes)
        nearby = self._node_tree.query_ball_point(self._node_tree.data[nodes], limit_m / 2)
        members = np.unique(np.concatenate(nearby))
        local = self._matrix[members][:, members]
        lengths, previous = dijkstra(local, limit=limit_m, return_predecessors=True)
        return Neighbourhood(members, lengths, previous, self)

    def edge_between(self, start: int, end: int) -> tuple[int, int]:
        return self._shortest[start, end]


class Neighbourhood:
    """Shortest routes among a few of a graph's nodes."""

    def __init__(
        self, members: np.ndarray, lengths: np.ndarray, previous: np.ndarray, graph: Graph
    ) -> None:
        self._members, self._lengths, self._previous, self._graph = (
            members,
            lengths,
            previous,
            graph,
        )

    def lengths_m(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return self._lengths[self._members.searchsorted(starts), self._members.searchsorted(ends)]

    def route(self, start: int, end: int) -> list[tuple[int, int]]:
        """Edges in order, each with 1 or -1 for the way it is driven."""
        first, here = self._members.searchsorted([start, end]).tolist()
        edges = []
        while here != first:
            before = self._previous[first, here]
            edges.append(self._graph.edge_between(self._members[before], self._members[here]))
            here = before
        return edges[::-1]
