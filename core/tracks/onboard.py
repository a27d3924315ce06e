"""The GPS that comes with a recording: inside its files, beside them, or on its card."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..errors import InputError, not_real_time
from ..files import Identity, identity
from ..tables import decode
from ..video.cards import without_channel
from ..video.clip import Clip
from ..video.recording import Recording
from .card_log import CARD_LOG_NAMES, points_by_clip
from .embedded import Embedded, read_embedded
from .fixes import Fixes, NoTrack, Point, collect, joined, no_gps_in_video
from .photo_track import photo_fixes, photo_start_s
from .reading import TRACK_SUFFIXES, plain_errors, read_track

# A log whose length is within this of its clip's began and ended with it.
_SAME_LENGTH_S = 3
# A card keeps its clips as deep as Normal/Front.
_LEVELS_TO_CARD = 3


@dataclass(frozen=True)
class OnboardGps:
    """`start_s` is when the recording began by this GPS: `exact`, or else only a good guess."""

    fixes: Fixes
    start_s: float | None
    exact: bool


@lru_cache(maxsize=2048)
def _embedded(video: Identity) -> Embedded | None:
    path = Path(video[0])
    try:
        with plain_errors(path):
            return read_embedded(path)
    except NoTrack:
        return None


@lru_cache(maxsize=2048)
def _beside(track: Identity) -> Fixes | None:
    try:
        return read_track(Path(track[0]))
    except NoTrack:
        return None


@lru_cache(maxsize=4)
def _card_log(log: Identity) -> dict[str, list[Point]]:
    return points_by_clip(decode(Path(log[0]).read_bytes()))


def _namesakes(video: Path) -> Iterator[Path]:
    """BlackVue's x_N.gps serves both x_NF.mp4 and x_NR.mp4."""
    for stem in dict.fromkeys((video.stem, video.name, without_channel(video))):
        for suffix in filter(None, TRACK_SUFFIXES):
            spellings = (video.with_name(stem + ending) for ending in (suffix, suffix.upper()))
            if found := next(filter(Path.is_file, spellings), None):
                yield found


def _card_logs(video: Path) -> list[Path]:
    folders = list(video.absolute().parents)[:_LEVELS_TO_CARD]
    return sorted(log for folder in folders for log in folder.glob(CARD_LOG_NAMES))


def _videos(clip: Clip) -> list[Path]:
    return [clip.path, clip.front] if clip.front else [clip.path]


def files_beside(recording: Recording) -> list[Path]:
    """Those, other than its clips, that its GPS may come from."""
    found = [path for clip in recording.clips for v in _videos(clip) for path in _namesakes(v)]
    return found + _card_logs(recording.clips[0].path)


def _logged_with(fixes: Fixes, clip: Clip) -> OnboardGps:
    as_long = abs(np.ptp(fixes.time_s) + 1 - clip.duration_s) <= _SAME_LENGTH_S
    start_s = float(fixes.time_s.min()) if as_long else None
    return OnboardGps(fixes=fixes, start_s=start_s, exact=False)


def _filmed_with(gps: Embedded, clip: Clip) -> OnboardGps:
    video_s, gps_s = gps.marks.T
    ticks = gps.marks[np.diff(gps_s, prepend=np.nan) != 0]
    if len(ticks) > 4:
        video_step_s, gps_step_s = np.median(np.diff(ticks, axis=0), axis=0)
        if not 0.8 * video_step_s < gps_step_s < 1.25 * video_step_s:
            raise not_real_time()
    if not len(video_s):
        return _logged_with(gps.fixes, clip)
    # The median, because GPS time can be seconds out just after a cold start.
    return OnboardGps(fixes=gps.fixes, start_s=float(np.median(gps_s - video_s)), exact=gps.exact)


def _of_clip(clip: Clip, card_logs: list[Path]) -> OnboardGps | None:
    for video in _videos(clip):
        if embedded := _embedded(identity(video)):
            return _filmed_with(embedded, clip)
    for video in _videos(clip):
        for track in _namesakes(video):
            if fixes := _beside(identity(track)):
                return _logged_with(fixes, clip)
        for log in card_logs:
            if points := _card_log(identity(log)).get(video.stem):
                return _logged_with(collect(points), clip)
    return None


def onboard_gps(recording: Recording) -> OnboardGps:
    if run := recording.clips[0].photos:
        return OnboardGps(fixes=photo_fixes(run), start_s=photo_start_s(run), exact=True)
    card_logs = _card_logs(recording.clips[0].path)
    found = [
        (gps, offset_s)
        for clip, offset_s in zip(recording.clips, recording.offsets_s)
        if (gps := _of_clip(clip, card_logs))
    ]
    if not found:
        raise no_gps_in_video()
    starts_s = [gps.start_s - offset_s for gps, offset_s in found if gps.start_s is not None]
    return OnboardGps(
        fixes=joined([gps.fixes for gps, _ in found]).precise(),
        start_s=float(np.median(starts_s)) if starts_s else None,
        exact=all(gps.exact for gps, _ in found),
    )


def onboard_start_s(recording: Recording) -> float | None:
    """For a hint beside another track, so a fault in this GPS is no reason to stop."""
    try:
        return onboard_gps(recording).start_s
    except InputError as error:
        if error.args == not_real_time().args:
            raise
        return None
