"""Cutting roads into segments."""

from collections.abc import Sequence

import numpy as np
import shapely

from ..errors import InputError
from ..geodesy import LocalPlane, counting_up
from ..language import tr
from ..records import ASPHALT, Segment
from .lines import Lines
from .network import RoadLine
from .scoring import Span

MOST_SEGMENTS = 2_000_000
_SLIVER_M = 1.0


def check_segment_count(roads: Sequence[RoadLine], length_m: float) -> None:
    if sum(road.length_m for road in roads) > MOST_SEGMENTS * length_m:
        raise InputError(
            tr(
                "That makes over {limit:,} segments. Select fewer roads, or use longer segments.",
                limit=MOST_SEGMENTS,
            )
        )


def on_one_axis(roads: Sequence[RoadLine]) -> Lines:
    return Lines(roads, LocalPlane(shapely.get_coordinates([road.line for road in roads])))


def blank_segment(span: Span, shape: shapely.Geometry) -> Segment:
    road = span.line
    return Segment(
        line=shape,
        road=road.road,
        road_id=road.road_id,
        from_m=round(road.chainage_m + span.start_m, 2),
        to_m=round(road.chainage_m + span.end_m, 2),
        length_m=round(span.end_m - span.start_m, 2),
        width_m=road.width_m,
        surface=road.surface,
        condition="unsurveyed" if road.rated and road.surface in (None, ASPHALT) else "excluded",
    )


def cut_segments(roads: Sequence[RoadLine], length_m: float) -> list[tuple[Segment, Span]]:
    """Each line is cut from its start, so that the boundaries are the same in every survey."""
    if not roads:
        return []
    lines, whole_m = on_one_axis(roads), np.array([road.length_m for road in roads])
    counts = np.maximum(1, np.ceil((whole_m - _SLIVER_M) / length_m)).astype(int)
    line, rank = counting_up(counts)
    from_m = rank * float(length_m)
    to_m = np.where(rank == counts[line] - 1, whole_m[line], from_m + length_m)
    shapes = lines.cut(lines.start[line] + from_m, lines.start[line] + to_m)
    spans = [
        Span(roads[i], *ends) for i, *ends in zip(line.tolist(), from_m.tolist(), to_m.tolist())
    ]
    return [(blank_segment(span, shape), span) for span, shape in zip(spans, shapes)]
