import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pavetrace.core.errors import InputError
from pavetrace.core.geodesy import distances_m
from pavetrace.core.learning.labels import read_labels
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
    qgis_iface.mapCanvas().setDestinationCrs(dock.queue.layer.crs())
    dock.resize(700, 800)
    dock.show()
    yield dock
    dock.close()
    project.clear()


def column(dock, name):
    return [feature[name] for feature in dock.queue.layer.getFeatures()]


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
    segments = list(dock.queue.of_same_survey("SEGMENTS").getFeatures())
    assert {(s["count"], s["pci_est"]) for s in segments} == {(0, 100)}


def test_click_a_road_and_add_a_defect_on_its_frame(dock, drive):
    trip, camera = drive.film.trip, drive.film.camera
    place = PLANE.to_lonlat(trip.xy(np.array([55.0]), 0.8))
    dock._canvas.setExtent(dock.queue.coverage().extent())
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

    run("exportreviewed", CRACKS=surveyed["CRACKS"], OUTPUT=tmp_path / "labels")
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
    changed = dock.queue.crack()
    dock.save()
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
    ours = dock.queue.of_same_survey("SEGMENTS")
    before = pcis(ours), pcis(added["SEGMENTS"])
    dock.choose(added["CRACKS"])
    with pytest.raises(InputError, match="own coverage"):
        dock.update_ratings()
    report = QgsApplication.processingRegistry().algorithmById("pavetrace:report")
    assert starting_values(report, added["CRACKS"]) == {n: layer.id() for n, layer in added.items()}
    QgsProject.instance().addMapLayer(QgsVectorLayer(later["COVERAGE"], "COVERAGE"))
    dock.update_ratings()
    assert (pcis(ours), pcis(added["SEGMENTS"])) == before

    with pytest.raises(QgsProcessingException, match="None of the cracks is from"):
        run(
            "rateroads",
            CRACKS=[surveyed["CRACKS"]],
            COVERAGE=[surveyed["COVERAGE"], later["COVERAGE"]],
            SEGMENTS="memory:",
        )


def test_a_filter_hides_nothing_from_the_rating(dock):
    segments = dock.queue.of_same_survey("SEGMENTS")
    before = [(s["count"], s["pci_est"]) for s in segments.getFeatures()]
    assert dock.queue.layer.setSubsetString("class = 'alligator'")
    assert len(dock.queue.ids) == 1
    QTest.keyClicks(dock, "r")
    dock.update_ratings()
    assert [(s["count"], s["pci_est"]) for s in segments.getFeatures()][:2] == [before[0], (0, 100)]
