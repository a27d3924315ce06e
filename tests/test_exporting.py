"""Crops for training and photos of added defects: what they label, and what they hide."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
import shapely
from pavetrace.core.detection.network_outputs import ious
from pavetrace.core.errors import InputError
from pavetrace.core.learning.labels import read_labels
from pavetrace.core.progress import Progress
from pavetrace.core.records import Crack, Stretch
from pavetrace.core.scanning.snapshots import read_picture
from pavetrace.core.town.exporting import export_reviewed
from pavetrace.core.town.review import DrivenPath, frame_at
from pavetrace.core.video.writer import VideoWriter
from pavetrace.tools.simulator.trip import PLANE

MOMENT_S, SPEED_M_S = 3.0, 8.0


@pytest.fixture
def coverage(drive):
    """Due north."""
    lonlat = PLANE.to_lonlat(np.outer(np.arange(11), (0, SPEED_M_S)))
    line, camera = shapely.LineString(lonlat), drive.film.camera.to_json()
    return [Stretch(line, str(drive.video), video_s=0, video_end_s=10, camera_model=camera)]


def seen(drive, kind, right_m, ahead_m, earlier_s=0.0, status="confirmed"):
    """A defect 0.6 m square at a place in the frame of MOMENT_S, boxed in an earlier frame."""
    lon, lat = PLANE.to_lonlat(np.array([[right_m, MOMENT_S * SPEED_M_S + ahead_m]]))[0]
    corners = 0.3 * np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])
    box = drive.film.camera.box_text(corners + (right_m, ahead_m + earlier_s * SPEED_M_S))
    where = {"video": str(drive.video), "video_s": MOMENT_S - earlier_s, "box": box}
    return Crack(lon=lon, lat=lat, kind=kind, status=status, **where)


def crop_of(crack, others, coverage, folder, progress=None):
    folder.mkdir()
    known = [crack, *others]
    export_reviewed(
        [crack], known, coverage, lambda c: Path(c.video), folder, progress or Progress()
    )
    (item,) = read_labels(folder)
    return read_picture(item.path), {label.kind: np.array(label.box) for label in item.labels}


def test_a_crop_labels_the_other_defects_in_it(drive, coverage, tmp_path):
    ours = seen(drive, "pothole", 0, 4)
    others = [
        seen(drive, "alligator", 0.3, 5, earlier_s=0.2),
        seen(drive, "patch", -0.3, 3.3, status="rejected"),
    ]
    _, labels = crop_of(ours, others, coverage, tmp_path / "a")
    truth, own = (np.array(c.box.split(","), int) for c in (seen(drive, "", 0.3, 5), ours))
    assert labels.keys() == {"pothole", "alligator"}
    wanted = labels["pothole"] + truth - own
    # Carried from frame to frame, a box grows, but stays on its defect.
    grown = (labels["alligator"] - wanted) * (-1, -1, 1, 1)
    assert grown.min() > -3 and ious(labels["alligator"][None], wanted[None])[0, 0] > 0.5


def test_an_unchecked_neighbour_is_smeared_and_one_that_cannot_be_placed_is_named(
    drive, coverage, tmp_path
):
    ours, other = seen(drive, "pothole", 0, 4), seen(drive, "patch", 0, 3, earlier_s=0.2)
    plain, labels = crop_of(ours, [other], coverage, tmp_path / "a")
    xmin, ymin, xmax, ymax = labels["patch"].astype(int)
    unchecked = replace(other, status="unreviewed")
    smeared, labels = crop_of(ours, [unchecked], coverage, tmp_path / "b")
    grain = [
        np.abs(np.diff(p[ymin:ymax, xmin:xmax, 1].astype(int))).mean() for p in (plain, smeared)
    ]
    assert labels.keys() == {"pothole"} and grain[1] < grain[0] / 3

    warnings = []
    with pytest.raises(InputError, match="No reviewed crack"):
        crop_of(ours, [other], [], tmp_path / "c", Progress(warn=warnings.append))
    assert "needs the survey's coverage" in warnings[0]


def test_no_box_is_carried_while_the_car_brakes(drive, coverage, tmp_path):
    ours, other = seen(drive, "pothole", 0, 4), seen(drive, "patch", 0, 3, earlier_s=0.2)
    braking = [replace(coverage[0], video_end_s=4), replace(coverage[0], video_s=4, video_end_s=20)]
    with pytest.raises(InputError, match="No reviewed crack"):
        crop_of(ours, [other], braking, tmp_path / "a")


@pytest.fixture(scope="module")
def behind_a_car(drive, tmp_path_factory):
    """A clip of a car in the lane ahead, and its number plate."""
    frame = frame_at(drive.video, MOMENT_S)[0].copy()
    for (left, top, right, bottom), colour in [
        ((340, 205, 620, 240), (25, 25, 25)),
        ((335, 190, 385, 250), (15, 15, 15)),
        ((575, 190, 625, 250), (15, 15, 15)),
        ((360, 10, 600, 100), (140, 60, 30)),
        ((380, 22, 580, 85), (50, 45, 40)),
        ((330, 95, 630, 210), (150, 65, 30)),
        ((335, 110, 385, 135), (30, 30, 200)),
        ((575, 110, 625, 135), (30, 30, 200)),
        ((425, 160, 535, 190), (240, 240, 240)),
    ]:
        cv2.rectangle(frame, (left, top), (right, bottom), colour, cv2.FILLED)
    cv2.putText(frame, "4721 KX", (430, 184), cv2.FONT_HERSHEY_SIMPLEX, 0.75, (0, 0, 0), 2)
    video = tmp_path_factory.mktemp("car") / "car.mp4"
    with closing(VideoWriter(video, (960, 540), 1)) as writer:
        for second in range(5):
            writer.write(frame, second)
    return video, frame


def shows_the_plate(picture, frame, scales=(1.0,)):
    plates = (cv2.resize(frame[160:190, 425:535], None, fx=by, fy=by) for by in scales)
    return max(cv2.matchTemplate(picture, p, cv2.TM_CCOEFF_NORMED).max() for p in plates) > 0.6


@pytest.mark.parametrize("careless", [False, True])
def test_no_picture_shows_a_plate_in_the_lane(
    behind_a_car, drive, coverage, tmp_path, monkeypatch, careless
):
    """Being `careless` proves that the plate would be in both pictures."""
    video, frame = behind_a_car
    for module in ("review", "exporting") if careless else ():
        monkeypatch.setattr(f"pavetrace.core.town.{module}.only_road", lambda picture: picture)
    box = np.array([400, 240, 560, 305])
    added = DrivenPath(coverage).add_defect("alligator", box, frame, MOMENT_S, tmp_path)
    crop, _ = crop_of(replace(added, video=str(video)), [], [], tmp_path / "crops")
    photo = read_picture(Path(added.snapshot))
    assert shows_the_plate(crop, frame) == careless
    assert shows_the_plate(photo, frame, (1.5, 2, 2.5)) == careless
    assert cv2.matchTemplate(crop, frame[290:340, 430:530], cv2.TM_CCOEFF_NORMED).max() > 0.8
