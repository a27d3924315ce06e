"""Road is rated only where a crack would have shown."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.geodesy import lengths_m
from pavetrace.core.progress import Progress
from pavetrace.core.rating import rate
from pavetrace.core.records import Road
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.scanning.poses import Pose, moved, next_pose, rigid
from pavetrace.core.scanning.privacy import standing
from pavetrace.core.scanning.reasons import unrated
from pavetrace.core.settings import Settings
from pavetrace.core.survey import survey
from pavetrace.core.town.record import open_record
from pavetrace.tools.accuracy.chosen import Chosen
from pavetrace.tools.accuracy.manoeuvres import quantities, survey_manoeuvre
from pavetrace.tools.accuracy.spoiled import Clear, cracked_highway, survey_spoiled
from pavetrace.tools.simulator import spoilers, town
from pavetrace.tools.simulator.filming import Film
from pavetrace.tools.simulator.judging import MarkerDetector
from pavetrace.tools.simulator.spoilers import blur, frozen, noise, stamp, together
from pavetrace.tools.simulator.surface import Defect
from pavetrace.tools.simulator.trip import PLANE, Trip, write_gpx

CAMERA = Camera((800, 450), 1.4, 20, 65)
TRIP = Trip(5, speed_change=0, tightest_radius_m=200)
GOOD = {"preset": "ultrafast", "crf": "18"}


@pytest.fixture(scope="module")
def sound():
    film = Film(TRIP, CAMERA, bounce_deg=0.2)
    return Clear("sound", [film.frame(t) for t in np.arange(0, 5, 0.25)], 4, CAMERA, TRIP.fixes())


@pytest.fixture
def spoiled(sound, tmp_path):
    def run(spoil, footage=sound, options=GOOD):
        return survey_spoiled(footage, spoil, options, tmp_path, Chosen(detector=3))

    return run


def main_reason(result):
    return unrated(result.coverage)[0].reason


@pytest.mark.parametrize(
    ("reason", "spoil"),
    [
        ("blurred", together(blur(0.7, 0), stamp(0.5, 0))),
        ("blurred", together(blur(0.7, 0), noise(0.2, 0))),
        ("blurred", spoilers.smudge(0.7, 0)),
        ("hazy", spoilers.haze(0.95, 0)),
        ("wet or dirty", together(spoilers.drops(0.9, 0), spoilers.dusk(0.5, 0))),
        ("wet or dirty", spoilers.wet(0.6, 0)),
        ("frozen", frozen(1, 3)),
    ],
)
def test_spoiled_road_is_unrated_with_its_reason_and_no_false_defects(spoiled, reason, spoil):
    result = spoiled(spoil)
    assert [(s.pci_est, s.condition) for s in result.segments] == [(None, "unsurveyed")]
    assert (main_reason(result), result.cracks) == (reason, [])
    assert max(stretch.finest_mm for stretch in result.coverage) > 12


def test_a_starved_bit_rate_is_unrated(spoiled):
    result = spoiled(together(), options={"preset": "veryfast", "crf": "46"})
    assert result.segments[0].pci_est is None


def test_a_streak_on_the_glass_is_no_crack_and_the_road_beside_it_is_rated(spoiled):
    clear, streaked = spoiled(together()), spoiled(spoilers.streak(0.8, 1))
    assert (streaked.cracks, streaked.segments[0].pci_est) == ([], 100)
    assert 0.8 < streaked.segments[0].seen_m2 / clear.segments[0].seen_m2 < 0.97
    assert 8 <= clear.segments[0].finest_mm < 11


@pytest.mark.parametrize("more", [stamp(0.5, 0), noise(0.2, 0)])
def test_real_photographs_are_each_judged_by_themselves(data, spoiled, more):
    highway = cracked_highway(data)
    highway.frames = highway.frames[:10]
    assert spoiled(more, highway).segments[0].pci_est < 70
    assert spoiled(together(blur(0.73, 0), more), highway).segments[0].pci_est is None


@pytest.mark.parametrize("spoil", [spoilers.streak(0.9, 3), spoilers.wet(0.9, 3)])
def test_water_that_hides_real_cracks_in_photographs_leaves_them_unrated(data, spoiled, spoil):
    highway = cracked_highway(data)
    highway.frames = highway.frames[:10]
    result = spoiled(spoil, highway)
    assert (result.segments[0].pci_est, main_reason(result)) == (None, "wet or dirty")


def test_photographs_bear_less_compression_than_video(data, spoiled):
    highway = cracked_highway(data)
    highway.frames = highway.frames[:10]
    result = spoiled(together(), highway, {"preset": "veryfast", "crf": "39"})
    assert (result.segments[0].pci_est, main_reason(result)) == (None, "coarse")


def test_real_smooth_asphalt_in_clear_footage_rates_good(data, tmp_path):
    folder, settings = data / "footage/clean_highway", Settings(3, None, 1.3, 0, 60, False)
    result = survey(folder / "drive.mp4", folder / "track.gpx", tmp_path, settings)
    assert {segment.condition for segment in result.segments} == {"good"}


@pytest.mark.parametrize("seed", [0, 1])
def test_parking_and_reversing_repeat_nothing(tmp_path, seed):
    plain, *others = (
        quantities(survey_manoeuvre(manoeuvre, seed, tmp_path).cracks)
        for manoeuvre in ({"stop_s": 0}, {"stop_s": 30} if seed else {"stop_s": 11, "reverse_s": 9})
    )
    assert plain[0] >= 10
    assert others[0] == pytest.approx(plain, rel=0.1)


def test_a_creep_that_the_gps_takes_for_a_stop_loses_no_cracks(record, tmp_path):
    trip = Trip(22, 0.7, 0, 1e6)
    film = Film(trip, CAMERA, [Defect("transverse", m, 0, 2, 0) for m in (5, 9, 13, 17)], True)
    drive = record(film, 2)
    time_s, lonlat = trip.fixes()
    jitter_m = np.random.default_rng(0).normal(0, 0.7, lonlat.shape)
    # The track moves only before the video starts.
    jitter_m[:3] -= (40, 0)
    write_gpx(drive.track, time_s, PLANE.to_lonlat(PLANE.to_metres(lonlat) + jitter_m))
    result = survey(drive.video, drive.track, tmp_path, drive.settings, detector=MarkerDetector())
    assert [crack.kind for crack in result.cracks] == ["transverse"] * 4
    assert all(stretch.valid for stretch in result.coverage)


def test_the_bumper_below_what_stands_on_the_road_is_not_shown():
    road = np.ones((288, 480), bool)
    road[:100, 100:250] = road[200:230, 350:400] = False
    shown = road & ~standing(road, np.ones_like(road), 0.2)
    assert not shown[100:190, 100:250].any()
    assert shown[200:, :340].all() and shown[230:, 350:400].all()


def test_a_plain_defect_in_spoiled_road_is_reported_and_bounds_its_rating(record, tmp_path):
    film = Film(TRIP, CAMERA, [Defect("alligator", 25, 0, 2, 4)], marked=True)
    drive, warnings = record(film, 4, spoil=blur(0.4, 0)), []
    progress = Progress(warn=warnings.append)
    result = survey(
        drive.video, drive.track, tmp_path, drive.settings, [], 50, progress, MarkerDetector()
    )
    (segment,) = result.segments
    assert (segment.pci_est, segment.n_alligator, segment.pci_min) == (None, 1, 0)
    assert 50 < segment.pci_max < 90
    assert [w for w in warnings if "Not rated: 0.04" in w and "Blurred. Lock the focus" in w]
    assert not [w for w in warnings if "CRS" in w]


def test_the_log_says_why_nothing_was_rated(run, log, record, tmp_path):
    drive = record(Film(replace(TRIP, duration_s=2), CAMERA), 4, spoil=blur(0.7, 0))
    run("survey", **drive.inputs, SEGMENTS="memory:")
    assert [text for text in log.warnings if "No road was rated: too little" in text]


def test_a_lorry_that_keeps_pace_is_in_no_snapshot(record, tmp_path):
    """The marker detector takes everything for road, so only its staying put gives it away."""

    def lorry(picture, time_s):
        picture[150:250, 470:600] = 20
        for row in (175, 205, 235):
            cv2.putText(picture, "AB 123", (475, row), 0, 1.1, (255, 255, 255), 3)
        return picture

    film = Film(TRIP, CAMERA, [Defect("transverse", 20, -0.8, 1.4, 0)], marked=True)
    drive = record(film, 4, spoil=lorry)
    (crack,) = survey(
        drive.video, drive.track, tmp_path, drive.settings, detector=MarkerDetector()
    ).cracks
    assert (cv2.imread(crack.snapshot).min(axis=2) > 240).sum() < 50


def one_pass(spoiled_stretches, finest_mm=9.0, number=0, days_later=0, defects=()):
    path = town.Path(np.array([[0, -1.7], [100, -1.7]]))
    clip = path.footage(np.reshape(defects, (-1, 3)), number, days_later=days_later)
    for index, stretch in enumerate(clip.coverage):
        stretch.finest_mm = finest_mm
        if index in spoiled_stretches:
            stretch.valid, stretch.reason, stretch.finest_mm = False, "blurred", 30.0
    return clip


ROAD = [Road(town.line([[0, 0], [100, 0]]), "High Street")]


def test_a_segment_is_not_rated_from_the_part_that_happened_to_be_clear():
    first, second = rate([], one_pass([1]).coverage, ROAD).segments
    assert (first.pci_est, first.coverage, second.pci_est) == (None, 0.8, 100)
    (whole,) = rate([], one_pass([1]).coverage, ROAD, 100).segments
    assert whole.pci_est == 100 and whole.pci_min < 90


def test_coarser_footage_widens_the_range_and_another_pass_fills_a_gap(tmp_path, table):
    fine, coarse = (rate([], one_pass([], mm).coverage, ROAD).segments[0] for mm in (8.0, 11.5))
    assert coarse.pci_min < fine.pci_min == 100 == coarse.pci_max
    with open_record(tmp_path / "town.gpkg", create=True) as record:
        record.set_roads(ROAD)
        record.add([one_pass([1, 2]), one_pass([7, 8], number=1)])
    assert [(s["pci_est"], s["finest_mm"]) for s in table(record.path, "segments")] == [
        (100, 9)
    ] * 2


def test_a_spoiled_pass_next_year_does_not_count_the_old_defects_twice():
    defects = [[20, 0, 2], [30, 0, 0]]
    first, later = one_pass([], defects=defects), one_pass(range(10), 9, 1, 365, defects)
    alone = rate(first.cracks, first.coverage, ROAD).segments[0]
    both = rate(first.cracks + later.cracks, first.coverage + later.coverage, ROAD).segments[0]
    assert both.pci_est == alone.pci_est < 100


def test_unrated_kilometres_add_up_by_reason():
    coverage = one_pass([1, 2, 3]).coverage
    coverage[1].reason = "dark"
    rows = unrated(coverage)
    assert [row.reason for row in rows] == ["blurred", "dark"]
    assert sum(row.km for row in rows) * 1000 == pytest.approx(
        sum(lengths_m([s.line for s in coverage[1:4]]))
    )


@given(
    st.sampled_from([3.0, -3.0]),
    st.floats(-0.2, 0.2),
    st.floats(1, 3),
    st.floats(0.9, 1.1),
    st.floats(-0.05, 0.05),
)
def test_two_views_meet_exactly_at_their_seam(seam_m, turn, ahead_m, stretch, shear):
    to_earlier = rigid(turn, np.array([0.1, ahead_m])) @ [[stretch, 0, 0], [shear, 1, 0], [0, 0, 1]]
    earlier = Pose(np.eye(3), *sorted((seam_m, 2 * seam_m)))
    later = next_pose(earlier, to_earlier, seam_m)
    seam = np.column_stack([np.linspace(-2, 2, 5), np.full(5, later.entry_m)])
    on_plane = later.on_plane(seam)
    assert earlier.on_plane(moved(seam, to_earlier)) == pytest.approx(on_plane, abs=0.03)
    assert later.from_plane(on_plane, 10) == pytest.approx(seam, abs=0.03)
