"""From regions in one view to defects on the road, in metres."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from scipy.sparse.csgraph import connected_components

from ..defect_classes import KINDS, LINEAR, PATTERNED
from ..detection.interface import Findings, Region
from .outlines import axis_of, centre_line, strands
from .patterns import read_pattern
from .skeletons import traced_lines
from .view import SIZE, RoadView
from .widths import Width, measure_width

SAME_PLACE_M = 0.3
_LEAST_USABLE = 0.5
# A box this near the top or bottom of the view may hold only part of its defect.
_EDGE_PX = 8
# Crack pixels stand for a region if they reach along this share of it.
_LEAST_TRACED = 0.45
# A pattern in which no crack can be traced is mostly just coarse road, so it is trusted less.
_UNTRACED_PATTERN = 0.6
_SAMPLED_PIXELS = 200


@dataclass
class Sighting:
    """`shape` is a centre line or an outline, and `figure` the traced lines or the area. They are
    in metres right of and ahead of the car until `placed`. `box` and `pixels` are in the view.

    A `sealed` crack has the `kind` of an open one, since frames may differ on which it is.
    """

    kind: str
    confidence: float
    shape: np.ndarray
    figure: shapely.Geometry
    box: tuple[float, float, float, float]
    pixels: tuple[np.ndarray, ...]
    time_s: float
    range_m: float
    count: int = 1
    sealed: bool = False
    width: Width | None = None
    severity: str | None = None
    cut_off: bool = False
    features: np.ndarray | None = None

    @property
    def bounds(self) -> np.ndarray:
        return np.array([self.shape.min(axis=0), self.shape.max(axis=0)])

    def placed(self, places: Callable[[np.ndarray], np.ndarray]) -> Sighting:
        """As (offset, distance) along the drive."""
        shape, figure = places(self.shape), shapely.transform(self.figure, places)
        if self.kind in LINEAR:
            return replace(
                self,
                shape=shape[np.argsort(shape[:, axis_of(self.kind)])],
                figure=figure,
                pixels=(),
            )
        return replace(self, shape=shape, figure=figure.buffer(0), pixels=())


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
    traced = bool(marked.any(axis=axis).sum() >= _LEAST_TRACED * inside.any(axis=axis).sum() > 0)
    if inside.mean() < (0.2 if traced else _LEAST_USABLE):
        return np.empty((0, 2)), False
    if not traced and found.kind in LINEAR:
        middle = np.median(np.argwhere(marked if marked.any() else inside)[:, axis])
        marked = inside & (np.abs(np.indices(inside.shape)[axis] - middle) < 1)
    elif not traced:
        marked = inside & (
            np.indices(inside.shape) % (1 if found.kind == "pothole" else 3) == 0
        ).all(axis=0)
    if not traced and found.kind in (
        *PATTERNED,
        "pothole",
    ):  # they seldom reach their boxes' corners
        ys, xs = (np.linspace(-1, 1, side) for side in inside.shape)
        marked &= np.hypot(ys[:, None], xs) <= 1
    return np.argwhere(marked)[:, ::-1] + low + 0.5, traced


@dataclass
class _Piece:
    region: Region
    kind: str
    pixels: np.ndarray
    traced: bool
    ground: np.ndarray
    sealed: bool = False

    def shape(self) -> np.ndarray:
        if self.kind in LINEAR:
            return centre_line(self.ground, axis_of(self.kind))
        return self.ground[
            cv2.convexHull(self.ground.astype(np.float32), returnPoints=False).ravel()
        ]


def _by_direction(ground: np.ndarray) -> str:
    """Perspective slants a crack in the picture; on the ground its direction is plain."""
    across_m, along_m = ground.std(axis=0)
    return "transverse" if across_m > along_m else "longitudinal"


def _pieces(findings: Findings, usable: np.ndarray, view: RoadView) -> list[_Piece]:
    pieces = []
    for found in (found for found in findings.regions if found.kind in KINDS):
        if sealed := found.kind == "sealed":
            xmin, ymin, xmax, ymax = found.box
            found = replace(found, kind=LINEAR[xmax - xmin > ymax - ymin])
        cracks = findings.cracks if found.kind in (*LINEAR, *PATTERNED) else None
        pixels, traced = _pixels(found, cracks, usable)
        if found.kind in PATTERNED and cracks is not None and not traced:
            found = replace(found, confidence=_UNTRACED_PATTERN * found.confidence)
        if len(pixels) >= 4:
            ground = view.to_ground(pixels)
            kind = _by_direction(ground) if traced and found.kind in LINEAR else found.kind
            pieces.append(_Piece(found, kind, pixels, traced, ground, sealed))
    return pieces


def _joined(pieces: list[_Piece]) -> list[list[_Piece]]:
    """Pieces of one class that continue each other or run close together."""
    shapes = [piece.shape() for piece in pieces]
    links = [
        [
            (a.kind, a.sealed) == (b.kind, b.sealed)
            and apart_m(a.kind, first, second).max()
            < (SAME_PLACE_M if a.kind != "pothole" else 0.01)
            for b, second in zip(pieces, shapes)
        ]
        for a, first in zip(pieces, shapes)
    ]
    count, labels = connected_components(np.array(links).reshape(len(pieces), len(pieces)))
    return [[p for p, label in zip(pieces, labels) if label == group] for group in range(count)]


def _measure_line(
    sighting: Sighting, whole: _Piece, view: RoadView, grey: Callable[[], np.ndarray]
) -> None:
    axis = axis_of(whole.kind)
    row_m = np.abs(np.diff(view.row_ahead_m))[min(int(whole.pixels[:, 1].mean()), SIZE[1] - 2)]
    sighting.count = strands(whole.ground, axis, row_m)
    if not (lines := traced_lines(whole.ground, axis)).is_empty:
        sighting.figure = lines
    if not whole.sealed:
        sighting.width = measure_width(grey(), view.camera, whole.ground)


def _measure_pattern(
    sighting: Sighting, group: list[_Piece], view: RoadView, grey: Callable[[], np.ndarray]
) -> shapely.Geometry:
    """Grades the sighting, and returns the cracked area in the camera's metres."""
    untraced = [shapely.MultiPoint(p.shape()).convex_hull for p in group if not p.traced]
    if len(untraced) == len(group):
        return shapely.union_all(untraced)
    ground = np.vstack([piece.ground for piece in group if piece.traced])
    pattern = read_pattern(ground)
    sighting.width = measure_width(grey(), view.camera, ground)
    if pattern.is_block:
        sighting.kind = "block"
    else:
        pixel_along_mm = 1000 * view.camera.metres_per_pixel(ground.mean(axis=0))[1]
        sighting.severity = pattern.alligator_severity(sighting.width, pixel_along_mm)
    return shapely.union_all([pattern.area, *untraced])


