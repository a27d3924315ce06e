"""Which way up the camera is, which way it faces, and where its horizon lies."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..scanning.camera import Camera
from .lanes import lane_width_m
from .motion.heading import aim, is_moving, misfit_of
from .motion.optics import with_fov
from .motion.probes import Probe, spread
from .motion.road_flow import seen_motion
from .vanishing import aim_by_lines

# No camera that looks up by more than this shows any road, unless it is upside down.
_HIGHEST_GAZE_DEG = 18
_PROBES_FOR_SIGNS = 16
# How much a sign must differ between the two ways up, and the sliding between the two facings.
_CLEAR_SIGN, _CLEARLY_SLIDING = 0.15, 0.5
# A fisheye is preferred if its misfit is under this share of a straight lens's.
_FISHEYE_DEG, _CLEARLY_LESS = 115, 0.9
# The halves of a drive that disagree by more than this have found no horizon at all.
_FARTHEST_APART_DEG = 6
# How far the horizon may be out even where they agree.
_HORIZON_BIAS_DEG = 1.0


@dataclass(frozen=True)
class Pointing:
    """`doubt_deg` is the pitch's, None where the footage shows no horizon.

    `moves` says whether the pictures' flow could be followed, which tells the facing too.
    """

    camera: Camera
    doubt_deg: float | None
    moves: bool
    #: Whether that flow curves as it does through a fisheye.
    bent: bool = False


def _horizon(camera: Camera, probes: list[Probe]) -> Pointing:
    moving = [probe for probe in probes if is_moving(probe)]
    for find, used in ((aim, moving), (aim_by_lines, probes)):
        middle = len(used) // 2
        first, second = find(camera, used[:middle]), find(camera, used[middle:])
        if not (first and second and first.rear == second.rear):
            continue
        apart_deg = abs(first.pitch_deg - second.pitch_deg)
        if apart_deg < _FARTHEST_APART_DEG:
            both = replace(
                first,
                pitch_deg=(first.pitch_deg + second.pitch_deg) / 2,
                yaw_deg=(first.yaw_deg + second.yaw_deg) / 2,
            )
            doubt_deg = float(np.hypot(apart_deg / 2, _HORIZON_BIAS_DEG))
            return Pointing(camera=both, doubt_deg=doubt_deg, moves=find is aim)
    return Pointing(camera=camera, doubt_deg=None, moves=False)


def _sliding(camera: Camera, probes: list[Probe]) -> float:
    """The share of probes in which a floor slides by, the way that this camera would see it."""
    some = [probe for probe in spread(probes, _PROBES_FOR_SIGNS) if probe.points.size]
    return float(np.mean(seen_motion(camera, some).speed > 1)) if some else 0.0


def _signs_of_road(camera: Camera, probes: list[Probe]) -> np.ndarray:
    """Below the horizon: a floor that slides by, a lane, and darkness."""
    some = spread(probes, _PROBES_FOR_SIGNS)
    height, width = some[0].greys[0].shape
    bottom = np.s_[height * 7 // 8 :, width // 3 : width * 2 // 3]
    brightness = np.median([probe.greys[0][bottom].mean() / (probe.tones + 1) for probe in some])
    has_lane = lane_width_m(camera, probes) is not None
    return np.array([_sliding(camera, probes), has_lane, -brightness])


def _right_way_up(camera: Camera, probes: list[Probe]) -> tuple[Camera, list[Probe]]:
    if camera.pitch_deg > _HIGHEST_GAZE_DEG:
        return camera, probes
    over = replace(camera, pitch_deg=-camera.pitch_deg, yaw_deg=-camera.yaw_deg, upside_down=True)
    turned = [probe.turned_over(camera.size) for probe in probes]
    gains = _signs_of_road(over, turned) - _signs_of_road(camera, probes)
    votes = np.sign(gains[np.abs(gains) > _CLEAR_SIGN]).sum() + (over.pitch_deg > _HIGHEST_GAZE_DEG)
    # No one sign will do: trees slide by overhead, and a road may be brighter than they are.
    return (over, turned) if votes >= 2 else (camera, probes)


def _with_better_lens(camera: Camera, probes: list[Probe]) -> Pointing:
    """Through a fisheye the flow curves, and the road would not slide by in one piece."""
    straight = _horizon(camera, probes)
    bent = _horizon(with_fov(camera, _FISHEYE_DEG), probes) if straight.moves else straight
    if not bent.moves:
        return straight
    moving = [probe for probe in probes if is_moving(probe)]
    better = misfit_of(bent.camera, moving) < _CLEARLY_LESS * misfit_of(straight.camera, moving)
    return replace(bent, bent=True) if better else straight


def find_pointing(
    camera: Camera, probes: list[Probe], lens_known: bool
) -> tuple[Pointing, list[Probe]]:
    """With the probes the right way up."""
    found = _horizon(camera, probes) if lens_known else _with_better_lens(camera, probes)
    if found.doubt_deg is None:
        return found, probes
    aimed, probes = _right_way_up(found.camera, probes)
    if aimed.pitch_deg < -_HIGHEST_GAZE_DEG:
        return Pointing(camera=camera, doubt_deg=None, moves=False), probes
    camera = aimed
    if found.moves:
        return replace(found, camera=camera), probes
    # With the horizon known from the lines, the road itself may yet be seen to move.
    forward, rear = (_sliding(replace(camera, rear=rear), probes) for rear in (False, True))
    if abs(forward - rear) < _CLEARLY_SLIDING:
        return replace(found, camera=camera), probes
    return replace(found, camera=replace(camera, rear=rear > forward), moves=True), probes
