"""When the video began, on the track's clock."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..language import tr
from ..times import iso
from ..tracks.route import LONGEST_GAP_S, Route
from .motion.road_flow import SeenMotion
from .motion_match import SAME_PEAK_S, MotionMatch, Peak

_ZONE_STEP_S = 900
_WIDEST_ZONE_S = 14.5 * 3600
# Log odds in favour of a start for each of these that it is, from the date in the file.
_ON_THE_DOT_S, _ON_THE_DOT_ODDS = 3, 4.0
_DRIFTED_S, _DRIFTED_ODDS = 300, 3.0
_OFF_A_ZONE_S, _OFF_A_ZONE_ODDS = 60, 2.0
# A start is clear if its log odds are this high, and this far ahead of any other's.
_CLEAR_FIT = 8.0
_CLEAR_LEAD = 4.0
# Chance peaks grow with the drive, so a score must also reach this much for each observation.
_LEAST_SCORE_EACH = 0.3
# A date in the file is wrong if the motion fits better elsewhere by this much for each.
_CONTRADICTION_EACH = 0.5
_SHARP_S = 0.6
#: The least error that the motion can vouch for.
_FINEST_S = 0.15
# A date in the file is tried only if the track then covers this share of the video.
_LEAST_OVERLAP = 0.5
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


def _too_sparse(route: Route) -> InputError | None:
    if route.fix_interval_s <= LONGEST_GAP_S:
        return None
    return InputError(
        tr(
            "The track has a GPS fix only every {interval:.0f} s, too seldom to tell where the car "
            "was. It needs one at least every {limit} s. Export the full track, or set the logger "
            "to once a second and drive again.",
            interval=np.ceil(route.fix_interval_s - 0.05),
            limit=LONGEST_GAP_S,
        )
    )


def mismatch(route: Route, start_s: float, duration_s: float) -> InputError:
    return _too_sparse(route) or InputError(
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
    zoned = (off_zone < _OFF_A_ZONE_S) & (apart < _WIDEST_ZONE_S)
    return (
        _ON_THE_DOT_ODDS * (apart < _ON_THE_DOT_S).any()
        + _DRIFTED_ODDS * (apart < _DRIFTED_S).any()
        + _OFF_A_ZONE_ODDS * zoned.any()
    )


def _decided(
    match: MotionMatch, hints_s: list[float], duration_s: float
) -> tuple[Clock | None, float]:
    """The start that the motion singles out, if it does, and the best score anywhere."""
    peaks = match.peaks(duration_s)
    if not peaks:
        return None, 0.0

    def odds(peak: Peak) -> float:
        return peak.score + _favour(peak.start_s, hints_s)

    best = max(peaks, key=odds)
    rivals = [peak for peak in peaks if abs(peak.start_s - best.start_s) > SAME_PEAK_S]
    lead = odds(best) - max(map(odds, rivals), default=0)
    fits = odds(best) >= _CLEAR_FIT and best.score >= _LEAST_SCORE_EACH * match.evidence
    if not fits or lead < _CLEAR_LEAD or best.error_s > _SHARP_S:
        return None, max(peak.score for peak in peaks)
    # A camera clock that agrees this closely is likely to be the more exact of the two.
    start_s = next((hint for hint in hints_s if abs(hint - best.start_s) < _FINEST_S), best.start_s)
    return Clock(
        start_s=start_s, source="estimated", error_s=max(best.error_s, _FINEST_S)
    ), best.score


def _contradicts(match: MotionMatch, best_score: float, hint_s: float) -> bool:
    """Whether the motion fits well somewhere, and much worse at the hint."""
    shortfall = min(best_score, best_score - match.score_near(hint_s, _ON_THE_DOT_S))
    return bool(shortfall > max(2 * _CLEAR_FIT, _CONTRADICTION_EACH * match.evidence))


def find_clock(
    route: Route, duration_s: float, hints_s: list[float], seen: SeenMotion | None
) -> Clock:
    """By the motion if it can decide, else by a hint that falls inside the track."""
    match = MotionMatch(seen, route) if seen else None
    clock, best_score = _decided(match, hints_s, duration_s) if match else (None, 0.0)
    # The best fit in a long track may still be another drive's, alike in its speeds or its turns.
    if clock and match and not match.contradicted(clock.start_s):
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
    inside = [hint for hint in hints_s if overlap(route, hint, duration_s) >= _LEAST_OVERLAP]
    for hint_s in inside:
        if not (match and _contradicts(match, best_score, hint_s)):
            return Clock(start_s=hint_s, source="assumed", error_s=UNCONFIRMED_ERROR_S)
    if hints_s and not inside:
        raise mismatch(route, hints_s[0], duration_s)
    raise _too_sparse(route) or InputError(
        tr(
            "The video's own date is missing or does not fit the track, and its motion does not "
            "show where in the track it begins. Check that both are from the same drive, then set "
            "the video start (VIDEO_START) to the time of the first frame. The track runs from "
            "{start} to {end}.",
            start=iso(route.start_s),
            end=iso(route.end_s),
        )
    )
