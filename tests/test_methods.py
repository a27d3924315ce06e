import json
import pickle

import cv2
import numpy as np
import pytest
from pavetrace.core.detection import hierarchy, lbp, pieces, scoring, svm
from pavetrace.core.detection.boxes import agreed_boxes
from pavetrace.core.detection.catalogue import BUNDLED, load_detector
from pavetrace.core.detection.interface import Region
from pavetrace.core.detection.model_file import FORMAT_VERSION, Model, read_model, write_model
from pavetrace.core.detection.network_outputs import Outputs, decode_cracks
from pavetrace.core.detection.perceptron import perceive
from pavetrace.core.errors import InputError
from pavetrace.core.learning.evaluation import evaluate
from pavetrace.core.learning.examples import sound_bar
from pavetrace.core.learning.labels import read_labels
from pavetrace.core.learning.training import train_hierarchy, train_lbp
from pavetrace.tools.datasets import boxed_photos
from pavetrace.tools.simulator.stills import still
from sklearn.svm import SVC


def lines(columns=(), rows=()):
    mask = np.zeros((64, 64), np.uint8)
    mask[:, list(columns)] = mask[list(rows)] = 1
    return mask


def crooked_line(column, width_px, seed=0):
    xs = column + np.random.RandomState(seed).normal(0, 2.5, 40)
    points = np.column_stack([xs, np.linspace(0, 447, 40)]).astype(np.int32)
    return cv2.polylines(np.zeros((448, 448), np.uint8), [points], False, 1, width_px) > 0


def road(seed, width_px=0):
    """Grain, with a dark line down it if that has a width."""
    rng = np.random.RandomState(seed)
    grey = rng.normal(140, 7, (448, 448))
    if width_px:
        grey[crooked_line(rng.uniform(80, 370), width_px, seed)] *= 0.5
    return grey.astype(np.uint8)


def found_by(detector, grey):
    return detector.detect(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), detector.threshold).regions


