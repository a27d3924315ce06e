"""What a clip's tags and name say about when it began."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime

from ..errors import InputError
from ..times import parse_times, to_datetime, to_seconds
from .clip import Clip

_NAME_TIME = re.compile(
    r"(20\d\d)[-_]?(\d\d)[-_]?(\d\d)[-_ T]?(\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(\d{3}(?!\d))?"
)


def _credible(seconds: float) -> bool:
    """A camera that lost its clock restarts long ago, or on the first of January."""
    moment = to_datetime(seconds)
    return moment.year >= 2005 and not (moment.year < 2025 and moment.timetuple().tm_yday == 1)


def named_time_s(clip: Clip) -> float | None:
    if match := _NAME_TIME.search(clip.path.stem):
        year, month, day, hour, minute, second, thousandths = (int(g or 0) for g in match.groups())
        with suppress(ValueError):
            return to_seconds(datetime(year, month, day, hour, minute, second)) + thousandths / 1000
    return None


def tagged_time_s(clip: Clip, tag: str = "creation_time") -> float | None:
    with suppress(KeyError, InputError):
        # FFmpeg joins the values of a tag that a file holds twice.
        return parse_times([clip.tags[tag].partition(";")[0]])[0]
    return None


def start_hints_s(clip: Clip) -> list[float]:
    """The times at which the clip may have begun, likeliest first, zone errors aside."""
    apple = tagged_time_s(clip, "com.apple.quicktime.creationdate")
    tagged, named = tagged_time_s(clip), named_time_s(clip)
    hints = [apple]
    if tagged is not None:
        both = [tagged, tagged - clip.duration_s]
        if any(tag.startswith("com.android.") for tag in clip.tags):
            both.reverse()
        if named is not None:
            # The name holds the start, in some zone: prefer the reading that agrees with it.
            both.sort(key=lambda start: abs((start - named + 450) % 900 - 450) > 3)
        hints += both
    return [hint for hint in (*hints, named) if hint is not None and _credible(hint)]
