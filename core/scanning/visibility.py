"""Where a crack would have shown, and how narrow a one. Finding nothing counts only there."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..detection.network_outputs import PAVING, SURFACES
from .grain import NO_GRAIN, Grain, moving_grain
from .matching import LEAST_OVERLAP, STILL_M
from .odometry import Step
from .overhead import PIXEL_M, OverheadView
from .reasons import (
    BLURRED,
    COARSE,
    COARSEST_RATED_MM,
    DARK,
    FINEST_FOUND_MM,
    FROZEN,
    HAZY,
    NOISY,
    NOTHING_SHOWS_MM,
    WET,
)
from .sharpness import Edges
from .sightings import Sighting
from .smudges import Smudges
from .staying import Likeness, likeness, staying_put

# Each of these alone costs the detector about a tenth of the real cracking that it finds: a blur on
# the road, noise and compression in grey levels, and this share of the usual contrast.
_LIMITING_BLUR_MM, _LIMITING_NOISE, _LIMITING_LOSS, _LIMITING_CONTRAST = 8.5, 11.0, 10.0, 0.42
# Compression wipes out other cracks in each frame, so it costs more where a spot is seen once.
_LIMITING_LOSS_SEEN_ONCE = 5.0
# In grey levels: the range of a usual frame, and the strength of usual grain.
_USUAL_RANGE, _USUAL_GRAIN = 110, 0.8
# A blur within this many pixels is the camera's own size, not its focus.
_SHARP_PX = 0.7
_DIM = 60
_NEIGHBOURS = 2
# One view is judged with its neighbours, unless it is this much worse.
_STANDS_OUT = 1.25
# A view is spoiled if this share of its road stays put, or is smudged.
_MOST_LOST = 0.28
# A wiper clears the glass for a view or two.
_WET_VIEWS_EACH_SIDE, _FEWEST_WET_VIEWS = 6, 3
_FAR_STUCK_M = 10
# In grey levels. Sharp asphalt has about half this detail, and blurred asphalt a tenth.
_ROUGH = 3.0
Item = TypeVar("Item")


@dataclass
class Verdict:
    """`road` is the part of the view that is road, and not the glass or a vehicle that keeps pace.

    `sharp` is that less any smudge. `spoiled` is why the view cannot be rated at all, and `reason`
    why the rest of it is no road.
    """

    step: Step
    road: np.ndarray
    sharp: np.ndarray
    reason: str
    spoiled: str | None
    finest_mm: float
    sightings: list[Sighting]

    @cached_property
    def shows_surface(self) -> bool:
        """A blur passes for paving, so a spoiled view tells only if its road is plainly rough."""
        if self.spoiled in (None, WET, FROZEN):
            return self.spoiled is None
        return _is_rough(self.step)


def _is_rough(step: Step) -> bool:
    detail = np.abs(step.texture.changing[step.texture.overhead.road > 0])
    return bool(len(detail) and np.median(detail) > _ROUGH)


def _is_paving(step: Step) -> bool:
    odds = step.look.surface_odds
    return odds is not None and SURFACES[int(np.argmax(odds))] == PAVING and _is_rough(step)


@dataclass
class _Evidence:
    """From a look and the one before."""

    step: Step
    grain: Grain
    moving_tiles: np.ndarray
    likeness: Likeness | None
    stuck: bool
    seen_once: bool
    finest_mm: float = np.nan
    limit: str = BLURRED


def _with_neighbours(items: Iterable[Item], each_side: int) -> Iterator[tuple[list[Item], int]]:
    """Each item's neighbourhood, and its own place in that."""
    window: deque[Item] = deque(maxlen=2 * each_side + 1)
    for item in items:
        window.append(item)
        if len(window) > each_side:
            yield list(window), len(window) - 1 - each_side
    for place in range(max(len(window) - each_side, 0), len(window)):
        yield list(window), place


def _evidence(steps: Iterable[Step], overhead: OverheadView) -> Iterator[_Evidence]:
    farthest_shared_m = (1 - LEAST_OVERLAP) * overhead.size[1] * PIXEL_M
    before: Step | None = None
    for step in steps:
        grain, staying, stuck, seen_once = NO_GRAIN, None, False, False
        moving_tiles = step.look.edges.tiles.every
        if before:
            driven_m = (
                step.match.advance_m
                if step.match
                else step.ahead_m or step.look.gps_m - before.look.gps_m
            )
            stuck = step.missed in (FROZEN, WET) and driven_m > _FAR_STUCK_M
            seen_once = driven_m > farthest_shared_m
            if step.match:
                grain = moving_grain(before.look.overhead, step.look.overhead, step.match)
            if driven_m > 2 * STILL_M and step.missed in (None, WET):
                moving_tiles = ~step.look.edges.staying(before.look.edges)
                staying = likeness(before.texture, step.texture, step.match)
        yield _Evidence(step, grain, moving_tiles, staying, stuck, seen_once)
        before = step


