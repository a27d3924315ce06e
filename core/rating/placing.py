"""Every metre driven, put on a road: the user's if one fits, else one drawn along the drive."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ..geodesy import counting_up, lengths_m, runs
from ..progress import Progress
from .drives import Drives
from .lines import Lines
from .matching import FROM_M, FROM_PLACE, TO_M, TO_PLACE, WAY, match, stretches_of
from .network import RoadLine

_CELL_M = 8
_SECTORS = 12
# A step is no repeat of the ones just before it.
_LAG_SAMPLES = 12
_SHORTEST_REPEAT, _SHORTEST_NEW_RUN = 5, 3
_NEIGHBOURS = list(product((-1, 0, 1), repeat=3))


_GIVEN_NETWORKS = 2


@dataclass(frozen=True)
class Placement:
    """`networks[0]` holds the user's roads, and `networks[1]` what earlier drives drew."""

    networks: list[Lines]
    pieces: np.ndarray

    @property
    def drawn(self) -> list[RoadLine]:
        """The lines that these drives drew where they found none."""
        return [road for lines in self.networks[_GIVEN_NETWORKS:] for road in lines.roads]

    @property
    def off_road(self) -> bool:
        """Whether any of the driving was away from the user's roads."""
        return bool((self.pieces[:, FROM_PLACE] >= self.networks[0].end - 0.5).any())

    @cached_property
    def lines(self) -> Lines:
        """All the networks as one, on the same axis."""
        roads = [road for lines in self.networks for road in lines.roads]
        return Lines(roads, self.networks[0].plane)

    def place(self, driven_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The axis place and the way of travel at each distance driven."""
        piece = self.pieces[np.maximum(self.pieces[:, FROM_M].searchsorted(driven_m + 1e-6) - 1, 0)]
        share = (driven_m - piece[:, FROM_M]) / (piece[:, TO_M] - piece[:, FROM_M] + 1e-9)
        span = piece[:, TO_PLACE] - piece[:, FROM_PLACE]
        return piece[:, FROM_PLACE] + np.clip(share, 1e-6, 1 - 1e-6) * span, piece[:, WAY]

    def cells(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For every whole metre of the axis, each time it was driven: it, the way, the distance."""
        ends = np.sort(self.pieces[:, [FROM_PLACE, TO_PLACE]], axis=1)
        first, after = np.ceil(ends - 0.5).astype(int).T
        owner, rank = counting_up(after - first)
        cells = first[owner] + rank
        from_m, to_m, from_place, to_place, way = self.pieces.T
        pace = (to_m - from_m) / np.where(to_place == from_place, 1, to_place - from_place)
        return (
            cells,
            way[owner] > 0,
            from_m[owner] + (cells + 0.5 - from_place[owner]) * pace[owner],
        )


def _repeats(drives: Drives, steps: np.ndarray) -> np.ndarray:
    """Which of the steps retrace an earlier one, going the same way."""
    wanted = np.flatnonzero(steps)
    ahead = drives.tangents(drives.samples[wanted])
    sectors = np.floor(np.arctan2(ahead[:, 1], ahead[:, 0]) / (2 * np.pi) * _SECTORS)
    keys = np.column_stack([drives.xy[wanted] // _CELL_M, sectors % _SECTORS]).astype(int).tolist()
    first_seen: dict[tuple[int, int, int], int] = {}
    repeats = np.zeros_like(steps)
    for step, (x, y, sector) in zip(wanted.tolist(), keys):
        earlier = first_seen.get((x, y, sector), step)
        repeats[step] = earlier < step - _LAG_SAMPLES or drives.drive[earlier] != drives.drive[step]
        for dx, dy, turn in [] if repeats[step] else _NEIGHBOURS:
            first_seen.setdefault((x + dx, y + dy, (sector + turn) % _SECTORS), step)
    # Brief likeness is a crossing or a merge, and brief unlikeness is GPS noise.
    for repeated, shortest in ((False, _SHORTEST_NEW_RUN), (True, _SHORTEST_REPEAT)):
        for start, end in runs(repeats):
            hemmed_in = start > 0 and end < len(steps) and steps[start - 1 : end + 1].all()
            if repeats[start] == repeated and end - start < shortest and hemmed_in:
                repeats[start:end] = not repeated
    return repeats


def _draw(
    drives: Drives, steps: np.ndarray, before: list[Lines], name: str
) -> tuple[Lines, np.ndarray]:
    spans_m = np.array([drives.samples[run[[0, -1]]] for run in stretches_of(steps)])
    shapes = [drives.line(*span_m) for span_m in spans_m.tolist()]
    first = 1 + sum(len(lines.roads) for lines in before[_GIVEN_NETWORKS:])
    roads = [
        RoadLine(
            line=shape, line_id=f"{name}{number}", road_id=f"{name}{number}", length_m=length_m
        )
        for number, (shape, length_m) in enumerate(zip(shapes, lengths_m(shapes)), first)
    ]
    lines = Lines(roads, drives.plane, before[-1].end)
    ends = [lines.start, lines.start + lines.length_m, np.ones(len(roads))]
    return lines, np.column_stack([spans_m, *ends])


def place_drives(
    drives: Drives,
    roads: Sequence[RoadLine],
    drawn_before: Sequence[RoadLine],
    name: str,
    progress: Progress,
) -> Placement:
    """A line that has to be drawn is called `name` and a number."""
    own = Lines(roads, drives.plane)
    networks = [own, Lines(drawn_before, drives.plane, own.end)]
    on_roads, left = match(drives, np.diff(drives.drive) == 0, own, progress)
    on_drawn, left = match(drives, left, networks[1], progress.part(1, 1), one_way=True)
    tables = [on_roads, on_drawn]
    if left.any():
        repeats = _repeats(drives, left)
        lines, table = _draw(drives, left & ~repeats, networks, name)
        retraced, left = match(drives, repeats, lines, progress.part(1, 1), one_way=True)
        networks.append(lines)
        tables += [table, retraced]
    if left.any():
        lines, table = _draw(drives, left, networks, name)
        networks.append(lines)
        tables.append(table)
    pieces = np.vstack(tables)
    return Placement(networks, pieces[np.argsort(pieces[:, FROM_M], kind="stable")])
