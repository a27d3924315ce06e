"""The price table's headings, as people write them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..errors import InputError
from ..language import tr
from ..progress import Progress
from ..tables import listed, words
from ..units import FOOT_M, YARD_M

PRICES = ("cost_per_m2", "cost_per_m", "cost_per_patch_m2", "cost_per_pothole")
LISTS = ("classes", "surfaces")
#: The heading of each price in US units, and the metres or square metres that it is for.
US_PRICES = {
    "cost_per_m2": ("cost_per_yd2", YARD_M**2),
    "cost_per_m": ("cost_per_ft", FOOT_M),
    "cost_per_patch_m2": ("cost_per_patch_yd2", YARD_M**2),
}
_RULES = (
    *("treatment", "years_added", "pci_after", "wait_years", "local"),
    *("pci_min", "pci_max", "alligator_pct_min", "alligator_pct_max"),
)
_SPELLINGS = {
    r"\b(?:sq|square) (?:m|metres?|meters?)\b|\bsqm\b|\bm 2\b": "m2",
    r"\b(?:sq|square) (?:yds?|yards?)\b|\bsy\b|\byd 2\b": "yd2",
    r"\b(?:sq|square) (?:ft|foot|feet)\b|\bsf\b|\bft 2\b": "ft2",
    r"\b(?:foot|feet|lf)\b": "ft",
    r"\b(?:metre|meter)s?\b": "m",
    r"\bprice\b": "cost",
    r"\b(min|max)imum\b": r"\1",
    r"\bclass\b": "classes",
    r"\bsurface\b": "surfaces",
    r"\b(?:per|pct|percent|unit|linear|cracking|road|usd|eur|gbp|cad|aud|chf)\b": "",
}


def _key(heading: str) -> frozenset[str]:
    """The same for "Alligator % max", "Max alligator" and "alligator_pct_max"."""
    text = " ".join(words(heading.replace("²", "2")))
    for spelling, word in _SPELLINGS.items():
        text = re.sub(spelling, word, text)
    return frozenset(text.split())


_MEANINGS = {
    **{_key(name): (name, 1.0) for name in (*PRICES, *LISTS, *_RULES)},
    **{_key(heading): (name, unit) for name, (heading, unit) in US_PRICES.items()},
    _key("cost_per_ft2"): ("cost_per_m2", FOOT_M**2),
    _key("cost_per_patch_ft2"): ("cost_per_patch_m2", FOOT_M**2),
}


@dataclass(frozen=True)
class Column:
    """Its values, divided by `unit`, are those of the treatments' `field`."""

    index: int
    heading: str
    field: str
    unit: float


@dataclass(frozen=True)
class Headings:
    known: list[Column]
    unknown: list[str]

    def check_unknown(self, progress: Progress) -> None:
        """A limit that was left out would let a treatment go where it does not belong."""
        if limits := [name for name in self.unknown if _key(name) & {"pci", "alligator"}]:
            raise InputError(
                tr(
                    "The treatments table's column {names} is not understood, or is there twice. "
                    "Head it as one of these, or remove it: {known}.",
                    names=listed(limits),
                    known=", ".join(name for name in _RULES if _key(name) & {"pci", "alligator"}),
                )
            )
        if self.unknown:
            progress.warn(
                tr(
                    "These columns of the treatments table are not used: {names}",
                    names=listed(self.unknown),
                )
            )


def recognise(row: list[str]) -> Headings | None:
    known: dict[str, Column] = {}
    unknown = []
    for index, heading in enumerate(row):
        field, unit = _MEANINGS.get(_key(heading), ("", 1.0))
        if field and field not in known:
            known[field] = Column(index=index, heading=heading, field=field, unit=unit)
        elif heading:
            unknown.append(heading)
    if known.keys() >= {"treatment", "years_added"} and known.keys() & PRICES:
        return Headings(known=list(known.values()), unknown=unknown)
    return None
