"""Writing pictures as an H.264 video, each at its own time."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np

_TICK = Fraction(1, 90_000)


class VideoWriter:
    def __init__(
        self,
        path: Path,
        size: tuple[int, int],
        rate: float,
        options: dict[str, str] | None = None,
        tags: dict[str, str] | None = None,
    ) -> None:
        self._container = av.open(str(path), "w")
        self._container.metadata.update(tags or {})
        options = {"preset": "veryfast", "crf": "23"} if options is None else options
        self._stream: Any = self._container.add_stream("h264", round(rate), options)
        context = self._stream.codec_context
        (context.width, context.height), context.time_base = size, _TICK
        self._last_tick = -1

    def write(self, picture: np.ndarray, time_s: float) -> None:
        frame = av.VideoFrame.from_ndarray(picture, "bgr24")
        self._last_tick = max(round(time_s / _TICK), self._last_tick + 1)
        frame.pts, frame.time_base = self._last_tick, _TICK
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        self._container.mux(self._stream.encode(None))
        self._container.close()
