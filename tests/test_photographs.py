import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.batch import survey_folder
from pavetrace.core.errors import InputError
from pavetrace.core.files import identity
from pavetrace.core.geodesy import distances_m, lengths_m
from pavetrace.core.settings import Settings
from pavetrace.core.times import to_datetime
from pavetrace.core.town.review import frame_at
from pavetrace.core.tracks.photo_track import faces_backwards, photo_fixes, photo_start_s
from pavetrace.core.tracks.route import Route
from pavetrace.core.video.exif import read_photo
from pavetrace.core.video.identity import clip_id
from pavetrace.core.video.photo_runs import runs_in
from pavetrace.tools.simulator.trip import PLANE, START_S
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

GREY = np.full((24, 32, 3), 128, np.uint8)
MOUNT = {"CAMERA_HEIGHT": 1.5, "CAMERA_PITCH": 20, "CAMERA_FOV": 70, "DETECTOR": 3}
SETTINGS = Settings(detector=3, height_m=1.5, pitch_deg=20, fov_deg=70)


def save(path, lonlat, time_s=None, heading_deg=None, picture=GREY, main=None, more=None, gps=None):
    exif = Image.Exif()
    exif.update({Base.Make: "Maker"} | (main or {}))
    exif[IFD.Exif], exif[IFD.GPSInfo] = more or {}, gps or {}
    for axis, angle, letters in zip(("Longitude", "Latitude"), lonlat, ("EW", "NS"), strict=False):
        minutes, seconds = divmod(round(abs(angle) * 3600, 4), 60)
        exif[IFD.GPSInfo][GPS[f"GPS{axis}"]] = (minutes // 60, minutes % 60, round(seconds, 4))
        exif[IFD.GPSInfo][GPS[f"GPS{axis}Ref"]] = letters[int(angle < 0)]
    if time_s is not None:
        exif[IFD.Exif][Base.DateTimeOriginal] = f"{to_datetime(time_s):%Y:%m:%d %H:%M:%S}"
    if heading_deg is not None:
        exif[IFD.GPSInfo][GPS.GPSImgDirection] = heading_deg % 360
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(picture[..., ::-1]).save(path, exif=exif, quality=92)
    return path


def north(metres):
    return PLANE.to_lonlat(np.array([[0.0, metres]]))[0]


@given(st.floats(-179, 179), st.floats(1, 80), st.integers(10**9, 2 * 10**9), st.integers(-48, 56))
def test_exif_reads_back_in_utc(tmp_path_factory, lon, lat, time_s, quarters):
    at = to_datetime(time_s - 1)
    gps = {GPS.GPSDateStamp: f"{at:%Y:%m:%d}", GPS.GPSTimeStamp: (at.hour, at.minute, at.second)}
    path = tmp_path_factory.mktemp("photo") / "a.jpg"
    photo = read_photo(identity(save(path, (lon, -lat), time_s + 900 * quarters, gps=gps)))
    assert photo.lonlat == pytest.approx((lon, -lat), abs=1e-6) and photo.taken_s == time_s


@given(st.integers(0, 330), st.binary(min_size=1, max_size=6))
def test_damaged_exif_is_read_or_passed_over(tmp_path_factory, at, junk):
    path = save(tmp_path_factory.mktemp("photo") / "a.jpg", north(0), START_S, 10)
    raw = path.read_bytes()
    path.write_bytes(raw[:at] + junk + raw[at + len(junk) :])
    assert all(np.isfinite(run[0].lonlat).all() for run in runs_in(path.parent))


def test_the_lens_the_orientation_and_the_zone_come_from_exif(tmp_path):
    picture = GREY.copy()
    picture[:8, :8] = 255
    more = {
        Base.FocalLengthIn35mmFilm: 26,
        Base.OffsetTimeOriginal: "-06:00",
        Base.SubsecTimeOriginal: "25",
    }
    path = save(tmp_path / "a.jpg", north(0), START_S, 0, picture, {Base.Orientation: 6}, more)
    photo, (upright, _) = read_photo(identity(path)), frame_at(path, 0)
    assert photo.size == upright.shape[1::-1] == (24, 32) and upright[2, -2].min() > 240
    assert photo.camera["focal_length_35mm"] == "26.0" and photo.taken_s == START_S + 21_600.25


def test_a_mapillary_capture(tmp_path):
    described = {
        "MAPLatitude": 40.42,
        "MAPLongitude": -3.93,
        "MAPCaptureTime": "2026_06_02_09_15_00_500",
        "MAPCompassHeading": {"TrueHeading": 75},
    }
    path = save(tmp_path / "a.jpg", (), main={Base.ImageDescription: json.dumps(described)})
    photo = read_photo(identity(path))
    assert (photo.lonlat, photo.taken_s, photo.heading_deg) == ((-3.93, 40.42), START_S + 0.5, 75)


@pytest.mark.parametrize(
    ("places_m", "times_s", "heading_deg", "sizes"),
    [
        (range(0, 60, 5), np.arange(12) // 2, None, [12]),
        (range(0, 60, 5), [None] * 12, None, [12]),
        (range(0, 60, 5), [0, 0, 1, 2, 2, 2, 4, 60, 61, 61, 62, 64], 0, [12]),
        (range(0, 24, 2), range(0, 24, 2), None, [12]),
        ([0, 30, 60, 90], [0, 40, 90, 130], None, [4]),
        ([0, 30, 60], [0, 40, 90], 90, [1, 1, 1]),
        ([0, 10, 20, 900, 910], range(5), None, [3, 2]),
        ([0, 10, 20, 11, 1], [None] * 5, 0, [3, 2]),
    ],
)
def test_each_photograph_stays_where_it_was_taken(tmp_path, places_m, times_s, heading_deg, sizes):
    for number, (place_m, time_s) in enumerate(zip(places_m, times_s, strict=True)):
        taken_s = None if time_s is None else START_S + time_s
        save(tmp_path / f"{number}.jpg", north(place_m), taken_s, heading_deg)
    runs = runs_in(tmp_path)
    assert list(map(len, runs)) == sizes
    for run in runs:
        route = Route(photo_fixes(run))
        clock_s = photo_start_s(run) + np.array([photo.video_s for photo in run])
        placed = route.lonlat(route.distance_m(clock_s))
        assert route.known(clock_s).all()
        assert distances_m(placed, np.array([photo.lonlat for photo in run])).max() < 0.5
        assert faces_backwards(run) is False


def test_a_run_is_known_by_all_its_photographs(tmp_path):
    paths = [save(tmp_path / f"{i}.jpg", north(5 * i), START_S + i, 180) for i in range(4)]
    whole = clip_id(paths[0])
    shutil.copy(paths[1], tmp_path / "copy.jpg")
    assert clip_id(paths[2]) == whole and faces_backwards(runs_in(tmp_path)[0])
    paths[3].unlink()
    assert clip_id(paths[0]) != whole


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: save(path, (), START_S), "1 photographs are left out: they have no GPS"),
        (lambda path: save(path, north(0), START_S), "It has no heading"),
        (lambda path: path.with_suffix(".HEIC").write_bytes(b"x"), "Export them as JPEG"),
    ],
)
def test_photographs_that_cannot_be_placed_say_why(tmp_path, make, cause):
    make(tmp_path / "a.jpg")
    with pytest.raises(InputError, match=cause):
        survey_folder(tmp_path, tmp_path / "out", SETTINGS)


