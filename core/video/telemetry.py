"""Finding what a camera stored in a video besides pictures and sound."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av

from ..errors import InputError
from .boxes import boxes
from .container import keep_only, open_container, tags_of

# Novatek's blocks begin so in an MP4, and as a private stream that no table lists in a TS.
_IN_MP4, _IN_TRANSPORT_STREAM = b"freeGPS ", b"\0\0\1\xbf"
_BLOCK_BYTES = 1024
# One comes each second, so a file that has none this far in is not read through for them.
_FIRST_BLOCK_WITHIN = 32 * 2**20
# As many blocks as the clip has seconds, give or take this, means that none is missing.
_SPARE_BLOCKS = 2


@dataclass(frozen=True)
class Payload:
    """`video_s` is its time in the video, where the file says."""

    video_s: float | None
    content: bytes
    is_subtitle: bool = False


def _gps_boxes(data: mmap.mmap, start: int, end: int, nested: bool = False) -> Iterator[bytes]:
    """The contents of an MP4's "gps " boxes: Novatek's list of blocks, or BlackVue's NMEA."""
    for kind, first, last in boxes(data, start, end):
        if kind == b"gps ":
            yield data[first:last]
        elif kind in (b"moov", b"free") and not nested:
            yield from _gps_boxes(data, first, last, nested=True)


def _listed_blocks(data: mmap.mmap, box: bytes) -> list[bytes]:
    entries = box[8 : len(box) // 8 * 8]
    blocks = [data[at : at + _BLOCK_BYTES] for at, _ in struct.iter_unpack(">II", entries)]
    return blocks if any(_IN_MP4 in block[:16] for block in blocks) else []


def _scanned_blocks(data: mmap.mmap, mark: bytes) -> list[bytes]:
    blocks, at = [], data.find(mark, 0, _FIRST_BLOCK_WITHIN)
    while at >= 0:
        following = data.find(mark, at + 1)
        end = following if at < following < at + _BLOCK_BYTES else at + _BLOCK_BYTES
        blocks.append(data[at:end])
        at = following
    return blocks


def _outside_streams(path: Path) -> list[bytes]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[:1] == b"G":
            return _scanned_blocks(data, _IN_TRANSPORT_STREAM)
        for box in _gps_boxes(data, 0, len(data)):
            if blocks := [box] if b"RMC," in box else _listed_blocks(data, box):
                return blocks
        return _scanned_blocks(data, _IN_MP4)


def read_payloads(path: Path) -> tuple[list[Payload], dict[str, str]]:
    """The packets of its data and subtitle streams, the blocks outside those, and its tags."""
    payloads: list[Payload] = []
    tags, duration_s = {}, 0.0
    # A recording that was cut off has no index, and its blocks are still there.
    with suppress(InputError, av.FFmpegError), open_container(path) as container:
        tags, duration_s = tags_of(container), (container.duration or 0) / av.time_base
        streams = [*container.streams.data, *container.streams.subtitles]
        keep_only(container, *streams)
        zero_s = (container.start_time or 0) / av.time_base
        for packet in container.demux(streams) if streams else ():
            if packet.size and packet.pts is not None:
                video_s = float(packet.pts * packet.time_base) - zero_s
                is_subtitle = packet.stream.type == "subtitle"
                payloads.append(
                    Payload(video_s=video_s, content=bytes(packet), is_subtitle=is_subtitle)
                )
    blocks = _outside_streams(path)
    one_a_second = len(blocks) > 1 and abs(len(blocks) - duration_s) <= _SPARE_BLOCKS
    for second, block in enumerate(blocks):
        payloads.append(Payload(video_s=second if one_a_second else None, content=block))
    return payloads, tags
