"""Which frames to look at."""

from collections.abc import Sequence

import numpy as np

from .route import Route


class ByDistance:
    """Frames at most `step_m` apart along the road, and none while the car stands."""

    def __init__(self, route: Route, start_s: float, step_m: float) -> None:
        self._route, self._start_s, self._step_m = route, start_s, step_m
        self._last_m = -np.inf
        self.not_before_s = route.start_s - start_s - 1

    def choose(self, times_s: np.ndarray, next_s: float) -> list[int]:
        clock_s = self._start_s + np.append(times_s, next_s)
        known = self._route.known(clock_s)
        distance_m = np.where(known, self._route.distance_m(clock_s), np.inf).tolist()
        chosen = []
        for index in np.flatnonzero(known[:-1]).tolist():
            driven_m = distance_m[index] - self._last_m
            last_chance = distance_m[index + 1] - self._last_m > self._step_m
            cheap_keyframe = index == 0 and driven_m > 0.8 * self._step_m
            if (last_chance and driven_m > 0.1 * self._step_m) or cheap_keyframe:
                chosen.append(index)
                self._last_m = distance_m[index]
        if clock_s[0] > self._route.end_s:
            self.not_before_s = np.inf
        return chosen


class AtTimes:
    """The frame at each of some times, or a keyframe up to `slack_s` away, which costs less.

    With `then_s`, also the first frame at least that much later.
    """

    def __init__(self, times_s: Sequence[float], slack_s: float = 0, then_s: float = 0) -> None:
        self._wanted_s = sorted(times_s, reverse=True)
        self._slack_s, self._then_s = slack_s, then_s
        self.not_before_s = self._wanted_s[-1]

    def choose(self, times_s: np.ndarray, next_s: float) -> list[int]:
        chosen: list[int] = []
        while self._wanted_s and self._wanted_s[-1] < next_s - 1e-3:
            wanted_s = self._wanted_s.pop()
            near_keyframe = wanted_s - times_s[0] <= self._slack_s and not chosen
            index = 0 if near_keyframe else int(np.abs(times_s - wanted_s).argmin())
            later = int(np.searchsorted(times_s, times_s[index] + self._then_s))
            if later < len(times_s) and (not chosen or index > chosen[-1]):
                chosen += sorted({index, later})
        self.not_before_s = self._wanted_s[-1] if self._wanted_s else np.inf
        return chosen
