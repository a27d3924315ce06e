"""From regions in one view to defects on the road, in metres."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from ..defect_classes import KINDS, LINEAR
from ..detection.interface import Findings, Region
from .outlines import axis_of, centre_line, is_block_pattern, strands
from .view import DETAIL, SIZE, RoadView

SAME_PLACE_M = 0.3
_LEAST_USABLE = 0.5
_MEASURABLE_PX = 2.5
_PROFILE_PX = 22


@dataclass
class Sighting:
    """`shape` is a centre line or an outline, as (offset, distance); `box` is in the view."""

    kind: str
    confidence: float
    shape: np.ndarray
    box: tuple[float, float, float, float]
    time_s: float
    range_m: float
    count: int = 1
    width_mm: float | None = None
    cut_off: bool = False
    features: np.ndarray | None = None

    @property
    def bounds(self) -> np.ndarray:
        return np.array([self.shape.min(axis=0), self.shape.max(axis=0)])


def apart_m(kind: str, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How far two shapes of a class are from being one, across and along the road."""
    low = np.maximum(first.min(axis=0), second.min(axis=0))
    high = np.minimum(first.max(axis=0), second.max(axis=0))
    gaps = np.maximum(low - high, 0)
    if kind in LINEAR:
        axis = axis_of(kind)
        at = np.linspace(low[axis], high[axis], 7)
        sides = [np.interp(at, line[:, axis], line[:, 1 - axis]) for line in (first, second)]
        gaps[1 - axis] = np.abs(sides[0] - sides[1]).mean()
    return gaps


def _pixels(
    found: Region, cracks: np.ndarray | None, usable: np.ndarray
) -> tuple[np.ndarray, bool]:
    """The pixels that stand for a region, and whether they are real crack pixels."""
    low = np.clip(np.floor(found.box[:2]), 0, np.array(SIZE) - 1).astype(int)
    high = np.maximum(np.ceil(found.box[2:]).astype(int), low + 1)
    window = np.s_[low[1] : high[1], low[0] : high[0]]
    inside = usable[window]
    marked = np.zeros_like(inside) if cracks is None else cracks[window]
    marked = marked & inside
    axis = axis_of(found.kind)
    traced = bool(marked.any(axis=axis).sum() >= 0.45 * inside.any(axis=axis).sum() > 0)
    if inside.mean() < (0.2 if traced else _LEAST_USABLE):
        return np.empty((0, 2)), False
    if not traced and found.kind in LINEAR:
        middle = np.median(np.argwhere(marked if marked.any() else inside)[:, axis])
        marked = inside & (np.abs(np.indices(inside.shape)[axis] - middle) < 1)
    elif not traced:
        marked = inside & (np.indices(inside.shape) % 3 == 0).all(axis=0)
    return np.argwhere(marked)[:, ::-1] + low + 0.5, traced


