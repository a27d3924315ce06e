"""A car's journey along a winding road, and the track that a GPS logger makes of it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from ...core.geodesy import LocalPlane, interpolate, running_total
from ...core.times import iso

START_S = 1_780_391_700.0  # 2026-06-02 09:15 UTC
PLANE = LocalPlane(np.array([[-3.93, 40.42]]))
_TICK_S = 0.02
_ROAD_STEP_M = 0.25
_REVERSE_M_S = 3


def correlated_noise(
    count: int, spread_m: float, memory: float, rng: np.random.Generator
) -> np.ndarray:
    """GPS errors (count, 2) that forget themselves over `memory` samples."""
    kept = np.exp(-1 / memory)
    shocks = rng.normal(0, spread_m, (count, 2))
    shocks[1:] *= np.sqrt(1 - kept**2)
    return lfilter([1], [1, -kept], shocks, axis=0)


@dataclass(frozen=True)
class Trip:
    """Times count from the first frame; the journey also runs `lead_s` before and after."""

    duration_s: float = 20
    speed_m_s: float = 9
    speed_change: float = 0.35
    tightest_radius_m: float = 60
    stop_at_s: float | None = None
    lead_s: float = 10
    seed: int = 0
    #: How long the stop lasts, and for how long in its middle the car reverses.
    stop_s: float = 5
    reverse_s: float = 0

    def _waves(self, at: np.ndarray, lengths: tuple[float, float], salt: int) -> np.ndarray:
        rng = np.random.default_rng([self.seed, salt])
        waves = zip(rng.uniform(*lengths, 5), rng.uniform(0, 2 * np.pi, 5), strict=True)
        return np.clip(
            sum(np.sin(2 * np.pi * at / size + phase) for size, phase in waves) / 3, -1, 1
        )

    @cached_property
    def _progress(self) -> tuple[np.ndarray, np.ndarray]:
        time_s = np.arange(-self.lead_s, self.duration_s + self.lead_s + 1, _TICK_S)
        speed = self.speed_m_s * (1 + self.speed_change * self._waves(time_s, (12, 45), 1))
        if self.stop_at_s is not None:
            speed *= (
                1
                - np.cos(
                    np.clip((np.abs(time_s - self.stop_at_s) - self.stop_s / 2) / 6, 0, 1)
                    * np.pi
                    / 2
                )
                ** 2
            )
            if self.reverse_s:
                phase = np.clip((time_s - self.stop_at_s) / self.reverse_s, -0.5, 0.5)
                speed -= _REVERSE_M_S * np.cos(np.pi * phase)
        distance_m = running_total(speed[:-1] * _TICK_S)
        return time_s, distance_m - np.interp(0, time_s, distance_m)

    @cached_property
    def _road(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        along_m = np.arange(self._progress[1][0] - 80, self._progress[1][-1] + 80, _ROAD_STEP_M)
        curvature = self._waves(along_m, (90, 320), 2) / self.tightest_radius_m
        heading = running_total(curvature[:-1] * _ROAD_STEP_M)
        heading += 0.4 - np.interp(0, along_m, heading)
        middle = (heading[1:] + heading[:-1]) / 2
        xy = np.column_stack([running_total(f(middle) * _ROAD_STEP_M) for f in (np.cos, np.sin)])
        return along_m, heading, xy - interpolate(np.zeros(1), along_m, xy)

    def distance_m(self, time_s: np.ndarray | float) -> np.ndarray:
        return np.interp(time_s, *self._progress)

    def heading(self, distance_m: np.ndarray | float) -> np.ndarray:
        return np.interp(distance_m, *self._road[:2])

    def xy(self, distance_m: np.ndarray, offset_m: np.ndarray | float = 0.0) -> np.ndarray:
        heading = self.heading(distance_m)
        aside = np.column_stack([np.sin(heading) * offset_m, -np.cos(heading) * offset_m])
        return interpolate(distance_m, self._road[0], self._road[2]) + aside

    def fixes(self, noise_m: float = 0, rate_hz: float = 1) -> tuple[np.ndarray, np.ndarray]:
        """Times and positions. The noise drifts over 30 s, with a fifth as much jitter on top."""
        time_s = np.arange(-self.lead_s, self.duration_s + self.lead_s, 1 / rate_hz)
        rng = np.random.default_rng([self.seed, 3])
        noise = correlated_noise(len(time_s), noise_m, 30 * rate_hz, rng)
        noise += rng.normal(0, noise_m / 5, noise.shape)
        return START_S + time_s, PLANE.to_lonlat(self.xy(self.distance_m(time_s)) + noise)


def write_gpx(path: Path, time_s: np.ndarray, lonlat: np.ndarray) -> Path:
    points = "".join(
        f'<trkpt lat="{lat:.8f}" lon="{lon:.8f}"><time>{iso(when)}</time></trkpt>\n'
        for when, (lon, lat) in zip(time_s, lonlat, strict=True)
    )
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<gpx version="1.1" creator="PaveTrace simulator" '
        f'xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>\n{points}</trkseg></trk></gpx>\n'
    )
    return path
