"""Where a crack would have shown, and how narrow a one. Finding nothing counts only there."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import cv2
import numpy as np

from .matching import STILL_M
from .odometry import Step
from .overhead import OverheadView, evened
from .reasons import (
    BLURRED,
    COARSE,
    COARSEST_RATED_MM,
    DARK,
    FROZEN,
    HAZY,
    NOISY,
    NOTHING_SHOWS_MM,
    WET,
)
from .sharpness import NO_GRAIN, Edges, Grain, moving_grain
from .sightings import Sighting

# Each of these alone costs the detector about a tenth of the real cracking that it finds: a blur on
# the road, noise in grey levels, and this share of the usual contrast.
_LIMITING_BLUR_MM, _LIMITING_NOISE, _LIMITING_CONTRAST = 8.5, 11.0, 0.38
# In grey levels: the range of a usual frame, and the strength of usual grain.
_USUAL_RANGE, _USUAL_GRAIN = 110, 0.8
# A blur within this many pixels is the camera's own size, not its focus.
_SHARP_PX = 0.7
_DIM = 60
_NEIGHBOURS = 2
# One view is judged with its neighbours, unless it is this much worse.
_STANDS_OUT = 1.5
# What stays put: its patch of the overhead, its correlation, and its strength in grey levels.
_PATCH_PX, _STAYS_PUT, _FAINTEST_MARK = (9, 21), 0.5, 1.5
# Such marks are joined across these gaps, as a crack could not be followed between them.
_GAP_PX = (21, 21)
_MOST_STAYING = 0.35
_FAR_STUCK_M = 10
# In grey levels. Sharp asphalt has about half this detail, and blurred asphalt a tenth.
_ROUGH = 3.0
Item = TypeVar("Item")


@dataclass
class Verdict:
    """`road` is the part of the view that is road, and not the glass or a vehicle that keeps pace.

    `spoiled` is why it cannot be rated at all, and `reason` why the rest of the view is no road.
    """

    step: Step
    road: np.ndarray
    reason: str
    spoiled: str | None
    finest_mm: float
    sightings: list[Sighting]

    @cached_property
    def shows_surface(self) -> bool:
        """A blur passes for paving, so a spoiled view tells only if its road is plainly rough."""
        if self.spoiled in (None, WET, FROZEN):
            return self.spoiled is None
        texture = self.step.texture
        detail = np.abs(texture.changing[texture.overhead.road > 0])
        return bool(len(detail) and np.median(detail) > _ROUGH)


@dataclass
class _Evidence:
    """From a look and the one before. `staying` has three layers, which `_staying` names."""

    step: Step
    grain: Grain
    moving_tiles: np.ndarray
    staying: np.ndarray | None
    stuck: bool


def _with_neighbours(items: Iterable[Item], each_side: int) -> Iterator[tuple[list[Item], int]]:
    """Each item's neighbourhood, and its own place in that."""
    window: deque[Item] = deque(maxlen=2 * each_side + 1)
    for item in items:
        window.append(item)
        if len(window) > each_side:
            yield list(window), len(window) - 1 - each_side
    for place in range(max(len(window) - each_side, 0), len(window)):
        yield list(window), place


def _evidence(steps: Iterable[Step]) -> Iterator[_Evidence]:
    before: Step | None = None
    for step in steps:
        grain, staying, stuck = NO_GRAIN, None, False
        moving_tiles = step.look.edges.every_tile()
        if before:
            driven_m = (
                step.match.advance_m
                if step.match
                else step.ahead_m or step.look.gps_m - before.look.gps_m
            )
            stuck = step.missed is not None and driven_m > _FAR_STUCK_M
            if step.match:
                grain = moving_grain(before.look.overhead, step.look.overhead, step.match)
            if driven_m > 2 * STILL_M and not step.missed:
                moving_tiles = ~step.look.edges.staying(before.look.edges)
                marks = [each.texture.changing for each in (before, step)]
                even = [evened(mark) for mark in marks]
                staying = np.dstack(
                    [marks[0] * marks[1], even[0] * even[1], (even[0] ** 2 + even[1] ** 2) / 2]
                )
        yield _Evidence(step, grain, moving_tiles, staying, stuck)
        before = step


