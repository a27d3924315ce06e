"""The two jobs of a folder survey. They run the same here and on a cluster's workers."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from ..defects.identity import identify
from ..detection.catalogue import load_for_survey
from ..errors import InputError
from ..files import Identity, identity
from ..language import tr
from ..progress import QUIET, Progress
from ..records import Crack, Stretch, Strip
from ..scanning.camera import Camera
from ..scanning.scan import Scan
from ..settings import Settings
from ..setup.clock import Clock, overlap
from ..setup.preparation import Drive, Preparation, Setup, own_gps, report_setup
from ..tracks import read_track
from ..tracks.route import Route
from ..video.recording import Recording
from ..video.threads import single_threaded_libraries


@dataclass
class Pairing:
    """A recording's track (None for its own GPS), clock and camera."""

    track: Path | None
    setup: Setup
    warnings: list[str] = field(default_factory=list)


@dataclass
class ClipResult:
    """Until they are stored, cracks' snapshots and strips' pictures are keys of `snapshots`."""

    cracks: list[Crack]
    candidates: list[Crack]
    coverage: list[Stretch]
    strips: list[Strip]
    warnings: list[str]
    snapshots: dict[str, bytes] = field(default_factory=dict)


@lru_cache(maxsize=32)
def _route(track: Identity) -> Route:
    return Route(read_track(Path(track[0])).precise())


def route_of(track: Path) -> Route:
    return _route(identity(track))


def _best_track(
    recording: Recording, tracks: Sequence[Path], preparation: Preparation
) -> tuple[Path, Drive]:
    """Of the tracks that fit, the one that the motion confirms best, else the one covering most."""
    fits: list[tuple[tuple[bool, float, float], Path, Drive]] = []
    refusals = []
    for track in tracks:
        drive = Drive(recording, route_of(track))
        try:
            clock = preparation.clock(drive)
        except InputError as error:
            refusals.append(error)
            continue
        fits.append((_rank(drive, clock), track, drive))
    if len(refusals) == len(tracks) == 1:
        raise refusals[0]
    if not fits:
        raise InputError(tr("No track in the folder fits this video. Add the drive's GPS track."))
    return max(fits, key=lambda fit: fit[0])[1:]


def _rank(drive: Drive, clock: Clock) -> tuple[bool, float, float]:
    covered = overlap(drive.route, clock.start_s, drive.recording.duration_s)
    # The same streets driven twice can fit twice; the camera's clock then picks the drive.
    off_s = min((abs(hint - clock.start_s) for hint in drive.recording.start_hints_s()), default=0)
    return clock.source != "assumed", round(covered, 1), -off_s - clock.error_s


def pair(
    recording: Recording,
    tracks: Sequence[Path],
    settings: Settings,
    cameras: Sequence[Camera] = (),
    progress: Progress = QUIET,
) -> Pairing:
    warnings: list[str] = []
    progress = replace(progress, warn=warnings.append)
    detector = load_for_survey(settings.detector, settings.model)
    with single_threaded_libraries():
        preparation = Preparation(recording, settings, detector, progress, cameras)
        try:
            track, drive = None, own_gps(recording)
        except InputError:
            if not tracks or recording.clips[0].photos:
                raise
            track, drive = _best_track(recording, tracks, preparation)
        setup = preparation.setup(drive)
    report_setup(drive, setup, progress)
    return Pairing(track, setup, warnings)


def survey_clip(
    recording: Recording,
    index: int,
    pairing: Pairing,
    settings: Settings,
    progress: Progress = QUIET,
) -> ClipResult:
    warnings: list[str] = []
    route = route_of(pairing.track) if pairing.track else own_gps(recording).route
    clock = pairing.setup.clock
    setup = replace(
        pairing.setup, clock=replace(clock, start_s=clock.start_s + recording.offsets_s[index])
    )
    drive = Drive(Recording((recording.clips[index],)), route)
    scan = Scan(drive, setup, load_for_survey(settings.detector, settings.model))
    with single_threaded_libraries(), tempfile.TemporaryDirectory() as folder:
        found = scan.run(
            Path(folder),
            None,
            replace(progress, warn=warnings.append),
            Path(folder) if settings.strips else None,
        )
        identify(found.cracks + found.candidates, found.coverage)
        for crack in found.cracks:
            crack.snapshot = Path(crack.snapshot or "").name
        for strip in found.strips:
            strip.picture, strip.clip_id = Path(strip.picture).name, found.coverage[0].clip_id
        return ClipResult(
            cracks=found.cracks,
            candidates=found.candidates,
            coverage=found.coverage,
            strips=found.strips,
            warnings=warnings,
            snapshots={path.name: path.read_bytes() for path in Path(folder).iterdir()},
        )
