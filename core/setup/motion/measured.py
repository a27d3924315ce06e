"""A measurement that is only as sure as the separate parts of a drive agree."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

#: A drive is cut into this many parts.
PARTS = 4


@dataclass(frozen=True)
class Measured:
    """`doubt` is the standard error, as a share of the value."""

    value: float
    doubt: float

    def doubted(self, more: float) -> Measured:
        return Measured(value=self.value, doubt=float(np.hypot(self.doubt, more)))

    def cost(self, values: np.ndarray | float) -> np.ndarray:
        """The square of how many standard errors away each is."""
        return np.asarray((np.log(values / np.array(self.value)) / self.doubt) ** 2)


def agreed(values: np.ndarray, least_doubt: float) -> Measured | None:
    """The median of some positive values in the order driven, doubted by how its parts differ."""
    if len(values) < 2 * PARTS:
        return None
    parts = [np.median(part) for part in np.array_split(np.log(values), PARTS)]
    doubt = np.hypot(np.std(parts, ddof=1), least_doubt)
    return Measured(value=float(np.median(values)), doubt=float(doubt))
