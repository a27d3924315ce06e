"""Joining pieces of one road that follow on from each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from ..records import Segment
from .effects import Effects
from .lots import FREE, Lots
from .results import Job

LONGEST_JOB_M = 500
# Pieces further apart than this in PCI would not want the same work in later years.
_ALIKE_PCI = 10


def _continues(before: Segment | Job, after: Segment | Job) -> bool:
    if abs(before.to_m - after.from_m) > 0.05:
        return False
    return before.line is None or before.line.distance(after.line) < 1e-5


def runs_of(
    pieces: Sequence[Segment] | Sequence[Job], may_join: Callable[[list[int], int], bool]
) -> list[list[int]]:
    """The pieces' numbers, in runs of up to `LONGEST_JOB_M` along their roads."""
    runs: list[list[int]] = []
    # By where they end, since roads that share a name may share chainages too.
    growing: dict[tuple[str, int], list[list[int]]] = defaultdict(list)
    for index in sorted(range(len(pieces)), key=lambda i: (pieces[i].road_id, pieces[i].from_m)):
        piece = pieces[index]
        for run in growing[piece.road_id, round(piece.from_m)]:
            fits = piece.to_m - pieces[run[0]].from_m <= LONGEST_JOB_M + 1
            if fits and may_join(run, index) and _continues(pieces[run[-1]], piece):
                break
        else:
            runs.append(run := [])
        run.append(index)
        growing[piece.road_id, round(piece.to_m)].append(run)
    return runs


def lettable_runs(segments: Sequence[Segment], effects: Effects, years: int) -> list[list[int]]:
    """A segment whose next job would be too small joins neighbours that need the same.

    This takes no account of the budget, so more money never leaves fewer choices.
    """
    lots, start = effects.lots, effects.start()
    suits = np.zeros(lots.allowed.shape, bool)
    cheapest = np.full(len(lots), np.inf)
    for year in range(years):
        unserved = np.flatnonzero(np.isinf(cheapest))
        for offer in effects.offers(start[unserved], year):
            lot = unserved[offer.which]
            suits[lot, offer.treatment] = True
            cost = offer.cents / 100 / effects.policy.price_level(year)
            cheapest[lot] = np.minimum(cheapest[lot], cost)
    kinds = [row.tobytes() for row in np.column_stack([lots.likeness(), suits])]
    costs, pcis = cheapest.tolist(), lots.pci.tolist()

    def may_join(run: list[int], index: int) -> bool:
        smaller = min(costs[index], sum(costs[member] for member in run))
        alike = kinds[index] == kinds[run[0]] and abs(pcis[index] - pcis[run[0]]) <= _ALIKE_PCI
        return alike and smaller < effects.policy.least_job

    return runs_of(segments, may_join)


def twins(firsts: Sequence[Segment], lots: Lots) -> list[list[int]]:
    """Lots of one road that differ in nothing, whose jobs are better side by side than scattered.

    `firsts` are the lots' first segments.
    """
    alike = defaultdict(list)
    for lot, row in enumerate(np.column_stack(list(vars(lots).values()))):
        if lots.forced_year[lot] == FREE:
            alike[firsts[lot].road_id, row.tobytes()].append(lot)
    return [some for some in alike.values() if len(some) > 1]
