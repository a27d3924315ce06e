"""One video file, or one run of photographs: what it says about itself."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import av

from ..errors import InputError, not_real_time
from ..files import identity
from ..language import tr
from .container import codec_of, keep_only, new_decoder, open_container, tags_of, undecodable
from .photo_runs import Run, is_photo, run_of
from .road_stream import picture_streams, road_stream

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".ts", ".mts", ".m2ts")
LONGEST_SIDE_PX = 8192
_PACKETS_TO_KEYFRAME = 600


@dataclass(frozen=True)
class Clip:
    """`size` is (width, height) once the picture is upright and its pixels square.

    No file says that it is `upside_down` or `mirrored`: the set-up finds that out.
    """

    path: Path
    duration_s: float
    frame_rate: float
    size: tuple[int, int]
    quarter_turns: int
    first_frame_s: float
    transfer: int
    tags: dict[str, str]
    upside_down: bool = False
    mirrored: bool = False
    #: The indices of the file's pictures, and of the one that is read.
    streams: tuple[int, ...] = (0,)
    stream: int = 0
    interlaced: bool = False
    #: Intra-refresh: a keyframe is no whole picture, but begins a sweep that renews it.
    refreshes_gradually: bool = False
    #: From this time on, the next clip of its recording shows the same.
    repeated_from_s: float = math.inf
    #: For a dashcam's second camera, the front camera's clip of the same time.
    front: Path | None = None
    photos: Run = ()


def clip_of_photos(run: Run) -> Clip:
    first, last = run[0], run[-1]
    duration_s = 2 * last.video_s - run[-2].video_s if len(run) > 1 else 1.0
    return Clip(
        path=first.path,
        duration_s=duration_s,
        frame_rate=len(run) / duration_s,
        size=first.size,
        quarter_turns=0,
        first_frame_s=0.0,
        transfer=0,
        tags=first.camera,
        photos=run,
    )


def _first_frame(container: Any, stream: Any) -> Any:
    with suppress(av.FFmpegError):
        for packet in islice(container.demux(stream), _PACKETS_TO_KEYFRAME):
            with suppress(av.FFmpegError):
                for frame in packet.decode():
                    return frame
    return None


def _refreshes_gradually(container: Any, stream: Any) -> bool:
    """Whether the next keyframe fails to make a whole picture by itself."""
    if stream.codec_context.name != "h264":
        return False
    with suppress(av.FFmpegError):
        for packet in islice(container.demux(stream), _PACKETS_TO_KEYFRAME):
            if packet.is_keyframe:
                decoder = new_decoder(codec_of(stream))
                frames = [*decoder.decode(packet), *decoder.decode(None)]
                return not any(f.pict_type == av.video.frame.PictureType.I for f in frames)
    return False


def _duration_s(container: Any, stream: Any) -> float:
    if stream.duration:
        return float(stream.duration * stream.time_base)
    if container.duration:
        return float(container.duration / av.time_base)
    # A Matroska file whose recording was cut off, or which a browser recorded.
    with open_container(Path(container.name)) as again:
        packets = again.demux(again.streams[stream.index])
        last = max((packet.pts or 0 for packet in packets), default=0)
    return float(last * stream.time_base)


def open_clip(path: Path) -> Clip:
    if is_photo(path):
        return clip_of_photos(run_of(path))
    with open_container(path) as container:
        streams = picture_streams(container)
        if not streams:
            raise undecodable(path)
        if any(
            max(s.codec_context.width, s.codec_context.height) > LONGEST_SIDE_PX for s in streams
        ):
            raise InputError(tr("{name} is larger than 8K. Record at 1080p or 4K.", name=path.name))
        stream = container.streams[road_stream(identity(path))] if streams[1:] else streams[0]
        keep_only(container, stream)
        frame = _first_frame(container, stream)
        if frame is None:
            raise undecodable(path)
        turns = round(frame.rotation / 90) % 4
        size = (round(frame.width * (stream.sample_aspect_ratio or 1)), frame.height)
        tags = tags_of(container, stream)
        rate = float(stream.average_rate or stream.guessed_rate or 30)
        captured = re.match(r"\d+\.?\d*", tags.get("com.android.capture.fps", ""))
        if captured and not 0.4 < float(captured[0]) / rate < 2.5:
            raise not_real_time()
        return Clip(
            path=path,
            refreshes_gradually=_refreshes_gradually(container, stream),
            duration_s=_duration_s(container, stream),
            frame_rate=rate,
            size=(size[turns % 2], size[1 - turns % 2]),
            quarter_turns=turns,
            first_frame_s=float((frame.pts or 0) * stream.time_base),
            transfer=stream.codec_context.color_trc,
            tags=tags,
            streams=tuple(each.index for each in streams),
            stream=stream.index,
            interlaced=bool(frame.interlaced_frame),
        )