def sight(
    findings: Findings,
    usable: np.ndarray,
    view: RoadView,
    grey: Callable[[], np.ndarray],
    time_s: float,
) -> list[Sighting]:
    """`grey` gives the full-size frame."""
    sightings = []
    pieces = _pieces(findings, usable, view)
    for group in _joined(pieces) if pieces else []:
        best = max(group, key=lambda piece: piece.region.confidence)
        whole = replace(
            best,
            pixels=np.vstack([piece.pixels for piece in group]),
            ground=np.vstack([piece.ground for piece in group]),
            traced=all(piece.traced for piece in group),
        )
        kind, shape, rows = best.kind, whole.shape(), whole.pixels[:, 1]
        boxes = np.array([piece.region.box for piece in group])
        (xmin, ymin), (xmax, ymax) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
        sighting = Sighting(
            kind=kind,
            confidence=best.region.confidence,
            shape=shape * view.camera.way,
            figure=shapely.LineString(shape)
            if kind in LINEAR
            else shapely.MultiPoint(shape).convex_hull,
            box=(xmin, ymin, xmax, ymax),
            pixels=tuple(whole.pixels[:: 1 + len(rows) // _SAMPLED_PIXELS, ::-1].T.astype(int)),
            time_s=time_s,
            range_m=float(whole.ground[:, 1].mean()),
            sealed=best.sealed,
            features=best.region.features,
            cut_off=bool(rows.min() < _EDGE_PX or rows.max() > SIZE[1] - _EDGE_PX),
        )
        if kind in PATTERNED:
            sighting.figure = _measure_pattern(sighting, group, view, grey)
        elif kind in LINEAR and whole.traced:
            _measure_line(sighting, whole, view, grey)
        sighting.figure = shapely.transform(sighting.figure, lambda xy: xy * view.camera.way)
        sightings.append(sighting)
    return sightings
