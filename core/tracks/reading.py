"""One reader per track format, chosen by a file's content."""

from __future__ import annotations

import csv
import gzip
import io
import json
import re
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..language import tr
from ..tables import decode
from ..video.telemetry import Payload
from . import card_log
from .embedded import from_payloads, read_embedded
from .fit import read_fit
from .fixes import Fixes, NoTrack, collect, from_parts
from .geojson import is_in_degrees, read_geojson
from .layers import LAYER_SUFFIXES, WORKBOOK_SUFFIXES, read_layers
from .logger_table import read_table
from .markup import read_markup
from .nmea import SENTENCE, read_nmea
from .subtitles import CUE, read_subtitles
from .workbook import read_workbook

LARGEST_TRACK_MB = 200
_ARCHIVE_SUFFIXES = (".kmz", ".zip", ".gz")
#: What is tried as a track where nobody has named one, the likeliest first.
TRACK_SUFFIXES = (
    *(".gpx", ".nmea", ".gps", ".fit", ".tcx", ".kml", ".geojson", ".json", ".csv", ".tsv"),
    *(".srt", ".vtt", ".log", ".txt", ".gpx.gz", ""),
    *LAYER_SUFFIXES,
    *(".xlsx", *WORKBOOK_SUFFIXES),
    *_ARCHIVE_SUFFIXES,
)
_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, EOFError),
    *(csv.Error, struct.error, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile),
    SyntaxError,  # a workbook's XML
    RuntimeError,  # a zip with a password, or JSON that is nested too deeply
)


def looks_like_video(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(400)
    transport_stream = head[0:377:188] == b"GGG" or head[4:389:192] == b"GGG"
    quicktime = head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide")
    return transport_stream or quicktime or head[:4] in (b"RIFF", b"\x1aE\xdf\xa3")


def _check_size(size: int) -> None:
    if size > LARGEST_TRACK_MB * 2**20:
        raise InputError(
            tr("The track is over {limit} MB. Export one day at a time.", limit=LARGEST_TRACK_MB)
        )


def _unzip(path: Path, folder: Path) -> list[Path]:
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
        # A Mac adds a hidden twin of each file.
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
        ]
        _check_size(sum(member.file_size for member in members))
        files = [Path(archive.extract(member, folder)) for member in members]
    return [file for file in files if file.suffix.lower() in TRACK_SUFFIXES]


def _gunzip(path: Path, folder: Path) -> list[Path]:
    with gzip.open(path) as archive:
        raw = archive.read(LARGEST_TRACK_MB * 2**20 + 1)
    (folder / path.stem).write_bytes(raw)
    return [folder / path.stem]


def _read_text(path: Path, raw: bytes) -> Fixes:
    text = re.sub(r"\r\n?", "\n", decode(raw))
    if text.startswith("<"):
        return read_markup(text)
    if text.startswith("{"):
        document = json.loads(text)
        return read_geojson(document) if is_in_degrees(document) else read_layers(path)
    # NMEA is ASCII, and a serial log may have bytes between its sentences that are no text at all.
    for log in (raw.decode("latin-1"), text):
        if SENTENCE.search(log):
            return read_nmea(log)
    if card_log.ROW.search(text):
        clips = card_log.points_by_clip(text).values()
        return collect([point for points in clips for point in points])
    return read_subtitles(text) if CUE.search(text) else read_table(text)


def _read(path: Path, may_unpack: bool = True) -> Fixes:
    if looks_like_video(path):
        return read_embedded(path).fixes
    _check_size(path.stat().st_size)
    if path.suffix.lower() == ".xlsx":
        return read_workbook(path)
    if path.suffix.lower() in LAYER_SUFFIXES + WORKBOOK_SUFFIXES:
        return read_layers(path)
    raw = path.read_bytes()
    if may_unpack and (unpack := {b"PK": _unzip, b"\x1f\x8b": _gunzip}.get(raw[:2])):
        with tempfile.TemporaryDirectory() as folder:
            files = unpack(path, Path(folder))
            return from_parts((file.name, partial(_read, file, False)) for file in files)
    if raw.startswith(b"DEVC"):
        return from_payloads([Payload(video_s=None, content=raw)]).fixes
    return read_fit(raw) if raw[8:12] == b".FIT" else _read_text(path, raw)


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Whatever reading a file raises becomes a message that names it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path.name}: {error}") from error
    except _DAMAGE as error:
        raise NoTrack(
            tr(
                "{name} is damaged, or is not a GPS track. Export it again, as GPX if you can.",
                name=path.name,
            )
        ) from error


def read_track(path: Path) -> Fixes:
    """Every timed fix in a track file or a video, in file order."""
    with plain_errors(path):
        return _read(path)
