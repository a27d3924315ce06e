"""Short pieces of dark line, and what tells an open crack from sealant, paint, kerbs and grain."""

from dataclasses import dataclass

import cv2
import numpy as np

from .ridges import DIRECTIONS, SIDE_PX, line_strength, to_grey

FRAME_PX = 512
CELLS = 32
CELL_PX = SIDE_PX // CELLS
# A frame full of alligator cracking has lines in about this many cells; more only cost time.
_MOST_PIECES = 360
# In pixels of the frame. The samples across reach past the edges of a band of sealant.
_ALONG_PX = np.arange(-15, 16, 3, dtype=np.float32)
_ACROSS_PX = np.array([-18, -12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 5, 8, 12, 18], np.float32)
_SEARCH_PX = np.arange(-4, 5, dtype=np.float32)
_MIDDLE = len(_ACROSS_PX) // 2
_CELLS_AHEAD = np.array([1.2, 2.4, 4, 6])
# Added to grey levels before their logarithm, so that noise in the dark is not contrast.
_BLACK_LEVEL = 12
_LOG_OF_LEVEL = np.log(np.arange(256, dtype=np.float32) + _BLACK_LEVEL)
_LEAST_GRAIN = 0.008
# Line strength that plain asphalt seldom passes.
_GRAIN_STRENGTH = 1.2
# Of the strongest line nearby. It thins a crack to the same width however dark it is.
_CREST_SHARE = 0.6
# Log variance of tone round the pieces. Nine in ten frames of road alone are below this, and as
# many windscreen views are above it.
_SCENERY_SPREAD = -4.8


@dataclass(frozen=True)
class Pieces:
    """At most one to a cell, strongest first. `places` are x and y as shares of the frame.

    `in_scenery` says that the frame shows much besides road, as one through a windscreen does.
    """

    places: np.ndarray
    strengths: np.ndarray
    features: np.ndarray
    in_scenery: bool

    def on_grid(self, values: np.ndarray) -> np.ndarray:
        """A row of `values` for each piece, in its cell; zero in the other cells."""
        grid = np.zeros((CELLS, CELLS, *values.shape[1:]), np.float32)
        columns, rows = (self.places * CELLS).astype(int).T
        grid[rows, columns] = values
        return grid


