"""How much of the picture's bottom is the car's own bonnet or dashboard."""

from collections.abc import Iterator

import numpy as np

from ..detection.interface import Detector
from ..progress import Progress
from ..scanning.sampling import AtTimes
from ..video.frames import Frame, map_frames
from ..video.recording import Recording

_FRAMES = 7
_TOP = 0.35
# A taller bonnet is water, which passes for paintwork. The survey must see that to refuse it.
_TALLEST = 0.5


def road_ends(recording: Recording, detector: Detector, progress: Progress) -> float:
    """The share of the picture's height above the bonnet; 1 where there is none."""

    def road_by_row(frames: Iterator[Frame]) -> list[np.ndarray]:
        shares = []
        for frame in frames:
            picture = frame.picture(600)
            road = detector.detect(picture[int(len(picture) * _TOP) :], 1.0).road
            if road is not None:
                shares.append(road[:, 170:430].mean(axis=1))
        return shares

    spacing_s = recording.duration_s / _FRAMES
    chooser = AtTimes(((np.arange(_FRAMES) + 0.5) * spacing_s).tolist(), slack_s=spacing_s)
    shares = list(map_frames(recording, chooser, road_by_row, progress))
    # Traffic hides the road now and then; the bonnet always does.
    clear = np.flatnonzero(np.percentile(shares, 60, axis=0) > 0.8) if shares else np.empty(0)
    if not len(clear) or clear[-1] >= 0.97 * len(shares[0]):
        return 1.0
    above = float(_TOP + (1 - _TOP) * clear[-1] / len(shares[0]) - 0.01)
    return above if 1 - above <= _TALLEST else 1.0
