"""Writing a file so that it is either whole or not there."""

import os
import uuid
from pathlib import Path


def write_whole(path: Path, data: bytes) -> None:
    unfinished = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        unfinished.write_bytes(data)
        os.replace(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)
