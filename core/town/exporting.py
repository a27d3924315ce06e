"""Reviewed defects as labelled crops of their frames, for training."""

from __future__ import annotations

import csv
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from ..defect_classes import UNDETECTED
from ..errors import InputError
from ..geodesy import on_globe_m
from ..language import tr
from ..learning.label_formats import BOX_COLUMNS
from ..progress import QUIET, Progress
from ..rating.drives import clip_of
from ..records import SAME_SURVEY_S, Crack, Stretch
from ..scanning.privacy import only_road, smeared
from ..scanning.snapshots import to_jpeg
from ..times import seconds_or_nan
from .record import reading
from .review import DrivenPath, box_of, frame_at
from .rows import from_row

_SMALLEST_CROP_PX, _LEAST_MARGIN_PX = 320, 20
# A defect farther than this from another, end to end, is out of its crop or too small to see there.
_CROP_REACH_M = 8.0
# The survey cuts long defects into pieces of this length.
_LONGEST_M = 10.0
# Less of a defect than this in a crop is too little to label.
_LEAST_BOX_PX = 8
_SAME_FRAME_S = 0.005
# A pass goes by a spot once in this time. After that, the clip may have come round again.
_SAME_PASS_S = 60


def in_record(record: Path) -> tuple[list[Crack], list[Stretch]]:
    """Each defect as every pass saw it, with what was decided since; and the coverage."""
    with reading(record) as db:
        now = {row["defect_id"]: from_row(Crack, row) for row in db.every("cracks")}
        seen = [from_row(Crack, row) for row in db.every("observations")]
        observed = {crack.defect_id for crack in seen}
        decided = (from_row(Crack, row) for row in db.every("decisions"))
        seen += [crack for crack in decided if crack.defect_id not in observed]
        coverage = [from_row(Stretch, row) for row in db.every("coverage")]
    for crack in (crack for crack in seen if crack.defect_id in now):
        stands = now[crack.defect_id]
        crack.kind, crack.status, crack.direction = stands.kind, stands.status, stands.direction
    return seen, coverage


class _Neighbours:
    """Where in a defect's frame the other defects are."""

    def __init__(self, cracks: Sequence[Crack], coverage: Sequence[Stretch]) -> None:
        self._cracks = [c for c in cracks if c.kind not in UNDETECTED and c.status != "rejected"]
        self._tree = KDTree(on_globe_m(np.reshape([(c.lon, c.lat) for c in self._cracks], (-1, 2))))
        stretches = defaultdict(list)
        for stretch in (stretch for stretch in coverage if stretch.camera_model):
            stretches[clip_of(stretch)].append(stretch)
        self._path = cache(lambda clip: DrivenPath(stretches[clip]) if clip in stretches else None)

    def _near(self, crack: Crack) -> list[Crack]:
        place, near = on_globe_m(np.array([[crack.lon, crack.lat]]))[0], []
        for index in self._tree.query_ball_point(place, _CROP_REACH_M + _LONGEST_M):
            other = self._cracks[index]
            reach_m = _CROP_REACH_M + sum(
                (each.length_m or 0) / 2 for each in (crack, other) if each.kind != "transverse"
            )
            opposite = {crack.direction, other.direction} == {"forward", "backward"}
            apart_s = abs(seconds_or_nan(crack.time) - seconds_or_nan(other.time))
            close = np.linalg.norm(self._tree.data[index] - place) <= reach_m
            if close and not (opposite or apart_s > SAME_SURVEY_S or _same_defect(crack, other)):
                near.append(other)
        return near

    def boxes(self, crack: Crack) -> list[tuple[Crack, np.ndarray]] | None:
        """None if one may be in view that cannot be placed, as when only another pass saw it."""
        time_s, path, near = crack.video_s or 0, self._path(clip_of(crack)), self._near(crack)
        path, placed = path if path and path.is_steady(time_s) else None, []
        for other in (other for other in near if clip_of(other) == clip_of(crack)):
            apart_s = abs((other.video_s or 0) - time_s)
            if other.box and apart_s < _SAME_FRAME_S and not (path and other.shape):
                placed.append((other, box_of(other)))
            elif path and apart_s < _SAME_PASS_S and (other.box or other.shape):
                placed.append((other, path.box_showing(other, time_s)))
        lost = (o for o in near if not any(_same_defect(o, found) for found, _ in placed))
        return None if any(lost) else placed


