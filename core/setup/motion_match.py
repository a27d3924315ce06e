"""Where in the track the motion seen in the video fits."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter, minimum_filter1d

from ..tracks.route import Route
from .motion.agreement import LEAST_SEEN, Agreement
from .motion.road_flow import SeenMotion

_COARSE_S = 0.5
_FINE_S = 0.02
_CANDIDATES = 12
#: Starts closer together than this are one.
SAME_PEAK_S = 2.5
# Start times are scored this many at once, to bound the memory.
_STARTS_AT_ONCE = 4000
# Errors of speed and turn last about this long, so closer probes are not fresh evidence.
_INDEPENDENT_S = 1.5
_BEST_POSSIBLE = (0.15, 0.01)  # m/s and rad/s
_SCALE_LIMITS = ((0.25, 4.0), (0.4, 2.5))
_LEAST_PROBES = 6
# The log odds against a mirrored picture, in which left turns look like right ones.
_MIRROR_ODDS = 5.0
_CLEARLY_BETTER = 4.0
_TURN = 1  # the channel after the speed


class Peak(NamedTuple):
    start_s: float
    score: float
    error_s: float


class MotionMatch:
    """Scores are log-likelihoods against "steady speed, straight on": above zero fits better."""

    def __init__(self, seen: SeenMotion, route: Route) -> None:
        self._seen, self._route = seen, route
        self._series = []
        for channel, values in enumerate((seen.speed, seen.turn)):
            time_s, values = seen.time_s[np.isfinite(values)], values[np.isfinite(values)]
            if len(values) >= max(_LEAST_PROBES, LEAST_SEEN * len(seen.time_s)):
                strays = np.abs(values - median_filter(values, 5, mode="nearest"))
                sane = strays <= 8 * np.median(strays) + (0.35 * values.mean(), 0.3)[channel]
                self._series.append((channel, time_s[sane], values[sane]))
        #: How many independent observations the scores rest on.
        self.evidence = max((self._weight(time_s) for _, time_s, _ in self._series), default=0.0)

    @staticmethod
    def _weight(time_s: np.ndarray) -> float:
        return min(len(time_s), float(np.ptp(time_s)) / _INDEPENDENT_S)

    def scores(self, first_s: float, step_s: float, count: int) -> np.ndarray:
        """The fit of `count` start times, `step_s` apart, mirrored or not."""
        return np.asarray(self._scores(first_s, step_s, count).max(axis=0))

    def score_near(self, start_s: float, reach_s: float) -> float:
        """The best within reach. A mirror counts only where the turns establish one."""
        times_s, scores = self.around(start_s, reach_s)
        if self.mirrored(float(times_s[scores.argmax()])):
            return float(scores.max())
        return float(self._scores(float(times_s[0]), _FINE_S, len(times_s))[0].max())

    def best_near(self, start_s: float, reach_s: float) -> float:
        """The start that fits best, where it is clearly better than `start_s`."""
        times_s, scores = self.around(start_s, reach_s)
        clearly = scores.max() > scores[len(scores) // 2] + _CLEARLY_BETTER
        return float(times_s[scores.argmax()]) if clearly else start_s

    def mirrored(self, start_s: float) -> bool | None:
        """Whether the picture turns the other way from the track; None if there are no turns."""
        plain, mirrored = self._scores(start_s, _FINE_S, 1)[:, 0]
        if mirrored > plain:
            # On a winding road, a clock that is one bend out looks just like a mirror.
            elsewhere = max(
                (peak.score for peak in self.peaks(float(self._seen.time_s[-1]))), default=0
            )
            agreement = Agreement(self._seen.mirrored(), self._route, start_s)
            return bool(mirrored > elsewhere - _CLEARLY_BETTER and not agreement.contradicts())
        return False if plain > mirrored + 2 * _MIRROR_ODDS else None

    def contradicted(self, start_s: float) -> bool:
        seen = self._seen.mirrored() if self.mirrored(start_s) else self._seen
        return Agreement(seen, self._route, start_s).contradicts()

    def _scores(self, first_s: float, step_s: float, count: int) -> np.ndarray:
        """As the picture is, and mirrored: shape (2, count)."""
        total = np.zeros((2, count)) - [[0], [_MIRROR_ODDS]]
        for channel, time_s, values in self._series:
            lags = np.round(time_s / step_s).astype(int)
            clock_s = first_s + step_s * np.arange(count + lags[-1])
            gps = self._route.motion(clock_s)[channel].astype(np.float32)
            at = np.arange(count)[:, None] + lags
            known = self._route.known(clock_s)[at]
            gps = gps[at] * known
            scale = (gps @ values) / ((gps**2).sum(axis=1) + 1e-9)
            plain = values - (0 if channel == _TURN else np.median(values))
            signs = np.array([[1], [-1]] if channel == _TURN else [[1]])
            scales = signs * np.clip(signs * scale, *_SCALE_LIMITS[channel])
            fitted = values - scales[..., None] * gps
            misses, floor = np.abs(np.where(known, fitted, plain)), _BEST_POSSIBLE[channel]
            gain = np.log((np.abs(plain).mean() + floor) / (misses.mean(axis=-1) + floor))
            total += self._weight(time_s) * gain
        return total

    def around(self, start_s: float, reach_s: float) -> tuple[np.ndarray, np.ndarray]:
        offsets = np.arange(-reach_s, reach_s + _FINE_S / 2, _FINE_S)
        return start_s + offsets, self.scores(start_s - reach_s, _FINE_S, len(offsets))

    def peaks(self, duration_s: float) -> list[Peak]:
        """The start times that fit best."""
        coarse: list[tuple[float, float]] = []
        for first_s, last_s in self._route.spans_s() if self._series else []:
            for block_s in np.arange(first_s - duration_s, last_s, _STARTS_AT_ONCE * _COARSE_S):
                count = min(_STARTS_AT_ONCE, int((last_s - block_s) / _COARSE_S) + 1)
                scores = self.scores(block_s, _COARSE_S, count)
                tops = np.flatnonzero(-scores <= minimum_filter1d(-scores, 9))
                coarse += zip(scores[tops].tolist(), (block_s + tops * _COARSE_S).tolist())
        peaks: list[Peak] = []
        for _, start_s in sorted(coarse, reverse=True):
            if len(peaks) == _CANDIDATES:
                break
            if all(abs(start_s - other.start_s) > SAME_PEAK_S for other in peaks):
                times_s, scores = self.around(start_s, SAME_PEAK_S)
                odds = np.exp(scores - scores.max())
                middle_s = start_s + float(np.average(times_s - start_s, weights=odds))
                error_s = float(np.sqrt(np.average((times_s - middle_s) ** 2, weights=odds)))
                peaks.append(Peak(start_s=middle_s, score=float(scores.max()), error_s=error_s))
        return peaks
