"""The car's path: its shape from the pictures, its scale and its place from the GPS.

A place on the road is (offset to the right, distance), in metres.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from statistics import median

import numpy as np

from ..curve import Curve
from ..tracks.route import Route
from .anchoring import anchored
from .odometry import Step
from .poses import Pose, moved, next_pose, rigid
from .reasons import REVERSING
from .view import RoadView
from .visibility import Verdict

_SEAM_INSET_M = 0.1
_LONGEST_STEP_M, _SHORTEST_STEP_M = 2.5, 0.05
# The path is laid this far beyond a view before the view is placed, so that it is final there.
_SPARE_M = 8.0
# The pictures' metres, which rest on the camera's height, are scaled by the GPS's over this many
# steps. They start as true, and a slow car's GPS is left out.
_SCALE_STEPS, _SCALE_PRIOR, _LEAST_SPEED_M_S = 41, [1.0] * 4, 3.0
_SCALE_LIMITS = (0.4, 2.5)
# The errors of a step, as shares of it: the picture's from bounce, and the GPS's. The GPS's grows
# besides by the second, with its noise and without.
_PICTURE_ERROR, _GPS_ERROR, _GPS_ERROR_PER_NOISE, _GPS_ERROR_M_S = 0.04, 0.02, 1.5, 0.15
# A GPS step counts up to this far from the picture's, lest a wrong clock stretch a crack.
_MOST_DISAGREEMENT = 0.25


class Trail:
    """`lonlat` and `time_s` are for when every view is laid."""

    def __init__(self, route: Route, start_s: float, view: RoadView) -> None:
        self._route, self._start_s = route, start_s
        self._seam_m = view.camera.way * (view.near_m + _SEAM_INSET_M)
        self._reach_m = view.far_m + _SPARE_M
        self._ratios: deque[float] = deque(_SCALE_PRIOR, _SCALE_STEPS)
        self._distance_m: list[float] = []
        self._plane: list[np.ndarray] = []
        self._gps_m: list[float] = []
        self._time_s: list[float] = []
        #: The points at which the car set off another way after reversing.
        self._legs = [0]

    def _add(
        self, plane: np.ndarray, length_m: float, gps_m: float, time_s: float | None = None
    ) -> None:
        self._distance_m.append(
            self._distance_m[-1] + max(length_m, _SHORTEST_STEP_M) if self._plane else gps_m
        )
        self._plane.append(plane)
        self._gps_m.append(gps_m)
        self._time_s.append(
            float(self._route.time_s(np.array(gps_m))) - self._start_s if time_s is None else time_s
        )

    def _by_gps(self, from_m: float, to_m: np.ndarray) -> np.ndarray:
        """Points of the track in the pictures' metres, right of and ahead of the car."""
        heading, origin = (
            float(self._route.heading(np.array(from_m))),
            self._route.xy(np.array([from_m])),
        )
        car = moved(self._route.xy(to_m) - origin, rigid(np.pi / 2 - heading, np.zeros(2)))
        return car * median(self._ratios)

    def _follow_gps(self, pose: Pose, car_m: float, from_m: float, to_m: float) -> float:
        """Adds the points between two distances of the track. Returns their spacing."""
        gps_m, spacing_m = np.linspace(
            from_m, to_m, 2 + int((to_m - from_m) / _LONGEST_STEP_M), retstep=True
        )
        for point, at_m in zip(
            moved(self._by_gps(car_m, gps_m[1:-1]), pose.to_plane), gps_m[1:-1].tolist()
        ):
            self._add(point, float(spacing_m), at_m)
        return float(spacing_m)

    def _matched_length_m(self, seen_m: float, gps_step_m: float, took_s: float) -> float:
        if gps_step_m > _LEAST_SPEED_M_S * took_s:
            self._ratios.append(float(np.clip(seen_m / gps_step_m, *_SCALE_LIMITS)))
        seen_m /= median(self._ratios)
        drift_m = took_s * (_GPS_ERROR_M_S + _GPS_ERROR_PER_NOISE * self._route.noise_m)
        ours, theirs = (_PICTURE_ERROR * seen_m) ** 2, (_GPS_ERROR * seen_m) ** 2 + drift_m**2
        disagreement_m = np.clip(
            gps_step_m - seen_m, -_MOST_DISAGREEMENT * seen_m, _MOST_DISAGREEMENT * seen_m
        )
        return float(seen_m + disagreement_m * ours / (ours + theirs))

    def _new_leg(self, earlier: Pose, time_s: float) -> Pose:
        """The old way runs straight on under its last view, and the new one straight up to its
        first. The GPS has no say in either, and nothing ties the two together.
        """
        count = int(self._reach_m / _LONGEST_STEP_M) + 1
        ahead = np.outer(np.arange(1, 2 * count + 2), (0, _LONGEST_STEP_M))
        self._legs.append(len(self._plane) + count)
        times_s = np.repeat([self._time_s[-1], time_s], count).tolist()
        for point, at_s in zip(moved(ahead, earlier.to_plane), times_s):
            self._add(point, _LONGEST_STEP_M, np.nan, at_s)
        return next_pose(earlier, rigid(0, ahead[-1]), self._seam_m)

    def _pose(self, step: Step, earlier: Pose | None) -> Pose:
        look = step.look
        if earlier is None:
            seams_m = self._seam_m, self._seam_m + np.sign(self._seam_m) * _LONGEST_STEP_M
            pose = Pose(to_plane=np.eye(3), entry_m=min(seams_m), exit_m=max(seams_m))
            length_m = self._follow_gps(pose, look.gps_m, look.gps_m - self._reach_m, look.gps_m)
        elif step.missed == REVERSING:
            pose, length_m = self._new_leg(earlier, look.time_s), _LONGEST_STEP_M
        elif step.match:
            pose = next_pose(earlier, step.match.to_earlier, self._seam_m)
            seen_m = float(np.hypot(*(pose.to_plane - earlier.to_plane)[:2, 2]))
            length_m = self._matched_length_m(
                seen_m, look.gps_m - self._gps_m[-1], look.time_s - self._time_s[-1]
            )
        elif step.ahead_m:
            ahead = np.array([0, step.ahead_m * median(self._ratios)])
            pose, length_m = next_pose(earlier, rigid(0, ahead), self._seam_m), step.ahead_m
        else:
            from_m, to_m = self._gps_m[-1], max(look.gps_m, self._gps_m[-1] + _SHORTEST_STEP_M)
            turn = np.diff(self._route.heading(np.array([from_m, to_m])))[0]
            pose = next_pose(
                earlier, rigid(turn, self._by_gps(from_m, np.array([to_m]))[0]), self._seam_m
            )
            length_m = self._follow_gps(earlier, from_m, from_m, to_m)
        self._add(pose.to_plane[:2, 2], length_m, look.gps_m, look.time_s)
        pose.distance_m = self._distance_m[-1]
        return pose

    def lay(self, verdicts: Iterable[Verdict]) -> Iterator[tuple[Verdict, Pose]]:
        """Each view with its pose, once the path is known beyond all that it shows."""
        waiting: deque[tuple[Verdict, Pose]] = deque()
        pose = None
        for verdict in verdicts:
            pose = self._pose(verdict.step, pose)
            waiting.append((verdict, pose))
            while waiting[0][1].distance_m + self._reach_m < pose.distance_m:
                yield waiting.popleft()
        if pose:
            self._follow_gps(
                pose, self._gps_m[-1], self._gps_m[-1], self._gps_m[-1] + self._reach_m
            )
        yield from waiting

    def _curve_at(self, pose: Pose) -> Curve:
        first, last = (
            bisect_left(self._distance_m, pose.distance_m + way * self._reach_m) for way in (-1, 1)
        )
        near = np.s_[max(first - 2, 0) : last + 2]
        return Curve(np.array(self._distance_m[near]), np.array(self._plane[near]))

    def placer(self, pose: Pose) -> Placer:
        return Placer(pose, self._curve_at(pose), self._reach_m)

    @cached_property
    def _on_earth(self) -> Curve:
        distance_m, chords = np.array(self._distance_m), np.diff(np.array(self._plane) @ (1, 1j))
        drawn = np.cumsum(np.append(0, np.diff(distance_m) * np.exp(1j * np.angle(chords))))
        gps_xy = self._route.xy(np.array(self._gps_m))
        # The track's distance stands still while a car creeps, but its positions do not.
        creeping = np.flatnonzero(np.diff(self._gps_m) <= 0) + 1
        gps_xy[creeping] = self._route.logged_xy(self._start_s + np.array(self._time_s)[creeping])
        origin = gps_xy[0] @ (1, 1j)
        legs = zip(
            *(
                np.split(each, self._legs[1:])
                for each in (distance_m, drawn, gps_xy @ (1, 1j) - origin)
            )
        )
        path = origin + np.concatenate([anchored(*leg) for leg in legs])
        return Curve(distance_m, np.column_stack([path.real, path.imag]))

    def lonlat(self, places: np.ndarray) -> np.ndarray:
        return self._route.plane.to_lonlat(self._on_earth.xy(places))

    @cached_property
    def _timetable(self) -> np.ndarray:
        return np.array([self._distance_m, np.maximum.accumulate(self._time_s)])

    def time_s(self, distance_m: np.ndarray) -> np.ndarray:
        """When the car was at some distances, from the start of the recording."""
        return np.interp(distance_m, *self._timetable)

    def tracked(self, distance_m: np.ndarray) -> np.ndarray:
        """Whether the GPS knew where the car was."""
        return self._route.known(self._start_s + self.time_s(distance_m))


class Placer:
    """Between one view's metres right of and ahead of the car, and places on the road."""

    def __init__(self, pose: Pose, curve: Curve, reach_m: float) -> None:
        self._pose, self._curve, self._reach_m = pose, curve, reach_m

    def places(self, car: np.ndarray) -> np.ndarray:
        return self._curve.places(self._pose.on_plane(car), self._pose.distance_m + car[:, 1])

    def car(self, places: np.ndarray) -> np.ndarray:
        return self._pose.from_plane(self._curve.xy(places), self._reach_m)
