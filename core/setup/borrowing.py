"""Where the footage cannot tell the lens: one from the camera's other drives, or from the file.

Whatever is borrowed must fit the footage, for cameras are remounted, zoomed and mistaken.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..scanning.camera import Camera
from .device import Device
from .weighing import Evidence, Weighed, weigh

#: The sources of a camera that may serve other drives.
WELL_CALIBRATED = ("estimated", "given")
# A camera that was not moved shows its horizon within the first. One put back on the same car is
# at the same height within the second share; moved to another car, within the third.
_SAME_AIM_DEG, _SAME_HEIGHT, _ANY_CAR = 1.5, 0.1, 0.35
# In squared standard errors: lanes of a usual width, and lanes that no road has.
_LANES_AGREE, _LANES_DENY = 1, 5
# Cameras of one key whose lenses scatter by more than this share are not one camera.
_SAME_LENS = 0.08


def _through(evidence: Evidence, fixed: Mapping[str, float], lens: Camera, source: str) -> Weighed:
    """What follows from a lens is only as sure as that is, and so takes its `source`."""
    weighed = weigh(evidence, {**fixed, "fov_deg": lens.fov_deg, "lens": lens.lens})
    sources = {n: source if was == "estimated" else was for n, was in weighed.sources.items()}
    return replace(weighed, sources=sources | {"fov_deg": source})


def _as_before(
    evidence: Evidence, given: Mapping[str, float], earlier: Camera, surely_it: bool
) -> Weighed | None:
    """None unless the footage shows that this is the `earlier` camera, or the files do."""
    weighed = _through(evidence, given, earlier, "remembered")
    camera, lanes = weighed.camera, weighed.lane_misfit
    tilted_deg = abs(camera.pitch_deg - earlier.pitch_deg)
    unmoved = evidence.pitch_doubt_deg is not None and tilted_deg < _SAME_AIM_DEG
    if not evidence.speed_ratio and "height_m" not in given:
        if unmoved:
            return _through(
                evidence, {**given, "height_m": earlier.height_m}, earlier, "remembered"
            )
        return weighed if surely_it else None
    change = abs(np.log(camera.height_m / earlier.height_m))
    if unmoved and change < _SAME_HEIGHT:
        return weighed
    if lanes is not None and not _LANES_AGREE < lanes < _LANES_DENY:
        return weighed if lanes <= _LANES_AGREE else None
    return weighed if change < (_ANY_CAR if surely_it else _SAME_HEIGHT) else None


def alike(camera: Camera, known: Sequence[Camera]) -> list[Camera]:
    """A dashcam's front and rear cameras write files that look the same."""
    return [other for other in known if (other.device, other.rear) == (camera.device, camera.rear)]


def _recalled(
    evidence: Evidence, given: Mapping[str, float], named: bool, known: Sequence[Camera]
) -> list[Weighed]:
    """By each earlier calibration that may be this camera's, the most typical lens first."""
    if not (earlier := alike(evidence.camera, known)):
        return []
    surely_it = bool(named and np.std(np.log([c.fov_deg for c in earlier])) < _SAME_LENS)
    offers = [
        replace(weighed, recalled=camera)
        for camera in earlier
        if (weighed := _as_before(evidence, given, camera, surely_it))
    ]
    typical_deg = np.median([offer.camera.fov_deg for offer in offers] or [0])
    return sorted(offers, key=lambda offer: abs(offer.camera.fov_deg - typical_deg))


def decide(
    evidence: Evidence, given: Mapping[str, float], device: Device, known: Sequence[Camera]
) -> Weighed:
    """`known` are cameras that other drives calibrated well."""
    own = weigh(evidence, given)
    if "fov_deg" in given or set(own.sources.values()) == {"estimated"}:
        return own
    offers = _recalled(evidence, given, device.named, known)
    if device.lens and own.sources["fov_deg"] != "estimated":
        offers.append(_through(evidence, given, device.lens, "file"))
    return next((offer for offer in offers if offer.overruled <= own.overruled), own)
