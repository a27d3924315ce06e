"""What a clip's tags and name say about when it began."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..errors import InputError
from ..times import parse_times, to_datetime, to_seconds

_NAME_TIME = re.compile(
    r"(20\d\d)[-_]?(\d\d)[-_]?(\d\d)[-_ T]?(\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(\d{3}(?!\d))?"
)
# Dashcams' FILE260602-111500F.
_SHORT_NAME_TIME = re.compile(r"(?<!\d)(\d\d)(\d\d)(\d\d)[-_](\d\d)(\d\d)(\d\d)(\d{3})?(?!\d)")


def _credible(seconds: float) -> bool:
    """A camera that lost its clock restarts long ago, or on the first of January."""
    moment = to_datetime(seconds)
    return moment.year >= 2005 and not (moment.year < 2025 and moment.timetuple().tm_yday == 1)


def named_time_s(path: Path) -> float | None:
    for pattern in (_NAME_TIME, _SHORT_NAME_TIME):
        if match := pattern.search(path.stem):
            year, month, day, hour, minute, second, ms = (int(g or 0) for g in match.groups())
            with suppress(ValueError):
                moment = datetime(2000 + year % 2000, month, day, hour, minute, second)
                return to_seconds(moment) + ms / 1000
    return None


def date_tag_s(tags: dict[str, str], tag: str = "creation_time") -> float | None:
    with suppress(KeyError, InputError):
        # FFmpeg joins the values of a tag that a file holds twice.
        return parse_times([tags[tag].partition(";")[0]])[0]
    return None


def start_hints_s(path: Path, tags: dict[str, str], duration_s: float) -> list[float]:
    """The times at which the clip may have begun, likeliest first, zone errors aside."""
    apple = date_tag_s(tags, "com.apple.quicktime.creationdate")
    tagged, named = date_tag_s(tags), named_time_s(path)
    hints = [apple]
    if tagged is not None:
        both = [tagged, tagged - duration_s]
        if any(tag.startswith("com.android.") for tag in tags):
            both.reverse()
        if named is not None:
            # The name holds the start, in some zone: prefer the reading that agrees with it.
            both.sort(key=lambda start: abs((start - named + 450) % 900 - 450) > 3)
        hints += both
    return [hint for hint in (*hints, named) if hint is not None and _credible(hint)]
