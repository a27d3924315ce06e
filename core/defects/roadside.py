"""Which road a defect is on, when only its point is known."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely

from ..geodesy import LocalPlane, right_of
from ..records import Crack, Geometry, Segment

FARTHEST_FROM_ROAD_M = 25


def nearest_of(
    lines: Sequence[Geometry], lon: float, lat: float
) -> tuple[int, float, float] | None:
    """The first line that is nearest, and how far along and how far right of it the place lies."""
    plane, origin = LocalPlane(np.array([[lon, lat]])), shapely.Point(0, 0)
    flat = shapely.transform(np.array(lines, object), plane.to_metres)
    apart_m = shapely.distance(flat, origin)
    if apart_m.min(initial=np.inf) > FARTHEST_FROM_ROAD_M:
        return None
    line = flat[apart_m.argmin()]
    along_m = line.project(origin)
    behind, ahead = shapely.get_coordinates(
        [line.interpolate(max(along_m + m, 0)) for m in (-1, 1)]
    )
    direction = (ahead - behind) / (np.hypot(*(ahead - behind)) + 1e-9)
    return int(apart_m.argmin()), along_m, float(right_of(direction[None], -behind[None])[0])


def put_on_road(crack: Crack, segments: Sequence[Segment]) -> None:
    """Fills in its road, chainage and side."""
    if nearest := nearest_of([segment.line for segment in segments], crack.lon, crack.lat):
        index, along_m, right_m = nearest
        crack.road_id, crack.side = segments[index].road_id, "right" if right_m >= 0 else "left"
        crack.chainage_m = round(segments[index].from_m + along_m, 1)
