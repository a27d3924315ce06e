"""Which way the camera points, and how fast it turns, from tracked points alone.

Driving straight, every fixed point slides along a line through the direction of travel. Whatever
it moves across that line is the camera's rotation.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from ...scanning.camera import Camera
from .probes import Probe, spread

MOVED_PX = 0.4
_NOISE_PX = 0.3
_LEAST_POINTS = 8
# Compression holds smooth road still, so few of the points may move though the car does.
_LEAST_MOVING_SHARE = 0.12
_PROBES_FOR_DIRECTION = 16


@dataclass(frozen=True)
class Tracks:
    """The moving points of several probes, padded to one length."""

    points: np.ndarray  # (2, probes, n, 2)
    real: np.ndarray  # (probes, n)
    scale: float


def is_moving(probe: Probe) -> bool:
    moved = probe.flow_px > MOVED_PX
    return bool(moved.sum() >= max(_LEAST_POINTS, _LEAST_MOVING_SHARE * len(moved)))


def moving_tracks(probes: list[Probe]) -> Tracks:
    """Still points are left out: they are the bonnet, reflections, or traffic at our speed."""
    moved = [probe.points[:, probe.flow_px > MOVED_PX] for probe in probes]
    longest = max(1, *(points.shape[1] for points in moved))
    padded = [np.pad(points, ((0, 0), (0, longest - points.shape[1]), (0, 0))) for points in moved]
    real = np.array([np.arange(longest) < points.shape[1] for points in moved])
    return Tracks(np.stack(padded, axis=1), real, probes[0].scale)


def rotations(camera: Camera, tracks: Tracks) -> tuple[np.ndarray, float]:
    """Each probe's rotation vector in radians (z is to the left), and how badly the points fit."""
    before, after = camera.rays(tracks.points)
    across = np.stack([before[..., 2], np.zeros_like(before[..., 0]), -before[..., 0]], axis=-1)
    across *= camera.focal_px * tracks.scale / (np.linalg.norm(across, axis=-1)[..., None] + 1e-6)
    slips = (across * (after - before)).sum(axis=-1)
    effects = np.cross(across, before)
    weights = tracks.real / (1 + (slips / 8) ** 2)
    usual_rotation = np.array([0.003, 0.002, 0.02])
    for noise_px in (3, 1, _NOISE_PX, _NOISE_PX):
        weighted = (effects * weights[..., None]).transpose(0, 2, 1)
        system = weighted @ effects + np.diag((2 * _NOISE_PX / usual_rotation) ** 2)
        turns = np.linalg.solve(system, weighted @ slips[..., None])
        misses = slips - (effects @ turns)[..., 0]
        weights = tracks.real / (1 + (misses / noise_px) ** 2) ** 2
    misfit = (misses**2 / (misses**2 + (2 * _NOISE_PX) ** 2))[tracks.real]
    return turns[..., 0], float(misfit.mean()) if len(misfit) else 1.0


def aim(camera: Camera, probes: list[Probe]) -> Camera | None:
    """The camera with its pitch, yaw and facing found; None if the footage does not show them.

    Upside down, it seems to look up by as much as it looks down.
    """
    moving = spread([probe for probe in probes if is_moving(probe)], _PROBES_FOR_DIRECTION)
    if len(moving) < 3:
        return None
    tracks = moving_tracks(moving)

    def pointed(angles: np.ndarray) -> Camera:
        return replace(camera, pitch_deg=float(angles[0]), yaw_deg=float(angles[1]))

    def misfit(angles: np.ndarray) -> float:
        return rotations(pointed(angles), tracks)[1]

    start = min((np.array([pitch, 0.0]) for pitch in range(-60, 64, 4)), key=misfit)
    simplex = start + np.array([[0, 0], [2, 0], [0, 3]])
    options = {"initial_simplex": simplex, "xatol": 0.15, "fatol": 1, "maxfev": 50}
    best = minimize(misfit, start, method="Nelder-Mead", options=options)
    if best.fun > 0.6:
        return None
    before, after = pointed(best.x).rays(tracks.points)
    approaching = (after[..., 1] < before[..., 1])[tracks.real].mean()
    if abs(approaching - 0.5) < 0.1:
        return None
    return replace(pointed(best.x), rear=bool(approaching < 0.5))


def misfit_of(camera: Camera, probes: list[Probe]) -> float:
    """From 0 where the flow is just as this camera would see it, to 1."""
    return rotations(camera, moving_tracks(spread(probes, 2 * _PROBES_FOR_DIRECTION)))[1]
