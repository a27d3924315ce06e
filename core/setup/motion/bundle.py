"""The camera's angles and its motion, fitted together to the pictures alone.

The height and the focal length are taken as they come: only the GPS can tell those.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from ...scanning.camera import Camera
from .heading import MOVED_PX, is_moving
from .measured import PARTS
from .optics import bend_of, usual_bend, with_lens
from .probes import Probe
from .road_flow import SeenMotion, TopView, turns

_OTHER_POINTS = 50
# A point is heeded within this many times the usual miss, which is never taken as under a floor.
_HEEDED_MISSES, _LEAST_MISS_PX = 2, 0.08
_STEPS, _LONGEST_STEP = 7, 0.5
_NUDGE = 1e-3
_FEWEST_PROBES, _FEWEST_ROAD_POINTS = 2 * PARTS, 5
# The unknowns that all probes share. The lever is how far the camera is ahead of the rear axle.
_PITCH_DEG, _YAW_DEG, _ROLL_DEG, _BEND, _LEVER_M = range(5)
_USUAL_STRAYS = np.array([60, 4, 1.5, 0.3, 1])
_USUAL_LEVER_M = 0.5
# A probe's own: the log of its speed, and how fast it pitches, rolls and turns, in rad/s.
_SPEED, _TURN = 0, 3
_OWN_STRAYS = np.array([0.5, 0.05, 0.05, 1])
# A turn that the points fix less well than this is left unknown, in rad/s.
_VAGUEST_TURN = 0.08
# Where the road's points usually miss by more, they follow the codec's blocks, not the road.
_WORST_MISS_PX = 0.5
# As found on simulated drives, turns are out by these shares: at best, for each pixel of the usual
# miss, and where a probe has only one point.
_TURN_BIASES = np.array([0.025, 0.25, 1.2])


@dataclass(frozen=True)
class Adjusted:
    """The doubts are standard errors, from how the parts of the drive differ.

    `turn_doubt` is the share by which all the turns may be out together, which no part would show.
    """

    camera: Camera
    motion: SeenMotion
    pitch_doubt_deg: float
    bend_doubt: float
    turn_doubt: float


def _scenery(camera: Camera, probe: Probe) -> np.ndarray:
    """Moving points above the horizon. The ground shears as it passes, which understates a turn."""
    above = camera.rays(probe.points[0])[:, 2] > 0
    return probe.points[:, above & (probe.flow_px > MOVED_PX)][:, :_OTHER_POINTS]


class _Bundle:
    def __init__(
        self, camera: Camera, probes: list[Probe], road: list[np.ndarray], speeds: np.ndarray
    ) -> None:
        self.camera, self.scale = camera, probes[0].scale
        self.gaps_s = np.array([probe.gap_s for probe in probes])
        other = [_scenery(camera, probe) for probe in probes]
        self.road_points = sum(points.shape[1] for points in road)
        self.points = np.concatenate(road + other, axis=1)
        counts = [points.shape[1] for points in road + other]
        self.owner = np.repeat(np.tile(np.arange(len(probes)), 2), counts)
        #: The probe of each miss. A point of the road has two misses, any other has one.
        self.missed_by = np.concatenate(
            [self.owner[: self.road_points].repeat(2), self.owner[self.road_points :]]
        )
        lever_m = _USUAL_LEVER_M * camera.way
        self.usual = np.array([camera.pitch_deg, 0, 0, usual_bend(camera), lever_m])
        self.first = np.array(
            [camera.pitch_deg, camera.yaw_deg, camera.roll_deg, bend_of(camera), lever_m]
        )
        self.usual_own = np.zeros((len(probes), len(_OWN_STRAYS)))
        self.usual_own[:, _SPEED] = np.log(np.nan_to_num(speeds, nan=np.nanmedian(speeds)))

    def camera_at(self, shared: np.ndarray) -> Camera:
        pitch_deg, yaw_deg, roll_deg, bend, _ = shared.tolist()
        camera = with_lens(self.camera, self.camera.focal_px, bend)
        return replace(camera, pitch_deg=pitch_deg, yaw_deg=yaw_deg, roll_deg=roll_deg)

    def misses_px(self, shared: np.ndarray, own: np.ndarray) -> np.ndarray:
        camera = self.camera_at(shared)
        driven_m, rotated = np.exp(own[:, _SPEED]) * self.gaps_s, own[:, 1:] * self.gaps_s[:, None]
        # The camera moves along the chord of the turn, and swings out if it is ahead of the axle.
        slip = rotated[:, 2] * (0.5 + shared[_LEVER_M] / driven_m)
        travel = np.column_stack([-np.sin(slip), np.cos(slip), np.zeros_like(slip)])[self.owner]
        moved = travel * (camera.way * driven_m)[self.owner, None]
        before, after = camera.rays(self.points)
        rotations = Rotation.from_rotvec(rotated).as_matrix()
        after = np.einsum("nij,nj->ni", rotations[self.owner], after)
        landed = camera.project(after)
        road, other = np.s_[: self.road_points], np.s_[self.road_points :]
        ground = before[road] * camera.height_m / np.maximum(-before[road, 2:], 0.02)
        off_road = camera.project(ground - moved[road]) - landed[road]
        across = np.cross(travel[other], before[other])
        across /= np.linalg.norm(across, axis=1, keepdims=True) + 1e-6
        # In true pixels: as an angle, tracking noise would seem to shrink under a wider lens.
        slope = camera.project(after[other] + 1e-3 * across) - landed[other]
        off_line = (across * after[other]).sum(axis=1) * np.linalg.norm(slope, axis=1) / 1e-3
        return np.concatenate([off_road.ravel(), off_line]) * self.scale

    def equations(self, shared: np.ndarray, own: np.ndarray) -> np.ndarray:
        """Each probe's normal equations in the shared unknowns and its own, with the right side."""
        misses = self.misses_px(shared, own)
        nudged = [self.misses_px(shared + nudge, own) for nudge in _NUDGE * np.eye(len(shared))]
        nudged += [self.misses_px(shared, own + nudge) for nudge in _NUDGE * np.eye(own.shape[1])]
        rows = np.column_stack([(np.array(nudged) - misses).T / _NUDGE, -misses])
        # Cauchy's loss: traffic and kerbs must not outweigh the road.
        noise_px = np.concatenate(
            [
                np.full(len(kind), _HEEDED_MISSES * max(_LEAST_MISS_PX, np.median(kind)))
                for kind in np.split(np.abs(misses), [2 * self.road_points])
                if len(kind)
            ]
        )
        rows /= np.hypot(noise_px, misses)[:, None]
        mine = (rows[self.missed_by == probe] for probe in range(len(own)))
        systems = np.array([part[:, :-1].T @ part for part in mine])
        at = np.arange(len(shared), len(shared) + own.shape[1])
        systems[:, at, at] += 1 / _OWN_STRAYS**2
        systems[:, at, -1] += (self.usual_own - own) / _OWN_STRAYS**2
        return systems

    def step(self, shared: np.ndarray, reduced: np.ndarray) -> np.ndarray:
        """By some probes' equations, from which their own unknowns are eliminated."""
        total = reduced.sum(axis=0)
        matrix = total[:, :-1] + np.diag(1 / _USUAL_STRAYS**2)
        pull = total[:, -1] + (self.usual - shared) / _USUAL_STRAYS**2
        step = np.linalg.solve(matrix, pull)
        # A lens bends lines one way only. At a limit, the rest must do with the bend as it is.
        beyond = shared[_BEND] + step[_BEND] - np.clip(shared[_BEND] + step[_BEND], 0, 0.99)
        coupling = np.linalg.inv(matrix)[_BEND]
        return np.asarray(step - beyond * coupling / coupling[_BEND])

    def solve(self, turn_rates: np.ndarray) -> tuple[np.ndarray, ...]:
        """The shared unknowns, the probes' own, and the doubts of the shared and of the turns."""
        shared, own, count = self.first, self.usual_own.copy(), len(self.first)
        own[:, _TURN] = turn_rates
        shared_and_right = np.r_[:count, -1]
        for _ in range(_STEPS):
            systems = self.equations(shared, own)
            covariance = np.linalg.inv(systems[:, count:, count:-1])
            # How each probe's own unknowns follow the shared ones, which eliminates them.
            follows = covariance @ systems[:, count:, shared_and_right]
            reduced = systems[:, :count, shared_and_right] - systems[:, :count, count:-1] @ follows
            step = self.step(shared, reduced)
            own += np.clip(
                follows[..., -1] - follows[..., :-1] @ step, -_LONGEST_STEP, _LONGEST_STEP
            )
            last, shared = shared, shared + step
        # The jackknife: the last step again, without each part of the drive in turn.
        parts = np.array_split(np.arange(len(own)), PARTS)
        without = [self.step(last, np.delete(reduced, part, axis=0)) for part in parts]
        doubts = np.std(without, axis=0) * np.sqrt(PARTS - 1)
        return shared, own, doubts, np.sqrt(covariance[:, _TURN, _TURN])


