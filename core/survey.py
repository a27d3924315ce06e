"""A whole survey of one recording."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from .defects.identity import identify
from .detection.catalogue import load_for_survey
from .detection.interface import Detector
from .files import scratch_folder
from .mosaic.mosaic import write_mosaic
from .progress import QUIET, Progress
from .rating import rate
from .rating.ratings import with_defect_counts
from .records import Crack, Road, Segment, Stretch
from .scanning.reasons import report_unrated
from .scanning.scan import Scan
from .settings import AUTOMATIC, Settings
from .setup.preparation import Preparation, Setup, open_drive, report_setup
from .video.threads import single_threaded_libraries

# The share of the time that has passed when only the mosaic is left.
_SCANNED_WITH_MOSAIC = 0.9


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
    mosaic: Path | None = None,
) -> tuple[list[Crack], list[Stretch], Setup]:
    drive = open_drive(video, track, settings)
    detector = detector or load_for_survey(settings.detector, settings.model)
    scanned = _SCANNED_WITH_MOSAIC if mosaic else 1
    with single_threaded_libraries(), ExitStack() as stack:
        setup = Preparation(drive.recording, settings, detector, progress.part(0, 0.1)).setup(drive)
        report_setup(drive, setup, progress)
        snapshots.mkdir(parents=True, exist_ok=True)
        strips = stack.enter_context(scratch_folder(snapshots)) if mosaic else None
        found = Scan(drive, setup, detector).run(
            snapshots, annotated_video, progress.part(0.1, scanned), strips
        )
        if mosaic:
            write_mosaic(mosaic, found.strips, found.coverage, progress=progress.part(scanned, 1))
    report_unrated(found.coverage, progress)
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
    mosaic: Path | str | None = None,
) -> Survey:
    """Survey a video. `detector`, if given, is used in place of the one in `settings`.

    `mosaic` is a GeoPackage to write the road from above to.
    """
    cracks, coverage, setup = scan_video(
        video=Path(video),
        track=Path(track) if track else None,
        snapshots=Path(snapshots),
        settings=settings,
        progress=progress,
        detector=detector,
        mosaic=Path(mosaic) if mosaic else None,
    )
    rating = rate(cracks, coverage, roads, segment_length_m, progress.part(1, 1))
    return Survey(
        cracks=rating.cracks,
        coverage=with_defect_counts(coverage, rating.cracks),
        segments=rating.segments,
        setup=setup,
    )
