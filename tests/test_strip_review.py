"""The strip review, on simulated records with no video."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import shapely
from pavetrace.core.errors import InputError
from pavetrace.core.mosaic.strips import to_webp
from pavetrace.core.planning.treatments import read_treatments
from pavetrace.core.records import Road
from pavetrace.core.reviewing import queue, rescoring
from pavetrace.core.reviewing.queue import Filter
from pavetrace.core.reviewing.screen import OVERLAP_PX, read_screen
from pavetrace.core.reviewing.session import Session
from pavetrace.core.reviewing.years import other_year
from pavetrace.core.town.record import open_record
from pavetrace.tools.simulator import town
from pavetrace.tools.simulator.trip import PLANE
from pavetrace.ui.records import show_record
from pavetrace.ui.review_dock import ReviewDock
from qgis.core import QgsPointXY, QgsProject
from qgis.PyQt.QtCore import QEvent, QPointF, Qt, QTimer
from qgis.PyQt.QtGui import QKeyEvent, QMouseEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication

LANE = town.Path(np.array([[0, -1.8], [200, -1.8]]))
BACK = town.Path(np.array([[200, 1.8], [0, 1.8]]))
ROADS = [
    Road(town.line([[0, 0], [100, 0]]), "a", street="Mill Lane"),
    Road(town.line([[100, 0], [200, 0]]), "b", street="O'Neil <b>Road"),
]
#: Distance, offset and class: longitudinal, transverse, alligator, block or pothole.
DEFECTS = np.array([[8, -1, 0], [18, 0, 1], [40, 1, 4], [62, 0.5, 1], [112, 0, 2], [160, 1, 1]])


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    return tmp_path_factory.mktemp("strips")


def add(record, *clips):
    with open_record(record, create=True) as opened:
        opened.set_roads(ROADS)
        opened.add(clips)
    return record


@pytest.fixture
def gpkg(tmp_path, pictures):
    return add(tmp_path / "town" / "town.gpkg", LANE.footage(DEFECTS, 0, pictures))


def started(record, **filters):
    session = Session(record)
    session.choose(Filter(**filters))
    return session


def accept_all(session):
    count = 0
    while session.screen:
        session.accept()
        count += 1
    return count


def shares(table, record):
    return [block["reviewed"] for block in table(record, "blocks")]


def test_progress_outlasts_a_move_a_resurvey_and_a_rebuild(gpkg, pictures, table, tmp_path):
    session = started(gpkg)
    assert len(session.numbers) == 8 and shares(table, gpkg) == [0, 0]
    for _ in range(3):
        session.accept()
    assert shares(table, gpkg) == [0.75, 0]
    assert [c["status"] for c in table(gpkg, "cracks")] == ["confirmed"] * 4 + ["unreviewed"] * 2

    moved = shutil.move(gpkg.parent, tmp_path / "mi pueblo #2") / "town.gpkg"
    again = LANE.footage(DEFECTS, 0, pictures)
    # Cut anew, 10 m later, so that the third strip is only partly reviewed.
    again.strips = [
        replace(
            strip,
            line=shapely.transform(
                strip.line, lambda at: PLANE.to_lonlat(PLANE.to_metres(at) + (10, 0))
            ),
            video_s=strip.video_s + 1,
            video_end_s=strip.video_end_s + 1,
        )
        for strip in again.strips[:-1]
    ]
    add(moved, again)
    assert started(moved).screen.strip.video_s == 6 and shares(table, moved) == [0.5, 0]
    with open_record(moved) as opened:
        opened.rebuild()
    assert len(started(moved).numbers) == 5


def test_a_lane_is_reviewed_once_however_often_it_was_driven(gpkg, pictures, table):
    extra = np.vstack([DEFECTS, [[137, -1.2, 4]]])
    add(gpkg, LANE.footage(extra, 1, pictures), LANE.footage(DEFECTS, 2, pictures))
    add(gpkg, BACK.footage(DEFECTS[:1], 3, pictures))
    with open_record(gpkg) as opened:
        opened.decide(
            next(
                c["defect_id"]
                for c in table(gpkg, "cracks")
                if c["passes"] == 1 and c["class"] == "pothole"
            ),
            note="x",
        )
    session = started(gpkg)
    assert len(session.numbers) == 16
    session.move(5)
    (borrowed,) = session.screen.marks
    assert borrowed.another_pass and session.screen.strip.clip_id == "clip0002"
    assert borrowed.shape.centroid.coords[0] == pytest.approx((250 - 120, 2500 - 1200), abs=15)
    assert accept_all(session) == 16 and shares(table, gpkg) == [1, 1]
    assert {c["status"] for c in table(gpkg, "cracks")} == {"confirmed"}


def test_gps_error_neither_repeats_the_work_nor_loses_a_finding(tmp_path, pictures, table):
    defects = LANE.defects(25, np.random.default_rng(1))
    passes = (LANE.footage(defects, n, pictures, noise_m=1, missed=0.3) for n in range(3))
    record = add(tmp_path / "town.gpkg", *passes)
    assert accept_all(started(record)) <= 10
    assert not [c for c in table(record, "cracks") if c["count"] and c["status"] == "unreviewed"]


def test_a_later_pass_reopens_only_where_it_found_something_and_a_new_year_all(
    gpkg, pictures, table
):
    accept_all(started(gpkg))
    add(gpkg, LANE.footage(np.vstack([DEFECTS, [[137, -1.2, 4]]]), 1, pictures))
    assert shares(table, gpkg) == [1, 0.75] and accept_all(started(gpkg)) == 1
    add(gpkg, LANE.footage(DEFECTS, 2, pictures, days_later=365))
    assert shares(table, gpkg) == [0, 0] and len(started(gpkg).numbers) == 8


def test_filters_confirm_only_what_they_show(gpkg, table):
    assert len(started(gpkg, street=ROADS[1].street).numbers) == 4
    assert not started(gpkg, confidence_below=0.5).numbers
    assert accept_all(started(gpkg, kind="transverse")) == 3
    confirmed = {c["class"] for c in table(gpkg, "cracks") if c["status"] == "confirmed"}
    assert confirmed == {"transverse"} and shares(table, gpkg) == [0, 0]


def test_the_block_that_may_change_comes_first(tmp_path, pictures, table):
    holes = np.array([[m, 0, 4] for m in (110, 135)])
    record = add(tmp_path / "town.gpkg", LANE.footage(holes, 0, pictures))
    assert 55 < table(record, "blocks")[1]["pci_est"] < 85
    assert queue.screens(record, Filter(), read_treatments()) == [5, 6, 7, 8, 1, 2, 3, 4]
    with open_record(record) as opened:
        opened.set_rating("b/1", 56)
    assert queue.screens(record, Filter(), read_treatments())[0] == 1


def test_lane_with_no_strips_is_never_called_reviewed(gpkg, table):
    add(gpkg, BACK.footage(DEFECTS[:2], 1))
    session = started(gpkg)
    accept_all(session)
    assert shares(table, gpkg) == [0.5, 0.5] and "2 findings have no strip" in session.message


def test_a_lost_picture_can_be_skipped_but_not_accepted(gpkg, table):
    (gpkg.parent / table(gpkg, "strips")[0]["picture"]).unlink()
    session = started(gpkg)
    with pytest.raises(InputError, match="missing or damaged"):
        session.accept()
    session.move(1)
    assert session.position == 1 and not table(gpkg, "reviews")


def test_another_year_is_lined_up_beside_the_screen(gpkg, tmp_path):
    picture = np.full((2500, 500, 3), 100, np.uint8)
    picture[500:520] = 255  # 20 m into each strip
    (tmp_path / "strip.webp").write_bytes(to_webp(picture))
    earlier = town.Path(np.array([[-10, -3], [190, -3]]))
    add(gpkg, earlier.footage(DEFECTS, 1, tmp_path, days_later=-365))
    add(gpkg, BACK.footage(DEFECTS, 2, tmp_path, days_later=-730))
    screen = read_screen(gpkg, 1)
    assert screen.picture()[[0, -1], 250, 3].tolist() == [255, 0]  # the clip starts here
    beside = other_year(gpkg, screen.view, screen.strip.time.year - 1)
    assert beside[:, 250, 3].all() and np.flatnonzero(
        beside[:, 250, 0] > 200
    ).mean() == pytest.approx(1510 + OVERLAP_PX, abs=5)
    assert other_year(gpkg, screen.view, screen.strip.time.year - 2) is None


@pytest.fixture
def dock(gpkg, qgis_iface, plugin):
    show_record(gpkg)
    dock = ReviewDock(qgis_iface)
    qgis_iface.mapCanvas().setDestinationCrs(dock.layer.crs())
    dock.resize(1300, 650)
    dock.show()
    yield dock
    dock.close()
    QgsProject.instance().clear()
    dock.deleteLater()


def mouse(dock, places_m, button=Qt.MouseButton.LeftButton):
    """Through places in metres right of and along the screen. With no button, it only points."""
    view, types = dock.strips.view, QEvent.Type
    points = [view.to_widget().map(QPointF(250 + 100 * x, 2500 - 100 * y)) for x, y in places_m]
    events = [(types.MouseMove, point) for point in points]
    if button != Qt.MouseButton.NoButton:
        events = [
            (types.MouseButtonPress, points[0]),
            *events,
            (types.MouseButtonRelease, points[-1]),
        ]
    for kind, point in events:
        QApplication.sendEvent(
            view, QMouseEvent(kind, point, button, button, Qt.KeyboardModifier.NoModifier)
        )


def test_one_action_for_each_error_and_one_for_the_screen(dock, gpkg, table):
    def state():
        cracks = [
            (c["class"], c["status"], c["length_m"], c["area_m2"]) for c in table(gpkg, "cracks")
        ]
        return cracks, [(b["pci_est"], b["reviewed"]) for b in table(gpkg, "blocks")]

    before = state()
    assert dock.page is dock.strips
    QTest.keyClicks(dock, "5")  # at nothing
    mouse(dock, [(-1, 8)])
    mouse(dock, [(0, 18)], Qt.MouseButton.NoButton)
    QTest.keyClicks(dock, "7")
    mouse(dock, [(-1.5, 3), (0, 3.1), (1.5, 3)])
    mouse(dock, [(-1, 12), (1, 12), (1, 14), (-1, 14), (-1, 12.2)])
    QTest.keyClicks(dock, " ")
    cracks, blocks = state()
    assert cracks[:2] == [("longitudinal", "rejected", 2, None), ("sealed", "confirmed", 2, None)]
    assert cracks[6:] == [
        ("transverse", "confirmed", pytest.approx(3, abs=0.05), None),
        ("alligator", "confirmed", None, pytest.approx(4, abs=0.1)),
    ]
    added = table(gpkg, "cracks")[6]
    assert (added["road_id"], added["chainage_m"]) == ("a", pytest.approx(3, abs=0.15))
    assert (gpkg.parent / added["snapshot"]).is_file() and len(table(gpkg, "crack_lines")) == 1
    assert blocks[0][1] == 0.25 and "25% reviewed" in dock.strips.block.text()
    QTest.keyClick(dock, Qt.Key.Key_Left)
    assert len(dock.strips.view.marks) == 4
    QTest.keyClicks(dock, "zzzzz")
    assert state() == before and not table(gpkg, "decisions")


def test_nothing_is_accepted_unseen(dock, gpkg, table):
    held = QKeyEvent(
        QEvent.Type.KeyPress, Qt.Key.Key_Space, Qt.KeyboardModifier.NoModifier, " ", True
    )
    QApplication.sendEvent(dock, held)
    QTest.keyClicks(dock, "v ")
    assert not table(gpkg, "reviews")
    dock.layer.dataProvider().changeAttributeValues(
        {1: {dock.layer.fields().lookupField("status"): "rejected"}}
    )
    QTest.keyClicks(dock, " ")
    assert [c["status"] for c in table(gpkg, "cracks")[:2]] == ["rejected", "confirmed"]


def test_the_menu_the_lists_and_the_map(dock, gpkg, table):
    def pick():
        menu = QApplication.activePopupWidget()
        menu.setActiveAction(next(a for a in menu.actions() if a.text().startswith("Patch")))
        QTest.keyClick(menu, Qt.Key.Key_Return)

    QTimer.singleShot(0, pick)
    mouse(dock, [(0, 18)], Qt.MouseButton.RightButton)
    assert table(gpkg, "cracks")[1]["class"] == "patch"
    QTest.keyClick(dock.strips.choices.street, Qt.Key.Key_End)
    assert dock.strips.session.numbers == [5, 6, 7, 8]
    dock.strips.canvas.setExtent(dock.layer.extent().buffered(1e-3))
    dock.strips.show_road(QgsPointXY(*PLANE.to_lonlat(np.array([[60, -1.8]]))[0]))
    assert dock.strips.session.screen.number == 3


def with_features(pictures, telling):
    """A finding every 3 m, of which half are real, and a candidate beside every tenth."""
    rng = np.random.default_rng(0)
    lane = town.Path(np.array([[0, -1.8], [400, -1.8]]))
    clip = lane.footage(np.array([[m, -1, 4] for m in range(2, 398, 3)]), 0, pictures)
    faint = lane.footage(np.array([[m, 1, 1] for m in range(5, 398, 10)])).cracks
    clip.candidates = [replace(crack, confidence=0.3, length_m=1.0) for crack in faint]
    real = {}
    for crack in (*clip.cracks, *clip.candidates):
        real[crack.lon, crack.lat] = bool(rng.random() < 0.5)
        look = rng.normal(size=16) + 3 * telling * real[crack.lon, crack.lat]
        crack.features = look.astype("<f2").tobytes()
    return clip, real


def review_the_start(record, real, screens=10):
    session = started(record)
    for _ in range(screens):
        with open_record(record) as opened:
            for crack in (mark.crack for mark in session.screen.marks):
                if not real[crack.lon, crack.lat]:
                    opened.decide(crack.defect_id, status="rejected")
        session.accept()
    return session


def test_learning_rescores_what_is_unreviewed_and_can_be_undone(tmp_path, pictures, table):
    def state():
        cracks = sorted(
            (c["defect_id"], c["count"], c["confidence"]) for c in table(record, "cracks")
        )
        return (
            cracks,
            table(record, "blocks"),
            table(record, "observations"),
            table(record, "candidates"),
        )

    clip, real = with_features(pictures, telling=True)
    record = add(tmp_path / "town.gpkg", clip)
    with pytest.raises(InputError, match="too little to learn from"):
        rescoring.learn(record)
    session = review_the_start(record, real)
    for crack in (c for c in clip.candidates[:25] if real[c.lon, c.lat]):
        along_m = PLANE.to_metres(np.array([[crack.lon, crack.lat]]))[0, 0]
        session.go_to(int(along_m // 25) + 1)
        row = 2500 - 100 * (along_m % 25)
        session.add_stroke(np.array([[290, row], [410, row]]), None)
    before, photos = state(), set(tmp_path.rglob("*.jpg"))

    assert "findings no longer count" in rescoring.learn(record) and rescoring.has_learnt(record)
    marks = []
    for number in range(11, 17):
        session.go_to(number)
        marks += [mark.crack for mark in session.screen.marks if mark.at_home]
    right = [bool(crack.count) == real[crack.lon, crack.lat] for crack in marks]
    promoted = [crack for crack in marks if crack.kind == "transverse"]
    assert np.mean(right) > 0.9 and len(promoted) >= 3
    assert all(real[c.lon, c.lat] and (tmp_path / c.snapshot).is_file() for c in promoted)
    learnt = state()[0]
    rescoring.learn(record)
    assert state()[0] == learnt

    rescoring.forget(record)
    assert state() == before and set(tmp_path.rglob("*.jpg")) == photos

    rescoring.learn(record)
    with open_record(record) as opened:
        opened.decide(promoted[0].defect_id, status="confirmed")
    rescoring.forget(record)
    rescoring.learn(record)
    kept = [
        c
        for c in table(record, "cracks")
        if c["chainage_m"] == promoted[0].chainage_m and c["class"] == "transverse"
    ]
    assert [(c["status"], c["count"]) for c in kept] == [("confirmed", 1)]


def test_learning_that_gains_nothing_changes_nothing(tmp_path, pictures, table, qgis_iface, plugin):
    clip, real = with_features(pictures, telling=False)
    for crack in clip.cracks:
        crack.confidence = 0.7 if real[crack.lon, crack.lat] else 0.4
    record = add(tmp_path / "town.gpkg", clip)
    review_the_start(record, real)
    before = table(record, "cracks")
    show_record(record)
    dock = ReviewDock(qgis_iface)
    dock.learning.learn_button.click()
    assert "nothing was changed" in str(qgis_iface.messageBar().messages)
    assert table(record, "cracks") == before and not dock.learning.forget_button.isEnabled()
    dock.close()
    QgsProject.instance().clear()
    dock.deleteLater()


def test_a_size_that_was_typed_and_a_photo_follow_the_class(gpkg, table):
    def added():
        row = table(gpkg, "cracks")[-1]
        return row["length_m"], row["area_m2"], row["snapshot"]

    session = started(gpkg)
    ring = np.array([[100, 100], [300, 100], [300, 300], [100, 300], [100, 110]])
    drawn, found = session.add_stroke(ring, None), table(gpkg, "cracks")[4]["defect_id"]
    before = added()
    session.decide(found, {"area_m2": 5.9})
    for defect_id in (drawn, found):
        session.decide(defect_id, {"kind": "longitudinal"})
    assert added()[0] == pytest.approx(2) and added()[2] != before[2]
    assert (gpkg.parent / added()[2]).is_file()
    for defect_id in (drawn, found):
        session.decide(defect_id, {"kind": "alligator"})
    assert added() == before and table(gpkg, "cracks")[4]["area_m2"] == 5.9
    assert len(list(gpkg.parent.rglob("*.jpg"))) == 1
