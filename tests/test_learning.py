import csv
import json
import shutil

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.errors import InputError
from pavetrace.core.learning.labels import read_labels
from pavetrace.core.progress import Progress
from pavetrace.tools.simulator.stills import write_stills
from qgis.core import QgsProcessingException

PICTURE = np.zeros((200, 400, 3), np.uint8)


def as_table(box):
    row = ";".join(map(str, ("D10", "a.PNG", *box)))
    return {"Boxes.csv": f"Labels\nClass;File name;XMIN;YMIN;XMAX;YMAX\n{row}\n"}


def as_voc(box):
    sides = "".join(
        f"<{n}>{v}</{n}>" for n, v in zip(("xmin", "ymin", "xmax", "ymax"), box, strict=True)
    )
    item = f"<object><name>Transverse</name><bndbox>{sides}</bndbox></object>"
    return {"xmls/a.xml": f"<annotation>{item}</annotation>"}


def as_yolo(box):
    x0, y0, x1, y1 = np.divide(box, (400, 200) * 2)
    line = f"1 {(x0 + x1) / 2} {(y0 + y1) / 2} {x1 - x0} {y1 - y0}\n"
    return {"labels/a.txt": line, "data.yaml": "names: [pothole, transverse crack]"}


def as_yolo_polygon(box):
    x0, y0, x1, y1 = np.divide(box, (400, 200) * 2)
    line = f"1 {x0} {y0} {x1} {(y0 + y1) / 2} {(x0 + x1) / 2} {y1}\n"
    return as_yolo(box) | {"labels/a.txt": line, "README.txt": "Exported in June"}


def as_coco(box):
    x0, y0, x1, y1 = box
    document = {
        "images": [{"id": 7, "file_name": "a.png"}, {"id": 8, "file_name": "b.png"}],
        "categories": [{"id": 2, "name": "transverse"}],
        "annotations": [{"image_id": 7, "category_id": 2, "bbox": [x0, y0, x1 - x0, y1 - y0]}],
    }
    return {"annotations/train.json": json.dumps(document), "images/unlisted.png": ""}


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("layout", [as_table, as_voc, as_yolo, as_yolo_polygon, as_coco])
@given(
    st.tuples(st.integers(0, 99), st.integers(0, 99), st.integers(100, 400), st.integers(100, 200))
)
def test_label_layouts_agree(tmp_path_factory, layout, box):
    files = layout(box) | {"images/a.png": "", "images/b.png": ""}
    labelled, sound = read_labels(lay_out(tmp_path_factory.mktemp("labels"), files))
    (region,) = labelled.regions(PICTURE)
    assert (region.kind, region.box, sound.labels) == ("transverse", pytest.approx(box), [])


def boxes(*rows):
    return {"boxes.csv": "\n".join(["image,class,xmin,ymin,xmax,ymax", *rows])}


@pytest.mark.parametrize(
    ("named", "file"),
    [
        ("a.png", "a.jpg"),
        ("caño.jpg", "can\u0303o.jpg"),
        ("a%201", "A 1.JPG"),
        ("C:\\x\\a.jpg", "a.jpg"),
    ],
)
def test_a_label_finds_its_image(tmp_path, named, file):
    files = boxes(f'{named},pothole,300,10,"1,200",20') | {file: ""}
    (item,) = read_labels(lay_out(tmp_path, files))
    assert item.labels[0].box == pytest.approx((300, 10, 1200, 20))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (boxes("a.jpg,pothole,1,1,9,9", "c.jpg,pothole,1,1,9,9"), "match no image: c.jpg"),
        ({"a.txt": "", "c.txt": "0 .5 .5 .1 .1", "classes.txt": "pothole"}, "no image: c.txt"),
        (boxes('a.jpg,pothole,1,1,"1,200",9'), "could be thousands or a decimal"),
        (boxes("c.jpg,pothole,1,1,9,9") | {"x/c.jpg": "", "y/c.jpg": ""}, "several folders"),
    ],
)
def test_unclear_labels_are_refused(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        read_labels(lay_out(tmp_path, files | {"a.jpg": "", "b.jpg": ""}))


@pytest.mark.parametrize(
    "labels",
    [
        boxes("train/a.jpg,pothole,1,1,9,9"),
        {"labels/train/a.txt": "0 .5 .5 .1 .1", "classes.txt": "pothole"},
    ],
)
def test_a_folder_that_nobody_labelled_is_not_sound_road(tmp_path, labels):
    images, warnings = ["none/c.jpg", "train/a.jpg", "train/b.jpg", "test/a.jpg"], []
    lay_out(tmp_path, labels | dict.fromkeys(images, ""))
    items = read_labels(tmp_path, progress=Progress(warn=warnings.append))
    found = [(item.path.relative_to(tmp_path).as_posix(), len(item.labels)) for item in items]
    assert found == list(zip(images, (0, 1, 0), strict=False)) and "left out: test." in warnings[0]


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    return [
        write_stills(tmp_path_factory.mktemp("stills"), each, seed)
        for each, seed in ((20, 5), (5, 6))
    ]


@pytest.mark.parametrize("method", [0, 1])
def test_a_trained_model_works_and_evaluate_notices_its_own_images(
    run, log, stills, tmp_path, method
):
    model, page = tmp_path / "model.npz", tmp_path / "page.html"
    run("train", INPUT=stills[0], METHOD=method, OUTPUT=model)
    assert run("evaluate", INPUT=stills[1], MODEL=model, OUTPUT=page)["MEAN_RECALL"] >= 0.6
    assert not log.warnings and "Confusion matrix" in page.read_text()
    run("evaluate", INPUT=stills[0], MODEL=model, OUTPUT=page)
    assert "trained on 100 of these 100" in log.warnings[0]
    assert log.warnings[0] in page.read_text()


def test_training_with_one_class_only_is_refused(run, stills, tmp_path):
    shutil.copytree(stills[1] / "block", tmp_path / "images/block")
    with pytest.raises(QgsProcessingException, match="too few examples"):
        run("train", INPUT=tmp_path / "images", OUTPUT=tmp_path / "model.npz")


def test_detectimages_gives_boxes_in_the_images_own_pixels(run, log, stills, tmp_path):
    picture = cv2.resize(cv2.imread(str(stills[1] / "none/none_0.jpg")), (1344, 896))
    crack = np.column_stack(
        [1000 + np.random.default_rng(0).normal(0, 5, 40), np.linspace(50, 850, 40)]
    )
    cv2.polylines(picture, [crack.astype(np.int32)], False, (40, 40, 40), 5)
    cv2.imencode(".jpg", picture)[1].tofile(tmp_path / "трещина 1.JPG")
    (tmp_path / "broken.png").write_bytes(b"not a picture")
    run("detectimages", INPUT=tmp_path, OUTPUT=tmp_path / "boxes.csv")
    (row,) = csv.DictReader((tmp_path / "boxes.csv").read_text("utf-8-sig").splitlines())
    assert list(row) == ["image", "class", "confidence", "xmin", "ymin", "xmax", "ymax"]
    assert (row["image"], row["class"]) == ("трещина 1.JPG", "longitudinal")
    assert 940 < float(row["xmin"]) < 1000 < float(row["xmax"]) < 1060
    assert "broken.png" in log.warnings[0]
