"""A recording: one clip, or the chapters or dashcam clips that a camera cut it into."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..language import tr
from .cards import front_of
from .clip import Clip, open_clip
from .photo_runs import is_photo
from .stamps import date_tag_s, named_time_s, start_hints_s

_GOPRO_NAME = re.compile(r"(.*)G(?:OPR|[XHSP](\d\d))(\d{4})", re.IGNORECASE)
_LONGEST_GAP_S = 3
# So as to lose nothing, a dashcam may begin each clip with the last seconds of the one before.
_LONGEST_OVERLAP_S = 10
# A neighbour further off than this is plainly another drive, and not worth a word.
_NEAR_MISS_S = 60


def _chapter(path: Path) -> tuple[str, int] | None:
    """A GoPro file's recording and its place in it, from 1."""
    match = _GOPRO_NAME.fullmatch(path.stem)
    if not match:
        return None
    after_gopr = path.stem[-8:-6].upper() == "GP"
    return match[1] + match[3], int(match[2] or 1) + after_gopr


@dataclass(frozen=True)
class Recording:
    """`offsets_s` are the times at which the clips begin, counted from the first.

    `notes` tell the user what was chosen, or left out, in opening it.
    """

    clips: tuple[Clip, ...]
    offsets_s: tuple[float, ...] = (0.0,)
    notes: tuple[str, ...] = ()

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
        first = self.clips[0]
        return [] if first.photos else start_hints_s(first.path, first.tags, first.duration_s)


def _family(path: Path) -> tuple[str, int]:
    return _chapter(path) or (re.sub(r"\d", "#", path.name), 0)


def _stamp_s(clip: Clip) -> float | None:
    return named_time_s(clip.path) or date_tag_s(clip.tags)


def _gap_s(before: Clip, after: Clip) -> float | None:
    """Negative where they overlap, and None where their times do not tell."""
    first, second = _stamp_s(before), _stamp_s(after)
    if first is None or second is None or second == first:
        return None
    return second - first - before.duration_s


def _follows(before: Clip, after: Clip) -> bool:
    if before.size != after.size:
        return False
    if _chapter(before.path):
        return _family(after.path)[1] == _family(before.path)[1] + 1
    gap_s, overlap_s = _gap_s(before, after), min(_LONGEST_OVERLAP_S, 0.9 * before.duration_s)
    return gap_s is not None and -overlap_s <= gap_s <= _LONGEST_GAP_S


def _why_apart(before: Clip, after: Clip) -> list[str]:
    gap_s = _gap_s(before, after)
    if before.size != after.size:
        reason = tr("their pictures differ in size")
    elif _chapter(before.path):
        reason = tr("a chapter between them is missing")
    elif gap_s is None:
        reason = tr("neither their names nor their tags tell when they began")
    elif gap_s < 0:
        reason = tr("they overlap by {seconds:.0f} s", seconds=-gap_s)
    else:
        reason = tr("{seconds:.0f} s are missing between them", seconds=gap_s)
    note = tr(
        "{before} and {after} are separate recordings, because {reason}.",
        before=before.path.name,
        after=after.path.name,
        reason=reason,
    )
    return [note] if abs(gap_s or 0) <= _NEAR_MISS_S or _chapter(before.path) else []


def _stream_notes(clip: Clip) -> list[str]:
    note = tr(
        "{name} holds {count} videos. Number {number} is surveyed, as the one that shows the road "
        "best.",
        name=clip.path.name,
        count=len(clip.streams),
        number=clip.streams.index(clip.stream) + 1,
    )
    return [note] if len(clip.streams) > 1 else []


def _joined(clips: list[Clip], notes: list[str]) -> Recording:
    offsets = [0.0]
    for before, clip in zip(clips, clips[1:]):
        seamless = offsets[-1] + before.duration_s
        stamped = (_stamp_s(clip) or 0) - (_stamp_s(clips[0]) or 0)
        # Stamps are whole seconds, so they overrule the durations only past that error.
        trust_stamp = not _chapter(clip.path) and abs(stamped - seamless) >= 0.99
        offsets.append(stamped if trust_stamp else seamless)
    placed = tuple(
        replace(clip, repeated_from_s=next_s - offset_s, front=front_of(clip.path))
        for clip, offset_s, next_s in zip(clips, offsets, [*offsets[1:], math.inf])
    )
    notes = notes + [note for clip in clips for note in _stream_notes(clip)]
    return Recording(clips=placed, offsets_s=tuple(offsets), notes=tuple(notes))


def open_recording(path: Path, whole: bool = True) -> Recording:
    """The recording that a file belongs to, found among the files beside it."""
    if is_photo(path):
        raise InputError(
            tr(
                "{name} is a photograph. Give its folder to Add drives.",
                name=path.name,
            )
        )
    clips, notes = [open_clip(path)], []
    family = [
        other
        for other in (path.parent.iterdir() if whole else ())
        if other.suffix == path.suffix and _family(other)[0] == _family(path)[0]
    ]
    family.sort(key=lambda other: (_family(other)[1], other.name))
    place = family.index(path) if path in family else len(family)
    for way, others in ((-1, family[:place][::-1]), (1, family[place + 1 :])):
        for other in others:
            try:
                clip = open_clip(other)
            except InputError as error:
                notes.append(str(error))
                break
            pair = (clips[-1], clip) if way > 0 else (clip, clips[0])
            if not _follows(*pair):
                notes += _why_apart(*pair)
                break
            clips.insert(len(clips) if way > 0 else 0, clip)
    return _joined(clips, notes)
