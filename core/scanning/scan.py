"""One pass over a recording: cracks and coverage, once its clock and camera are settled."""

from __future__ import annotations

import tempfile
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import shapely

from ..detection.interface import Detector
from ..errors import InputError
from ..language import tr
from ..progress import Progress
from ..records import Crack, Stretch
from ..setup.preparation import Drive, Setup
from ..times import to_datetime
from ..video.frames import Frame, map_frames
from ..video.writer import VideoWriter
from . import snapshots, visibility
from .coverage import Ledger
from .merging import Defect, merge
from .sampling import ByDistance
from .sightings import Sighting, sight
from .view import DETAIL, SIZE, RoadView, reduced, road_only

# Faint sightings count too, where other frames bear them out.
_CANDIDATE_SHARE = 0.65
_SEVERITY_LIMITS_MM = {"low": 10, "medium": 75, "high": np.inf}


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
    sightings: list[Sighting]
    picture: np.ndarray | None


def _severity(width_mm: float) -> str:
    return next(severity for severity, top in _SEVERITY_LIMITS_MM.items() if width_mm < top)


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

    def _look(self, frame: Frame, kept: Path, annotate: bool) -> _Look:
        view, way = self.view, self.view.camera.way
        car_m = float(self._route.distance_m(np.array(self._start_s + frame.time_s)))
        whole = frame.picture(view.frame_width)
        detailed = view.detailed(whole)
        picture = reduced(detailed)
        findings = self._detector.detect(
            picture, _CANDIDATE_SHARE * self._detector.threshold, False
        )
        usable, reason = visibility.judge(whole, picture, view.analysed, findings.road)
        onto_path = partial(self._route.onto_path, car_m)
        sightings = sight(findings, usable, view, detailed, frame.time_s, onto_path)
        if sightings or annotate:
            detailed = road_only(detailed, usable)
        if sightings:
            (kept / f"{frame.time_s:.4f}").write_bytes(snapshots.to_jpeg(detailed, 95))
        widths_m = np.count_nonzero(usable, axis=1) * view.row_pixel_m
        distances_m = car_m + way * view.row_ahead_m
        shown = detailed if annotate else None
        return _Look(frame.time_s, distances_m[::-way], widths_m[::-way], reason, sightings, shown)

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
                lambda frames: [self._look(frame, kept, bool(writer)) for frame in frames],
                progress.part(0, 0.96),
            )
            for look in stack.enter_context(closing(looks)):
                ledger.record(look.distances_m, look.widths_m, look.reason)
                sightings += look.sightings
                if writer and look.picture is not None:
                    for seen in look.sightings:
                        if seen.confidence >= self._detector.threshold:
                            snapshots.outline_in_view(look.picture, seen.box, seen.kind, seen.kind)
                    writer.write(look.picture, look.time_s)
            defects, doubtful = merge(sightings, ledger.chances, self._detector.threshold, progress)
            cracks = []
            for number, defect in enumerate(defects, 1):
                progress.reach(0.96 + 0.04 * number / len(defects))
                cracks.append(self._crack(defect, self._snapshot(defect, number, kept, folder)))
        coverage = [self._stretch(*stretch) for stretch in ledger.stretches(self._route)]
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
        width_mm = defect.width_mm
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
            width_mm=width_mm and round(width_mm),
            severity=_severity(width_mm) if width_mm else None,
            video=str(clip.path.absolute()),
            video_s=round(video_s, 3),
            box=self.view.camera.box_text(corners),
            features=None if best.features is None else best.features.astype("<f2").tobytes(),
        )

    def _stretch(self, distances_m: np.ndarray, width_m: float, reason: str | None) -> Stretch:
        first_s, last_s = np.clip(
            self._route.time_s(distances_m[[0, -1]]) - self._start_s, 0, self._recording.duration_s
        ).tolist()
        clip, video_s = self._recording.locate(first_s)
        return Stretch(
            line=shapely.LineString(self._route.lonlat(distances_m)),
            video=str(clip.path.absolute()),
            time=to_datetime(self._start_s + first_s),
            width_m=round(width_m, 2),
            valid=reason is None,
            reason=reason,
            clock=self._setup.clock.source,
            camera=self._setup.camera_source,
            video_s=round(video_s, 3),
            video_end_s=round(video_s + last_s - first_s, 3),
            camera_model=self._setup.camera.to_json(),
        )
