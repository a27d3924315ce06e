"""One look at a recording's footage, and the camera that it shows on a track."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ..detection.interface import Detector
from ..language import tr
from ..progress import Progress
from ..scanning.camera import Camera
from ..settings import Settings
from ..tracks.route import Route
from ..video.recording import Recording
from .bonnet import road_ends
from .borrowing import decide
from .calibration import Footage, calibrate
from .device import device_of
from .motion.agreement import Agreement
from .motion.optics import with_fov
from .motion.probes import Probe, take_probes
from .motion.road_flow import SeenMotion, seen_motion
from .motion_match import MotionMatch
from .pointing import Pointing, find_pointing
from .weighing import FITTED, Weighed

CAMERA_SETTINGS = ("rear", *FITTED)
# With everything given, the footage need only show which way up and round it is.
_PROBES_TO_CHECK, _PROBES, _PROBES_IF_LONG, _LONG_S = 32, 75, 130, 150
# A clock that is this little out would spoil the comparison of turns, and is allowed for.
_CLOCK_SLACK_S = 3
_WRONG_PITCH_DEG = 5


class Inspection:
    """Nothing is decoded until it is needed, and then only once."""

    def __init__(
        self, recording: Recording, settings: Settings, detector: Detector, progress: Progress
    ) -> None:
        self._recording, self._detector, self._progress = recording, detector, progress
        self._given: dict[str, Any] = settings.given_camera()
        self._all_given = len(self._given) == len(CAMERA_SETTINGS)
        clock_given = settings.start_s is not None or settings.offset_s is not None
        count = _PROBES if recording.duration_s < _LONG_S else _PROBES_IF_LONG
        self._probe_count = _PROBES_TO_CHECK if self._all_given and clock_given else count
        self._device = device_of(recording.clips[0])

    @cached_property
    def _pointed(self) -> tuple[Pointing, list[Probe]]:
        camera = Camera(size=self._recording.clips[0].size, device=self._device.key, **self._given)
        probes = take_probes(self._recording, self._probe_count, self._progress.part(0, 0.8))
        lens_known = "fov_deg" in self._given
        pointing, probes = find_pointing(with_fov(camera, camera.fov_deg), probes, lens_known)
        righted = pointing.camera.righted(self._recording)
        ends = road_ends(righted, self._detector, self._progress.part(0.8, 0.9))
        return replace(pointing, camera=replace(pointing.camera, road_ends=ends)), probes

    @cached_property
    def seen_motion(self) -> SeenMotion | None:
        """Its turns go the wrong way if the picture is mirrored."""
        pointing, probes = self._pointed
        return seen_motion(pointing.camera, probes) if pointing.moves else None

    def _calibrated(
        self, route: Route, start_s: float, mirrored: bool, known: Sequence[Camera]
    ) -> Weighed:
        def against_track(seen: SeenMotion) -> Agreement:
            self._progress.check()
            return Agreement(seen.mirrored() if mirrored else seen, route, start_s)

        pointing, probes = self._pointed
        weighed, evidence = calibrate(
            Footage(pointing=pointing, probes=probes, against_track=against_track),
            lambda evidence: decide(evidence, self._given, self._device, known),
        )
        if evidence.wrong_track or (weighed.overruled and not self._given):
            self._progress.warn(
                tr(
                    "The motion in the video does not match the track, so the camera could not be "
                    "measured and cracks may be misplaced. Check that both are from the same "
                    "drive, and check the video start."
                )
            )
        return weighed

    def _check_given(self, found: Camera, overruled: bool) -> None:
        pointing, given = self._pointed[0], self._given
        faces_away = pointing.moves and given.get("rear", found.rear) != found.rear
        tilt_deg = abs(given.get("pitch_deg", found.pitch_deg) - found.pitch_deg)
        if given and (overruled or faces_away or tilt_deg > _WRONG_PITCH_DEG):
            self._progress.warn(
                tr(
                    "The footage does not bear out the camera settings that were given. They are "
                    "used, but check them, or leave them blank."
                )
            )

    def camera(
        self, route: Route, start_s: float, known: Sequence[Camera]
    ) -> tuple[Camera, dict[str, str]]:
        """With where each of its settings came from."""
        pointing, mirrored = self._pointed[0], None
        if self.seen_motion:
            match = MotionMatch(self.seen_motion, route)
            start_s = match.best_near(start_s, _CLOCK_SLACK_S)
            mirrored = match.mirrored(start_s)
        sources = {"rear": "estimated" if pointing.moves else "assumed"}
        if self._all_given:
            camera, overruled = replace(pointing.camera, yaw_deg=0.0), False
        else:
            weighed = self._calibrated(route, start_s, bool(mirrored), known)
            camera, overruled = weighed.camera, bool(weighed.overruled)
            sources |= weighed.sources
            if mirrored is None:
                mirrored = weighed.recalled is not None and weighed.recalled.mirrored
        self._check_given(camera, overruled)
        if mirrored:
            camera = replace(
                camera, mirrored=True, yaw_deg=-camera.yaw_deg, roll_deg=-camera.roll_deg
            )
        return replace(camera, **self._given), {
            name: "given" if name in self._given else sources[name] for name in CAMERA_SETTINGS
        }
