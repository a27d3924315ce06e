"""Times as people and loggers write them. Inside the core a time is seconds since 1970, UTC."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta, timezone

from dateutil import parser, tz

from .errors import InputError
from .language import tr

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})([./-])(\d{1,2})\2\d{2,4}(?!\d)")
_NUMBER = re.compile(r"\d+([.,]\d*)?([eE]\+?\d+)?")
_YEAR_1990_S, _YEAR_2100_S = 631_152_000, 4_102_444_800
_SPREADSHEET_1970_DAYS = 25_569


def to_datetime(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=round(float(seconds), 3))


def to_seconds(moment: datetime) -> float:
    return (moment.replace(tzinfo=moment.tzinfo or timezone.utc) - EPOCH).total_seconds()


def seconds_or_nan(moment: datetime | None) -> float:
    return to_seconds(moment) if moment else math.nan


def date_or_none(seconds: float) -> date | None:
    return to_datetime(seconds).date() if math.isfinite(seconds) else None


def iso(seconds: float) -> str:
    return to_datetime(seconds).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _day_first(texts: Sequence[str]) -> bool:
    dates = [match for text in texts if (match := _NUMERIC_DATE.search(text))]
    if any(int(found[1]) > 12 or found[2] == "." for found in dates):
        return True
    unclear = [found[0] for found in dates if int(found[1]) != int(found[3])]
    if unclear and all(int(found[3]) <= 12 for found in dates):
        raise InputError(
            tr(
                "The date {date} is ambiguous: the day or the month could come first. "
                "Write dates as year-month-day, such as 2026-03-04.",
                date=unclear[0],
            )
        )
    return False


def _from_number(number: float) -> float:
    """Epoch seconds to nanoseconds, or a spreadsheet's day number, told apart by size."""
    readings = [number / 1000**power for power in range(4)]
    for seconds in (*readings, (number - _SPREADSHEET_1970_DAYS) * 86_400):
        if _YEAR_1990_S < seconds < _YEAR_2100_S:
            return seconds
    raise ValueError(number)


def _zone(name: str | None, offset_s: int | None) -> tz.tzoffset | None:
    if name and offset_s is None:
        raise ValueError(name)
    return None if offset_s is None else tz.tzoffset(name, offset_s)


def _from_text(text: str, day_first: bool) -> float:
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    if ":" not in text and not re.search(r"\dT\d{4}", text):
        raise ValueError(text)
    if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{3})?Z?", text):
        return to_seconds(datetime.fromisoformat(text.rstrip("Z")))
    # dateutil reads "UTC+1" the POSIX way, as an hour behind.
    text = re.sub(r"(?i)\s*(UTC|GMT)\s*(?=[+-]\d)", " ", text)
    moment = parser.parse(
        text,
        default=datetime(1, 1, 1),
        dayfirst=day_first and bool(_NUMERIC_DATE.search(text)),
        tzinfos=_zone,
    )
    if moment.year == 1:
        raise ValueError(text)
    return to_seconds(moment)


def parse_times(texts: Sequence[str]) -> list[float]:
    """Seconds for each text. A time with no zone is taken as UTC."""
    day_first = _day_first(texts)
    seconds = []
    for text in texts:
        try:
            seconds.append(_from_text(text.strip(), day_first))
        except (ValueError, OverflowError) as error:
            raise InputError(
                tr(
                    '"{text}" is not a full date and time that PaveTrace can read. '
                    "Write it like 2026-03-04T15:06:07Z or 2026-03-04 16:06:07+01:00.",
                    text=text[:60],
                )
            ) from error
    return seconds
