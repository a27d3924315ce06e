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
from .geopackage import shape_of
from .record import reading
from .rows import from_row
from .shapes import with_shapes


def strips_by_year(record: Path) -> dict[int, list[Strip]]:
    """Those whose pictures are there. Photographs with no date count as year 0."""
    years = defaultdict(list)
    with reading(record) as db:
        for strip in (from_row(Strip, row) for row in db.every("strips")):
            if (record.parent / strip.picture).is_file():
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
        except (sqlite3.Error, InputError) as error:
            progress.warn(
                tr(
                    "The record is saved, but {path} could not be brought up to date ({reason}). "
                    "Delete that file and update the record.",
                    path=path,
                    reason=error,
                )
            )


def copy_latest_mosaic(record: Path, path: Path) -> None:
    if mosaics := mosaics_of(record):
        shutil.copyfile(mosaics[max(mosaics)], path)
    else:
        with reading(record) as db:
            update_mosaic(path, [], near=shape_of(db.value("SELECT geom FROM drives")))


def shaped_cracks(record: Path) -> list[Crack]:
    with reading(record) as db:
        return with_shapes(
            db, [defect_id for (defect_id,) in db.run("SELECT defect_id FROM cracks")]
        )
