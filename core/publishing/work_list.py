"""A crew's stops: the potholes to fill and the cracks to seal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import gpxpy.gpx
import numpy as np

from ..defect_classes import LINEAR
from ..errors import InputError
from ..language import tr
from ..planning.results import Job
from ..planning.treatments import CRACK_SEALING, CRACKS, POTHOLE_REPAIR
from ..progress import Progress
from ..records import Crack, Segment
from ..units import units
from .driving_order import driving_order
from .palette import label
from .places import defects_on, extent_of, street_of
from .summary import Table

MOST_STOPS = 3000


@dataclass
class Stop:
    number: int
    crack: Crack
    street: str
    where: str

    @property
    def task(self) -> str:
        crack = self.crack
        if crack.kind != "pothole":
            size = units().length.text(crack.length_m) if crack.length_m else ""
            return ", ".join(filter(None, [tr("Seal: {defect}", defect=label(crack.kind)), size]))
        size = units().defect_area.text(crack.area_m2) if crack.area_m2 else ""
        return ", ".join(filter(None, [tr("Fill potholes: {count}", count=crack.count), size]))

    @property
    def caution(self) -> str:
        """What the crew should know before it looks for the defect."""
        notes = [] if self.crack.status == "confirmed" else [tr("Not checked by an engineer.")]
        if self.crack.accuracy_m:
            notes.append(
                tr("Within about {length}.", length=units().length.text(self.crack.accuracy_m, 0))
            )
        return " ".join([*notes, self.crack.note or ""]).strip()

    def as_job(self) -> Job:
        if self.crack.kind == "pothole":
            return Job(street=self.street, treatment=POTHOLE_REPAIR, potholes=self.crack.count)
        return Job(street=self.street, treatment=CRACK_SEALING, crack_m=self.crack.length_m or 0)


def to_mend(
    cracks: Sequence[Crack], jobs: Sequence[Job] | None, potholes: bool, sealing: bool
) -> list[Crack]:
    """Every pothole; and the open cracks, or only those where the `jobs` have sealing."""
    holes = [crack for crack in cracks if crack.counted and crack.kind == "pothole" and potholes]
    linear = [crack for crack in cracks if crack.counted and crack.kind in LINEAR and sealing]
    if jobs is not None:
        sealed = [job for job in jobs if job.mends == CRACKS]
        linear = [crack for own in defects_on(sealed, linear) for crack in own]
    return holes + linear


def stops_for(
    cracks: Sequence[Crack],
    segments: Sequence[Segment],
    depot: tuple[float, float] | None,
    progress: Progress,
) -> list[Stop]:
    """In driving order. If there are `segments`, only the defects that lie on them."""
    found = [(crack, crack.road_id or "", "") for crack in cracks]
    if segments:
        found = [
            (crack, street_of(segment), extent_of(segment))
            for segment, own in zip(segments, defects_on(segments, cracks))
            for crack in own
        ]
    if len(found) < len(cracks):
        progress.warn(
            tr(
                "{count} defects are not on the roads given, and are left out.",
                count=len(cracks) - len(found),
            )
        )
    if len(found) > MOST_STOPS:
        raise InputError(
            tr(
                "That makes {count:,} stops, and a list holds {limit:,}. Select some blocks, give "
                "the programme, or list potholes only.",
                count=len(found),
                limit=MOST_STOPS,
            )
        )
    if not found:
        return []
    lonlat = np.array([(crack.lon, crack.lat) for crack, _, _ in found])
    order = driving_order(lonlat, [segment.line for segment in segments], depot, progress)
    return [
        Stop(number=number, crack=crack, street=street, where=where)
        for number, (crack, street, where) in enumerate((found[index] for index in order), 1)
    ]


def stop_table(stops: Sequence[Stop]) -> Table:
    headings = [tr("Stop"), tr("Street"), tr("Where"), tr("Task"), tr("Latitude"), tr("Longitude")]
    rows = [
        [
            s.number,
            s.street,
            s.where,
            s.task,
            round(s.crack.lat, 6),
            round(s.crack.lon, 6),
            s.caution,
        ]
        for s in stops
    ]
    return [[*headings, tr("Note")], *rows]


def as_gpx(stops: Sequence[Stop], title: str) -> str:
    """A waypoint for each stop, and a route through them."""
    document, route = gpxpy.gpx.GPX(), gpxpy.gpx.GPXRoute(name=title)
    document.creator = "PaveTrace"
    for stop in stops:
        place = round(stop.crack.lat, 7), round(stop.crack.lon, 7)
        name, task = (
            " ".join(text.split()) for text in (f"{stop.number} {stop.street}", stop.task)
        )
        document.waypoints.append(gpxpy.gpx.GPXWaypoint(*place, name=name, description=task))
        route.points.append(gpxpy.gpx.GPXRoutePoint(*place, name=name, description=task))
    document.routes.append(route)
    return document.to_xml()
