"""The record through its algorithms, its layers and the dock."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from pavetrace.core.town.record import open_record
from pavetrace.tools.simulator import town
from pavetrace.tools.simulator.trip import PLANE
from pavetrace.ui.menu import starting_values
from pavetrace.ui.records import EditWatcher, show_record
from pavetrace.ui.review_dock import ReviewDock
from qgis.core import (
    QgsApplication,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsProject,
    QgsVectorLayer,
    QgsVectorLayerUtils,
)
from qgis.PyQt.QtCore import QMetaObject, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QLineEdit


def options(drive):
    return {name: value for name, value in drive.inputs.items() if name not in ("VIDEO", "TRACK")}


@pytest.fixture(scope="module")
def made(qgis_process, drive, tmp_path_factory):
    """A town's folder, with its roads, a day's footage and the record that qgis_process made."""
    folder = tmp_path_factory.mktemp("town")
    shutil.copytree(drive.video.parent, folder / "monday")
    trip = drive.film.trip
    lines = {
        "Mill Lane": trip.xy(np.linspace(0, 100, 21), -1.8),
        "Hill Road": trip.xy(np.full(2, 55.0), np.array([-1.8, -60])),
    }
    roads = [
        {
            "type": "Feature",
            "properties": {"name": name, "traffic": 900, "condition": "old"},
            "geometry": {"type": "LineString", "coordinates": PLANE.to_lonlat(line).tolist()},
        }
        for name, line in lines.items()
    ]
    (folder / "roads.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": roads})
    )
    results = qgis_process.run(
        "adddrives",
        RECORD=folder / "town.gpkg",
        INPUT=folder / "monday",
        ROADS=folder / "roads.geojson",
        ROAD_ID_FIELD="name",
        **options(drive),
    )
    assert (results["RECORD"], results["CLIPS_SURVEYED"]) == (str(folder / "town.gpkg"), 1)
    return folder


@pytest.fixture
def gpkg(made, tmp_path, plugin):
    """Moved elsewhere, as all the tests' are."""
    yield shutil.copytree(made, tmp_path / "mi pueblo #2") / "town.gpkg"
    QgsProject.instance().clear()


def layer(gpkg, name):
    return QgsVectorLayer(f"{gpkg}|layername={name}", name)


@pytest.fixture
def dock(gpkg, qgis_iface):
    show_record(gpkg)
    dock = ReviewDock(qgis_iface)
    dock.pages.setCurrentWidget(dock.cracks)
    qgis_iface.mapCanvas().setDestinationCrs(dock.cracks.queue.layer.crs())
    dock.resize(700, 800)
    dock.show()
    yield dock
    dock.close()
    dock.deleteLater()


def test_the_layers_are_styled_and_their_paths_relative(gpkg, features):
    for name in ("cracks", "coverage", "segments", "blocks"):
        assert layer(gpkg, name).renderer().type() == "categorizedSymbol"
    blocks = layer(gpkg, "blocks")
    assert blocks.attributeDisplayName(blocks.fields().lookupField("from_street")) == "From street"
    assert [
        (b["block_id"], b["count"], b["traffic"], b["road_condition"]) for b in features(blocks)
    ] == [
        ("Mill Lane/1", 2, 900, "old"),
        ("Mill Lane/2", 1, 900, "old"),
        ("Hill Road/1", 0, 900, "old"),
    ]
    for crack in features(layer(gpkg, "cracks")):
        assert crack["video"] == "monday/drive.mp4" and not Path(crack["snapshot"]).is_absolute()
        assert (gpkg.parent / crack["snapshot"]).is_file()
    assert {
        path.name for path in gpkg.parent.iterdir() if not path.name.startswith("town.gpkg")
    } == {
        "monday",
        "roads.geojson",
        "town_pictures",
    }
    assert len(list((gpkg.parent / "town_pictures").rglob("*.jpg"))) == 3


def test_a_clip_is_never_added_twice_but_can_be_surveyed_again_or_removed(
    run, log, gpkg, drive, table
):
    folder = gpkg.parent / "monday"
    (folder / "drive.mp4").rename(folder / "renamed.mp4")
    shutil.copy(folder / "renamed.mp4", folder / "z copy.mp4")
    before = table(gpkg, "cracks")
    with open_record(gpkg) as opened:
        opened.decide(before[0]["defect_id"], status="rejected")
    higher = options(drive) | {"CAMERA_HEIGHT": 1.6, "RECORD": gpkg, "INPUT": folder}
    results = run("adddrives", **higher)
    assert (results["CLIPS_SURVEYED"], results["CLIPS_REUSED"]) == (
        0,
        1,
    ) and "RESURVEY" in log.warnings[0]
    assert {crack["video"] for crack in table(gpkg, "cracks")} == {"monday/renamed.mp4"}

    assert run("adddrives", **higher, RESURVEY=True)["CLIPS_SURVEYED"] == 1
    after = table(gpkg, "cracks")
    assert [c["defect_id"] for c in after] == [c["defect_id"] for c in before]
    assert after[0]["status"] == "rejected" and len(table(gpkg, "drives")) == 1
    assert sum(c["area_m2"] or 0 for c in after) > sum(c["area_m2"] or 0 for c in before)

    run("removedrives", RECORD=gpkg, DRIVES="renamed.mp4")
    (kept,) = table(gpkg, "cracks")
    assert [path.name for path in gpkg.parent.rglob("*.jpg")] == [Path(kept["snapshot"]).name]
    assert {block["condition"] for block in table(gpkg, "blocks")} == {"unsurveyed"}


