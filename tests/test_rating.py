from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.defect_classes import KINDS
from pavetrace.core.errors import InputError
from pavetrace.core.geodesy import lengths_m
from pavetrace.core.rating import pci, rate
from pavetrace.core.rating.comparison import compare
from pavetrace.core.records import Road, condition
from pavetrace.tools.simulator.town import Path, grid, line

EAST = Path(np.array([[0, -1.7], [200, -1.7]]))
WEST = Path(np.array([[200, 1.7], [0, 1.7]]))
STREET = [Road(line([[0, 0], [200, 0]]), "High Street")]
NONE = np.empty((0, 3))


def together(*surveys):
    return [item for survey in surveys for item in survey[0]], [
        item for survey in surveys for item in survey[1]
    ]


def test_the_worked_pci_example():
    assert pci.pci_from_deducts([25.1, 23.4, 17.9, 11.2, 7.9, 7.5, 6.9, 5.3]) == pytest.approx(
        49, abs=3
    )


def test_deducts_by_hand():
    assert pci.deduct("alligator", "medium", 2**0.5) == pytest.approx((21.3 + 27.9) / 2)
    assert pci.deduct("alligator", "medium", 0.05) == pytest.approx(6.3 / 2)
    assert pci.deduct("pothole", "high", 50) == 100
    assert pci.estimate({("transverse", None): 1 / 0.3048}, 100) == pytest.approx(100 - 8.7)
    assert pci.estimate({("pothole", "low"): 1}, 92.9) == pytest.approx(100 - 21.7)
    assert [condition(score) for score in (70.1, 70, 55.1, 55)] == ["good", "fair", "fair", "poor"]


@given(st.lists(st.floats(0, 100), max_size=12))
def test_pci_is_never_better_than_its_worst_deduct_allows(deducts):
    assert 0 <= pci.pci_from_deducts(deducts) <= 100 - max(deducts, default=0) + 1e-9


@given(
    st.lists(
        st.tuples(st.integers(-300, 300), st.integers(-300, 300)),
        min_size=2,
        max_size=6,
        unique=True,
    ),
    st.integers(5, 120),
)
def test_segments_tile_the_road_whatever_was_driven(corners, length_m):
    road = [Road(line(corners), "a")]
    first, second = (
        [s for s in rate(*path.survey(NONE), road, length_m).segments if s.road == 0]
        for path in (EAST, Path(EAST.corners + 900))
    )
    assert [(s.from_m, s.line) for s in first] == [(s.from_m, s.line) for s in second]
    assert [s.from_m for s in first] == [length_m * i for i in range(len(first))]
    assert sum(lengths_m([s.line for s in first])) == pytest.approx(
        lengths_m([road[0].line])[0], abs=0.01
    )


def test_cracks_get_road_chainage_side_and_direction():
    spot = np.array([[60, 0, 1]])
    rating = rate(*together(EAST.survey(spot, 0), WEST.survey(np.array([[140, 0, 1]]), 1)), STREET)
    found = {(c.road_id, round(c.chainage_m), c.side, c.direction) for c in rating.cracks}
    assert found == {
        ("High Street", 60, "right", "forward"),
        ("High Street", 60, "left", "backward"),
    }
    segment = rating.segments[1]
    assert (segment.count, segment.passes, segment.width_m, segment.seen_m2) == (2, 2, 7, 350)
    assert segment.crack_pct == pytest.approx(100 * 4 * 0.3 / 350, abs=0.01)
    assert segment.pci_min < segment.pci_est < segment.pci_max


def test_scores_are_over_the_area_seen_and_unseen_road_has_none():
    cracks, coverage = EAST.survey(np.array([[10, 0, 2], [60, 0, 2]]))
    coverage = [replace(s, valid=i < 8 or i == 10) for i, s in enumerate(coverage)]
    whole, part, little, unseen = rate(cracks, coverage, STREET).segments
    assert [s.coverage for s in (whole, part, little, unseen)] == [1, 0.6, 0.2, 0]
    assert part.crack_pct == pytest.approx(whole.crack_pct / 0.6, abs=0.01)
    assert (little.condition, little.pci_est, little.crack_pct) == ("unsurveyed", None, None)


def test_rejected_cracks_repairs_and_other_surfaces_are_not_rated():
    (rejected, repair, kept), coverage = EAST.survey(np.array([[10, 0, 0], [20, 0, 0], [30, 0, 0]]))
    rejected.status, repair.kind = "rejected", "repair"
    assert rate([rejected, repair, kept], coverage, STREET).segments[0].count == 1
    (setts, *_) = rate([kept], coverage, [replace(STREET[0], rated=False)]).segments
    assert (setts.condition, setts.pci_est) == ("excluded", None)


