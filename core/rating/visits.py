"""Drives and their cracks, laid on the roads: what each pass saw of each section of a line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from ..defects.observations import SAME_PASS_M, Observation, found_family, keys_of
from ..geodesy import LocalPlane, right_of, runs
from ..progress import Progress
from ..records import Crack, Stretch
from .drives import Drives
from .network import RoadLine
from .placing import Placement, place_drives

#: Passes are compared over sections about this long: enough to hold evidence, yet in one lane.
SECTION_M = 200
_CROWDING_REACH_M = 100
# The median absolute deviation of a normal distribution, in standard deviations.
_MAD_PER_SIGMA = 0.6745

#: A line's id, and the number of a section along it.
SectionKey = tuple[str, int]


def metre_at(along_m: float) -> int:
    """The first whole metre of a line whose middle lies past a distance."""
    return int(np.ceil(along_m - 0.5))


def section_count(line: RoadLine) -> int:
    return max(1, int(line.length_m / SECTION_M + 0.5))


def section_at(line: RoadLine, along_m: float) -> SectionKey:
    return line.line_id, min(max(int(along_m // SECTION_M), 0), section_count(line) - 1)


def metres_of(line: RoadLine, section: int) -> range:
    last = section == section_count(line) - 1
    end = max(1, metre_at(line.length_m)) if last else (section + 1) * SECTION_M
    return range(section * SECTION_M, end)


@dataclass
class Visit:
    """One pass over one section. The arrays have a value for each of the section's metres."""

    line_id: str
    section: int
    drive: str
    forward: bool
    time_s: float
    #: The distance driven at which the car would have been at the line's start.
    origin_m: float
    #: How far right of the line the car was, and how far its drive's GPS strays sideways.
    aside_m: float
    wander_m: float
    width_m: np.ndarray
    #: NaN where it is not known. With no width, the camera looked there and could not see.
    finest_mm: np.ndarray
    #: Indices into `surfaces`, of which the first is asphalt.
    surface: np.ndarray
    surfaces: list[str]


@dataclass
class Laid:
    """`drawn` are lines along the drives where no road is; `strays` lie away from the drives."""

    drawn: list[RoadLine]
    off_road: bool
    visits: list[Visit]
    observations: list[Observation]
    strays: list[Crack]