def finest_crack(
    edges: Edges, moving_tiles: np.ndarray, grain: Grain, light: float, seen_once: bool = False
) -> tuple[float, str]:
    """The narrowest crack that would show, NaN with no evidence, and what limits it most."""
    blur_mm = float(np.fmin(edges.blur_mm(moving_tiles), grain.blur_mm))
    contrast = np.clip(
        max(edges.contrast(moving_tiles) / _USUAL_RANGE, grain.strength / _USUAL_GRAIN), 0.01, 2
    )
    # Fine grain that moves with the road is no noise, and shows through whatever there is.
    noise, lost = np.divide((edges.noise(), edges.lost), min(contrast, 1)) * np.isnan(grain.blur_mm)
    dim = light < _DIM
    losses = [
        (
            blur_mm / _LIMITING_BLUR_MM,
            COARSE if blur_mm < _SHARP_PX * edges.tiles.pixel_mm else BLURRED,
        ),
        (noise / _LIMITING_NOISE, DARK if dim else NOISY),
        (lost / (_LIMITING_LOSS_SEEN_ONCE if seen_once else _LIMITING_LOSS), COARSE),
        (_LIMITING_CONTRAST / contrast, DARK if dim else HAZY),
    ]
    loss = float(np.sum([share**3 for share, _ in losses]) ** (1 / 3))
    worst = max(losses, key=lambda pair: np.nan_to_num(pair[0], nan=1))[1]
    hidden_mm = loss * np.sqrt(COARSEST_RATED_MM**2 - FINEST_FOUND_MM**2)
    return float(np.minimum(np.hypot(FINEST_FOUND_MM, hidden_mm), NOTHING_SHOWS_MM)), worst


def _with_finest(evidence: Iterable[_Evidence]) -> Iterator[_Evidence]:
    for window, place in _with_neighbours(evidence, 1):
        own, look = window[place], window[place].step.look
        moving_tiles = np.logical_and.reduce(
            [each.moving_tiles for each in window[place : place + 2]]
        )
        own.finest_mm, own.limit = finest_crack(
            look.edges, moving_tiles, own.grain, look.light, own.seen_once
        )
        yield own


def _finest_among(window: list[_Evidence], own: _Evidence) -> tuple[float, str]:
    known: list[tuple[float, str]] = sorted(
        (each.finest_mm, each.limit) for each in window if np.isfinite(each.finest_mm)
    )
    usual_mm, limit = known[len(known) // 2] if known else (NOTHING_SHOWS_MM, own.limit)
    return (
        (own.finest_mm, own.limit) if own.finest_mm > _STANDS_OUT * usual_mm else (usual_mm, limit)
    )


def _by_view(evidence: Iterable[_Evidence], overhead: OverheadView) -> Iterator[Verdict]:
    smudges = Smudges()

    def noted(each: _Evidence) -> _Evidence:
        smudges.add(each.step.look, each.moving_tiles)
        return each

    for window, place in _with_neighbours(map(noted, evidence), _NEIGHBOURS):
        step, look = window[place].step, window[place].step.look
        # Paving repeats, so it seems to stay put. It gets no rating anyway.
        paved = any(_is_paving(each.step) for each in window)
        pairs = [each.likeness for each in window if each.likeness and not paved]
        staying = staying_put(pairs, look.light)
        road = look.road if staying is None else look.road & ~overhead.in_view(staying)
        lost = np.count_nonzero(look.road) - np.count_nonzero(road)
        most_lost = _MOST_LOST * max(float(look.road.sum()), look.road.size / 4)
        finest_mm, limit = _finest_among(window, window[place])
        smudged = smudges.on(look) & road
        if np.count_nonzero(smudged) > most_lost:
            finest_mm, limit = NOTHING_SHOWS_MM, BLURRED
        # A crack can run on under a lengthwise mark on the glass, and one view cannot tell.
        may_hide_a_defect = window[place].seen_once and any(
            road[seen.pixels].mean() < 0.5 <= look.road[seen.pixels].mean()
            for seen in look.sightings
            if seen.kind == "longitudinal"
        )
        verdict = Verdict(
            step=step,
            road=road,
            sharp=road & ~smudged,
            reason=look.reason,
            spoiled=limit if finest_mm > COARSEST_RATED_MM else None,
            finest_mm=finest_mm,
            sightings=[seen for seen in look.sightings if road[seen.pixels].mean() >= 0.5],
        )
        if stuck := next(
            (each.step.missed for each in window[place : place + 2] if each.stuck), None
        ):
            verdict = replace(
                _covered(verdict, stuck),
                road=np.zeros_like(road),
                sharp=np.zeros_like(road),
                sightings=[],
            )
        elif lost > most_lost or may_hide_a_defect:
            verdict = _covered(verdict, WET)
        yield verdict


def _covered(verdict: Verdict, reason: str) -> Verdict:
    """What was found there stands only if the road is known to show through."""
    sightings = verdict.sightings if verdict.step.match else []
    return replace(
        verdict, reason=reason, spoiled=reason, finest_mm=NOTHING_SHOWS_MM, sightings=sightings
    )


def judge(steps: Iterable[Step], overhead: OverheadView) -> Iterator[Verdict]:
    """Water and dirt do not come and go in a moment, so they spoil the views around them too."""
    verdicts = _by_view(_with_finest(_evidence(steps, overhead)), overhead)
    for window, place in _with_neighbours(verdicts, _WET_VIEWS_EACH_SIDE):
        wet = sum(each.spoiled == WET for each in window) >= _FEWEST_WET_VIEWS
        yield _covered(window[place], WET) if wet and not window[place].spoiled else window[place]
