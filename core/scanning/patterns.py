"""Alligator and block cracking: the area that it covers, and how far gone it is."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from .outlines import RASTER_M, rasterised
from .widths import Width

_SMALLEST_BLOCK_M2 = 0.1
# Alligator pieces are mostly under 0.3 m across, so cracks this far apart are one area.
_WIDEST_PIECE_M = 0.5
_MARGIN_CELLS = round(_WIDEST_PIECE_M / RASTER_M)
# Closes the gaps that tracing leaves in a crack.
_BRIDGE = np.ones((4, 4), np.uint8)
# The edge of the area lies a little outside its outermost cracks.
_FRINGE = np.ones((3, 3), np.uint8)
# Under this share of the area in closed pieces it is no network; from the second it is all pieces.
_FEW_PIECES, _ALL_PIECES = 0.15, 0.45
# From 0 for cracks that run every way, to 1 for parallel ones.
_MOSTLY_PARALLEL = 0.6
# Coarser pixels along the road hide the cross cracks, and make a network look parallel.
_COARSEST_FOR_LOW_MM = 25
# FHWA's LTPP manual has cracks this wide as high severity. Between pieces, that is spalling.
_SPALLED_MM = 19


@dataclass(frozen=True)
class Pattern:
    """`area` is in metres. `closed_share` is how much of it lies in pieces that cracks enclose."""

    area: shapely.Geometry
    is_block: bool
    closed_share: float
    parallel: float

    def alligator_severity(self, width: Width | None, pixel_along_mm: float) -> str | None:
        if self.closed_share >= _ALL_PIECES and width and width.measured and width.mm > _SPALLED_MM:
            return "high"
        if self.closed_share >= _FEW_PIECES:
            return "medium"
        fine = width is not None and width.mm <= _SPALLED_MM
        plain = pixel_along_mm <= _COARSEST_FOR_LOW_MM
        return "low" if fine and plain and self.parallel >= _MOSTLY_PARALLEL else None


def _parallel(raster: np.ndarray) -> float:
    """The coherence of the cracks' edges, by the structure tensor."""
    smooth = cv2.GaussianBlur(raster.astype(np.float32), (0, 0), 1.5)
    slopes = cv2.Sobel(smooth, -1, 1, 0) + 1j * cv2.Sobel(smooth, -1, 0, 1)
    return float(abs((slopes**2).sum()) / ((np.abs(slopes) ** 2).sum() + 1e-9))


def read_pattern(points: np.ndarray) -> Pattern:
    """From crack pixels on the ground, shape (n, 2)."""
    raster, corner = rasterised(points, _MARGIN_CELLS)
    bridged = cv2.dilate(raster, _BRIDGE)
    outlines, tree = cv2.findContours(bridged, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [outline for outline, node in zip(outlines, tree[0]) if node[3] >= 0]
    pieces_m2 = np.array([cv2.contourArea(hole) for hole in holes]) * RASTER_M**2
    boxes_m2 = np.array([np.prod(cv2.minAreaRect(hole)[1]) for hole in holes]) * RASTER_M**2
    blocks = (pieces_m2 >= _SMALLEST_BLOCK_M2) & (pieces_m2 > 0.72 * boxes_m2)
    is_block = bool(blocks.any() and pieces_m2[blocks].sum() > 0.6 * pieces_m2.sum())

    span = np.ones((_MARGIN_CELLS,) * 2, np.uint8)
    filled = cv2.dilate(cv2.morphologyEx(raster, cv2.MORPH_CLOSE, span), _FRINGE)
    rings = cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    parts = [shapely.Polygon(ring[:, 0] * RASTER_M + corner).buffer(0) for ring in rings]
    area = shapely.union_all(parts).simplify(RASTER_M)
    # A block that the view cuts open is still part of the area.
    area = area.convex_hull if is_block else area
    enclosed = cv2.dilate(cv2.fillPoly(np.zeros_like(raster), holes, 1), _BRIDGE)
    return Pattern(
        area=area,
        is_block=is_block,
        closed_share=np.count_nonzero(enclosed) / np.count_nonzero(filled),
        parallel=_parallel(bridged),
    )
