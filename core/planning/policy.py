"""What the town decides about its programme, besides the budget."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from .deterioration import Curve, Family
from .treatments import Treatment, read_treatments

#: About an hour of a crew and its truck, in the example prices' dollars.
LEAST_JOB = 250.0
MOST_YEARS = 30


@dataclass(frozen=True)
class Policy:
    """`importance`, `classes` and `last_treatments` have a value for each segment, if any.

    `forced` and `kept_out` name streets, roads or blocks; a forced one may be given a year.
    Families that `curves` lacks get their defaults.
    """

    treatments: Sequence[Treatment] = field(default_factory=read_treatments)
    importance: Sequence[float | None] = ()
    classes: Sequence[str] = ()
    last_treatments: Sequence[tuple[date, str] | None] = ()
    curves: Mapping[Family, Curve] = field(default_factory=dict)
    start: date = field(default_factory=date.today)
    inflation_pct: float = 0.0
    least_job: float = LEAST_JOB
    forced: Mapping[str, int | None] = field(default_factory=dict)
    kept_out: Sequence[str] = ()
    currency: str = ""

    def price_level(self, year: int) -> float:
        """Against the price table's, in the programme's year 0, 1, 2 and so on."""
        return float((1 + self.inflation_pct / 100) ** year)
