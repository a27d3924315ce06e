"""Which of a file's several pictures shows the road: some dashcams store the cabin's beside it.

Seen from a moving car, the world streams out from a point ahead, or in to one behind. A cabin
stands still, and noise goes every way.
"""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from ..files import Identity
from .container import keep_only, open_container

_MOMENTS = (0.1, 0.3, 0.5, 0.7, 0.9)
_SIZE = (256, 144)
_LEAST_FLOW_PX = 0.3
# The cosine of the angle within which a pixel's motion counts as outward or inward.
_ALIGNED = 0.7
# Real drives give 0.4 to 0.8. Under this share, the car stood or the picture is not of the road.
_LEAST_STREAMING = 0.1
# A forward view is preferred to a rear one, and a large to a small, unless it streams much less.
_CLOSE_ENOUGH = 0.4


def picture_streams(container: Any) -> list[Any]:
    """Without covers and thumbnails."""
    return [
        stream
        for stream in container.streams.video
        if stream.codec_context and not stream.disposition & av.stream.Disposition.attached_pic
    ]


def _outward_share(before: Any, after: Any) -> float:
    """The share of pixels that move away from the middle of the horizon, less those moving in."""
    turns = round(before.rotation / 90)
    greys = [
        cv2.resize(
            np.rot90(f.to_ndarray(format="gray"), turns), _SIZE, interpolation=cv2.INTER_AREA
        )
        for f in (before, after)
    ]
    flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(*greys, None)
    outward = np.indices(_SIZE[::-1])[::-1].transpose(1, 2, 0) - np.multiply(_SIZE, (0.5, 0.25))
    speed = np.linalg.norm(flow, axis=2)
    cosine = (flow * outward).sum(axis=2) / (speed * np.linalg.norm(outward, axis=2) + 1e-6)
    return float(np.mean(np.sign(cosine) * (np.abs(cosine) > _ALIGNED) * (speed > _LEAST_FLOW_PX)))


def _streaming(path: Path, index: int) -> float:
    shares = []
    with open_container(path) as container:
        stream = container.streams[index]
        keep_only(container, stream)
        for moment in _MOMENTS:
            with suppress(av.FFmpegError, ValueError):  # a moment that is damaged, or the last
                container.seek(
                    int((container.start_time or 0) + moment * (container.duration or 0))
                )
                before, after = islice(container.decode(stream), 2)
                shares.append(_outward_share(before, after))
    return float(np.mean(shares or 0))


@lru_cache(maxsize=4096)
def road_stream(video: Identity) -> int:
    """Its index. If none shows the road passing, it is the first."""
    path = Path(video[0])
    with open_container(path) as container:
        widths = {stream.index: stream.codec_context.width for stream in picture_streams(container)}
    streaming = {index: _streaming(path, index) for index in widths}
    least = max(_LEAST_STREAMING, _CLOSE_ENOUGH * max(map(abs, streaming.values())))
    of_road = [index for index, share in streaming.items() if abs(share) >= least]
    return max(of_road, key=lambda i: (streaming[i] > 0, widths[i]), default=min(widths))