def test_a_parallel_road_and_unsplit_crossings_do_not_capture_the_drive():
    roads = [
        Road(line([[0, 0], [400, 0]]), "main"),
        Road(line([[60, 9], [140, 9]]), "service"),
        Road(line([[100, -99], [100, 99]]), "cross"),
        Road(
            shapely.MultiLineString([line([[200, -99], [200, 50]]), line([[200, 50], [200, 200]])]),
            "turn",
        ),
    ]
    wandering = Path(np.array([[0, 0], [70, 1], [90, 6], [120, 6], [140, 0], [200, 0], [200, 200]]))
    seen = {road.road_id: 0 for road in roads}
    for segment in rate(*wandering.survey(NONE), roads).segments:
        seen[segment.road_id] += segment.coverage * segment.length_m
    assert seen == pytest.approx({"main": 200, "service": 0, "cross": 0, "turn": 200}, abs=3)


def test_a_drive_off_the_network_keeps_its_own_segments():
    away = Path(np.array([[0, 0], [200, 0], [200, 300]]))
    rating = rate(*away.survey(np.array([[400, 0, 1]])), STREET)
    own = [segment for segment in rating.segments if segment.road is None]
    assert sum(s.length_m for s in own) == pytest.approx(300, abs=30)
    assert sum(s.count for s in own) == 1


@pytest.mark.parametrize("roads", [grid(10), []])
def test_five_noisy_passes_count_within_a_tenth(roads):
    path = Path(np.array([[0, 0], [1000, 0], [1000, 500], [0, 500]]))
    truth = path.defects(200, np.random.default_rng(1))
    rating = rate(*together(*(path.survey(truth, n, 3, 0.2, 30) for n in range(5))), roads)
    assert sum(s.count for s in rating.segments) == pytest.approx(200, rel=0.1)
    for kind in KINDS:
        assert sum(getattr(s, f"n_{kind}") for s in rating.segments) == sum(
            c.count for c in rating.cracks if c.kind == kind
        )
    assert {c.confidence > 0.9 for c in rating.cracks if c.passes == 5} == {True}
    assert {c.confidence < 0.4 for c in rating.cracks if not c.count} == {True}


def test_rating_the_rated_cracks_again_changes_nothing():
    truth = EAST.defects(12, np.random.default_rng(2))
    cracks, coverage = together(*(EAST.survey(truth, n, 2, 0.2, 2) for n in range(4)))
    once = rate(cracks, coverage, STREET)
    twice = rate(once.cracks, coverage, STREET)
    assert sorted((c.count, c.confidence) for c in twice.cracks) == sorted(
        (c.count, c.confidence) for c in once.cracks
    )


def test_a_later_survey_supersedes_an_old_one():
    old, new = (
        EAST.survey(np.array([[10, 0, 2]])),
        EAST.survey(np.array([[60, 0, 1]]), 1, days_later=400),
    )
    segments = rate(*together(old, new), STREET).segments
    assert [(s.count, s.passes, s.surveyed.year) for s in segments[:2]] == [
        (0, 1, 2027),
        (1, 1, 2027),
    ]


def test_compare():
    holes = lambda *places: np.array([[m, 0, 4] for m in places])  # noqa: E731
    before = rate(*EAST.survey(holes(60)), STREET).segments
    cracks, coverage = EAST.survey(holes(10), days_later=730.5)
    after = rate(cracks, coverage[:15], STREET).segments
    changes = compare(before, after)
    assert [c.change for c in changes] == ["worse", "better", "same", "unseen_after"]
    assert changes[0].pci_per_year == pytest.approx(changes[0].pci_change / 2, abs=0.1)
    with pytest.raises(InputError, match="Swap"):
        compare(after, before)


def test_sealed_cracks_rate_low_and_patches_have_their_own_curve():
    (sealed, patch), coverage = EAST.survey(np.array([[10, 0, 5], [60, 0, 6]]))
    sealed.length_m, sealed.severity, patch.area_m2 = 40, "high", 17.5
    first, second, *_ = rate([sealed, patch], coverage, STREET).segments
    assert (first.n_sealed, first.sealed_m, second.n_patch, second.patch_m2) == (1, 40, 1, 17.5)
    low = pci.estimate({("longitudinal", "low"): 40}, 175)
    assert first.pci_min == first.pci_max == pytest.approx(low, abs=0.1)
    assert second.pci_est == pytest.approx(100 - pci.deduct("patch", "medium", 10), abs=0.1)


def test_paving_and_unpaved_road_get_no_asphalt_rating():
    surfaces = ["asphalt"] * 4 + ["unpaved"] * 5 + ["paving"] * 6 + [None] * 5
    coverage = [replace(s, surface=n) for s, n in zip(EAST.survey(NONE)[1], surfaces, strict=True)]
    segments = rate([], coverage, STREET).segments
    assert [(s.surface, s.condition, s.pci_est) for s in segments] == [
        ("asphalt", "good", 100),
        ("unpaved", "excluded", None),
        ("paving", "excluded", None),
        ("asphalt", "good", 100),
    ]
    assert segments[0].seen_m2 == 40 * 3.5
    for surface, ratings in (
        ("asphalt", ["good", "unsurveyed", "unsurveyed", "good"]),
        ("concrete", ["excluded"] * 4),
    ):
        segments = rate([], coverage, [replace(STREET[0], surface=surface)]).segments
        assert [(s.surface, s.condition) for s in segments] == [(surface, r) for r in ratings]
