"""Whether `finest_mm` means what it says: cracks of known width, drawn on real road that is then
spoiled, and the narrowest that the detector finds half of the time.
"""

from bisect import bisect_left
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from ...core.defect_classes import OPEN
from ...core.detection.catalogue import load_for_survey
from ...core.detection.interface import Detector
from ...core.scanning.camera import Camera
from ...core.scanning.grain import NO_GRAIN
from ...core.scanning.sharpness import Edges
from ...core.scanning.tiles import Tiles
from ...core.scanning.view import RoadView, reduced
from ...core.scanning.visibility import finest_crack
from ..simulator.fine_cracks import draw_crack
from ..simulator.shapes import wander
from ..simulator.spoilers import SPOILERS, Spoil, together
from .chosen import Chosen
from .frames import highway_frames

_PICTURES = 8
_WIDTHS_MM = (2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50)
_CASES = (
    ("blur", 0.15),
    ("blur", 0.25),
    ("blur", 0.4),
    ("noise", 0.25),
    ("noise", 0.5),
    ("haze", 0.6),
    ("haze", 0.85),
    ("coarse", 0.4),
    ("dusk", 0.8),
)
# The confidence from which a survey believes one sighting.
_BELIEVED = 0.31
# The share of the light that a dusty crack takes. An open one takes three times as much.
_DARKNESS = 0.15


def _shows(
    picture: np.ndarray,
    line: np.ndarray,
    spoil: Spoil,
    view: RoadView,
    detector: Detector,
    width_mm: float,
) -> bool:
    picture = spoil(draw_crack(picture, view.camera, line, width_mm, _DARKNESS), 0)
    x, y = view.to_view(line).mean(axis=0)
    regions = detector.detect(reduced(view.detailed(picture)), _BELIEVED, False).regions
    return any(
        r.kind in OPEN and r.box[0] - 15 < x < r.box[2] + 15 and r.box[1] - 15 < y < r.box[3] + 15
        for r in regions
    )


def finest(data: Path, work: Path, chosen: Chosen) -> None:
    photos, pixels = highway_frames(data, chosen.part)
    soundest = np.argsort(pixels.sum(axis=1), kind="stable")[: 3 * _PICTURES : 3]
    pictures = [cv2.imread(str(photos[index].path)) for index in soundest]
    detector, rng = load_for_survey(chosen.detector, chosen.model), np.random.default_rng(0)
    ends = np.array([[(0.2, 3.2), (0.3, 5.4)], [(-1.0, 4.1), (1.0, 4.2)]])
    lines = [wander(ends[n % 2, 0], ends[n % 2, 1], rng) for n in range(len(pictures))]
    for name, strength in (("clear", 0), *_CASES):
        spoil = SPOILERS[name](strength, 0) if strength else together()
        stated_mm, found_mm = [], []
        for picture, line in zip(pictures, lines, strict=True):
            view = RoadView(Camera(picture.shape[1::-1], 2.4, 22, 55))
            edges = Edges(spoil(picture, 0), Tiles(view))
            stated_mm.append(finest_crack(edges, edges.tiles.every, NO_GRAIN, 128)[0])
            shows = partial(_shows, picture, line, spoil, view, detector)
            found_mm.append((*_WIDTHS_MM, np.inf)[bisect_left(_WIDTHS_MM, True, key=shows)])
        print(
            f"{name} {strength}: stated {np.median(stated_mm):.1f} mm,",
            f"found from {np.median(found_mm):.1f} mm",
            flush=True,
        )
