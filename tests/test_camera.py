"""A camera is called estimated only where it is right, and is a good guess elsewhere."""

import struct
from dataclasses import replace

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.errors import InputError
from pavetrace.core.progress import Progress
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.settings import Settings
from pavetrace.core.setup.borrowing import decide
from pavetrace.core.setup.device import Device, device_of
from pavetrace.core.setup.motion.measured import Measured
from pavetrace.core.setup.motion.optics import bend_of, same_horizon, with_lens
from pavetrace.core.setup.preparation import Preparation, describe, open_drive
from pavetrace.core.setup.weighing import FITTED, Evidence, weigh
from pavetrace.core.town.review import frame_at
from pavetrace.core.video.camera_tags import camera_tags
from pavetrace.core.video.clip import open_clip
from pavetrace.tools.accuracy.cameras import error
from pavetrace.tools.simulator.filming import Film
from pavetrace.tools.simulator.judging import MarkerDetector
from pavetrace.tools.simulator.mixed_drives import MixedDrive
from pavetrace.tools.simulator.trip import START_S, Trip, write_gpx

CAMERA = Camera((640, 360), 1.7, 18, 64)
WINDING = Trip(32, tightest_radius_m=30, lead_s=120, seed=6)
STRAIGHT = Trip(12, tightest_radius_m=1e6, speed_change=0.1, seed=3)
CLEAR = MixedDrive(camera=CAMERA, trip=WINDING, logged=WINDING, gps_noise_m=0.5)
BLANK = Settings(whole_recording=False)


def filmed(drive, folder, name="drive"):
    folder.mkdir(exist_ok=True)
    return folder / f"{name}.mp4", drive.write(folder / f"{name}.mp4")


def set_up(video, track, settings=BLANK, warnings=None):
    drive = open_drive(video, track, settings)
    progress = Progress(warn=([] if warnings is None else warnings).append)
    return Preparation(drive.recording, settings, MarkerDetector(), progress).setup(drive)


def assert_near(setup, true, share=0.15):
    assert all(error(setup.camera, true, name) < share for name in FITTED), setup


@pytest.fixture(scope="module")
def clear(tmp_path_factory):
    return filmed(CLEAR, tmp_path_factory.mktemp("clear"))


@pytest.fixture(scope="module")
def straight(tmp_path_factory):
    """The same camera, remounted."""
    camera = replace(CAMERA, height_m=1.62, pitch_deg=12)
    drive = MixedDrive(camera=camera, trip=STRAIGHT, logged=STRAIGHT, gps_noise_m=0.2)
    return (*filmed(drive, tmp_path_factory.mktemp("straight"), "straight"), camera)


@pytest.mark.parametrize(
    "spoiled",
    [{"quantiser": 34, "fault": "stamp"}, *({"fault": f} for f in ("haze", "noise", "dirt"))],
)
def test_poor_footage_gives_a_near_camera_and_the_right_clock(tmp_path, spoiled):
    setup = set_up(*filmed(replace(CLEAR, stamp_s=START_S + 40, **spoiled), tmp_path))
    assert_near(setup, CAMERA)
    assert setup.clock.source == "estimated" and abs(setup.clock.start_s - START_S) < 0.5
    assert not setup.camera.flipped


@pytest.mark.parametrize("speed_m_s", [9, 30])
def test_a_track_that_contradicts_the_motion_measures_nothing(clear, tmp_path, speed_m_s):
    made_up = Trip(32, speed_m_s, speed_change=0, tightest_radius_m=1e6)
    warnings = []
    setup = set_up(clear[0], write_gpx(tmp_path / "a.gpx", *made_up.fixes()), warnings=warnings)
    assert "estimated" not in (setup.sources[name] for name in FITTED)
    assert (setup.clock.source, setup.camera_source) == ("assumed", "assumed")
    assert any("does not match the track" in warning for warning in warnings)
    assert_near(setup, CAMERA, 0.2)


def test_on_a_straight_road_the_lane_gives_the_height(straight):
    video, track, camera = straight
    setup = set_up(video, track)
    assert (setup.sources["height_m"], setup.camera_source) == ("lanes", "assumed")
    assert any("lane 3.5 m wide" in text and kind == "assumed" for text, kind in describe(setup))
    assert_near(setup, camera, 0.1)


def test_a_given_height_tells_the_lens_and_a_wrong_pitch_is_queried(straight):
    video, track, camera = straight
    setup = set_up(video, track, replace(BLANK, height_m=camera.height_m))
    assert setup.camera_source == "estimated"
    assert_near(setup, camera, 0.05)
    warnings = []
    wrong = replace(BLANK, height_m=1.62, pitch_deg=25, fov_deg=64, rear=False)
    assert set_up(video, track, wrong, warnings).camera.pitch_deg == 25
    assert any("does not bear out" in warning for warning in warnings)


