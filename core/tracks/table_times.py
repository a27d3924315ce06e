"""The time of each row of a table: in one column, in two, or counted from a start."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np

from ..errors import InputError
from ..language import tr
from ..numbers import EITHER_MARK, read_numbers
from ..tables import words
from ..times import DAY_S, count_days, from_spreadsheet, parse_times, to_datetime
from ..zones import Place
from .headings import DATE, ELAPSED, NOT_A_CLOCK, START, TIME, named

_TIME_OF_DAY = re.compile(r"\d{1,2}([:.])\d\d(?:(?=\1)|(?<=:\d\d))(?!.*\d[-/]\d+[-/]\d).{0,16}")
_FULL_TIME = re.compile(r".*:|\d{9}|\d+([,.\s]\d{3}){3}|\d[.,]\d+[eE]|\d{8}[-_ T]\d{6}")
_DRESSED_UP_DIGITS = re.compile(r"\d{2,3}([,.\s]\d{3})+|\d+[.,]0+|\d[.,]\d+[eE]\+?\d+")
_MIDNIGHT = re.compile(r"[T ]0?0:00(:00)?(\.0+)?(Z|\+00(:00)?)?$")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_MOMENT_IN_TITLE = re.compile(rf'(?:{_MONTH} )?\d[^=]*\d:\d\d[^,;\t|"]*|\d{{10,}}')
_EXIF_DAY = re.compile(r"\d{4}:\d\d:\d\d")
_ZONE_IN_HEADING = re.compile(r"(?:UTC|GMT) ?[+-]\d\d?(?::?\d\d)?")
_COMPACT_DATES = {
    "yyyymmdd": "%Y%m%d",
    "ddmmyyyy": "%d%m%Y",
    "yymmdd": "%y%m%d",
    "ddmmyy": "%d%m%y",
}
_UNITS_S = {"ms": 1e-3, "millis": 1e-3, "milliseconds": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60}
_YEAR_1990_DAYS = 32_874
_SECONDS = {"s", "sec", "secs", "seconds", "sod"}


@dataclass
class Sheet:
    """`lines` number the `rows`. `titles` is what stands above the headings, a line each."""

    headings: list[str]
    rows: list[list[str]]
    lines: list[int]
    titles: list[str]

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def only(self, wanted: list[bool]) -> Sheet:
        kept = np.flatnonzero(wanted).tolist()
        rows, lines = [self.rows[i] for i in kept], [self.lines[i] for i in kept]
        return Sheet(headings=self.headings, rows=rows, lines=lines, titles=self.titles)

    def numbers(self, index: int) -> np.ndarray:
        texts = self.column(index)
        return np.array(read_numbers(texts, self.headings[index], self.lines, EITHER_MARK), float)

    def sample(self, index: int) -> str:
        """A value from the middle, since the first rows may be from before the first fix."""
        given = [cell for cell in self.column(index) if cell]
        return given[len(given) // 2] if given else ""


def _is_small_number(text: str) -> bool:
    """Too small to count from 1970."""
    with suppress(InputError):
        (value,) = read_numbers([text], "", decimal_marks=EITHER_MARK)
        return value is not None and 0 <= value < 1e8
    return False


def _unit_s(heading: str) -> float:
    return next((_UNITS_S[word] for word in words(heading) if word in _UNITS_S), 1)


def _compact_dates(texts: set[str], layouts: list[str]) -> dict[str, str]:
    """The one credible reading of dates that are only digits, as year-month-day."""
    readings = []
    for layout in layouts:
        with suppress(ValueError, OverflowError):
            if layout == "spreadsheet":
                days = {text: to_datetime(from_spreadsheet(int(text))) for text in texts}
            elif all(0 <= len(layout) - len(text) <= 1 for text in texts):
                pattern = _COMPACT_DATES[layout]
                days = {text: datetime.strptime(text.zfill(len(layout)), pattern) for text in texts}
            else:
                continue
            reading = {text: f"{day:%Y-%m-%d}" for text, day in days.items()}
            credible = all(2000 <= day.year <= date.today().year + 1 for day in days.values())
            if credible and reading not in readings:
                readings.append(reading)
    if len(readings) != 1:
        raise InputError(
            tr(
                "The date {date} is ambiguous. Write dates as year-month-day, such as 2026-03-04, "
                'or call the column "date yymmdd" or "date ddmmyy".',
                date=min(texts),
            )
        )
    return readings[0]


def _dates(sheet: Sheet, index: int) -> list[str]:
    texts = [_MIDNIGHT.sub("", text) for text in sheet.column(index)]
    if all(map(_DRESSED_UP_DIGITS.fullmatch, texts)):  # a spreadsheet's 260,617 or 260617.0
        texts = [f"{value:.0f}" for value in read_numbers(texts, sheet.headings[index], None, "")]
    if not all(text.isdigit() for text in texts):
        return texts
    layouts = [
        layout for layout in _COMPACT_DATES if layout in words(sheet.headings[index].lower())
    ]
    # Columbus loggers, known by this heading, put the year first.
    if not layouts and "latitude n/s" in map(str.lower, sheet.headings):
        layouts = ["yymmdd", "yyyymmdd"]
    written_out = _compact_dates(set(texts), layouts or [*_COMPACT_DATES, "spreadsheet"])
    return [written_out[text] for text in texts]


def _seconds_of_day(sheet: Sheet, index: int) -> np.ndarray:
    """From seconds, from hhmmss, or from a spreadsheet's share of a day."""
    heading, values = sheet.headings[index], sheet.numbers(index)
    if values.max() < 1 and count_days(values.tolist()):
        return values * DAY_S
    hours, minutes, seconds = values // 10_000, values // 100 % 100, values % 100
    as_digits = hours.max() < 24 and minutes.max() < 60 and seconds.max() < 60
    said = set(words(heading.lower()))
    as_seconds = values * _unit_s(heading)
    if (not as_digits or said & {*_SECONDS, *_UNITS_S}) and as_seconds.max() < 2 * DAY_S:
        return as_seconds
    # Seconds that pass a hundred would have gone through 60 to 99 on the way.
    skips_to_next_minute = np.ptp(values // 100) > 0 and np.median(np.diff(values)) < 40
    is_padded = re.match(r"\d{6}", sheet.sample(index))
    if as_digits and ("hhmmss" in said or is_padded or skips_to_next_minute):
        return hours * 3600 + minutes * 60 + seconds
    raise InputError(
        tr(
            "The time {time} is ambiguous. Write times like 04:12:05, or call the column "
            '"time hhmmss" or "time seconds".',
            time=sheet.sample(index),
        )
    )


def _written(texts: list[str], heading: str, near: Place) -> np.ndarray:
    if zone := _ZONE_IN_HEADING.search(heading):
        texts = [f"{text} {zone[0]}" if ":" in text else text for text in texts]
    return np.array(parse_times(texts, near))


def _from_two_columns(sheet: Sheet, day: int, clock: int, near: Place) -> np.ndarray:
    dates, heading = _dates(sheet, day), sheet.headings[clock]
    if _is_small_number(sheet.sample(clock)):
        days = sorted(set(dates))
        midnights_s = dict(zip(days, _written([f"{day} 00:00" for day in days], heading, near)))
        return np.array([midnights_s[day] for day in dates]) + _seconds_of_day(sheet, clock)
    clocks = (re.sub(r"^(\d+)\.(\d\d)\.", r"\1:\2:", text) for text in sheet.column(clock))
    return _written([f"{day} {text}" for day, text in zip(dates, clocks)], heading, near)


def _from_start(sheet: Sheet, elapsed: int, near: Place) -> np.ndarray:
    for title in sheet.titles:
        stated = _MOMENT_IN_TITLE.search(title)
        if stated and START & set(words(title)):
            start_s = parse_times([re.sub(r"[,;\t|\"]+", " ", stated[0])], near)[0]
            return start_s + sheet.numbers(elapsed) * _unit_s(sheet.headings[elapsed])
    raise InputError(
        tr(
            'The column "{name}" counts from a start or a date that the file does not give. Add a '
            'first line such as "Start time: 2026-03-04T15:06:07Z".',
            name=sheet.headings[elapsed],
        )
    )


def _is_day(text: str) -> bool:
    if _is_small_number(text) or _EXIF_DAY.fullmatch(text):
        return True
    return not _FULL_TIME.match(_MIDNIGHT.sub("", text))


def _clock_columns(sheet: Sheet) -> tuple[int | None, int | None, bool]:
    """The column of dates if they stand apart, that of times, and whether those are elapsed."""
    headings = sheet.headings

    def receivers_first(columns: list[int]) -> list[int]:
        """Where a logger writes several clocks, the receiver's is the one that fits the place."""
        filled = (i for i in columns if sheet.sample(i))
        return sorted(filled, key=lambda i: not {"utc", "gps", "location"} & {*words(headings[i])})

    times = receivers_first(named(headings, TIME, NOT_A_CLOCK | {"elapsed", "since"}))
    dates = receivers_first(named(headings, DATE))
    days = [i for i in dates if _is_day(sheet.sample(i))]
    counters = []
    for index in [i for i in times if i not in days] + dates:
        sample = sheet.sample(index)
        day = next((i for i in days if i != index), None)
        if _is_small_number(sample):
            values = sheet.only([bool(cell) for cell in sheet.column(index)]).numbers(index)
            if values[0] > _YEAR_1990_DAYS and count_days(values.tolist()):
                return None, index, False
            if index in days:
                continue
            if day is not None and values[0] > 0 and (values[0] > 1 or values.max() < 1):
                return day, index, False
            counters.append(index)
        elif _TIME_OF_DAY.fullmatch(sample):
            if day is not None:
                return day, index, False
        elif _FULL_TIME.match(sample) and (index not in days or not times):
            return None, index, False
    counters += [i for i in named(headings, ELAPSED) if _is_small_number(sheet.sample(i))]
    return (None, counters[0], True) if counters else (None, next(iter(times), None), False)


def read_times(sheet: Sheet, near: Place) -> np.ndarray:
    """Seconds for each row, or NaN where it has no time."""
    times_s = np.full(len(sheet.rows), np.nan)
    day, clock, is_elapsed = _clock_columns(sheet)
    if clock is None:
        return times_s
    timed = [bool(row[clock] and (day is None or row[day])) for row in sheet.rows]
    sheet = sheet.only(timed)
    if not sheet.rows:
        return times_s
    if is_elapsed:
        times_s[timed] = _from_start(sheet, clock, near)
    elif day is not None:
        times_s[timed] = _from_two_columns(sheet, day, clock, near)
    else:
        times_s[timed] = _written(sheet.column(clock), sheet.headings[clock], near)
    known_s = times_s[timed]
    if not (known_s % 60).any() and 2 < 2 * len(set(known_s)) < len(known_s):
        raise InputError(
            tr("A spreadsheet has dropped the times' seconds. Use the logger's own file.")
        )
    return times_s
