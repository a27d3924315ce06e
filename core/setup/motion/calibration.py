"""Fit the camera to the footage and the GPS together.

The road's flow gives the horizon, and the product of height and focal length. Only turns tell
those two apart, so on a straight road they are shared out by what is usual.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from ...scanning.camera import Camera, usual_lens
from ...tracks.route import Route
from .heading import MOVED_PX, is_moving, spread
from .probes import Probe
from .road_flow import TopView, turns

_TURNING_PROBES = 36
_OTHER_PROBES = 12
_OTHER_POINTS = 50
_NOISE_PX = 0.7
_LEAST_SPEED_M_S = 2
# The usual value of each setting and how far real mountings stray from it. `lever_m` is how far
# the camera sits ahead of the rear axle, and `lens` is counted from the usual one for the view.
_USUAL = {
    "height_m": (1.4, 0.3),
    "pitch_deg": (10, 60),
    "fov_deg": (80, 25),
    "yaw_deg": (0, 4),
    "roll_deg": (0, 1),
    "lens": (0, 1),
    "lever_m": (0.5, 1),
}
_LIMITS = {"height_m": (0.3, 5), "pitch_deg": (-25, 80), "fov_deg": (25, 160), "lens": (-4, 4)}
_WELL_KNOWN = {"height_m": 0.17, "fov_deg": 7}
_FEWEST_PROBES, _FEWEST_ROAD_POINTS = 4, 60
# A probe's own unknowns: the log of its speed's error, then its rotation about three axes.
_SPEED, _PITCH, _ROLL, _TURN = range(4)
_ROTATION, _OWN_UNKNOWNS = np.s_[_PITCH : _TURN + 1], 4
# How far each strays even with a perfect GPS: a share of the speed, then radians a second.
_SPEED_SPREAD, _ROCKING_RAD_S, _TURN_SPREAD_RAD_S = 0.03, 0.05, 0.015
# What each second of GPS noise (its metres over the speed) adds to the speed's and the turn's.
_SPEED_PER_NOISE, _TURN_PER_NOISE = 0.5, 0.4
# The GPS smooths a turn, and so may miss this share of it.
_TURN_SMOOTHED = 0.1


def _lens_doubt(fov_deg: float) -> float:
    return float(np.interp(fov_deg, [80, 115], [0.005, 0.2]))


def _pick(camera: Camera, probes: list[Probe], route: Route, start_s: float) -> list[Probe]:
    """The sharpest turns, as filmed: picking by the GPS would favour its errors. Then some more."""
    time_s = start_s + np.array([probe.time_s for probe in probes])
    speed, turn = route.motion(time_s)[0], turns(camera, probes)
    usable = route.known(time_s) & (speed > _LEAST_SPEED_M_S) & [is_moving(p) for p in probes]
    order = [probes[i] for i in np.argsort(-np.abs(turn)) if usable[i]]
    return order[:_TURNING_PROBES] + spread(order[_TURNING_PROBES:], _OTHER_PROBES)


class _Bundle:
    """Unknowns: the free settings, then each probe's speed error and rotation vector."""

    def __init__(
        self, camera: Camera, free: list[str], probes: list[Probe], route: Route, start_s: float
    ) -> None:
        self.camera, self.free, self.scale = camera, free, probes[0].scale
        gaps_s = np.array([probe.gap_s for probe in probes])
        speed, turn = route.motion(start_s + np.array([probe.time_s for probe in probes]))
        self.driven_m, self.turned = speed * gaps_s, turn * gaps_s
        view, seen_turns = TopView(camera), turns(camera, probes)
        noise_s = route.noise_m / speed
        self.spreads = np.empty((len(probes), _OWN_UNKNOWNS))
        self.spreads[:, _SPEED] = np.hypot(_SPEED_SPREAD, _SPEED_PER_NOISE * noise_s)
        self.spreads[:, _PITCH] = self.spreads[:, _ROLL] = _ROCKING_RAD_S * gaps_s
        self.spreads[:, _TURN] = np.hypot(
            (_TURN_SPREAD_RAD_S + _TURN_PER_NOISE * noise_s) * gaps_s, _TURN_SMOOTHED * seen_turns
        )
        road = [view.road_points(*pair) for pair in zip(probes, seen_turns)]
        other = [p.points[:, p.flow_px > MOVED_PX][:, :_OTHER_POINTS] for p in probes]
        self.road_points = sum(points.shape[1] for points in road)
        self.points = np.concatenate(road + other, axis=1)
        counts = [points.shape[1] for points in road + other]
        self.owner = np.repeat(np.tile(np.arange(len(probes)), 2), counts)
        bend = (camera.lens - usual_lens(camera.fov_deg)) / _lens_doubt(camera.fov_deg)
        settings = vars(camera) | {"lever_m": _USUAL["lever_m"][0], "lens": bend}
        own = np.zeros((len(probes), _OWN_UNKNOWNS))
        own[:, _TURN] = (seen_turns - self.turned) / self.spreads[:, _TURN]
        self.start = np.concatenate([[settings[name] for name in free], own.ravel()])

    def camera_at(self, unknowns: np.ndarray) -> Camera:
        settings = {name: float(value) for name, value in zip(self.free, unknowns)}
        del settings["lever_m"]
        fov_deg = settings.get("fov_deg", self.camera.fov_deg)
        lens = usual_lens(fov_deg) + settings.pop("lens") * _lens_doubt(fov_deg)
        return replace(self.camera, lens=float(max(lens, 0.05)), **settings)  # type: ignore[arg-type]

    def misses(self, unknowns: np.ndarray) -> np.ndarray:
        camera, count = self.camera_at(unknowns), len(self.free)
        own = unknowns[count:].reshape(-1, _OWN_UNKNOWNS) * self.spreads
        own[:, _PITCH] *= self.camera.focal_px / camera.focal_px  # bounce is seen in pixels
        own[:, _TURN] += self.turned
        # The camera moves along the chord of the turn, and swings out if it is ahead of the axle.
        turned, lever_m = own[:, _TURN], unknowns[self.free.index("lever_m")]
        slip = turned / 2 + lever_m * turned / self.driven_m
        travel = np.column_stack([-np.sin(slip), np.cos(slip), np.zeros_like(slip)])[self.owner]
        moved = travel * (camera.way * self.driven_m * np.exp(own[:, _SPEED]))[self.owner, None]
        before, after = camera.rays(self.points)
        after = np.einsum(
            "nij,nj->ni", Rotation.from_rotvec(own[:, _ROTATION]).as_matrix()[self.owner], after
        )
        road, other = np.s_[: self.road_points], np.s_[self.road_points :]
        expected = (
            before[road] * camera.height_m / np.maximum(-before[road, 2:], 0.02) - moved[road]
        )
        off_road = camera.project(expected) - camera.project(after[road])
        across = np.cross(travel[other], before[other])
        across /= np.linalg.norm(across, axis=1, keepdims=True) + 1e-6
        # In true pixels: as an angle, tracking noise would seem to shrink under a wider lens.
        slope = camera.project(after[other] + 1e-3 * across) - camera.project(after[other])
        off_line = (across * after[other]).sum(axis=1) * np.linalg.norm(slope, axis=1) / 1e-3
        pixels = np.concatenate([off_road.ravel(), off_line]) * self.scale
        # Cauchy's loss, on the points only: traffic and kerbs must not outweigh the road.
        robust = np.sign(pixels) * np.sqrt(np.log1p((pixels / _NOISE_PX) ** 2))
        usual, strays = np.array([_USUAL[name] for name in self.free]).T
        return np.concatenate([robust, (unknowns[:count] - usual) / strays, unknowns[count:]])

    def sparsity(self) -> sparse.csr_matrix:
        road, other = self.owner[: self.road_points], self.owner[self.road_points :]
        owners = np.concatenate([np.repeat(road, 2), other])
        own = sparse.kron(
            sparse.identity(len(self.turned), format="csr")[owners], np.ones((1, _OWN_UNKNOWNS))
        )
        points = sparse.hstack([np.ones((len(owners), len(self.free))), own])
        return sparse.vstack([points, sparse.identity(len(self.start))]).tocsr()


