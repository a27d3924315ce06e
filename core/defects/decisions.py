"""What an engineer said of a defect. It holds whatever the cameras find afterwards."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..defect_classes import BY_LENGTH
from ..records import CREDITED_WIDTH_M, Crack
from .photos import first_label

# Enough for a size that the survey gave to come back the same from another class.
_LENGTH_DIGITS, _AREA_DIGITS = 5, 3
SIZES = frozenset({"length_m", "area_m2"})
PLACE = frozenset({"lon", "lat"})
#: The fields of a crack that are an engineer's to set.
DECIDABLE = frozenset({"status", "kind", "severity", "count", "note"}) | SIZES | PLACE


@dataclass(frozen=True)
class Decision:
    """The engineer set `fields` to their values in `crack`.

    The rest of `crack` is the defect as it was found, which stands in when no drive shows it.
    """

    crack: Crack
    fields: frozenset[str]

    def applied_to(self, found: Crack) -> Crack:
        if "kind" in self.fields:
            found = reclassified(found, self.crack.kind)
        decided = replace(found, **{name: getattr(self.crack, name) for name in self.fields})
        return replace(decided, count=max(1, decided.count))


def reclassified(crack: Crack, kind: str) -> Crack:
    """The crack as another class, its size carried between a length and an area if need be.

    What began as an area is taken for a square, and what began as a line for a band. The same
    rule then leads back to the first size.
    """
    length_m, area_m2 = crack.length_m, crack.area_m2
    first_kind = crack.found_class or first_label(crack.snapshot)
    square = first_kind is not None and first_kind not in BY_LENGTH
    if kind in BY_LENGTH and area_m2:
        carried_m = area_m2**0.5 if square else area_m2 / CREDITED_WIDTH_M
        length_m, area_m2 = length_m or round(carried_m, _LENGTH_DIGITS), None
    elif kind not in BY_LENGTH and length_m:
        carried_m2 = length_m * (length_m if square else CREDITED_WIDTH_M)
        length_m, area_m2 = None, area_m2 or round(carried_m2, _AREA_DIGITS)
    return replace(crack, kind=kind, length_m=length_m, area_m2=area_m2)


def decision_in(row: Crack) -> Decision | None:
    """What was decided in a row of a survey's cracks layer, if anything was."""
    fields = {"note"} if row.note else set()
    if row.status != "unreviewed":
        fields |= {"status", "kind"}
    if row.status == "confirmed":
        fields |= {"severity", "count", *SIZES}
    if row.found_class and row.kind != row.found_class:
        fields |= {"kind", *SIZES}
    if row.found_class and row.severity != row.found_severity:
        fields.add("severity")
    return Decision(row, frozenset(fields)) if fields else None


def prevailing(decisions: Iterable[Decision | None]) -> Decision | None:
    """Of reviews of one defect on several passes. To have seen it once outweighs a rejection."""
    weakest_first = ("unreviewed", "rejected", "confirmed", "repaired")

    def strength(decision: Decision) -> int:
        status = decision.crack.status
        return weakest_first.index(status) if status in weakest_first else 0

    return max(filter(None, decisions), key=strength, default=None)
