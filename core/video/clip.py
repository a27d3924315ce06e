"""One video file: what it says about itself."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av

from ..errors import InputError, not_real_time
from ..language import tr

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".ts", ".mts", ".m2ts")
LONGEST_SIDE_PX = 8192
_PACKETS_TO_FIRST_FRAME = 600
# Dashcams write tags that are not UTF-8. PyAV 19 accepts them unasked, and dropped the option.
_ANY_TAG_BYTES: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
)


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


def open_container(path: Path) -> Any:
    try:
        # Playlist formats could make FFmpeg open other files or addresses.
        allowed = {"format_whitelist": "mov,avi,matroska,mpegts"}
        return av.open(str(path.absolute()), container_options=allowed, **_ANY_TAG_BYTES)
    except OSError:
        raise
    except av.FFmpegError as error:
        raise _undecodable(path) from error


def _undecodable(path: Path) -> InputError:
    return InputError(
        tr(
            "{name} has no video frame that can be decoded. Choose the camera's original MP4, "
            "MOV, AVI, MKV or TS file, and check that it was copied whole.",
            name=path.name,
        )
    )


def _first_frame(container: Any, stream: Any) -> Any:
    for _, packet in zip(range(_PACKETS_TO_FIRST_FRAME), container.demux(stream)):
        try:
            for frame in packet.decode():
                return frame
        except av.FFmpegError:
            continue
    return None


def open_clip(path: Path) -> Clip:
    with open_container(path) as container:
        stream = container.streams.best("video")
        if stream is None or stream.codec_context is None:
            raise _undecodable(path)
        if max(stream.codec_context.width, stream.codec_context.height) > LONGEST_SIDE_PX:
            raise InputError(tr("{name} is larger than 8K. Record at 1080p or 4K.", name=path.name))
        try:
            frame = _first_frame(container, stream)
        except av.FFmpegError:
            frame = None
        if frame is None:
            raise _undecodable(path)
        turns = round(frame.rotation / 90) % 4
        size = (round(frame.width * (stream.sample_aspect_ratio or 1)), frame.height)
        if stream.duration:
            duration_s = float(stream.duration * stream.time_base)
        elif container.duration:
            duration_s = container.duration / av.time_base
        else:  # a Matroska file whose recording was cut off
            last = max((packet.pts or 0 for packet in container.demux(stream)), default=0)
            duration_s = float(last * stream.time_base)
        tags = {key.lower(): value for key, value in (stream.metadata | container.metadata).items()}
        rate = float(stream.average_rate or stream.guessed_rate or 30)
        captured = re.match(r"\d+\.?\d*", tags.get("com.android.capture.fps", ""))
        if captured and not 0.4 < float(captured[0]) / rate < 2.5:
            raise not_real_time()
        first_s = float((frame.pts or 0) * stream.time_base)
        return Clip(
            path=path,
            duration_s=duration_s,
            frame_rate=rate,
            size=(size[turns % 2], size[1 - turns % 2]),
            quarter_turns=turns,
            first_frame_s=first_s,
            transfer=stream.codec_context.color_trc,
            tags=tags,
        )


def keep_only(container: Any, wanted: Any) -> None:
    """Lets FFmpeg skip the other streams' bytes."""
    for stream in container.streams:
        if stream.index != wanted.index:
            stream.discard = av.stream.Discard.all


def read_telemetry(path: Path) -> list[tuple[float, bytes]]:
    """GoPro's telemetry payloads, each with its time in the video."""
    payloads = []
    with open_container(path) as container:
        for stream in container.streams.data:
            if "GoPro MET" in stream.metadata.get("handler_name", ""):
                keep_only(container, stream)
                for packet in container.demux(stream):
                    if packet.size:
                        payloads.append((float(packet.pts * stream.time_base), bytes(packet)))
    return payloads
