"""A town's record: one GeoPackage, changed in one transaction at a time."""

from __future__ import annotations

import os
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..defects.decisions import DECIDABLE, Decision
from ..defects.observations import digest
from ..errors import InputError
from ..geopackage import GeoPackage
from ..language import tr
from ..progress import QUIET, Progress
from ..rating.network import road_lines
from ..rating.segments import check_segment_count
from ..records import Crack, Road
from . import deciding, edits, footage, roads
from .format import FORMAT_VERSION, check_format, pictures_of
from .laying import lay_drives
from .pending import Pending
from .regrouping import place_defects, regroup
from .results import rate_sections
from .rows import from_row
from .schema import TABLES, WORKINGS, Drive, create_tables, keep_setting, setting, upgrade
from .shapes import redraw_shapes
from .to_drive import list_to_drive

_ADDED_PICTURES = "added"
_PICTURES = (".jpg", ".webp")


class Record:
    """Get one from `open_record`. The layers follow the changes when that block ends."""

    def __init__(self, db: GeoPackage, path: Path, progress: Progress) -> None:
        self.db, self.path, self.progress, self.pending = db, path, progress, Pending()
        self._spare_pictures: set[str] = set()

    def drives(self) -> list[Drive]:
        return [from_row(Drive, row) for row in self.db.every("drives")]

    def set_roads(self, given: Sequence[Road], segment_length_m: float = 50.0) -> None:
        """In place of any others. Decisions and ratings stay at their places."""
        mark = digest(
            float(segment_length_m),
            *((road.line.wkb_hex, replace(road, line=None)) for road in given),
        )
        if mark == setting(self.db, "roads"):
            return
        if setting(self.db, "roads"):
            self.progress.warn(tr("The record's roads are replaced by the ones given."))
        lines = road_lines(given, self.progress)
        check_segment_count(lines, segment_length_m)
        keep_setting(self.db, "roads", mark)
        keep_setting(self.db, "segment_length_m", segment_length_m)
        roads.remove_lines(
            self.db, [row["line_id"] for row in self.db.every("roads")], self.pending
        )
        attributes = roads.own_attributes(self.db, given)
        roads.add_lines(self.db, lines, self.pending, attributes)
        self.pending.clips.update(drive.clip_id for drive in self.drives())

    def add(self, clips: Iterable[footage.Footage]) -> None:
        """A clip that is there already is replaced."""
        for clip in clips:
            self.progress.check()
            footage.put_in(self.db, self.path, clip, self.pending)

    def remove(self, names: Iterable[str]) -> None:
        """Drives by their clip ids or file names. What was decided about their defects stays."""
        drives = self.drives()
        for name in dict.fromkeys(names):
            named = [drive for drive in drives if name in (drive.clip_id, drive.name)]
            if len(named) != 1:
                raise InputError(
                    tr(
                        "{count} drives are called {name}. Give the clip_id of the one to "
                        "remove, from the drives layer.",
                        count=len(named),
                        name=name,
                    )
                )
            if self.db.select("drives", "clip_id", [named[0].clip_id]):
                footage.take_out(self.db, named[0].clip_id, self.pending)

    def relocate(self, videos: dict[str, Path]) -> None:
        footage.relocate(self.db, self.path, videos)

    def decide(self, defect_id: str, **values: Any) -> Decision | None:
        """Sets fields of a defect, such as `status`. Returns what `restore` needs to undo it."""
        if unknown := values.keys() - DECIDABLE:
            raise TypeError(f"not an engineer's to set: {sorted(unknown)}")
        return deciding.decide(self.db, defect_id, values, self.pending)

    def restore(self, defect_id: str, decision: Decision | None) -> None:
        deciding.keep(self.db, defect_id, decision, self.pending)

    def add_defect(self, crack: Crack) -> str:
        """Returns its id."""
        crack = footage.filed(crack, self.path, _ADDED_PICTURES)
        return deciding.add_defect(self.db, crack, self.pending)

    def set_rating(self, block_id: str, pci: float | None, note: str | None = None) -> None:
        deciding.set_rating(self.db, block_id, pci, note, self.pending)

    def rebuild(self) -> None:
        """Works everything out again from the roads, the observations and the decisions."""
        db, pending = self.db, self.pending
        drawn = db.run("SELECT line_id FROM roads WHERE drawn_by NOT NULL").fetchall()
        roads.remove_lines(db, (line_id for (line_id,) in drawn), pending)
        for table in ("cracks", "decisions"):
            pending.defects.update(row["defect_id"] for row in db.every(table) if row["defect_id"])
        db.clear(*(table.name for table in WORKINGS), "history", "to_drive")
        pending.clips.update(drive.clip_id for drive in self.drives())
        roads.touch_every_section(db, pending)

    def settle(self) -> None:
        """Brings the layers into step with the changes so far."""
        db, pending, progress = self.db, self.pending, self.progress
        if pending.blocks_damaged:
            roads.restore_blocks(db, pending)
        if pending.clips:
            lay_drives(db, pending, progress.part(0, 0.5))
        if pending.lines_changed:
            roads.reattach_ratings(db, pending)
        regroup(db, pending, progress)
        moved = set(pending.defects)
        place_defects(db, pending, progress)
        rate_sections(db, pending, progress.part(0.6, 1))
        redraw_shapes(db, moved, pending.sections)
        if pending.drives_changed:
            list_to_drive(db)
            for table in (table for table in TABLES.values() if table.geometry):
                db.note_extent(table.name)
        self._spare_pictures |= pending.pictures
        self.pending = Pending()

    def commit(self) -> None:
        self.settle()
        unused = footage.unused_pictures(self.db, self._spare_pictures)
        self.db.clear("writing")
        self.progress.check()
        self.db.run("COMMIT")
        for picture in (self.path.parent / name for name in unused):
            # Only in a clip's folder of this record's: a copy's rows point into the original's.
            if picture.parent.parent == pictures_of(self.path) and picture.suffix in _PICTURES:
                with suppress(OSError):
                    picture.unlink()


