"""Putting a survey's clips into a record, and taking them out."""

from __future__ import annotations

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import shapely

from ..defects.observations import keys_of
from ..files import file_name, relative_to
from ..geodesy import METRES_PER_DEGREE, lengths_m
from ..geopackage import GeoPackage, Row
from ..records import Crack, Stretch, Strip
from ..times import seconds_or_nan
from ..video.identity import UNSEEN
from .format import pictures_of
from .laying import lift, redraw
from .pending import Pending
from .rows import from_row, shape_cell, to_row
from .schema import Drive

# Two surveys of one clip lie this close, whichever way each set the clock.
_SAME_PATH_DEG = 15 / METRES_PER_DEGREE
_PATH_TOLERANCE_DEG = 1 / METRES_PER_DEGREE


@dataclass
class Footage:
    """What one clip showed. Its paths are absolute."""

    clip_id: str
    coverage: list[Stretch] = field(default_factory=list)
    cracks: list[Crack] = field(default_factory=list)
    candidates: list[Crack] = field(default_factory=list)
    strips: list[Strip] = field(default_factory=list)
    model: str | None = None
    settings: str | None = None


def by_clip(
    coverage: Iterable[Stretch],
    cracks: Iterable[Crack],
    candidates: Iterable[Crack] = (),
    strips: Iterable[Strip] = (),
) -> list[Footage]:
    clips: dict[str, Footage] = {}
    for stretch in coverage:
        clips.setdefault(str(stretch.clip_id), Footage(str(stretch.clip_id))).coverage.append(
            stretch
        )
    found = defaultdict(list)
    for crack in cracks:
        found[crack.clip_id].append(crack)
    for crack in (crack for crack in candidates if crack.clip_id in clips):
        clips[str(crack.clip_id)].candidates.append(crack)
    for strip in (strip for strip in strips if strip.clip_id in clips):
        clips[str(strip.clip_id)].strips.append(strip)
    return [replace(clip, cracks=found[clip.clip_id]) for clip in clips.values()]


def _copied(picture: str | None, record: Path, folder: str) -> str | None:
    if not picture or not Path(picture).is_file():
        return None
    copy = pictures_of(record) / folder / Path(picture).name
    copy.parent.mkdir(parents=True, exist_ok=True)
    if not (copy.exists() and copy.stat().st_size == Path(picture).stat().st_size):
        shutil.copyfile(picture, copy)
    return relative_to(copy, record.parent)


def filed(crack: Crack, record: Path, folder: str) -> Crack:
    """With its snapshot copied beside the record, and its paths relative to that."""
    snapshot = _copied(crack.snapshot, record, folder)
    return replace(crack, snapshot=snapshot, video=_relative(crack.video, record))


def _relative(video: str | None, record: Path) -> str | None:
    return relative_to(video, record.parent) if video and Path(video).is_absolute() else video


def drive_of(clip: Footage, record: Path) -> Drive:
    first, last = clip.coverage[0], clip.coverage[-1]
    lines = [stretch.line for stretch in clip.coverage]
    last_s = (last.video_end_s or 0) - (last.video_s or 0)
    return Drive(
        line=shapely.LineString(shapely.get_coordinates(lines)).simplify(_PATH_TOLERANCE_DEG),
        clip_id=clip.clip_id,
        name=file_name(first.video),
        time=first.time,
        end_time=last.time and last.time + timedelta(seconds=last_s),
        length_m=round(sum(lengths_m(lines)), 1),
        rear=bool(json.loads(first.camera_model or "{}").get("rear")),
        video=_relative(first.video, record),
        last_path=first.video,
        model=clip.model,
        settings=clip.settings,
    )


def _same_footage(one: Drive, other: Drive) -> bool:
    """One camera cannot film two clips at the same place and time."""
    starts_s, ends_s = (
        np.array([seconds_or_nan(getattr(drive, name)) for drive in (one, other)])
        for name in ("time", "end_time")
    )
    together = ends_s.min() - starts_s.max() > (ends_s - starts_s).max() / 2
    points = shapely.line_interpolate_point(one.line, np.linspace(0, 1, 11), normalized=True)
    return bool(
        together
        and one.rear == other.rear
        and np.median(shapely.distance(points, other.line)) < _SAME_PATH_DEG
    )


