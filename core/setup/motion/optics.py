"""Cameras that see the same straight drive alike, though their lenses differ."""

from dataclasses import replace

import numpy as np

from ...scanning.camera import Camera, usual_lens

# Camera.lens cannot be 0, and at this it is a fisheye in all but name.
_LEAST_LENS = 0.05


def bend_of(camera: Camera) -> float:
    """From 0 for straight lines to 1 for a fisheye. Pixels are displaced in proportion to it."""
    return 1 - camera.lens**2


def usual_bend(camera: Camera) -> float:
    return 1 - usual_lens(camera.fov_deg) ** 2


def with_lens(camera: Camera, focal_px: float, bend: float) -> Camera:
    lens = float(np.sqrt(max(1 - bend, _LEAST_LENS**2)))
    half_fov = np.arctan(lens * camera.size[0] / 2 / focal_px) / lens
    return replace(camera, fov_deg=float(np.degrees(2 * half_fov)), lens=lens)


def with_fov(camera: Camera, fov_deg: float) -> Camera:
    return replace(camera, fov_deg=fov_deg, lens=usual_lens(fov_deg))


def same_horizon(camera: Camera, other_lens: Camera) -> Camera:
    """`other_lens`, pointed so that it sees the way ahead at the pixel where `camera` does."""
    ahead_px = camera.project(np.array([0.0, 1.0, 0.0]))
    unturned = replace(other_lens, pitch_deg=0.0, yaw_deg=0.0)
    right, away, up = unturned.rays(ahead_px)
    return replace(
        other_lens,
        pitch_deg=float(np.degrees(np.arctan2(up, away))),
        yaw_deg=-float(np.degrees(np.arcsin(right))),
    )
