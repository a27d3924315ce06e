"""An estimate of ASTM D6433's pavement condition index, from the defects found on asphalt.

The two tables are points read from the standard's charts by Andy Monroe's
pavement_condition_index project (MIT licence).
"""

from __future__ import annotations

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from ..defect_classes import AREA, CLASSES, COUNT, LENGTH

# The curves are drawn for feet: these turn a density per square metre into one per square foot.
_TO_FEET = {LENGTH: 0.3048, AREA: 1.0, COUNT: 0.0929}


@cache
def _table(name: str) -> dict[tuple[str, ...], np.ndarray]:
    curves = defaultdict(list)
    with Path(__file__).with_name(name).open(newline="", encoding="utf-8") as file:
        for *key, x, y in list(csv.reader(file))[1:]:
            curves[tuple(key)].append((float(x), float(y)))
    return {key: np.array(points).T.copy() for key, points in curves.items()}


def deduct(distress: str, severity: str, density_pct: float) -> float:
    densities, deducts = _table("deducts.csv")[distress, severity]
    if density_pct < densities[0]:
        return float(deducts[0] * density_pct / densities[0])
    return min(100.0, float(np.interp(np.log(density_pct), np.log(densities), deducts)))


def _corrected(total: float, q: int) -> float:
    totals, corrected = _table("corrected.csv")[(str(min(q, 7)),)]
    return float(np.interp(total, totals, corrected) * min(1, total / totals[0]))


def pci_from_deducts(deducts: Iterable[float]) -> float:
    kept = sorted(deducts, reverse=True)
    if sum(value > 2 for value in kept) <= 1:
        return max(0.0, 100 - sum(kept))
    allowed = min(10, 1 + 9 / 98 * (100 - kept[0]))  # the standard's m
    kept = [value * min(1, allowed - rank) for rank, value in enumerate(kept) if rank < allowed]
    worst = 0.0
    for q in range(sum(value > 2 for value in kept), 0, -1):
        worst = max(worst, _corrected(sum(kept), q))
        kept[q - 1] = 2
    return max(0.0, 100 - worst)


def estimate(
    quantities: Mapping[tuple[str, str | None], float], area_m2: float, unknown: str = "medium"
) -> float:
    """From metres, square metres or counts by (class, severity). None is rated as `unknown`."""
    densities: dict[tuple[str, str], float] = defaultdict(float)
    for (kind, severity), quantity in quantities.items():
        row = CLASSES[kind]
        if row.curve:
            density_pct = 100 * quantity * _TO_FEET[row.measure] / area_m2
            densities[row.curve, row.rated_as or severity or unknown] += density_pct
    return pci_from_deducts(deduct(*key, density) for key, density in densities.items())
