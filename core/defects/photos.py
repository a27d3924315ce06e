"""Photos for defects that the survey gave none, and labels that follow a change of class."""

from __future__ import annotations

import re
from pathlib import Path

import cv2
import numpy as np
import shapely

from ..defect_classes import CLASSES
from ..files import write_whole
from ..mosaic.strips import StripPicture
from ..publishing.palette import label
from ..records import Crack
from ..scanning.snapshots import outline, read_picture, save_snapshot, to_jpeg

_SIZE = np.array([960, 576])
# A photo shows half as much again as its defect, and never so little that it is a blur.
_SURROUNDINGS, _MOST_ENLARGED = 1.5, 2.5
_BACKGROUND = (116, 116, 116)
_CLEARANCE_PX = 6
_KINDS = "|".join(CLASSES)
_FIRST_LABEL = re.compile(rf"_({_KINDS})_[0-9a-f]{{8}}\.jpg$")
_LATER_LABEL = re.compile(rf"^as_({_KINDS})__")
# In levels: how far JPEG moves the colour of a thin outline.
_COLOUR_NOISE = 55
# Rows and columns. A label is known by its size, since its font differs between OpenCV's versions.
_LETTER_PX, _SMALLEST_LABEL_PX, _TALLEST_LABEL_PX = (9, 9), (17, 41), 45
# From a label's lower left corner to that of the box which it was drawn for.
_CORNER_PX = (4, 2)


def _caption(crack: Crack) -> str:
    return f"{label(crack.kind)} x{max(1, crack.count)}"


def cut_photo(picture: np.ndarray, box: np.ndarray, crack: Crack, folder: Path, name: str) -> str:
    """Saves the part of a BGR picture round a box, labelled. All of it must be fit to be shown."""
    scale = min(_MOST_ENLARGED, *_SIZE / np.maximum(_SURROUNDINGS * (box[2:] - box[:2]), 1))
    shift = _SIZE / 2 - scale * (box[:2] + box[2:]) / 2
    warp = np.column_stack([scale * np.eye(2), shift])
    photo = cv2.warpAffine(picture, warp, _SIZE.tolist(), borderValue=_BACKGROUND)
    outline(photo, scale * box + np.tile(shift, 2), crack.kind, _caption(crack))
    folder.mkdir(parents=True, exist_ok=True)
    return str(save_snapshot(photo, folder, f"{name}_{crack.kind}"))


def strip_photo(view: StripPicture, crack: Crack, folder: Path, name: str) -> str:
    """From above. What the strip leaves transparent is no road, and is painted out."""
    strip = view.picture
    road = np.where(strip[..., 3:] > 127, strip[..., :3], np.array(_BACKGROUND, np.uint8))
    pixels = view.to_pixels(
        shapely.get_coordinates(crack.shape or shapely.Point(crack.lon, crack.lat))
    )
    box = np.hstack([pixels.min(axis=0) - _CLEARANCE_PX, pixels.max(axis=0) + _CLEARANCE_PX])
    return cut_photo(road, box, crack, folder, name)


def first_label(snapshot: str | None) -> str | None:
    """The class that a photo was first given, which its name keeps."""
    named = _FIRST_LABEL.search(snapshot or "")
    return named[1] if named else None


def _colour(kind: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(CLASSES[kind].colour[1:]))[::-1])


def _painted_over(photo: np.ndarray, was: str, crack: Crack) -> bool:
    """Returns whether it found the old label: the largest solid patch of that class's colour."""
    alike = (np.abs(photo - _colour(was)).max(axis=2) < _COLOUR_NOISE).astype(np.uint8)
    unlettered = cv2.morphologyEx(alike, cv2.MORPH_CLOSE, np.ones(_LETTER_PX))
    solid = cv2.morphologyEx(unlettered, cv2.MORPH_OPEN, np.ones(_SMALLEST_LABEL_PX))
    patches = cv2.connectedComponentsWithStats(solid)[2][1:]
    if not len(patches := patches[patches[:, cv2.CC_STAT_HEIGHT] <= _TALLEST_LABEL_PX]):
        return False
    x, y, width, height, _ = max(patches.tolist(), key=lambda patch: patch[cv2.CC_STAT_AREA])
    alike[y : y + height, x : x + width] = 1
    parts = cv2.connectedComponents(alike)[1]
    with_outline = cv2.dilate((parts == parts[y, x]).astype(np.uint8), np.ones((3, 3))) > 0
    photo[with_outline] = _colour(crack.kind)
    corner = np.array([x, y + height]) + _CORNER_PX
    outline(photo, np.tile(corner, 2), crack.kind, _caption(crack))
    return True


def labelled_photo(crack: Crack, folder: Path) -> str | None:
    """Its snapshot, or a copy beside it with the present class. Paths may start from `folder`."""
    first = first_label(crack.snapshot)
    if not (crack.snapshot and first and crack.kind in CLASSES):
        return crack.snapshot
    given = folder / crack.snapshot
    later = _LATER_LABEL.match(given.name)
    was = later[1] if later else first
    if was == crack.kind:
        return crack.snapshot
    prefix = "" if crack.kind == first else f"as_{crack.kind}__"
    wanted = given.with_name(prefix + _LATER_LABEL.sub("", given.name))
    if not wanted.is_file():
        photo = read_picture(given) if given.is_file() else None
        if photo is None or not _painted_over(photo, was, crack):
            return crack.snapshot
        write_whole(wanted, to_jpeg(photo))
    return crack.snapshot.removesuffix(given.name) + wanted.name
