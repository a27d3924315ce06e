import cv2
import numpy as np
import onnx
import pytest
from onnx.helper import make_graph, make_model, make_node, make_tensor_value_info
from onnx.numpy_helper import from_array
from pavetrace.core.detection.boxes import agreed_boxes
from pavetrace.core.detection.catalogue import load_detector, load_for_survey
from pavetrace.core.detection.network_outputs import CLASSES, Outputs
from pavetrace.core.errors import InputError
from pavetrace.tools.simulator.fine_cracks import draw_crack
from pavetrace.tools.simulator.shapes import wander
from scipy.special import logit

SIZE = (160, 160)


def look(*proposals):
    """Each proposal is a class, a score and a cell, whose box is five cells square."""
    scores = np.full((len(CLASSES), 10, 10), -9.0)
    for kind, score, (column, row) in proposals:
        scores[CLASSES.index(kind), row, column] = logit(score)
    return Outputs(CLASSES, scores, np.full((4, 10, 10), np.log(3)), np.ones((1, 10, 10)))


def test_a_box_scores_the_mean_of_the_looks_even_if_they_favour_different_cells():
    looks = [(1, look(("pothole", 0.6, (4, 4)))), (1, look(("pothole", 0.4, (5, 4))))]
    (found,) = agreed_boxes(looks, SIZE, 0.2)
    assert found.confidence == pytest.approx(0.5)
    assert found.box == pytest.approx((36, 32, 116, 112), abs=3)


def test_what_one_look_alone_sees_is_doubted():
    assert not agreed_boxes([(1, look(("pothole", 0.5, (4, 4)))), (2, look())], SIZE, 0.2)


def test_a_crack_is_sealed_or_open_and_not_both():
    both = look(("sealed", 0.6, (4, 4)), ("longitudinal", 0.4, (4, 4)))
    assert [found.kind for found in agreed_boxes([(1, both)], SIZE, 0.2)] == ["sealed"]


def test_a_mirrored_look_gives_the_mirrored_box():
    (found,) = agreed_boxes([(1, look(("patch", 0.6, (2, 4))).mirrored())], SIZE, 0.2)
    assert found.box == pytest.approx((80, 32, 160, 112))


def version_1_network(path, outputs):
    """Constant outputs under the names that format version 1 used."""
    nodes, arrays = [], []
    for name, biases in outputs.items():
        cell_px = 4 if name == "cracks" else 16
        arrays.append(from_array(np.zeros((len(biases), 3, cell_px, cell_px), "f"), f"{name}.w"))
        arrays.append(from_array(np.array(biases, "f"), f"{name}.b"))
        shape = {"strides": [cell_px] * 2, "kernel_shape": [cell_px] * 2}
        nodes.append(make_node("Conv", ["picture", f"{name}.w", f"{name}.b"], [name], **shape))
    picture = make_tensor_value_info("picture", onnx.TensorProto.FLOAT, [1, 3, 288, 480])
    ends = [make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
    onnx.save(make_model(make_graph(nodes, "old", [picture], ends, arrays)), path)
    return path


def test_a_version_1_network_keeps_its_classes_and_borrows_the_surface(tmp_path):
    outputs = {"scores": [-9, -9, -9, -9, 2], "edges": [6] * 4, "cracks": [-9] * 4, "road": [5]}
    detector = load_for_survey(0, version_1_network(tmp_path / "old.onnx", outputs))
    picture = np.full((288, 480, 3), 120, np.uint8)
    found = detector.detect(picture, detector.threshold, False)
    assert [region.kind for region in found.regions] == ["repair"]
    assert detector.detect(picture, 1, False).surfaces.sum(axis=2) == pytest.approx(1)


def test_another_kind_of_network_is_refused(tmp_path):
    detector = load_detector(0, version_1_network(tmp_path / "yolo.onnx", {"output0": [0]}))
    with pytest.raises(InputError, match="not a PaveTrace network"):
        detector.detect(np.zeros((64, 64, 3), np.uint8), 0.5)


@pytest.mark.parametrize("number", [0, 3])
@pytest.mark.parametrize("shape", [(5, 7), (40, 2000), (1500, 900)])
def test_pictures_of_any_shape_are_taken(number, shape):
    found = load_detector(number).detect(np.full((*shape, 3), 120, np.uint8), 0.3)
    assert found.regions == [] and found.road.shape == shape


@pytest.mark.parametrize(("number", "length"), [(0, 224), (3, 96)])
def test_a_finding_carries_the_networks_features(drive, number, length):
    line = wander(np.array([0.0, 2.5]), np.array([0.2, 5.0]), np.random.default_rng(0))
    frame = draw_crack(drive.film.frame(8.5), drive.film.camera, line, 15)
    detector = load_detector(number)
    (found,) = detector.detect(cv2.resize(frame, (800, 450)), detector.threshold).regions
    assert (found.kind, found.features.shape) == ("longitudinal", (length,))
