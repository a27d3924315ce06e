"""Pairs of neighbouring frames from all over a recording, and the points tracked across each."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from ...progress import Progress
from ...scanning.sampling import AtTimes
from ...video.frames import Frame, map_frames
from ...video.recording import Recording

_AREA_PX = 640 * 360
_CLOSEST_S = 0.4
_GAP_S = 0.028
MOST_POINTS = 160


@dataclass
class Probe:
    """`points` (2, n, 2) are in the full frame's pixels; `greys` are `scale` times its size."""

    time_s: float
    gap_s: float
    greys: tuple[np.ndarray, np.ndarray]
    scale: float
    points: np.ndarray

    @property
    def flow_px(self) -> np.ndarray:
        return np.linalg.norm(self.points[1] - self.points[0], axis=1) * self.scale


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
    good = (there & back).ravel().astype(bool) & (np.linalg.norm(returns - starts, axis=1) < 0.5)
    return np.stack([starts[good], ends[good]]).astype(float)


def _probe(first: Frame, second: Frame) -> Probe:
    size = first.clip.size
    width = round(size[0] * min(1, np.sqrt(_AREA_PX / (size[0] * size[1]))))
    greys = (first.picture(width, grey=True), second.picture(width, grey=True))
    corners = cv2.goodFeaturesToTrack(cv2.pyrDown(greys[0]), MOST_POINTS, 0.0005, 14)
    starts = np.empty((0, 2)) if corners is None else corners.reshape(-1, 2) * 2
    scale = width / size[0]
    points = (track(greys, starts, starts, 3) + 0.5) / scale - 0.5
    gap_s = second.time_s - first.time_s
    return Probe(first.time_s + gap_s / 2, gap_s, greys, scale, points)


def _probe_pairs(frames: Iterator[Frame]) -> list[Probe]:
    return [_probe(first, second) for first, second in zip(frames, frames)]


def take_probes(recording: Recording, most: int, progress: Progress) -> list[Probe]:
    spacing_s = max(_CLOSEST_S, recording.duration_s / most)
    times_s = np.arange(0.05, max(recording.duration_s, 0.1), spacing_s).tolist()
    chooser = AtTimes(times_s, slack_s=0.99 * spacing_s, then_s=_GAP_S)
    return list(map_frames(recording, chooser, _probe_pairs, progress))