def known_as(db: GeoPackage, drive: Drive) -> str | None:
    """The id under which the record has this clip. Stored layers may know it by no id."""
    if db.select("drives", "clip_id", [drive.clip_id]):
        return drive.clip_id
    for row in db.select("drives", "fid", db.within("drives", [drive.line.bounds])):
        unseen = drive.clip_id.startswith(UNSEEN) or row["clip_id"].startswith(UNSEEN)
        if unseen and _same_footage(drive, from_row(Drive, row)):
            return row["clip_id"]
    return None


def take_out(db: GeoPackage, clip: str, pending: Pending) -> list[Crack]:
    """Returns its observations. Decisions about them stay."""
    cracks = [from_row(Crack, row) for row in db.select("observations", "clip_id", [clip])]
    pending.pictures.update(row["picture"] for row in db.select("strips", "clip_id", [clip]))
    lift(db, clip, pending)
    redraw(db, clip, [], pending)
    for table in ("observations", "candidates", "scores", "coverage", "strips", "drives"):
        db.delete(table, "clip_id", [clip])
    pending.clips.discard(clip)
    pending.pictures.update(crack.snapshot for crack in cracks if crack.snapshot)
    return cracks


def _found_row(crack: Crack) -> Row:
    return to_row(crack) | shape_cell(crack) | {"features": crack.features}


def put_in(db: GeoPackage, record: Path, clip: Footage, pending: Pending) -> None:
    """In place of an earlier survey of the same clip, whose defects keep their ids."""
    drive, clip_id = drive_of(clip, record), clip.clip_id
    if earlier := known_as(db, drive):
        pending.replaced[clip_id] = [
            replace(c, clip_id=clip_id) for c in take_out(db, earlier, pending)
        ]
        db.run(
            "UPDATE decisions SET clip_id = ?, video = ? WHERE clip_id = ?",
            clip_id,
            drive.video,
            earlier,
        )
    db.insert("drives", [to_row(drive)])
    db.insert(
        "coverage",
        (
            to_row(replace(s, video=drive.video, clip_id=clip_id, clip_defects=None))
            for s in clip.coverage
        ),
    )
    cracks = [replace(filed(crack, record, clip_id), clip_id=clip_id) for crack in clip.cracks]
    for crack, key in zip(cracks, keys_of(cracks)):
        crack.defect_id, crack.found_class = crack.defect_id or key, crack.found_class or crack.kind
        db.insert("observations", [_found_row(crack) | {"key": key}])
    db.insert("candidates", (_found_row(filed(c, record, clip_id)) for c in clip.candidates))
    for strip in clip.strips:
        if picture := _copied(strip.picture, record, clip_id):
            kept = replace(strip, picture=picture, video=drive.video, clip_id=clip_id)
            db.insert("strips", [to_row(kept)])
    pending.clips.add(clip_id)
    pending.fresh.add(clip_id)


def relocate(db: GeoPackage, record: Path, videos: dict[str, Path]) -> None:
    """Notes where clips are now."""
    moved = []
    for row in db.select("drives", "clip_id", videos):
        path = str(videos[row["clip_id"]].absolute())
        db.update("drives", row["fid"], {"last_path": path, "video": _relative(path, record)})
        if _relative(path, record) != row["video"]:
            moved.append(row["clip_id"])
    with_video = ("coverage", "strips", "observations", "candidates", "decisions", "cracks")
    for table in with_video if moved else ():
        db.among(
            f"""UPDATE {table} SET video =
            (SELECT video FROM drives WHERE clip_id = {table}.clip_id)
            WHERE clip_id IN ()""",  # nosec B608
            moved,
        )


def unused_pictures(db: GeoPackage, pictures: set[str]) -> set[str]:
    if not pictures:
        return pictures
    used = db.run(
        """SELECT snapshot FROM observations UNION SELECT snapshot FROM decisions
        UNION SELECT picture FROM strips"""
    )
    return pictures - {picture for (picture,) in used}
