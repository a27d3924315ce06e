from dataclasses import replace

import cv2
import numpy as np
import pytest
from pavetrace.core.geodesy import lengths_m
from pavetrace.core.progress import QUIET
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.scanning.scan import Scan
from pavetrace.core.setup.preparation import Preparation, open_drive
from pavetrace.core.survey import survey
from pavetrace.tools.simulator.filming import Film
from pavetrace.tools.simulator.fine_cracks import draw_crack
from pavetrace.tools.simulator.judging import MarkerDetector, pair_up
from pavetrace.tools.simulator.shapes import wander
from pavetrace.tools.simulator.surface import Defect, scatter
from pavetrace.tools.simulator.textures import lay_surface
from pavetrace.tools.simulator.trip import START_S, Trip, write_gpx

FRONT = Camera((960, 540), 1.4, 15, 75)
STRAIGHT = Trip(6, speed_change=0, tightest_radius_m=1e6)


def perfect_survey(drive, folder):
    return survey(drive.video, drive.track, folder, drive.settings, detector=MarkerDetector())


@pytest.mark.parametrize("camera", [FRONT, Camera((960, 540), 1.0, 30, 90, rear=True)])
def test_each_crack_appears_once_in_its_place(record, tmp_path, camera):
    trip = Trip(20, stop_at_s=10, tightest_radius_m=35, seed=5)
    film = Film(trip, camera, scatter(8, trip.distance_m(20) - 8, 3, 3), marked=True)
    result = perfect_survey(record(film), tmp_path)
    pairs = pair_up(film, result.cracks, 0.5)
    assert len(pairs) == len(film.defects) == len(result.cracks) > 10
    for defect, crack, _ in pairs:
        assert crack.count == 1
        assert crack.length_m == (defect.length_m and pytest.approx(defect.length_m, rel=0.15))
    assert all(stretch.valid for stretch in result.coverage)
    assert sum(segment.count for segment in result.segments) == len(result.cracks)


def test_long_parallel_close_and_enclosed_cracks(record, tmp_path):
    defects = [
        Defect("longitudinal", 20, -1, 0, 24),
        Defect("transverse", 12, 0.8, 1.4, 0),
        Defect("transverse", 12.9, 0.8, 1.4, 0),
        Defect("longitudinal", 38, 0.5, 0, 3),
        Defect("longitudinal", 38, 0.7, 0, 3),
        Defect("transverse", 43, 0, 0.2, 0),
        Defect("alligator", 48, 0, 2, 3),
        Defect("longitudinal", 48, 0, 0, 1.5),
    ]
    cracks = perfect_survey(record(Film(STRAIGHT, FRONT, defects, True)), tmp_path).cracks
    lines = [(c.count, round(c.length_m)) for c in cracks if c.kind == "longitudinal"]
    assert lines == [(1, 8), (1, 8), (1, 8), (2, 6)]
    assert sorted(c.kind for c in cracks if c.kind != "longitudinal") == [
        "alligator",
        "transverse",
        "transverse",
    ]


def test_severity_comes_from_the_cameras_own_pixels(record, tmp_path):
    camera, trip = Camera((1920, 1080), 1.4, 20, 70), replace(STRAIGHT, duration_s=3.5)
    line = wander(np.array([0.3, 0]), np.array([0.4, 4.0]), np.random.default_rng(0))

    def cracked(picture, time_s):
        for start_m, width_mm in ((10, 5), (22, 30)):
            ahead = line + (0, start_m - trip.distance_m(time_s))
            picture = draw_crack(picture, camera, ahead, width_mm)
        return picture

    drive = record(Film(trip, camera), 8, spoil=cracked)
    thin, wide = survey(drive.video, drive.track, tmp_path, drive.settings).cracks
    assert (thin.severity, wide.severity) == ("low", "medium")
    assert wide.width_mm == pytest.approx(30, rel=0.2) and wide.width_max_mm is None


def test_repairs_are_reported_and_nothing_inside_a_patch_is_counted(record, tmp_path):
    defects = [
        Defect("sealed", 12, 0, 2.4, 0.1),
        Defect("sealed", 20, -0.8, 0.1, 6),
        Defect("patch", 30, 0, 1.6, 2),
        Defect("patch", 40, 0, 2, 3),
        Defect("transverse", 40, 0, 1.2, 0),
    ]
    result = perfect_survey(record(Film(STRAIGHT, FRONT, defects, True)), tmp_path)
    assert [(crack.kind, crack.severity) for crack in result.cracks] == [
        ("sealed", "low"),
        ("sealed", "low"),
        ("patch", "low"),
        ("patch", "medium"),
    ]
    sizes = [crack.length_m or crack.area_m2 for crack in result.cracks]
    assert sizes == pytest.approx([2.5, 6.2, 3.2, 6], rel=0.25)
    assert 70 < result.segments[0].pci_est < 95


