"""The road's surface seen from above, with its defects. Rows run along the road."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from ...core.defect_classes import BY_LENGTH
from ...core.geodesy import step_lengths
from .shapes import Lines, pattern

PIXEL_M = 0.008
HALF_WIDTH_M = 7.68
PERIOD_M = 24.0
#: Pure colours in which defects can be painted, so that a perfect detector can find them.
MARKER_COLOURS = {
    "longitudinal": (0, 0, 255),
    "transverse": (255, 0, 0),
    "alligator": (255, 0, 255),
    "block": (255, 255, 0),
    "pothole": (0, 255, 255),
    "sealed": (0, 255, 0),
    "patch": (255, 0, 110),
}


@dataclass
class Defect:
    """`photo`, if given, is laid on the road in place of a drawing: BGR, far end at the top."""

    kind: str
    distance_m: float
    offset_m: float
    across_m: float
    along_m: float
    width_mm: float = 14
    photo: np.ndarray | None = None
    lines: Lines = field(init=False)

    def __post_init__(self) -> None:
        rng = np.random.default_rng(int(abs(self.distance_m) * 100))
        lines = pattern(self.kind, self.across_m, self.along_m, rng)
        self.lines = [line + (self.offset_m, self.distance_m) for line in lines]

    @property
    def length_m(self) -> float | None:
        """As a measuring wheel would give it, without the smallest wiggles."""
        if self.kind not in BY_LENGTH:
            return None
        return float(step_lengths(np.vstack([self.lines[0][:-1:5], self.lines[0][-1]])).sum())


def scatter(start_m: float, end_m: float, seed: int, gap_m: float = 7) -> list[Defect]:
    """Defects of every class, about `gap_m` apart."""
    rng = np.random.default_rng(seed)
    kinds = [
        "longitudinal",
        "transverse",
        "alligator",
        "transverse",
        "longitudinal",
        "pothole",
        "block",
    ]
    defects: list[Defect] = []
    while True:
        kind = kinds[(len(defects) + seed) % len(kinds)]
        across_m, along_m = {
            "longitudinal": (rng.uniform(-0.3, 0.3), rng.uniform(1.5, 7)),
            "transverse": (rng.uniform(1.2, 2.6), rng.uniform(-0.25, 0.25)),
            "alligator": (rng.uniform(1, 1.6), rng.uniform(1.5, 3)),
            "block": (rng.uniform(1.8, 2.6), rng.uniform(2.4, 3.5)),
            "pothole": (rng.uniform(0.4, 0.6), rng.uniform(0.4, 0.7)),
        }[kind]
        if start_m + abs(along_m) > end_m:
            return defects
        offset_m = rng.uniform(-1, 1) * (1.4 - abs(across_m) / 2)
        defects.append(Defect(kind, start_m + abs(along_m) / 2, offset_m, across_m, along_m))
        start_m += abs(along_m) + gap_m * rng.uniform(0.5, 1.5)


def grain(
    shape: tuple[int, int], strengths: dict[int, float], rng: np.random.Generator
) -> np.ndarray:
    """Noise with a strength for each size of speck, in pixels."""
    total = np.zeros(shape, np.float32)
    for size, strength in strengths.items():
        coarse = rng.standard_normal((shape[0] // size + 2, shape[1] // size + 2), np.float32)
        total += strength * cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)
    return total


@cache
def _sound_road() -> np.ndarray:
    rng = np.random.default_rng(0)
    shape = (round(PERIOD_M / PIXEL_M), round(2 * HALF_WIDTH_M / PIXEL_M))
    offset_m = (np.arange(shape[1]) + 0.5) * PIXEL_M - HALF_WIDTH_M
    wheel_paths = 7 * np.exp(-(((np.abs(offset_m) - 0.8) / 0.35) ** 2))
    grey = 126 + wheel_paths + grain(shape, {1: 9, 2: 8, 6: 3, 20: 2, 120: 2.5}, rng)
    dashes = (np.arange(shape[0]) * PIXEL_M % 8 < 3)[:, None] & (np.abs(offset_m + 1.85) < 0.06)
    paint = dashes | (np.abs(offset_m - 1.85) < 0.06) | (np.abs(offset_m + 5.4) < 0.06)
    grey = np.where(paint, 170 + grey / 3, grey)
    road = grey[..., None] * np.array([1, 0.99, 0.98], np.float32)
    verge = (offset_m > 2.3) | (offset_m < -5.8)
    grass = 1 + grain((shape[0], int(verge.sum())), {3: 0.2, 12: 0.15, 70: 0.1}, rng)
    road[:, verge] = grass[..., None] * (58, 118, 92)
    return np.clip(road, 0, 255).astype(np.uint8)


def _lay_photo(tile: np.ndarray, defect: Defect, photo: np.ndarray, centre: np.ndarray) -> None:
    """The photograph's own light is evened out, and its edges feathered into the road."""
    size = np.round(np.abs([defect.across_m, defect.along_m]) / PIXEL_M).astype(int)
    photo = cv2.resize(photo[::-1], size, interpolation=cv2.INTER_AREA).astype(np.float32)
    photo *= 128 / np.maximum(cv2.blur(photo, (101, 101)), 1)
    cover = cv2.blur(np.pad(np.ones(size[::-1] - 16, np.float32), 8), (15, 15))
    move = np.column_stack([np.eye(2), np.round(centre - size / 2)])
    photo, cover = (cv2.warpAffine(layer, move, tile.shape[1::-1]) for layer in (photo, cover))
    tile[:] = cv2.blendLinear(np.clip(photo, 0, 255).astype(np.uint8), tile, cover, 1 - cover)


