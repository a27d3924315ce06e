"""Subtitles that spell out the place and the time, as dashcam apps and DJI cameras write them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .fixes import Fixes
from .headings import LATITUDE, LONGITUDE
from .logger_table import read_cells

CUE = re.compile(r"(?m)^[\d:]+[,.]\d{3} +--> .*$")
_ANGLE = r"[NSEW]? ?[+-]?\d[\d.,]*\d°?(?: ?\d[\d.]*'(?: ?[\d.]+\")?)?(?: ?[NSEW]\b(?! ?\d))?"
_MOMENT = re.compile(
    r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4})[T, ]+"
    r"(\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: ?[AP]M)?(?:Z|[+-]\d\d:?\d\d)?)"
)


def _angle_pattern(names: frozenset[str], letters: str) -> re.Pattern[str]:
    """After its name, or bare with its hemisphere."""
    named = rf"(?i:\b(?:{'|'.join(sorted(names))})\b) *[:=]? *({_ANGLE})"
    return re.compile(rf"{named}|\b([{letters}]\d+\.\d{{4,}}|\d+\.\d{{4,}}°? ?[{letters}]\b)")


_ANGLES = (_angle_pattern(LONGITUDE, "EW"), _angle_pattern(LATITUDE, "NS"))


def read_subtitles(text: str) -> Fixes:
    return read_cues(CUE.split(text)[1:])


def read_cues(cues: Iterable[str]) -> Fixes:
    rows = [["longitude", "latitude", "time"]]
    for cue in cues:
        angles = [pattern.search(cue) for pattern in _ANGLES]
        moment = _MOMENT.search(cue)
        cells = [found[1] or found[2] if found else "" for found in angles]
        rows.append([*cells, " ".join(moment.groups()) if moment else ""])
    return read_cells(rows)