@pytest.mark.parametrize(
    "mount", [{"mirrored": True, "yaw_deg": 4}, {"upside_down": True, "pitch_deg": 4, "rear": True}]
)
def test_a_mirrored_or_upside_down_picture_is_righted(tmp_path, mount):
    camera = replace(CAMERA, **mount)
    files = filmed(replace(CLEAR, camera=camera, stamp_s=START_S + 3640), tmp_path)
    setup = set_up(*files)
    assert abs(setup.clock.start_s - START_S) < 0.3 and len(describe(setup)) == 6
    assert_near(setup, camera)
    assert setup.camera.yaw_deg == pytest.approx(camera.yaw_deg, abs=1)
    shown, _ = frame_at(files[0], 0, setup.camera.to_json())
    assert np.abs(shown - Film(WINDING, camera).frame(0).astype(float)).mean() < 5
    everything = Settings(0, None, 1.7, camera.pitch_deg, 64, camera.rear, START_S)
    told = set_up(*files, everything).camera
    assert (told.mirrored, told.upside_down) == (camera.mirrored, camera.upside_down)


def test_motion_jpeg(clear, tmp_path):
    with av.open(str(clear[0])) as source, av.open(str(tmp_path / "a.mov"), "w") as copy:
        quality = {"qmin": "3", "qmax": "3"}
        stream = copy.add_stream("mjpeg", 30, quality, width=640, height=360, pix_fmt="yuvj420p")
        for frame in source.decode():
            copy.mux(stream.encode(frame))
    setup = set_up(tmp_path / "a.mov", clear[1])
    assert abs(setup.clock.start_s - START_S) < 0.3
    assert_near(setup, CAMERA)


@pytest.mark.parametrize("start_s", [None, START_S])
def test_a_track_with_a_fix_every_11_s_is_refused_as_such(straight, tmp_path, start_s):
    track = write_gpx(tmp_path / "a.gpx", *replace(STRAIGHT, lead_s=99).fixes(rate_hz=1 / 11))
    with pytest.raises(InputError, match=r"only every 11 s.*once a second"):
        set_up(straight[0], track, replace(BLANK, start_s=start_s))


def test_a_camera_that_is_too_coarse_for_cracks_is_still_set_up(tmp_path):
    camera = Camera((320, 180), 2.0, 4, 100)
    drive = MixedDrive(camera=camera, trip=STRAIGHT, logged=STRAIGHT)
    setup = set_up(*filmed(drive, tmp_path))
    assert setup.camera.pitch_deg == pytest.approx(4, abs=2)


def test_real_drives(data):
    def found(name):
        return set_up(data / "footage" / name / "drive.mp4", data / "footage" / name / "track.gpx")

    city, winding = found("city_street"), found("shaded_highway")
    assert city.camera.fov_deg == pytest.approx(90, rel=0.15)
    assert city.camera.height_m == pytest.approx(1.65, rel=0.15)
    assert winding.camera_source == "assumed" and 50 < winding.camera.fov_deg < 90


def box(kind, content):
    return struct.pack(">I4s", 8 + len(content), kind) + content


def apple_lens(focal_mm):
    key = box(b"mdta", b"com.apple.quicktime.camera.focal_length.35mm_equivalent")
    value = box(b"data", struct.pack(">IIi", 21, 0, focal_mm))
    keys, values = box(b"keys", struct.pack(">II", 0, 1) + key), box(b"\0\0\0\1", value)
    return box(b"udta", box(b"meta", box(b"hdlr", bytes(24)) + keys + box(b"ilst", values)))


def gopro_lens(diagonal_deg, mode):
    entries = b"MINFc\x0c\0\1HERO11 Black" + b"VFOVc\1\0\1" + mode + bytes(3)
    return box(b"udta", box(b"GPMF", entries + b"ZFOVf\4\0\1" + struct.pack(">f", diagonal_deg)))


def with_boxes(video, added, path):
    """The index comes last in the simulator's files, so it can grow."""
    pictures, _, index = video.read_bytes().rpartition(b"moov")
    path.write_bytes(pictures[:-4] + box(b"moov", index + added))
    return path


@pytest.mark.parametrize(
    ("added", "fov_deg"),
    [(apple_lens(28), 63.4), (gopro_lens(133.6, b"W"), 118), (gopro_lens(95, b"L"), 87)],
)
def test_lens_data_is_read(straight, tmp_path, added, fov_deg):
    device = device_of(open_clip(with_boxes(straight[0], added, tmp_path / "a.mp4")))
    assert device.lens.fov_deg == pytest.approx(fov_deg, abs=1)
    assert device.key != device_of(open_clip(straight[0])).key


