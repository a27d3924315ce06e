"""The track that a run of photographs makes."""

from __future__ import annotations

import numpy as np

from ..errors import InputError
from ..geodesy import LocalPlane
from ..language import tr
from ..video.photo_runs import PACE_M_S, Run, steps_m
from .fixes import Fixes

# A phone's GPS gives a place each second, so photographs within this time may share one.
_STALE_FOR_S = 1.2
# A compass in a car is often tens of degrees out, so only a clear reversal counts.
_CLEARLY_BACKWARDS = -0.7


def _compass(heading_deg: np.ndarray) -> np.ndarray:
    return np.column_stack([np.sin(np.radians(heading_deg)), np.cos(np.radians(heading_deg))])


def faces_backwards(run: Run) -> bool:
    headings_deg = np.array([photo.heading_deg for photo in run[:-1]], float)
    # A camera without a compass may write the same heading in every photograph, often zero.
    if len(run) < 2 or np.isnan(headings_deg).any() or not headings_deg.any():
        return False
    steps = steps_m(run)
    return bool(
        (_compass(headings_deg) * steps).sum() < _CLEARLY_BACKWARDS * np.hypot(*steps.T).sum()
    )


def photo_fixes(run: Run) -> Fixes:
    """At the photographs' `video_s` after the first one's time, and a step beyond each end."""
    lonlat = np.array([photo.lonlat for photo in run])
    plane, time_s = LocalPlane(lonlat), np.array([photo.video_s for photo in run])
    xy = plane.to_metres(lonlat)
    if len(run) > 1:
        end_steps, end_intervals_s = np.diff(xy, axis=0)[[0, -1]], np.diff(time_s)[[0, -1]]
    elif run[0].heading_deg is not None:
        end_steps, end_intervals_s = PACE_M_S * _compass(np.full(2, run[0].heading_deg)), np.ones(2)
    else:
        raise InputError(
            tr(
                "It has no heading, and no photograph near it shows the way of the road. Take "
                "photographs in a row along the road, or switch on the camera's compass."
            )
        )
    is_stale = np.append(False, ~np.diff(xy, axis=0).any(axis=1) & (np.diff(time_s) < _STALE_FOR_S))
    beyond_s = time_s[[0, -1]] + (-1, 1) * end_intervals_s
    time_s = np.concatenate([beyond_s[:1], time_s[~is_stale], beyond_s[1:]])
    xy = np.vstack([xy[0] - end_steps[0], xy[~is_stale], xy[-1] + end_steps[1]])
    return Fixes(time_s=photo_start_s(run) + time_s, lonlat=plane.to_lonlat(xy))


def photo_start_s(run: Run) -> float:
    return run[0].taken_s or 0.0


def taken_s(run: Run, video_s: float) -> float | None:
    """The real time of a moment in the run, if the photographs have one."""
    if run[0].taken_s is None:
        return None
    return float(np.interp(video_s, *np.array([(p.video_s, p.taken_s) for p in run]).T))
