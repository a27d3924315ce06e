"""Going back to the footage: frames to look at, and defects to add on them."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from itertools import compress
from pathlib import Path

import numpy as np
import shapely

from ..defect_classes import BY_LENGTH
from ..defects.photos import cut_photo
from ..errors import InputError
from ..files import file_name
from ..geodesy import LocalPlane, interpolate, lengths_m, running_total, step_lengths
from ..language import tr
from ..publishing.palette import label
from ..records import SAME_SURVEY_S, Block, Crack, Geometry, Stretch, Strip
from ..scanning.camera import Camera
from ..scanning.privacy import only_road
from ..scanning.sampling import AtTimes
from ..scanning.view import usable_range_m
from ..times import seconds_or_nan
from ..units import units
from ..video.clip import open_clip
from ..video.frames import map_frames
from ..video.recording import Recording

_FARTHEST_M = 30
# The car's heading is that of this much of its path, before and behind.
_HEADING_REACH_M = 2.0
# A crack is wider than its line, and the car's bounce moves it a little in the frame.
_BOX_SLACK_M = 0.08
_OUTLINE_STEP_M = 0.1
# With speeds this far apart on neighbouring stretches, the car is placed to about 0.3 m.
_STEADY = 1.5


def frame_at(
    video: Path, time_s: float, camera_model: str | None = None
) -> tuple[np.ndarray, float]:
    """The frame nearest to a time in a clip, the right way round, and that frame's own time."""
    clip = open_clip(video)
    recording = Recording((clip,))
    if camera_model:
        recording = Camera.from_json(camera_model).righted(recording)
    chooser = AtTimes([min(max(time_s, 0), clip.duration_s - 0.5 / clip.frame_rate)])
    frames = list(map_frames(recording, chooser, lambda fs: [(f.picture(), f.time_s) for f in fs]))
    if not frames:
        raise InputError(tr("{name} is damaged at {time:.1f} s.", name=video.name, time=time_s))
    return frames[0]


def caption(crack: Crack) -> str:
    facts = [f"{label(crack.kind)} x{crack.count}", label(crack.status)]
    for size, unit in (
        (crack.length_m, units().length),
        (crack.area_m2, units().defect_area),
        (crack.width_mm, units().crack_width),
    ):
        facts += [unit.text(size)] if size else []
    if crack.severity:
        facts.append(label(crack.severity))
    if crack.confidence is not None:
        facts.append(tr("confidence {value:.2f}", value=crack.confidence))
    if not crack.count and crack.status == "unreviewed":
        facts.append(tr("not counted"))
    return ", ".join(facts + ([crack.note] if crack.note else []))


