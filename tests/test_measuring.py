"""Widths, patterns and the rules of counting, on drawings whose true sizes are known."""

import cv2
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.scanning.patterns import read_pattern
from pavetrace.core.scanning.skeletons import stitched, traced_lines
from pavetrace.core.scanning.widths import Width, best_width, measure_width
from pavetrace.tools.simulator.fine_cracks import draw_crack
from pavetrace.tools.simulator.shapes import alligator, block, wander

PHONE = Camera((1920, 1080), 1.4, 20, 70)
COARSE = Camera((960, 540), 1.4, 10, 90)
ALONG = wander(np.array([0.3, 2.2]), np.array([0.5, 5.0]), np.random.default_rng(0))
ACROSS = wander(np.array([-1.0, 2.5]), np.array([1.0, 2.6]), np.random.default_rng(0))


def points_on(lines):
    return shapely.get_coordinates(shapely.MultiLineString(lines).segmentize(0.008))


def width_of(camera, line, width_mm, darkness=0.6):
    noise = np.random.default_rng(1).normal(130, 9, camera.size[::-1]).astype(np.float32)
    frame = draw_crack(noise, camera, line, width_mm, darkness)
    grey = cv2.GaussianBlur(frame, (0, 0), 0.5).astype(np.uint8)
    return measure_width(grey, camera, points_on([line]))


@pytest.mark.parametrize("line", [ALONG, ACROSS])
@pytest.mark.parametrize("width_mm", [15, 30, 60, 100])
def test_a_wide_crack_is_measured(line, width_mm):
    width = width_of(PHONE, line, width_mm)
    assert width.measured and width.mm == pytest.approx(width_mm, rel=0.2)


@pytest.mark.parametrize("line", [ALONG, ACROSS])
@pytest.mark.parametrize("width_mm", [2, 3, 6])
def test_a_hairline_crack_is_known_to_be_under_10_mm(line, width_mm):
    assert 0.8 * width_mm < width_of(PHONE, line, width_mm).mm < 10


@pytest.mark.parametrize("width_mm", [12, 20])
def test_a_coarse_camera_never_makes_a_crack_thinner_than_it_is(width_mm):
    width = width_of(COARSE, ACROSS + (0, 2), width_mm)
    assert not width.measured and width.mm >= width_mm


@pytest.mark.parametrize(("width_mm", "darkness"), [(160, 0.1), (60, 0.15), (10, 0)])
def test_a_faint_line_has_no_width(width_mm, darkness):
    assert width_of(PHONE, ALONG, width_mm, darkness) is None


def test_the_nearest_look_decides_the_width():
    near, far = Width(6, True, 2), Width(25, False, 9)
    assert best_width([far, None, near, far]) == near


@given(st.integers(0, 1000))
def test_a_network_of_cracks_is_medium_until_its_edges_spall(seed):
    pattern = read_pattern(points_on(alligator(np.array([1.4, 2.2]), np.random.default_rng(seed))))
    assert not pattern.is_block and 2 < pattern.area.area < 3.4
    assert pattern.alligator_severity(Width(8, True, 2), 10) == "medium"
    assert pattern.alligator_severity(Width(30, True, 2), 10) in ("medium", "high")


def test_spalled_pieces_are_high():
    lines = [2 * line for line in alligator(np.array([0.9, 1.2]), np.random.default_rng(0))]
    assert read_pattern(points_on(lines)).alligator_severity(Width(30, True, 2), 10) == "high"


def test_fine_parallel_cracks_are_low_only_where_cross_cracks_would_show():
    rng = np.random.default_rng(0)
    lines = [wander(np.array([x, 0]), np.array([x, 2]), rng, 0.5) for x in (0, 0.2, 0.4, 0.6)]
    pattern, fine = read_pattern(points_on(lines)), Width(5, False, 2)
    assert pattern.alligator_severity(fine, 10) == "low"
    assert pattern.alligator_severity(fine, 60) is None
    assert pattern.area.area == pytest.approx(1.3, rel=0.15)


def test_the_area_is_the_cracked_region_and_not_its_box():
    rng = np.random.default_rng(0)
    upright = [line + (0, 1.5) for line in alligator(np.array([0.8, 3]), rng)]
    foot = [line + (1.4, 0.4) for line in alligator(np.array([2, 0.8]), rng)]
    assert 2.8 < read_pattern(points_on(upright + foot)).area.area < 4.2


def test_blocks_are_told_from_alligator():
    assert read_pattern(points_on(block(np.array([2.4, 3]), np.random.default_rng(0)))).is_block


@given(st.floats(0, np.pi), st.floats(0.5, 2))
def test_a_branching_line_has_the_length_of_all_its_branches(angle, branch_m):
    way = np.array([np.cos(angle), np.sin(angle)])
    lines = [np.outer([-1.5, 1.5], way), np.outer([0, branch_m], way[::-1] * (1, -1))]
    assert traced_lines(points_on(lines), 1).length == pytest.approx(3 + branch_m, rel=0.08)


@given(st.integers(0, 10_000), st.integers(1, 60), st.floats(0.001, 2), st.sampled_from([0, 1]))
def test_any_pixels_trace_to_lines_among_them_or_to_none(seed, count, spread_m, axis):
    points = np.random.default_rng(seed).uniform(0, spread_m, (count, 2))
    lines, around = traced_lines(points, axis), shapely.box(-0.1, -0.1, 2.1, 2.1)
    assert lines.is_empty or around.contains(lines)
    assert stitched([lines, lines], axis, around).length <= lines.length + 1e-9
