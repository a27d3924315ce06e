"""Numbers as people write them. "1.360" alone is ambiguous, so a column is read as a whole."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

from .errors import InputError
from .language import tr

#: For a column that never reaches a thousand, such as latitudes: a lone mark is a decimal mark.
EITHER_MARK = ".,"

_OTHER_MARK = {".": ",", ",": "."}
_DOUBTFUL = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_CURRENCY_CODE = re.compile(r"^[A-Z]{1,3}(?=\$)|^[A-Z]{3}(?![A-Za-z])|(?<![A-Za-z])[A-Z]{3}$")


def _form(decimal: str) -> re.Pattern[str]:
    # Groups of two are India's lakhs and crores.
    gap = f"[ '’{_OTHER_MARK[decimal]}]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:{gap}\d\d)+{gap}\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_FORMS = {mark: _form(mark) for mark in _OTHER_MARK}
_PLAIN = re.compile(r"-?\d+(?:\.(?:\d{1,2}|\d{4,}))?")


def _bare(text: str) -> str:
    """Without a currency, a percent sign, or a spreadsheet's mark for text."""
    if _PLAIN.fullmatch(text):
        return text
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-").strip().lstrip("'")
    text = _CURRENCY_CODE.sub("", text)
    return "".join(c for c in text if c != "%" and unicodedata.category(c) != "Sc").strip()


def _marks_fitting(bare: str) -> list[str]:
    return [mark for mark, form in _FORMS.items() if form.fullmatch(bare)]


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The one that the texts show, if they show one and agree on it."""
    fitting = (_marks_fitting(_bare(text)) for text in set(texts))
    shown = {marks[0] for marks in fitting if len(marks) == 1}
    return shown.pop() if len(shown) == 1 else None


def _value(text: str, place: str, decimal_marks: str | None) -> float | None:
    if not text.strip():
        return None
    bare = _bare(text)
    marks = _marks_fitting(bare)
    if doubtful := _DOUBTFUL.fullmatch(bare):
        if decimal_marks is None:
            raise InputError(
                tr(
                    '{place}: "{text}" could be thousands or a decimal. Write it as {whole} or '
                    "as {decimal}.",
                    place=place,
                    text=text,
                    whole=bare.replace(doubtful[1], ""),
                    decimal=bare + "0",
                )
            )
        marks = [doubtful[1] if doubtful[1] in decimal_marks else _OTHER_MARK[doubtful[1]]]
    if marks:
        value = float(re.sub(f"[ '’{_OTHER_MARK[marks[0]]}]", "", bare).replace(",", "."))
        if math.isfinite(value):
            return value
    raise InputError(
        tr('{place}: "{text}" is not a number. Write it like 12.5.', place=place, text=text[:60])
    )


def read_numbers(
    texts: Sequence[str],
    column: str,
    lines: Sequence[int] | None = None,
    decimal_marks: str | None = None,
) -> list[float | None]:
    """A column's values, with None for an empty cell. `column` and `lines` are for messages.

    A cell such as "1.360" follows the column's other cells. If they do not tell, its mark is a
    decimal mark if it is among `decimal_marks`; and if that is None too, the cell is refused.
    """
    if decimal_marks != EITHER_MARK:
        decimal_marks = decimal_mark(texts) or decimal_marks
    values: list[float | None] = []
    for index, text in enumerate(texts):
        if _PLAIN.fullmatch(text) and math.isfinite(value := float(text)):
            values.append(value)
        else:
            place = tr("Line {line}, {name}", line=lines[index], name=column) if lines else column
            values.append(_value(text, place, decimal_marks))
    return values


def read_counts(texts: Sequence[str], column: str) -> list[float | None]:
    """A column such as traffic, in which "12,500" beside 900 can only be thousands."""
    has_hundreds = any(re.fullmatch(r"[1-9]\d\d", text.strip()) for text in texts)
    marks = {found[1] for text in texts if (found := _DOUBTFUL.fullmatch(_bare(text)))}
    shows_decimals = any(len(_marks_fitting(_bare(text))) == 1 for text in set(texts))
    are_thousands = has_hundreds and len(marks) == 1 and not shows_decimals
    return read_numbers(texts, column, decimal_marks="" if are_thousands else None)
