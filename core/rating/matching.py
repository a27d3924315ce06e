"""Which roads a drive took: a hidden Markov model after Newson and Krumm (2009), with headings.

A state is an edge and a way along it; one more state stands for being off the network. Costs are
negative log-likelihoods.
"""

import numpy as np

from ..geodesy import runs, step_lengths
from ..progress import Progress
from .drives import Drives
from .graph import Graph, Neighbourhood
from .lines import Lines

_REACH_M = 35
_EDGES = 6
_GPS_ERROR_M = 8.0
_OFF_NETWORK_M = 22
_ON_ROAD_M = 12
# A route is usually longer than the straight step by this much, and this share of the step.
_DETOUR_M, _DETOUR_SHARE = 5.0, 0.15
_HEADING_COST = 1.2
_U_TURN_COST = 5.0
_LEAVING_COST = 9.0
_CHUNK = 150
#: Columns of a table of pieces: two distances driven, the places they fall on, and the way.
FROM_M, TO_M, FROM_PLACE, TO_PLACE, WAY = range(5)


def _worth_matching(drives: Drives, graph: Graph, samples: np.ndarray) -> np.ndarray:
    """Between two far-apart positions on roads, a straight line through a block says nothing."""
    chord, keep = drives.chord[samples], np.ones(len(samples), bool)
    for start, end in runs(chord):
        if chord[start] >= 0 and start > 0 and end < len(samples):
            apart_m = graph.candidates(drives.xy[samples[start - 1 : end + 1]], _REACH_M, 1)[2][
                :, 0
            ]
            keep[start:end] = apart_m[[0, -1]].max() > _OFF_NETWORK_M or apart_m.max() < _ON_ROAD_M
    return samples[keep]


