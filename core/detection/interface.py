"""What every detector takes and gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np


@dataclass(frozen=True)
class Region:
    """`box` is xmin, ymin, xmax, ymax in pixels.

    `features` is a short vector that describes the region, from detectors that have one.
    """

    kind: str
    confidence: float
    box: tuple[float, float, float, float]
    features: np.ndarray | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Findings:
    """`cracks` and `road` are masks of the picture's size, from detectors that can tell.

    `surfaces` has the odds of asphalt, paving and unpaved road on a grid, shape (rows, columns, 3).
    """

    regions: list[Region]
    cracks: np.ndarray | None = None
    road: np.ndarray | None = None
    surfaces: np.ndarray | None = None


class Detector(Protocol):
    """`detect` is called from several threads at once."""

    #: The confidence from which one picture is enough to report a defect.
    threshold: float

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        """Regions of at least `threshold` in a BGR picture.

        A survey's view is already the right size, and its road is seen again in the next frame.
        A `still` is neither, so a detector may resize it and look twice. A `threshold` of 1 asks
        for the road and its surface alone.
        """


def region(
    kind: str, confidence: float, box: np.ndarray, features: np.ndarray | None = None
) -> Region:
    xmin, ymin, xmax, ymax = (float(side) for side in box)
    return Region(kind, float(confidence), (xmin, ymin, xmax, ymax), features)
