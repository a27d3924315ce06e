"""A dashcam's memory card, on which a letter in each name says which camera filmed the clip."""

from __future__ import annotations

import re
from pathlib import Path

from .stamps import named_time_s

FRONT, CABIN = "F", "I"
# As in 120000_001F, 120000_NR (BlackVue, after the kind of recording) and 001_RH (Nextbase).
_CHANNEL = re.compile(r"(.*\d[_-]?[NEPM]?)([FRBI])([HL]?)")
_FRONT_FOLDERS = ("front", "f")
# The two cameras' files are not always opened in the same second.
_SAME_MOMENT_S = 2


def channel(path: Path) -> str | None:
    found = _CHANNEL.fullmatch(path.stem)
    return found[2] if found else None


def without_channel(path: Path) -> str:
    found = _CHANNEL.fullmatch(path.stem)
    return found[1].rstrip("_-") if found else path.stem


def front_of(path: Path) -> Path | None:
    """The front camera's clip of the same moment, if this is another camera's."""
    found = _CHANNEL.fullmatch(path.stem)
    if not found or found[2] == FRONT:
        return None
    here = path.absolute().parent
    folders = [here, *(f for f in here.parent.glob("[Ff]*") if f.name.lower() in _FRONT_FOLDERS)]
    ending, moment_s = FRONT + found[3] + path.suffix, named_time_s(path)
    for folder in folders:
        if (namesake := folder / (found[1] + ending)).is_file():
            return namesake
        for other in sorted(folder.glob(f"*{ending}")) if moment_s else ():
            if abs((named_time_s(other) or 0) - (moment_s or 0)) <= _SAME_MOMENT_S:
                return other
    return None
