"""The steps of a rating, in order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ..defect_classes import KINDS
from ..errors import InputError
from ..geodesy import LocalPlane
from ..language import tr
from ..progress import QUIET, Progress
from ..records import Crack, Road, Segment, Stretch
from .agreement import combine, group_cracks
from .drives import Drives, usable_stretches
from .placing import Placement, place_drives
from .segments import add_coverage, cut_segments, score
from .visits import SAME_SURVEY_S, Visits

MOST_SEGMENTS = 2_000_000


@dataclass
class Rating:
    """The segments' counts add up to the counts of the cracks that are not rejected."""

    segments: list[Segment]
    cracks: list[Crack]


def _on_roads(placement: Placement, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, list]:
    """At each axis place: the position, the road's direction, and its id and chainage."""
    xy, tangents = np.zeros((2, len(places), 2))
    labels = [("", 0.0)] * len(places)
    for lines in (lines for lines in placement.networks if len(lines.road)):
        here = np.flatnonzero((places >= lines.start[0]) & (places < lines.end))
        line = lines.line_at(places[here])
        behind, xy[here], beyond = (
            lines.xy_at(lines.inside(places[here] + m, line)) for m in (-3, 0, 3)
        )
        tangents[here] = (beyond - behind) / (
            np.linalg.norm(beyond - behind, axis=1)[:, None] + 1e-9
        )
        chainages = (places[here] - lines.start[line] + lines.chainage_m[line]).round(1)
        for index, road, chainage_m in zip(
            here.tolist(), lines.road[line].tolist(), chainages.tolist()
        ):
            labels[index] = (lines.roads[road].road_id, chainage_m)
    return xy, tangents, labels


def _settle(
    cracks: list[Crack], drives: Drives, placement: Placement, visits: Visits, progress: Progress
) -> tuple[list[Crack], list[float]]:
    """One crack per defect, each with its axis place; NaN for one away from every drive."""
    xy = drives.plane.to_metres(np.array([(crack.lon, crack.lat) for crack in cracks]))
    driven_m, offset_m = drives.locate(cracks, xy)
    strays = [replace(crack, count=0) for crack, m in zip(cracks, driven_m) if np.isnan(m)]
    if strays:
        progress.warn(
            tr(
                "{count} cracks lie away from all the coverage and are not counted. "
                "Give the coverage of every drive that they came from.",
                count=len(strays),
            )
        )
    near = np.isfinite(driven_m)
    cracks, xy, driven_m = [c for c, ok in zip(cracks, near) if ok], xy[near], driven_m[near]
    if not cracks:
        return strays, [np.nan] * len(strays)
    places, ways = placement.place(driven_m)
    on_road, tangents, labels = _on_roads(placement, places)
    chances, latest_s = visits.at(places, ways)
    outdated = drives.seen_at(driven_m)[1] < latest_s - SAME_SURVEY_S
    apart = on_road + 1e7 * outdated[:, None]
    group = group_cracks(
        cracks, apart, tangents * ways[:, None], driven_m, offset_m[near], chances, progress
    )
    aside = xy - on_road
    right_m = np.bincount(group, aside[:, 0] * tangents[:, 1] - aside[:, 1] * tangents[:, 0])
    members = defaultdict(list)
    for index in np.argsort(places, kind="stable").tolist():
        members[group[index]].append(index)
    settled, where = [], []
    for number, indices in sorted(members.items(), key=lambda item: min(item[1])):
        middle = indices[len(indices) // 2]
        crack = combine([cracks[index] for index in indices], int(chances[middle]))
        crack.count *= not outdated[middle]
        crack.road_id, crack.chainage_m = labels[middle]
        crack.side = "right" if right_m[number] >= 0 else "left"
        crack.direction = "forward" if ways[middle] > 0 else "backward"
        settled.append(crack)
        where.append(places[middle])
    return settled + strays, where + [np.nan] * len(strays)


def rate(
    cracks: Sequence[Crack],
    coverage: Sequence[Stretch],
    roads: Sequence[Road] = (),
    segment_length_m: float = 50.0,
    progress: Progress = QUIET,
) -> Rating:
    """Rate `roads`, and the driven path wherever it leaves them, from one or many drives."""
    stretches = usable_stretches(coverage)
    if not stretches:
        raise InputError(tr("The coverage has no lines. Give the coverage layer of a survey."))
    drives = Drives(stretches, LocalPlane(shapely.get_coordinates([s.line for s in stretches])))
    placement = place_drives(drives, roads, progress.part(0, 0.6))
    if sum(lines.length_m.sum() for lines in placement.networks) > MOST_SEGMENTS * segment_length_m:
        raise InputError(
            tr(
                "That makes over {limit:,} segments. Select fewer roads, or use longer segments.",
                limit=MOST_SEGMENTS,
            )
        )
    cuts = [
        cut_segments(lines, segment_length_m, not i) for i, lines in enumerate(placement.networks)
    ]
    segments = [segment for part, _ in cuts for segment in part]
    starts = np.concatenate([part for _, part in cuts])
    visits = Visits(drives, placement)
    add_coverage(segments, starts, visits)
    if roads and not any(segment.coverage for segment in cuts[0][0]):
        progress.warn(
            tr("The drive does not follow any of the roads. Check the roads layer's CRS.")
        )
    progress.reach(0.7)

    counted = [crack for crack in cracks if crack.kind in KINDS and crack.status != "rejected"]
    others = [crack for crack in cracks if crack.kind not in KINDS or crack.status == "rejected"]
    counted, places = _settle(counted, drives, placement, visits, progress) if counted else ([], [])
    inside = defaultdict(list)
    for crack, index in zip(counted, (starts.searchsorted(places, side="right") - 1).tolist()):
        if crack.count:
            inside[index].append(crack)
    for index, segment in enumerate(segments):
        progress.check()
        score(segment, inside.get(index, ()), segment.road is None or roads[segment.road].rated)
    return Rating(segments, counted + others)
