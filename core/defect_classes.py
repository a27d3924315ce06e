"""The one table of defect classes: how each is measured, rated and drawn."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from .language import tr

LENGTH, AREA, COUNT = "length", "area", "count"


@dataclass(frozen=True)
class DefectClass:
    """`curve` names its deduct curve; a class with none never counts.

    `symbol` is a QGIS marker shape. `rated_as` is a severity that holds whatever was measured.
    A class that is not `detected` is only ever recorded by an engineer. `recall` is a first guess
    at the share that one pass finds, until a town's own repeated passes tell.
    """

    name: str
    title: Callable[[], str]
    measure: str
    curve: str | None
    colour: str
    symbol: str
    detected: bool = True
    rated_as: str | None = None
    recall: float = 0.5


# The colours are Okabe and Ito's, which suit colour-blind readers. The order gives the review keys.
_TABLE = (
    DefectClass(
        name="longitudinal",
        title=lambda: tr("Longitudinal crack"),
        measure=LENGTH,
        curve="longitudinal_transverse",
        colour="#56b4e9",
        symbol="diamond",
    ),
    DefectClass(
        name="transverse",
        title=lambda: tr("Transverse crack"),
        measure=LENGTH,
        curve="longitudinal_transverse",
        colour="#e69f00",
        symbol="triangle",
    ),
    DefectClass(
        name="alligator",
        title=lambda: tr("Alligator cracking"),
        measure=AREA,
        curve="alligator",
        colour="#d55e00",
        symbol="hexagon",
    ),
    DefectClass(
        name="block",
        title=lambda: tr("Block cracking"),
        measure=AREA,
        curve="block",
        colour="#cc79a7",
        symbol="square",
    ),
    DefectClass(
        name="pothole",
        title=lambda: tr("Pothole"),
        measure=COUNT,
        curve="pothole",
        colour="#f0e442",
        symbol="circle",
        recall=0.3,
    ),
    DefectClass(
        name="repair",
        title=lambda: tr("Repair"),
        measure=AREA,
        curve=None,
        colour="#009e73",
        symbol="cross_fill",
        detected=False,
    ),
    DefectClass(
        name="sealed",
        title=lambda: tr("Sealed crack"),
        measure=LENGTH,
        curve="longitudinal_transverse",
        colour="#009e73",
        symbol="diamond",
        rated_as="low",
    ),
    DefectClass(
        name="patch",
        title=lambda: tr("Patch"),
        measure=AREA,
        curve="patch",
        colour="#0072b2",
        symbol="pentagon",
    ),
    DefectClass(
        name="rutting",
        title=lambda: tr("Rutting"),
        measure=AREA,
        curve="rutting",
        colour="#d55e00",
        symbol="star",
        detected=False,
    ),
    DefectClass(
        name="ravelling",
        title=lambda: tr("Ravelling"),
        measure=AREA,
        curve="ravelling",
        colour="#e69f00",
        symbol="star",
        detected=False,
    ),
    DefectClass(
        name="depression",
        title=lambda: tr("Depression"),
        measure=AREA,
        curve="depression",
        colour="#0072b2",
        symbol="star",
        detected=False,
    ),
    DefectClass(
        name="bleeding",
        title=lambda: tr("Bleeding"),
        measure=AREA,
        curve="bleeding",
        colour="#000000",
        symbol="star",
        detected=False,
    ),
    DefectClass(
        name="edge_cracking",
        title=lambda: tr("Edge cracking"),
        measure=LENGTH,
        curve="edge_cracking",
        colour="#56b4e9",
        symbol="star",
        detected=False,
    ),
)
CLASSES = {row.name: row for row in _TABLE}

#: What a survey reports, and a segment has totals of.
KINDS = tuple(row.name for row in _TABLE if row.detected)
#: What lowers a rating, and the part of it that only an engineer can record.
RATED = tuple(row.name for row in _TABLE if row.curve)
UNDETECTED = tuple(kind for kind in RATED if kind not in KINDS)
BY_LENGTH = tuple(row.name for row in _TABLE if row.measure == LENGTH)
#: Open cracks that run one way, and open cracks that form a pattern.
LINEAR = ("longitudinal", "transverse")
PATTERNED = ("alligator", "block")
#: Earlier repairs: they lower the rating, but need no mending.
MENDED = ("sealed", "patch")
OPEN = tuple(kind for kind in KINDS if kind not in MENDED)


def severity_of(width_mm: float) -> str:
    """Of a linear crack, by ASTM D6433's limits."""
    return "low" if width_mm < 10 else "medium" if width_mm < 75 else "high"


def total_field(kind: str) -> str:
    """The segment field that holds a class's total size."""
    return f"{kind}_m" if kind in BY_LENGTH else f"{kind}_m2"


def family(kind: str) -> str:
    """Alligator and block are one defect to match, since two looks may differ on which it is."""
    return PATTERNED[0] if kind in PATTERNED else kind