@pytest.mark.parametrize("surface", ["paving", "unpaved"])
def test_other_surfaces_get_no_rating_and_no_cracks(record, tmp_path, surface):
    def resurfaced(picture, time_s):
        return lay_surface(picture, FRONT, surface, 10 * time_s) if time_s > 4.4 else picture

    film = Film(replace(STRAIGHT, duration_s=10), FRONT)
    drive = record(film, 4, spoil=resurfaced)
    result = survey(drive.video, drive.track, tmp_path, drive.settings)
    first, second = result.segments[:2]
    assert (first.surface, first.condition) == ("asphalt", "good")
    assert (second.surface, second.pci_est, result.cracks) == (surface, None, [])


def test_a_gps_gap_is_reported_and_not_surveyed(record, tmp_path):
    film = Film(replace(STRAIGHT, duration_s=24), FRONT, [Defect("transverse", 110, 0, 2, 0)], True)
    drive = record(film, rate=4)
    time_s, lonlat = film.trip.fixes()
    keep = np.abs(time_s - START_S - 12) > 6
    write_gpx(drive.track, time_s[keep], lonlat[keep])
    result = perfect_survey(drive, tmp_path)
    assert not result.cracks
    assert sum(lengths_m([s.line for s in result.coverage if s.reason == "no GPS"])) > 110


def behind_a_van(picture):
    cv2.rectangle(picture, (0, 0), (960, 540), (40, 40, 170), cv2.FILLED)
    return cv2.putText(picture, "AB 123 CD", (250, 330), 0, 2.5, (255, 255, 255), 8)


@pytest.mark.parametrize(
    ("reason", "spoil"),
    [
        ("dark", lambda picture: picture // 12),
        ("glare", lambda picture: cv2.multiply(picture, (3, 3, 3))),
        ("blurred", lambda picture: cv2.GaussianBlur(picture, (0, 0), 6)),
        ("blocked", behind_a_van),
    ],
)
def test_road_that_could_not_be_seen_is_never_good(record, tmp_path, reason, spoil):
    film = Film(replace(STRAIGHT, duration_s=11), FRONT)
    drive = record(
        film, 4, spoil=lambda picture, time_s: spoil(picture) if time_s > 5.6 else picture
    )
    result = survey(drive.video, drive.track, tmp_path, drive.settings)
    assert [segment.condition for segment in result.segments][:2] == ["good", "unsurveyed"]
    assert result.segments[1].pci_est is None
    assert {stretch.reason for stretch in result.coverage} == {None, reason}
    assert not result.cracks


def test_the_bonnet_is_found_and_left_out(record, tmp_path):
    drive = record(
        Film(STRAIGHT, replace(FRONT, road_ends=0.8), [Defect("transverse", 20, 0, 2, 0, 25)])
    )
    result = survey(drive.video, drive.track, tmp_path, drive.settings)
    assert 0.72 < result.setup.camera.road_ends <= 0.81
    assert [crack.kind for crack in result.cracks] == ["transverse"]


def test_snapshots_show_nothing_above_the_road(record, tmp_path):
    def with_a_face(picture, _):
        return cv2.rectangle(picture, (300, 20), (660, 150), (0, 255, 0), cv2.FILLED)

    film = Film(STRAIGHT, FRONT, [Defect("transverse", 20, 0, 2, 0)], True)
    (crack,) = perfect_survey(record(film, spoil=with_a_face), tmp_path).cracks
    assert not cv2.inRange(cv2.imread(crack.snapshot), (0, 200, 0), (60, 255, 60)).any()


def test_doubtful_findings_are_kept_as_candidates_with_their_features(record, tmp_path):
    class Unsure(MarkerDetector):
        def detect(self, picture, threshold, still=True):
            found = super().detect(picture, threshold, still)
            sureness = {"transverse": 1.0, "longitudinal": 0.4}
            regions = [
                replace(r, confidence=sureness[r.kind], features=np.full(3, sureness[r.kind]))
                for r in found.regions
            ]
            return replace(found, regions=regions)

    defects = [Defect("transverse", 15, 0, 2, 0), Defect("longitudinal", 25, 0, 0, 3)]
    filmed = record(Film(replace(STRAIGHT, duration_s=4), FRONT, defects, True))
    drive = open_drive(filmed.video, filmed.track, filmed.settings)
    setup = Preparation(drive.recording, filmed.settings, Unsure(), QUIET).setup(drive)
    found = Scan(drive, setup, Unsure()).run(tmp_path, None, QUIET)
    (crack,), (candidate,) = found.cracks, found.candidates
    assert (crack.kind, candidate.kind, candidate.snapshot) == ("transverse", "longitudinal", None)
    assert np.frombuffer(candidate.features, "<f2") == pytest.approx([0.4] * 3, abs=1e-3)
