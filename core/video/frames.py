"""Decoding only the frames that are wanted, on every core.

A keyframe and the frames that depend on it form a run, and runs are joined into groups of at least
half a second. Each group goes to one thread, which decodes each run only as far as its last wanted
frame and works on the pictures as they come.
"""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import av
import cv2
import numpy as np

from ..errors import InputError
from ..language import tr
from ..progress import QUIET, Progress
from .clip import Clip
from .container import codec_of, keep_only, new_decoder, open_container
from .pixels import picture_of
from .recording import Recording

LARGEST_GROUP_MB = 200
_WORTH_A_SEEK_S = 2.0
# In Motion JPEG every frame is a keyframe, and a chooser needs neighbours to choose among.
_SHORTEST_GROUP_S = 0.49
_PHOTOS_IN_A_GROUP = 8
Result = TypeVar("Result")


@dataclass
class Frame:
    """`time_s` counts from the start of the recording."""

    time_s: float
    clip: Clip
    decoded: Any

    def picture(self, width: int | None = None, grey: bool = False) -> np.ndarray:
        return picture_of(self.decoded, self.clip, width, grey)

    def quantiser(self) -> float:
        """The step to which compression rounded the road, or 0. Only H.264's decoder tells."""
        told = self.decoded.side_data.get("VIDEO_ENC_PARAMS")
        if self.clip.quarter_turns or not hasattr(told, "qp_map"):
            return 0
        levels = told.qp_map()[:: -1 if self.clip.upside_down else 1]
        return float(2 ** ((np.median(levels[len(levels) * 2 // 3 :]) - 4) / 6))


class Chooser(Protocol):
    #: Nothing before this time is wanted any more.
    not_before_s: float

    def choose(self, times_s: np.ndarray, next_s: float) -> list[int]:
        """Which of a group's frames to decode. `next_s` is when the next group begins."""


@dataclass
class _Group:
    """`times_s` are the frames' times by their timestamps, or by their places among `photos`."""

    clip: Clip
    start_s: float
    codec: dict[str, Any] = field(default_factory=dict)
    runs: list[list[Any]] = field(default_factory=list)
    times_s: dict[int, float] = field(default_factory=dict)
    next_s: float = np.inf
    size: int = 0
    damaged_at_s: float | None = None


def _packets(container: Any, stream: Any) -> Iterator[Any]:
    try:
        for packet in container.demux(stream):
            if packet.pts is None:
                packet.pts = packet.dts
            if packet.size and packet.pts is not None:
                yield packet
    except OSError:
        raise
    except av.FFmpegError:
        return  # the caller sees that the packets end early


def _groups(clip: Clip, offset_s: float, chooser: Chooser, progress: Progress) -> Iterator[_Group]:
    with open_container(clip.path) as container:
        stream = container.streams[clip.stream]
        keep_only(container, stream)
        codec, tick_s = codec_of(stream), float(stream.time_base)
        zero_s = offset_s - clip.first_frame_s
        packets, group, key_s = _packets(container, stream), None, -np.inf
        since_keyframe: list[Any] = []
        sought_s = latest_s = offset_s
        while chooser.not_before_s < np.inf:
            is_far = chooser.not_before_s > max(latest_s + _WORTH_A_SEEK_S, sought_s)
            if is_far and chooser.not_before_s > offset_s + clip.duration_s:
                return
            if is_far and not clip.refreshes_gradually:
                sought_s = chooser.not_before_s
                # A transport stream has no index, and lands after the keyframe that is wanted.
                early_s = _WORTH_A_SEEK_S * (container.format.name == "mpegts")
                with suppress(av.FFmpegError):  # with no usable index, reading on gets there too
                    container.seek(int((sought_s - early_s - zero_s) / tick_s), stream=stream)
                packets, group, key_s = _packets(container, stream), None, key_s - 1e-6
            packet = next(packets, None)
            time_s = np.inf if packet is None else zero_s + packet.pts * tick_s
            if packet is None or (packet.is_keyframe and time_s > key_s):
                if group and _is_full(group, time_s):
                    group.next_s = time_s
                    yield group
                    group = None
                group, key_s = group or _Group(clip=clip, codec=codec, start_s=time_s), time_s
                # A picture that is renewed gradually is whole only once a sweep has passed.
                group.runs.append(since_keyframe)
                since_keyframe = []
            if packet is None:
                if latest_s < offset_s + clip.duration_s - 1 - 2 / clip.frame_rate:
                    _warn_of_damage(clip, latest_s - offset_s, progress)
                return
            latest_s = max(latest_s, time_s)
            if group and not packet.is_corrupt:
                _add(group, packet, time_s if time_s >= key_s and not packet.is_discard else None)
                since_keyframe += [packet] if clip.refreshes_gradually else []


def _photo_groups(clip: Clip, offset_s: float) -> Iterator[_Group]:
    times_s = [offset_s + photo.video_s for photo in clip.photos]
    for first in range(0, len(times_s), _PHOTOS_IN_A_GROUP):
        end = first + _PHOTOS_IN_A_GROUP
        yield _Group(
            clip=clip,
            start_s=times_s[first],
            times_s=dict(enumerate(times_s[first:end], first)),
            next_s=times_s[end] if end < len(times_s) else np.inf,
        )


def _is_full(group: _Group, key_s: float) -> bool:
    return key_s - group.start_s >= _SHORTEST_GROUP_S or group.size > LARGEST_GROUP_MB * 2**20 / 2


def _add(group: _Group, packet: Any, time_s: float | None) -> None:
    group.runs[-1].append(packet)
    group.size += packet.size
    if time_s is not None:
        group.times_s[packet.pts] = time_s
    if group.size > LARGEST_GROUP_MB * 2**20:
        raise InputError(
            tr(
                "{name} has too few keyframes to be read. Use the camera's original file.",
                name=group.clip.path.name,
            )
        )


def _warn_of_damage(clip: Clip, time_s: float, progress: Progress) -> None:
    progress.warn(
        tr(
            "{name} is damaged: reading stopped at {stop:.1f} s of {total:.1f} s. "
            "Road in the unreadable part is not surveyed.",
            name=clip.path.name,
            stop=time_s,
            total=clip.duration_s,
        )
    )


def _decode(group: _Group, stop: Callable[[], bool]) -> Iterator[Frame]:
    """The frames in `group.times_s`, up to any damage."""
    decoder = new_decoder(group.codec)
    if group.codec["name"] == "h264":
        decoder.options = decoder.options | {"export_side_data": "venc_params"}
    for run in group.runs:
        wanted = [i for i, packet in enumerate(run) if packet.pts in group.times_s]
        if not wanted:
            continue
        with suppress(av.FFmpegError):  # reported below, with the frames that never came
            for packet in [*run[: wanted[-1] + 1], None]:
                if stop():
                    return
                decoder.skip_frame = (
                    "DEFAULT" if not packet or packet.pts in group.times_s else "NONREF"
                )
                for frame in decoder.decode(packet):
                    if frame.pts in group.times_s and not frame.is_corrupt:
                        yield Frame(group.times_s.pop(frame.pts), group.clip, frame)
        decoder.flush_buffers()
    group.damaged_at_s = min(group.times_s.values(), default=None)


def _open_photos(group: _Group, stop: Callable[[], bool], progress: Progress) -> Iterator[Frame]:
    for index, time_s in group.times_s.items():
        if stop():
            return
        path = group.clip.photos[index].path
        # OpenCV turns the picture as its EXIF says.
        picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
        if picture is None:
            progress.warn(tr("{name} is not a readable image; skipped.", name=path.name))
        else:
            yield Frame(time_s, group.clip, av.VideoFrame.from_ndarray(picture, "bgr24"))


def _narrow(group: _Group, chooser: Chooser, clip_end_s: float) -> bool:
    """Leaves in `group.times_s` only the frames that are wanted, and says if there are any."""
    frames = sorted(item for item in group.times_s.items() if item[1] < clip_end_s - 1e-3)
    group.next_s = min(group.next_s, clip_end_s)
    chosen = chooser.choose(np.array([t for _, t in frames]), group.next_s) if frames else []
    group.times_s = dict(frames[index] for index in chosen)
    return bool(chosen)


def thread_count(clip: Clip) -> int:
    """Each decoder holds its own reference frames, so large pictures get fewer threads."""
    return min(os.cpu_count() or 1, 6 if clip.size[0] * clip.size[1] < 4e6 else 3)


def map_frames(
    recording: Recording,
    chooser: Chooser,
    work: Callable[[Iterator[Frame]], list[Result]],
    progress: Progress = QUIET,
) -> Generator[Result, None, None]:
    """The results of `work` on each group's chosen frames, in order."""
    threads = thread_count(recording.clips[0])
    waiting: deque[tuple[_Group, float, Future[list[Result]]]] = deque()
    closed = threading.Event()
    damaged: set[int] = set()

    def stop() -> bool:
        return closed.is_set() or progress.cancelled()

    def finish_one() -> list[Result]:
        group, offset_s, running = waiting.popleft()
        results = running.result()
        progress.reach(group.next_s / max(recording.duration_s, 1e-3))
        if group.damaged_at_s is not None and id(group.clip) not in damaged:
            damaged.add(id(group.clip))
            _warn_of_damage(group.clip, group.damaged_at_s - offset_s, progress)
        return results

    with ThreadPoolExecutor(threads) as pool:
        try:
            ends_s = (*recording.offsets_s[1:], np.inf)
            for clip, offset_s, end_s in zip(recording.clips, recording.offsets_s, ends_s):
                groups = (
                    _photo_groups(clip, offset_s)
                    if clip.photos
                    else _groups(clip, offset_s, chooser, progress)
                )
                for group in groups:
                    progress.check()
                    if _narrow(group, chooser, min(end_s, offset_s + clip.repeated_from_s)):
                        frames = (
                            _open_photos(group, stop, progress)
                            if clip.photos
                            else _decode(group, stop)
                        )
                        waiting.append((group, offset_s, pool.submit(work, frames)))
                    while len(waiting) > 2 * threads or sum(g.size for g, _, _ in waiting) > 2e8:
                        yield from finish_one()
            while waiting:
                yield from finish_one()
        finally:
            closed.set()
