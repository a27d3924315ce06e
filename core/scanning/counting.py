"""A defect on the road, and the rules by which no spot of road is counted twice."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from ..defect_classes import BY_LENGTH, CLASSES, PATTERNED, severity_of
from .sightings import Sighting
from .widths import Width

# Two frames place one defect up to this far apart.
_SLACK_M = 0.25
_LEAST_OWN_SHARE = 0.4
# A patch's box takes in some road round it, and the seam at its edge is no crack inside it.
_SEAM_M = 0.2


@dataclass
class Defect:
    """`frames` saw it, of the `looks` that showed its place. `grade` is a severity by its look.

    `shape` is its centre line or outline, and `figure` all of it that is measured.
    """

    kind: str
    offset_m: float
    distance_m: float
    count: int
    frames: int
    looks: int
    confidence: float
    length_m: float | None
    area_m2: float | None
    width: Width | None
    grade: str | None
    best: Sighting
    shape: shapely.Geometry
    figure: shapely.Geometry

    @property
    def severity(self) -> str | None:
        """Block cracking is as severe as its cracks."""
        if self.kind not in (*BY_LENGTH, "block") or CLASSES[self.kind].rated_as:
            return CLASSES[self.kind].rated_as or self.grade
        if self.width is None:
            return None
        severity = severity_of(self.width.mm)
        return severity if self.width.measured or severity == "low" else None


def _share_outside(defect: Defect, zones: np.ndarray) -> float:
    outside = defect.shape.difference(shapely.union_all(zones))
    if defect.length_m:
        return float(outside.length / defect.shape.length)
    return float(outside.area / max(defect.shape.area, 1e-9))


def _covers(other: Defect, defect: Defect) -> bool:
    """Whether the part of a defect that lies inside another is counted with that one."""
    if other.kind == "patch":
        # A pothole wants a crew, so it gives way only to a patch that is surer.
        hole = defect.kind == "pothole" and defect.confidence >= other.confidence
        return defect.kind != "patch" and not hole
    return other.kind in PATTERNED and defect.kind in BY_LENGTH


def _patch_grade(patch: Defect, others: list[Defect]) -> str:
    """Sound, cracked or broken up."""
    inner = patch.shape.buffer(-_SEAM_M)
    inside = {other.kind for other in others if inner.contains(other.shape.centroid)}
    inside -= {"patch", "sealed"}
    return "high" if "pothole" in inside else "medium" if inside else "low"


def counted_once(defects: list[Defect]) -> list[Defect]:
    """Drops what lies in a patch, linear cracks in a pattern, and a crack seen as two classes."""
    zones = shapely.STRtree([defect.shape.buffer(_SLACK_M, quad_segs=2) for defect in defects])
    kept = []
    for index, defect in enumerate(defects):
        near = [i for i in zones.query(defect.shape).tolist() if i != index]
        covering = [i for i in near if _covers(defects[i], defect)]
        twins = [
            i
            for i in near
            if defect.length_m
            and defects[i].length_m
            and (defects[i].best.kind, defects[i].kind) != (defect.best.kind, defect.kind)
            and (defects[i].confidence, i) > (defect.confidence, index)
        ]
        if _share_outside(defect, zones.geometries[covering + twins]) < _LEAST_OWN_SHARE:
            continue
        if covering and defect.kind in (*BY_LENGTH, *PATTERNED):
            defect.figure = defect.figure.difference(shapely.union_all(zones.geometries[covering]))
            defect.length_m = defect.length_m and defect.figure.length
            defect.area_m2 = defect.area_m2 and defect.figure.area
        elif defect.kind == "patch":
            defect.grade = _patch_grade(defect, [defects[i] for i in near])
        kept.append(defect)
    return kept