def calibrate(
    camera: Camera, given: set[str], probes: list[Probe], route: Route, start_s: float
) -> tuple[Camera, set[str]]:
    """The camera with the settings not `given` fitted, and those that the footage decided."""
    probes = _pick(camera, probes, route, start_s)
    free = [name for name in _USUAL if name not in given]
    decided: set[str] = set()
    for _ in range(2 if len(probes) >= _FEWEST_PROBES else 0):
        bundle = _Bundle(camera, free, probes, route, start_s)
        if bundle.road_points < _FEWEST_ROAD_POINTS:
            break
        low, high = np.full((2, len(bundle.start)), [[-np.inf], [np.inf]])
        low[: len(free)], high[: len(free)] = np.array([_LIMITS.get(n, (-30, 30)) for n in free]).T
        fit = least_squares(
            bundle.misses,
            np.clip(bundle.start, low + 1e-3, high - 1e-3),
            bounds=(low, high),
            jac_sparsity=bundle.sparsity(),
            x_scale="jac",
            tr_options={"atol": 1e-8, "btol": 1e-8, "regularize": False},
            ftol=3e-5,
            max_nfev=20,
        )
        camera = bundle.camera_at(fit.x)
        errors = np.sqrt(np.linalg.inv((fit.jac.T @ fit.jac).toarray()).diagonal())
        decided = {
            name for name, error in zip(free, errors) if error < _WELL_KNOWN.get(name, np.inf)
        }
    return camera, decided
