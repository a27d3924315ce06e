"""Reviews that are kept in a survey's own cracks layer, rather than in a record."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree
from shapely import centroid, get_coordinates

from ..errors import InputError
from ..geodesy import on_globe_m
from ..language import tr
from ..records import Crack, Stretch
from ..times import seconds_or_nan
from .decisions import decision_in, reclassified
from .identity import heirs, same_picture
from .photos import first_label

_FOUND_IN_NAME = re.compile(r"_\d{4,}_([a-z]+)_[0-9a-f]{8}\.jpg$")
#: The widths in millimetres, after rounding, for which version 0.1 gave each severity.
_FIRST_SEVERITIES = {"low": (0, 10), "medium": (10, 75), "high": (75, np.inf)}
# Without an id, a clip is the same if it shows the same place this far into it, on the same day.
_NEAR_M, _SAME_MOMENT_S, _SAME_DAY_S = 30, 15, 15 * 3600


# A Shapefile keeps only the day.
_SAME_RUN_S = 86_400


def was_added(row: Crack) -> bool:
    """By an engineer, on a frame or on the map."""
    return row.found_class is None and (not row.video or "_added_" in (row.snapshot or ""))


def with_origin(row: Crack) -> Crack:
    """A row of version 0.1, which has no `found_class`: its snapshot's name and width tell."""
    named = _FOUND_IN_NAME.search(row.snapshot or "")
    if not named or row.found_class:
        return row
    fitting = [
        severity
        for severity, (least, most) in _FIRST_SEVERITIES.items()
        if row.width_mm and least <= row.width_mm <= most
    ]
    severity = row.severity if row.severity in fitting else next(iter(fitting), None)
    return replace(row, found_class=named[1], found_severity=severity)


def as_found(row: Crack) -> Crack:
    """Without its review."""
    found = reclassified(row, row.found_class or row.kind)
    return replace(
        found,
        count=max(1, row.count),
        severity=row.found_severity if row.found_class else row.severity,
        found_class=found.kind,
        status="unreviewed",
        note=None,
    )


def _from_another_video() -> InputError:
    return InputError(
        tr("The cracks output holds reviewed cracks from another video. Choose a new output file.")
    )


def check_clips(earlier: Sequence[Crack], clips: Container[str | None]) -> None:
    if any(row.clip_id and row.clip_id not in clips and decision_in(row) for row in earlier):
        raise _from_another_video()


def _with_clip_ids(earlier: Sequence[Crack], coverage: Sequence[Stretch]) -> list[Crack]:
    """Rows from before clips had ids get that of the clip which shows them."""
    if all(row.clip_id or not row.video for row in earlier):
        return list(earlier)
    tree = KDTree(on_globe_m(get_coordinates(centroid([stretch.line for stretch in coverage]))))
    places = on_globe_m(np.array([(row.lon, row.lat) for row in earlier]))
    rows = []
    for row, near in zip(earlier, tree.query_ball_point(places, _NEAR_M)):
        if row.video and not row.clip_id:
            showing = [
                (apart_s, str(stretch.clip_id))
                for stretch in (coverage[index] for index in near)
                if abs((stretch.video_s or 0) - (row.video_s or 0)) < _SAME_MOMENT_S
                and (apart_s := abs(seconds_or_nan(stretch.time) - seconds_or_nan(row.time)))
                < _SAME_DAY_S
            ]
            row = replace(row, clip_id=min(showing)[1] if showing else row.video)
        rows.append(row)
    return rows


def keep_reviews(
    found: Sequence[Crack], earlier: Sequence[Crack], coverage: Sequence[Stretch]
) -> list[Crack]:
    """A new survey's cracks, with the ids and the reviews of an earlier run into the same layer."""
    earlier = _with_clip_ids(earlier, coverage)
    videos = {stretch.clip_id: stretch.video for stretch in coverage}
    check_clips(earlier, videos)
    earlier = [
        row for row in earlier if row.clip_id in videos or was_added(row) or decision_in(row)
    ]
    twins, cracks = heirs(earlier, found), list(found)
    for index, row in enumerate(earlier):
        decision = decision_in(row)
        if index in twins:
            twin = cracks[twins[index]]
            twin = replace(twin, defect_id=row.defect_id or twin.defect_id)
            if decision and (row.passes or 1) == 1 and (same_picture(row, twin) or was_added(row)):
                twin = replace(twin, lon=row.lon, lat=row.lat)  # it may have been moved by hand
            twin = decision.applied_to(twin) if decision else twin
            # The earlier photo already has the class that was decided.
            relabelled = decision and first_label(twin.snapshot) not in (twin.kind, None)
            cracks[twins[index]] = replace(twin, snapshot=row.snapshot) if relabelled else twin
        elif decision or was_added(row):
            video = videos.get(row.clip_id, row.video)
            cracks.append(replace(row, video=video, passes=None, merged_in=None))
    return cracks


def from_one_survey(cracks: Sequence[Crack], coverage: Sequence[Stretch]) -> bool:
    """Whether any of the cracks is from a drive in the coverage. Ones added by hand do not tell."""
    periods_s: dict[str | None, list[float]] = defaultdict(list)
    for stretch in coverage:
        periods_s[stretch.clip_id or stretch.video].append(seconds_or_nan(stretch.time))
    limits_s = {clip: (min(s) - _SAME_RUN_S, max(s) + _SAME_RUN_S) for clip, s in periods_s.items()}
    found = [crack for crack in cracks if crack.video or crack.clip_id]
    for crack in found:
        if limits := limits_s.get(crack.clip_id or crack.video) or limits_s.get(crack.video):
            time_s = seconds_or_nan(crack.time)
            if not (time_s < limits[0] or time_s > limits[1]):
                return True
    return bool(cracks) and (not found or set(limits_s) == {None})
