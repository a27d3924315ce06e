"""When the video began, on the track's clock."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..language import tr
from ..times import iso
from ..tracks.route import Route
from .motion.road_flow import SeenMotion
from .motion_match import MotionMatch

_ZONE_STEP_S = 900
_WIDEST_ZONE_S = 14.5 * 3600
_CLEAR_FIT = 8.0
_CLEAR_LEAD = 4.0
_SHARP_S = 0.6
UNCONFIRMED_ERROR_S = 5.0


@dataclass(frozen=True)
class Clock:
    """`source` is given, estimated or assumed. `error_s` is the likely error."""

    start_s: float
    source: str
    error_s: float


def overlap(route: Route, start_s: float, duration_s: float) -> float:
    """The share of the video for which the position is known."""
    return float(route.known(start_s + np.linspace(0, duration_s, 2001)).mean())


def mismatch(route: Route, start_s: float, duration_s: float) -> InputError:
    return InputError(
        tr(
            "The video ({video_start} to {video_end}) and the track ({track_start} to {track_end}) "
            "do not overlap, or the track has a gap there. Check that both are from the same "
            "drive. If the camera's clock was wrong, set the video start (VIDEO_START) to the "
            "true time of the first frame.",
            video_start=iso(start_s),
            video_end=iso(start_s + duration_s),
            track_start=iso(route.start_s),
            track_end=iso(route.end_s),
        )
    )


def _favour(start_s: float, hints_s: list[float]) -> float:
    """How much likelier a start is for lying near a hint, or a time zone away from one."""
    apart = np.abs(np.array(hints_s) - start_s)
    off_zone = np.abs((apart + _ZONE_STEP_S / 2) % _ZONE_STEP_S - _ZONE_STEP_S / 2)
    zoned = (off_zone < 60) & (apart < _WIDEST_ZONE_S)
    return 4.0 * (apart < 3).any() + 3.0 * (apart < 300).any() + 2.0 * zoned.any()


def _decided(
    match: MotionMatch, hints_s: list[float], duration_s: float
) -> tuple[Clock | None, float]:
    """The start that the motion singles out, if it does, and the best score anywhere."""
    peaks = match.peaks(duration_s)
    if not peaks:
        return None, 0.0
    ranked = sorted(
        ((score + _favour(s, hints_s), score, s, e) for s, score, e in peaks), reverse=True
    )
    odds, score, start_s, error_s = ranked[0]
    lead = odds - max((other[0] for other in ranked if abs(other[2] - start_s) > 2.5), default=0)
    clear = odds >= _CLEAR_FIT and score >= 0.3 * match.evidence and lead >= _CLEAR_LEAD
    if not clear or error_s > _SHARP_S:
        return None, max(peak[1] for peak in peaks)
    # A camera clock that agrees this closely is likely to be the more exact of the two.
    start_s = next((hint for hint in hints_s if abs(hint - start_s) < 0.15), start_s)
    return Clock(start_s, "estimated", max(error_s, 0.15)), score


def _contradicts(match: MotionMatch, best_score: float, hint_s: float) -> bool:
    """Whether the motion fits well somewhere, and much worse at the hint."""
    shortfall = min(best_score, best_score - match.around(hint_s, 3)[1].max())
    return bool(shortfall > max(2 * _CLEAR_FIT, 0.5 * match.evidence))


def find_clock(
    route: Route, duration_s: float, hints_s: list[float], seen: SeenMotion | None
) -> Clock:
    """By the motion if it can decide, else by a hint that falls inside the track."""
    match = MotionMatch(seen, route) if seen else None
    clock, best_score = _decided(match, hints_s, duration_s) if match else (None, 0.0)
    if clock:
        if hints_s and min(abs(hint - clock.start_s) for hint in hints_s) > _WIDEST_ZONE_S:
            raise InputError(
                tr(
                    "The video is dated {dated}, but the track is from another day, so they do "
                    "not overlap. Choose that day's track. If the camera's date was wrong, set "
                    "the video start (VIDEO_START) to {start}, where the motion fits this track.",
                    dated=iso(hints_s[0]),
                    start=iso(clock.start_s),
                )
            )
        return clock
    inside = [hint for hint in hints_s if overlap(route, hint, duration_s) >= 0.5]
    for hint_s in inside:
        if not (match and _contradicts(match, best_score, hint_s)):
            return Clock(hint_s, "assumed", UNCONFIRMED_ERROR_S)
    if hints_s and not inside:
        raise mismatch(route, hints_s[0], duration_s)
    raise InputError(
        tr(
            "The video's own date is missing or does not fit the track, and its motion does not "
            "show where in the track it begins. Check that both are from the same drive, then set "
            "the video start (VIDEO_START) to the time of the first frame. The track runs from "
            "{start} to {end}.",
            start=iso(route.start_s),
            end=iso(route.end_s),
        )
    )
