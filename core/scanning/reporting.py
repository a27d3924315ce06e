"""What a scan found, from distances along its trail to records on the map."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from ..mosaic.painting import Painted
from ..records import Crack, Stretch, Strip
from ..setup.preparation import Drive, Setup
from ..times import to_datetime
from .counting import Defect
from .coverage import Seen
from .trail import Trail
from .view import RoadView

# Points of a line lie this close, so that it follows a bend.
_VERTEX_M = 0.5


@dataclass(frozen=True)
class Reporter:
    drive: Drive
    setup: Setup
    view: RoadView
    trail: Trail

    def crack(self, defect: Defect, snapshot: str | None) -> Crack:
        best, route, clock = defect.best, self.drive.route, self.setup.clock
        clip, video_s = self.drive.recording.locate(best.time_s)
        lon, lat = self.trail.lonlat(np.array([[defect.offset_m, defect.distance_m]]))[0].tolist()
        time_s = clock.start_s + best.time_s
        clock_m = route.motion(np.array(time_s))[0] * clock.error_s
        range_m = best.range_m * (0.3 if self.setup.camera_source == "assumed" else 0.1)
        width = defect.width
        xmin, ymin, xmax, ymax = best.box
        corners = self.view.to_ground(
            np.array([[xmin, ymin], [xmax, ymin], [xmax, ymax], [xmin, ymax]])
        )
        return Crack(
            lon=lon,
            lat=lat,
            kind=defect.kind,
            count=defect.count,
            time=to_datetime(time_s),
            snapshot=snapshot,
            sightings=defect.frames,
            confidence=round(defect.confidence, 3),
            accuracy_m=round(float(np.linalg.norm([route.error_m(time_s), clock_m, range_m])), 1),
            length_m=defect.length_m and round(defect.length_m, 2),
            area_m2=defect.area_m2 and round(defect.area_m2, 3),
            width_mm=round(width.mm, 1) if width and width.measured else None,
            width_max_mm=round(width.mm, 1) if width and not width.measured else None,
            severity=defect.severity,
            video=str(clip.path.absolute()),
            video_s=round(video_s, 3),
            box=self.view.camera.box_text(corners),
            camera_model=self.view.camera.to_json() if self.view.camera.flipped else None,
            features=None if best.features is None else best.features.astype("<f2").tobytes(),
            shape=None
            if defect.figure.is_empty
            else shapely.transform(defect.figure.segmentize(_VERTEX_M), self.trail.lonlat),
        )

    def _driven(self, distances_m: np.ndarray) -> dict[str, Any]:
        """The fields that say where and when the car drove some distances."""
        recording = self.drive.recording
        first_s, last_s = np.clip(
            self.trail.time_s(distances_m[[0, -1]]), 0, recording.duration_s
        ).tolist()
        clip, video_s = recording.locate(first_s)
        places = np.column_stack([np.zeros_like(distances_m), distances_m])
        return {
            "line": shapely.LineString(self.trail.lonlat(places)),
            "video": str(clip.path.absolute()),
            "time": to_datetime(self.setup.clock.start_s + first_s),
            "video_s": round(video_s, 3),
            "video_end_s": round(video_s + last_s - first_s, 3),
        }

    def stretch(self, seen: Seen) -> Stretch:
        return Stretch(
            **self._driven(seen.distances_m),
            width_m=round(seen.width_m, 2),
            valid=seen.reason is None,
            reason=seen.reason,
            surface=seen.surface,
            finest_mm=seen.finest_mm and round(seen.finest_mm, 1),
            clock=self.setup.clock.source,
            camera=self.setup.camera_source,
            camera_model=self.setup.camera.to_json(),
        )

    def strip(self, painted: Painted) -> Strip:
        distances_m = painted.start_m + np.arange(0, painted.length_m + _VERTEX_M / 2, _VERTEX_M)
        return Strip(
            **self._driven(distances_m), picture=str(painted.path), length_m=painted.length_m
        )
