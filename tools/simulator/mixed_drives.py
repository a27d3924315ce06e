"""Drives with every kind of camera, compression and GPS, on which to judge the set-up."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from ...core.scanning.camera import Camera, usual_lens
from .filming import Film
from .surface import grain, scatter
from .trip import START_S, Trip, write_gpx

# The set-up looks only at pairs of neighbouring frames, so no others are filmed.
_PAIR_EVERY_S = 0.8
_SIZES = ((640, 360), (640, 360), (640, 480), (960, 540))


def as_mounted(picture: np.ndarray, camera: Camera) -> np.ndarray:
    """An upright picture, as a camera that is upside down or mirrored stores it."""
    picture = cv2.flip(picture, 1) if camera.mirrored else picture
    return cv2.rotate(picture, cv2.ROTATE_180) if camera.upside_down else picture


@dataclass(frozen=True)
class MixedDrive:
    """`quantiser` is H.264's, from about 20 for a phone to 40 for a messaging app.

    `logged` is the trip that the track records, which may be another one.
    """

    camera: Camera
    trip: Trip
    logged: Trip
    frame_rate: float = 30
    quantiser: int = 22
    gps_noise_m: float = 1
    gps_rate_hz: float = 1
    stamp_s: float | None = START_S
    fault: str | None = None

    @cached_property
    def _dirt(self) -> np.ndarray:
        rng = np.random.default_rng(self.trip.seed)
        specks = grain(self.camera.size[::-1], {5: 0.5, 14: 0.7, 60: 0.5}, rng)
        return np.clip(specks - 0.6, 0, 0.8)[..., None]

    def _spoil(self, picture: np.ndarray, time_s: float) -> np.ndarray:
        if self.fault == "haze":
            picture = cv2.convertScaleAbs(picture, alpha=0.3, beta=140)
        elif self.fault == "noise":
            rng = np.random.default_rng(round(time_s * 1000))
            noise = 10 * rng.standard_normal((*picture.shape[:2], 1), np.float32)
            picture = np.clip(picture + noise, 0, 255).astype(np.uint8)
        elif self.fault == "dirt":
            picture = (picture * (1 - self._dirt) + 90 * self._dirt).astype(np.uint8)
        elif self.fault == "stamp":
            text, (width, height) = (
                f"2026/06/02 09:15:{time_s:02.0f} 42km/h N40.4",
                self.camera.size,
            )
            cv2.putText(picture, text, (width // 20, height - 14), 0, width / 800, (255,) * 3, 2)
        return as_mounted(picture, self.camera)

    def write(self, video: Path) -> Path:
        """Films it, unless it is there already. Returns the track, which is beside it."""
        if not video.exists():
            driven_m = float(self.trip.distance_m(self.trip.duration_s))
            film = Film(
                self.trip, self.camera, scatter(10, driven_m, self.trip.seed, 25), False, 0.3
            )
            starts_s = np.arange(0, self.trip.duration_s, _PAIR_EVERY_S)
            film.write(
                video.with_name("unfinished.mp4"),
                self.frame_rate,
                self.stamp_s,
                times_s=(starts_s[:, None] + [0, 1 / self.frame_rate]).ravel(),
                options={"preset": "veryfast", "qp": str(self.quantiser), "g": "2", "bf": "0"},
                spoil=self._spoil,
            ).rename(video)
        fixes = self.logged.fixes(self.gps_noise_m, self.gps_rate_hz)
        return write_gpx(video.with_suffix(".gpx"), *fixes)


def _mixed_camera(rng: np.random.Generator) -> Camera:
    fov_deg = rng.uniform(55, 85) if rng.random() < 0.55 else rng.uniform(85, 125)
    bent = fov_deg > 80 and rng.random() < 0.5
    level = rng.random() < 0.25
    return Camera(
        size=_SIZES[rng.integers(len(_SIZES))],
        height_m=rng.uniform(1, 2.3),
        pitch_deg=rng.uniform(0, 6) if level else rng.uniform(8, 32),
        fov_deg=fov_deg,
        rear=bool(rng.random() < 0.3),
        yaw_deg=rng.normal(0, 2),
        roll_deg=rng.normal(0, 1),
        lens=rng.uniform(0.1, 0.6) if bent else usual_lens(fov_deg),
        road_ends=0.88 if rng.random() < 0.2 else 1.0,
        upside_down=bool(rng.random() < 0.1),
        mirrored=bool(rng.random() < 0.12),
    )


def mixed_drive(seed: int) -> MixedDrive:
    """One in five is straight or nearly, and one in ten has another drive's track."""
    rng = np.random.default_rng([seed, 7])
    radius_m = rng.choice([rng.uniform(25, 80), rng.uniform(150, 2000)], p=[0.8, 0.2])
    trip = Trip(
        duration_s=round(rng.uniform(35, 55)),
        speed_m_s=rng.uniform(7, 14),
        tightest_radius_m=radius_m,
        stop_at_s=20 if rng.random() < 0.4 else None,
        lead_s=300,
        seed=seed,
    )
    another = replace(trip, seed=seed + 10_000, speed_m_s=rng.uniform(7, 14), stop_at_s=None)
    return MixedDrive(
        camera=_mixed_camera(rng),
        trip=trip,
        logged=another if rng.random() < 0.1 else trip,
        frame_rate=float(rng.choice([15, 25, 30, 30])),
        quantiser=int(rng.integers(20, 37)),
        gps_noise_m=float(rng.choice([0.5, 1.5, 3, 5])),
        gps_rate_hz=float(rng.choice([1 / 3, 1, 1, 1, 5])),
        stamp_s=START_S + float(rng.choice([0, 0, 2, -40])),
        fault=[*[None] * 6, "haze", "noise", "dirt", "stamp"][rng.integers(10)],
    )
