"""One pass over a recording: cracks and coverage, once its clock and camera are settled."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import shapely

from ..detection.interface import Detector
from ..errors import InputError
from ..language import tr
from ..progress import Progress
from ..records import ASPHALT, Crack, Stretch
from ..setup.preparation import Drive, Setup
from ..times import to_datetime
from ..video.frames import Frame, map_frames
from ..video.writer import VideoWriter
from . import snapshots, surface, visibility
from .counting import Defect
from .coverage import Ledger, Seen
from .merging import merge
from .sampling import ByDistance
from .sightings import Sighting, sight
from .view import DETAIL, SIZE, RoadView, reduced, road_only

# Faint sightings count too, where other frames bear them out.
_CANDIDATE_SHARE = 0.65


@dataclass
class Scanned:
    """`candidates` are too doubtful to report, and have no snapshots."""

    cracks: list[Crack]
    candidates: list[Crack]
    coverage: list[Stretch]


@dataclass
class _Look:
    time_s: float
    distances_m: np.ndarray
    widths_m: np.ndarray
    reason: str
    surface_odds: np.ndarray | None
    sightings: list[Sighting]
    picture: np.ndarray | None


def view_for(drive: Drive, setup: Setup) -> RoadView:
    time_s = setup.clock.start_s + np.linspace(0, drive.recording.duration_s, 200)
    fastest = np.percentile(drive.route.motion(time_s)[0], 95)
    return RoadView(setup.camera, fastest / drive.recording.clips[0].frame_rate)


class Scan:
    def __init__(self, drive: Drive, setup: Setup, detector: Detector) -> None:
        self._recording, self._route = drive.recording, drive.route
        self._setup, self._detector = setup, detector
        self._start_s = setup.clock.start_s
        self.view = view_for(drive, setup)

    def _looks(self, frames: Iterator[Frame], kept: Path, annotate: bool) -> list[_Look]:
        looks, surface_due_m = [], -np.inf
        for frame in frames:
            car_m = float(self._route.distance_m(np.array(self._start_s + frame.time_s)))
            looks.append(self._look(frame, car_m, kept, annotate, car_m >= surface_due_m))
            if looks[-1].surface_odds is not None:
                surface_due_m = car_m + surface.EVERY_M
        return looks

    def _look(
        self, frame: Frame, car_m: float, kept: Path, annotate: bool, with_surface: bool
    ) -> _Look:
        view, way = self.view, self.view.camera.way
        whole = frame.picture(view.frame_width)
        detailed = view.detailed(whole)
        picture = reduced(detailed)
        findings = self._detector.detect(
            picture, _CANDIDATE_SHARE * self._detector.threshold, False
        )
        usable, reason = visibility.judge(whole, picture, view.analysed, findings.road)
        onto_path = partial(self._route.onto_path, car_m)
        grey = cache(partial(frame.picture, grey=True))
        sightings = sight(findings, usable, view, grey, frame.time_s, onto_path)
        if sightings or annotate:
            detailed = road_only(detailed, usable)
        if sightings:
            (kept / f"{frame.time_s:.4f}").write_bytes(snapshots.to_jpeg(detailed, 95))
        widths_m = np.count_nonzero(usable, axis=1) * view.row_pixel_m
        distances_m = car_m + way * view.row_ahead_m
        judged = with_surface and usable.any()
        odds = surface.surface_odds(whole, view, self._detector) if judged else None
        return _Look(
            time_s=frame.time_s,
            distances_m=distances_m[::-way],
            widths_m=widths_m[::-way],
            reason=reason,
            surface_odds=odds,
            sightings=sightings,
            picture=detailed if annotate else None,
        )

    def run(self, folder: Path, annotated: Path | None, progress: Progress) -> Scanned:
        """Snapshots are written to `folder`."""
        ends_s = self._start_s + np.array([0, self._recording.duration_s])
        first_m, last_m = self._route.distance_m(ends_s)
        ledger = Ledger(first_m - self.view.far_m, last_m + self.view.far_m)
        sightings: list[Sighting] = []
        with ExitStack() as stack:
            kept = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
            size = (SIZE[0] * DETAIL, SIZE[1] * DETAIL)
            writer = annotated and stack.enter_context(closing(VideoWriter(annotated, size, 5)))
            looks = map_frames(
                self._recording,
                ByDistance(self._route, self._start_s, self.view.step_m),
                lambda frames: self._looks(frames, kept, bool(writer)),
                progress.part(0, 0.96),
            )
            for look in stack.enter_context(closing(looks)):
                ledger.record(look.distances_m, look.widths_m, look.reason, look.surface_odds)
                sightings += look.sightings
                if writer and look.picture is not None:
                    for seen in look.sightings:
                        if seen.confidence >= self._detector.threshold:
                            kind = "sealed" if seen.sealed else seen.kind
                            snapshots.outline_in_view(look.picture, seen.box, kind, kind)
                    writer.write(look.picture, look.time_s)
            defects, doubtful = merge(sightings, ledger.chances, self._detector.threshold, progress)
            # The joints of paving and the ruts of a gravel road are not defects of asphalt.
            defects = [d for d in defects if ledger.surface_at(d.distance_m) in (ASPHALT, None)]
            cracks = []
            for number, defect in enumerate(defects, 1):
                progress.reach(0.96 + 0.04 * number / len(defects))
                cracks.append(self._crack(defect, self._snapshot(defect, number, kept, folder)))
        coverage = [self._stretch(seen) for seen in ledger.stretches(self._route)]
        if not coverage:
            raise InputError(
                tr(
                    "No frame of {name} could be read while the track has a position. Check that "
                    "both files are whole and from the same drive.",
                    name=self._recording.clips[0].path.name,
                )
            )
        candidates = [self._crack(defect, None) for defect in doubtful]
        return Scanned(cracks=cracks, candidates=candidates, coverage=coverage)

    def _snapshot(self, defect: Defect, number: int, kept: Path, folder: Path) -> str:
        best = defect.best
        clip, _ = self._recording.locate(best.time_s)
        picture = cv2.imdecode(np.fromfile(kept / f"{best.time_s:.4f}", np.uint8), cv2.IMREAD_COLOR)
        snapshots.outline_in_view(picture, best.box, defect.kind, f"{defect.kind} x{defect.count}")
        name = f"{clip.path.stem[:60]}_{number:04d}_{defect.kind}"
        return str(snapshots.save_snapshot(picture, folder, name))

    def _crack(self, defect: Defect, snapshot: str | None) -> Crack:
        best, route = defect.best, self._route
        clip, video_s = self._recording.locate(best.time_s)
        lon, lat = route.lonlat(np.array([defect.distance_m]), defect.offset_m)[0].tolist()
        time_s = self._start_s + best.time_s
        clock_m = route.motion(np.array(time_s))[0] * self._setup.clock.error_s
        range_m = best.range_m * (0.3 if self._setup.camera_source == "assumed" else 0.1)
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
            features=None if best.features is None else best.features.astype("<f2").tobytes(),
        )

    def _stretch(self, seen: Seen) -> Stretch:
        distances_m = seen.distances_m
        first_s, last_s = np.clip(
            self._route.time_s(distances_m[[0, -1]]) - self._start_s, 0, self._recording.duration_s
        ).tolist()
        clip, video_s = self._recording.locate(first_s)
        return Stretch(
            line=shapely.LineString(self._route.lonlat(distances_m)),
            video=str(clip.path.absolute()),
            time=to_datetime(self._start_s + first_s),
            width_m=round(seen.width_m, 2),
            valid=seen.reason is None,
            reason=seen.reason,
            surface=seen.surface,
            clock=self._setup.clock.source,
            camera=self._setup.camera_source,
            video_s=round(video_s, 3),
            video_end_s=round(video_s + last_s - first_s, 3),
            camera_model=self._setup.camera.to_json(),
        )