@given(st.sampled_from([apple_lens(28), gopro_lens(95, b"L")]), st.integers(8, 99), st.binary())
def test_damaged_lens_data_is_read_or_passed_over(tmp_path_factory, whole, at, junk):
    path = tmp_path_factory.mktemp("tags") / "a.mp4"
    path.write_bytes(box(b"moov", whole[:at] + junk[:6] + whole[at + len(junk[:6]) :]))
    assert all(isinstance(value, str) for value in camera_tags(path).values())


def test_lens_data_serves_where_the_footage_cannot_tell_but_never_overrules_it(
    straight, clear, tmp_path
):
    video, track, camera = straight
    setup = set_up(with_boxes(video, apple_lens(28), tmp_path / "a.mp4"), track)
    assert setup.camera_source == "file"
    assert_near(setup, camera, 0.05)
    setup = set_up(with_boxes(clear[0], apple_lens(13), tmp_path / "b.mp4"), clear[1])
    assert setup.camera_source == "estimated"
    assert_near(setup, CAMERA, 0.1)


def straight_evidence(camera, lane_m=None):
    return Evidence(
        camera=camera,
        pitch_doubt_deg=0.3,
        bend_doubt=0.05,
        speed_ratio=Measured(1, 0.02),
        lane_m=lane_m and Measured(lane_m, 0.02),
    )


@pytest.mark.parametrize(
    ("now", "lane_m", "named", "recalled"),
    [
        ({"pitch_deg": 10}, None, False, True),
        ({"height_m": 1.3}, 3.5, False, True),
        ({"height_m": 1.3}, None, True, True),
        ({"height_m": 1.3}, None, False, False),
        ({"fov_deg": 90, "height_m": 2.6, "pitch_deg": 12}, 3.5, False, False),
        ({"fov_deg": 100}, None, True, False),
        ({"rear": True}, None, True, False),
    ],
)
def test_an_earlier_lens_is_used_only_where_it_is_the_same_camera(now, lane_m, named, recalled):
    camera = replace(CAMERA, **now)
    device = Device(key="", named=named, lens=None)
    weighed = decide(straight_evidence(camera, lane_m), {}, device, [CAMERA])
    assert (set(weighed.sources.values()) == {"remembered"}) == recalled
    if recalled:
        assert all(error(weighed.camera, camera, name) < 0.03 for name in FITTED)


@pytest.mark.parametrize("turns", [0.2, 0.45, 3])
def test_a_fit_at_a_bound_is_neither_called_estimated_nor_used(turns):
    weighed = weigh(replace(straight_evidence(CAMERA), turn_ratio=Measured(turns, 0.03)), {})
    assert "estimated" not in weighed.sources.values() and weighed.overruled == {"turns"}
    assert 55 < weighed.camera.fov_deg < 80


@pytest.mark.parametrize(("turns", "lane_m"), [(0.6, 3.6), (1, 6)])
def test_of_doubtful_turns_and_a_lane_at_odds_the_likelier_is_believed(turns, lane_m):
    camera = Camera((640, 360), 1.4, 10, 80)
    evidence = replace(straight_evidence(camera, lane_m), turn_ratio=Measured(turns, 0.12))
    assert weigh(evidence, {}).camera.height_m == pytest.approx(1.4, rel=0.05)


def test_with_nothing_to_go_by_the_camera_is_the_usual_one():
    weighed = weigh(Evidence(camera=Camera((640, 360))), {})
    assert set(weighed.sources.values()) == {"assumed"}
    assert [getattr(weighed.camera, name) for name in FITTED] == pytest.approx([10, 1.4, 75])


@given(st.floats(-20, 45), st.floats(-8, 8), st.floats(0.75, 1.5), st.floats(0, 0.9))
def test_another_lens_keeps_the_horizon(pitch_deg, yaw_deg, zoom, bend):
    camera = replace(CAMERA, pitch_deg=pitch_deg, yaw_deg=yaw_deg, roll_deg=2)
    other = same_horizon(camera, with_lens(camera, zoom * camera.focal_px, bend))
    assert (other.focal_px, bend_of(other)) == pytest.approx((zoom * camera.focal_px, bend))
    ahead = np.array([0.0, 1.0, 0.0])
    assert other.project(ahead) == pytest.approx(camera.project(ahead), abs=0.01)


def test_a_camera_stored_before_it_could_be_flipped_still_loads():
    stored = '{"size":[960,540],"height_m":1.5,"pitch_deg":20,"fov_deg":70,"rear":false}'
    assert Camera.from_json(stored) == Camera((960, 540), 1.5, 20, 70)
