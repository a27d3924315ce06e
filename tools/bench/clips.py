"""Simulated clips as phones record them: no B-frames, a keyframe a second."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.scanning.camera import Camera
from ...core.times import iso
from ..simulator.filming import Film
from ..simulator.surface import scatter
from ..simulator.trip import PLANE, START_S, Trip, write_gpx

#: Town driving: about 35 km/h, and one stop.
TRIP = Trip(60, speed_m_s=10, tightest_radius_m=40, stop_at_s=35, seed=30)
CAMERA = Camera((1920, 1080), 1.4, 15, 70)
_PHONE = {
    "preset": "veryfast",
    "bf": "0",
    "b": "17M",
    "maxrate": "17M",
    "bufsize": "17M",
    "sc_threshold": "0",
}


@dataclass
class Clips:
    folder: Path
    ffmpeg: str

    def _derive(self, name: str, *arguments: object) -> Path:
        path, unfinished = self.folder / name, self.folder / "unfinished.mp4"
        if not path.exists():
            stamp = ["-metadata", f"creation_time={iso(START_S)}"]
            subprocess.run(
                [self.ffmpeg, "-v", "error", "-y", *map(str, arguments), *stamp, unfinished],
                check=True,
            )
            unfinished.rename(path)
        return path

    def minute(self) -> Path:
        path = self.folder / "minute.mp4"
        if not path.exists():
            film = Film(TRIP, CAMERA, scatter(10, 500, 0, 15), bounce_deg=0.2)
            film.write(self.folder / "unfinished.mp4", 30, options=_PHONE).rename(path)
        return path

    def ultra_hd(self) -> Path:
        """Ten seconds of 4K HEVC at 50 Mbit/s."""
        encoder = ["-c:v", "libx265", "-preset", "ultrafast", "-b:v", "50M"]
        layout = ["-x265-params", "bframes=0:keyint=30:open-gop=0:log-level=none"]
        return self._derive(
            "ultra.mp4", "-i", self.minute(), "-t", 10, "-s", "3840x2160", *encoder, *layout
        )

    def repeated(self, minutes: int) -> Path:
        return self._derive(
            f"long{minutes}.mp4", "-stream_loop", minutes - 1, "-i", self.minute(), "-c", "copy"
        )

    def track(self, minutes: int = 1, pace: float = 1) -> Path:
        """The minute's path again and again, each carrying on from the last."""
        end_m = TRIP.distance_m(60.0)
        steps = np.diff(TRIP.xy(TRIP.distance_m(np.arange(61.0))) @ (1, 1j))
        turn = np.exp(1j * (TRIP.heading(end_m) - TRIP.heading(0.0)))
        path = pace * np.cumsum([0, *np.concatenate([steps * turn**lap for lap in range(minutes)])])
        time_s = np.arange(len(path), dtype=float)
        xy = np.column_stack([path.real, path.imag])
        return write_gpx(self.folder / f"track{minutes}.gpx", START_S + time_s, PLANE.to_lonlat(xy))
