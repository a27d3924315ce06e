"""How likely a review is to move each block into another condition or treatment."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from ..geopackage import GeoPackage
from ..planning.treatments import Treatment
from ..records import condition, gravity

# What the detector missed costs a block about this many points, however few its findings.
_MISSED_POINTS = 5.0


def _edges(treatments: Sequence[Treatment]) -> np.ndarray:
    """The ratings at which the condition, or the choice of treatments, changes."""
    edges = {pci for pci in range(100) if condition(pci) != condition(pci + 0.01)}
    limits = {limit for row in treatments for limit in (row.pci_min, row.pci_max)}
    return np.array([-np.inf, *sorted(edges | {pci for pci in limits if 0 < pci < 100}), np.inf])


def _doubtful_shares(db: GeoPackage) -> dict[str, float]:
    """By block, the share of its damage that a review may be expected to reject."""
    damage: dict[str, float] = defaultdict(float)
    doubtful: dict[str, float] = defaultdict(float)
    for block_id, kind, length_m, area_m2, status, confidence in db.run(
        """SELECT block_id, class, length_m, area_m2, status, confidence
        FROM defects JOIN cracks USING (defect_id) JOIN spans USING (line_id)
        WHERE block_id NOT NULL AND along_m BETWEEN start_m AND end_m AND count > 0
        AND status IN ('unreviewed', 'confirmed')"""
    ):
        worth = gravity(kind, length_m, area_m2)
        damage[block_id] += worth
        doubtful[block_id] += worth * (1 - (confidence or 0)) * (status == "unreviewed")
    return {block_id: doubtful[block_id] / total for block_id, total in damage.items() if total}


def stakes(db: GeoPackage, treatments: Sequence[Treatment]) -> dict[str, float]:
    """A chance for each block that the footage rates. A review changes no other rating."""
    edges, doubtful, chances = _edges(treatments), _doubtful_shares(db), {}
    for block_id, pci, pci_min, pci_max, reviewed in db.run(
        "SELECT block_id, pci_est, pci_min, pci_max, reviewed FROM blocks WHERE rated_by = 'survey'"
    ):
        # A rating falls by what was missed or is more severe, and rises by what is false or milder.
        fall = np.hypot(pci - pci_min, _MISSED_POINTS * (1 - (reviewed or 0)))
        rise = np.hypot(pci_max - pci, (100 - pci) * doubtful.get(block_id, 0))
        above = edges.searchsorted(pci)
        room = np.array([pci - edges[above - 1], edges[above] - pci])
        chances[block_id] = float(ndtr(-room / np.maximum([fall, rise], 1e-6)).sum())
    return chances