def test_bad_input_is_named_and_changes_nothing(run, gpkg, drive, surveyed, tmp_path):
    roads, before = gpkg.with_name("roads.geojson"), gpkg.read_bytes()
    good = {"RECORD": gpkg, "INPUT": gpkg.with_name("monday"), **options(drive)}
    for message, name, parameters in [
        ("not a PaveTrace record", "adddrives", good | {"RECORD": surveyed["CRACKS"]}),
        (
            "must hold from 1",
            "adddrives",
            good | {"RECORD": tmp_path / "new.gpkg", "INPUT": tmp_path / "results"},
        ),
        ("does not hold road widths", "adddrives", good | {"ROADS": roads, "WIDTH_FIELD": "name"}),
        (
            "known as asphalt",
            "updaterecord",
            {"RECORD": gpkg, "ROADS": roads, "SURFACE_FIELD": "name"},
        ),
        ("record itself", "adddrives", good | {"ROADS": f"{gpkg}|layername=blocks"}),
        ("does not exist", "updaterecord", {"RECORD": tmp_path / "gone.gpkg"}),
        ("never overwritten", "newrecord", {"RECORD": gpkg}),
        ("not a temporary one", "newrecord", {"RECORD": "TEMPORARY_OUTPUT"}),
        ("holds other layers", "survey", drive.inputs | {"CRACKS": gpkg}),
        (
            "is a record",
            "survey",
            drive.inputs | {"CRACKS": f"ogr:dbname='{gpkg}' table=\"cracks\" (geom)"},
        ),
    ]:
        with pytest.raises(QgsProcessingException, match=message) as refusal:
            run(name, **parameters)
        assert "Traceback" not in str(refusal.value)
    assert gpkg.read_bytes() == before and not list(tmp_path.glob("new*"))


def test_edits_saved_in_qgis_rate_the_block_at_once(gpkg, qgis_iface, table):
    watcher = EditWatcher(qgis_iface)
    cracks = QgsProject.instance().addMapLayer(layer(gpkg, "cracks"))
    place = PLANE.to_lonlat(np.array([[20.0, 8.0]]))[0]
    point = QgsGeometry.fromPointXY(QgsPointXY(*place))
    cracks.startEditing()
    for feature in cracks.getFeatures():
        cracks.changeAttributeValue(feature.id(), cracks.fields().lookupField("status"), "repaired")
    values = {
        cracks.fields().lookupField("class"): "rutting",
        cracks.fields().lookupField("area_m2"): 40,
    }
    cracks.addFeature(QgsVectorLayerUtils.createFeature(cracks, point, values))
    assert cracks.commitChanges()
    QTest.qWait(50)
    first, second, _ = table(gpkg, "blocks")
    assert (first["count"], first["n_other"], second["pci_est"]) == (1, 1, 100) and first[
        "pci_est"
    ] < 70
    assert sorted(c["road_id"] for c in cracks.getFeatures()) == ["Mill Lane"] * 4
    watcher.deleteLater()


def test_a_plan_takes_in_edits_made_in_the_field(run, gpkg, features, tmp_path):
    blocks = layer(gpkg, "blocks")
    pci_set = blocks.fields().lookupField("pci_set")
    blocks.dataProvider().changeAttributeValues({2: {pci_set: 60}, 3: {pci_set: 20}})
    planned = run("plan", SEGMENTS=gpkg, BUDGET=1e6, WEIGHT_FIELD="traffic", OUTPUT="memory:")[
        "OUTPUT"
    ]
    assert {b["block_id"]: b["treatment"] for b in features(planned)}[
        "Hill Road/1"
    ] == "reconstruction"
    whole = dict.fromkeys(("SEGMENTS", "CRACKS", "COVERAGE"), gpkg)
    run("report", **whole, PLAN=planned, OUTPUT=tmp_path / "r.pdf")
    assert b"/Subtype /Image" in (tmp_path / "r.pdf").read_bytes()


def answer(respond):
    """Deals with the next dialog that opens."""
    QTimer.singleShot(0, lambda: respond(QApplication.activeModalWidget()))


