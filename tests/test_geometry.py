import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.errors import InputError
from pavetrace.core.geodesy import LocalPlane, distances_m
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.scanning.sampling import ByDistance
from pavetrace.core.scanning.view import RoadView
from pavetrace.core.tracks.fixes import Fixes
from pavetrace.core.tracks.route import Route
from pavetrace.tools.simulator.trip import PLANE, START_S, Trip

cameras = st.builds(
    Camera,
    size=st.just((1920, 1080)),
    height_m=st.floats(0.8, 3),
    pitch_deg=st.floats(0, 45),
    fov_deg=st.floats(50, 130),
    yaw_deg=st.floats(-10, 10),
    roll_deg=st.floats(-5, 5),
    lens=st.floats(0.1, 1),
)


def test_the_picture_centre_lands_where_trigonometry_says():
    camera = Camera((1001, 501), height_m=1, pitch_deg=30, fov_deg=90)
    assert camera.to_ground(np.array([500, 250])) == pytest.approx([0, 3**0.5])
    assert camera.to_ground(np.array([1000.5, 250])) == pytest.approx([2, 3**0.5])


@given(cameras, st.floats(-2, 2), st.floats(2, 15))
def test_ground_to_pixels_and_back(camera, right_m, ahead_m):
    point = np.array([right_m, ahead_m])
    assert camera.to_ground(camera.to_pixels(point)) == pytest.approx(point, abs=1e-6)


def test_a_camera_that_sees_no_near_road_is_refused():
    with pytest.raises(InputError, match=r"640 x 360 pixels.*no road near enough"):
        RoadView(Camera((640, 360), pitch_deg=-25))


@given(st.floats(-180, 180), st.floats(-75, 75), st.floats(-5000, 5000), st.floats(-5000, 5000))
def test_the_local_plane_keeps_distances(lon, lat, east_m, north_m):
    centre = np.array([[lon, lat]])
    there = LocalPlane(centre).to_lonlat(np.array([[east_m, north_m]]))
    assert distances_m(centre, there)[0] == pytest.approx(np.hypot(east_m, north_m), abs=0.01)
    assert LocalPlane(centre).to_metres(there)[0] == pytest.approx([east_m, north_m], abs=0.01)


@given(st.integers(0, 1000))
def test_a_clean_track_gives_the_true_path(seed):
    trip = Trip(30, seed=seed)
    route, time_s = Route(Fixes(*trip.fixes())), np.linspace(0, 30, 50)
    found = PLANE.to_metres(route.lonlat(route.distance_m(START_S + time_s), 1.5))
    assert np.abs(found - trip.xy(trip.distance_m(time_s), 1.5)).max() < 0.2


@pytest.mark.parametrize("jitter_m", [0.3, 1, 3])
def test_a_standing_car_does_not_travel(jitter_m):
    time_s = np.arange(300.0)
    xy = np.column_stack([10 * (np.minimum(time_s, 50) + np.maximum(time_s - 250, 0)), 0 * time_s])
    xy += np.random.default_rng(0).normal(0, jitter_m, xy.shape)
    route = Route(Fixes(START_S + time_s, PLANE.to_lonlat(xy)))
    assert np.ptp(route.distance_m(START_S + np.array([60, 240]))) < 1


def test_jumps_repeats_and_backward_times_are_cleaned():
    time_s, lonlat = Trip(60).fixes()
    truth = Route(Fixes(time_s, lonlat))
    lonlat = lonlat.copy()
    lonlat[:3], lonlat[20], lonlat[40:43], lonlat[55, 1] = (
        (120, 30),
        (0, 0),
        (-3.9, 40.5),
        lonlat[55, 1] + 3e-4,
    )
    order = np.r_[0:30, 28:50, 51, 50, 52 : len(time_s)]
    route, at = Route(Fixes(time_s[order], lonlat[order])), START_S + np.arange(60.0)
    assert distances_m(*(r.lonlat(r.distance_m(at)) for r in (route, truth))).max() < 1.5


def test_a_fast_logger_with_whole_second_times_keeps_its_fixes():
    time_s, lonlat = Trip(20).fixes(rate_hz=5)
    coarse, fine = (Route(Fixes(t, lonlat)) for t in (np.floor(time_s + 1e-3), time_s))
    assert coarse.distance_m(START_S + 9.5) == pytest.approx(
        fine.distance_m(START_S + 9.5), abs=0.1
    )


def test_a_long_gap_is_never_interpolated():
    time_s, lonlat = Trip(60).fixes()
    keep = np.abs(time_s - START_S - 30) > 8
    known = Route(Fixes(time_s[keep], lonlat[keep])).known(
        START_S + np.array([-99, 5, 30, 50, 999])
    )
    assert known.tolist() == [False, True, False, True, False]


@given(st.integers(0, 1000), st.sampled_from([8, 30, 250]))
def test_frames_cover_the_road_and_a_stop_adds_few(seed, group):
    trip = Trip(40, stop_at_s=20, seed=seed)
    chooser, times_s = ByDistance(Route(Fixes(*trip.fixes())), START_S, 2.5), np.arange(1200) / 30
    chosen = [
        times_s[first + index]
        for first in range(0, 1200, group)
        for index in chooser.choose(times_s[first : first + group], min(first + group, 1200) / 30)
    ]
    assert np.diff(trip.distance_m(chosen)).max() < 3.4
    assert len(chosen) < trip.distance_m(40) / 1.5
    assert len([time_s for time_s in chosen if 18 < time_s < 22]) <= 3
