"""Before a survey: pair the video with its track, and settle the clock and the camera."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..detection.interface import Detector
from ..errors import InputError
from ..language import tr
from ..progress import Progress
from ..scanning.camera import Camera, usual_lens
from ..settings import Settings
from ..times import iso
from ..tracks import read_track
from ..tracks.gopro import gps_start_s, read_gopro
from ..tracks.reading import looks_like_video
from ..tracks.route import Route
from ..video.clip import read_telemetry
from ..video.recording import Recording, open_recording
from .bonnet import road_ends
from .clock import Clock, find_clock, mismatch, overlap
from .motion.calibration import calibrate
from .motion.heading import aim
from .motion.probes import Probe, take_probes
from .motion.road_flow import SeenMotion, seen_motion

LONGEST_RECORDING_H = 24
CAMERA_SETTINGS = ("rear", "pitch_deg", "height_m", "fov_deg")


@dataclass(frozen=True)
class Drive:
    """`gps_start_s` is the start that a GoPro's own GPS gives, where it is the track."""

    recording: Recording
    route: Route
    gps_start_s: float | None = None


@dataclass(frozen=True)
class Setup:
    """`sources` says of each camera setting whether it was given, estimated or assumed."""

    clock: Clock
    camera: Camera
    sources: dict[str, str]

    @property
    def camera_source(self) -> str:
        return min(self.sources.values(), key=("assumed", "estimated", "given").index)


def _telemetry(recording: Recording) -> list[tuple[float, bytes]]:
    return [
        (offset_s + time_s, payload)
        for clip, offset_s in zip(recording.clips, recording.offsets_s)
        for time_s, payload in read_telemetry(clip.path)
    ]


def own_gps(recording: Recording) -> Drive:
    payloads = _telemetry(recording)
    route = Route(read_gopro(b"".join(payload for _, payload in payloads)))
    return Drive(recording, route, gps_start_s(payloads))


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
    return Drive(recording, Route(read_track(track)))


def _stated_clock(drive: Drive, settings: Settings) -> Clock | None:
    """The clock, where the user or the camera's GPS states it."""
    by_user = settings.start_s is not None or settings.offset_s is not None
    if not by_user and drive.gps_start_s is None:
        return None
    duration_s, offset_s = drive.recording.duration_s, settings.offset_s or 0
    stated = [start for start in (settings.start_s, drive.gps_start_s) if start is not None]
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


def _probe_count(duration_s: float) -> int:
    return 75 if duration_s < 150 else 130


class Preparation:
    """Looks at the footage only as far as the blank settings call for, and only once."""

    def __init__(
        self, recording: Recording, settings: Settings, detector: Detector, progress: Progress
    ) -> None:
        self._recording, self._settings = recording, settings
        self._detector, self._progress = detector, progress
        self._given: dict[str, Any] = settings.given_camera()

    @cached_property
    def _camera(self) -> Camera:
        camera = Camera(self._recording.clips[0].size, **self._given)
        ends = road_ends(self._recording, self._detector, self._progress.part(0, 0.1))
        return replace(camera, lens=usual_lens(camera.fov_deg), road_ends=ends)

    @cached_property
    def _probes(self) -> list[Probe]:
        count = _probe_count(self._recording.duration_s)
        return take_probes(self._recording, count, self._progress.part(0.1, 0.9))

    @cached_property
    def _aimed(self) -> Camera | None:
        return aim(self._camera, self._probes)

    @cached_property
    def seen_motion(self) -> SeenMotion | None:
        return seen_motion(self._aimed, self._probes) if self._aimed else None

    def clock(self, drive: Drive) -> Clock:
        if stated := _stated_clock(drive, self._settings):
            return stated
        recording = self._recording
        # Only a hint beside another track, whose own times may be in the wrong zone.
        by_gps_s = gps_start_s(_telemetry(recording))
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
        clock, camera = self.clock(drive), self._camera
        decided: set[str] = set()
        if len(self._given) < len(CAMERA_SETTINGS) and self._aimed:
            self._progress.check()
            camera, given = replace(self._aimed, **self._given), set(self._given)
            camera, decided = calibrate(camera, given, self._probes, drive.route, clock.start_s)
            decided |= {"rear", "pitch_deg"}
        sources = {
            name: "given" if name in self._given else "estimated" if name in decided else "assumed"
            for name in CAMERA_SETTINGS
        }
        return Setup(clock, camera, sources)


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
        "assumed": tr("assumed and unconfirmed: the footage could not tell, so set it if you know"),
    }
    sources = {"clock": setup.clock.source} | setup.sources
    return [(f"{facts[name]} ({origins[source]})", source) for name, source in sources.items()]


def report_setup(drive: Drive, setup: Setup, progress: Progress) -> None:
    clips = drive.recording.clips
    if len(clips) > 1:
        names = ", ".join(clip.path.name for clip in clips)
        progress.info(tr("These clips are one recording: {names}", names=names))
    for sentence, source in describe(setup):
        (progress.warn if source == "assumed" else progress.info)(sentence)
    hints_s = drive.recording.start_hints_s()
    if hints_s and abs(error_s := hints_s[0] - setup.clock.start_s) > 1:
        progress.info(tr("The video's own date is {error:+.1f} s from that start.", error=error_s))
    share = overlap(drive.route, setup.clock.start_s, drive.recording.duration_s)
    if share < 0.98:
        progress.warn(
            tr("The track covers only {share:.0%} of the video; the rest is left out.", share=share)
        )