def grey_frame(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(to_grey(picture), (FRAME_PX, FRAME_PX), interpolation=cv2.INTER_LINEAR)


def _sample(plane: np.ndarray, points: np.ndarray) -> np.ndarray:
    """`points` are complex64, x + iy."""
    pairs = points.view(np.float32).reshape(len(points), -1, 2)
    values = cv2.remap(plane, pairs, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REFLECT_101)
    return values.reshape(points.shape)


def _cross_sections(
    light: np.ndarray, centres: np.ndarray, ways: np.ndarray, grain: np.ndarray
) -> list[np.ndarray]:
    """Follows each line's darkest pixels. A crack is narrow, uneven and crooked."""
    across = (1j * ways)[:, None, None]
    straight = (centres[:, None] + ways[:, None] * _ALONG_PX)[..., None]
    aside = _SEARCH_PX[_sample(light, straight + across * _SEARCH_PX).argmin(axis=2)]
    sections = _sample(light, straight + across * aside[..., None] + across * _ACROSS_PX)
    mean = np.einsum("ijk->ik", sections) / len(_ALONG_PX)
    sections -= mean[:, None]
    roughness = np.einsum("ijk->ik", np.abs(sections)) / len(_ALONG_PX)
    darker_right = mean[:, :_MIDDLE].sum(axis=1) > mean[:, _MIDDLE + 1 :].sum(axis=1)
    for profile in (mean, roughness):
        profile[darker_right] = profile[darker_right, ::-1]
    mean -= np.median(mean[:, [0, 1, 2, -3, -2, -1]], axis=1, keepdims=True)
    return [
        np.arcsinh(mean / grain[:, None]),
        np.log(roughness / grain[:, None] + 0.1),
        aside.std(axis=1),
        np.abs(np.diff(aside)).mean(axis=1),
        np.median(np.abs(np.diff(aside, 2)), axis=1),
    ]


def _log_spread(plane: np.ndarray, cells: int) -> np.ndarray:
    spread = cv2.blur(plane**2, (cells, cells)) - cv2.blur(plane, (cells, cells)) ** 2
    return np.log(np.maximum(spread, 0) + 1e-4)


def _surroundings(
    tone: np.ndarray, grain: np.ndarray, peaks: np.ndarray, angles: np.ndarray
) -> np.ndarray:
    """For each cell: how like plain road its neighbourhood is, and what other lines it holds."""
    texture = np.log(grain)
    planes = [texture]
    for plane in (tone, texture):
        plane = plane - np.median(plane[CELLS // 2 :])
        planes += [plane, _log_spread(plane, 3), _log_spread(plane, 7)]
    mass = np.sqrt(np.maximum(peaks - _GRAIN_STRENGTH, 0))
    for size in ((3, 3), (3, 9), (9, 3), (13, 13)):
        planes += [cv2.blur(mass, size), cv2.blur(mass * np.cos(2 * angles), size)]
    return np.dstack(planes)


def _continuation(peaks: np.ndarray, centres: np.ndarray, ways: np.ndarray) -> list[np.ndarray]:
    """The strength of lines further on, at the weaker end and at the stronger."""
    ends = [centres[:, None] + sign * ways[:, None] * _CELLS_AHEAD for sign in (1, -1)]
    ahead, behind = (_sample(np.log1p(peaks.clip(0)), end.astype(np.complex64)) for end in ends)
    return [np.minimum(ahead, behind), np.maximum(ahead, behind)]


def find_pieces(frame: np.ndarray) -> tuple[Pieces, np.ndarray]:
    """The pieces of a `grey_frame`, and a mask of the crests of all its dark lines."""
    by_direction = line_strength(frame)
    strength = by_direction.max(axis=0)
    in_cells = strength.reshape(CELLS, CELL_PX, CELLS, CELL_PX).swapaxes(1, 2)
    within = np.divmod(in_cells.reshape(CELLS, CELLS, -1).argmax(axis=2), CELL_PX)
    ys, xs = np.indices((CELLS, CELLS)) * CELL_PX + within
    peaks, directions = strength[ys, xs], by_direction[:, ys, xs].argmax(axis=0)
    angles = (directions * np.pi / DIRECTIONS).astype(np.float32)
    cells = np.divmod(np.argsort(-peaks.ravel(), kind="stable")[:_MOST_PIECES], CELLS)
    x, y, angle = xs[cells], ys[cells], angles[cells]
    places = (np.column_stack([x, y]) + 0.5).astype(np.float32) / SIDE_PX
    centres = places.view(np.complex64)[:, 0]
    ways = (np.sin(angle) + 1j * np.cos(angle)).astype(np.complex64)

    light = cv2.LUT(cv2.GaussianBlur(frame, (3, 3), 0.6), _LOG_OF_LEVEL)
    tone = cv2.resize(light, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    detail = cv2.absdiff(light, cv2.blur(light, (5, 5)))
    grain = cv2.resize(detail, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    grain = cv2.medianBlur(grain, 3) + _LEAST_GRAIN
    turned = by_direction[(directions[cells] + np.arange(DIRECTIONS)[:, None]) % DIRECTIONS, y, x]
    features = [
        *_cross_sections(light, centres * FRAME_PX - (0.5 + 0.5j), ways, grain[cells]),
        *_continuation(peaks, centres * CELLS - (0.5 + 0.5j), ways),
        _surroundings(tone, grain, peaks, angles)[cells],
        np.arcsinh(turned + turned[-np.arange(DIRECTIONS)])[: DIRECTIONS // 2 + 1].T,
        np.cos(2 * angle),
        np.abs(np.sin(2 * angle)),
        # Kerbs, paint and streaks of grain lean towards the middle of the horizon.
        np.sin(2 * angle) * (places[:, 0] - 0.5),
        places[:, 1],
    ]
    crests = strength >= _CREST_SHARE * cv2.dilate(strength, np.ones((5, 5), np.uint8))
    crests &= strength > _GRAIN_STRENGTH
    in_scenery = bool(_log_spread(tone, 7)[cells].mean() > _SCENERY_SPREAD)
    table = np.column_stack(features).astype(np.float16)
    return Pieces(places, peaks[cells], table, in_scenery), crests
