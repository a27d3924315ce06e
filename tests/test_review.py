from pathlib import Path

import numpy as np
import pytest
from pavetrace.core.geodesy import distances_m
from pavetrace.core.learning.labels import read_labels
from pavetrace.tools.simulator.trip import PLANE
from pavetrace.ui.review_dock import ReviewDock
from qgis.core import QgsPointXY, QgsProcessingException, QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtTest import QTest


@pytest.fixture
def dock(surveyed, qgis_iface):
    project = QgsProject.instance()
    dock = ReviewDock(qgis_iface)
    for name in ("SEGMENTS", "COVERAGE", "CRACKS"):
        project.addMapLayer(QgsVectorLayer(surveyed[name], name))
    qgis_iface.mapCanvas().setDestinationCrs(dock.cracks.currentLayer().crs())
    dock.resize(700, 800)
    dock.show()
    yield dock
    dock.close()
    project.clear()


def column(dock, name):
    return [feature[name] for feature in dock.cracks.currentLayer().getFeatures()]


def test_one_key_each_and_undo(dock):
    first = dock.queue.crack()
    assert first.confidence == min(column(dock, "confidence"))
    assert dock.picture.image.width() == 960
    QTest.keyClicks(dock, "r5hc")
    assert sorted(column(dock, "status")) == ["confirmed", "rejected", "unreviewed"]
    QTest.keyClick(dock, Qt.Key.Key_Left)
    changed = dock.queue.crack()
    assert (changed.kind, changed.severity, changed.length_m) == ("pothole", "high", None)
    QTest.keyClicks(dock, "zzzz")
    assert dock.queue.crack() == first and set(column(dock, "status")) == {"unreviewed"}


def test_the_queue_follows_a_rerun(dock, run, drive, tmp_path, layers_in):
    dock.order.setCurrentIndex(1)
    dock.reload()
    stale, area_m2 = dock.queue, dock.queue.crack().area_m2
    run("survey", **drive.inputs | layers_in(tmp_path / "results") | {"CAMERA_HEIGHT": 1.8})
    assert dock.queue is not stale and dock.queue.crack().area_m2 > area_m2


def test_worst_first(dock):
    dock.order.setCurrentIndex(1)
    dock.reload()
    assert dock.queue.crack().kind == "alligator"


def test_update_ratings_uses_unsaved_reviews(dock):
    QTest.keyClicks(dock, "rrr")
    dock.update_ratings()
    segments = list(dock.segments.currentLayer().getFeatures())
    assert {(s["count"], s["pci_est"]) for s in segments} == {(0, 100)}


def test_click_a_road_and_add_a_defect_on_its_frame(dock, drive):
    trip, camera = drive.film.trip, drive.film.camera
    place = PLANE.to_lonlat(trip.xy(np.array([55.0]), 0.8))
    dock._canvas.setExtent(dock.coverage.currentLayer().extent())
    dock.show_road(QgsPointXY(*PLANE.to_lonlat(trip.xy(np.array([55.0])))[0]))
    ahead_m = 55 - trip.distance_m(dock.footage.time_s)
    assert 2 < ahead_m < 7
    QTest.keyClicks(dock, "a2")
    area = dock.picture._area()
    corners = camera.to_pixels(np.array([[0.3, ahead_m + 0.1], [1.3, ahead_m - 0.1]]))
    start, end = (QPoint(*map(int, c * area.width() / 960 + (area.x(), area.y()))) for c in corners)
    QTest.mousePress(dock.picture, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseRelease(dock.picture, Qt.MouseButton.LeftButton, pos=end)
    added = dock.queue.crack()
    assert (added.kind, added.status, added.length_m) == (
        "transverse",
        "confirmed",
        pytest.approx(1, abs=0.15),
    )
    assert distances_m(place, np.array([[added.lon, added.lat]]))[0] < 0.7
    assert Path(added.snapshot).is_file()
    dock.save()
    assert len(column(dock, "class")) == 4


def test_scrubbing_shows_neighbouring_frames(dock):
    dock.slider.setValue(-5)
    dock.show_frame()
    assert dock.footage.time_s == pytest.approx(dock.queue.crack().video_s - 0.5)


def test_reviews_survive_a_rerun_and_export_for_training(
    dock, run, surveyed, drive, tmp_path, features
):
    QTest.keyClicks(dock, "r5c")
    dock.save()
    before = sorted(zip(column(dock, "class"), column(dock, "status"), strict=True))
    QgsProject.instance().clear()
    run("survey", **drive.inputs, CRACKS=surveyed["CRACKS"])
    assert sorted((c["class"], c["status"]) for c in features(surveyed["CRACKS"])) == before

    (tmp_path / "other.mp4").write_bytes(drive.video.read_bytes())
    with pytest.raises(QgsProcessingException, match="reviewed cracks from another video"):
        run("survey", **drive.inputs | {"VIDEO": tmp_path / "other.mp4"}, CRACKS=surveyed["CRACKS"])

    run("exportreviewed", CRACKS=surveyed["CRACKS"], OUTPUT=tmp_path / "labels")
    assert sorted([r.kind for r in item.labels] for item in read_labels(tmp_path / "labels")) == [
        [],
        ["pothole"],
    ]
