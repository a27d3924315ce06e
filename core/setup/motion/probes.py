"""Pairs of neighbouring frames from all over a recording, and the points tracked across each."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...progress import Progress
from ...scanning.sampling import AtTimes
from ...video.frames import Frame, map_frames, thread_count
from ...video.recording import Recording

_AREA_PX = 640 * 360
_CLOSEST_S = 0.4
_GAP_S = 0.028
# Nothing on the road can be followed across a longer gap.
_LONGEST_GAP_S = 0.3
_MOST_POINTS = 240
_PICTURES_FOR_GLASS = 11
# Detail is on the glass if it is this many times as strong as its changes along the drive.
_STEADY_DETAIL = 2


@dataclass(frozen=True)
class Probe:
    """`points` (2, n, 2) are in the full frame's pixels; `greys` are `scale` times its size.

    `glass` is the detail that all the probes share: dirt, a time stamp, the bonnet's edge.
    """

    time_s: float
    gap_s: float
    greys: tuple[np.ndarray, np.ndarray]
    scale: float
    glass: np.ndarray
    points: np.ndarray

    @property
    def flow_px(self) -> np.ndarray:
        return np.linalg.norm(self.points[1] - self.points[0], axis=1) * self.scale

    @property
    def tones(self) -> float:
        """How many grey levels the picture spans."""
        return float(np.ptp(np.percentile(self.greys[0][::8, ::8], [1, 99])))

    def without_glass(self) -> tuple[np.ndarray, np.ndarray]:
        first, second = (cv2.subtract(grey, self.glass, dtype=cv2.CV_8U) for grey in self.greys)
        return first, second

    def turned_over(self, size: tuple[int, int]) -> Probe:
        first, second = (grey[::-1, ::-1] for grey in self.greys)
        return replace(
            self,
            greys=(first, second),
            glass=self.glass[::-1, ::-1],
            points=np.array(size) - 1 - self.points,
        )


class _Neighbours:
    """Chooses a frame near each of some times, with the first that is `_GAP_S` later."""

    def __init__(self, times_s: list[float], slack_s: float) -> None:
        self._firsts = AtTimes(times_s, slack_s)
        self.not_before_s = self._firsts.not_before_s

    def choose(self, times_s: np.ndarray, next_s: float) -> list[int]:
        seconds = np.searchsorted(times_s, times_s + _GAP_S)
        firsts = np.flatnonzero(seconds < len(times_s))
        close = times_s[seconds[firsts]] - times_s[firsts] <= _LONGEST_GAP_S
        firsts = firsts[close] if close.any() else firsts
        chosen: list[int] = []
        for first in firsts[self._firsts.choose(times_s[firsts], next_s)] if len(firsts) else ():
            if not chosen or first > chosen[-1]:
                chosen += [int(first), int(seconds[first])]
        self.not_before_s = self._firsts.not_before_s
        return chosen


def spread(probes: list[Probe], most: int) -> list[Probe]:
    return probes[:: max(1, -(-len(probes) // most))]


def track(
    greys: tuple[np.ndarray, np.ndarray], starts: np.ndarray, guesses: np.ndarray, levels: int
) -> np.ndarray:
    """Those of `starts` that track to the second picture and back, shape (2, n, 2)."""
    if not len(starts):
        return np.empty((2, 0, 2))

    def follow(first: np.ndarray, second: np.ndarray, at: np.ndarray, to: np.ndarray) -> tuple:
        return cv2.calcOpticalFlowPyrLK(
            first,
            second,
            at.astype(np.float32),
            to.astype(np.float32),
            winSize=(15, 15),
            maxLevel=levels,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02),
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
            minEigThreshold=1e-5,
        )

    ends, there, _ = follow(*greys, starts, guesses)
    returns, back, _ = follow(*greys[::-1], ends, ends - (guesses - starts))
    # What moves far also changes its shape, and so cannot come back as exactly.
    allowed_px = 0.5 + 0.03 * np.linalg.norm(ends - guesses, axis=1)
    good = (there & back).ravel().astype(bool)
    good &= np.linalg.norm(returns - starts, axis=1) < allowed_px
    return np.stack([starts[good], ends[good]]).astype(float)


def _untracked(first: Frame, second: Frame) -> Probe:
    size = first.clip.size
    width = round(size[0] * min(1, np.sqrt(_AREA_PX / (size[0] * size[1]))))
    gap_s = second.time_s - first.time_s
    return Probe(
        time_s=first.time_s + gap_s / 2,
        gap_s=gap_s,
        greys=(first.picture(width, grey=True), second.picture(width, grey=True)),
        scale=width / size[0],
        glass=np.zeros((1, 1), np.int16),
        points=np.empty((2, 0, 2)),
    )


def _pairs(frames: Iterator[Frame]) -> list[Probe]:
    return [_untracked(first, second) for first, second in zip(frames, frames)]


def _glass(probes: list[Probe]) -> np.ndarray:
    # From the probes that change most, or the view from a long stop would pass for glass.
    changes = [cv2.norm(*probe.greys, cv2.NORM_L1) for probe in probes]
    lively = [p for p, change in zip(probes, changes) if change >= 0.6 * np.percentile(changes, 90)]
    greys = [probe.greys[0] for probe in spread(lively, _PICTURES_FOR_GLASS)]
    if len(greys) < 4:
        return np.zeros(greys[0].shape, np.int16)
    details = np.array([grey.astype(np.float32) - cv2.blur(grey, (31, 31)) for grey in greys])
    shared = details.mean(axis=0)
    strength, change = (cv2.blur(part, (9, 9)) for part in (shared**2, details.var(axis=0)))
    return np.round(shared * strength / (strength + change / _STEADY_DETAIL + 1)).astype(np.int16)


def _tracked(probe: Probe) -> Probe:
    greys = probe.without_glass()
    corners = cv2.goodFeaturesToTrack(cv2.pyrDown(greys[0]), _MOST_POINTS, 0.0005, 10)
    starts = np.empty((0, 2)) if corners is None else corners.reshape(-1, 2) * 2
    return replace(probe, points=(track(greys, starts, starts, 3) + 0.5) / probe.scale - 0.5)


def take_probes(recording: Recording, most: int, progress: Progress) -> list[Probe]:
    """Frames that are all far apart, such as photographs, give probes with no points."""
    spacing_s = max(_CLOSEST_S, recording.duration_s / most)
    times_s = np.arange(0.05, max(recording.duration_s, 0.1), spacing_s).tolist()
    chooser = _Neighbours(times_s, slack_s=0.99 * spacing_s)
    probes = list(map_frames(recording, chooser, _pairs, progress))
    close = [probe for probe in probes if probe.gap_s <= _LONGEST_GAP_S]
    if not close:
        return probes
    probes, glass = close, _glass(close)
    with ThreadPoolExecutor(thread_count(recording.clips[0])) as pool:
        return list(pool.map(_tracked, (replace(probe, glass=glass) for probe in probes)))
