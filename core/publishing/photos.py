"""A small photograph of each block, for the web map. They show road and nothing else."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import cv2
import numpy as np
import shapely

from ..language import tr
from ..progress import Progress
from ..records import Crack, Segment, Strip
from ..scanning.snapshots import to_jpeg
from .places import ON_IT_DEG, defects_on, gravest_first

#: As many as make a page that a phone still opens, at the smallest size.
MOST_PHOTOS = 4000
# The pixels of all the photographs together, which come to about 12 MB.
_ALL_PIXELS = 100e6
_WIDEST_PX, _SHAPE, _QUALITY = 480, 0.6, 60
_UNSEEN_GREY = 200


@dataclass(frozen=True)
class Photo:
    path: Path
    time: datetime | None
    from_above: bool = False


def choose_photos(
    blocks: Sequence[Segment], cracks: Sequence[Crack], strips: Sequence[Strip], folder: Path
) -> dict[int, Photo]:
    """By block: its gravest defect or else its latest strip, whose path starts at `folder`."""
    photos = {}
    strips = sorted(strips, key=lambda strip: str(strip.time))
    middles = np.array([shapely.centroid(strip.line) for strip in strips], object)
    tree = shapely.STRtree([block.line for block in blocks])
    for number, index in tree.query_nearest(middles, ON_IT_DEG, all_matches=False).T.tolist():
        if blocks[index].rated_by != "work" and (folder / strips[number].picture).is_file():
            photos[index] = Photo(folder / strips[number].picture, strips[number].time, True)
    for index, own in enumerate(defects_on(blocks, [crack for crack in cracks if crack.counted])):
        pictured = (c for c in gravest_first(own) if c.snapshot and Path(c.snapshot).is_file())
        if crack := next(pictured, None):
            photos[index] = Photo(Path(crack.snapshot or ""), crack.time)
    return photos


def _thumbnail(photo: Photo, width_px: int) -> str | None:
    raw = np.fromfile(photo.path, np.uint8)
    mode = cv2.IMREAD_UNCHANGED if photo.from_above else cv2.IMREAD_COLOR
    picture = cv2.imdecode(raw, mode) if len(raw) else None
    if picture is None:
        return None
    if photo.from_above:
        beyond = max(0, len(picture) - round(picture.shape[1] / _SHAPE)) // 2
        picture = cv2.rotate(picture[beyond : len(picture) - beyond], cv2.ROTATE_90_CLOCKWISE)
        picture[(picture[..., 3:] == 0).any(axis=2)] = _UNSEEN_GREY
    scale = min(1, width_px / picture.shape[1])
    small = cv2.resize(picture[..., :3], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return base64.b64encode(to_jpeg(small, _QUALITY)).decode()


def thumbnails(
    photos: dict[int, Photo], blocks: Sequence[Segment], progress: Progress
) -> dict[int, str]:
    """JPEGs in base64. The more there are, the smaller each is."""
    kept = sorted(photos, key=lambda index: blocks[index].pci_est or 0)[:MOST_PHOTOS]
    if len(photos) > MOST_PHOTOS:
        progress.warn(
            tr(
                "A page holds {count:,} photographs, so the best blocks have none. Make a page for "
                "each district.",
                count=MOST_PHOTOS,
            )
        )
    width_px = min(_WIDEST_PX, round((_ALL_PIXELS / _SHAPE / max(len(kept), 1)) ** 0.5))
    found = {}
    for done, index in enumerate(kept):
        progress.reach(done / len(kept))
        if thumbnail := _thumbnail(photos[index], width_px):
            found[index] = thumbnail
    return found
