"""The units and the currency that people read and type. What is stored stays metric."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

FOOT_M = 0.3048
YARD_M = 3 * FOOT_M
MILE_M = 5280 * FOOT_M
INCH_MM = 25.4


@dataclass(frozen=True)
class Unit:
    """`size` is one of it in the stored unit. `decimals` are as many as are worth showing."""

    symbol: str
    size: float
    decimals: int

    def of(self, stored: float, decimals: int | None = None) -> float:
        places = self.decimals if decimals is None else decimals
        return round(stored / self.size, places) if places else round(stored / self.size)

    def text(self, stored: float, decimals: int | None = None) -> str:
        places = self.decimals if decimals is None else decimals
        return f"{stored / self.size:,.{places}f} {self.symbol}"


@dataclass(frozen=True)
class Units:
    """`currency` is a symbol or a code, and only ever a label: nothing is converted."""

    us: bool = False
    currency: str = ""

    @property
    def length(self) -> Unit:
        """For metres of crack or chainage."""
        return Unit("ft", FOOT_M, 1) if self.us else Unit("m", 1, 1)

    @property
    def distance(self) -> Unit:
        """For metres of a whole network."""
        return Unit("mi", MILE_M, 2) if self.us else Unit("km", 1000, 2)

    @property
    def area(self) -> Unit:
        """For square metres of paving."""
        return Unit("yd²", YARD_M**2, 1) if self.us else Unit("m²", 1, 1)

    @property
    def defect_area(self) -> Unit:
        """For square metres of one defect."""
        return Unit("ft²", FOOT_M**2, 1) if self.us else Unit("m²", 1, 2)

    @property
    def crack_width(self) -> Unit:
        """For millimetres."""
        return Unit("in", INCH_MM, 2) if self.us else Unit("mm", 1, 0)


def money(amount: float, currency: str | None) -> str:
    """In whole units, as "$1,200" or "CHF 1,200"."""
    gap = " " if currency and currency[-1].isalpha() else ""
    return f"{currency or ''}{gap}{amount:,.0f}"


_chosen: Callable[[], Units] = Units


def use_units(chosen: Callable[[], Units]) -> None:
    global _chosen
    _chosen = chosen


def units() -> Units:
    """Those that the user chose."""
    return _chosen()
