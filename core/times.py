"""Times as people and loggers write them. Inside the core a time is seconds since 1970, UTC."""

from __future__ import annotations

import math
import re
import statistics
from collections.abc import Sequence
from datetime import date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from dateutil import parser, tz

from .errors import InputError
from .language import tr
from .zones import Place, abbreviation_offset_s

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})([./-])(\d{1,2})\2\d{2,4}(?!\d)")
_NUMBER = re.compile(r"\d+([.,]\d*)?([eE]\+?\d+)?")
_GROUPED_EPOCH = re.compile(r"\d{1,3}([,.\s])\d{3}(\1\d{3}){2,}")
_COMPACT = re.compile(r"(20\d\d[01]\d[0-3]\d)[-_ T]?([0-2]\d[0-5]\d[0-5]\d)[.,]?(\d*)")
_EXIF_DATE = re.compile(r"^(\d{4}):(\d\d):(\d\d)")
_ZONE_BY_CITY = re.compile(r"[ \[(]+([A-Z][a-z]+(?:/[A-Z][\w-]+)+)[])]?$")
_YEAR_1990_S, _YEAR_2100_S = 631_152_000, 4_102_444_800
_SPREADSHEET_1970_DAYS = 25_569
DAY_S = 86_400
# Six minutes as a share of a day. No logger's seconds advance by so little.
_LONGEST_STEP_DAYS = 0.004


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


def count_days(numbers: Sequence[float]) -> bool:
    """Whether they advance as a spreadsheet's days do, rather than as seconds."""
    steps = [abs(b - a) for a, b in zip(numbers, numbers[1:]) if a != b]
    if not steps:
        return any(round(number, 3) != number for number in numbers[:1])
    return statistics.median(steps) < _LONGEST_STEP_DAYS


def from_spreadsheet(days: float) -> float:
    return (days - _SPREADSHEET_1970_DAYS) * DAY_S


def _from_number(number: float, are_days: bool) -> float:
    """Epoch seconds to nanoseconds are told apart by their size."""
    readings = [number / 1000**power for power in range(4)]
    for seconds in [from_spreadsheet(number)] * are_days + readings:
        if _YEAR_1990_S < seconds < _YEAR_2100_S:
            return seconds
    raise ValueError(number)


def _from_text(text: str, day_first: bool, near: Place | None) -> float:
    if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{3})?Z?", text):
        return to_seconds(datetime.fromisoformat(text.rstrip("Z")))
    if compact := _COMPACT.match(text):
        text = f"{compact[1]}T{compact[2]}.{compact[3] or 0}{text[compact.end() :]}"
    if ":" not in text and not re.search(r"\dT\d{4}", text):
        raise ValueError(text)
    if city := _ZONE_BY_CITY.search(text):
        text = text[: city.start()]
    # dateutil reads "UTC+1" the POSIX way, as an hour behind.
    text = re.sub(r"(?i)\s*(UTC|GMT)\s*(?=[+-]\d)", " ", _EXIF_DATE.sub(r"\1-\2-\3", text))
    abbreviations = []

    def zone(name: str | None, offset_s: int | None) -> tz.tzoffset | None:
        if name and offset_s is None:
            abbreviations.append(name)  # its meaning depends on the year, which is not yet read
        return None if offset_s is None else tz.tzoffset(name, offset_s)

    moment = parser.parse(
        text,
        default=datetime(1, 1, 1),
        dayfirst=day_first and bool(_NUMERIC_DATE.search(text)),
        tzinfos=zone,
    )
    if moment.year == 1:
        raise ValueError(text)
    if abbreviations:
        return to_seconds(moment) - abbreviation_offset_s(abbreviations[0], moment.year, near)
    if city and not moment.tzinfo:
        moment = moment.replace(tzinfo=ZoneInfo(city[1]))
    return to_seconds(moment)


def _as_number(text: str) -> float | None:
    if _GROUPED_EPOCH.fullmatch(text):
        return float(re.sub(r"\D", "", text))
    is_number = _NUMBER.fullmatch(text) and not _COMPACT.match(text)
    return float(text.replace(",", ".")) if is_number else None


def parse_times(texts: Sequence[str], near: Place | None = None) -> list[float]:
    """Seconds for each text. A time with no zone is taken as UTC.

    `near` is the longitude and latitude that settle an abbreviation which several zones share.
    """
    texts = [text.strip() for text in texts]
    numbers = [_as_number(text) for text in texts]
    day_first, are_days = _day_first(texts), count_days([n for n in numbers if n is not None])
    seconds = []
    for text, number in zip(texts, numbers):
        try:
            seconds.append(
                _from_text(text, day_first, near)
                if number is None
                else _from_number(number, are_days)
            )
        except (ValueError, OverflowError, KeyError) as error:
            raise InputError(
                tr(
                    '"{text}" is not a full date and time that PaveTrace can read. '
                    "Write it like 2026-03-04T15:06:07Z or 2026-03-04 16:06:07+01:00.",
                    text=text[:60],
                )
            ) from error
    return seconds
