"""Measure the footage through a camera, find the camera that fits, and go round again."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..scanning.camera import Camera
from .lanes import lane_width_m
from .motion.agreement import Agreement
from .motion.bundle import adjust
from .motion.optics import same_horizon
from .motion.probes import Probe
from .motion.road_flow import SeenMotion, seen_motion
from .pointing import Pointing
from .weighing import Evidence, Weighed

_ROUNDS = 4
# A round that changes the focal length by a smaller share is the last.
_SETTLED = 0.04
# Errors that every part of a drive shares, as found on simulated drives.
_PITCH_BIAS_DEG, _BEND_BIAS = 0.3, 0.05
# Without the fit, the speed seen rests on a rough horizon and a guess at the lens's bend.
_ROUGH_SPEED_DOUBT = 0.08
_VAGUEST_BEND = 0.3


@dataclass(frozen=True)
class Footage:
    """`against_track` holds the motion that a camera sees against the drive's track."""

    pointing: Pointing
    probes: list[Probe]
    against_track: Callable[[SeenMotion], Agreement]


def _fitted(footage: Footage, camera: Camera) -> Evidence | None:
    adjusted = adjust(camera, footage.probes) if footage.pointing.moves else None
    if not adjusted:
        return None
    bend_doubt = float(np.hypot(adjusted.bend_doubt, _BEND_BIAS))
    # The horizon has now been found twice, by different points, and either may be the one to err.
    first = same_horizon(footage.pointing.camera, adjusted.camera)
    apart_deg = (first.pitch_deg - adjusted.camera.pitch_deg) / np.sqrt(2)
    evidence = Evidence(
        camera=adjusted.camera,
        pitch_doubt_deg=math.hypot(adjusted.pitch_doubt_deg, apart_deg, _PITCH_BIAS_DEG),
        bend_doubt=bend_doubt if bend_doubt < _VAGUEST_BEND else None,
    )
    agreement = footage.against_track(adjusted.motion)
    if agreement.contradicts():
        return replace(evidence, wrong_track=True)
    turns = agreement.turn_ratio()
    turns = turns and turns.doubted(adjusted.turn_doubt)
    return replace(evidence, speed_ratio=agreement.speed_ratio, turn_ratio=turns)


def _rough(footage: Footage, camera: Camera) -> Evidence:
    """Without the fit the turns seen are too small, by a share that nothing shows."""
    pointing = footage.pointing
    evidence = Evidence(
        camera=camera,
        pitch_doubt_deg=pointing.doubt_deg,
        bend_doubt=_VAGUEST_BEND if pointing.bent else None,
    )
    if not pointing.moves:
        return evidence
    agreement = footage.against_track(seen_motion(camera, footage.probes))
    if agreement.contradicts():
        return replace(evidence, wrong_track=True)
    speeds = agreement.speed_ratio
    return replace(evidence, speed_ratio=speeds and speeds.doubted(_ROUGH_SPEED_DOUBT))


def calibrate(footage: Footage, decide: Callable[[Evidence], Weighed]) -> tuple[Weighed, Evidence]:
    """The camera that was decided on, and the evidence for it."""
    camera, change = footage.pointing.camera, 0.0
    for number in range(_ROUNDS):
        evidence = _fitted(footage, camera) or _rough(footage, camera)
        if evidence.pitch_doubt_deg is not None:
            evidence = replace(evidence, lane_m=lane_width_m(evidence.camera, footage.probes))
        if evidence.turn_ratio and number == _ROUNDS - 1:
            # It has not settled, and is as doubtful as its last step was long.
            evidence = replace(evidence, turn_ratio=evidence.turn_ratio.doubted(change))
        weighed = decide(evidence)
        change = abs(np.log(weighed.camera.focal_px / camera.focal_px))
        camera = weighed.camera
        if change < _SETTLED:
            break
    return weighed, evidence
