"""A missed defect, from a stroke drawn on a strip."""

from __future__ import annotations

from datetime import timedelta
from pathlib import Path

import numpy as np
import shapely

from ..defect_classes import BY_LENGTH
from ..defects.photos import strip_photo
from ..errors import InputError
from ..geopackage import GeoPackage
from ..language import tr
from ..mosaic.strips import PIXEL_M, StripPicture
from ..records import CREDITED_WIDTH_M, Crack, Geometry
from ..town.review import added_name
from .frames import path_past
from .screen import OVERLAP_PX

# The tremor of a hand is no length of crack.
_TREMOR_M = 0.03
_SHORTEST_M = 0.1
# A stroke is a ring if its ends are this near, as a share of its length.
_RING_GAP = 0.2
_LARGEST_POTHOLE_M2 = 0.5


def _is_ring(line: Geometry) -> bool:
    ends = shapely.points(shapely.get_coordinates(line)[[0, -1]])
    return bool(shapely.distance(*ends) < _RING_GAP * line.length and line.convex_hull.area > 0)


def _enclosed(line: Geometry) -> Geometry:
    """What a ring goes round, or else the band of road along a stroke."""
    if not _is_ring(line):
        return line.buffer(CREDITED_WIDTH_M / 2, cap_style="flat")
    ring = shapely.Polygon(line.coords)
    return ring if ring.is_valid else line.convex_hull


def _kind_of(line: Geometry) -> str:
    if _is_ring(line):
        return "pothole" if _enclosed(line).area <= _LARGEST_POTHOLE_M2 else "alligator"
    across_m, along_m = np.ptp(shapely.get_coordinates(line), axis=0)
    return "transverse" if across_m > along_m else "longitudinal"


def _crack_line(line: Geometry) -> Geometry:
    """A ring round a crack stands for the crack, which runs from one end of it to the other."""
    if not _is_ring(line):
        return line
    points = shapely.get_coordinates(line.convex_hull)
    apart_m = np.linalg.norm(points[:, None] - points, axis=2)
    return shapely.LineString(points[list(np.unravel_index(apart_m.argmax(), apart_m.shape))])


def drawn_defect(
    db: GeoPackage, view: StripPicture, pixels: np.ndarray, kind: str | None, folder: Path
) -> Crack:
    """Confirmed, with its snapshot in `folder`."""
    strip, (rows, columns) = view.strip, view.picture.shape[:2]
    pixels = np.clip(pixels, (0, -OVERLAP_PX), (columns, rows + OVERLAP_PX))
    line = shapely.LineString(pixels * PIXEL_M).simplify(_TREMOR_M)
    if line.length < _SHORTEST_M:
        raise InputError(tr("That stroke is too short. Draw along a crack, or round an area."))
    kind = kind or _kind_of(line)
    shape_m = _crack_line(line) if kind in BY_LENGTH else _enclosed(line)
    shape = shapely.transform(shape_m, lambda points: view.to_lonlat(points / PIXEL_M))
    (lon, lat), path = shape.centroid.coords[0], path_past(db, strip)
    video_s = path.time_showing(strip, lon, lat) if path else strip.video_s or 0
    crack = Crack(
        lon=lon,
        lat=lat,
        kind=kind,
        time=strip.time and strip.time + timedelta(seconds=video_s - (strip.video_s or 0)),
        sightings=1,
        confidence=1.0,
        length_m=round(shape_m.length, 2) if kind in BY_LENGTH else None,
        area_m2=None if kind in BY_LENGTH else round(shape_m.area, 3),
        video=strip.video,
        video_s=round(video_s, 3),
        status="confirmed",
        clip_id=strip.clip_id,
        camera_model=path.flips if path else None,
        shape=shape,
    )
    if path and path.is_steady(video_s) and (box := path.box_showing(crack, video_s)).any():
        crack.box = ",".join(map(str, box))
    crack.snapshot = strip_photo(view, crack, folder, added_name(strip.video))
    return crack
