"""Opening a video file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import av

from ..errors import InputError
from ..language import tr

# Dashcams write tags that are not UTF-8. PyAV 19 accepts them unasked, and dropped the option.
_ANY_TAG_BYTES: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
)


def undecodable(path: Path) -> InputError:
    return InputError(
        tr(
            "{name} has no video frame that can be decoded. Choose the camera's original MP4, "
            "MOV, AVI, MKV, WebM or TS file, and check that it was copied whole.",
            name=path.name,
        )
    )


def open_container(path: Path) -> Any:
    try:
        # Playlist formats could make FFmpeg open other files or addresses.
        allowed = {"format_whitelist": "mov,avi,matroska,mpegts"}
        return av.open(str(path.absolute()), container_options=allowed, **_ANY_TAG_BYTES)
    except OSError:
        raise
    except av.FFmpegError as error:
        raise undecodable(path) from error


def tags_of(container: Any, stream: Any = None) -> dict[str, str]:
    both = (stream.metadata if stream else {}) | container.metadata
    return {key.lower(): value for key, value in both.items()}


def keep_only(container: Any, *wanted: Any) -> None:
    """Lets FFmpeg skip the other streams' bytes. The PyAV for Python 3.9 cannot, and reads them."""
    indices = {stream.index for stream in wanted}
    for stream in container.streams if hasattr(av.stream, "Discard") else ():
        if stream.index not in indices:
            stream.discard = av.stream.Discard.all


def codec_of(stream: Any) -> dict[str, Any]:
    return {
        key: getattr(stream.codec_context, key) for key in ("name", "extradata", "width", "height")
    }


def new_decoder(codec: dict[str, Any]) -> Any:
    decoder: Any = av.CodecContext.create(codec["name"], "r")
    for key in ("extradata", "width", "height"):
        setattr(decoder, key, codec[key])
    decoder.thread_count = 1
    return decoder
