"""Naming what a scan found, and knowing it again when the same road is scanned anew."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from scipy.spatial import KDTree

from ..defect_classes import family
from ..geodesy import on_globe_m
from ..records import SAME_SURVEY_S, Crack, Stretch
from ..times import seconds_or_nan
from ..video.identity import clip_id
from .observations import found_family, keys_of

# One clip places a defect alike each time. Another pass has the error of its GPS besides.
_SAME_CLIP_M, _OTHER_PASS_M = 2.0, 6.0
# A defect that an engineer added was missed, so a finding near it is likelier to be another.
_ADDED_SHARE = 0.5
# A corrected clock moves a defect this far, but not within its frame.
_CLOCK_ERROR_M, _SAME_MOMENT_S = 60.0, 0.05
_PICTURE_DIGEST = re.compile(r"_[0-9a-f]{8}\.jpg$")


def identify(cracks: Sequence[Crack], coverage: Sequence[Stretch]) -> None:
    """Marks a fresh scan with its clips' ids, what was found, and each defect's first id."""
    videos = {stretch.video for stretch in coverage} | {crack.video for crack in cracks}
    clips = {video: clip_id(Path(str(video))) for video in videos}
    for stretch in coverage:
        stretch.clip_id = clips[stretch.video]
    for crack in cracks:
        crack.clip_id = clips[crack.video]
        crack.found_class, crack.found_severity = crack.kind, crack.severity
    for crack, key in zip(cracks, keys_of(cracks)):
        crack.defect_id = key


def same_picture(one: Crack, other: Crack) -> bool:
    ours, theirs = (_PICTURE_DIGEST.search(crack.snapshot or "") for crack in (one, other))
    return bool(ours and theirs and ours[0] == theirs[0])


def _same_part_of_frame(one: Crack, other: Crack) -> bool:
    if (
        not (one.box and other.box)
        or abs((one.video_s or 0) - (other.video_s or 0)) > _SAME_MOMENT_S
    ):
        return False
    ours, theirs = (shapely.box(*map(float, str(crack.box).split(","))) for crack in (one, other))
    return bool(2 * ours.intersection(theirs).area > max(ours.area, theirs.area))


def _unlikeness(old: Crack, new: Crack, apart_m: float) -> float:
    """Under 1 if they may be one defect."""
    if same_picture(old, new) or (old.defect_id and old.defect_id == new.defect_id):
        return -2.0 if same_picture(old, new) else -1.0
    if found_family(new) not in (found_family(old), family(old.kind)):
        return np.inf
    if old.clip_id == new.clip_id:
        if _same_part_of_frame(old, new):
            return 0.0
    elif abs(seconds_or_nan(old.time) - seconds_or_nan(new.time)) > SAME_SURVEY_S or (
        old.direction and new.direction and old.direction != new.direction
    ):
        return np.inf
    one_pass = old.clip_id == new.clip_id and (old.passes or 1) == 1
    reach_m = (_SAME_CLIP_M if one_pass else _OTHER_PASS_M) * (
        1 if old.found_class else _ADDED_SHARE
    )
    return apart_m / (reach_m + (old.length_m or 0) / 4 * (old.kind != "transverse"))


def heirs(earlier: Sequence[Crack], found: Sequence[Crack]) -> dict[int, int]:
    """For each earlier defect that was found again, the index of its one twin."""
    if not earlier or not found:
        return {}
    old, new = (on_globe_m(np.array([(c.lon, c.lat) for c in part])) for part in (earlier, found))
    pairs = []
    for i, near in enumerate(KDTree(new).query_ball_point(old, _CLOCK_ERROR_M)):
        for j, apart_m in zip(near, np.linalg.norm(new[near] - old[i], axis=1).tolist()):
            pairs.append((_unlikeness(earlier[i], found[j], apart_m), i, j))
    twins: dict[int, int] = {}
    taken = set()
    for _, i, j in sorted(pair for pair in pairs if pair[0] < 1):
        if i not in twins and j not in taken:
            twins[i] = j
            taken.add(j)
    return twins
