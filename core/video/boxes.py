"""The boxes that an MP4 or MOV file is made of."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterator


def boxes(data: bytes | mmap.mmap, start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """The kind of each box between two places, and where its contents begin and end."""
    while start + 8 <= end:
        size, kind = struct.unpack_from(">I4s", data, start)
        header = 8
        if size == 1 and start + 16 <= end:
            (size,), header = struct.unpack_from(">Q", data, start + 8), 16
        if size < header:
            return
        yield kind, start + header, min(start + size, end)
        start += size