@contextmanager
def reading(path: Path, mode: str = "rw") -> Iterator[GeoPackage]:
    """The record's tables, with SQLite's errors put plainly."""
    try:
        outdated = mode == "rw" and check_format(path) < FORMAT_VERSION
        with closing(GeoPackage(path, mode)) as db:
            if outdated and os.access(path, os.W_OK):
                db.begin()
                upgrade(db)
                db.run("COMMIT")
            yield db
    except sqlite3.DatabaseError as error:
        raise InputError(
            tr(
                "The record {name} could not be read or written ({reason}), and is unchanged. "
                "Check "
                "that it is a PaveTrace record, that no other program is writing to it, and that "
                "the disk has room.",
                name=path.name,
                reason=error,
            )
        ) from error


@contextmanager
def open_record(
    path: Path | str, progress: Progress = QUIET, create: bool = False
) -> Iterator[Record]:
    """All the block's changes are kept, or none. Edits of the layers are taken in first."""
    path = Path(path).absolute()
    new = create and not path.exists()
    # A new record appears only once it is whole.
    file = path.with_name(f".{uuid.uuid4().hex}.part") if new else path
    if new:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with reading(file, "rwc" if new else "rw") as db:
            db.begin()
            if new:
                create_tables(db)
            db.insert("writing", [{"busy": True}])
            record = Record(db, path, progress)
            if edits.has_edits(db):
                edits.take_edits(db, record.pending, progress)
                record.settle()
            yield record
            record.commit()
        if new:
            os.replace(file, path)
    finally:
        if new:
            file.unlink(missing_ok=True)


def take_in_edits(path: Path, progress: Progress = QUIET) -> bool:
    """Brings a record into step with edits of its layers. Returns whether there were any."""
    with reading(path) as db:
        edited = edits.has_edits(db)
    if edited:
        with open_record(path, progress):
            pass
    return edited
