"""The table of rules and unit prices, which users edit in a spreadsheet."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..errors import InputError
from ..language import tr
from ..numbers import decimal_mark, read_numbers
from ..progress import QUIET, Progress
from ..tables import decode, find_table, listed, words
from .price_columns import (
    LISTS,
    PRICES,
    US_PRICES,
    Column,
    Headings,
    recognise,
)

DEFAULT_TABLE = Path(__file__).with_name("treatments.csv")
#: What a treatment mends.
SURFACE, CRACKS, PATCHES, POTHOLES = "surface", "cracks", "patches", "potholes"
POTHOLE_REPAIR, CRACK_SEALING = "pothole repair", "crack sealing"
_SUMMING_UP = {
    *("total", "totals", "subtotal", "sub", "grand", "sum", "average", "mean", "cost", "costs"),
    *("gesamt", "summe", "totaal", "totale", "suma", "soma", "somme", "general"),
}
_BESIDE_A_TOTAL = re.compile(
    r"\d+|(m|yd|ft)[2²]?|sq|square|sqm|sy|sf|metres?|meters?|yards?|foot|feet|usd|eur|gbp"
    r"|per|por|pro|par|of|for|de|the|all|unit|prices?|years?|annual|treatments?|budget"
)


@dataclass(frozen=True)
class Treatment:
    """One of the four prices is set: by the road's area, cracks, alligator area or potholes.

    A `local` treatment mends single defects. None means: if its price or its name says so.
    """

    treatment: str
    cost_per_m2: float = 0
    years_added: float = 0
    pci_min: float = 0
    pci_max: float = 100
    alligator_pct_max: float = 100
    local: float | None = None
    cost_per_m: float = 0
    cost_per_patch_m2: float = 0
    cost_per_pothole: float = 0
    alligator_pct_min: float = 0
    pci_after: float = 0
    wait_years: float | None = None
    classes: tuple[str, ...] = ()
    surfaces: tuple[str, ...] = ()

    @property
    def price(self) -> float:
        return float(sum(getattr(self, name) for name in PRICES))

    @property
    def mends(self) -> str:
        name = self.treatment.lower()
        if self.cost_per_pothole:
            return POTHOLES
        if self.cost_per_patch_m2:
            return PATCHES
        if self.cost_per_m:
            return CRACKS
        is_local = ("crack" in name or "patch" in name) if self.local is None else self.local
        return SURFACE if not is_local else PATCHES if "patch" in name else CRACKS

    @property
    def wait(self) -> int:
        """Years to the next job. Unless given, so long that no treatment holds a road for ever."""
        years = self.years_added + 1 if self.wait_years is None else self.wait_years
        return max(1, math.ceil(years))


def title_of(name: str) -> str:
    """The example table's names in the user's language. Layers store them in English."""
    titles = {
        POTHOLE_REPAIR: tr("pothole repair"),
        CRACK_SEALING: tr("crack sealing"),
        "microsurfacing": tr("microsurfacing"),
        "patching": tr("patching"),
        "mill and overlay": tr("mill and overlay"),
        "reconstruction": tr("reconstruction"),
    }
    return titles.get(name, name)


def row_called(name: str, table: Sequence[Treatment]) -> Treatment | None:
    """The first. An example treatment answers to its English name and to the user's."""

    def plain(text: str) -> str:
        return title_of(" ".join(text.split()).casefold()).casefold()

    return next((row for row in table if plain(row.treatment) == plain(name)), None)


def sealing_in(table: Sequence[Treatment]) -> Treatment:
    """The example's, if the table has none."""
    return next(row for row in (*table, *read_treatments()) if row.mends == CRACKS)


def _is_sound(treatment: Treatment) -> bool:
    prices = [getattr(treatment, name) for name in PRICES]
    return bool(
        treatment.treatment
        and sorted(prices)[:-1] == [0] * (len(PRICES) - 1)
        and treatment.price > 0
        and (treatment.years_added > 0 or treatment.pci_after > 0 or treatment.mends == POTHOLES)
        and treatment.pci_min < treatment.pci_max
        and treatment.pci_after <= 100
    )


