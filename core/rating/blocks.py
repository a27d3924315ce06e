"""Streets from junction to junction: what engineers manage and councils read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ..geodesy import runs
from ..records import SAME_SURVEY_S, Block, Segment
from ..times import date_or_none
from .graph import junction_places
from .lines import Lines
from .network import TOUCHING_M, RoadLine
from .scoring import LEAST_COVERAGE, Settled, Span, score, tract_of
from .segments import blank_segment, on_one_axis

# Side streets closer together than this are one junction, and a line's overshoot is no block.
_JUNCTION_M = 10.0


def _pieces(lines: Lines, shapes: np.ndarray) -> list[Span]:
    places = np.unique(junction_places(lines, shapes, np.arange(len(shapes))))
    owner, pieces = lines.line_at(places), []
    for first, last in runs(owner):
        road, start = lines.roads[owner[first]], lines.start[owner[first]]
        cuts_m = [0.0]
        for along_m in (places[first:last] - start).round(2).tolist():
            if cuts_m[-1] + _JUNCTION_M <= along_m <= road.length_m - _JUNCTION_M:
                cuts_m.append(along_m)
        pieces += [Span(road, *ends) for ends in zip(cuts_m, [*cuts_m[1:], road.length_m])]
    return pieces


def _alike(before: RoadLine, after: RoadLine) -> bool:
    facts = ("road_id", "rated", "surface", "street", "oneway")
    return all(getattr(before, fact) == getattr(after, fact) for fact in facts)


def blank_block(spans: Sequence[Span], shape: shapely.Geometry = None) -> Block:
    road, length_m = spans[0].line, sum(span.end_m - span.start_m for span in spans)
    block = Block(**vars(blank_segment(spans[0], shape)), street=road.street, oneway=road.oneway)
    block.length_m = round(length_m, 2)
    block.to_m = blank_segment(spans[-1], None).to_m
    if known := [span for span in spans if span.line.width_m]:
        lengths_m = [span.end_m - span.start_m for span in known]
        widths_m = [span.line.width_m or 0 for span in known]
        block.width_m = round(float(np.average(widths_m, weights=lengths_m)), 2)
    return block


def cut_blocks(roads: Sequence[RoadLine]) -> list[tuple[Block, list[Span]]]:
    """A block runs on from one line to the next where they share a `road_id` and nothing joins."""
    if not roads:
        return []
    lines = on_one_axis(roads)
    shapes = shapely.linestrings(lines.xy, indices=lines.owner)
    pieces, tree = _pieces(lines, shapes), shapely.STRtree(shapes)
    start_of = {road.line_id: start for road, start in zip(roads, lines.start)}
    starts, ends = np.array(
        [start_of[p.line.line_id] + np.array([p.start_m, p.end_m]) for p in pieces]
    ).T
    geometries = lines.cut(starts, ends)
    heads, tails = (shapely.points(lines.xy_at(places)) for places in (starts, ends))
    meeting_at_tail = np.bincount(tree.query(tails, "dwithin", TOUCHING_M)[0])
    runs_on = (meeting_at_tail[:-1] == 2) & shapely.dwithin(tails[:-1], heads[1:], TOUCHING_M)
    members = [[0]]
    for index, (before, after) in enumerate(zip(pieces, pieces[1:]), 1):
        if runs_on[index - 1] and before.line is not after.line and _alike(before.line, after.line):
            members[-1].append(index)
        else:
            members.append([index])

    def cross_streets(point: shapely.Geometry, own: str | None) -> str | None:
        names = {roads[index].street for index in tree.query(point, "dwithin", _JUNCTION_M)}
        return " / ".join(sorted(name for name in names if name and name != own)) or None

    blocks = []
    numbers: Counter[str] = Counter()
    for indices in members:
        spans = [pieces[index] for index in indices]
        block = blank_block(spans, shapely.LineString(shapely.get_coordinates(geometries[indices])))
        numbers[block.road_id] += 1
        block.block_id = f"{block.road_id}/{numbers[block.road_id]}"
        block.from_street = cross_streets(heads[indices[0]], block.street)
        block.to_street = cross_streets(tails[indices[-1]], block.street)
        blocks.append((block, spans))
    return blocks


def _filmed_s(times_s: np.ndarray) -> float:
    """Since when enough of a direction has been seen for it to be rated."""
    newest_first = -np.sort(-times_s)
    return float(newest_first[int(np.ceil(LEAST_COVERAGE * len(times_s))) - 1])


def score_block(spans: Sequence[Span], settled: Settled) -> tuple[Block, list[Segment]]:
    """The block as it is now, and as each survey that rated it found it, oldest first."""
    block, tract = blank_block(spans), tract_of(spans, settled)
    blank = replace(block)
    score(block, tract)
    block.filmed_forward = date_or_none(_filmed_s(tract.seen.forward_s))
    block.filmed_backward = date_or_none(_filmed_s(tract.seen.backward_s))
    sections = [settled[key] for span in spans for key in span.sections() if key in settled]
    times_s = [visit.time_s for section, _ in sections for visit in section.visits]
    starts_s = [np.inf]
    for time_s in sorted(filter(np.isfinite, times_s), reverse=True):
        if time_s < starts_s[-1]:
            starts_s.append(time_s - SAME_SURVEY_S)
    changed = any(f.surveyed_count != f.crack.counted for _, found in sections for f in found)
    surveys: list[Segment] = []
    for period in zip(starts_s[1:], starts_s):
        surveys.insert(0, replace(blank if changed or len(starts_s) > 2 else block))
        if changed or len(starts_s) > 2:
            score(surveys[0], tract_of(spans, settled, period))
    return block, [survey for survey in surveys if survey.pci_est is not None]
