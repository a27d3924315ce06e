"""A page that shows whether the clock and the camera are right, before a long survey."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..detection.catalogue import load_for_survey
from ..detection.interface import Detector
from ..language import tr
from ..progress import QUIET, Progress
from ..publishing import pages
from ..publishing.palette import label
from ..scanning.grain import NO_GRAIN
from ..scanning.looking import lit_road
from ..scanning.privacy import only_road
from ..scanning.reasons import COARSEST_RATED_MM
from ..scanning.reasons import advice as cure
from ..scanning.sampling import AtTimes
from ..scanning.scan import view_for
from ..scanning.sharpness import Edges
from ..scanning.tiles import Tiles
from ..scanning.view import WIDTH_M, RoadView, reduced
from ..scanning.visibility import finest_crack
from ..settings import Settings
from ..video.frames import Frame, map_frames
from ..video.threads import single_threaded_libraries
from .clock import Clock
from .motion.road_flow import SeenMotion
from .preparation import Drive, Preparation, Setup, describe, open_drive, report_setup

_FRAMES = 6
_GPS, _VIDEO = "#0072b2", "#d55e00"


def _with_grid(frame: np.ndarray, view: RoadView) -> np.ndarray:
    camera = view.camera
    scale = 800 / max(camera.size)
    picture = cv2.resize(
        frame, np.round(np.multiply(camera.size, scale)).astype(int), interpolation=cv2.INTER_AREA
    )

    def draw(start: np.ndarray, end: np.ndarray, colour: tuple[int, int, int], width: int) -> None:
        ground = np.linspace(start, end, 40)
        line = (camera.to_pixels(ground[camera.sees(ground)]) * scale).round().astype(np.int32)
        cv2.polylines(picture, [line] if len(line) else [], False, colour, width, cv2.LINE_AA)

    last_m = np.ceil(view.far_m) + 3
    for metre in range(int(last_m) + 1):
        draw(np.array([-3, metre]), np.array([3, metre]), (255, 255, 255), 1)
    for metre in range(-3, 4):
        draw(np.array([metre, 0]), np.array([metre, last_m]), (255, 255, 255), 1)
    for start, end in zip(view.corners, np.roll(view.corners, 1, axis=0)):
        draw(start, end, (0, 200, 255), 3)
    return picture


def _samples(
    drive: Drive, view: RoadView, detector: Detector, progress: Progress
) -> list[tuple[str, str]]:
    """Figures of frames from all over the video, each with what spoils it, if anything does."""
    tiles = Tiles(view)

    def look(frames: Iterator[Frame]) -> list[tuple[str, str]]:
        looks = []
        for frame in frames:
            whole = frame.picture(view.frame_width)
            picture = reduced(view.detailed(whole))
            grey, found = (
                cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY),
                detector.detect(picture, 1, False),
            )
            road, fault = lit_road(grey, view.analysed, found.road)
            if road.sum() >= view.analysed.sum() / 2:
                edges = Edges(whole, tiles, frame.quantiser())
                finest_mm, limit = finest_crack(edges, tiles.every, NO_GRAIN, grey[road].mean())
                fault = limit if finest_mm > COARSEST_RATED_MM else ""
            caption = f"{frame.time_s:.0f} s {label(fault)}"
            looks.append((pages.figure(_with_grid(only_road(whole), view), caption), fault))
        return looks

    spacing_s = drive.recording.duration_s / _FRAMES
    chooser = AtTimes(((np.arange(_FRAMES) + 0.5) * spacing_s).tolist(), slack_s=spacing_s / 2)
    return list(map_frames(view.camera.righted(drive.recording), chooser, look, progress))


def _advice(drive: Drive, setup: Setup, view: RoadView, faults: list[str]) -> list[str]:
    camera, clip = setup.camera, drive.recording.clips[0]
    finest_mm = 1000 * camera.metres_per_pixel(np.array([0, view.near_m]))[0]
    seen_m = float((view.analysed.sum(axis=1) * view.row_pixel_m).max())
    fastest = drive.route.motion(setup.clock.start_s + np.linspace(0, drive.recording.duration_s))[
        0
    ].max()
    checks = [
        (camera.pitch_deg < 8, tr("The camera is nearly level. Tilt it down by 15 to 30 degrees.")),
        (
            camera.pitch_deg > 45,
            tr("The camera points steeply down. Raise it to about 25 degrees."),
        ),
        (camera.height_m < 0.9, tr("The camera is low. Mount it at least 1.2 m above the road.")),
        (abs(camera.yaw_deg) > 6, tr("The camera points to one side. Aim it along the road.")),
        (abs(camera.roll_deg) > 4, tr("The camera leans sideways. Level it.")),
        (
            camera.road_ends < 0.8,
            tr("The bonnet hides the nearest road. Mount the camera higher, or outside."),
        ),
        (camera.size[1] > camera.size[0], tr("The video is upright. Turn the phone on its side.")),
        (
            finest_mm > 6,
            tr(
                "Thin cracks will not show: a pixel covers {size:.0f} mm at best. Film at "
                "1080p or more, tilted down.",
                size=finest_mm,
            ),
        ),
        (
            seen_m < 0.75 * WIDTH_M,
            tr(
                "Only {width:.1f} m of the lane is in view. Use a wider lens, "
                "or mount the camera higher.",
                width=seen_m,
            ),
        ),
        (
            fastest / clip.frame_rate > view.step_m,
            tr("Frames are far apart on the road. Film at 30 frames a second, or drive slower."),
        ),
        *(
            (3 * faults.count(fault) >= len(faults), f"{label(fault)}. {cure(fault)}")
            for fault in sorted(set(faults) - {""})
        ),
    ]
    return [text for failed, text in checks if failed]


def _speed_plot(drive: Drive, clock: Clock, seen: SeenMotion | None) -> str:
    time_s = np.linspace(0, drive.recording.duration_s, 600)
    series = [
        (
            np.column_stack([time_s, 3.6 * drive.route.motion(clock.start_s + time_s)[0]]),
            _GPS,
            False,
        )
    ]
    if seen and (known := np.isfinite(seen.speed)).any():
        speed, time_s = seen.speed[known], seen.time_s[known]
        scale = drive.route.motion(clock.start_s + time_s)[0].mean() / (speed.mean() + 1e-6)
        series.append((np.column_stack([time_s, 3.6 * scale * speed]), _VIDEO, True))
    return pages.plot(series, (960, 280), (tr("seconds of video"), "km/h"))


def _track_plot(drive: Drive, clock: Clock) -> str:
    route = drive.route
    spans = [
        ((route.start_s, route.end_s), "#bdbdbd"),
        ((clock.start_s, clock.start_s + drive.recording.duration_s), _VIDEO),
    ]
    series = [
        (
            route.plane.to_metres(
                route.lonlat(route.distance_m(np.linspace(span[0], span[1], 2000)))
            ),
            colour,
            False,
        )
        for span, colour in spans
    ]
    return pages.plot(series, (600, 400))


def check_setup(
    video: Path, track: Path | None, settings: Settings, progress: Progress = QUIET
) -> tuple[str, Setup]:
    """The page, and the clock and camera that a survey would use."""
    drive = open_drive(video, track, settings)
    detector = load_for_survey(settings.detector, settings.model)
    with single_threaded_libraries():
        preparation = Preparation(drive.recording, settings, detector, progress.part(0, 0.8))
        setup = preparation.setup(drive)
        report_setup(drive, setup, progress)
        view = view_for(drive, setup)
        samples = _samples(drive, view, detector, progress.part(0.8, 1))
        speeds = _speed_plot(drive, setup.clock, preparation.seen_motion)
    advice = _advice(drive, setup, view, [fault for _, fault in samples])
    parts = [
        *(pages.paragraph(sentence, source == "assumed") for sentence, source in describe(setup)),
        pages.heading(tr("Mounting")),
        *(
            [pages.paragraph(text, True) for text in advice]
            or [pages.paragraph(tr("The mounting looks good."))]
        ),
        pages.heading(tr("Metre grid")),
        pages.paragraph(
            tr(
                "The squares are one metre. The lines should run along the road, and a lane should "
                "be about 3.5 squares wide. The yellow outline is the area analysed."
            )
        ),
        *(figure for figure, _ in samples),
        pages.heading(tr("Speed")),
        pages.paragraph(tr("Where the clock is right, the dots (video) follow the line (GPS).")),
        speeds,
        pages.heading(tr("The filmed part of the track")),
        _track_plot(drive, setup.clock),
    ]
    return pages.page(tr("Set-up check: {name}", name=video.name), parts), setup