def _is_a_treatment(name: str, row: list[str]) -> bool:
    """Not a total, nor a note or a subheading with nothing beside it."""
    telling = {word for word in words(name) if not _BESIDE_A_TOTAL.fullmatch(word)}
    is_total = bool(telling) and telling <= _SUMMING_UP
    return not is_total and sum(map(bool, row)) > 1


def _adds_up(row: Treatment, above: Sequence[Treatment]) -> bool:
    """A total by any other name. "Total reconstruction" is none, unless its price is their sum."""
    if len(above) < 2 or _SUMMING_UP.isdisjoint(words(row.treatment)):
        return False
    return math.isclose(row.price, sum(other.price for other in above), rel_tol=1e-6)


def _treatments(
    headings: Headings,
    rows: Iterable[tuple[int, list[str]]],
    usual_mark: str | None,
    progress: Progress,
) -> list[Treatment]:
    name_at = next(column.index for column in headings.known if column.field == "treatment")
    kept = [(line, row) for line, row in rows if _is_a_treatment(row[name_at], row)]
    if not kept:
        raise _not_a_table()
    lines = [line for line, _ in kept]

    def cells(column: Column) -> list[str]:
        return [row[column.index] for _, row in kept]

    numeric = [column for column in headings.known if column.field not in ("treatment", *LISTS)]
    mark = decimal_mark(cell for column in numeric for cell in cells(column)) or usual_mark
    fields: list[dict] = [{"treatment": " ".join(row[name_at].split())} for _, row in kept]
    for column in numeric:
        for own, value in zip(fields, read_numbers(cells(column), column.heading, lines, mark)):
            if value is not None:
                own[column.field] = value / column.unit
    for column in (column for column in headings.known if column.field in LISTS):
        for own, cell in zip(fields, cells(column)):
            names = (name.strip().casefold() for name in re.split("[,;|]", cell))
            own[column.field] = tuple(filter(None, names))
    table = [Treatment(**own) for own in fields]
    numbered = [(lines[i], row) for i, row in enumerate(table) if not _adds_up(row, table[:i])]
    for line, treatment in numbered:
        if not _is_sound(treatment):
            raise InputError(
                tr(
                    "Line {line} of the treatments needs a name, one price and years above zero, "
                    "a pci_min below its pci_max, and no pci_after above 100.",
                    line=line,
                )
            )
    headings.check_unknown(progress)
    return [treatment for _, treatment in numbered]


def _not_a_table() -> InputError:
    return InputError(
        tr(
            "The treatments table needs the columns {columns}, and at least one row. "
            "Start from a copy of {path}.",
            columns=listed(["treatment", "cost_per_m2", "years_added"]),
            path=DEFAULT_TABLE,
        )
    )


def treatments_from_rows(rows: Sequence[list[str]], progress: Progress = QUIET) -> list[Treatment]:
    """From a spreadsheet's cells, whose numbers have decimal points. Any row may head them."""
    for index, row in enumerate(rows):
        if headings := recognise(row):
            return _treatments(headings, enumerate(rows[index + 1 :], index + 2), ".", progress)
    raise _not_a_table()


def read_treatments(path: Path = DEFAULT_TABLE, progress: Progress = QUIET) -> list[Treatment]:
    table = find_table(decode(path.read_bytes()), recognise)
    if table is None:
        raise _not_a_table()
    return _treatments(*table, None, progress)


def example_table(us_units: bool) -> str:
    """The example prices as a CSV file to start from."""
    headings, *rows = csv.reader(io.StringIO(DEFAULT_TABLE.read_text("utf-8")))
    for metric, (heading, unit) in US_PRICES.items() if us_units else ():
        index = headings.index(metric)
        headings[index] = heading
        for row in (row for row in rows if row[index]):
            row[index] = f"{float(row[index]) * unit:.2f}"
    text = io.StringIO()
    csv.writer(text).writerows([headings, *([title_of(name), *rest] for name, *rest in rows)])
    return text.getvalue()


def are_examples(treatments: Sequence[Treatment]) -> bool:
    """Whether the prices are still those of `example_table`, in either units."""
    examples = {title_of(row.treatment): row.price for row in read_treatments()}
    close = partial(math.isclose, rel_tol=0.005)
    return all(close(row.price, examples.get(title_of(row.treatment), 0)) for row in treatments)
