"""Where a view lies on the plane that the pictures map out. Points have shape (n, 2).

Bounce stretches each view a little against the next. So each answers only for its nearest road,
between its seams with the views before and after, and is bent to meet them exactly.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np


def moved(points: np.ndarray, transform: np.ndarray) -> np.ndarray:
    return points @ transform[:2, :2].T + transform[:2, 2]


def rigid(turn: float, shift: np.ndarray) -> np.ndarray:
    """A turn to the left in radians, and then a shift."""
    cos, sin = np.cos(turn), np.sin(turn)
    return np.array([[cos, -sin, shift[0]], [sin, cos, shift[1]], [0, 0, 1]])


@dataclass
class Pose:
    """Takes metres right of and ahead of the car to the plane. Its seams lie `entry_m` and `exit_m`
    ahead, and a point on the first is out by `bend` for each metre to the right.
    """

    to_plane: np.ndarray
    entry_m: float
    exit_m: float
    distance_m: float = 0.0
    bend: np.ndarray = field(default_factory=lambda: np.zeros(2))
    #: The view that sees this one's far road from nearer, and the transform to its own metres.
    nearer: tuple[Pose, np.ndarray] | None = None

    def _bent(self, car: np.ndarray) -> np.ndarray:
        share = np.interp(car[:, 1], (self.entry_m, max(self.exit_m, self.entry_m + 0.1)), (1, 0))
        return (car[:, 0] * share)[:, None] * self.bend

    def _is_far(self, car: np.ndarray) -> np.ndarray:
        return (
            car[:, 1] < self.entry_m if self.entry_m + self.exit_m < 0 else car[:, 1] > self.exit_m
        )

    def on_plane(self, car: np.ndarray) -> np.ndarray:
        plane, far = moved(car + self._bent(car), self.to_plane), self._is_far(car)
        if self.nearer and far.any():
            plane[far] = self.nearer[0].on_plane(moved(car[far], self.nearer[1]))
        return plane

    def from_plane(self, plane: np.ndarray, reach_m: float) -> np.ndarray:
        """The inverse, for points within `reach_m` of the car."""
        unbent = moved(plane, np.linalg.inv(self.to_plane))
        car = unbent - self._bent(unbent - self._bent(unbent))
        far = self._is_far(car)
        if self.nearer and far.any() and reach_m > 0:
            pose, transform = self.nearer
            seen = pose.from_plane(plane[far], reach_m - abs(pose.distance_m - self.distance_m))
            car[far] = moved(seen, np.linalg.inv(transform))
        return car


def next_pose(earlier: Pose, to_earlier: np.ndarray, seam_m: float) -> Pose:
    """`seam_m` is how far ahead of the car the nearest road lies: behind it, for a rear camera."""
    to_later, seam = np.linalg.inv(to_earlier), np.array([[0, seam_m]])
    # The middle of the seam, in the later view's metres and in the earlier's.
    ours = seam if seam_m > 0 else moved(seam, to_later) * (0, 1)
    theirs = moved(ours, to_earlier)
    turned = rigid(float(np.arctan2(-to_earlier[0, 1], to_earlier[1, 1])), np.zeros(2))
    turned[:2, 2] = (theirs - moved(ours, turned))[0]
    entry_m, earlier.exit_m = float(ours[0, 1]), float(theirs[0, 1])
    later = Pose(
        to_plane=earlier.to_plane @ turned,
        entry_m=entry_m,
        exit_m=earlier.exit_m,
        bend=turned[:2, :2].T @ to_earlier[:2, 0] - (1, 0),
    )
    if seam_m > 0:
        earlier.nearer = later, to_later
    else:
        later.nearer = earlier, to_earlier
    return later
