import json
import pickle

import cv2
import numpy as np
import pytest
from pavetrace.core.detection import hierarchy, lbp, scoring, svm
from pavetrace.core.detection.catalogue import BUNDLED, load_detector
from pavetrace.core.detection.interface import Region
from pavetrace.core.detection.model_file import read_model
from pavetrace.core.detection.network_outputs import decode_boxes, decode_cracks, with_mirrored
from pavetrace.core.errors import InputError
from pavetrace.core.learning.evaluation import evaluate
from pavetrace.tools.datasets import boxed_photos
from pavetrace.tools.simulator.stills import still
from sklearn.svm import SVC


def lines(columns=(), rows=()):
    mask = np.zeros((64, 64), np.uint8)
    mask[:, list(columns)] = mask[list(rows)] = 1
    return mask


def test_any_picture_becomes_a_grey_square():
    assert np.array_equal(
        lbp.grey_frame(np.full((30, 70, 3), 90, np.uint8)), np.full((512, 512), 90)
    )


def test_bits_two_three_and_four_give_28_and_ties_give_nothing():
    patch = np.array([[1, 5, 9], [5, 5, 6], [0, 4, 7]], np.uint8)
    assert lbp.lbp_codes(patch).tolist() == [[28]]


def test_sub_block_histograms_keep_position_and_the_ablation_does_not():
    codes = np.kron(np.arange(9).reshape(3, 3), np.ones((2, 2))).astype(np.uint8)
    nine = lbp.histograms(codes, 3)
    assert len(nine) == 2304
    assert np.flatnonzero(nine).tolist() == [257 * block for block in range(9)]
    assert lbp.histograms(codes, 1).tolist() == [4] * 9 + [0] * 247


def test_pca_keeps_the_direction_of_the_data_and_margins_equal_scikit_learns():
    steps = np.linspace(-1, 1, 40)
    features, labels = np.column_stack([steps, 2 * steps]), np.abs(steps)[:, None] > 0.5
    arrays = svm.fit_machines("m", features, labels, components=1, c=2, gamma=1)
    reduced = (features - arrays["m_mean"]) @ arrays["m_projection"]
    assert np.abs(reduced[:, 0]) == pytest.approx(np.abs(steps) / steps.std(), abs=1e-4)
    reference = SVC(C=2, gamma=1, class_weight="balanced").fit(reduced, labels[:, 0])
    assert svm.margins("m", arrays, features)[:, 0] == pytest.approx(
        reference.decision_function(reduced), abs=0.01
    )


def test_windows_are_64_pixels_and_the_kept_ones_make_a_rectangle():
    assert (lbp.window_boxes()[[0, 1, -1]] * 512).tolist() == [
        [0, 0, 64, 64],
        [32, 0, 96, 64],
        [448, 448, 512, 512],
    ]
    windows = np.full((15, 15), -1.0)
    windows[2:6, 4] = 1
    ((box, _),) = lbp._rectangles(windows)
    assert (box * 512).tolist() == [144, 80, 176, 208]


def test_the_threshold_keeps_a_crack_in_shadow_but_not_the_shadow_or_paint():
    grey = still("none", np.random.default_rng(0))
    grey[:, 100:120] = 235
    grey[220:] //= 2
    assert not hierarchy.crack_mask(grey).any()
    grey[:, 300:303] //= 2
    rows, columns = np.nonzero(hierarchy.crack_mask(grey))
    assert np.ptp(rows) > 245 and abs(np.median(columns) - 172) < 2


@pytest.mark.parametrize(
    ("mask", "count", "group"),
    [
        (lines(), 1, "a"),
        (lines([30]), 2, "a"),
        (lines([20, 40]), 3, "a"),
        (lines([30], [30]), 4, "b"),
        (lines([20, 40], [20, 40]), 9, "b"),
    ],
)
def test_regions_decide_the_group(mask, count, group):
    assert hierarchy.region_count(mask) == count
    found, features = hierarchy.describe(mask)
    assert (found, len(features)) == (group, 7 if group == "a" else 5)


