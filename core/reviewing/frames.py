"""From a place on a strip back to the camera's frame."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..geopackage import GeoPackage
from ..mosaic.strips import StripPicture
from ..records import Stretch, Strip
from ..town.record import reading
from ..town.review import DrivenPath, frame_at
from ..town.rows import from_row

#: A frame shows road that the car reaches, or has left, within this time.
IN_VIEW_S = 20


def path_past(db: GeoPackage, strip: Strip) -> DrivenPath | None:
    """The part of its clip round a strip, if the camera is known."""
    rows = db.run(
        """SELECT * FROM coverage WHERE clip_id = ? AND camera_model NOT NULL
        AND video_end_s >= ? AND video_s <= ?""",
        strip.clip_id,
        (strip.video_s or 0) - IN_VIEW_S,
        (strip.video_end_s or 0) + IN_VIEW_S,
    ).fetchall()
    return DrivenPath([from_row(Stretch, row) for row in rows]) if rows else None


def frame_showing(record: Path, view: StripPicture, pixel: np.ndarray, video: Path) -> np.ndarray:
    with reading(record) as db:
        path = path_past(db, view.strip)
    if path is None:
        return frame_at(video, view.strip.video_s or 0)[0]
    time_s = path.time_showing(view.strip, *view.to_lonlat(pixel[None])[0])
    return frame_at(video, time_s, path.flips)[0]
