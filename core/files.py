"""Writing files whole, and finding them again after their folder has moved."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

# Results are usually saved beside the footage, or a folder or two below their common one.
_LEVELS_UP = 2
#: A file's path, size and date, which change when it does.
Identity = tuple[str, int, int]


def identity(path: Path) -> Identity:
    status = path.stat()
    return str(path.absolute()), status.st_size, status.st_mtime_ns


def write_whole(path: Path, data: bytes) -> None:
    unfinished = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        unfinished.write_bytes(data)
        os.replace(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def scratch_folder(home: Path) -> Iterator[Path]:
    """A hidden folder inside `home`, removed afterwards.

    Not `tempfile`'s: on Windows only its owner may read what is moved out of that, and it retries
    almost for ever in a folder that may not be written to.
    """
    folder = home / f".pavetrace-unfinished-{uuid.uuid4().hex[:8]}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def relative_to(path: str | Path, folder: Path) -> str:
    """With forward slashes, so that it reads the same on every system."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another Windows drive
        return str(path)


def file_name(path: str | None) -> str:
    """Of a path that was stored on any system."""
    return PureWindowsPath(path or "").name


def whereabouts(stored: str, folder: Path) -> Iterator[Path]:
    """Files that may be the one once at `stored`, if it has since moved along with `folder`."""
    parts = PureWindowsPath(stored).parts
    homes = [folder, *list(folder.parents)[:_LEVELS_UP]]
    tails = [parts[first:] for first in range(1, len(parts))] or [parts]
    places = [folder / stored, *(home.joinpath(*tail) for tail in tails for home in homes)]
    return (place for place in dict.fromkeys(places) if place.is_file())
