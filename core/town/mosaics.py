"""A record's mosaics, one for each year, kept in step with its strips."""

from __future__ import annotations

import shutil
import sqlite3
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from ..errors import Cancelled, InputError
from ..language import tr
from ..mosaic.mosaic import update_mosaic
from ..progress import QUIET, Progress
from ..records import Crack, Strip
from .format import mosaics_of, pictures_of
from .record import reading
from .rows import from_row
from .schema import Drive
from .shapes import with_shapes


def strips_by_year(record: Path) -> dict[int, list[Strip]]:
    """Photographs with no date count as year 0."""
    years = defaultdict(list)
    with reading(record) as db:
        for strip in (from_row(Strip, row) for row in db.every("strips")):
            years[strip.time.year if strip.time else 0].append(strip)
    return years


def update_mosaics(record: Path, progress: Progress = QUIET) -> None:
    """The record is whole without them, so what stops this is no error: the next run goes on."""
    years = strips_by_year(record)
    for year, path in mosaics_of(record).items():
        if year not in years:
            with suppress(OSError):  # on Windows, while QGIS shows it
                path.unlink()
    for number, (year, strips) in enumerate(years.items()):
        path = pictures_of(record) / f"mosaic_{year:04d}.gpkg"
        try:
            path.parent.mkdir(exist_ok=True)
            update_mosaic(
                path,
                strips,
                record.parent,
                progress.part(number / len(years), (number + 1) / len(years)),
            )
        except Cancelled:
            progress.warn(
                tr(
                    "The record is saved, but its mosaic is unfinished. Update the record to "
                    "finish it."
                )
            )
            return
        except (sqlite3.Error, InputError, OSError) as error:
            progress.warn(
                tr(
                    "The record is saved, but {path} could not be brought up to date ({reason}). "
                    "If it is damaged, delete it and update the record.",
                    path=path,
                    reason=error,
                )
            )


def copy_mosaic(record: Path, path: Path, progress: Progress = QUIET) -> None:
    """That of the year of the drive that was added last."""
    with reading(record) as db:
        last = db.run("SELECT * FROM drives ORDER BY fid DESC").fetchone()
    drive = from_row(Drive, last)
    if mosaic := mosaics_of(record).get(drive.time.year if drive.time else 0):
        shutil.copyfile(mosaic, path)
    else:
        update_mosaic(path, [], progress=progress, near=drive.line)


def shaped_cracks(record: Path) -> list[Crack]:
    with reading(record) as db:
        return with_shapes(
            db, [defect_id for (defect_id,) in db.run("SELECT defect_id FROM cracks")]
        )