def _width_px(grey: np.ndarray, pixels: np.ndarray, axis: int) -> float:
    """The median width, at half depth, of the dark profile across a crack."""
    centres = (pixels[:: max(1, len(pixels) // 40)] * DETAIL).astype(int)
    across = np.outer(np.arange(-_PROFILE_PX, _PROFILE_PX + 1), np.eye(2, dtype=int)[1 - axis])
    at = np.clip(centres[:, None] + across, 0, np.array(grey.shape[::-1]) - 1)
    profiles = grey[at[..., 1], at[..., 0]].astype(float)
    darkness = np.percentile(profiles, 70, axis=1, keepdims=True) - profiles
    deepest = darkness[:, _PROFILE_PX - 4 : _PROFILE_PX + 5].argmax(axis=1) + _PROFILE_PX - 4
    rows = np.arange(len(profiles))
    runs = np.cumsum(darkness < darkness[rows, deepest, None] / 2, axis=1)
    return float(np.median((runs == runs[rows, deepest, None]).sum(axis=1) - 1))


def _width_mm(view: RoadView, detailed: np.ndarray, pixels: np.ndarray, axis: int) -> float | None:
    near = pixels[pixels[:, 1] >= np.median(pixels[:, 1])]
    middle = np.median(near, axis=0)
    here, beside = view.to_ground(np.array([middle, middle + np.eye(2)[1 - axis] / DETAIL]))
    view_pixel_m = abs(beside - here)[1 - axis]
    pixel_m = max(view_pixel_m, view.camera.metres_per_pixel(here)[1 - axis])
    width_m = _width_px(detailed[..., 1], near, axis) * view_pixel_m
    extent = np.ptp(view.to_ground(near), axis=0) + 1e-6
    squarely = max(extent[axis] / np.hypot(*extent), 0.7)
    return float(1000 * width_m * squarely) if width_m > _MEASURABLE_PX * pixel_m else None


@dataclass
class _Piece:
    region: Region
    kind: str
    pixels: np.ndarray
    traced: bool
    ground: np.ndarray

    def shape(self) -> np.ndarray:
        if self.kind in LINEAR:
            return centre_line(self.ground, axis_of(self.kind))
        return self.ground[
            cv2.convexHull(self.ground.astype(np.float32), returnPoints=False).ravel()
        ]


def _pieces(findings: Findings, usable: np.ndarray, view: RoadView) -> list[_Piece]:
    pieces = []
    for found in (found for found in findings.regions if found.kind in KINDS):
        # A pothole has no crack pixels to trace.
        cracks = None if found.kind == "pothole" else findings.cracks
        pixels, traced = _pixels(found, cracks, usable)
        if len(pixels) < 4:
            continue
        ground, kind = view.to_ground(pixels), found.kind
        if traced and kind in LINEAR:
            # Perspective slants a crack in the picture; on the ground its direction is plain.
            across_m, along_m = ground.std(axis=0)
            kind = "transverse" if across_m > along_m else "longitudinal"
        elif traced and kind == "alligator" and is_block_pattern(ground):
            kind = "block"
        pieces.append(_Piece(found, kind, pixels, traced, ground))
    return pieces


def _joined(pieces: list[_Piece]) -> list[list[_Piece]]:
    """Pieces of one class that continue each other or run close together."""
    shapes = [piece.shape() for piece in pieces]
    links = [
        [
            a.kind == b.kind
            and apart_m(a.kind, first, second).max()
            < (SAME_PLACE_M if a.kind != "pothole" else 0.01)
            for b, second in zip(pieces, shapes)
        ]
        for a, first in zip(pieces, shapes)
    ]
    count, labels = connected_components(np.array(links).reshape(len(pieces), len(pieces)))
    return [[p for p, label in zip(pieces, labels) if label == group] for group in range(count)]


def sight(
    findings: Findings,
    usable: np.ndarray,
    view: RoadView,
    detailed: np.ndarray,
    time_s: float,
    onto_path: Callable[[np.ndarray], np.ndarray],
) -> list[Sighting]:
    """`onto_path` takes metres right of and ahead of the car to (offset, distance)."""
    sightings = []
    pieces = _pieces(findings, usable, view)
    for group in _joined(pieces) if pieces else []:
        best = max(group, key=lambda piece: piece.region.confidence)
        kind, axis = best.kind, axis_of(best.kind)
        pixels, ground = np.vstack([p.pixels for p in group]), np.vstack([p.ground for p in group])
        shape = onto_path(_Piece(best.region, kind, pixels, True, ground).shape() * view.camera.way)
        boxes = np.array([piece.region.box for piece in group])
        (xmin, ymin), (xmax, ymax) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
        sighting = Sighting(
            kind=kind,
            confidence=best.region.confidence,
            shape=shape[np.argsort(shape[:, axis])] if kind in LINEAR else shape,
            box=(xmin, ymin, xmax, ymax),
            time_s=time_s,
            range_m=float(ground[:, 1].mean()),
            features=best.region.features,
            cut_off=bool(pixels[:, 1].min() < 3 or pixels[:, 1].max() > SIZE[1] - 3),
        )
        if kind in LINEAR and all(piece.traced for piece in group):
            row_m = np.abs(np.diff(view.row_ahead_m))[min(int(pixels[:, 1].mean()), SIZE[1] - 2)]
            sighting.count = strands(ground, axis, row_m)
            sighting.width_mm = _width_mm(view, detailed, pixels, axis)
        sightings.append(sighting)
    return sightings