def _same_defect(one: Crack, other: Crack) -> bool:
    if one.defect_id and other.defect_id:
        return one.defect_id == other.defect_id
    return one == other


def _crop(
    frame: np.ndarray, crack: Crack, others: list[tuple[Crack, np.ndarray]]
) -> tuple[np.ndarray, list[tuple[str, np.ndarray]]]:
    """With its labels. A finding that nobody has checked is smeared, so that it teaches nothing."""
    own = box_of(crack)
    margin = np.maximum((_SMALLEST_CROP_PX - (own[2:] - own[:2])) // 2, _LEAST_MARGIN_PX)
    low, high = np.maximum(own[:2] - margin, 0), np.minimum(own[2:] + margin, frame.shape[1::-1])
    crop = only_road(frame)[low[1] : high[1], low[0] : high[0]]
    shown, labels = np.ones(crop.shape[:2], bool), []
    for each, box in sorted([(crack, own), *others], key=lambda p: p[0].status != "unreviewed"):
        inside = np.clip(box - np.tile(low, 2), 0, np.tile(high - low, 2)).astype(int)
        xmin, ymin, xmax, ymax = inside
        shortest_px, longest_px = sorted((xmax - xmin, ymax - ymin))
        in_crop = each is crack or (shortest_px > 0 and longest_px >= _LEAST_BOX_PX)
        if in_crop and each.status == "unreviewed":
            left, top = np.maximum(inside[:2] - _LEAST_BOX_PX, 0)
            shown[top : ymax + _LEAST_BOX_PX, left : xmax + _LEAST_BOX_PX] = False
        elif in_crop and each.status != "rejected":
            shown[ymin:ymax, xmin:xmax] = True
            labels.append((each.kind, inside))
    return smeared(np.ascontiguousarray(crop), shown), labels


def export_reviewed(
    cracks: Sequence[Crack],
    known: Sequence[Crack],
    coverage: Sequence[Stretch],
    video_of: Callable[[Crack], Path | None],
    folder: Path,
    progress: Progress = QUIET,
) -> int:
    """Crops of the reviewed `cracks`, and a boxes.csv of every `known` defect that they show."""
    reviewed = [c for c in cracks if c.status != "unreviewed" and c.box and c.video]
    reviewed = [crack for crack in reviewed if crack.kind not in UNDETECTED]
    neighbours, rows, written, doubtful = _Neighbours(known, coverage), [], 0, 0
    for number, crack in enumerate(reviewed):
        progress.reach(number / len(reviewed))
        if (others := neighbours.boxes(crack)) is None:
            doubtful += 1
            continue
        try:
            if (video := video_of(crack)) is None:
                raise InputError(tr("The video {path} is not there.", path=crack.video))
            frame, _ = frame_at(video, crack.video_s or 0, crack.camera_model)
        except (InputError, OSError) as error:
            progress.warn(str(error))
            continue
        crop, labels = _crop(frame, crack, others)
        xmin, ymin, *_ = box_of(crack)
        name = f"{Path(str(crack.video)).stem[:60]}_{crack.video_s}_{xmin}_{ymin}.jpg"
        (folder / name).write_bytes(to_jpeg(crop, 95))
        written += 1
        rows += [[name, kind, *box] for kind, box in labels]
    if doubtful:
        progress.warn(
            tr(
                "{count} cracks were left out, since a defect beside them could not be placed in "
                "their frame. That needs the survey's coverage, and a finding on the same pass.",
                count=doubtful,
            )
        )
    if not written:
        raise InputError(
            tr("No reviewed crack could be exported. Confirm or reject some, and see the log.")
        )
    with (folder / "boxes.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([BOX_COLUMNS, *rows])
    return written
