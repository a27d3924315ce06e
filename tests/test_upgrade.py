"""Layers that version 0.1.0 wrote. `tools/stored_layers.py` had commit 5371528 make them."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from osgeo_utils.samples import validate_gpkg
from pavetrace.core.errors import InputError
from pavetrace.core.town.format import FORMAT_VERSION, check_format
from pavetrace.core.town.record import open_record
from pavetrace.tools.simulator import town
from pavetrace.ui.review_dock import ReviewDock
from qgis.core import QgsProject, QgsVectorLayer
from qgis.PyQt.QtTest import QTest

REVIEWED = [("transverse", "rejected"), ("sealed", "unreviewed"), ("alligator", "confirmed")]


@pytest.fixture
def stored(tmp_path, layers_in, plugin):
    """Far from where they were written, with none of their absolute paths left."""
    shutil.unpack_archive(
        Path(__file__).with_name("stored") / "layers_5371528.zip", tmp_path / "old"
    )
    yield layers_in(tmp_path / "old")
    QgsProject.instance().clear()


@pytest.fixture
def reviewed(stored):
    layer = QgsVectorLayer(str(stored["CRACKS"]))
    kind, status = map(layer.fields().lookupField, ("class", "status"))
    changes = {fid: {kind: row[0], status: row[1]} for fid, row in enumerate(REVIEWED, 1)}
    assert layer.dataProvider().changeAttributeValues(changes)
    return stored


def test_they_rate_plan_and_report_as_before(run, stored, features, tmp_path):
    roads = {"ROADS": stored["CRACKS"].with_name("roads.geojson"), "ROAD_ID_FIELD": "name"}
    again = run(
        "rateroads",
        CRACKS=stored["CRACKS"],
        COVERAGE=stored["COVERAGE"],
        **roads,
        SEGMENTS="memory:",
    )
    for now, then in zip(features(again["SEGMENTS"]), features(stored["SEGMENTS"]), strict=True):
        for name in ("road_id", "from_m", "count", "coverage", "seen_m2", "pci_est"):
            assert now[name] == pytest.approx(then[name], abs=0.11)
    assert run("plan", SEGMENTS=stored["SEGMENTS"], BUDGET=1e6, OUTPUT="memory:")["COST"] > 0
    run("report", **stored, OUTPUT=tmp_path / "r.pdf")
    assert b"/Subtype /Image" in (tmp_path / "r.pdf").read_bytes()


def test_they_are_reviewed_in_the_dock_after_a_move(stored, drive, qgis_iface, features):
    shutil.copy(drive.video, stored["CRACKS"].parent)
    for name, path in stored.items():
        QgsProject.instance().addMapLayer(QgsVectorLayer(str(path), name))
    dock = ReviewDock(qgis_iface)
    dock.cracks.show_frame()
    assert dock.cracks.picture.image.height() == 540
    QTest.keyClicks(dock, "rrr")
    dock.cracks.update_ratings()
    dock.cracks.save()
    dock.deleteLater()
    assert {segment["pci_est"] for segment in features(stored["SEGMENTS"])} == {100}


def test_another_surveys_ratings_are_never_updated_in_their_place(stored, qgis_iface, tmp_path):
    other = shutil.copytree(stored["CRACKS"].parent, tmp_path / "same day, same road")
    for path in (
        stored["CRACKS"],
        stored["COVERAGE"],
        other / "cracks.gpkg",
        other / "segments.gpkg",
    ):
        QgsProject.instance().addMapLayer(
            QgsVectorLayer(str(path), f"{path.parent.name} {path.stem}")
        )
    dock = ReviewDock(qgis_iface)
    dock.choose(QgsProject.instance().mapLayersByName("old cracks")[0])
    with pytest.raises(InputError, match="own coverage and road condition"):
        dock.cracks.update_ratings()
    dock.deleteLater()


def test_their_reviews_outlast_a_rerun(run, reviewed, drive, features):
    run("survey", **drive.inputs, CRACKS=reviewed["CRACKS"])
    assert [(c["class"], c["status"]) for c in features(reviewed["CRACKS"])] == REVIEWED


def test_they_come_into_a_record_with_their_reviews(run, reviewed, drive, table, tmp_path):
    def cracks():
        return [
            (c["class"], c["status"], c["defect_id"]) for c in table(record, "cracks", "chainage_m")
        ]

    record = tmp_path / "town.gpkg"
    layers = {name: reviewed[name] for name in ("CRACKS", "COVERAGE")}
    for _ in range(2):
        run(
            "importlayers",
            RECORD=record,
            **layers,
            ROADS=reviewed["CRACKS"].with_name("roads.geojson"),
        )
    imported = cracks()
    assert [crack[:2] for crack in imported] == REVIEWED
    assert all(
        (tmp_path / c["snapshot"]).parts[-3] == "town_pictures" for c in table(record, "cracks")
    )
    assert [(b["n_sealed"], b["count"]) for b in table(record, "blocks")] == [(1, 2)]

    options = {
        name: value for name, value in drive.inputs.items() if name not in ("VIDEO", "TRACK")
    }
    run("adddrives", RECORD=record, INPUT=drive.video.parent, **options)
    assert cracks() == imported and [b["passes"] for b in table(record, "blocks")] == [1]


def test_a_record_of_version_1_opens_whole_and_takes_new_drives(tmp_path, table):
    """`tools/stored_record.py` made it at commit e268038."""
    shutil.unpack_archive(Path(__file__).with_name("stored") / "record_e268038.zip", tmp_path)
    record = tmp_path / "town.gpkg"
    names = ("cracks", "segments", "blocks", "decisions", "history", "observations")
    before = {name: table(record, name) for name in names}
    with open_record(record) as opened:
        opened.rebuild()
    assert check_format(record) == FORMAT_VERSION
    validate_gpkg.check(str(record))
    for name, rows in before.items():
        for then, now in zip(rows, table(record, name), strict=True):
            assert (then | {"fid": 0}).items() <= (now | {"fid": 0}).items()
    path = town.Path(np.array([[300, 1.7], [0, 1.7]]))
    with open_record(record) as opened:
        opened.add([path.footage(np.array([[50, 0, 4]]), 2, strips=tmp_path)])
    assert len(table(record, "cracks")) == len(before["cracks"]) + 1
    assert len(table(record, "strips")) == 12
