"""Several passes and lanes, and the sample units of the PCI."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.defects.layers import keep_reviews
from pavetrace.core.defects.linking import find_links
from pavetrace.core.geodesy import distances_m, east_north_m
from pavetrace.core.planning import plan
from pavetrace.core.progress import QUIET, Progress
from pavetrace.core.rating import pci, rate
from pavetrace.core.rating.network import road_lines
from pavetrace.core.rating.ratings import with_defect_counts
from pavetrace.core.rating.visits import lay_on_roads
from pavetrace.core.records import Crack, Road
from pavetrace.tools.simulator.town import Path, line

EAST = Path(np.array([[0, -1.7], [200, -1.7]]))
STREET = [Road(line([[0, 0], [200, 0]]), "High Street")]
NONE = np.empty((0, 3))


def holes(*places_m):
    return np.array([[m, 0, 4] for m in places_m])


def rated(surveys, roads=STREET, **options):
    surveys = list(surveys)
    cracks, coverage = ([item for survey in surveys for item in survey[part]] for part in (0, 1))
    return rate(cracks, coverage, roads, **options)


@pytest.mark.parametrize("recall", [0.3, 0.5, 0.7, 0.9])
def test_more_passes_bring_the_count_nearer_the_truth(recall):
    path = Path(np.array([[0, 0], [2000, 0], [2000, 2000]]))
    truth = path.defects(200, np.random.default_rng(0))
    truth[:, 2] = 4
    surveys = [path.survey(truth, number, 3, 1 - recall) for number in range(5)]
    roads = [Road(line(path.corners), "a")]
    errors = [
        abs(200 - sum(s.count for s in rated(surveys[:n], roads).segments)) for n in (1, 2, 3, 5)
    ]
    # Once the count is within 2%, wrong links outweigh what a pass can add.
    assert all(
        later < earlier or later <= 4 for earlier, later in zip(errors, errors[1:], strict=False)
    )


@pytest.mark.parametrize("noise_m", [0, 3])
def test_lanes_driven_once_each_do_not_outvote_one_another(noise_m):
    lanes = [Path(EAST.corners - (0, 3.5 * lane)) for lane in range(3)]
    found = [holes(*range(10, 200, 20)), NONE, NONE]
    segments = rated(lane.survey(found[n], n, noise_m) for n, lane in enumerate(lanes)).segments
    assert sum(s.count for s in segments) == 10 and max(s.pci_est for s in segments) < 90
    if not noise_m:
        assert {(s.seen_m2, s.width_m) for s in segments} == {(525, 10.5)}


def test_a_track_that_is_a_lane_out_does_not_double_the_road():
    truth = holes(20, 70, 110, 160)
    segments = rated([EAST.survey(truth), Path(EAST.corners + (4, -3.5)).survey(truth, 1)]).segments
    assert [(s.count, s.seen_m2) for s in segments[:4]] == [(1, 175)] * 4


def test_only_the_passes_that_saw_a_strip_vote_on_it():
    path = Path(np.array([[0, 0], [1000, 0]]))
    common = np.array([[m, 0, 1] for m in range(10, 1000, 25)])
    at_the_edge = np.array([[500, 1.6, 1]])
    first = path.survey(np.vstack([common, at_the_edge]))
    others = [path.survey(common, number) for number in range(1, 5)]
    narrow = [(cracks, [replace(s, width_m=1.5) for s in seen]) for cracks, seen in others]
    counts = [sum(s.count for s in rated([first, *rest], []).segments) for rest in (others, narrow)]
    assert counts == [len(common), len(common) + 1]


def test_passes_that_never_agree_outvote_nothing():
    rng = np.random.default_rng(0)
    surveys = [EAST.survey(holes(30 * n + 20 + rng.uniform()), n) for n in range(5)]
    assert sum(s.count for s in rated(surveys).segments) == 5


def test_a_review_of_one_pass_holds_for_the_defect():
    surveys = [EAST.survey(holes(20, 120), number, 2) for number in range(3)]
    rejected, changed = surveys[1][0]
    rejected.status = "rejected"
    changed.kind, changed.found_class = "alligator", "pothole"
    rating = rated(surveys)
    assert [(c.kind, c.status) for c in rating.cracks] == [
        ("pothole", "rejected"),
        ("alligator", "unreviewed"),
    ]
    assert [s.count for s in rating.segments] == [0, 0, 1, 0]


def test_the_links_of_two_drives_do_not_depend_on_a_third():
    truth = EAST.defects(30, np.random.default_rng(0))
    lines, laid = road_lines(STREET, QUIET), []
    for number in range(3):
        clip = EAST.footage(truth, number, noise_m=3, missed=0.2)
        laid.append(
            lay_on_roads(clip.cracks, clip.coverage, lines, QUIET, clip.clip_id).observations
        )
    two = set(find_links(laid[0] + laid[1]))
    assert len(two) > 15 and two < set(find_links(laid[2] + laid[1] + laid[0]))


def test_coverage_whose_cracks_are_missing_is_not_rated():
    cracks, coverage = EAST.survey(holes(20))
    warnings = []
    rating = rate(
        [], with_defect_counts(coverage, cracks), STREET, progress=Progress(warn=warnings.append)
    )
    assert {s.condition for s in rating.segments} == {"unsurveyed"} and "pass0.mp4" in warnings[0]


def test_a_pothole_is_rated_in_a_sample_unit_of_standard_size():
    def pci_of(length_m, place_m, area_m2=0.2, both_ways=False):
        way = Path(np.array([[0, 0], [length_m, 0]]))
        (hole,), coverage = way.survey(holes(place_m))
        coverage += Path(way.corners[::-1] + (0, 2)).survey(NONE, 1)[1] if both_ways else []
        segments = rate(
            [replace(hole, area_m2=area_m2)], coverage, [Road(line(way.corners), "a")]
        ).segments
        return segments[-1].pci_est

    def unit(count, area_m2):
        return pci.estimate({("pothole", None): count}, area_m2)

    assert pci_of(50, 25) == pytest.approx(unit(1, 175), abs=0.1)
    assert pci_of(50, 10, both_ways=True) == pytest.approx((unit(1, 175) + 100) / 2, abs=0.1)
    assert pci_of(53, 51.5) == pytest.approx(unit(1, 135), abs=1)
    assert pci_of(3, 1.5) == pytest.approx(unit(1, 135), abs=0.1)
    assert pci_of(50, 25, area_m2=2) == pytest.approx(49, abs=1)


def test_a_crack_too_thin_to_measure_is_never_taken_for_a_wide_one():
    (crack,), coverage = EAST.survey(np.array([[20, 0, 0]]))
    unknown, thin = (
        rate([replace(crack, width_max_mm=mm)], coverage).segments[0] for mm in (None, 20)
    )
    assert unknown.pci_min < thin.pci_min == thin.pci_est < thin.pci_max


@pytest.mark.parametrize(
    "copy",
    [
        [[0, 0], [200, 0]],
        [[200, 0.6], [90, -0.5], [0, 0.4]],
        [[60, 0], [140, 0]],
        [[120, 0], [260, 0]],
    ],
)
def test_a_road_drawn_twice_is_rated_once(copy):
    warnings = []
    roads = [*STREET, Road(line(copy), "copy")]
    segments = rated(
        [EAST.survey(holes(25, 75, 125, 175))], roads, progress=Progress(warn=warnings.append)
    ).segments
    assert [s.count for s in segments if s.pci_est is not None] == [1] * 4
    assert sum(s.length_m for s in segments) == pytest.approx(max(200, copy[-1][0]), abs=3)
    assert "rated once" in warnings[0]


def test_lines_that_share_a_name_share_one_chainage():
    roads = [
        Road(line([[100, 0], [200, 0]]), "Mill Lane"),
        Road(line([[0, 0], [100, 0]]), "Mill Lane"),
    ]
    segments = rated([EAST.survey(holes(25, 75, 125, 175))], roads).segments
    assert [(round(s.from_m), s.road) for s in segments] == [(0, 1), (50, 1), (100, 0), (150, 0)]
    assert [(round(job.from_m), round(job.to_m)) for job in plan(segments, 1e9).jobs] == [(0, 200)]
    as_once_stored = [
        replace(s, from_m=s.from_m % 99.9, to_m=s.from_m % 99.9 + 50) for s in segments
    ]
    assert len(plan(as_once_stored, 1e9).jobs) == 2


@given(st.floats(-180, 180), st.floats(-80, 80), st.floats(-2e-4, 2e-4), st.floats(-2e-4, 2e-4))
def test_short_steps_agree_with_the_ellipsoid(lon, lat, east, north):
    start, end = np.array([[lon, lat]]), np.array([[(lon + east + 180) % 360 - 180, lat + north]])
    assert np.hypot(*east_north_m(start, end)[0]) == pytest.approx(
        distances_m(start, end)[0], rel=0.01, abs=1e-6
    )


def test_a_rerun_into_the_same_layer_keeps_the_reviews_of_merged_defects():
    def surveyed():
        clips = [EAST.footage(holes(20, 70, 120, 122), n, noise_m=2) for n in range(3)]
        cracks = [replace(c, found_class=c.kind) for clip in clips for c in clip.cracks]
        return cracks, [stretch for clip in clips for stretch in clip.coverage]

    earlier = sorted(rate(*surveyed(), STREET).cracks, key=lambda crack: crack.chainage_m)
    rejected, changed, beside, _ = earlier
    rejected.status, changed.kind, changed.status = "rejected", "alligator", "confirmed"
    added = Crack(lon=beside.lon + 1e-5, lat=beside.lat, kind="pothole", status="confirmed")
    found, coverage = surveyed()
    rating = rate(keep_reviews(found, [*earlier, added], coverage), coverage, STREET)
    assert [(s.n_pothole, s.n_alligator) for s in rating.segments] == [
        (0, 0),
        (0, 1),
        (3, 0),
        (0, 0),
    ]
    assert {c.defect_id for c in earlier} < {c.defect_id for c in rating.cracks}
