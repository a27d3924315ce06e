"""The motion seen in the pictures, held against the GPS's at the same moments."""

from __future__ import annotations

import numpy as np

from ...tracks.route import Route
from .measured import PARTS, Measured, agreed
from .road_flow import SeenMotion

_LEAST_SPEED_M_S = 2.5
# How far the parts of a drive differ in their speeds' ratio: at best, and on the wrong track.
_SPEED_DOUBT, _WRONG_SPEEDS = 0.02, 0.18
#: What is seen in a smaller share of the probes is likely to be flukes.
LEAST_SEEN = 0.5
# The GPS rounds a corner off, but keeps the angle turned over about this long.
_SMOOTHING_S = 2.0
# Even so, a track loses up to this share of its turns for each metre of noise smoothed away.
_LOST_PER_NOISE_M = 0.05
_FEWEST_TURNS = 20
# A turn smoothed over fewer probes than this is made up with the GPS's.
_ENOUGH_NEIGHBOURS = 2.5
# The error of a GPS turn rate: at best, in rad/s, and for each second of noise (metres over speed).
_TURN_NOISE, _TURN_PER_NOISE = 0.015, 0.7
# A wrong lens and compression scale the turns that are seen, but by no more than this.
_TURN_SCALES = (0.25, 4.0)
# On the right track, the two sets of turns share more than this of their variation.
_LEAST_LIKENESS = 0.5


class Agreement:
    def __init__(self, seen: SeenMotion, route: Route, start_s: float) -> None:
        time_s = start_s + seen.time_s
        speed, turn = route.motion(time_s)
        driving = route.known(time_s) & (speed > _LEAST_SPEED_M_S)
        both = driving & (seen.speed > 0)
        ratios = speed[both] / seen.speed[both]
        #: The GPS's speed over the speed seen.
        self.speed_ratio = (
            agreed(ratios, _SPEED_DOUBT) if both.sum() > LEAST_SEEN * driving.sum() else None
        )
        both = driving & np.isfinite(seen.turn)
        time_s, self._gps, self._seen = time_s[both], turn[both], seen.turn[both]
        self._speed, self._lost = speed[both], _LOST_PER_NOISE_M * route.noise_m
        self._noise = _TURN_NOISE + _TURN_PER_NOISE * route.noise_m / speed[both]
        self._near = np.exp(-(((time_s[:, None] - time_s) / _SMOOTHING_S) ** 2) / 2)
        offsets = np.linspace(-2, 2, 13)
        speed, turn = route.motion(time_s[:, None] + _SMOOTHING_S * offsets)
        around = np.exp(-(offsets**2) / 2) * (speed > _LEAST_SPEED_M_S)
        self._smooth_gps = (turn * around).sum(axis=1) / around.sum(axis=1)

    def _unsteady(self, turn: np.ndarray, kept: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        """Less any steady bend, which is how a slight error of yaw or roll looks."""
        speed = self._speed[kept]
        weights = speed / self._noise[kept] ** 2
        return np.asarray(turn - speed * (weights @ turn) / (weights @ speed))

    def contradicts(self) -> bool:
        """Whether the speeds part ways, or one of the two clearly turns without the other."""
        if self.speed_ratio and self.speed_ratio.doubt > _WRONG_SPEEDS:
            return True
        if len(self._seen) < 2 * PARTS:
            return False
        gps, seen = (
            self._near @ self._unsteady(turn) / self._near.sum(axis=1) / self._noise
            for turn in (self._gps, self._seen)
        )
        turning = max(
            np.abs(self._unsteady(self._smooth_gps) / self._noise).mean(), np.abs(seen).mean()
        )
        seen *= np.clip(gps @ seen / (seen @ seen + 1e-9), *_TURN_SCALES)
        likeness = gps @ seen / (max(gps @ gps, seen @ seen) + 1e-9)
        return bool(turning > 1 and likeness < _LEAST_LIKENESS)

    def _sane(self) -> np.ndarray:
        """False for a probe that was thrown by traffic or a jolt."""
        misses = np.abs(self._gps - self._seen) / self._noise
        return np.asarray(misses < 6 * np.median(misses) + np.abs(self._gps) / self._noise)

    def turn_ratio(self) -> Measured | None:
        """The GPS's turns over those seen. None where there are none to speak of."""
        if len(self._seen) < _FEWEST_TURNS:
            return None
        sane = self._sane()
        gps, seen, near = self._gps[sane], self._seen[sane], self._near[sane][:, sane]
        # Smooth weights share little noise with either side, and take a corner in whole.
        neighbours = near.sum(axis=1)
        lacking = np.maximum(_ENOUGH_NEIGHBOURS - neighbours, 0)
        smooth = (near @ seen + lacking * self._smooth_gps[sane]) / (neighbours + lacking)
        gps, seen, smooth = (self._unsteady(turn, sane) for turn in (gps, seen, smooth))
        weights = smooth / self._noise[sane] ** 2
        # Each part has as much of the turning as any other.
        turning = np.abs(weights * smooth)
        part = ((np.cumsum(turning) - turning / 2) / (turning.sum() + 1e-12) * PARTS).astype(int)
        by_gps, by_seen = (np.bincount(part, weights * turn, PARTS) for turn in (gps, seen))
        if (by_gps <= 0).any() or (by_seen <= 0).any():
            return None
        ratio = by_gps.sum() / by_seen.sum()
        between_parts = np.std(np.log(by_gps / by_seen), ddof=1) / np.sqrt(PARTS)
        # So few parts may agree by luck. A GPS's errors of turn mostly cancel within seconds.
        misses = near @ (gps - ratio * seen) / np.linalg.norm(near, axis=1)
        by_chance = np.linalg.norm(weights * misses) / by_gps.sum()
        doubt = np.hypot(max(between_parts, by_chance), self._lost)
        return Measured(value=float(ratio), doubt=float(doubt))
