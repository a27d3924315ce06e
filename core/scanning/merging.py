"""From sightings in many frames to one defect each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet

from ..defect_classes import LINEAR, PATTERNED, family
from ..progress import QUIET, Progress
from .outlines import axis_of, centre_line, line_length_m
from .sightings import SAME_PLACE_M, Sighting, apart_m

LONGEST_PIECE_M = 10.0
_SHORTEST_CRACK_M = 0.3
_SMALLEST_POTHOLE_M = 0.15
# Between frames, bounce and speed errors move a defect along the road more than across it.
_TOLERANCE_M = np.array([0.45, 1.1])
# A survey looks at far more sound road than a set of stills does, so its bar is higher.
_AGREEMENT = 1.3
_SURE_ALONE = 0.45


@dataclass
class Defect:
    kind: str
    offset_m: float
    distance_m: float
    count: int
    frames: int
    confidence: float
    length_m: float | None
    area_m2: float | None
    width_mm: float | None
    best: Sighting
    shape: shapely.Geometry


def _links(sightings: list[Sighting], progress: Progress) -> list[tuple[float, int, int]]:
    boxes = shapely.box(*np.array([s.bounds.ravel() for s in sightings]).T)
    pairs = shapely.STRtree(boxes).query(shapely.buffer(boxes, _TOLERANCE_M[1], quad_segs=1))
    links = []
    for i, j in pairs[:, pairs[0] < pairs[1]].T.tolist():
        progress.check()
        first, second = sightings[i], sightings[j]
        if family(first.kind) == family(second.kind) and first.time_s != second.time_s:
            cost = (apart_m(first.kind, first.shape, second.shape) / _TOLERANCE_M).max()
            if cost <= 1:
                centres_m = np.abs(first.bounds.mean(axis=0) - second.bounds.mean(axis=0)).sum()
                links.append((cost + 0.01 * centres_m, i, j))
    return sorted(links)


def _distinct(first: Sighting, second: Sighting) -> bool:
    """Whether one frame shows the two as separate defects, not as parts of a long one."""
    if first.kind != "longitudinal":
        return first.kind not in PATTERNED
    across_m, along_m = apart_m(first.kind, first.shape, second.shape)
    return bool(along_m == 0 and across_m >= SAME_PLACE_M)


def _clusters(sightings: list[Sighting], progress: Progress) -> list[list[Sighting]]:
    groups = DisjointSet(range(len(sightings)))
    by_frame = {index: {sighting.time_s: [sighting]} for index, sighting in enumerate(sightings)}
    for cost, i, j in _links(sightings, progress):
        small, large = sorted((groups[i], groups[j]), key=lambda root: len(by_frame[root]))
        if small == large:
            continue
        ours, theirs = by_frame[small], by_frame[large]
        shared = ours.keys() & theirs.keys()
        conflict = any(_distinct(a, b) for t in shared for a in ours[t] for b in theirs[t])
        if conflict and not _spans(sightings[i], sightings[j], cost):
            continue
        for time_s, seen in ours.items():
            theirs.setdefault(time_s, []).extend(seen)
        groups.merge(i, j)
        by_frame[groups[i]] = theirs
    return [[sightings[index] for index in sorted(group)] for group in groups.subsets()]


def _spans(first: Sighting, second: Sighting, cost: float) -> bool:
    """Whether a transverse fragment lies on a crack that another frame saw whole."""
    shorter, longer = sorted(np.ptp(s.shape[:, 0]) for s in (first, second))
    return first.kind == "transverse" and cost < 0.3 and shorter < 0.7 * longer


def _quality(sighting: Sighting) -> float:
    whole = 0.6 if sighting.cut_off and sighting.kind != "longitudinal" else 1
    size = np.sqrt(np.ptp(sighting.shape, axis=0).max() + 0.1)
    return float(sighting.confidence * whole * size / (sighting.range_m + 3))


def _shape(kind: str, cluster: list[Sighting]) -> shapely.Geometry:
    best = max(cluster, key=_quality)
    if kind == "pothole":
        return shapely.MultiPoint(best.shape).convex_hull
    if kind in PATTERNED:
        return shapely.union_all([shapely.MultiPoint(s.shape).convex_hull for s in cluster])
    # Each sighting is first slid onto the others, so that their disagreement adds no zigzag.
    axis, lines = axis_of(kind), [s.shape.copy() for s in cluster]
    for line in lines if kind == "transverse" else []:
        line[:, 1] -= np.mean(line[:, 1] - np.interp(line[:, 0], *best.shape.T))
    return shapely.LineString(centre_line(np.vstack(lines), axis))


def _pieces(shape: shapely.Geometry) -> Iterator[shapely.Geometry]:
    left, start, right, end = shape.bounds
    cuts = np.linspace(start, end, int(np.ceil((end - start) / LONGEST_PIECE_M + 1e-9)) + 1)
    if len(cuts) <= 2:
        yield shape
        return
    for low, high in zip(cuts, cuts[1:]):
        piece = shapely.clip_by_rect(shape, left - 1, low, right + 1, high)
        if not piece.is_empty:
            yield piece


def _defect(
    kind: str,
    piece: shapely.Geometry,
    cluster: list[Sighting],
    chances: Callable[[float, float], int],
) -> Defect | None:
    left, start, right, end = piece.bounds
    margin_m = min(0.5, (end - start) / 4)
    seen = [
        s
        for s in cluster
        if s.bounds[1, 1] >= start + margin_m and s.bounds[0, 1] <= end - margin_m
    ]
    seen = seen if kind in ("longitudinal", *PATTERNED) and seen else cluster
    by_frame = {s.time_s: s.confidence for s in sorted(seen, key=lambda s: s.confidence)}
    typical = sum(by_frame.values()) / max(len(by_frame), chances(start, end))
    points = shapely.get_coordinates(piece)
    count = int(np.median([s.count for s in seen]))
    widths = [s.width_mm for s in seen if s.width_mm]
    length_m = area_m2 = None
    if kind in LINEAR:
        length_m = line_length_m(points, axis_of(kind))
        if length_m < _SHORTEST_CRACK_M:
            return None
    elif kind == "pothole":
        if max(right - left, end - start) < _SMALLEST_POTHOLE_M:
            return None
        area_m2 = piece.area * np.pi / 4
    else:
        area_m2 = piece.area
    return Defect(
        kind=kind,
        offset_m=piece.centroid.x,
        distance_m=piece.centroid.y,
        count=count,
        frames=len(by_frame),
        confidence=(max(by_frame.values()) + typical) / 2,
        length_m=length_m and length_m * count,
        area_m2=area_m2,
        width_mm=float(np.median(widths)) if 2 * len(widths) >= len(seen) else None,
        best=max(seen, key=_quality),
        shape=piece,
    )


def _believed(defect: Defect, threshold: float) -> bool:
    """Reflections and dirt on the glass show in one frame of a spot; the road shows in all."""
    borne_out = defect.frames > 1 or defect.confidence >= _SURE_ALONE
    return borne_out and defect.confidence >= _AGREEMENT * threshold


def _share_outside(defect: Defect, zones: np.ndarray) -> float:
    return float(defect.shape.difference(shapely.union_all(zones)).length / defect.shape.length)


def _counted_once(defects: list[Defect]) -> list[Defect]:
    """Drops linear cracks inside a patterned area, and a diagonal one seen as both classes."""
    zones = shapely.STRtree([defect.shape.buffer(0.25, quad_segs=2) for defect in defects])
    kept = []
    for index, defect in enumerate(defects):
        if defect.length_m:
            near = zones.query(defect.shape).tolist()
            patterned = [i for i in near if defects[i].kind in PATTERNED]
            twins = [
                i
                for i in near
                if {defects[i].kind, defect.kind} == set(LINEAR)
                and (defects[i].confidence, i) > (defect.confidence, index)
            ]
            if _share_outside(defect, zones.geometries[patterned + twins]) < 0.4:
                continue
            defect.length_m *= _share_outside(defect, zones.geometries[patterned])
        kept.append(defect)
    return kept


def merge(
    sightings: list[Sighting],
    chances: Callable[[float, float], int],
    threshold: float,
    progress: Progress = QUIET,
) -> tuple[list[Defect], list[Defect]]:
    """The defects that are believed, and the doubtful rest, each in driving order.

    `chances` counts the frames that showed a range of distances. A defect's confidence falls when
    frames that should have seen it did not.
    """
    defects: list[Defect] = []
    for cluster in _clusters(sightings, progress) if sightings else []:
        progress.check()
        votes = Counter(s.kind for s in cluster)
        # A frame that shows part of a block pattern may enclose no block.
        kind = "block" if 3 * votes["block"] >= len(cluster) else family(cluster[0].kind)
        for piece in _pieces(_shape(kind, cluster)):
            if defect := _defect(kind, piece, cluster, chances):
                defects.append(defect)
    believed = _counted_once([defect for defect in defects if _believed(defect, threshold)])
    doubtful = [defect for defect in defects if not _believed(defect, threshold)]
    driving_order = attrgetter("distance_m")
    return sorted(believed, key=driving_order), sorted(doubtful, key=driving_order)
