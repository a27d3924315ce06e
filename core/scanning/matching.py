"""Where one view lies on the road that another shows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from .overhead import PIXEL_M, Overhead, OverheadView, changing, evened
from .poses import rigid

_COARSE = 2
_COARSE_M = _COARSE * PIXEL_M
_SIDEWAYS_M = 0.9
#: Views that share less than this of their depth are too far apart to match.
LEAST_OVERLAP = 0.3
#: A shift this small is what stays put, or a car that has hardly moved.
STILL_M = 0.25
# The correlation at such a shift from which a view may be still, and from which it surely is.
_MAYBE_STILL, SURELY_STILL = 0.55, 0.85
# Peaks in standard deviations. The best of the shifts near the GPS's is about 3.5 by chance, and
# the best of them all about 4.5.
_CLEAR_AS_EXPECTED, _CLEAR_ANYWHERE = 4.7, 6.5
_EXPECTED_WITHIN_M, _EXPECTED_WITHIN_SHARE = 0.3, 0.25
# The GPS rounds corners off by such radians, and a bump stretches a level camera's view so much.
_TURN_ERRORS, _STRETCHES = (0.08, -0.08), (0.93, 1.07)
# Bounce and a wrong pitch stretch one view against the next, but no more than this.
_MOST_STRAIN = np.array([[0.15, 0.12], [0.2, 0.3]])
_LEAST_CORRELATION = 0.25
_ITERATIONS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 2e-3)


@dataclass(frozen=True)
class Match:
    """`to_earlier` (3, 3) takes metres right of and ahead of the car from the later view to the
    earlier. `warp` (2, 3) takes the earlier overhead's pixels to the later's.
    """

    to_earlier: np.ndarray
    warp: np.ndarray
    advance_m: float
    correlation: float

    @property
    def still(self) -> bool:
        return abs(self.advance_m) <= STILL_M


class Texture:
    """An overhead, ready to be matched."""

    def __init__(self, overhead: Overhead) -> None:
        self.overhead, self.detail = overhead, overhead.detail() * overhead.road
        self.changing = changing(self.detail)
        self.coarse = _halved(evened(self.changing))

    @cached_property
    def fine(self) -> np.ndarray:
        """With some of what runs along the road, which fixes the direction."""
        return evened(self.changing + 0.5 * self.detail)


def _halved(picture: np.ndarray) -> np.ndarray:
    rows, columns = (side // _COARSE for side in picture.shape)
    whole = picture[: rows * _COARSE, : columns * _COARSE]
    return cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA)


def _about_middle(shape: tuple[int, ...], linear: np.ndarray) -> np.ndarray:
    middle = np.subtract(shape[::-1], 1) / 2
    return np.column_stack([linear, middle - linear @ middle])


def _guesses(turn: float, last: Match | None) -> Iterator[np.ndarray]:
    """How the later view may be turned and stretched against the earlier, the likeliest first."""

    def turned(by: float, stretch: float = 1) -> np.ndarray:
        # A change of pitch stretches the road twice as much along as across.
        return rigid(by, np.zeros(2))[:2, :2] * (stretch, stretch**2)

    yield turned(turn)
    yield turned(0) if last is None else last.to_earlier[:2, :2]
    yield from (turned(turn, stretch) for stretch in _STRETCHES)
    yield from (turned(turn + error) for error in _TURN_ERRORS)


def _sums(
    earlier: np.ndarray, later: np.ndarray, shifts: tuple[np.ndarray, np.ndarray]
) -> np.ndarray:
    """For each shift in rows and columns, the sum of earlier[p + shift] * later[p]."""
    size = [cv2.getOptimalDFTSize(n + int(s.max())) for n, s in zip(earlier.shape, shifts)]
    padding = [(0, padded - n) for padded, n in zip(size, earlier.shape)]
    spectra = (cv2.dft(np.pad(picture, padding)) for picture in (earlier, later))
    product = cv2.mulSpectrums(*spectra, 0, conjB=True)
    return cv2.idft(product, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)[np.ix_(*shifts)]


class Matcher:
    def __init__(self, view: OverheadView) -> None:
        self._to_car, self._size = view.to_car, view.size
        self.depth_m = view.size[1] * PIXEL_M
        rows, columns = (
            round(reach_m / _COARSE_M)
            for reach_m in ((1 - LEAST_OVERLAP) * self.depth_m, _SIDEWAYS_M)
        )
        self._shifts = np.arange(-rows, rows + 1), np.arange(-columns, columns + 1)
        self._advances_m = self._shifts[0] * _COARSE_M
        self._overlap = (1 - np.abs(self._advances_m) / self.depth_m)[:, None]

    def _peak(
        self, earlier: Texture, later: Texture, expected_m: float, linear: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """By how much the best moving shift is clear, and that shift as (columns, rows)."""
        shape = later.coarse.shape
        turned = cv2.warpAffine(later.coarse, _about_middle(shape, linear), shape[::-1])
        scores = _sums(earlier.coarse, turned, self._shifts) / np.sqrt(self._overlap)
        # What stays put is as like itself at one shift as at the opposite, and real motion is not.
        opposite = scores[::-1, ::-1].clip(0)
        moving = np.abs(self._advances_m) > STILL_M + _COARSE_M
        scores = (scores - opposite) / (scores[moving].std() + 1e-9)
        slack_m = _EXPECTED_WITHIN_M + _EXPECTED_WITHIN_SHARE * abs(expected_m)
        within_reach = abs(expected_m) < self._advances_m[-1] + _EXPECTED_WITHIN_M
        expected = (np.abs(self._advances_m - expected_m) < slack_m) & within_reach
        needed = np.where(moving, np.where(expected, _CLEAR_AS_EXPECTED, _CLEAR_ANYWHERE), np.inf)
        margins = scores - needed[:, None]
        row, column = np.unravel_index(margins.argmax(), margins.shape)
        return float(margins[row, column]), np.array(
            [self._shifts[1][column], self._shifts[0][row]]
        )

    def _stillness(self, earlier: Texture, later: Texture) -> float:
        """The best correlation at a shift that is no move."""
        near = np.arange(-round(STILL_M / _COARSE_M), round(STILL_M / _COARSE_M) + 1)
        energies = [float((each.coarse**2).sum()) for each in (earlier, later)]
        sums = _sums(earlier.coarse, later.coarse, (near, near // 3))
        return float(sums.max() / (np.sqrt(np.prod(energies)) + 1e-6))

    def _match(self, warp: np.ndarray, correlation: float) -> Match:
        to_later = np.vstack([warp, [0, 0, 1]])
        to_earlier = self._to_car @ np.linalg.inv(self._to_car @ to_later)
        middle = self._to_car @ (*np.divide(self._size, 2), 1)
        return Match(to_earlier, warp, float((to_earlier @ middle - middle)[1]), correlation)

    def _refined(self, earlier: Texture, later: Texture, guess: np.ndarray) -> Match | None:
        """An affine fit of the shared road, where that is plain enough to give one."""
        rows = np.arange(self._size[1])
        landing = guess[1] @ [np.full_like(rows, self._size[0] / 2), rows, np.ones_like(rows)]
        shared = rows[(landing >= 0) & (landing < len(rows))]
        crop = np.array([[1, 0, 0], [0, 1, shared[0]], [0, 0, 1]])
        warp, template = (guess @ crop).astype(np.float32), earlier.fine[shared[0] : shared[-1] + 1]
        try:
            for smoothing in (9, 1):
                correlation, warp = cv2.findTransformECC(
                    template, later.fine, warp, cv2.MOTION_AFFINE, _ITERATIONS, None, smoothing
                )
        except cv2.error:  # which is how it says that the pictures do not correlate
            return None
        strain = np.abs(warp[:, :2] - guess[:, :2])
        if correlation < _LEAST_CORRELATION or (strain > _MOST_STRAIN).any():
            return None
        return self._match(warp @ np.linalg.inv(crop), correlation)

    def match(
        self, earlier: Texture, later: Texture, expected_m: float, turn: float, last: Match | None
    ) -> Match | None:
        """`expected_m` and `turn`, in radians to the left, are the GPS's. `last` is recent."""
        stillness = self._stillness(earlier, later)
        if stillness < SURELY_STILL and abs(expected_m) < self.depth_m:
            for linear in _guesses(turn, last):
                margin, shift = self._peak(earlier, later, expected_m, linear)
                onto_earlier = _about_middle(later.detail.shape, linear)
                onto_earlier[:, 2] += _COARSE * shift
                if margin > 0 and (
                    match := self._refined(earlier, later, cv2.invertAffineTransform(onto_earlier))
                ):
                    return match
        return self._match(np.eye(2, 3), stillness) if stillness >= _MAYBE_STILL else None