def test_any_picture_becomes_a_grey_square():
    assert np.array_equal(
        pieces.grey_frame(np.full((30, 70, 3), 90, np.uint8)), np.full((512, 512), 90)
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
    crack_mask = load_detector(2).crack_mask
    assert not crack_mask(grey).any()
    grey[crooked_line(300, 2)] //= 2
    rows, columns = np.nonzero(crack_mask(grey))
    assert np.ptp(rows) > 200 and abs(np.median(columns) - 172) < 3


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
    assert perceive(arrays, "b", np.arctanh([0.5])) == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize("number", [0, 1, 2, 3])
@pytest.mark.parametrize("kind", ["longitudinal", "transverse", "none"])
def test_the_bundled_detectors_on_plain_cases(number, kind):
    detector = load_detector(number)
    picture = cv2.cvtColor(still(kind, np.random.default_rng(77)), cv2.COLOR_GRAY2BGR)
    found = detector.detect(picture, detector.threshold).regions
    assert max(found, key=lambda r: r.confidence).kind == kind if found else kind == "none"


@pytest.mark.parametrize(("number", "least"), [(3, 0.8), (1, 0.75), (2, 0.55)])
def test_the_bundled_detectors_on_real_frames(data, number, least):
    photos = [p.labelled() for p in boxed_photos(data) if (p.view, p.part) == ("motorbike", "val")]
    assert evaluate(photos, load_detector(number), set()).figures()["MEAN_RECALL"] > least


@pytest.mark.parametrize("number", [1, 2])
def test_the_bundled_methods_tell_an_open_crack_from_sealant(number):
    detector = load_detector(number)
    assert {r.kind for r in found_by(detector, road(1, width_px=1))} == {"longitudinal"}
    assert not found_by(detector, road(1, width_px=12))


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize(("shape", "level"), [((1, 1), 0), ((40, 900), 255)])
def test_a_blank_picture_has_no_crack(number, shape, level):
    assert not found_by(load_detector(number), np.full(shape, level, np.uint8))


@pytest.mark.parametrize("train", [train_lbp, train_hierarchy])
@pytest.mark.parametrize(("crack_px", "sound_px"), [(2, 7), (7, 2)])
def test_training_learns_from_the_folder_which_lines_are_cracks(
    tmp_path, train, crack_px, sound_px
):
    for kind, width_px in (("longitudinal", crack_px), ("none", sound_px)):
        (tmp_path / kind).mkdir()
        for seed in range(12):
            cv2.imwrite(str(tmp_path / kind / f"{seed}.png"), road(seed, width_px))
    write_model(train(read_labels(tmp_path), "lines"), tmp_path / "own.npz")
    detector = load_detector(model=tmp_path / "own.npz")
    assert {r.kind for r in found_by(detector, road(99, crack_px))} == {"longitudinal"}
    assert not found_by(detector, road(99, sound_px))


@pytest.mark.parametrize("train", [train_lbp, train_hierarchy])
def test_training_needs_no_sound_images(tmp_path, train):
    for kind, turn in (("longitudinal", np.asarray), ("transverse", np.transpose)):
        (tmp_path / kind).mkdir()
        for seed in range(3):
            cv2.imwrite(str(tmp_path / kind / f"{seed}.png"), turn(road(seed, 2)))
    write_model(train(read_labels(tmp_path), "lines"), tmp_path / "own.npz")
    found = found_by(load_detector(model=tmp_path / "own.npz"), road(9, 2).T.copy())
    assert max(found, key=lambda r: r.confidence).kind == "transverse"


def test_the_bar_lets_a_share_of_sound_images_pass_and_is_never_lowered():
    assert sound_bar(np.arange(101.0), 0.75) == 75
    assert sound_bar(-np.arange(1.0, 9), 0.75) == sound_bar(np.array([]), 0.75) == 0


def first_format_model(method, path, repair_bias=-3.0):
    """A small random model, laid out as PaveTrace 0.1 wrote them."""
    rng, arrays = np.random.RandomState(3), {}
    if method == "lbp":
        for name, inputs, bias in (("frame", 2304, [1, 0, repair_bias]), ("window", 40, [2, 1])):
            arrays[f"{name}_mean"] = np.zeros(inputs)
            arrays[f"{name}_projection"] = rng.normal(0, 2 / inputs, (inputs, 3))
            arrays[f"{name}_vectors"] = rng.normal(0, 0.2, (5, 3))
            arrays[f"{name}_weights"] = -rng.uniform(0.2, 0.6, (5, len(bias))) / (inputs / 40)
            arrays[f"{name}_bias"] = np.array(bias)
    else:
        for group, inputs, outputs in (("a", 7, 3), ("b", 5, 2)):
            arrays[f"{group}_hidden"] = rng.normal(0, 0.1, (inputs, 4))
            arrays[f"{group}_hidden_bias"] = np.zeros(4)
            arrays[f"{group}_output"] = rng.normal(0, 0.5, (4, outputs))
            arrays[f"{group}_output_bias"] = np.eye(outputs)[0]
    header = vars(Model(method, ["longitudinal", "transverse"], "", [], {})) | {"format_version": 1}
    del header["arrays"]
    np.savez(path, header=np.array(json.dumps(header)), **arrays)
    return load_detector(model=path)


# What PaveTrace 0.1 answered.
@pytest.mark.parametrize(
    ("method", "repair_bias", "answers"),
    [
        ("lbp", -3, [("longitudinal", 0.9775, (98.0, 14.0, 266.0, 434.0))]),
        ("lbp", 3, []),
        ("hierarchy", 0, [("longitudinal", 0.6783, (159.25, 0.0, 206.5, 448.0))]),
    ],
)
def test_a_model_of_the_first_format_gives_the_same_answers(tmp_path, method, repair_bias, answers):
    detector = first_format_model(method, tmp_path / "old.npz", repair_bias)
    assert [(r.kind, r.confidence, r.box) for r in found_by(detector, road(4, 3))] == [
        (kind, pytest.approx(confidence, abs=1e-3), pytest.approx(box, abs=0.1))
        for kind, confidence, box in answers
    ]


def one_box_look():
    scores, edges = np.full((1, 4, 4), -9.0), np.log(np.full((4, 4, 4), 1.5))
    scores[0, 1, 2] = 0
    return Outputs(("transverse",), scores, edges, road=np.zeros((1, 4, 4)))


def test_network_outputs_by_hand():
    (found,) = agreed_boxes([(1, one_box_look())], (64, 64), 0.3)
    assert (found.kind, found.confidence) == ("transverse", 0.5)
    assert found.box == pytest.approx((24, 8, 56, 40))
    assert decode_cracks(np.arange(4).reshape(4, 1, 1)).tolist() == [[0, 1], [2, 3]]


def test_a_mirrored_look_gives_the_mirrored_box():
    look = one_box_look()
    look.edges[0] = np.log(2)
    (found,) = agreed_boxes([(1, look.mirrored())], (64, 64), 0.3)
    assert found.box == pytest.approx((8, 8, 48, 40))
    assert found.confidence == 0.5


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
    np.savez(
        tmp_path / "new.npz", header=np.array(json.dumps({"format_version": FORMAT_VERSION + 1}))
    )
    with pytest.raises(InputError, match="newer PaveTrace"):
        read_model(tmp_path / "new.npz")
