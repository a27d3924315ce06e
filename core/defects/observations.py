"""What one pass saw, and where. An observation is never edited."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..defect_classes import family
from ..records import Crack

#: Closer than this along a drive, two looks at a spot are the same pass.
SAME_PASS_M = 40


@dataclass
class Observation:
    """`key` is its own name, which is also its defect's until it joins another."""

    crack: Crack
    key: str
    #: Which drive saw it, how far along, and after how many others.
    drive: str
    driven_m: float
    rank: int
    #: Radians anticlockwise from east, and metres right of the car.
    heading: float
    offset_m: float
    #: How far the drive's GPS strays sideways, and its like per metre of this part of the drive.
    wander_m: float
    crowding: float
    #: Its place on a road's line.
    line_id: str
    along_m: float
    right_m: float
    forward: bool

    @property
    def defect_id(self) -> str:
        return self.crack.defect_id or self.key

    @property
    def family(self) -> str:
        return found_family(self.crack)

    def same_pass(self, other: Observation) -> bool:
        return self.drive == other.drive and abs(self.driven_m - other.driven_m) <= SAME_PASS_M


def found_family(crack: Crack) -> str:
    return family(crack.found_class or crack.kind)


def digest(*facts: object) -> str:
    return hashlib.sha256("|".join(map(str, facts)).encode()).hexdigest()[:16]


def keys_of(cracks: Sequence[Crack]) -> list[str]:
    """Names that are the same whenever the same clip gives the same findings."""
    keys = []
    uses: Counter[str] = Counter()
    for crack in cracks:
        place = f"{crack.lon:.7f} {crack.lat:.7f}"
        key = digest(crack.clip_id or crack.video, found_family(crack), place)
        keys.append(digest(key, uses[key]) if uses[key] else key)
        uses[key] += 1
    return keys
