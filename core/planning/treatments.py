"""The table of rules and unit prices, which users edit in a spreadsheet."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from ..defect_classes import CLASSES, COUNT, MENDED, OPEN, total_field
from ..errors import InputError
from ..language import tr
from ..rating.pci import estimate
from ..records import LANE_WIDTH_M, Segment
from ..tables import decode, find_table, number, words

DEFAULT_TABLE = Path(__file__).with_name("treatments.csv")


def _pci_of_open_defects(segment: Segment) -> float:
    """Sealed cracks and patches lower the PCI, but call for no more sealing or patching."""
    if not any(getattr(segment, total_field(kind)) for kind in MENDED):
        return segment.pci_est or 0
    quantities: dict[tuple[str, str | None], float] = {
        (kind, None): getattr(
            segment, f"n_{kind}" if CLASSES[kind].measure == COUNT else total_field(kind)
        )
        for kind in OPEN
    }
    area_m2 = segment.seen_m2 or segment.length_m * (segment.width_m or LANE_WIDTH_M)
    return max(segment.pci_est or 0, estimate(quantities, area_m2))


@dataclass(frozen=True)
class Treatment:
    """A `local` treatment mends single defects. None means: if its name says so."""

    treatment: str
    cost_per_m2: float
    years_added: float
    pci_min: float = 0
    pci_max: float = 100
    alligator_pct_max: float = 100
    local: float | None = None

    @property
    def is_local(self) -> bool:
        if self.local is None:
            return any(word in self.treatment.lower() for word in ("crack", "patch"))
        return bool(self.local)

    def suits(self, segment: Segment) -> bool:
        """A PCI on the boundary between two rules belongs to the lower one, as with `condition`."""
        pci = segment.pci_est
        if pci is None or not (self.pci_min < pci <= self.pci_max or pci == self.pci_min == 0):
            return False
        if self.is_local and _pci_of_open_defects(segment) > self.pci_max:
            return False
        area_m2 = segment.seen_m2 or math.inf
        return (
            100 * segment.alligator_m2 / area_m2 <= self.alligator_pct_max
            or self.alligator_pct_max >= 100
        )


_COLUMNS = [field.name for field in fields(Treatment)]
_REQUIRED = _COLUMNS[:3]


def _recognise(headings: list[str]) -> dict[str, int] | None:
    names = ["_".join(words(heading.replace("²", "2"))) for heading in headings]
    columns = {name: names.index(name) for name in _COLUMNS if name in names}
    return columns if columns.keys() >= set(_REQUIRED) else None


def _amount(text: str, line: int) -> float:
    bare = re.sub(r"[\s$€£¥%']", "", text)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", bare):
        raise InputError(
            tr(
                'Line {line}: "{text}" could be thousands or a decimal. Write it with no comma.',
                line=line,
                text=text,
            )
        )
    return number(bare, line)


def _treatments(columns: dict[str, int], rows: Iterable[tuple[int, list[str]]]) -> list[Treatment]:
    table = []
    for line, row in rows:
        name = row[columns["treatment"]]
        values = {
            c: _amount(row[i], line) for c, i in columns.items() if c != "treatment" and row[i]
        }
        complete = name and all(values.get(column, 0) > 0 for column in _REQUIRED[1:])
        ordered = values.get("pci_min", 0) < values.get("pci_max", 100)
        if not (complete and ordered and all(map(math.isfinite, values.values()))):
            raise InputError(
                tr(
                    "Line {line} of the treatments needs a name, a cost and years above zero, "
                    "and a pci_min below its pci_max.",
                    line=line,
                )
            )
        table.append(Treatment(name, **values))
    if not table:
        raise _not_a_table()
    return table


def _not_a_table() -> InputError:
    return InputError(
        tr(
            "The treatments table needs the columns {columns}, and at least one row. "
            "Start from a copy of {path}.",
            columns=", ".join(_REQUIRED),
            path=DEFAULT_TABLE,
        )
    )


def treatments_from_rows(rows: Sequence[list[str]]) -> list[Treatment]:
    """From a spreadsheet's cells, with the headings in any row."""
    for index, row in enumerate(rows):
        if columns := _recognise(row):
            numbered = enumerate(rows[index + 1 :], index + 2)
            return _treatments(columns, ((line, cells) for line, cells in numbered if any(cells)))
    raise _not_a_table()


def read_treatments(path: Path = DEFAULT_TABLE) -> list[Treatment]:
    table = find_table(decode(path.read_bytes()), _recognise)
    if table is None:
        raise _not_a_table()
    return _treatments(*table)