def test_wavelet_energy_tells_direction():
    assert (hierarchy.energy_ratios(lines([30])) > 100).all()
    assert (hierarchy.energy_ratios(lines(rows=[30])) < 0.01).all()
    assert hierarchy.energy_ratios(lines([30], [30])) == pytest.approx(1)


def test_histogram_means_and_proximities():
    means, proximities = hierarchy.projections(lines([10, 11]))
    assert (means.tolist(), proximities.tolist()) == ([2, 2], [128, 0])


def test_a_perceptron_by_hand():
    arrays = {
        "b_hidden": np.eye(1),
        "b_hidden_bias": 0,
        "b_output": np.array([[0, 2 * np.log(3)]]),
        "b_output_bias": 0,
    }
    assert hierarchy.perceive(arrays, "b", np.arctanh([0.5])) == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize("number", [0, 2])
@pytest.mark.parametrize("kind", ["longitudinal", "transverse", "none"])
def test_the_bundled_detectors_on_plain_cases(number, kind):
    detector = load_detector(number)
    picture = cv2.cvtColor(still(kind, np.random.default_rng(77)), cv2.COLOR_GRAY2BGR)
    found = detector.detect(picture, detector.threshold).regions
    assert max(found, key=lambda r: r.confidence).kind == kind if found else kind == "none"


@pytest.mark.parametrize(("number", "least"), [(0, 0.8), (1, 0.75), (2, 0.25)])
def test_the_bundled_detectors_on_real_frames(data, number, least):
    photos = [p.labelled() for p in boxed_photos(data) if (p.view, p.part) == ("motorbike", "val")]
    assert evaluate(photos, load_detector(number), set()).figures()["MEAN_RECALL"] > least


def test_network_outputs_by_hand():
    scores, edges = np.full((5, 4, 4), -9.0), np.full((4, 4, 4), np.log(1.5))
    scores[1, 1, 2] = 0
    ((kind, score, box),) = decode_boxes(scores, edges, 0.3)
    assert (kind, score, box.round().tolist()) == ("transverse", 0.5, [24, 8, 56, 40])
    assert decode_cracks(np.arange(4).reshape(4, 1, 1)).tolist() == [[0, 1], [2, 3]]


def test_a_mirrored_look_that_agrees_changes_nothing():
    scores, edges = np.random.default_rng(0).normal(size=(2, 4, 3, 5))
    left, top, right, bottom = edges[..., ::-1]
    joined = with_mirrored(scores, edges, scores[..., ::-1], np.stack([right, top, left, bottom]))
    assert np.stack(joined) == pytest.approx(np.stack([scores, edges]))


def test_scores_by_hand():
    crack, shifted = (
        Region("transverse", 1, (0, 0, 10, 10)),
        Region("transverse", 0.9, (4, 0, 14, 10)),
    )
    results = [([crack], [crack, crack]), ([crack], [shifted]), ([], [crack]), ([crack], [])]
    assert scoring.box_tally(results) == scoring.Tally(1, 3, 2)
    assert scoring.box_tally(results, 0.3).hits == 2
    assert scoring.frame_tally(results, "transverse").f1 == pytest.approx(2 / 3)
    assert scoring.mean_recall(results) == pytest.approx((2 / 3 + 0) / 2)


def test_loading_a_model_never_runs_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    np.savez(tmp_path / "a.npz", header=np.array([Payload()], object))
    (tmp_path / "b.npz").write_bytes(pickle.dumps(Payload()))
    for name in ("a.npz", "b.npz"):
        with pytest.raises(InputError, match="not a PaveTrace"):
            load_detector(1, tmp_path / name).detect(np.zeros((64, 64, 3), np.uint8), 0.5)
    assert not (tmp_path / "ran").exists()


def test_a_model_records_its_origin_and_a_newer_format_is_refused(tmp_path):
    assert "RDD2022" in read_model(BUNDLED[1]).training_data
    np.savez(tmp_path / "new.npz", header=np.array(json.dumps({"format_version": 2})))
    with pytest.raises(InputError, match="newer PaveTrace"):
        read_model(tmp_path / "new.npz")
