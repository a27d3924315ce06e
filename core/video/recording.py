"""A recording: one clip, or the chapters or dashcam clips that a camera cut it into."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .clip import Clip, open_clip
from .stamps import named_time_s, start_hints_s, tagged_time_s

_GOPRO_NAME = re.compile(r"(.*)G(?:OPR|[XHSP](\d\d))(\d{4})", re.IGNORECASE)
_SLACK_BETWEEN_CLIPS_S = 3


def _chapter(path: Path) -> tuple[str, int] | None:
    """A GoPro file's recording and its place in it, from 1."""
    match = _GOPRO_NAME.fullmatch(path.stem)
    if not match:
        return None
    after_gopr = path.stem[-8:-6].upper() == "GP"
    return match[1] + match[3], int(match[2] or 1) + after_gopr


@dataclass(frozen=True)
class Recording:
    """`offsets_s` are the times at which the clips begin, counted from the first."""

    clips: tuple[Clip, ...]
    offsets_s: tuple[float, ...] = (0.0,)

    @property
    def duration_s(self) -> float:
        return self.offsets_s[-1] + self.clips[-1].duration_s

    def locate(self, time_s: float) -> tuple[Clip, float]:
        """The clip that holds a moment, and the moment's time in it."""
        index = max(0, sum(offset <= time_s + 1e-6 for offset in self.offsets_s) - 1)
        return self.clips[index], time_s - self.offsets_s[index]

    @property
    def begins_midway(self) -> bool:
        """A later GoPro chapter may carry the first chapter's date."""
        chapter = _chapter(self.clips[0].path)
        return chapter is not None and chapter[1] > 1

    def start_hints_s(self) -> list[float]:
        return start_hints_s(self.clips[0])


def _family(path: Path) -> tuple[str, int]:
    return _chapter(path) or (re.sub(r"\d", "#", path.name), 0)


def _stamp_s(clip: Clip) -> float | None:
    return named_time_s(clip) or tagged_time_s(clip)


def _follows(before: Clip, after: Clip) -> bool:
    if before.size != after.size:
        return False
    if _chapter(before.path):
        return _family(after.path)[1] == _family(before.path)[1] + 1
    first, second = _stamp_s(before), _stamp_s(after)
    if first is None or second is None or second <= first:
        return False
    return abs(second - first - before.duration_s) <= _SLACK_BETWEEN_CLIPS_S


def _joined(clips: list[Clip]) -> Recording:
    offsets = [0.0]
    for before, clip in zip(clips, clips[1:]):
        seamless = offsets[-1] + before.duration_s
        stamped = (_stamp_s(clip) or 0) - (_stamp_s(clips[0]) or 0)
        # Stamps are whole seconds, so they overrule the durations only past that error.
        trust_stamp = not _chapter(clip.path) and abs(stamped - seamless) >= 0.99
        offsets.append(stamped if trust_stamp else seamless)
    return Recording(tuple(clips), tuple(offsets))


def open_recording(path: Path, whole: bool = True) -> Recording:
    """The recording that a file belongs to, found among the files beside it."""
    clips = [open_clip(path)]
    if not whole:
        return _joined(clips)
    family = [
        other
        for other in path.parent.iterdir()
        if other.suffix == path.suffix and _family(other)[0] == _family(path)[0]
    ]
    family.sort(key=lambda other: (_family(other)[1], other.name))
    place = family.index(path) if path in family else len(family)
    for way, others in ((-1, family[:place][::-1]), (1, family[place + 1 :])):
        for other in others:
            try:
                clip = open_clip(other)
            except InputError:
                break
            if not _follows(*((clips[-1], clip) if way > 0 else (clip, clips[0]))):
                break
            clips.insert(len(clips) if way > 0 else 0, clip)
    return _joined(clips)
