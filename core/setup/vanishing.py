"""Where the road's edges and lines meet, for pictures too far apart to follow any flow."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from ..scanning.camera import Camera
from .motion.probes import Probe, spread

_PICTURES, _FEWEST_PICTURES = 8, 3
_LONGEST_LINES, _SHORTEST_PX = 40, 25
_PITCHES_DEG, _YAWS_DEG = np.arange(-50, 50.1, 0.5), np.arange(-12, 12.1, 1)
# A line points at the vanishing point if it is within this angle of doing so.
_POINTS_AT_DEG = 1.5
# Posts and the edges of shadows are near upright or near level, and say nothing of the road.
_SLOPES_DEG = (12, 82)
_AGREES_DEG = 2


def _vanishing_point(camera: Camera, probe: Probe) -> np.ndarray | None:
    """As a pitch and a yaw. Lines that lean both ways must meet there."""
    found = cv2.createLineSegmentDetector(scale=0.5).detect(probe.greys[0])[0]
    ends = np.empty((0, 2, 2)) if found is None else found.reshape(-1, 2, 2)
    across, down = (ends[:, 1] - ends[:, 0]).T
    lengths, slopes_deg = np.hypot(across, down), np.degrees(np.arctan2(abs(down), abs(across)))
    usable = (
        (lengths > _SHORTEST_PX) & (slopes_deg > _SLOPES_DEG[0]) & (slopes_deg < _SLOPES_DEG[1])
    )
    kept = [index for index in np.argsort(-lengths) if usable[index]][:_LONGEST_LINES]
    leans_left = (across * down > 0)[kept]
    if leans_left.all() or not leans_left.any():
        return None
    rays = replace(camera, pitch_deg=0.0, yaw_deg=0.0).rays(ends[kept] / probe.scale)
    normals, middles = np.cross(rays[:, 0], rays[:, 1]), rays.mean(axis=1)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    angles_deg = np.stack(np.meshgrid(_PITCHES_DEG, _YAWS_DEG), axis=-1).reshape(-1, 2)
    pitch, yaw = np.radians(angles_deg).T
    ahead = np.column_stack(
        [-np.sin(yaw), np.cos(yaw) * np.cos(pitch), np.cos(yaw) * np.sin(pitch)]
    )
    apart = np.sqrt(np.maximum(1 - (ahead @ middles.T) ** 2, 1e-3))
    off_deg = np.degrees(np.abs(ahead @ normals.T) / apart)
    votes = lengths[kept] * np.maximum(1 - (off_deg / _POINTS_AT_DEG) ** 2, 0)
    scores = votes[:, leans_left].sum(axis=1) * votes[:, ~leans_left].sum(axis=1)
    return angles_deg[scores.argmax()] if scores.any() else None


def aim_by_lines(camera: Camera, probes: list[Probe]) -> Camera | None:
    """The camera with its pitch and yaw found, if most of the pictures agree on them."""
    some = spread(probes, _PICTURES)
    points = np.array([p for probe in some if (p := _vanishing_point(camera, probe)) is not None])
    if len(points) < _FEWEST_PICTURES:
        return None
    pitch_deg, yaw_deg = np.median(points, axis=0).tolist()
    if (np.abs(points[:, 0] - pitch_deg) < _AGREES_DEG).sum() <= len(some) / 2:
        return None
    return replace(camera, pitch_deg=pitch_deg, yaw_deg=yaw_deg)
