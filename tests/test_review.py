import shutil
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.defect_classes import BY_LENGTH, CLASSES, KINDS
from pavetrace.core.defects.decisions import reclassified
from pavetrace.core.errors import InputError
from pavetrace.core.geodesy import distances_m
from pavetrace.core.learning.labels import read_labels
from pavetrace.core.records import Crack
from pavetrace.core.scanning.snapshots import read_picture
from pavetrace.core.times import iso
from pavetrace.tools.simulator.surface import Defect
from pavetrace.tools.simulator.trip import PLANE, START_S, write_gpx
from pavetrace.ui.menu import starting_values
from pavetrace.ui.review_dock import ReviewDock
from qgis.core import QgsApplication, QgsPointXY, QgsProcessingException, QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtTest import QTest

YEAR_S = 365 * 86_400


@pytest.fixture
def dock(surveyed, qgis_iface):
    project = QgsProject.instance()
    dock = ReviewDock(qgis_iface)
    for name in ("SEGMENTS", "COVERAGE", "CRACKS"):
        project.addMapLayer(QgsVectorLayer(surveyed[name], name))
    qgis_iface.mapCanvas().setDestinationCrs(dock.cracks.queue.layer.crs())
    dock.resize(1300, 600)
    dock.show()
    yield dock
    dock.close()
    project.clear()


def column(dock, name):
    return [feature[name] for feature in dock.cracks.queue.layer.getFeatures()]


def test_one_key_each_and_undo(dock):
    first = dock.cracks.queue.crack()
    assert first.confidence == min(column(dock, "confidence"))
    assert dock.cracks.picture.image.width() == 960
    QTest.keyClicks(dock, "r5hc")
    assert sorted(column(dock, "status")) == ["confirmed", "rejected", "unreviewed"]
    QTest.keyClick(dock, Qt.Key.Key_Left)
    changed = dock.cracks.queue.crack()
    assert (changed.kind, changed.severity, changed.length_m) == ("pothole", "high", None)
    QTest.keyClicks(dock, "zzzz")
    assert dock.cracks.queue.crack() == first and set(column(dock, "status")) == {"unreviewed"}


def test_the_queue_follows_a_rerun(dock, run, drive, tmp_path, layers_in):
    dock.cracks.order.setCurrentIndex(1)
    dock.reload()
    stale, area_m2 = dock.cracks.queue, dock.cracks.queue.crack().area_m2
    run("survey", **drive.inputs | layers_in(tmp_path / "results") | {"CAMERA_HEIGHT": 1.8})
    assert dock.cracks.queue is not stale and dock.cracks.queue.crack().area_m2 > area_m2


def test_worst_first(dock):
    dock.cracks.order.setCurrentIndex(1)
    dock.reload()
    assert dock.cracks.queue.crack().kind == "alligator"


def test_update_ratings_uses_unsaved_reviews(dock):
    QTest.keyClicks(dock, "rrr")
    dock.cracks.update_ratings()
    segments = list(dock.cracks.queue.of_same_survey("SEGMENTS").getFeatures())
    assert {(s["count"], s["pci_est"]) for s in segments} == {(0, 100)}


