"""Which looks show new road, and how each lies to the one before.

The GPS drifts while a car stands, and cannot tell reversing from driving. The pictures can.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..tracks.route import Route
from .looking import Look
from .matching import STILL_M, SURELY_STILL, Match, Matcher, Texture
from .reasons import FROZEN, REVERSING, WET

# Under a still picture, the GPS of a standing car goes no faster and no farther than this.
_DRIFT_M_S, _DRIFT_M = 2.5, 20.0
# Faster than this is neither drift nor reversing, so a match shows this share of the GPS's step.
_SURELY_DRIVING_M_S, _LEAST_SHARE = 7.0, 0.4
# Where the pictures do not match, a slow move that goes this far the wrong way is reversing.
_SLOW_M_S, _PLAIN_MOVE_M = 4.0, 1.0
# A car that drives on from reversing, and is this much off its old way, is on another road.
_ANOTHER_WAY_M = 8.0
# A frozen picture is the same nearly all over. If only the road stays, it is the glass that shows.
_FROZEN_SHARE = 0.9


@dataclass
class Step:
    """From the look before: by `match`, or `ahead_m` straight on, or else as the GPS went.

    `missed` is why looks between the two showed no road that the car did pass.
    """

    look: Look
    texture: Texture
    match: Match | None = None
    ahead_m: float | None = None
    missed: str | None = None


class Odometer:
    def __init__(self, matcher: Matcher, route: Route) -> None:
        self._matcher, self._route = matcher, route
        #: The last look that showed no move, until one does.
        self._still: Look | None = None
        #: How far the car is past the last step that was given out. Behind it, this is negative.
        self._past_m = 0.0
        self._forward = np.zeros(2)
        self._last_match: Match | None = None

    def steps(self, looks: Iterable[Look]) -> Iterator[Step]:
        # The last step that was given out, and the last on which the car moved either way.
        given = moved = None
        for look in looks:
            step = Step(look, Texture(look.overhead))
            if given and moved:
                if (step_m := self._measure(step, moved, moved is given)) is None:
                    continue
                reversed_since = moved is not given or step_m < 0
                moved, self._past_m = step, self._past_m + step_m
                if reversed_since and not self._is_new_road(step, given, step_m):
                    continue
            given, moved, self._past_m = step, step, 0.0
            yield step
        if moved and self._still and (missed := self._stuck(moved.look, self._still)):
            yield Step(self._still, Texture(self._still.overhead), missed=missed)

    def _chord(self, start: Look, end: Look) -> np.ndarray:
        return np.diff(self._route.xy(np.array([start.gps_m, end.gps_m])), axis=0)[0]

    def _match(
        self, earlier: Step, later: Step, expected_m: float, turn: float = 0
    ) -> Match | None:
        match = self._matcher.match(
            earlier.texture, later.texture, expected_m, turn, self._last_match
        )
        self._last_match = match if match and not match.still else self._last_match
        return match

    def _stuck(self, start: Look, still: Look) -> str | None:
        """Why the picture stayed the same, unless the car did stand."""
        drift_m = float(np.hypot(*self._chord(start, still)))
        if drift_m <= min(_DRIFT_M, _DRIFT_M_S * (still.time_s - start.time_s)):
            return None
        return (
            FROZEN if still.edges.staying(start.edges, lines=True).mean() > _FROZEN_SHARE else WET
        )

    def _measure(self, step: Step, moved: Step, driving_on: bool) -> float | None:
        """Fills in how the step follows `moved`, and returns its length. None if it is no move."""
        look, still = step.look, self._still
        since = still or moved.look
        driven_m, chord = look.gps_m - since.gps_m, self._chord(since, look)
        chord_m, speed = float(np.hypot(*chord)), driven_m / max(look.time_s - since.time_s, 1e-3)
        backward = speed < _SLOW_M_S and chord @ self._forward < -max(_PLAIN_MOVE_M, chord_m / 2)
        gps_step_m = -chord_m if backward else driven_m
        # The GPS's heading swings round at a crawl, and at both ends of reversing.
        steady = driving_on and not still and speed > _DRIFT_M_S
        turn = float(np.diff(self._route.heading(np.array([since.gps_m, look.gps_m])))[0])
        match = self._match(moved, step, gps_step_m, turn if steady else 0)
        if (
            match
            and match.still
            and speed > _SURELY_DRIVING_M_S
            and match.correlation < SURELY_STILL
        ):
            match = None  # smooth road, or road behind wet glass, which is for visibility to judge
        stands = match.still if match else driven_m < STILL_M
        self._still = look if stands else None
        if self._still:
            return None
        if match and (speed <= _SURELY_DRIVING_M_S or match.advance_m > _LEAST_SHARE * driven_m):
            step.match = match
        elif still and (missed := self._stuck(moved.look, still)):
            step.missed = missed
        elif not steady and chord_m < self._matcher.depth_m:
            step.ahead_m = max(chord_m, STILL_M)
        step_m = step.match.advance_m if step.match else gps_step_m
        if step_m > 0 and driving_on and not still and chord_m > _PLAIN_MOVE_M:
            self._forward = chord / chord_m
        return step_m

    def _is_new_road(self, step: Step, given: Step, step_m: float) -> bool:
        """After reversing, nothing is new until the car is past where it was, or is going another
        way. The step then follows the last one given.
        """
        step.match = step.ahead_m = None
        away_m = float(np.hypot(*self._chord(given.look, step.look)))
        if step.missed or (step_m > 0 and away_m > abs(self._past_m) + _ANOTHER_WAY_M):
            step.missed = REVERSING
        elif self._past_m <= STILL_M:
            return False
        elif (match := self._match(given, step, self._past_m)) and match.advance_m > STILL_M:
            step.match = match
        else:
            step.missed = REVERSING
        self._forward = np.zeros(2) if step.missed else self._forward
        return True
