"""Which frames to look at."""

from collections.abc import Sequence

import numpy as np

from ..geodesy import runs
from ..tracks.route import Route

# A gap may run over a step by this share of one, rather than cost another frame.
_WORTH_A_FRAME = 0.12
# In steps. Views farther apart share too little road.
_LONGEST_GAP = 1.38
# A creep that the GPS misses covers less than a step in this time.
_LONGEST_WAIT_S = 1.5


class ByDistance:
    """Frames about `step_m` apart or less along the road.

    Where the GPS stands, the car may be creeping, so a frame is still taken now and then.
    """

    def __init__(self, route: Route, start_s: float, step_m: float) -> None:
        self._route, self._start_s, self._step_m = route, start_s, step_m
        self._last_m = self._last_s = -np.inf
        self.not_before_s = route.start_s - start_s - 1

    def choose(self, times_s: np.ndarray, next_s: float) -> list[int]:
        clock_s = self._start_s + np.append(times_s, next_s)
        known, distance_m = self._route.known(clock_s), self._route.distance_m(clock_s)
        chosen = []
        for start, end in runs(known):
            if known[start] and start < len(times_s):
                picks = self._backwards(distance_m[start:end], ends_at_keyframe=end == len(known))
                chosen += [start + pick for pick in self._filled(distance_m[start:end], picks)]
                self._last_m = distance_m[chosen[-1]] if chosen else self._last_m
        if not chosen and known[0] and times_s[0] - self._last_s > _LONGEST_WAIT_S:
            chosen = [0]
        self._last_s = times_s[chosen[-1]] if chosen else self._last_s
        if clock_s[0] > self._route.end_s:
            self.not_before_s = np.inf
        return chosen

    def _filled(self, distance_m: np.ndarray, picks: list[int]) -> list[int]:
        """With a frame more in any gap that is too long for its two views to be matched."""
        filled, last_m = [], self._last_m
        for pick in picks:
            if np.isfinite(last_m) and distance_m[pick] - last_m > _LONGEST_GAP * self._step_m:
                middle = int(np.abs(distance_m - (last_m + distance_m[pick]) / 2).argmin())
                filled += [middle] if last_m < distance_m[middle] < distance_m[pick] else []
            filled.append(pick)
            last_m = distance_m[pick]
        return filled

    def _backwards(self, distance_m: np.ndarray, ends_at_keyframe: bool) -> list[int]:
        """Stepping back from the next keyframe leaves the most frames before it undecoded."""
        index = len(distance_m) - 1
        moved = distance_m[index] - self._last_m > 0.1 * self._step_m
        picks = [index] if moved and not ends_at_keyframe else []
        if distance_m[index] <= self._last_m + self._step_m:
            return picks
        final_m = max(distance_m[index] - self._step_m, distance_m[0])
        first_m = np.clip(self._last_m + self._step_m, distance_m[0], final_m)
        count = 1 + int(np.ceil((final_m - first_m) / self._step_m - _WORTH_A_FRAME))
        found = distance_m.searchsorted(np.linspace(first_m, final_m, count))
        inner = np.unique(np.minimum(found, index - 1)) if index else found[:0]
        return [i for i in inner.tolist() if distance_m[i] > self._last_m] + picks


class AtTimes:
    """The frame at each of some times, or a keyframe up to `slack_s` away, which costs less."""

    def __init__(self, times_s: Sequence[float], slack_s: float = 0) -> None:
        self._wanted_s, self._slack_s = sorted(times_s, reverse=True), slack_s
        self.not_before_s = self._wanted_s[-1]

    def choose(self, times_s: np.ndarray, next_s: float) -> list[int]:
        chosen: list[int] = []
        while self._wanted_s and self._wanted_s[-1] < next_s - 1e-3:
            wanted_s = self._wanted_s.pop()
            near_keyframe = wanted_s - times_s[0] <= self._slack_s and not chosen
            index = 0 if near_keyframe else int(np.abs(times_s - wanted_s).argmin())
            if not chosen or index > chosen[-1]:
                chosen.append(index)
        self.not_before_s = self._wanted_s[-1] if self._wanted_s else np.inf
        return chosen
