"""Which defects and jobs lie on which piece of road, and what a piece of road is called."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ..geodesy import METRES_PER_DEGREE
from ..language import tr
from ..planning.results import Job
from ..records import Crack, Segment, gravity
from ..units import units

# A defect lies this near to the line of the road that it was counted on, whatever the GPS error.
_NEAR_DEG = 40 / METRES_PER_DEGREE
#: With nothing but its place to go by, a thing is on a road if it is this near to its line.
ON_IT_DEG = 10 / METRES_PER_DEGREE
# A job was planned on the road's own line, or on one drawn nearly as it is.
_SAME_LINE_DEG = 2 / METRES_PER_DEGREE


def street_of(piece: Segment | Job) -> str:
    return getattr(piece, "street", None) or piece.road_id


def extent_of(piece: Segment | Job) -> str:
    """By its cross streets, or else its chainage."""
    start, end = (getattr(piece, name, None) for name in ("from_street", "to_street"))
    if start and end:
        return tr("{start} to {end}", start=start, end=end)
    length = units().length
    return f"{length.of(piece.from_m, 0):,}–{length.text(piece.to_m, 0)}"


def _points(cracks: Sequence[Crack]) -> np.ndarray:
    return shapely.points(np.reshape([(crack.lon, crack.lat) for crack in cracks], (-1, 2)))


def _tree(pieces: Sequence[Segment] | Sequence[Job]) -> shapely.STRtree:
    return shapely.STRtree([piece.line for piece in pieces])


def _owners(pieces: Sequence[Segment] | Sequence[Job], cracks: Sequence[Crack]) -> dict[int, int]:
    """Each defect's piece, by road and chainage. Of two that share both, the nearer."""
    points, tree = _points(cracks), _tree(pieces)
    pairs, owners = tree.query(points, "dwithin", _NEAR_DEG), {}
    apart = shapely.distance(points[pairs[0]], tree.geometries[pairs[1]])
    for number, index in pairs.T[np.argsort(-apart, kind="stable")].tolist():
        crack, piece = cracks[number], pieces[index]
        chainage_m = -1 if crack.chainage_m is None else crack.chainage_m
        if crack.road_id == piece.road_id and piece.from_m - 0.1 <= chainage_m <= piece.to_m + 0.1:
            owners[number] = index
    return owners


def put_on_roads(roads: Sequence[Segment] | Sequence[Job], cracks: Sequence[Crack]) -> list[Crack]:
    """Defects that were rated against other roads, or none, go on the nearest of these.

    It takes all of a network's roads to tell: a few may have only a side street's defects near.
    """
    points = _points(cracks)
    nearest = dict(_tree(roads).query_nearest(points, ON_IT_DEG, all_matches=False).T.tolist())
    same_roads, placed = 2 * len(_owners(roads, cracks)) >= len(nearest), list(cracks)
    for number, index in nearest.items():
        if not (same_roads and cracks[number].road_id):
            road = roads[index]
            along = road.line.project(points[number], normalized=True)
            chainage_m = road.from_m + along * (road.to_m - road.from_m)
            placed[number] = replace(cracks[number], road_id=road.road_id, chainage_m=chainage_m)
    return placed


def defects_on(
    pieces: Sequence[Segment] | Sequence[Job], cracks: Sequence[Crack]
) -> list[list[Crack]]:
    """For each piece, by road and chainage."""
    found: list[list[Crack]] = [[] for _ in pieces]
    for number, index in sorted(_owners(pieces, cracks).items()):
        found[index].append(cracks[number])
    return found


def any_on(pieces: Sequence[Segment], jobs: Sequence[Job]) -> bool:
    return bool(_tree(pieces).query([job.line for job in jobs], "dwithin", ON_IT_DEG).size)


def _shared_m(piece: Segment, job: Job, beside_m: float) -> float:
    """How far they run together. Names and chainages repeat, so their lines must agree."""
    shared_m = shorter_m = min(job.length_m, piece.length_m)
    if piece.road_id == job.road_id:
        shared_m = min(job.to_m, piece.to_m) - max(job.from_m, piece.from_m)
    return shared_m if 1 < min(shared_m, shorter_m) < 2 * beside_m else 0


def jobs_on(pieces: Sequence[Segment], jobs: Sequence[Job]) -> list[list[Job]]:
    """For each piece, its part of each job, with that part's cost and quantity."""
    found: list[list[Job]] = [[] for _ in pieces]
    unplaced = [job.potholes or 0 for job in jobs]
    lines, tree = np.array([job.line for job in jobs], object), _tree(pieces)
    pairs = tree.query(lines, "dwithin", _SAME_LINE_DEG)
    bands = shapely.buffer(tree.geometries, _SAME_LINE_DEG, cap_style="flat")
    beside_deg = shapely.length(shapely.intersection(lines[pairs[0]], bands[pairs[1]]))
    for number, index, degrees in sorted(zip(*pairs.tolist(), beside_deg.tolist())):
        job, piece = jobs[number], pieces[index]
        if not (shared_m := _shared_m(piece, job, degrees * METRES_PER_DEGREE)):
            continue
        potholes = min(piece.n_pothole, unplaced[number])
        unplaced[number] -= potholes
        whole_m = max(job.to_m - job.from_m, shared_m)
        share = potholes / job.potholes if job.potholes else shared_m / whole_m
        extent = job if piece.road_id == job.road_id else piece
        part = replace(
            job,
            road_id=piece.road_id,
            from_m=max(extent.from_m, piece.from_m),
            to_m=min(extent.to_m, piece.to_m),
            cost=share * job.cost,
            treated_m2=job.treated_m2 and share * job.treated_m2,
            crack_m=job.crack_m and share * job.crack_m,
            potholes=potholes or None,
        )
        found[index] += [part] if share else []
    return found


def gravest_first(cracks: Sequence[Crack]) -> list[Crack]:
    return sorted(cracks, key=lambda crack: -gravity(crack.kind, crack.length_m, crack.area_m2))