def test_the_dock_saves_each_decision_and_undoes_it(dock, gpkg, table):
    def state():
        return [(c["status"], c["class"], c["area_m2"]) for c in table(gpkg, "cracks")], [
            b["pci_est"] for b in table(gpkg, "blocks")
        ]

    before = state()
    assert dock.cracks.picture.image.width() == 960 and dock.cracks.block.text().startswith(
        "Mill Lane (Hill Road): PCI"
    )
    QTest.keyClicks(dock, "rp9c")
    assert sorted(c["status"] for c in table(gpkg, "cracks")) == [
        "confirmed",
        "rejected",
        "repaired",
    ]
    assert sum(b["count"] for b in table(gpkg, "blocks")) == 1
    QTest.keyClicks(dock, "zzzz")
    assert state() == before and not table(gpkg, "decisions")

    answer(lambda dialog: (dialog.pci.setValue(42), dialog.note.setText("rutted"), dialog.accept()))
    QTest.keyClicks(dock, "b")
    assert "PCI 42" in dock.cracks.block.text() and "rutted" in [
        b["note"] for b in table(gpkg, "blocks")
    ]


def test_a_filter_chooses_what_is_reviewed_and_not_what_is_rated(dock, gpkg, table):
    before = table(gpkg, "blocks")[0]["pci_est"]
    dock.cracks.queue.layer.setSubsetString("class = 'alligator' AND status = 'unreviewed'")
    QTest.keyClicks(dock, "r")
    assert [b["pci_est"] for b in table(gpkg, "blocks")[:2]] == [before, 100]
    values = starting_values(
        QgsApplication.processingRegistry().algorithmById("pavetrace:report"), None
    )
    assert values["CRACKS"] == f"{gpkg}|layername=cracks"


def test_the_dock_asks_once_where_a_missing_video_is(dock, gpkg, made, table, tmp_path, qgis_iface):
    dock.cracks.show_frame()
    with open_record(gpkg) as opened:  # so that the copy is not found by way of the original
        opened.relocate({dock.cracks.footage.clip: gpkg.parent / "monday/drive.mp4"})
    elsewhere = (gpkg.parent / "monday/drive.mp4").rename(tmp_path / "card 7.mp4")
    (gpkg.parent / "monday/drive.mp4").write_bytes(b"another year's")

    def point_out(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(elsewhere))
        QMetaObject.invokeMethod(dialog, "accept")

    answer(point_out)
    dock.cracks.start_adding()
    dock.cracks.add_defect([400, 400, 500, 450])
    assert (
        len(table(gpkg, "cracks")) == 4
        and (gpkg.parent / table(gpkg, "cracks")[-1]["snapshot"]).is_file()
    )
    dock.reload()
    dock.cracks.show_frame()
    assert {c["video"] for c in table(gpkg, "cracks")} == {"../card 7.mp4"}


@pytest.fixture
def streets(tmp_path, plugin):
    path = tmp_path / "streets.gpkg"
    with open_record(path, create=True) as opened:
        opened.set_roads(
            [town.Road(town.line([[0, y], [90, y]]), f"00{y}") for y in range(100, 600, 100)]
        )
    return path


def test_a_consultants_table_joins_the_history(run, log, streets, table, tmp_path):
    sheet = tmp_path / "2023.csv"
    sheet.write_text(
        "PCI survey\n\nSection;PCI 2023\n100;71,5\n00200/1;40\n300;N/A\n999;50\nTotal;161,5\n",
        "utf-16",
    )
    given = {"RECORD": streets, "INPUT": sheet, "ID_FIELD": "Section", "PCI_FIELD": "PCI 2023"}
    assert run("importratings", **given, DATE="15.06.2023")["BLOCKS_RATED"] == 2
    assert "999, Total" in log.warnings[0]
    assert [
        (b["pci_est"], b["condition"], b["surveyed"]) for b in table(streets, "blocks")[:3]
    ] == [
        (71.5, "good", "2023-06-15"),
        (40, "poor", "2023-06-15"),
        (None, "unsurveyed", None),
    ]
    run("importratings", **given, DATE="2023-06-15")
    assert len(table(streets, "history")) == 2


@pytest.mark.parametrize(
    ("rows", "date", "message"),
    [
        ("100,50", "03/04/2023", "not a clear date"),
        ("100,150", "2023", "Line 2: 150 is not a PCI"),
        ("100,", "2023", "has no ratings"),
        ("100,good", "2023", "Line 2.*not a number"),
        ("100,50\n100,60", "2023", "different ratings for 100"),
        ("Mill Lane,50", "2023", "Check the id field"),
        ("100,5\n200,7\n300,9\n400,3", "2023", "No rating is above 10"),
    ],
)
def test_a_doubtful_table_is_refused(run, streets, table, tmp_path, rows, date, message):
    (tmp_path / "a.csv").write_text(f"id,pci\n{rows}\n")
    with pytest.raises(QgsProcessingException, match=message):
        run(
            "importratings",
            RECORD=streets,
            INPUT=tmp_path / "a.csv",
            ID_FIELD="id",
            PCI_FIELD="pci",
            DATE=date,
        )
    assert not table(streets, "history")
