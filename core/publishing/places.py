"""Which defects lie on which piece of road, and what a piece of road is called."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely

from ..geodesy import METRES_PER_DEGREE
from ..language import tr
from ..planning.results import Job
from ..records import Crack, Segment, gravity
from ..units import units

# A defect lies this near to the line of the road that it was counted on, whatever the GPS error.
_NEAR_DEG = 40 / METRES_PER_DEGREE
_ON_IT_DEG = 10 / METRES_PER_DEGREE


def street_of(piece: Segment | Job) -> str:
    return getattr(piece, "street", None) or piece.road_id


def extent_of(piece: Segment | Job) -> str:
    """By its cross streets, or else its chainage."""
    start, end = (getattr(piece, name, None) for name in ("from_street", "to_street"))
    if start and end:
        return tr("{start} to {end}", start=start, end=end)
    length = units().length
    return f"{length.of(piece.from_m, 0):,}–{length.text(piece.to_m, 0)}"


def defects_on(
    pieces: Sequence[Segment] | Sequence[Job], cracks: Sequence[Crack]
) -> list[list[Crack]]:
    """For each piece. By road and chainage; by place, if they were rated against other roads."""
    points = shapely.points(np.reshape([(crack.lon, crack.lat) for crack in cracks], (-1, 2)))
    tree, owners = shapely.STRtree([piece.line for piece in pieces]), {}
    for number, index in tree.query(points, "dwithin", _NEAR_DEG).T.tolist():
        crack, piece = cracks[number], pieces[index]
        chainage_m = -1 if crack.chainage_m is None else crack.chainage_m
        if crack.road_id == piece.road_id and piece.from_m - 0.1 <= chainage_m <= piece.to_m + 0.1:
            owners[number] = index
    nearest = dict(tree.query_nearest(points, _ON_IT_DEG, all_matches=False).T.tolist())
    found: list[list[Crack]] = [[] for _ in pieces]
    for number, index in sorted((owners if 2 * len(owners) >= len(nearest) else nearest).items()):
        found[index].append(cracks[number])
    return found


def gravest_first(cracks: Sequence[Crack]) -> list[Crack]:
    return sorted(cracks, key=lambda crack: -gravity(crack.kind, crack.length_m, crack.area_m2))
