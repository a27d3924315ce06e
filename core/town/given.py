"""Ratings that people or finished work gave to blocks, beside those from the footage."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from ..rating.network import RoadLine
from ..records import ASPHALT, SAME_SURVEY_S, Block, Segment, condition
from .schema import GivenRating, PastRating

ENGINEER, IMPORT, WORK = "engineer", "import", "work"


def overrule(segment: Segment, pci: float, rated_by: str, day: date) -> None:
    segment.pci_est = segment.pci_min = segment.pci_max = pci
    segment.condition, segment.rated_by, segment.surveyed = condition(pci), rated_by, day


def apply(block: Block, road: RoadLine, ratings: Sequence[GivenRating]) -> None:
    """The latest rating holds. An engineer's holds against the rest of its own survey, too."""
    ratings = sorted(ratings, key=lambda rating: (rating.day, rating.rated_by != IMPORT))
    own = [rating for rating in ratings if rating.rated_by == ENGINEER][-1:]
    block.note = own[0].note if own else None
    if not road.rated or road.surface not in (None, ASPHALT):
        return
    filmed = block.surveyed if block.condition != "unsurveyed" else None
    for rating in ratings:
        by_engineer = rating.rated_by == ENGINEER
        grace = timedelta(seconds=SAME_SURVEY_S * by_engineer)
        standing = rating in own if by_engineer else block.condition != "excluded"
        if rating.pci is not None and standing and (filmed is None or filmed <= rating.day + grace):
            overrule(block, rating.pci, rating.rated_by, rating.day)
            block.pci_set = rating.pci if by_engineer else None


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
        PastRating(**names, surveyed=r.day, pci_est=r.pci, rated_by=r.rated_by, note=r.note)
        for r in ratings
        if r.pci is not None
    ]
    return sorted(past, key=lambda rating: rating.surveyed or date.min)
