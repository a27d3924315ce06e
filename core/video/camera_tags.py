"""What an MP4 or MOV says of its camera in places where FFmpeg does not look."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path

from .boxes import boxes

_APPLE = "com.apple.quicktime."
_APPLE_NAMES = {
    "camera.focal_length.35mm_equivalent": "focal_length_35mm",
    "camera.lens_model": "lens",
    "make": "make",
    "model": "model",
}
_GOPRO_NAMES = {b"MINF": "model", b"CASN": "serial", b"VFOV": "lens"}
_TEXT, _WHOLE_NUMBERS = 1, (21, 22)  # QuickTime's types of data
_LARGEST_BOX = 2**20


def _found(data: mmap.mmap, start: int, end: int, depth: int = 0) -> Iterator[tuple[bytes, bytes]]:
    for kind, first, last in boxes(data, start, end):
        if kind in (b"moov", b"trak", b"udta") and depth < 3:
            yield from _found(data, first, last, depth + 1)
        elif kind in (b"meta", b"GPMF"):
            yield kind, data[first : min(last, first + _LARGEST_BOX)]


def _apple(meta: bytes) -> dict[str, str]:
    """Values in the list are numbered by their names' places among the keys."""
    parts = {kind: (first, last) for kind, first, last in boxes(meta, 0, len(meta))}
    if b"keys" not in parts or b"ilst" not in parts:
        return {}
    start, end = parts[b"keys"]
    keys = [meta[first:last].decode("latin-1") for _, first, last in boxes(meta, start + 8, end)]
    names = {
        struct.pack(">I", number): _APPLE_NAMES.get(key.removeprefix(_APPLE))
        for number, key in enumerate(keys, 1)
    }
    tags = {}
    for number, start, end in boxes(meta, *parts[b"ilst"]):
        for kind, first, last in boxes(meta, start, end):
            if kind == b"data" and (name := names.get(number)):
                form, value = int.from_bytes(meta[first : first + 4], "big"), meta[first + 8 : last]
                if form == _TEXT:
                    tags[name] = value.decode(errors="replace")
                elif form in _WHOLE_NUMBERS:
                    tags[name] = str(int.from_bytes(value[:8], "big"))
    return tags


def _gopro_value(settings: bytes, key_and_type: bytes) -> bytes:
    entry = settings.partition(key_and_type)[2]
    return entry[3 : 3 + entry[0] * int.from_bytes(entry[1:3], "big")] if entry else b""


def _gopro(settings: bytes) -> dict[str, str]:
    tags = {
        name: _gopro_value(settings, key + b"c").strip(b"\0 ").decode("latin-1")
        for key, name in _GOPRO_NAMES.items()
    }
    if len(diagonal := _gopro_value(settings, b"ZFOVf")) == 4:
        tags["diagonal_fov_deg"] = f"{struct.unpack('>f', diagonal)[0]:.1f}"
    return {"make": "GoPro"} | {name: value for name, value in tags.items() if value}


def camera_tags(path: Path) -> dict[str, str]:
    """Any of make, model, serial, lens, focal_length_35mm and diagonal_fov_deg."""
    tags: dict[str, str] = {}
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for kind, content in _found(data, 0, len(data)):
            tags |= _gopro(content) if kind == b"GPMF" else _apple(content)
    return tags
