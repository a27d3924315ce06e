"""Ratings that people or finished work gave to blocks, beside those from the footage."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, NamedTuple

import numpy as np

from ..geopackage import GeoPackage
from ..planning.deterioration import worn
from ..rating.network import RoadLine
from ..records import ASPHALT, SAME_SURVEY_S, Block, Segment, condition
from .rows import from_row
from .schema import GivenRating, PastRating

ENGINEER, IMPORT, WORK = "engineer", "import", "work"
#: Segments are cut without regard to junctions, so those of a block seldom cover all of it.
WHOLE_BLOCK = 0.8
_OF_A_PART = re.compile(r"(.*), (\d+)-(\d+) m", re.DOTALL)


class WorkNote(NamedTuple):
    """The `note` of a rating by work: the treatment, and its chainages unless it took the block."""

    treatment: str
    from_m: float = -math.inf
    to_m: float = math.inf

    @classmethod
    def of(cls, rating: GivenRating) -> WorkNote:
        part = _OF_A_PART.fullmatch(rating.note or "") if rating.rated_by == WORK else None
        return cls(part[1], float(part[2]), float(part[3])) if part else cls(rating.note or "")

    @property
    def is_part(self) -> bool:
        return math.isfinite(self.to_m)

    @property
    def text(self) -> str:
        return self.treatment + f", {self.from_m:.0f}-{self.to_m:.0f} m" * self.is_part

    def share_of(self, from_m: float, to_m: float) -> float:
        return max(0, min(to_m, self.to_m) - max(from_m, self.from_m)) / (to_m - from_m or 1)


def ratings_of(db: GeoPackage, block_ids: Iterable[str]) -> dict[str, list[GivenRating]]:
    ratings = defaultdict(list)
    for row in db.select("ratings", "block_id", block_ids):
        if row["day"]:
            ratings[row["block_id"]].append(from_row(GivenRating, row))
    return ratings


def overrule(segment: Segment, pci: float, rated_by: str, day: date) -> None:
    segment.pci_est = segment.pci_min = segment.pci_max = pci
    segment.condition, segment.rated_by, segment.surveyed = condition(pci), rated_by, day


def _in_order(ratings: Sequence[GivenRating]) -> list[GivenRating]:
    return sorted(ratings, key=lambda rating: (rating.day, rating.rated_by != IMPORT))


def _standing(piece: Segment, ratings: Sequence[GivenRating]) -> list[GivenRating]:
    """The latest rating of the whole block, if it is newer than the footage, and later parts'."""
    ratings = _in_order(ratings)
    own = [rating for rating in ratings if rating.rated_by == ENGINEER][-1:]
    filmed = piece.surveyed if piece.condition != "unsurveyed" else None
    found: list[GivenRating] = []
    for rating in ratings:
        by_engineer, note = rating.rated_by == ENGINEER, WorkNote.of(rating)
        grace = timedelta(seconds=SAME_SURVEY_S * by_engineer)
        holds = rating in own if by_engineer else piece.condition != "excluded"
        if rating.pci is not None and holds and (filmed is None or filmed <= rating.day + grace):
            if not note.is_part:
                found = [rating]
            elif note.share_of(piece.from_m, piece.to_m) * piece.length_m > 1:
                found.append(rating)
    return found


def _blended(piece: Segment, standing: Sequence[GivenRating]) -> float | None:
    """Each metre has its own latest rating, worn to the day of the last of them.

    None where footage rates the rest: its repaired defects tell which part is now sound.
    """
    if len(standing) == 1 and not WorkNote.of(standing[0]).is_part:
        return standing[0].pci
    edges_m = np.linspace(piece.from_m, piece.to_m, 2 + int(piece.length_m))
    metres = (edges_m[:-1] + edges_m[1:]) / 2
    pcis, treated = np.full(len(metres), np.nan), np.zeros(len(metres), bool)
    for rating in standing:
        note = WorkNote.of(rating)
        under = (note.from_m <= metres) & (metres <= note.to_m)
        pcis[under] = worn(rating.pci or 0, rating.day, standing[-1].day)
        treated |= under & note.is_part
    if not np.isnan(pcis).any():
        return round(float(pcis.mean()), 1)
    return round(float(pcis[treated].mean()), 1) if treated.mean() >= WHOLE_BLOCK else None


def rate(piece: Segment, road: RoadLine, ratings: Sequence[GivenRating]) -> None:
    """The latest rating holds. An engineer's holds against the rest of its own survey, too."""
    standing = _standing(piece, ratings) if road.rated and road.surface in (None, ASPHALT) else []
    if standing and (pci := _blended(piece, standing)) is not None:
        overrule(piece, pci, standing[-1].rated_by, standing[-1].day)


def apply(block: Block, road: RoadLine, ratings: Sequence[GivenRating]) -> None:
    notes = [rating.note for rating in _in_order(ratings) if rating.rated_by == ENGINEER]
    rate(block, road, ratings)
    block.note = notes[-1] if notes else None
    block.pci_set = block.pci_est if block.rated_by == ENGINEER else None


def _left_by(part: GivenRating, block: Block, ratings: Sequence[GivenRating]) -> float | None:
    """The PCI of the whole block after the work on a part of it."""
    filmed_before = block.surveyed is not None and block.surveyed <= part.day
    then = block if filmed_before else replace(block, surveyed=None)
    ordered = _in_order(ratings)
    standing = _standing(then, ordered[: ordered.index(part) + 1])
    return _blended(block, standing) if standing else None


def history(
    block: Block, surveys: Sequence[Segment], ratings: Sequence[GivenRating]
) -> list[PastRating]:
    """Oldest first."""
    names: dict[str, Any] = {
        "block_id": block.block_id,
        "road_id": block.road_id,
        "street": block.street,
    }
    past = [
        PastRating(
            **names,
            surveyed=s.surveyed,
            pci_est=s.pci_est,
            rated_by=s.rated_by,
            crack_pct=s.crack_pct,
        )
        for s in surveys
    ]
    past += [
        PastRating(**names, surveyed=r.day, pci_est=pci, rated_by=r.rated_by, note=r.note)
        for r in ratings
        if r.pci is not None
        and (pci := _left_by(r, block, ratings) if WorkNote.of(r).is_part else r.pci) is not None
    ]
    return sorted(past, key=lambda rating: rating.surveyed or date.min)
