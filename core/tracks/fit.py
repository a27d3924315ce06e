"""Garmin's FIT."""

from datetime import datetime

import fitdecode

from ..errors import InputError
from ..language import tr
from ..times import to_seconds
from .fixes import Fixes, collect

_DEGREES_PER_SEMICIRCLE = 180 / 2**31


def read_fit(raw: bytes) -> Fixes:
    points = []
    try:
        for frame in fitdecode.FitReader(raw, error_handling=fitdecode.ErrorHandling.IGNORE):
            if frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == "record":
                names = ("position_long", "position_lat", "timestamp")
                lon, lat, time = (frame.get_value(name, fallback=None) for name in names)
                if lon is not None and lat is not None:
                    seconds = to_seconds(time) if isinstance(time, datetime) else None
                    scale = _DEGREES_PER_SEMICIRCLE
                    points.append((lon * scale, lat * scale, seconds))
    except fitdecode.FitError as error:
        raise InputError(tr("The FIT file is damaged. Export the track again.")) from error
    return collect(points)