class _Layer:
    def __init__(self, drives: Drives, placement: Placement, clip: str | None) -> None:
        self._drives, self._placement, self._clip = drives, placement, clip
        self._lines = placement.lines
        self._cells, self._forward, self._driven_m = placement.cells()
        middles = self._cells + 0.5
        beside = drives.xy_at(self._driven_m) - self._lines.xy_at(middles)
        self._aside_m = right_of(self._lines.tangents(middles), beside) * (2 * self._forward - 1)
        self._drive = drives.drive_at(self._driven_m)
        self._wander_m: dict[int, float] = defaultdict(float)
        for first, last in runs(self._drive):
            strays_m = np.abs(self._aside_m[first:last] - np.median(self._aside_m[first:last]))
            self._wander_m[self._drive[first]] = float(np.median(strays_m)) / _MAD_PER_SIGMA

    def _name(self, drive: int) -> str:
        return self._clip or str(drive)

    def visits(self) -> list[Visit]:
        lines, drives = self._lines, self._drives
        line = lines.line_at(self._cells + 0.5)
        metre = self._cells - lines.start[line]
        counts = np.array([section_count(road) for road in lines.roads])
        section = np.minimum(metre // SECTION_M, counts[line] - 1)
        origin_m = self._driven_m - (2 * self._forward - 1) * (metre + 0.5)
        width_m, time_s = drives.seen_at(self._driven_m)
        surface, finest_mm = drives.surface_at(self._driven_m), drives.finest_at(self._driven_m)
        whereabouts = np.column_stack([self._drive, line, section, self._forward])
        order = np.lexsort((origin_m, *whereabouts.T))
        order = order[(width_m[order] > 0) | np.isfinite(finest_mm[order])]
        parted = np.diff(whereabouts[order], axis=0).any(axis=1)
        parted |= np.diff(origin_m[order]) > SAME_PASS_M
        visits = []
        for rows in np.split(order, np.flatnonzero(parted) + 1) if len(order) else []:
            first, road = rows[0], lines.roads[line[rows[0]]]
            metres = metres_of(road, int(section[first]))
            at = np.minimum(metre[rows] - metres.start, len(metres) - 1)
            widths_m, seen_as = np.zeros(len(metres), np.float32), np.zeros(len(metres), np.uint8)
            finests_mm = np.full(len(metres), np.nan, np.float32)
            widths_m[at], seen_as[at], finests_mm[at] = (
                width_m[rows],
                surface[rows],
                finest_mm[rows],
            )
            visits.append(
                Visit(
                    line_id=road.line_id,
                    section=int(section[first]),
                    drive=self._name(self._drive[first]),
                    forward=bool(self._forward[first]),
                    time_s=float(np.fmax.reduce(time_s[rows])),
                    origin_m=float(origin_m[rows].mean()),
                    aside_m=float(self._aside_m[rows].mean()),
                    wander_m=self._wander_m[self._drive[first]],
                    width_m=widths_m,
                    finest_mm=finests_mm,
                    surface=seen_as,
                    surfaces=drives.surfaces,
                )
            )
        return visits

    def observations(self, cracks: Sequence[Crack]) -> tuple[list[Observation], list[Crack]]:
        """Those of the cracks that lie by a drive, and the rest."""
        drives, lines = self._drives, self._lines
        xy = drives.plane.to_metres(np.array([(crack.lon, crack.lat) for crack in cracks]))
        driven_m, offset_m = drives.locate(cracks, xy)
        near, keys = np.flatnonzero(np.isfinite(driven_m)), keys_of(cracks)
        strays = [cracks[index] for index in np.flatnonzero(np.isnan(driven_m)).tolist()]
        if not len(near):
            return [], strays
        xy, driven_m, offset_m = xy[near], driven_m[near], offset_m[near]
        places, ways = self._placement.place(driven_m)
        line, drive, ahead = (
            lines.line_at(places),
            drives.drive_at(driven_m),
            drives.tangents(driven_m),
        )
        right_m = right_of(lines.tangents(places), xy - lines.xy_at(places))
        rank = np.argsort(np.argsort(driven_m, kind="stable"))
        crowding = _crowding([cracks[index] for index in near.tolist()], driven_m)
        heading = np.arctan2(ahead[:, 1], ahead[:, 0])
        observations = [
            Observation(
                crack=cracks[index],
                key=keys[index],
                drive=self._name(drive[row]),
                driven_m=float(driven_m[row]),
                rank=int(rank[row]),
                heading=float(heading[row]),
                offset_m=float(offset_m[row]),
                wander_m=self._wander_m[drive[row]],
                crowding=float(crowding[row]),
                line_id=lines.roads[line[row]].line_id,
                along_m=float(places[row] - lines.start[line[row]]),
                right_m=float(right_m[row]),
                forward=bool(ways[row] > 0),
            )
            for row, index in enumerate(near.tolist())
        ]
        return observations, strays


def _crowding(cracks: Sequence[Crack], driven_m: np.ndarray) -> np.ndarray:
    """For each crack, how many of its class there are per metre of the drive around it."""
    families, crowding = np.array([found_family(crack) for crack in cracks]), np.zeros(len(cracks))
    for family in np.unique(families):
        own_m = driven_m[families == family]
        behind, ahead = (
            np.sort(own_m).searchsorted(own_m + way * _CROWDING_REACH_M) for way in (-1, 1)
        )
        crowding[families == family] = (ahead - behind) / (2 * _CROWDING_REACH_M)
    return crowding


def lay_on_roads(
    cracks: Sequence[Crack],
    stretches: list[Stretch],
    roads: Sequence[RoadLine],
    progress: Progress,
    clip: str | None = None,
    drawn_before: Sequence[RoadLine] = (),
) -> Laid:
    """`stretches` are in driving order. Give `clip` if they are all from that one."""
    drives = Drives(stretches, LocalPlane(shapely.get_coordinates([s.line for s in stretches])))
    name = f"drive {clip[:8]}-" if clip else "drive "
    placement = place_drives(drives, roads, drawn_before, name, progress)
    layer = _Layer(drives, placement, clip)
    observations, strays = layer.observations(cracks) if cracks else ([], [])
    return Laid(
        off_road=placement.off_road,
        drawn=placement.drawn,
        visits=layer.visits(),
        observations=observations,
        strays=strays,
    )
