from dataclasses import replace

import numpy as np
import pytest
from pavetrace.core.errors import InputError
from pavetrace.core.progress import QUIET
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.settings import Settings
from pavetrace.core.setup.clock import find_clock
from pavetrace.core.setup.motion.road_flow import SeenMotion
from pavetrace.core.setup.preparation import Drive, Preparation, open_drive
from pavetrace.core.tracks import read_track
from pavetrace.core.tracks.fixes import Fixes
from pavetrace.core.tracks.route import Route
from pavetrace.core.video.recording import open_recording
from pavetrace.tools.simulator.filming import Film
from pavetrace.tools.simulator.judging import MarkerDetector
from pavetrace.tools.simulator.trip import PLANE, START_S, Trip

LONG = Trip(60, stop_at_s=25, lead_s=3 * 3600, seed=4)
STEADY = Trip(60, speed_change=0, tightest_radius_m=1e6, lead_s=600)


def seen(trip):
    """The trip's motion as footage would give it: noisy, and with an unknown scale."""
    time_s, rng = np.arange(0, trip.duration_s, 0.8), np.random.default_rng(0)
    before, after = trip.distance_m(time_s - 0.05), trip.distance_m(time_s + 0.05)
    speed = 7 * (after - before) * rng.normal(1, 0.05, len(time_s))
    turn = 12 * (trip.heading(after) - trip.heading(before)) + rng.normal(0, 0.01, len(time_s))
    return SeenMotion(time_s, speed, turn)


@pytest.fixture(scope="module")
def long_route():
    return Route(Fixes(*LONG.fixes(noise_m=3)))


@pytest.mark.parametrize("errors_s", [[7200], [-5.5 * 3600 + 20], [60], [-412], []])
def test_motion_finds_the_start_in_six_hours_of_track(long_route, errors_s):
    clock = find_clock(long_route, 60, [START_S + error for error in errors_s], seen(LONG))
    assert clock.source == "estimated"
    assert abs(clock.start_s - START_S) < 0.3


def test_a_track_from_another_day_is_refused_with_the_start_that_would_fit(long_route):
    with pytest.raises(InputError, match=r"another day.*2026-06-02T09:1[45]"):
        find_clock(long_route, 60, [START_S + 86_400], seen(LONG))


def test_steady_driving_falls_back_on_the_metadata_or_refuses():
    route = Route(Fixes(*STEADY.fixes(noise_m=3)))
    clock = find_clock(route, 60, [START_S + 30], seen(STEADY))
    assert (clock.start_s, clock.source) == (START_S + 30, "assumed")
    for hints_s in ([], [START_S + 7200]):
        with pytest.raises(InputError, match="VIDEO_START"):
            find_clock(route, 60, hints_s, seen(STEADY))


def test_a_few_chance_speeds_set_no_clock(long_route):
    time_s = np.arange(0, 60, 0.8)
    flukes = np.full(len(time_s), np.nan)
    flukes[::6] = long_route.motion(START_S + 500 + time_s[::6])[0]
    motion = SeenMotion(time_s, flukes, np.full(len(time_s), np.nan))
    assert find_clock(long_route, 60, [START_S], motion).start_s == START_S


def test_a_mirror_does_not_excuse_a_date_where_the_motion_fits_better_elsewhere():
    """The road weaves once in 20 s, so 10 s late it looks mirrored."""
    time_s, seen_s = np.arange(-600, 600, 0.1), np.arange(0, 60, 0.8)
    heading = -2 / np.pi * np.cos(np.pi * time_s / 10)
    xy = np.cumsum(np.column_stack([np.cos(heading), np.sin(heading)]), axis=0)
    route = Route(Fixes(START_S + time_s, PLANE.to_lonlat(xy)))
    motion = SeenMotion(seen_s, np.full(len(seen_s), np.nan), 0.2 * np.sin(np.pi * seen_s / 10))
    with pytest.raises(InputError, match="VIDEO_START"):
        find_clock(route, 60, [START_S + 10], motion)


def test_another_drive_is_not_lined_up():
    route = Route(Fixes(*replace(LONG, seed=9, stop_at_s=None, lead_s=1800).fixes(noise_m=3)))
    with pytest.raises(InputError, match="VIDEO_START"):
        find_clock(route, 60, [], seen(LONG))


@pytest.mark.parametrize(
    "camera",
    [Camera((960, 540), 1.8, 24, 68, rear=True), Camera((960, 540), 1.2, 18, 120, lens=0.35)],
)
def test_clock_and_camera_come_from_the_footage(record, camera):
    trip = Trip(30, tightest_radius_m=25, stop_at_s=20, lead_s=300, seed=21)
    pairs_s = (np.arange(0, 30, 0.5)[:, None] + [0, 1 / 30]).ravel()
    filmed = record(Film(trip, camera), 30, 2, stamp_s=None, times_s=pairs_s)
    drive = open_drive(filmed.video, filmed.track, Settings())
    setup = Preparation(drive.recording, Settings(), MarkerDetector(), QUIET).setup(drive)
    assert abs(setup.clock.start_s - START_S) < 0.3
    assert setup.camera.rear == camera.rear
    assert setup.camera.pitch_deg == pytest.approx(camera.pitch_deg, abs=2)
    assert setup.camera.height_m == pytest.approx(camera.height_m, rel=0.15)
    assert setup.sources["height_m"] == setup.sources["fov_deg"] == "estimated"


def test_the_clock_of_real_footage_with_a_thinned_and_shifted_track(data):
    folder = data / "footage/city_street"
    fixes, recording = read_track(folder / "track.gpx"), open_recording(folder / "drive.mp4")
    each_second = np.unique(np.floor(fixes.time_s), return_index=True)[1]
    route = Route(Fixes(fixes.time_s[each_second] + 7387, fixes.lonlat[each_second]))
    clock = Preparation(recording, Settings(), MarkerDetector(), QUIET).clock(
        Drive(recording, route)
    )
    assert abs(clock.start_s - 7387 - recording.start_hints_s()[0] - 0.5) < 0.3
