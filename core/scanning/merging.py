"""From sightings in many frames to one defect each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from operator import attrgetter

import numpy as np
import shapely
import shapely.affinity
from scipy.cluster.hierarchy import DisjointSet

from ..defect_classes import LINEAR, PATTERNED, family
from ..progress import QUIET, Progress
from .counting import Defect, counted_once
from .outlines import axis_of, centre_line
from .sightings import SAME_PLACE_M, Sighting, apart_m
from .skeletons import stitched
from .view import WIDTH_M
from .widths import best_width

LONGEST_PIECE_M = 10.0
_SHORTEST_CRACK_M = 0.3
_SMALLEST_POTHOLE_M = 0.15
_SMALLEST_AREA_M2 = 0.1
_SPREADING = (*PATTERNED, "patch")
# Between frames, bounce and speed errors move a defect along the road more than across it.
_TOLERANCE_M = np.array([0.45, 1.1])
# A survey looks at far more sound road than a set of stills does, so its bar is higher.
_AGREEMENT, _LEAST_MARGIN = 1.3, 0.11
_SURE_ALONE = 0.45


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
        return first.kind not in _SPREADING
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


def _is_whole(best: Sighting, cluster: list[Sighting]) -> bool:
    along_m = np.ptp(np.vstack([sighting.shape for sighting in cluster])[:, 1])
    return not best.cut_off and along_m <= np.ptp(best.shape[:, 1]) + _TOLERANCE_M[1]


def _onto(best: Sighting, other: Sighting) -> np.ndarray:
    """The shift that lays a transverse crack's sighting on its best one."""
    apart_m = np.interp(other.shape[:, 0], *best.shape.T) - other.shape[:, 1]
    return np.array([0, apart_m.mean() if best.kind == "transverse" else 0])


def _shape(kind: str, cluster: list[Sighting]) -> shapely.Geometry:
    best = max(cluster, key=_quality)
    # Frames never agree quite, so their union would grow a thing that one of them saw whole.
    if kind == "pothole" or (kind == "patch" and _is_whole(best, cluster)):
        return best.figure
    if kind in _SPREADING:
        return shapely.union_all([sighting.figure for sighting in cluster])
    # Each sighting is first slid onto the others, so that their disagreement adds no zigzag.
    lines = [sighting.shape + _onto(best, sighting) for sighting in cluster]
    return shapely.LineString(centre_line(np.vstack(lines), axis_of(kind)))


def _lines(kind: str, piece: shapely.Geometry, seen: list[Sighting]) -> shapely.Geometry:
    """The crack as the best sightings traced it. Its centre line fills in between them."""
    seen = sorted(seen, key=_quality, reverse=True)
    lines = [shapely.affinity.translate(s.figure, *_onto(seen[0], s)) for s in seen]
    left, start, right, end = piece.bounds
    # A long crack is cut into pieces along the road, and nothing else bounds it.
    spare_m = 0 if kind == "longitudinal" else _TOLERANCE_M[1]
    within = shapely.box(left - WIDTH_M, start - spare_m, right + WIDTH_M, end + spare_m)
    return stitched([*lines, piece], axis_of(kind), within)


def _pieces(shape: shapely.Geometry) -> Iterator[shapely.Geometry]:
    if shape.is_empty:
        return
    left, start, right, end = shape.bounds
    cuts = np.linspace(start, end, int(np.ceil((end - start) / LONGEST_PIECE_M + 1e-9)) + 1)
    if len(cuts) <= 2:
        yield shape
        return
    for low, high in zip(cuts, cuts[1:]):
        piece = shape.intersection(shapely.box(left - 1, low, right + 1, high))
        if not piece.is_empty:
            yield piece


def _is_sealed(seen: list[Sighting]) -> bool:
    """The frames vote, and the near and sure ones count most."""
    return sum(_quality(s) * (1 if s.sealed else -1) for s in seen) > 0


def _graded(seen: list[Sighting]) -> str | None:
    """By the best look that could tell."""
    return next((s.severity for s in sorted(seen, key=_quality)[::-1] if s.severity), None)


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
    seen = seen if kind in ("longitudinal", *_SPREADING) and seen else cluster
    by_frame = {s.time_s: s.confidence for s in sorted(seen, key=lambda s: s.confidence)}
    looks = max(len(by_frame), chances(start, end))
    typical = sum(by_frame.values()) / looks
    count = int(np.median([s.count for s in seen]))
    sealed = _is_sealed(seen)
    alike = [s for s in seen if s.sealed == sealed]
    length_m = area_m2 = None
    figure = piece
    if kind in LINEAR:
        figure = _lines(kind, piece, alike)
        if (length_m := figure.length) < _SHORTEST_CRACK_M:
            return None
    elif kind == "pothole":
        if max(right - left, end - start) < _SMALLEST_POTHOLE_M:
            return None
        area_m2 = piece.area
    elif (area_m2 := piece.area) < _SMALLEST_AREA_M2:
        return None
    return Defect(
        kind="sealed" if sealed else kind,
        offset_m=piece.centroid.x,
        distance_m=piece.centroid.y,
        count=count,
        frames=len(by_frame),
        looks=looks,
        confidence=(max(by_frame.values()) + typical) / 2,
        length_m=length_m,
        area_m2=area_m2,
        width=best_width([s.width for s in alike]),
        grade=_graded(seen),
        best=max(alike, key=_quality),
        shape=piece,
        figure=figure,
    )


def _believed(defect: Defect, threshold: float) -> bool:
    """Reflections and dirt on the glass show in one frame of a spot; the road shows in all."""
    borne_out = defect.frames > 1 or defect.looks == 1 or defect.confidence >= _SURE_ALONE
    bar = max(_AGREEMENT * threshold, threshold + _LEAST_MARGIN)
    return borne_out and defect.confidence >= bar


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
    believed = counted_once([defect for defect in defects if _believed(defect, threshold)])
    doubtful = [defect for defect in defects if not _believed(defect, threshold)]
    driving_order = attrgetter("distance_m")
    return sorted(believed, key=driving_order), sorted(doubtful, key=driving_order)
