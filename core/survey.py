"""A whole survey of one recording."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .defects.identity import identify
from .detection.catalogue import load_for_survey
from .detection.interface import Detector
from .language import tr
from .progress import QUIET, Progress
from .rating import rate
from .rating.ratings import with_defect_counts
from .records import Crack, Road, Segment, Stretch
from .scanning.scan import Scan
from .settings import AUTOMATIC, Settings
from .setup.preparation import Preparation, Setup, open_drive, report_setup
from .video.threads import single_threaded_libraries


@dataclass
class Survey:
    cracks: list[Crack]
    coverage: list[Stretch]
    segments: list[Segment]
    setup: Setup


def scan_video(
    video: Path,
    track: Path | None,
    snapshots: Path,
    settings: Settings,
    annotated_video: Path | None = None,
    progress: Progress = QUIET,
    detector: Detector | None = None,
) -> tuple[list[Crack], list[Stretch], Setup]:
    drive = open_drive(video, track, settings)
    detector = detector or load_for_survey(settings.detector, settings.model)
    with single_threaded_libraries():
        setup = Preparation(drive.recording, settings, detector, progress.part(0, 0.1)).setup(drive)
        report_setup(drive, setup, progress)
        snapshots.mkdir(parents=True, exist_ok=True)
        scan = Scan(drive, setup, detector)
        found = scan.run(snapshots, annotated_video, progress.part(0.1, 1))
    if not any(stretch.valid for stretch in found.coverage):
        progress.warn(tr("No road could be judged. The coverage layer gives the reasons."))
    identify(found.cracks, found.coverage)
    return found.cracks, found.coverage, setup


def survey(
    video: Path | str,
    track: Path | str | None,
    snapshots: Path | str,
    settings: Settings = AUTOMATIC,
    roads: Sequence[Road] = (),
    segment_length_m: float = 50.0,
    progress: Progress = QUIET,
    detector: Detector | None = None,
) -> Survey:
    """Survey a video. `detector`, if given, is used in place of the one in `settings`."""
    cracks, coverage, setup = scan_video(
        video=Path(video),
        track=Path(track) if track else None,
        snapshots=Path(snapshots),
        settings=settings,
        progress=progress,
        detector=detector,
    )
    rating = rate(cracks, coverage, roads, segment_length_m, progress.part(1, 1))
    return Survey(
        cracks=rating.cracks,
        coverage=with_defect_counts(coverage, rating.cracks),
        segments=rating.segments,
        setup=setup,
    )
