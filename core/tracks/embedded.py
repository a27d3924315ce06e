"""The GPS inside a video file, whichever camera wrote it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..video.stamps import date_tag_s
from ..video.telemetry import Payload, read_payloads
from .camm import camm_points
from .fixes import Fixes, NoTrack, Point, collect, no_gps_in_video
from .gopro import gopro_samples
from .nmea import dated_points
from .novatek import novatek_points
from .subtitles import read_cues


@dataclass(frozen=True)
class Embedded:
    """`marks` (n, 2) pair moments in the video with their GPS times, where the file does so.

    They are `exact` to a frame or so. A dashcam's may be a second or two out.
    """

    fixes: Fixes
    marks: np.ndarray
    exact: bool


def _as_samples(points: Sequence[Point]) -> np.ndarray:
    return np.array([(*point, False) for point in points], float).reshape(-1, 4)


def _gathered(payloads: Sequence[Payload], samples: list[np.ndarray], exact: bool) -> Embedded:
    table = np.vstack(samples)
    table = table[np.isfinite(table).all(axis=1)]
    marks = [
        (payload.video_s, found[0, 2])
        for payload, found in zip(payloads, samples)
        if len(found) and payload.video_s is not None
    ]
    fixes = replace(collect(table[:, :3].tolist()), imprecise=table[:, 3] > 0)
    return Embedded(fixes=fixes, marks=np.array(marks).reshape(-1, 2), exact=exact)


def from_payloads(payloads: Sequence[Payload], dated_s: float | None = None) -> Embedded:
    contents = [payload.content for payload in payloads]
    by_camm = [camm_points(p.content, p.video_s or 0, dated_s) for p in payloads]
    for samples in (gopro_samples(contents), list(map(_as_samples, by_camm))):
        if any(map(len, samples)):
            return _gathered(payloads, samples, exact=True)
    for points in (novatek_points(contents), list(map(dated_points, contents))):
        if any(points):
            return _gathered(payloads, list(map(_as_samples, points)), exact=False)
    with suppress(NoTrack):
        cues = (p.content.decode(errors="replace") for p in payloads if p.is_subtitle)
        return Embedded(fixes=read_cues(cues), marks=np.empty((0, 2)), exact=False)
    raise no_gps_in_video()


def read_embedded(video: Path) -> Embedded:
    payloads, tags = read_payloads(video)
    return from_payloads(payloads, date_tag_s(tags))
