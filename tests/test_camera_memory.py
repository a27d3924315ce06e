"""One good calibration serves all of a camera's drives."""

from dataclasses import replace

import pytest
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.settings import Settings
from pavetrace.core.town.adding import add_drives
from pavetrace.tools.simulator.mixed_drives import MixedDrive
from pavetrace.tools.simulator.trip import START_S, Trip, write_gpx

CAMERA = Camera((640, 360), 1.7, 18, 64)
WINDING = Trip(24, 7, tightest_radius_m=22, seed=6)
STRAIGHT = Trip(9, tightest_radius_m=1e6, speed_change=0.1, seed=3)
DAY_S = 86_400


def film(folder, name, camera, trip, day):
    folder.mkdir(exist_ok=True)
    drive = MixedDrive(camera=camera, trip=trip, logged=trip, stamp_s=START_S + day * DAY_S)
    time_s, lonlat = trip.fixes(0.2)
    write_gpx(drive.write(folder / f"{name}.mp4"), time_s + day * DAY_S, lonlat)


def test_a_calibration_serves_its_own_folder_and_later_ones(tmp_path, table):
    remounted = replace(CAMERA, height_m=1.62, pitch_deg=12)
    film(tmp_path / "first", "a_straight", remounted, STRAIGHT, 0)
    film(tmp_path / "first", "b_winding", CAMERA, WINDING, 1)
    film(tmp_path / "second", "c_straight", replace(remounted, pitch_deg=24), STRAIGHT, 2)
    film(tmp_path / "second", "d_look_alike", Camera((640, 360), 1.4, 18, 95), STRAIGHT, 3)
    for folder in ("first", "second"):
        add_drives(tmp_path / "town.gpkg", tmp_path / folder, Settings(detector=3))
    rows = {
        row["video"].split("/")[-1][0]: row for row in table(tmp_path / "town.gpkg", "coverage")
    }
    sources = [rows[name]["camera"] for name in "abcd"]
    assert sources == ["remembered", "estimated", "remembered", "assumed"]
    a, b, c, d = (Camera.from_json(rows[name]["camera_model"]) for name in "abcd")
    assert a.fov_deg == c.fov_deg == b.fov_deg == pytest.approx(64, rel=0.1)
    assert (a.pitch_deg, c.pitch_deg, c.height_m) == pytest.approx((12, 24, 1.62), rel=0.1)
    assert d.fov_deg == pytest.approx(95, rel=0.1)