class _Trellis:
    def __init__(self, drives: Drives, graph: Graph, samples: np.ndarray, one_way: bool) -> None:
        self.graph, self.driven_m = graph, drives.samples[samples]
        self.steps_m = step_lengths(drives.xy[samples])
        edges, places, apart_m, tangents = graph.candidates(drives.xy[samples], _REACH_M, _EDGES)
        self.ways = np.repeat([1, -1], _EDGES)
        self.edges, self.places = np.tile(edges, 2), np.tile(places, 2)
        along = np.tile((tangents * drives.tangents(self.driven_m)[:, None]).sum(axis=2), 2)
        costs = np.tile(apart_m / _GPS_ERROR_M, 2) ** 2 / 2 + _HEADING_COST * (
            1 - along * self.ways
        )
        if one_way:
            costs[:, _EDGES:] = np.inf
        off_cost = (_OFF_NETWORK_M / _GPS_ERROR_M) ** 2 / 2
        self.costs = np.column_stack([costs, np.full(len(samples), off_cost)])
        forward = (self.ways > 0).astype(int)
        self.entries, self.exits = (
            graph.nodes[self.edges, 1 - forward],
            graph.nodes[self.edges, forward],
        )
        self.entry_places = graph.spans[self.edges, 1 - forward]
        self.exit_places = graph.spans[self.edges, forward]

    def _neighbourhood(self, first: int, last: int) -> Neighbourhood:
        return self.graph.around(
            self.exits[first : last + 1], 2 * self.steps_m[first:last].max() + 100
        )

    def _moves(self, first: int, last: int) -> np.ndarray:
        """The cost of going from each state to each next one, shape (steps, states, states)."""
        a, b = np.s_[first:last, :, None], np.s_[first + 1 : last + 1, None, :]
        between_m = self._neighbourhood(first, last).lengths_m(self.exits[a], self.entries[b])
        left_m, into_m = (
            np.abs(self.exit_places[a] - self.places[a]),
            np.abs(self.places[b] - self.entry_places[b]),
        )
        same_edge, same_way = self.edges[a] == self.edges[b], self.ways[:, None] == self.ways
        slid_m = (self.places[b] - self.places[a]) * self.ways
        route_m = np.where(
            same_edge, np.where(same_way, slid_m, np.abs(slid_m)), left_m + between_m + into_m
        )
        step_m = self.steps_m[first:last, None, None]
        costs = np.abs(route_m - step_m) / (_DETOUR_M + _DETOUR_SHARE * step_m)
        # Turning back at a node looks like any other route through it, so it is spotted here.
        turned_back = (same_edge & ~same_way) | (~same_edge & (self.entries[a] == self.entries[b]))
        turned_back |= ~same_edge & (self.exits[a] == self.exits[b])
        costs = np.pad(
            costs + _U_TURN_COST * turned_back,
            ((0, 0), (0, 1), (0, 1)),
            constant_values=_LEAVING_COST,
        )
        costs[:, -1, -1] = 0
        return costs

    def _chunks(self) -> list[tuple[int, int]]:
        count = len(self.steps_m)
        return [(first, min(first + _CHUNK, count)) for first in range(0, count, _CHUNK)]

    def best_states(self, progress: Progress) -> np.ndarray:
        total, sources = self.costs[0], np.empty((len(self.steps_m), self.costs.shape[1]), np.int8)
        for first, last in self._chunks():
            progress.check()
            for step, moves in enumerate(self._moves(first, last), first):
                reached = total[:, None] + moves
                sources[step] = reached.argmin(axis=0)
                total = reached.min(axis=0) + self.costs[step + 1]
        states = [int(total.argmin())]
        for source in sources[::-1].tolist():
            states.append(source[states[-1]])
        return np.array(states[::-1])

    def pieces(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pieces of road driven, and for each step whether it was on the network."""
        on = (states[:-1] < len(self.ways)) & (states[1:] < len(self.ways))
        states = np.minimum(states, len(self.ways) - 1)
        at = np.arange(len(states)), states
        edges, places, ways, driven_m = (
            self.edges[at],
            self.places[at],
            self.ways[states],
            self.driven_m,
        )
        plain = on & (edges[:-1] == edges[1:])
        tables = [
            np.column_stack([driven_m[:-1], driven_m[1:], places[:-1], places[1:], ways[1:]])[plain]
        ]
        for first, last in self._chunks():
            crossings = first + np.flatnonzero((on & ~plain)[first:last])
            nearby = None
            for step in crossings.tolist():
                here, there = (step, states[step]), (step + 1, states[step + 1])
                legs: list[tuple] = [(places[step], self.exit_places[here], ways[step])]
                if self.exits[here] != self.entries[there]:
                    nearby = nearby or self._neighbourhood(first, last)
                    route = nearby.route(self.exits[here], self.entries[there])
                    legs += [(*self.graph.spans[edge][::way], way) for edge, way in route]
                table = np.array(
                    [*legs, (self.entry_places[there], places[step + 1], ways[step + 1])]
                )
                shares = np.cumsum([0, *np.abs(table[:, 1] - table[:, 0]) + 1e-6])
                cuts_m = driven_m[step] + shares / shares[-1] * (
                    driven_m[step + 1] - driven_m[step]
                )
                tables.append(np.column_stack([cuts_m[:-1], cuts_m[1:], table]))
        return np.vstack(tables), on


def stretches_of(steps: np.ndarray) -> list[np.ndarray]:
    """The samples of each run of wanted steps. Step i leads from sample i to sample i + 1."""
    return [np.arange(start, end + 1) for start, end in runs(steps) if steps[start]]


def match(
    drives: Drives, steps: np.ndarray, lines: Lines, progress: Progress, one_way: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The pieces of `lines` that the wanted steps drove, and the steps left off the network."""
    tables, left = [np.empty((0, 5))], steps.copy()
    if not lines.roads or not steps.any():
        return tables[0], left
    wanted = np.flatnonzero(steps)
    graph = Graph(lines, drives.xy[wanted], np.where(drives.chord[wanted] < 0, _REACH_M + 10, 200))
    for samples in [] if graph.empty else stretches_of(steps):
        progress.reach(samples[0] / len(steps))
        samples = _worth_matching(drives, graph, samples)
        trellis = _Trellis(drives, graph, samples, one_way)
        table, on = trellis.pieces(trellis.best_states(progress))
        tables.append(table)
        left[samples[0] : samples[-1]] = np.repeat(~on, np.diff(samples))
    return np.vstack(tables), left
