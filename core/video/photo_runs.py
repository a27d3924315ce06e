"""A folder's geotagged photographs, put in runs that can be surveyed as a video's frames are."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import Identity, identity
from ..geodesy import east_north_m, runs
from ..language import tr
from .exif import PHOTO_SUFFIXES, Photo, read_photo

Run = tuple[Photo, ...]
#: The made-up speed between photographs whose times do not tell how the car moved.
PACE_M_S = 10
# Five seconds at 100 km/h. Further apart, the way between two photographs is anyone's guess.
_LONGEST_STEP_M = 150
_LONGEST_WAIT_S = 300
# Under the gap at which a track is no longer trusted.
_LONGEST_INTERVAL_S = 8.0
_SHORTEST_INTERVAL_S = 0.05
# Within this, two places may differ only by the error of the GPS.
_SAME_SPOT_M = 4
# A track that is slower than this would be taken for a standing car's drift.
_SLOWEST_M_S = 5


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES


def steps_m(photos: Run) -> np.ndarray:
    """East and north, from each to the next."""
    lonlat = np.array([photo.lonlat for photo in photos])
    return east_north_m(lonlat[:-1], lonlat[1:])


def stays_put(photos: Run) -> bool:
    return not (np.hypot(*np.cumsum(steps_m(photos), axis=0).T) > _SAME_SPOT_M).any()


def _order(photo: Photo) -> tuple[float, str]:
    """By time, then by name, with 9 before 10."""
    return photo.taken_s or 0, re.sub(r"\d+", lambda digits: digits[0].zfill(20), photo.path.name)


def _breaks(photos: Run) -> np.ndarray:
    """Whether each photograph is of another run than the one before."""
    steps = steps_m(photos)
    lengths_m, waits_s = np.hypot(*steps.T), np.diff([photo.taken_s or 0 for photo in photos])
    breaks = (lengths_m > _LONGEST_STEP_M) | (waits_s > _LONGEST_WAIT_S)
    # Taken one by one by hand, a photograph need not face the way to the next.
    aimed = np.array([photo.heading_deg is not None for photo in photos])
    is_wait = waits_s > _LONGEST_INTERVAL_S
    if len(is_wait) and is_wait.mean() > 0.5:
        breaks |= is_wait & aimed[:-1] & aimed[1:]
    # No car turns round between two steps: the names are out of order, or a new drive begins.
    moved = lengths_m > _SAME_SPOT_M
    turns_back = (steps[:-1] * steps[1:]).sum(axis=1) < -0.5 * lengths_m[:-1] * lengths_m[1:]
    for index in np.flatnonzero(turns_back & moved[:-1] & moved[1:]):
        breaks[index + 1] |= not breaks[index]
    return np.append(False, breaks)


def _intervals_s(photos: Run) -> np.ndarray:
    """The real ones, where they are short and exact enough to smooth the GPS by."""
    lengths_m = np.hypot(*steps_m(photos).T)
    intervals_s = paced_s = lengths_m / PACE_M_S
    taken_s = np.array([photo.taken_s or 0 for photo in photos])
    if taken_s.all():
        seconds, which, counts = np.unique(taken_s, return_inverse=True, return_counts=True)
        # Several in one whole second are an interval mode's, which spaces them evenly.
        rank = np.arange(len(which)) - np.searchsorted(which, which)
        real_s = np.diff(taken_s + rank / counts[which])
        is_regular = np.isclose(real_s, np.median(real_s)).mean() > 0.9
        if is_regular or (seconds % 1).any():
            intervals_s = np.where(real_s > _LONGEST_INTERVAL_S, paced_s, real_s)
            intervals_s *= min(1, lengths_m.sum() / intervals_s.sum() / _SLOWEST_M_S)
    return np.clip(intervals_s, _SHORTEST_INTERVAL_S, _LONGEST_INTERVAL_S)


def _timed(photos: Run) -> list[Run]:
    if stays_put(photos):
        return [(photo,) for photo in photos]
    times_s = np.append(0, np.cumsum(_intervals_s(photos))).round(3).tolist()
    return [tuple(replace(photo, video_s=time_s) for photo, time_s in zip(photos, times_s))]


@lru_cache(maxsize=8)
def _runs(files: tuple[Identity, ...]) -> list[Run]:
    by_camera: dict[object, dict[object, Photo]] = defaultdict(dict)
    for file in files:
        photo = read_photo(file)
        if photo and photo.lonlat and not photo.is_panorama:
            camera = (photo.size, *photo.camera.items(), photo.taken_s is None)
            # A copy has its original's time, place and number of bytes.
            by_camera[camera].setdefault((photo.taken_s, photo.lonlat, file[1]), photo)
    found = []
    for different in by_camera.values():
        photos = tuple(sorted(different.values(), key=_order))
        for start, end in runs(np.cumsum(_breaks(photos))):
            found += _timed(photos[start:end])
    return found


def runs_in(folder: Path) -> list[Run]:
    """Records store a run by its first photograph, so this looks at that one folder alone."""
    paths = (path for path in folder.iterdir() if is_photo(path) and not path.name.startswith("."))
    return _runs(tuple(identity(path) for path in sorted(paths) if path.is_file()))


def run_of(path: Path) -> Run:
    for run in runs_in(path.absolute().parent):
        if any(photo.path.name == path.name for photo in run):
            return run
    raise InputError(tr("{name} is not a photograph with a GPS position.", name=path.name))
