"""What a photograph says about itself."""

from __future__ import annotations

import json
import math
import struct
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from PIL import Image
from PIL.ExifTags import GPSTAGS, TAGS

from ..errors import InputError
from ..files import Identity
from ..times import parse_times

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
_EXIF_TAGS, _GPS_TAGS = 0x8769, 0x8825
_SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)
_FILM_WIDTH_MM = 36
_RESOLUTION_UNITS_MM = {2: 25.4, 3: 10, 4: 1}
_ZONE_STEP_S = 900
_UNREADABLE = (ValueError, TypeError, LookupError, ArithmeticError, struct.error, InputError)


@dataclass(frozen=True)
class Photo:
    """`size` is (width, height) upright. `camera` has its make, model, serial and lens.

    `video_s` is its place in a run of photographs.
    """

    path: Path
    size: tuple[int, int]
    camera: dict[str, str]
    lonlat: tuple[float, float] | None
    heading_deg: float | None
    taken_s: float | None
    is_panorama: bool
    video_s: float = 0.0


def _text(value: Any) -> str:
    text = value.decode("latin-1") if isinstance(value, bytes) else str(value or "")
    return text.strip("\0 ")


def _degrees(tags: dict[str, Any], name: str) -> float:
    parts = tags[name] if isinstance(tags[name], tuple) else [tags[name]]
    value = sum(float(part) / 60**place for place, part in enumerate(parts))
    return -abs(value) if _text(tags.get(f"{name}Ref")).upper()[:1] in ("S", "W") else value


def _lonlat(tags: dict[str, Any]) -> tuple[float, float] | None:
    with suppress(*_UNREADABLE):
        if "MAPLatitude" in tags:
            lon, lat = float(tags["MAPLongitude"]), float(tags["MAPLatitude"])
        else:
            lon, lat = _degrees(tags, "GPSLongitude"), _degrees(tags, "GPSLatitude")
        # A camera with no fix writes zeros, or marks its last place as void.
        if abs(lon) <= 180 and abs(lat) <= 90 and (lon or lat) and tags.get("GPSStatus") != "V":
            return lon, lat
    return None


def _heading_deg(tags: dict[str, Any]) -> float | None:
    with suppress(*_UNREADABLE):
        by_mapillary = tags.get("MAPCompassHeading", {}).get("TrueHeading")
        heading_deg = float(tags.get("GPSImgDirection", by_mapillary))
        return heading_deg % 360 if math.isfinite(heading_deg) else None
    return None


def _time_s(text: str) -> float | None:
    with suppress(InputError):
        return parse_times([text])[0]
    return None


def _gps_time_s(tags: dict[str, Any]) -> float | None:
    with suppress(*_UNREADABLE):
        if "MAPCaptureTime" in tags:
            return _time_s("{}-{}-{} {}:{}:{}.{}".format(*tags["MAPCaptureTime"].split("_")))
        hours, minutes, seconds = map(float, tags["GPSTimeStamp"])
        return _time_s(
            f"{_text(tags['GPSDateStamp'])} {hours:02.0f}:{minutes:02.0f}:{seconds:06.3f}"
        )
    return None


def _taken_s(tags: dict[str, Any]) -> float | None:
    """By the camera's clock, which ticks for each picture, in the zone that the GPS shows."""
    fraction = _text(tags.get("SubsecTimeOriginal"))
    zone = _text(tags.get("OffsetTimeOriginal")).strip(": ")
    clock = f"{_text(tags.get('DateTimeOriginal'))}.{fraction if fraction.isdigit() else 0}"
    clock_s, gps_s = _time_s(clock + zone), _gps_time_s(tags)
    if clock_s is None or gps_s is None:
        return clock_s or gps_s
    return clock_s + _ZONE_STEP_S * round((gps_s - clock_s) / _ZONE_STEP_S)


def _focal_length_35mm(tags: dict[str, Any], size: tuple[int, int]) -> float:
    """Zero if it is not known."""
    with suppress(*_UNREADABLE):
        if stated_mm := float(tags.get("FocalLengthIn35mmFilm") or 0):
            return stated_mm
        unit_mm = _RESOLUTION_UNITS_MM[tags.get("FocalPlaneResolutionUnit", 2)]
        full_width_px = max(tags.get("ExifImageWidth", 0), *size)
        sensor_mm = full_width_px / float(tags["FocalPlaneXResolution"]) * unit_mm
        return float(tags["FocalLength"]) * _FILM_WIDTH_MM / sensor_mm
    return 0


def _camera(tags: dict[str, Any], size: tuple[int, int]) -> dict[str, str]:
    focal_mm = _focal_length_35mm(tags, size)
    facts = {
        "make": _text(tags.get("Make")),
        "model": _text(tags.get("Model")),
        "serial": _text(tags.get("BodySerialNumber")),
        "focal_length_35mm": f"{focal_mm:.1f}" if focal_mm > 0 else "",
    }
    return {name: value for name, value in facts.items() if value}


def _tags(image: Any) -> dict[str, Any]:
    exif = image.getexif()
    tags = {TAGS.get(k, ""): v for k, v in (dict(exif) | exif.get_ifd(_EXIF_TAGS)).items()}
    tags |= {GPSTAGS.get(k, ""): v for k, v in exif.get_ifd(_GPS_TAGS).items()}
    with suppress(*_UNREADABLE):  # Mapillary's apps keep the place in the description, as JSON
        described = json.loads(tags["ImageDescription"])
        tags |= {name: described[name] for name in described if name.startswith("MAP")}
    return tags


@lru_cache(maxsize=50_000)
def read_photo(file: Identity) -> Photo | None:
    """None if it is no picture that can be read."""
    path = Path(file[0])
    with suppress(OSError, Image.DecompressionBombError, *_UNREADABLE), Image.open(path) as image:
        tags, (width, height) = _tags(image), image.size
        is_sideways = tags.get("Orientation") in _SIDEWAYS_ORIENTATIONS
        size = (height, width) if is_sideways else (width, height)
        return Photo(
            path=path,
            size=size,
            camera=_camera(tags, size),
            lonlat=_lonlat(tags),
            heading_deg=_heading_deg(tags),
            taken_s=_taken_s(tags),
            is_panorama="equirectangular" in _text(image.info.get("xmp")),
        )
    return None