def _staying(window: list[_Evidence]) -> np.ndarray | None:
    """The overhead's pixels that show the same thing in view after view."""
    layers = [each.staying for each in window if each.staying is not None]
    if not layers:
        return None
    strength, alike, energy = cv2.split(cv2.blur(sum(layers) / len(layers), _PATCH_PX))
    # The fewer the pairs, the likelier they are to agree by chance.
    bar = max(_STAYS_PUT, 0.8 / np.sqrt(len(layers)))
    marks = ((alike > bar * energy) & (strength > _FAINTEST_MARK**2)).astype(np.uint8)
    return cv2.dilate(cv2.morphologyEx(marks, cv2.MORPH_CLOSE, np.ones(_GAP_PX)), np.ones((5, 5)))


def finest_crack(
    edges: Edges, moving_tiles: np.ndarray, grain: Grain, light: float
) -> tuple[float, str]:
    """The narrowest crack that would show, NaN with no evidence, and what limits it most."""
    blur_mm = float(np.fmin(edges.blur_mm(moving_tiles), grain.blur_mm))
    contrast = np.clip(
        max(edges.contrast(moving_tiles) / _USUAL_RANGE, grain.strength / _USUAL_GRAIN), 0.01, 2
    )
    # Fine grain that moves with the road is no noise, and shows through whatever there is.
    noise = edges.noise() if np.isnan(grain.blur_mm) else 0
    dim = light < _DIM
    losses = [
        (blur_mm / _LIMITING_BLUR_MM, COARSE if blur_mm < _SHARP_PX * edges.pixel_mm else BLURRED),
        (noise / _LIMITING_NOISE / min(contrast, 1), DARK if dim else NOISY),
        (_LIMITING_CONTRAST / contrast, DARK if dim else HAZY),
    ]
    loss = float(np.sum([share**3 for share, _ in losses]) ** (1 / 3))
    worst = max(losses, key=lambda pair: np.nan_to_num(pair[0], nan=1))[1]
    return float(np.minimum(COARSEST_RATED_MM * loss, NOTHING_SHOWS_MM)), worst


def _finest_by_look(evidence: Iterable[_Evidence]) -> Iterator[tuple[_Evidence, float, str]]:
    for window, place in _with_neighbours(evidence, 1):
        own, look = window[place], window[place].step.look
        moving_tiles = np.logical_and.reduce(
            [each.moving_tiles for each in window[place : place + 2]]
        )
        yield own, *finest_crack(look.edges, moving_tiles, own.grain, look.light)


def judge(steps: Iterable[Step], overhead: OverheadView) -> Iterator[Verdict]:
    for window, place in _with_neighbours(_finest_by_look(_evidence(steps)), _NEIGHBOURS):
        evidence = [each for each, _, _ in window]
        own, own_mm, limit = window[place]
        look = own.step.look
        known: list[tuple[float, str]] = sorted(
            (mm, why) for _, mm, why in window if np.isfinite(mm)
        )
        finest_mm, why = known[len(known) // 2] if known else (NOTHING_SHOWS_MM, limit)
        if own_mm > _STANDS_OUT * finest_mm:
            finest_mm, why = own_mm, limit
        staying = _staying(evidence[max(place - 1, 0) : place + 3])
        road = look.road if staying is None else look.road & ~overhead.in_view(staying)
        stuck = next((each.step.missed for each in evidence[place : place + 2] if each.stuck), None)
        if stuck:
            road = np.zeros_like(road)
        lost = np.count_nonzero(look.road) - np.count_nonzero(road)
        covered = lost > _MOST_STAYING * max(np.count_nonzero(look.road), look.road.size / 4)
        trusted = own.step.match is not None or not covered
        sightings = [seen for seen in look.sightings if trusted and road[seen.pixels].mean() >= 0.5]
        too_coarse = finest_mm > COARSEST_RATED_MM
        yield Verdict(
            step=own.step,
            road=road,
            reason=stuck or (WET if covered else look.reason),
            spoiled=stuck or (WET if covered else why if too_coarse else None),
            finest_mm=NOTHING_SHOWS_MM if covered else finest_mm,
            sightings=sightings,
        )