def block_caption(block: Block) -> str:
    between = " – ".join(filter(None, (block.from_street, block.to_street)))
    name = (block.street or block.road_id) + (f" ({between})" if between else "")
    pci = "" if block.pci_est is None else f"PCI {block.pci_est:.0f}, "
    facts = f"{name}: {pci}{label(block.condition)}"
    if block.reviewed is None:
        return facts
    return tr("{block}, {share:.0%} reviewed", block=facts, share=block.reviewed)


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
        self._xy = self._plane.to_metres(lonlat)
        sizes = shapely.get_num_coordinates([s.line for s in stretches])
        self._time_s = np.concatenate(
            [
                np.linspace(s.video_s or 0, s.video_end_s or 0, size)
                for s, size in zip(stretches, sizes)
            ]
        )
        self._distance_m = running_total(step_lengths(self._xy))
        self._ends_s = np.array([(s.video_s or 0, s.video_end_s or 0) for s in stretches])
        self._lengths_m = np.array(lengths_m([stretch.line for stretch in stretches]))

    def is_steady(self, time_s: float) -> bool:
        """Coverage gives times only at the ends of its stretches. Between them the car's place is
        known well enough to carry a box to another frame only if it kept its speed.
        """
        here = int(self._ends_s[:, 1].searchsorted(time_s))
        around = np.s_[max(here - 1, 0) : here + 2]
        paces = np.diff(self._ends_s[around])[:, 0] / np.maximum(self._lengths_m[around], 1e-9)
        return bool(len(paces) and paces.max() <= _STEADY * paces.min())

    @property
    def flips(self) -> str | None:
        """The camera, if its frames have to be turned the right way round."""
        return self.camera.to_json() if self.camera.flipped else None

    def time_showing(self, part: Stretch | Strip, lon: float, lat: float) -> float:
        """The moment at which a place beside a part of the path is in the near view."""
        points = self._plane.to_metres(shapely.get_coordinates(part.line))
        place = self._plane.to_metres(np.array([[lon, lat]]))[0]
        # Only that part of the path is searched, since a drive may pass a place again.
        about_m = np.interp(
            [part.video_s or 0, part.video_end_s or 0], self._time_s, self._distance_m
        )
        reach_m = step_lengths(points).sum()
        along_m = np.arange(about_m[0] - reach_m, about_m[1] + reach_m, _OUTLINE_STEP_M)
        apart_m = np.hypot(*(interpolate(along_m, self._distance_m, self._xy) - place).T)
        car_m = along_m[apart_m.argmin()] - self.camera.way * (usable_range_m(self.camera)[0] + 2)
        return float(np.interp(car_m, self._distance_m, self._time_s))

    def _pose(self, time_s: float) -> tuple[np.ndarray, np.ndarray]:
        """Where the camera was, and as rows its right and its forward."""
        car_m = np.interp(time_s, self._time_s, self._distance_m)
        behind, car, ahead = interpolate(
            car_m + _HEADING_REACH_M * np.arange(-1, 2), self._distance_m, self._xy
        )
        east, north = self.camera.way * (ahead - behind) / (np.hypot(*(ahead - behind)) + 1e-9)
        return car, np.array([[north, -east], [east, north]])

    def _on_earth(self, ground: Geometry, time_s: float) -> Geometry:
        car, axes = self._pose(time_s)
        return shapely.transform(ground, lambda points: self._plane.to_lonlat(car + points @ axes))

    def _corners(self, box: np.ndarray) -> np.ndarray:
        """On the ground, from the far left round to the near left."""
        return self.camera.to_ground(box[[[0, 1], [2, 1], [2, 3], [0, 3]]].astype(float))

    def box_showing(self, crack: Crack, time_s: float) -> np.ndarray:
        """The pixels of a frame that hold one of this clip's defects. It is empty if none do."""
        shape = crack.shape or self._on_earth(
            _drawn_in(self._corners(box_of(crack)), crack.kind), crack.video_s or 0
        )
        car, axes = self._pose(time_s)
        ground = shapely.transform(shape, lambda at: (self._plane.to_metres(at) - car) @ axes.T)
        points = shapely.get_coordinates(ground.buffer(_BOX_SLACK_M).segmentize(_OUTLINE_STEP_M))
        pixels = self.camera.to_pixels(points[self.camera.sees(points)])
        if not len(pixels):
            return np.zeros(4, int)
        return np.hstack([pixels.min(axis=0), pixels.max(axis=0)]).round().astype(int)

    def add_defect(
        self, kind: str, box: np.ndarray, frame: np.ndarray, time_s: float, folder: Path
    ) -> Crack:
        """A confirmed defect from a box drawn on a frame, with a snapshot in `folder`."""
        corners = self._corners(box)
        if corners[:, 1].max() > _FARTHEST_M:
            raise InputError(tr("That is too far away to place. Scrub until it is near the car."))
        ground = _drawn_in(corners, kind)
        shape = self._on_earth(ground, time_s)
        began, video = self._first.time, str(self._first.video)
        crack = Crack(
            lon=shape.centroid.x,
            lat=shape.centroid.y,
            kind=kind,
            time=began and began + timedelta(seconds=time_s - (self._first.video_s or 0)),
            sightings=1,
            confidence=1.0,
            length_m=round(ground.length, 2) if kind in BY_LENGTH else None,
            area_m2=None if kind in BY_LENGTH else round(ground.area, 2),
            video=video,
            video_s=round(time_s, 3),
            status="confirmed",
            clip_id=self._first.clip_id,
            box=",".join(f"{side:.0f}" for side in box),
            camera_model=self.flips,
            shape=shape,
        )
        crack.snapshot = cut_photo(only_road(frame), box, crack, folder, added_name(video))
        return crack


def added_name(video: str | None) -> str:
    return f"{Path(file_name(video)).stem[:60]}_added"


def box_of(crack: Crack) -> np.ndarray:
    return np.array(str(crack.box).split(","), float).astype(int)


def _drawn_in(corners: np.ndarray, kind: str) -> Geometry:
    """What a box on the ground stands for: an area, or a line through its middle."""
    if kind not in BY_LENGTH:
        return shapely.Polygon(corners)
    far, right, near, left = (corners + np.roll(corners, -1, axis=0)) / 2
    along, across = shapely.LineString([near, far]), shapely.LineString([left, right])
    longer = max(along, across, key=lambda line: line.length)
    return {"longitudinal": along, "transverse": across}.get(kind, longer)
