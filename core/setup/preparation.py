"""Before a survey: pair the video with its track, and settle the clock and the camera."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..detection.interface import Detector
from ..errors import InputError
from ..language import tr
from ..progress import Progress
from ..scanning.camera import Camera
from ..settings import Settings
from ..times import iso
from ..tracks import read_track
from ..tracks.onboard import onboard_gps, onboard_start_s
from ..tracks.reading import looks_like_video
from ..tracks.route import Route
from ..video.recording import Recording, open_recording
from .clock import Clock, find_clock, mismatch, overlap
from .inspection import Inspection
from .motion.road_flow import SeenMotion

LONGEST_RECORDING_H = 24
# Where a camera setting may come from, least sure first. The first three are guesses.
_GUESSES = ("assumed", "rough", "lanes")
_SOURCES = (*_GUESSES, "file", "remembered", "estimated", "given")


@dataclass(frozen=True)
class Drive:
    """`gps_start_s` is the start that the camera's own GPS gives, where that is the track.

    A dashcam's GPS gives only a `rough_start_s`.
    """

    recording: Recording
    route: Route
    gps_start_s: float | None = None
    rough_start_s: float | None = None


@dataclass(frozen=True)
class Setup:
    """`sources` says of each camera setting where it came from."""

    clock: Clock
    camera: Camera
    sources: dict[str, str]

    @property
    def camera_source(self) -> str:
        """The least sure setting's. A guess of any kind counts as assumed."""
        least_sure = min(self.sources.values(), key=_SOURCES.index)
        return "assumed" if least_sure in _GUESSES else least_sure


def own_gps(recording: Recording) -> Drive:
    gps = onboard_gps(recording)
    return Drive(
        recording=recording,
        route=Route(gps.fixes),
        gps_start_s=gps.start_s if gps.exact else None,
        rough_start_s=gps.start_s,
    )


def open_drive(video: Path, track: Path | None, settings: Settings) -> Drive:
    if track and track != video and looks_like_video(track) and not looks_like_video(video):
        raise InputError(tr("The video and the track are swapped. Give each in its own field."))
    recording = open_recording(video, settings.whole_recording)
    if recording.duration_s > LONGEST_RECORDING_H * 3600:
        raise InputError(
            tr("The recording is over {limit} hours long. Split it.", limit=LONGEST_RECORDING_H)
        )
    if track is None or track == video:
        return own_gps(recording)
    return Drive(recording, Route(read_track(track).precise()))


def _stated_clock(drive: Drive, settings: Settings) -> Clock | None:
    """The clock, where the user or the camera's GPS states it."""
    by_user = settings.start_s is not None or settings.offset_s is not None
    if not by_user and drive.gps_start_s is None:
        return None
    duration_s, offset_s = drive.recording.duration_s, settings.offset_s or 0
    known = (settings.start_s, drive.gps_start_s, drive.rough_start_s)
    stated = [start for start in known if start is not None]
    starts_s = [start + offset_s for start in stated[:1] or drive.recording.start_hints_s()]
    if not starts_s:
        raise InputError(
            tr(
                "The video has no date to add the time offset to. Set the "
                "video start (VIDEO_START)."
            )
        )
    if overlap(drive.route, starts_s[0], duration_s) == 0:
        raise mismatch(drive.route, starts_s[0], duration_s)
    return Clock(starts_s[0], "given" if by_user else "estimated", 0.5)


class Preparation:
    """`known` are the cameras that other drives calibrated well."""

    def __init__(
        self,
        recording: Recording,
        settings: Settings,
        detector: Detector,
        progress: Progress,
        known: Sequence[Camera] = (),
    ) -> None:
        self._recording, self._settings, self._known = recording, settings, known
        self._inspection = Inspection(recording, settings, detector, progress)

    @property
    def seen_motion(self) -> SeenMotion | None:
        return self._inspection.seen_motion

    def clock(self, drive: Drive) -> Clock:
        if stated := _stated_clock(drive, self._settings):
            return stated
        recording = self._recording
        # Only a hint: a dashcam's is rough, and another track's times may be in the wrong zone.
        by_gps_s = onboard_start_s(recording)
        hints_s = ([by_gps_s] if by_gps_s else []) + recording.start_hints_s()
        clock = find_clock(drive.route, recording.duration_s, hints_s, self.seen_motion)
        if clock.source == "assumed" and recording.begins_midway and clock.start_s != by_gps_s:
            raise InputError(
                tr(
                    "{name} is a later chapter, which may carry the first chapter's time. Put all "
                    "the chapters in one folder, or set the video start (VIDEO_START).",
                    name=recording.clips[0].path.name,
                )
            )
        return clock

    def setup(self, drive: Drive) -> Setup:
        clock = self.clock(drive)
        camera, sources = self._inspection.camera(drive.route, clock.start_s, self._known)
        return Setup(clock=clock, camera=camera, sources=sources)


def describe(setup: Setup) -> list[tuple[str, str]]:
    """A sentence for the clock and each camera setting, with where it came from."""
    camera = setup.camera
    facts = {
        "clock": tr("Video start: {time}", time=iso(setup.clock.start_s)),
        "rear": tr("Camera facing: rear") if camera.rear else tr("Camera facing: forward"),
        "pitch_deg": tr("Camera pitch: {value:.1f} degrees down", value=camera.pitch_deg),
        "height_m": tr("Camera height: {value:.2f} m", value=camera.height_m),
        "fov_deg": tr("Field of view: {value:.0f} degrees", value=camera.fov_deg),
    }
    origins = {
        "given": tr("given"),
        "estimated": tr("estimated from the footage"),
        "remembered": tr("from this camera's other drives"),
        "file": tr("from the lens data in the file"),
        "lanes": tr("assumed from a lane 3.5 m wide: the footage could not confirm it"),
        "rough": tr("a rough guess from the footage, so set it if you know"),
        "assumed": tr("assumed and unconfirmed: the footage could not tell, so set it if you know"),
    }
    sources = {"clock": setup.clock.source} | setup.sources
    sentences = [
        (f"{facts[name]} ({origins[source]})", "assumed" if source in _GUESSES else source)
        for name, source in sources.items()
    ]
    if camera.upside_down:
        sentences.append((tr("The picture is upside down, and is turned over."), "estimated"))
    if camera.mirrored:
        sentences.append((tr("The picture is mirrored, and is turned back."), "estimated"))
    return sentences


def report_setup(drive: Drive, setup: Setup, progress: Progress) -> None:
    clips = drive.recording.clips
    if len(clips) > 1:
        names = ", ".join(clip.path.name for clip in clips)
        progress.info(tr("These clips are one recording: {names}", names=names))
    for note in drive.recording.notes:
        progress.info(note)
    for sentence, source in describe(setup)[bool(clips[0].photos) :]:  # they have no start
        (progress.warn if source == "assumed" else progress.info)(sentence)
    hints_s = drive.recording.start_hints_s()
    if hints_s and abs(error_s := hints_s[0] - setup.clock.start_s) > 1:
        progress.info(tr("The video's own date is {error:+.1f} s from that start.", error=error_s))
    share = overlap(drive.route, setup.clock.start_s, drive.recording.duration_s)
    if share < 0.98:
        progress.warn(
            tr("The track covers only {share:.0%} of the video; the rest is left out.", share=share)
        )
