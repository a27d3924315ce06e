"""Where the car was, and which way it pointed, at any time or distance along its track."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..errors import InputError
from ..geodesy import LocalPlane, interpolate, running_total, runs, step_lengths
from ..language import tr
from .cleaning import in_order, jitter_m, reachable, smooth
from .fixes import Fixes

LONGEST_GAP_S = 10
_PARKED_WITHIN_M = 20
_USUAL_GPS_ERROR_M = 3.0


def _without_drift(time_s: np.ndarray, xy: np.ndarray, noise_m: float) -> np.ndarray:
    """Each step's length, or zero where the car stood and only the GPS moved."""
    steps = step_lengths(xy)
    moving = steps / np.diff(time_s) > 0.25 + 0.7 * noise_m**0.5
    for start, end in runs(moving):
        if np.hypot(*(xy[start : end + 1] - xy[start]).T).max() < 2 + 4 * noise_m:
            moving[start:end] = False
    return steps * moving


class Route:
    """Times are seconds since 1970, distances are metres driven since the track began.

    Headings are radians anticlockwise from east. A place on the road is a distance and an offset
    to the right of the path.
    """

    def __init__(self, fixes: Fixes) -> None:
        fixes = in_order(fixes)
        if len(fixes.time_s) < 2:
            raise InputError(tr("The track has fewer than two GPS fixes. Record the drive again."))
        self.plane = LocalPlane(fixes.lonlat)
        xy = self.plane.to_metres(fixes.lonlat)
        kept = reachable(fixes.time_s, xy)
        self._fix_s, xy = fixes.time_s[kept], xy[kept]
        self.fix_interval_s = float(np.median(np.diff(fixes.time_s)))
        self.noise_m = jitter_m(self._fix_s, xy)
        self._join_legs(xy)
        if self._distance_m[-1] < 1:
            raise InputError(tr("The track does not move. Check that it is the drive's track."))
        self._trace_path()

    def _join_legs(self, xy: np.ndarray) -> None:
        breaks = np.diff(self._fix_s) > LONGEST_GAP_S
        breaks |= step_lengths(xy) > 100 * np.diff(self._fix_s) + 20
        places: list[np.ndarray] = []
        times, steps, known = [], [], []
        for start, end in runs(running_total(breaks)):
            time_s, path = self._fix_s[start:end], xy[start:end]
            if end - start > 1:
                time_s, path = smooth(time_s, path, self.noise_m)
            if places:
                leap_m = float(np.hypot(*(path[0] - places[-1][-1])))
                steps.append([leap_m])
                known.append([leap_m < _PARKED_WITHIN_M])
            times.append(time_s)
            places.append(path)
            steps.append(_without_drift(time_s, path, self.noise_m).tolist())
            known.append([True] * (len(time_s) - 1))
        self._time_s, self._xy = np.concatenate(times), np.vstack(places)
        self._distance_m = running_total(np.concatenate(steps))
        self._known = np.concatenate([[False], *known, [False]]).astype(bool)
        self.start_s, self.end_s = float(self._time_s[0]), float(self._time_s[-1])

    def _trace_path(self) -> None:
        """Position and heading by distance, carried straight on past both ends of the track."""
        moved = np.flatnonzero(np.diff(self._distance_m) > 0)
        steps = np.diff(self._xy, axis=0)[moved]
        heading = np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))
        if self.noise_m > 0.3:
            # Short steps point anywhere, so at low speed the heading leans on its neighbours.
            trust = np.minimum(np.hypot(*steps.T) / (1.5 * self.noise_m), 1) ** 2
            steady = gaussian_filter1d(heading * trust, 4) / gaussian_filter1d(trust, 4)
            heading = trust * heading + (1 - trust) * steady
        middle_m = (self._distance_m[moved] + self._distance_m[moved + 1]) / 2
        middle = self._xy[moved] + steps / 2
        beyond = 100 * np.column_stack([np.cos(heading[[0, -1]]), np.sin(heading[[0, -1]])])
        self._path_m = np.concatenate([[middle_m[0] - 100], middle_m, [middle_m[-1] + 100]])
        self._path = np.vstack([middle[0] - beyond[0], middle, middle[-1] + beyond[1]])
        self._heading = np.pad(heading, 1, mode="edge")

    def known(self, time_s: np.ndarray) -> np.ndarray:
        """False outside the track and in its gaps."""
        inner = np.where(np.abs(time_s - self.end_s) < 0.05, self.end_s - 1e-3, time_s)
        inner = np.where(np.abs(time_s - self.start_s) < 0.05, self.start_s, inner)
        return self._known[np.searchsorted(self._time_s, inner, side="right")]

    def spans_s(self) -> list[tuple[float, float]]:
        """The periods in which the position is known."""
        periods = [(start, end) for start, end in runs(self._known) if self._known[start]]
        return [(self._time_s[start - 1], self._time_s[end - 1]) for start, end in periods]

    def distance_m(self, time_s: np.ndarray) -> np.ndarray:
        return np.interp(time_s, self._time_s, self._distance_m)

    def time_s(self, distance_m: np.ndarray) -> np.ndarray:
        return np.interp(distance_m, self._distance_m, self._time_s)

    def heading(self, distance_m: np.ndarray) -> np.ndarray:
        return np.interp(distance_m, self._path_m, self._heading)

    def motion(self, time_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Speed in m/s, and the rate of turn to the left in radians a second."""
        before, after = (np.clip(time_s + dt, self.start_s, self.end_s) for dt in (-0.25, 0.25))
        start_m, end_m = self.distance_m(before), self.distance_m(after)
        span_s = np.maximum(after - before, 0.05)
        turn = (self.heading(end_m) - self.heading(start_m)) / span_s
        speed = (end_m - start_m) / span_s
        # No car turns in a circle of less than 4 m radius; at a crawl the rest is GPS noise.
        return speed, np.clip(turn, -speed / 4, speed / 4)

    def error_m(self, time_s: float) -> float:
        """The likely error of the position, which grows between fixes that are far apart."""
        after = min(max(int(np.searchsorted(self._fix_s, time_s)), 1), len(self._fix_s) - 1)
        unseen_s = min(np.abs(self._fix_s[after - 1 : after + 1] - time_s).min(), LONGEST_GAP_S / 2)
        return float(np.linalg.norm([_USUAL_GPS_ERROR_M, self.noise_m, 0.3 * unseen_s**2]))

    def logged_xy(self, time_s: np.ndarray) -> np.ndarray:
        """On `plane`, with whatever the GPS did while it seemed to stand."""
        return interpolate(time_s, self._time_s, self._xy)

    def xy(self, distance_m: np.ndarray) -> np.ndarray:
        """On `plane`."""
        return interpolate(distance_m, self._path_m, self._path)

    def lonlat(self, distance_m: np.ndarray, offset_m: np.ndarray | float = 0.0) -> np.ndarray:
        heading = self.heading(distance_m)
        aside = np.column_stack([np.sin(heading) * offset_m, -np.cos(heading) * offset_m])
        return self.plane.to_lonlat(self.xy(distance_m) + aside)
