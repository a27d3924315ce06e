"""Latitudes and longitudes as loggers write them."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import lat_lon_parser
import numpy as np

from ..errors import InputError
from ..language import tr
from ..numbers import EITHER_MARK, read_numbers

_SIGNS = {
    **dict.fromkeys(("n", "north", "nord", "norte"), 1),
    **dict.fromkeys(("s", "south", "sud", "süd", "sur", "sul"), -1),
    **dict.fromkeys(("e", "east", "est", "este", "ost", "leste"), 1),
    **dict.fromkeys(("w", "west", "ouest", "oeste", "ovest"), -1),
}
# East in German, and west in French and Spanish.
_AMBIGUOUS = "o"
_LETTER_AT_AN_END = re.compile(
    r"(?i)^([nsew]|north|south|east|west)(?![a-z])|(?<![a-z])([nsew]|north|south|east|west)$"
)
_WITH_MINUTES = re.compile(
    r"""[+-]?\d{1,3}(?:\s*(?:[°º˚:]|deg|d)\s*|\s+)\d\d?(?:[.,]\d+)?"""
    r"""(?:(?:\s*['′’:m]\s*|\s+)\d\d?(?:[.,]\d+)?)?\s*['′’"″”]*"""
)


def from_degrees_minutes(value: float) -> float:
    """NMEA's dddmm.mmmm."""
    degrees, minutes = divmod(abs(value), 100)
    if not minutes <= 60:
        raise ValueError(value)
    return math.copysign(degrees + minutes / 60, value)


def are_hemispheres(texts: Sequence[str]) -> bool:
    given = {text.lower() for text in texts} - {""}
    return bool(given) and given <= {*_SIGNS, _AMBIGUOUS}


def _sign(letter: str, line: int) -> int:
    if letter.lower() not in _SIGNS:
        raise InputError(
            tr(
                'Line {line}: "{text}" is not a clear hemisphere. Write N, S, E or W.',
                line=line,
                text=letter,
            )
        )
    return _SIGNS[letter.lower()]


def read_angles(
    texts: Sequence[str], hemispheres: Sequence[str] | None, column: str, lines: Sequence[int]
) -> np.ndarray:
    """Signed values, whose `hemispheres` may have a column of their own."""
    plain, signs = [], []
    for index, text in enumerate(texts):
        letter = _LETTER_AT_AN_END.search(text)
        bare = (text.replace(letter[0], "", 1) if letter else text).strip().replace("\u2212", "-")
        if _WITH_MINUTES.fullmatch(bare):
            bare = repr(lat_lon_parser.parse(bare))
        plain.append(bare.rstrip("°º˚ ") or text)
        if letter:
            signs.append(_sign(letter[0], lines[index]))
        else:
            signs.append(_sign(hemispheres[index], lines[index]) if hemispheres else 1)
    values = np.array(read_numbers(plain, column, lines, EITHER_MARK), float)
    # Some loggers write both the minus sign and the W.
    return np.where(np.array(signs) < 0, -np.abs(values), values)
