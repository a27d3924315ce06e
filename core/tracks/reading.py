"""One reader per track format, chosen by a file's content."""

import csv
import io
import zipfile
from pathlib import Path

from ..errors import InputError
from ..language import tr
from ..tables import decode
from ..video.clip import read_telemetry
from .fit import read_fit
from .fixes import Fixes
from .geojson import read_geojson
from .gopro import read_gopro
from .logger_table import read_table
from .markup import read_markup
from .nmea import SENTENCE, read_nmea

LARGEST_TRACK_MB = 200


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


def _read(path: Path) -> Fixes:
    if looks_like_video(path):
        return read_gopro(b"".join(payload for _, payload in read_telemetry(path)))
    _check_size(path.stat().st_size)
    raw = path.read_bytes()
    if raw.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            member = [m for m in archive.infolist() if m.filename.lower().endswith(".kml")][0]
            _check_size(member.file_size)
            raw = archive.read(member)
    if raw.startswith(b"DEVC"):
        return read_gopro(raw)
    if raw[8:12] == b".FIT":
        return read_fit(raw)
    text = decode(raw)
    if text.startswith("<"):
        return read_markup(text)
    if text.startswith("{"):
        return read_geojson(text)
    return read_nmea(text) if SENTENCE.search(text) else read_table(text)


def read_track(path: Path) -> Fixes:
    """Every timed fix in a track file or a GoPro video, in file order."""
    try:
        return _read(path)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        csv.Error,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(
            tr(
                "{name} is damaged, or is not a GPS track. Export it again, as GPX if you can.",
                name=path.name,
            )
        ) from error
