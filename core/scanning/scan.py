"""One pass over a recording: cracks and coverage, once its clock and camera are settled.

looking -> odometry -> visibility -> trail -> coverage, strips and sightings -> merging
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..detection.interface import Detector
from ..errors import InputError
from ..files import scratch_folder
from ..language import tr
from ..mosaic.painting import Painter
from ..progress import Progress
from ..publishing.palette import label
from ..records import ASPHALT, Crack, Stretch, Strip
from ..setup.preparation import Drive, Setup
from ..video.frames import map_frames
from ..video.writer import VideoWriter
from . import snapshots
from .counting import Defect
from .coverage import Ledger
from .looking import Looker
from .matching import Matcher
from .merging import merge
from .odometry import Odometer
from .overhead import OverheadView
from .poses import Pose
from .privacy import Screen, TrafficAhead, smeared
from .reporting import Reporter
from .sampling import ByDistance
from .sightings import Sighting
from .tiles import Tiles
from .trail import Placer, Trail
from .view import DETAIL, SIZE, RoadView
from .visibility import Verdict, judge

# The rows of a view at which its width is read, in the order of driving.
_ROWS = np.linspace(0, SIZE[1] - 1, 25).round().astype(int)
# A bend or a bounce may place the first view's road this much before the car's own range.
_SPARE_M = 10


@dataclass
class Scanned:
    """`candidates` are too doubtful to report, and have no snapshots."""

    cracks: list[Crack]
    candidates: list[Crack]
    coverage: list[Stretch]
    strips: list[Strip]


def view_for(drive: Drive, setup: Setup) -> RoadView:
    time_s = setup.clock.start_s + np.linspace(0, drive.recording.duration_s, 200)
    fastest = np.percentile(drive.route.motion(time_s)[0], 95)
    return RoadView(setup.camera, fastest / drive.recording.clips[0].frame_rate)


class Scan:
    """For one run."""

    def __init__(self, drive: Drive, setup: Setup, detector: Detector) -> None:
        self._recording, self._route = setup.camera.righted(drive.recording), drive.route
        self._detector, self._start_s = detector, setup.clock.start_s
        self.view = view_for(drive, setup)
        self._trail = Trail(self._route, self._start_s, self.view)
        self._reporter = Reporter(drive, setup, self.view, self._trail)
        first_m = float(self._route.distance_m(np.array(self._start_s)))
        self._ledger = Ledger(first_m - self.view.far_m - _SPARE_M)
        self._sightings: list[Sighting] = []
        self._seen_to_m: float | None = None

    def _views(
        self, stack: ExitStack, every_picture: bool, progress: Progress
    ) -> Iterator[tuple[Verdict, Pose]]:
        overhead = OverheadView(self.view)
        looks = map_frames(
            self._recording,
            ByDistance(self._route, self._start_s, self.view.step_m),
            Looker(
                self.view,
                overhead,
                Tiles(self.view),
                TrafficAhead(self.view),
                self._detector,
                self._route,
                self._start_s,
                every_picture,
            ),
            progress,
        )
        steps = Odometer(Matcher(overhead), self._route).steps(stack.enter_context(closing(looks)))
        return self._trail.lay(judge(steps, overhead))

    def _record(self, verdict: Verdict, placer: Placer) -> np.ndarray:
        """Returns the distances between which the view lies."""
        view, rows = self.view, _ROWS[:: -self.view.camera.way]
        middle = np.column_stack([np.zeros(len(rows)), view.camera.way * view.row_ahead_m[rows]])
        distances_m = np.maximum.accumulate(placer.places(middle)[:, 1])
        if verdict.step.missed and self._seen_to_m is not None:
            self._ledger.record_missed(self._seen_to_m, distances_m[0], verdict.step.missed)
        seen = verdict.road if verdict.spoiled else verdict.sharp
        widths_m = np.count_nonzero(seen[rows], axis=1) * view.row_pixel_m[rows]
        self._ledger.record(distances_m, widths_m, verdict)
        self._sightings += [each.placed(placer.places) for each in verdict.sightings]
        self._seen_to_m = float(distances_m[-1])
        return distances_m[[0, -1]]

    def _annotate(self, writer: VideoWriter, picture: np.ndarray, verdict: Verdict) -> None:
        for seen in verdict.sightings:
            if seen.confidence >= self._detector.threshold:
                kind = "sealed" if seen.sealed else seen.kind
                snapshots.outline_in_view(picture, seen.box, kind, label(kind))
        writer.write(picture, verdict.step.look.time_s)

    def run(
        self, folder: Path, annotated: Path | None, progress: Progress, strips: Path | None = None
    ) -> Scanned:
        """Snapshots are written to `folder`, and the road from above to the folder `strips`."""
        name = self._recording.clips[0].path.stem[:60]
        painter = Painter(self.view, strips, name) if strips else None
        screen = Screen(self.view)
        with ExitStack() as stack:
            kept = stack.enter_context(scratch_folder(folder))
            size = (SIZE[0] * DETAIL, SIZE[1] * DETAIL)
            writer = annotated and stack.enter_context(closing(VideoWriter(annotated, size, 5)))
            for verdict, pose in self._views(
                stack, bool(writer or painter), progress.part(0, 0.96)
            ):
                look, placer = verdict.step.look, self._trail.placer(pose)
                span_m = self._record(verdict, placer)
                detailed = look.detailed() if look.jpeg else np.empty(0)
                shown = screen.shown(verdict.road, look.unlit, look.showable)
                if painter and not verdict.spoiled:
                    painter.paint(detailed, shown, span_m, placer.car)
                if verdict.sightings:
                    jpeg = snapshots.to_jpeg(smeared(detailed, shown), 95)
                    (kept / f"{look.time_s:.4f}").write_bytes(jpeg)
                if writer:
                    self._annotate(writer, smeared(detailed, shown), verdict)
            coverage = self._coverage()
            ledger = self._ledger
            defects, doubtful = merge(
                self._sightings, ledger.chances, self._detector.threshold, progress
            )
            # The joints of paving and the ruts of a gravel road are not defects of asphalt.
            defects = [d for d in defects if ledger.surface_at(d.distance_m) in (ASPHALT, None)]
            cracks = []
            for number, defect in enumerate(defects, 1):
                progress.reach(0.96 + 0.04 * number / len(defects))
                cracks.append(
                    self._reporter.crack(defect, self._snapshot(defect, number, kept, folder))
                )
        return Scanned(
            cracks=cracks,
            candidates=[self._reporter.crack(defect, None) for defect in doubtful],
            coverage=coverage,
            strips=list(map(self._reporter.strip, painter.finish() if painter else [])),
        )

    def _coverage(self) -> list[Stretch]:
        if self._seen_to_m is None:
            raise InputError(
                tr(
                    "No frame of {name} could be read while the track has a position. Check that "
                    "both files are whole and from the same drive.",
                    name=self._recording.clips[0].path.name,
                )
            )
        return [
            self._reporter.stretch(seen) for seen in self._ledger.stretches(self._trail.tracked)
        ]

    def _snapshot(self, defect: Defect, number: int, kept: Path, folder: Path) -> str:
        best = defect.best
        clip, _ = self._recording.locate(best.time_s)
        picture = np.asarray(snapshots.read_picture(kept / f"{best.time_s:.4f}"))
        snapshots.outline_in_view(
            picture, best.box, defect.kind, f"{label(defect.kind)} x{defect.count}"
        )
        name = f"{clip.path.stem[:60]}_{number:04d}_{defect.kind}"
        return str(snapshots.save_snapshot(picture, folder, name))