@pytest.fixture(scope="module")
def shots(drive):
    """Time, place, heading and picture, twice a second."""
    trip, times_s = drive.film.trip, np.arange(0, 10, 0.5)
    along_m = trip.distance_m(times_s)
    headings_deg = 90 - np.degrees(trip.heading(along_m))
    pictures = map(drive.film.frame, times_s)
    places = PLANE.to_lonlat(trip.xy(along_m))
    return list(zip(START_S + times_s, places, headings_deg, pictures, strict=True))


@pytest.mark.parametrize("dated", [True, False])
def test_interval_shots_go_into_a_record(run, drive, shots, tmp_path, table, features, dated):
    for number, (time_s, lonlat, _, picture) in enumerate(shots):
        save(tmp_path / "day" / f"G{number}.JPG", lonlat, time_s if dated else None, None, picture)
    record = tmp_path / "town.gpkg"
    counts = [run("adddrives", RECORD=record, INPUT=tmp_path / "day", **MOUNT) for _ in range(2)]
    assert [(each["CLIPS_SURVEYED"], each["CLIPS_REUSED"]) for each in counts] == [(1, 0), (0, 1)]
    cracks = sorted(features(f"{record}|layername=cracks"), key=lambda crack: crack["video_s"])
    assert [crack["class"] for crack in cracks] == [d.kind for d in drive.film.defects]
    places = np.array([list(crack.geometry().asPoint()) for crack in cracks])
    assert distances_m(places, drive.film.true_lonlat()).max() < 1.5
    days = {row["time"] and row["time"][:10] for row in table(record, "coverage")}
    assert days == {"2026-06-02" if dated else None}
    assert any(row["pci_est"] is not None for row in table(record, "segments"))
    picture, _ = frame_at(tmp_path / Path(cracks[0]["video"]), cracks[0]["video_s"])
    assert min(np.abs(picture - shot[3].astype(float)).mean() for shot in shots[:6]) < 4


@pytest.mark.parametrize("by_hand", [False, True])
def test_road_between_photographs_stays_unseen(shots, tmp_path, by_hand):
    for number, (time_s, lonlat, heading_deg, picture) in enumerate(shots[::6]):
        taken_s = time_s + 60 * number * by_hand
        save(tmp_path / "day" / f"{number}.jpg", lonlat, taken_s, heading_deg, picture)
    found = survey_folder(tmp_path / "day", tmp_path / "out", SETTINGS)
    seen_m = sum(lengths_m([stretch.line for stretch in found.coverage if stretch.valid]))
    assert not found.failed and 4 * 3 < seen_m < 4 * 10  # of 80 m between the first and the last
