"""Going back to the footage: frames to look at, defects to add, and reviews to learn from."""

from __future__ import annotations

import csv
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import compress
from pathlib import Path

import numpy as np
import shapely

from ..defect_classes import BY_LENGTH, LINEAR, UNDETECTED
from ..errors import InputError
from ..geodesy import LocalPlane, running_total, step_lengths
from ..language import tr
from ..learning.labels import BOX_COLUMNS
from ..progress import QUIET, Progress
from ..publishing.palette import label
from ..records import SAME_SURVEY_S, Block, Crack, Stretch
from ..scanning.camera import Camera
from ..scanning.sampling import AtTimes
from ..scanning.snapshots import outline, save_snapshot, to_jpeg
from ..scanning.view import RoadView, usable_range_m
from ..times import seconds_or_nan
from ..video.clip import open_clip
from ..video.frames import map_frames
from ..video.recording import Recording

_FARTHEST_M = 30
_SMALLEST_CROP_PX = 320


def frame_at(video: Path, time_s: float) -> tuple[np.ndarray, float]:
    """The frame nearest to a time in a clip, and that frame's own time."""
    clip = open_clip(video)
    chooser = AtTimes([min(max(time_s, 0), clip.duration_s - 0.5 / clip.frame_rate)])
    frames = list(
        map_frames(Recording((clip,)), chooser, lambda fs: [(f.picture(), f.time_s) for f in fs])
    )
    if not frames:
        raise InputError(tr("{name} is damaged at {time:.1f} s.", name=video.name, time=time_s))
    return frames[0]


def caption(crack: Crack) -> str:
    facts = [f"{label(crack.kind)} x{crack.count}", label(crack.status)]
    for size, unit in ((crack.length_m, "m"), (crack.area_m2, "m²"), (crack.width_mm, "mm")):
        facts += [f"{size:.3g} {unit}"] if size else []
    if crack.confidence is not None:
        facts.append(tr("confidence {value:.2f}", value=crack.confidence))
    if not crack.count and crack.status == "unreviewed":
        facts.append(tr("not counted"))
    return ", ".join(facts + ([crack.note] if crack.note else []))


def block_caption(block: Block) -> str:
    between = " – ".join(filter(None, (block.from_street, block.to_street)))
    name = (block.street or block.road_id) + (f" ({between})" if between else "")
    pci = "" if block.pci_est is None else f"PCI {block.pci_est:.0f}, "
    return f"{name}: {pci}{label(block.condition)}"


def nearest_stretch(stretches: Sequence[Stretch], lon: float, lat: float) -> Stretch:
    if not stretches:
        raise InputError(tr("No surveyed road is there. Click on the coverage line."))
    times_s = np.array([seconds_or_nan(stretch.time) for stretch in stretches])
    latest = compress(stretches, ~(times_s < np.fmax.reduce(times_s) - SAME_SURVEY_S))
    return min(latest, key=lambda stretch: stretch.line.distance(shapely.Point(lon, lat)))