def adjust(camera: Camera, probes: list[Probe]) -> Adjusted | None:
    """None where too little of the road is seen to move as a road would."""
    view, turned = TopView(camera), turns(camera, probes)
    driven_m, road = zip(*(view.road_points(*pair) for pair in zip(probes, turned)))
    on_road = np.array([points.shape[1] >= _FEWEST_ROAD_POINTS for points in road])
    if on_road.sum() < _FEWEST_PROBES:
        return None
    used = np.flatnonzero(on_road | [is_moving(probe) for probe in probes])
    gaps_s = np.array([probe.gap_s for probe in probes])
    bundle = _Bundle(
        camera, [probes[i] for i in used], [road[i] for i in used], (driven_m / gaps_s)[used]
    )
    shared, own, doubts, turn_errors = bundle.solve((turned / gaps_s)[used])
    miss_px = float(np.median(np.abs(bundle.misses_px(shared, own)[: 2 * bundle.road_points])))
    if not miss_px < _WORST_MISS_PX:
        return None
    points_a_probe = len(bundle.owner) / len(used)
    motion = SeenMotion(
        time_s=np.array([probes[i].time_s for i in used]),
        speed=np.where(on_road[used], np.exp(own[:, _SPEED]), np.nan),
        turn=np.where(turn_errors < _VAGUEST_TURN, own[:, _TURN], np.nan),
    )
    return Adjusted(
        camera=bundle.camera_at(shared),
        motion=motion,
        pitch_doubt_deg=float(doubts[_PITCH_DEG]),
        bend_doubt=float(doubts[_BEND]),
        turn_doubt=float(np.linalg.norm(_TURN_BIASES * [1, miss_px, 1 / points_a_probe])),
    )
