"""Text files and tables as people save them."""

from __future__ import annotations

import csv
import io
import locale
import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from charset_normalizer import CharsetMatch, from_bytes

_MOST_TITLE_ROWS = 50
_MOST_LISTED = 8
# Left to try every code page, the library takes a small file's "£" or "ó" for Japanese or Polish.
# A file that is not Unicode was saved by Windows: in this computer's code page, or the Western one.
_SYSTEM_ENCODING = locale.getpreferredencoding(False)
_CODE_PAGE = _SYSTEM_ENCODING if re.fullmatch(r"cp\d{3,4}", _SYSTEM_ENCODING) else "cp1252"
_ENCODINGS = ["utf_8", "utf_32", "utf_16", _CODE_PAGE, "utf_16_le", "utf_16_be"]
Columns = TypeVar("Columns")
Rows = Iterator[tuple[int, list[str]]]


def _preference(reading: CharsetMatch) -> tuple[bool, int]:
    """The library's own ranking is by language, which a table of numbers does not have."""
    return "\0" in str(reading), min(map(_ENCODINGS.index, reading.could_be_from_charset))


def decode(raw: bytes) -> str:
    readings = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=math.inf)
    return str(min(readings, key=_preference, default="")).lstrip("\ufeff \t\r\n")


def words(heading: str) -> list[str]:
    """The lower-case words of a heading such as "locationLatitude (WGS84)"."""
    return re.findall(
        r"[^\W_]+",
        re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", heading).lower(),
    )


def find_heading(
    numbered: Iterable[tuple[int, list[str]]], recognise: Callable[[list[str]], Columns | None]
) -> tuple[Columns, Rows] | None:
    """What `recognise` makes of the first heading row that it accepts, and the rows below."""
    rows = ((line, [cell.strip() for cell in row]) for line, row in numbered)
    for _, heading in islice(rows, _MOST_TITLE_ROWS):
        columns = recognise(heading)
        if columns is not None:
            padded = ((line, row + [""] * (len(heading) - len(row))) for line, row in rows)
            return columns, ((line, row) for line, row in padded if any(row) and row != heading)
    return None


def find_table(
    text: str, recognise: Callable[[list[str]], Columns | None]
) -> tuple[Columns, Rows] | None:
    """As `find_heading`, with whichever separator gives one."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True)
        if found := find_heading(((reader.line_num, row) for row in reader), recognise):
            return found
    return None


def listed(values: Iterable[str]) -> str:
    """The first few different ones, for a message."""
    different = list(dict.fromkeys(values))
    return ", ".join(value[:40] for value in different[:_MOST_LISTED]) + "…" * (
        len(different) > _MOST_LISTED
    )