def test_click_a_road_and_add_a_defect_on_its_frame(dock, drive):
    trip, camera = drive.film.trip, drive.film.camera
    place = PLANE.to_lonlat(trip.xy(np.array([55.0]), 0.8))
    dock.cracks.canvas.setExtent(dock.cracks.queue.coverage().extent())
    dock.cracks.show_road(QgsPointXY(*PLANE.to_lonlat(trip.xy(np.array([55.0])))[0]))
    ahead_m = 55 - trip.distance_m(dock.cracks.footage.time_s)
    assert 2 < ahead_m < 7
    severities = column(dock, "severity")
    dock.cracks.show_crack()
    QTest.keyClicks(dock, "ah")
    QTest.keyClick(dock, Qt.Key.Key_Escape)
    assert column(dock, "severity") == severities
    dock.cracks.show_road(QgsPointXY(*PLANE.to_lonlat(trip.xy(np.array([55.0])))[0]))
    QTest.keyClicks(dock, "a2l")
    area = dock.cracks.picture._area()
    corners = camera.to_pixels(np.array([[0.3, ahead_m + 0.1], [1.3, ahead_m - 0.1]]))
    start, end = (QPoint(*map(int, c * area.width() / 960 + (area.x(), area.y()))) for c in corners)
    QTest.mousePress(dock.cracks.picture, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseRelease(dock.cracks.picture, Qt.MouseButton.LeftButton, pos=end)
    added = dock.cracks.queue.crack()
    assert (added.kind, added.status, added.length_m) == (
        "transverse",
        "confirmed",
        pytest.approx(1, abs=0.15),
    )
    assert distances_m(place, np.array([[added.lon, added.lat]]))[0] < 0.7
    assert Path(added.snapshot).is_file()
    assert (added.severity, added.side) == ("low", "right") and added.road_id
    near = min(dock.cracks.queue.layer.getFeatures(), key=lambda c: abs(c["chainage_m"] - 42))
    assert added.chainage_m - near["chainage_m"] == pytest.approx(55 - 42, abs=1)
    dock.cracks.save()
    assert column(dock, "severity") == [*severities, "low"]
    assert dock.cracks.queue.crack().snapshot == added.snapshot


def test_adding_leaves_the_crack_before_alone(dock):
    before = dock.cracks.queue.crack()
    QTest.keyClicks(dock, "a5h")
    assert dock.cracks.picture.drawing and dock.cracks.queue.crack() == before
    dock.cracks.add_defect([400, 400, 500, 450])
    added = dock.cracks.queue.crack()
    assert (added.kind, added.severity) == ("pothole", "high")
    QTest.keyClicks(dock, "21")
    QTest.keyClicks(dock, "5")
    assert dock.cracks.queue.crack() == added


def test_saving_keeps_the_place_and_the_order(dock):
    QTest.keyClicks(dock, "cr")
    ids, shown = list(dock.cracks.queue.ids), dock.cracks.queue.crack()
    dock.cracks.save()
    assert (dock.cracks.queue.ids, dock.cracks.queue.crack()) == (ids, shown)
    assert dock.cracks.caption.text().startswith("3 / 3")


def test_an_outvoted_crack_counts_once_it_is_confirmed(dock):
    dock.cracks.queue.change({"count": 0})
    QTest.keyClicks(dock, "c")
    assert column(dock, "count") == [1, 1, 1]


def test_a_change_of_class_and_back_keeps_the_size_and_the_photo_follows(dock):
    def colours(crack):
        photo = read_picture(Path(crack.snapshot)).astype(int)
        marks = [bytes.fromhex(CLASSES[kind].colour[1:])[::-1] for kind in ("alligator", "sealed")]
        return [(np.abs(photo - list(mark)).max(axis=2) < 30).sum() for mark in marks]

    dock.cracks.order.setCurrentIndex(1)
    dock.reload()
    dock.cracks.queue.change({"area_m2": 5.9})
    found = dock.cracks.queue.crack()
    QTest.keyClicks(dock, "7")
    sealed = dock.cracks.queue.crack()
    assert colours(found)[0] > 1000 and colours(sealed)[0] < 20 and colours(sealed)[1] > 1000
    QTest.keyClicks(dock, "13")
    assert dock.cracks.queue.crack() == found


@given(st.integers(1, 99_999), st.sampled_from(KINDS), st.lists(st.sampled_from(KINDS)))
def test_any_round_of_classes_keeps_the_size(thousandths, kind, others):
    size = (
        {"length_m": thousandths // 10 / 100 + 0.01}
        if kind in BY_LENGTH
        else {"area_m2": thousandths / 1000}
    )
    found = Crack(lon=0, lat=0, kind=kind, found_class=kind, **size)
    back = reduce(reclassified, [*others, kind], found)
    assert (back.length_m or 0, back.area_m2 or 0) == pytest.approx(
        (found.length_m or 0, found.area_m2 or 0)
    )


def test_scrubbing_shows_neighbouring_frames(dock):
    dock.cracks.slider.setValue(-5)
    dock.cracks.show_frame()
    assert dock.cracks.footage.time_s == pytest.approx(dock.cracks.queue.crack().video_s - 0.5)


def test_reviews_survive_a_rerun_and_export_for_training(
    dock, run, surveyed, drive, tmp_path, features
):
    QTest.keyClicks(dock, "r5c")
    dock.cracks.save()
    before = sorted(zip(column(dock, "class"), column(dock, "status"), strict=True))
    QgsProject.instance().clear()
    run("survey", **drive.inputs, CRACKS=surveyed["CRACKS"])
    assert sorted((c["class"], c["status"]) for c in features(surveyed["CRACKS"])) == before

    run(
        "exportreviewed",
        CRACKS=surveyed["CRACKS"],
        COVERAGE=surveyed["COVERAGE"],
        OUTPUT=tmp_path / "labels",
    )
    assert sorted([r.kind for r in item.labels] for item in read_labels(tmp_path / "labels")) == [
        [],
        ["pothole"],
    ]


@pytest.fixture
def next_year(drive, tmp_path):
    """The same street under the same file name, with one defect more."""
    folder = tmp_path / "2027"
    folder.mkdir()
    film = replace(
        drive.film, defects=[*drive.film.defects, Defect("transverse", 30, 0, 2.4, 0.1, 20)]
    )
    time_s, lonlat = film.trip.fixes()
    return drive.inputs | {
        "VIDEO": film.write(folder / "drive.mp4", 10),
        "TRACK": write_gpx(folder / "track.gpx", time_s + YEAR_S, lonlat),
        "VIDEO_START": iso(START_S + YEAR_S),
    }


def test_clips_are_told_apart_by_content_not_by_name(
    dock, run, surveyed, drive, next_year, tmp_path, features
):
    QTest.keyClicks(dock, "5h")  # neither is confirmed
    changed = dock.cracks.queue.crack()
    dock.cracks.save()
    QgsProject.instance().clear()
    with pytest.raises(QgsProcessingException, match="reviewed cracks from another video"):
        run("survey", **next_year, CRACKS=surveyed["CRACKS"])
    renamed = shutil.copy(drive.video, tmp_path / "Mill Lane.mp4")
    run(
        "survey",
        **drive.inputs | {"VIDEO": renamed, "CAMERA_HEIGHT": 1.6},
        CRACKS=surveyed["CRACKS"],
    )
    cracks = {c["defect_id"]: (c["class"], c["severity"]) for c in features(surveyed["CRACKS"])}
    assert len(cracks) == 3 and cracks[changed.defect_id] == ("pothole", "high")


def test_two_open_surveys_are_never_mixed(
    dock, run, surveyed, next_year, tmp_path, layers_in, plugin
):
    def pcis(layer):
        return [segment["pci_est"] for segment in layer.getFeatures()]

    later = run("survey", **next_year, **layers_in(tmp_path / "later"))
    added = {
        n: QgsProject.instance().addMapLayer(QgsVectorLayer(later[n], n))
        for n in ("SEGMENTS", "CRACKS")
    }
    ours = dock.cracks.queue.of_same_survey("SEGMENTS")
    before = pcis(ours), pcis(added["SEGMENTS"])
    dock.choose(added["CRACKS"])
    with pytest.raises(InputError, match="own coverage"):
        dock.cracks.update_ratings()
    report = QgsApplication.processingRegistry().algorithmById("pavetrace:report")
    assert starting_values(report, added["CRACKS"]) == {n: layer.id() for n, layer in added.items()}
    QgsProject.instance().addMapLayer(QgsVectorLayer(later["COVERAGE"], "COVERAGE"))
    dock.cracks.update_ratings()
    assert (pcis(ours), pcis(added["SEGMENTS"])) == before

    with pytest.raises(QgsProcessingException, match="None of the cracks is from"):
        run(
            "rateroads",
            CRACKS=[surveyed["CRACKS"]],
            COVERAGE=[surveyed["COVERAGE"], later["COVERAGE"]],
            SEGMENTS="memory:",
        )


def test_a_filter_hides_nothing_from_the_rating(dock):
    segments = dock.cracks.queue.of_same_survey("SEGMENTS")
    before = [(s["count"], s["pci_est"]) for s in segments.getFeatures()]
    assert dock.cracks.queue.layer.setSubsetString("class = 'alligator'")
    assert len(dock.cracks.queue.ids) == 1
    QTest.keyClicks(dock, "r")
    dock.cracks.update_ratings()
    assert [(s["count"], s["pci_est"]) for s in segments.getFeatures()][:2] == [before[0], (0, 100)]
