"""Opening an SQLite file, on any system. Needs no library."""

import sqlite3
from pathlib import Path

_PATIENCE_S = 20


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    # With an empty authority, so that SQLite takes a Windows network path for a path.
    address = path.absolute().as_uri().removeprefix("file:")
    address = address if address.startswith("///") else f"//{address}"
    return sqlite3.connect(
        f"file:{address}?mode={mode}", _PATIENCE_S, isolation_level=None, uri=True
    )
