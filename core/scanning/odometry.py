"""Which looks show new road, and how each lies to the one before.

The GPS drifts while a car stands, and cannot tell reversing from driving. The pictures can.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..tracks.route import Route
from .looking import Look
from .matching import STILL_M, Match, Matcher, Texture
from .reasons import FROZEN, REVERSING, WET

# Under a still picture, the GPS of a standing car goes no faster and no farther than this.
_DRIFT_M_S, _DRIFT_M = 2.5, 20.0
_FASTEST_REVERSE_M_S = 7.0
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
        #: The last step that was given out, and the last that moved at all.
        self._held: Step | None = None
        self._moved: Step | None = None
        #: The last look since then that stood still, and how far the car is past the one held.
        self._still: Look | None = None
        self._past_m = 0.0
        self._forward = np.zeros(2)

    def _chord(self, start: Look, end: Look) -> np.ndarray:
        return np.diff(self._route.xy(np.array([start.gps_m, end.gps_m])), axis=0)[0]

    def _match(self, earlier: Step, later: Step, since: Look, expected_m: float) -> Match | None:
        headings = self._route.heading(np.array([since.gps_m, later.look.gps_m]))
        turn = float(headings[1] - headings[0])
        # The GPS's heading swings round while the car stands, and at both ends of reversing.
        steady = (
            since is earlier.look
            and earlier is self._held
            and self._held is self._moved
            and abs(turn) < 1
        )
        return self._matcher.match(
            earlier.texture, later.texture, expected_m, turn if steady else 0
        )

    def _stood(self, start: Look, still: Look) -> bool:
        drift_m = float(np.hypot(*self._chord(start, still)))
        return drift_m <= min(_DRIFT_M, _DRIFT_M_S * (still.time_s - start.time_s))

    def _stuck(self, start: Look, still: Look) -> str:
        return (
            FROZEN if still.edges.staying(start.edges, lines=True).mean() > _FROZEN_SHARE else WET
        )

    def _follow(self, step: Step, held: Step, moved: Step) -> Step | None:
        look, still = step.look, self._still
        since = still or moved.look
        driven_m, chord = look.gps_m - since.gps_m, self._chord(since, look)
        speed = driven_m / max(look.time_s - since.time_s, 1e-3)
        backward = speed < _SLOW_M_S and chord @ self._forward < -max(
            _PLAIN_MOVE_M, np.hypot(*chord) / 2
        )
        gps_step_m = -float(np.hypot(*chord)) if backward else driven_m
        match = self._match(moved, step, since, gps_step_m)
        if match and match.still:
            self._still = look
            return None
        if match and match.advance_m < 0 and speed > _FASTEST_REVERSE_M_S:
            match = None
        step_m = match.advance_m if match else gps_step_m
        self._moved, self._still, self._past_m = step, None, self._past_m + step_m
        if step_m > 0 and not (still or moved is not held) and np.hypot(*chord) > _PLAIN_MOVE_M:
            self._forward = chord / np.hypot(*chord)
        if still and not match and not self._stood(moved.look, still):
            step.missed = self._stuck(moved.look, still)
        elif moved is not held or step_m < 0:
            return self._after_reversing(step, held, step_m, speed)
        elif match:
            step.match = match
        elif still:
            step.ahead_m = max(step_m, STILL_M)
        return step

    def _after_reversing(self, step: Step, held: Step, step_m: float, speed: float) -> Step | None:
        """Nothing is new until the car is past where it was, or has gone another way."""
        away_m = float(np.hypot(*self._chord(held.look, step.look)))
        elsewhere = step_m > 0 and away_m > abs(self._past_m) + _ANOTHER_WAY_M
        if elsewhere or speed > _FASTEST_REVERSE_M_S > 0 > self._past_m:
            step.missed, self._forward = REVERSING, np.zeros(2)
        elif self._past_m <= STILL_M:
            return None
        elif (
            match := self._match(held, step, held.look, self._past_m)
        ) and match.advance_m > STILL_M:
            step.match = match
        else:
            step.ahead_m = self._past_m
        return step

    def steps(self, looks: Iterable[Look]) -> Iterator[Step]:
        for look in looks:
            step = Step(look, Texture(look.overhead))
            if not (self._held and self._moved) or self._follow(step, self._held, self._moved):
                self._held, self._moved, self._past_m = step, step, 0.0
                yield step
        if self._moved and self._still and not self._stood(self._moved.look, self._still):
            last = self._still
            yield Step(last, Texture(last.overhead), missed=self._stuck(self._moved.look, last))