def _draw(tile: np.ndarray, defect: Defect, lines: Lines, marked: bool) -> None:
    colour = MARKER_COLOURS[defect.kind] if marked else (48, 48, 50)
    fine = [np.round(line * 8).astype(np.int32) for line in lines]
    if defect.kind == "patch":
        cv2.fillPoly(tile, fine, colour if marked else (85, 85, 87), cv2.LINE_AA, 3)
    elif defect.kind != "pothole":
        width_px = 5 if marked else defect.width_mm / 1000 / PIXEL_M
        # OpenCV's smooth lines come out about a pixel wider than asked.
        cv2.polylines(tile, fine, False, colour, max(1, round(width_px - 1)), cv2.LINE_AA, 3)
    elif marked:
        cv2.fillPoly(tile, fine, colour, cv2.LINE_AA, 3)
    else:
        hole = cv2.fillPoly(np.zeros(tile.shape[:2], np.uint8), fine, 255, cv2.LINE_8, 3)
        shadow = (hole > 0) & (np.roll(hole, (-14, 4), (0, 1)) == 0)
        rubble = grain(hole.shape, {3: 16, 8: 16}, np.random.default_rng(1))
        floor = np.clip((np.where(shadow, 38, 98) + rubble)[..., None] * (0.9, 0.98, 1.05), 0, 255)
        cv2.copyTo(floor.astype(np.uint8), hole, tile)
        cv2.polylines(tile, fine, True, (60, 60, 62), 2, cv2.LINE_AA, 3)


def tile(number: int, defects: list[Defect], marked: bool) -> np.ndarray:
    """The road from `number` periods along it to the next."""
    picture, start_m = _sound_road().copy(), number * PERIOD_M
    corner = np.array([-HALF_WIDTH_M, start_m])
    for defect in sorted(defects, key=lambda defect: defect.kind != "patch"):
        if (
            abs(defect.distance_m - start_m - PERIOD_M / 2)
            < (PERIOD_M + abs(defect.along_m)) / 2 + 0.5
        ):
            if defect.photo is None:
                _draw(picture, defect, [(line - corner) / PIXEL_M for line in defect.lines], marked)
            else:
                _lay_photo(
                    picture,
                    defect,
                    defect.photo,
                    ((defect.offset_m, defect.distance_m) - corner) / PIXEL_M,
                )
    return picture