class DrivenPath:
    """One clip's coverage, read as where the car was at each moment of it."""

    def __init__(self, stretches: Sequence[Stretch]) -> None:
        stretches = sorted((s for s in stretches if s.camera_model), key=lambda s: s.video_s or 0)
        if not stretches:
            raise InputError(tr("This video has no coverage to place a defect by."))
        self._first = stretches[0]
        self.camera = Camera.from_json(str(self._first.camera_model))
        lonlat = shapely.get_coordinates([s.line for s in stretches])
        self._plane = LocalPlane(lonlat)
        self._line = shapely.LineString(self._plane.to_metres(lonlat))
        sizes = shapely.get_num_coordinates([s.line for s in stretches])
        self._time_s = np.concatenate(
            [
                np.linspace(s.video_s or 0, s.video_end_s or 0, size)
                for s, size in zip(stretches, sizes)
            ]
        )
        self._distance_m = running_total(step_lengths(shapely.get_coordinates(self._line)))

    def time_showing(self, stretch: Stretch, lon: float, lat: float) -> float:
        """The moment at which a place on one of the stretches is in the near view."""
        share = shapely.line_locate_point(stretch.line, shapely.Point(lon, lat), normalized=True)
        start_s, end_s = stretch.video_s or 0, stretch.video_end_s or 0
        there_m = np.interp(start_s + share * (end_s - start_s), self._time_s, self._distance_m)
        car_m = there_m - self.camera.way * (usable_range_m(self.camera)[0] + 2)
        return float(np.interp(car_m, self._distance_m, self._time_s))

    def add_defect(
        self, kind: str, box: np.ndarray, frame: np.ndarray, time_s: float, folder: Path
    ) -> Crack:
        """A confirmed defect from a box drawn on a frame, with a snapshot in `folder`."""
        camera, (xmin, ymin, xmax, ymax) = self.camera, box
        corners = camera.to_ground(
            np.array([[xmin, ymin], [xmax, ymin], [xmax, ymax], [xmin, ymax]])
        )
        if corners[:, 1].max() > _FARTHEST_M:
            raise InputError(tr("That is too far away to place. Scrub until it is near the car."))
        right_m, ahead_m = corners.mean(axis=0) * camera.way
        along_m = np.interp(time_s, self._time_s, self._distance_m) + ahead_m
        along_m = np.clip(along_m, 0.5, self._line.length - 0.5) + np.array([-0.5, 0.5])
        before, after = shapely.get_coordinates(shapely.line_interpolate_point(self._line, along_m))
        xy = (before + after) / 2 + right_m * (after - before)[::-1] * (1, -1)
        lon, lat = self._plane.to_lonlat(xy[None])[0].tolist()
        across_m = float(np.mean(corners[[1, 2], 0] - corners[[0, 3], 0]))
        length_m = float(np.ptp(corners[:, 1])) if kind == "longitudinal" else across_m
        if kind not in LINEAR:
            length_m = max(across_m, float(np.ptp(corners[:, 1])))
        view = RoadView(camera)
        picture = frame.copy()
        outline(picture, box, kind, kind)
        began, video = self._first.time, str(self._first.video)
        return Crack(
            lon=lon,
            lat=lat,
            kind=kind,
            time=began and began + timedelta(seconds=time_s - (self._first.video_s or 0)),
            snapshot=str(
                save_snapshot(view.snapshot_of(picture), folder, f"{Path(video).stem[:60]}_added")
            ),
            sightings=1,
            confidence=1.0,
            length_m=round(length_m, 2) if kind in BY_LENGTH else None,
            area_m2=None if kind in BY_LENGTH else round(shapely.Polygon(corners).area, 2),
            video=video,
            video_s=round(time_s, 3),
            status="confirmed",
            clip_id=self._first.clip_id,
            box=",".join(f"{side:.0f}" for side in box),
        )


def export_reviewed(
    cracks: Sequence[Crack],
    video_of: Callable[[Crack], Path | None],
    folder: Path,
    progress: Progress = QUIET,
) -> int:
    """Crops of reviewed cracks and their boxes.csv. A rejected crack's crop has no box."""
    reviewed = [c for c in cracks if c.status != "unreviewed" and c.box and c.video]
    reviewed = [crack for crack in reviewed if crack.kind not in UNDETECTED]
    rows, written = [], 0
    for number, crack in enumerate(reviewed):
        progress.reach(number / len(reviewed))
        if (video := video_of(crack)) is None:
            progress.warn(tr("The video {path} is not there.", path=crack.video))
            continue
        try:
            frame, _ = frame_at(video, crack.video_s or 0)
        except (InputError, OSError) as error:
            progress.warn(str(error))
            continue
        box = np.array(str(crack.box).split(","), int)
        margin = np.maximum(_SMALLEST_CROP_PX - (box[2:] - box[:2]), 40) // 2
        low, high = np.maximum(box[:2] - margin, 0), box[2:] + margin
        name = f"{Path(str(crack.video)).stem[:60]}_{crack.video_s}_{box[0]}_{box[1]}.jpg"
        (folder / name).write_bytes(to_jpeg(frame[low[1] : high[1], low[0] : high[0]], 95))
        written += 1
        if crack.status != "rejected":
            rows.append([name, crack.kind, *(box - np.tile(low, 2))])
    if not written:
        raise InputError(
            tr("No reviewed crack has a readable video. Confirm or reject some first.")
        )
    with (folder / "boxes.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([BOX_COLUMNS, *rows])
    return written
