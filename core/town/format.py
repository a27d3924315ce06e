"""Telling a record from any other file, and its format version. Needs no library."""

from __future__ import annotations

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from ..databases import connect
from ..errors import InputError
from ..language import tr

#: Raise it whenever the tables or their meaning change. `schema.upgrade` adds what is new.
FORMAT_VERSION = 2
FORMAT_SETTING = "pavetrace_format"


def _version(path: Path) -> int | None:
    with closing(connect(path)) as db:
        if {"name", "value"} <= {column[1] for column in db.execute("PRAGMA table_info(settings)")}:
            for (value,) in db.execute(
                "SELECT value FROM settings WHERE name = ?", [FORMAT_SETTING]
            ):
                return int(value)
    return None


def is_record(path: Path | None) -> bool:
    if path and path.suffix.lower() == ".gpkg":
        with suppress(sqlite3.Error):
            return _version(path) is not None
    return False


def check_format(path: Path) -> int:
    """Returns the record's version."""
    if not path.exists():
        raise InputError(tr("{path} does not exist. Check its name and its drive.", path=path))
    version = _version(path)
    if version is None:
        raise InputError(
            tr(
                "{name} is not a PaveTrace record. Choose your record, or a name that no file "
                "has yet.",
                name=path.name,
            )
        )
    if version > FORMAT_VERSION:
        raise InputError(
            tr("{name} was made by a newer PaveTrace. Update the plugin.", name=path.name)
        )
    return version


def pictures_of(record: Path) -> Path:
    return record.with_name(f"{record.stem}_pictures")


def mosaics_of(record: Path) -> dict[int, Path]:
    """By year, the earliest first."""
    paths = sorted(pictures_of(record).glob("mosaic_[0-9][0-9][0-9][0-9].gpkg"))
    return {int(path.stem[-4:]): path for path in paths}
