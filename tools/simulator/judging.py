"""A perfect detector for marked films, and how a survey compares with the truth."""

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from ...core.detection.interface import Findings, region
from ...core.records import Crack
from .filming import Film
from .surface import MARKER_COLOURS, Defect
from .trip import PLANE


class MarkerDetector:
    """Finds marker colours. Like the network, it calls block cracking alligator."""

    threshold = 0.5

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        tint = picture - picture.mean(axis=2, keepdims=True, dtype=np.float32)
        strength = np.linalg.norm(tint, axis=2)
        regions, cracks = [], np.zeros(picture.shape[:2], bool)
        for kind, colour in MARKER_COLOURS.items():
            hue = np.array(colour, np.float32) - np.mean(colour, dtype=np.float32)
            mask = (strength > 40) & (tint @ hue > 0.96 * strength * np.linalg.norm(hue))
            cracks |= mask
            joined = cv2.dilate(mask.astype(np.uint8), np.ones((7, 7), np.uint8))
            for x, y, width, height, area in cv2.connectedComponentsWithStats(joined)[2][1:]:
                if area > 150:
                    box = np.array(
                        [x + 3 * (x > 0), y + 3 * (y > 0), x + width - 3, y + height - 3]
                    )
                    regions.append(region(kind.replace("block", "alligator"), 1.0, box))
        return Findings(regions, cracks)


def pair_up(film: Film, cracks: list[Crack], within_m: float) -> list[tuple[Defect, Crack, float]]:
    """Each true defect with the found crack of its class that is near enough, and how far off."""
    if not cracks or not film.defects:
        return []
    found = PLANE.to_metres(np.array([(crack.lon, crack.lat) for crack in cracks]))
    apart_m = np.linalg.norm(PLANE.to_metres(film.true_lonlat())[:, None] - found, axis=2)
    alike = np.array([[defect.kind == crack.kind for crack in cracks] for defect in film.defects])
    costs = np.where(alike & (apart_m <= within_m), apart_m, 1e6)
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return [(film.defects[i], cracks[j], float(costs[i, j])) for i, j in pairs if costs[i, j] < 1e6]
