"""Real defects moved to other roads, so that the network cannot learn them by their scene."""

from __future__ import annotations

import cv2
import numpy as np

from .outlines import bounds_within, rounded, warped
from .painting import is_sound_road, sound_window
from .sample import ALLIGATOR, BOX_WEIGHT, PATCH, POTHOLE, ROAD, USUAL_SCALE, Sample

_MARGIN_PX = 9


def _placing(
    donor: Sample, outline: np.ndarray, size: np.ndarray, grow: float, rng: np.random.Generator
) -> np.ndarray:
    """A warp that puts the outline somewhere in a picture of `size`."""
    scale = USUAL_SCALE[donor.view] * grow * np.exp(rng.normal(0, 0.2) + rng.normal(0, 0.15, 2))
    if rng.random() < 0.35:  # as small and foreshortened as in the far half of a survey's view
        scale *= rng.uniform([0.65, 0.4], [0.95, 0.7])
    flips = np.where(rng.random(2) < (0.5, 0.3), -1, 1)
    shear = np.eye(2) + rng.normal(0, [[0, 0.15], [0.07, 0]])
    linear = shear * scale * flips
    warp = np.eye(3)
    warp[:2, :2] = linear
    warp[:2, 2] = rng.uniform(0.1, 0.9, 2) * size - linear @ outline.mean(axis=0)
    return warp


def _graft(
    sample: Sample, donor: Sample, outline: np.ndarray, warp: np.ndarray, rng: np.random.Generator
) -> None:
    """The donor's detail within the outline, in the light and colour of the road it lands on."""
    ring = warped(outline, warp)
    size = sample.picture.shape[1::-1]
    low = np.clip(ring.min(axis=0) - 2 * _MARGIN_PX, 0, size).astype(int)
    high = np.clip(ring.max(axis=0) + 2 * _MARGIN_PX, 0, size).astype(int)
    window = np.s_[low[1] : high[1], low[0] : high[0]]
    shift = warp[:2] - np.column_stack([np.zeros((2, 2)), low])
    detail, labels = (
        cv2.warpAffine(layer, shift, (high - low).tolist(), borderMode=cv2.BORDER_REPLICATE)
        for layer in (donor.picture, donor.labels)
    )
    points = [(ring - low).astype(np.int32)]
    cover = cv2.fillPoly(np.zeros(detail.shape[:2], np.uint8), points, 255)
    cv2.polylines(cover, points, True, 255, _MARGIN_PX)
    labels[..., [BOX_WEIGHT, ROAD]] = 255
    sample.labels[window] = cv2.copyTo(labels, cover, sample.labels[window].copy())
    road, reach = sample.picture[window], (int(rng.integers(31, 91)),) * 2
    gain = rng.uniform(0.7, 1.4)
    light = cv2.divide(detail, cv2.max(cv2.blur(detail, reach), 1), scale=128)
    light = cv2.addWeighted(light, gain, light, 0, 128 * (1 - gain))
    relit = cv2.multiply(cv2.blur(road, (15, 15)), light, scale=1 / 128)
    share = cv2.blur(cover, (_MARGIN_PX,) * 2).astype(np.float32) / 255
    sample.picture[window] = cv2.blendLinear(relit, road, share, 1 - share)


def _transplant(
    sample: Sample, donor: Sample, outline: np.ndarray, grow: float, rng: np.random.Generator
) -> np.ndarray | None:
    size = np.array(sample.picture.shape[1::-1])
    for _ in range(4):
        warp = _placing(donor, outline, size, grow, rng)
        box = bounds_within(warped(outline, warp), size)
        if box is not None and is_sound_road(sample, box[:2].astype(int), box[2:].astype(int)):
            _graft(sample, donor, outline, warp, rng)
            return box
    return None


def add_real_defect(sample: Sample, donors: list[Sample], rng: np.random.Generator) -> None:
    """Potholes and alligator cracking are scarce, so they are chosen more often."""
    choices = [(donor, index) for donor in donors for index in donor.movable]
    if not choices:
        return
    odds = np.array([(1, 1.5, 1.5, 2.5, 8, 1)[int(d.boxes[index, 0])] for d, index in choices])
    donor, index = choices[rng.choice(len(choices), p=odds / odds.sum())]
    kind = donor.boxes[index, 0]
    if kind == PATCH and np.ptp(donor.outlines[index], axis=0).min() > 60:
        return
    far_off = donor.view in ("dashcam", "highway", "surfaces")
    # Out of their scene these are a mere blur or pale spot, which sound road has too.
    if (far_off and kind in (ALLIGATOR, PATCH)) or (
        donor.view in ("highway", "surfaces") and kind == POTHOLE
    ):
        return
    grow = rng.uniform(1, 1.5) if far_off or kind == POTHOLE else 1
    box = _transplant(sample, donor, donor.outlines[index], grow, rng)
    if box is not None:
        sample.add_box(kind, box)


def add_real_lookalike(sample: Sample, donors: list[Sample], rng: np.random.Generator) -> None:
    choices = [(donor, outline) for donor in donors for outline in donor.lookalikes]
    if choices:
        _transplant(sample, *choices[rng.integers(len(choices))], rng.uniform(1, 2), rng)


def add_sound_patch(sample: Sample, donors: list[Sample], rng: np.random.Generator) -> None:
    """Sound road is grafted too, or the change of grain would give the defects away."""
    extent = rng.permutation([rng.uniform(15, 110), rng.uniform(30, 260)])
    for donor in donors[:5]:
        if (box := sound_window(donor, extent, rng)) is not None:
            _transplant(sample, donor, rounded(box), rng.uniform(1, 2.5), rng)
            return
