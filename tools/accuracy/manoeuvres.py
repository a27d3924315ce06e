"""Simulated drives that park or reverse beside defects, against the same drive with no stop."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...core.records import Crack
from ...core.scanning.camera import Camera
from ...core.settings import Settings
from ...core.survey import Survey, survey
from ..simulator.filming import Film
from ..simulator.judging import MarkerDetector
from ..simulator.surface import scatter
from ..simulator.trip import PLANE, START_S, Trip, correlated_noise, write_gpx

_CAMERAS = (Camera((640, 360), 1.5, 22, 65), Camera((640, 360), 1.2, 28, 80, rear=True))
_RATE = 8
# Slowing down and speeding up take this long together.
_SLOWING_S = 12
MANOEUVRES = {
    "no stop": {"stop_s": 0},
    "a minute parked": {"stop_s": 60},
    "nine seconds of reversing": {"stop_s": 11, "reverse_s": 9},
}


def survey_manoeuvre(manoeuvre: dict, seed: int, work: Path, drift_m: float = 4) -> Survey:
    """The same 70 m or so whatever the manoeuvre. While the car is stopped, the GPS wanders."""
    duration_s = manoeuvre["stop_s"] + _SLOWING_S + 2
    trip = Trip(duration_s, 9, 0, 60, duration_s / 2, seed=seed, **manoeuvre)
    # It takes a little longer to make up for the way lost.
    end_s = duration_s + (2 if trip.reverse_s else 0)
    camera = _CAMERAS[seed % len(_CAMERAS)]
    film = Film(trip, camera, scatter(10, 50, seed, 1.5), marked=True, bounce_deg=0.2)
    times_s = np.arange(0, end_s, 1 / _RATE)
    # A parked car's frames are all alike, and fewer of them are quicker to make.
    parked = (np.abs(times_s - duration_s / 2) < trip.stop_s / 2) & (not trip.reverse_s)
    video = film.write(work / "drive.mp4", _RATE, times_s=times_s[~parked | (times_s % 0.5 == 0)])
    time_s, lonlat = trip.fixes(noise_m=0.5)
    stopped = np.abs(time_s - START_S - duration_s / 2) < trip.stop_s / 2
    wander = np.zeros((len(time_s), 2))
    wander[stopped] = correlated_noise(int(stopped.sum()), drift_m, 8, np.random.default_rng(seed))
    wander[stopped] *= np.sqrt(np.hanning(stopped.sum()))[:, None] * (not trip.reverse_s)
    track = write_gpx(work / "track.gpx", time_s, PLANE.to_lonlat(PLANE.to_metres(lonlat) + wander))
    settings = Settings(
        0, None, camera.height_m, camera.pitch_deg, camera.fov_deg, camera.rear, START_S
    )
    return survey(
        video,
        track,
        work / "snapshots",
        replace(settings, whole_recording=False),
        detector=MarkerDetector(),
    )


def quantities(cracks: list[Crack]) -> np.ndarray:
    """Their count, their length and their area."""
    return np.sum([(c.count, c.length_m or 0, c.area_m2 or 0) for c in cracks], axis=0)


def manoeuvres(data: Path, work: Path) -> None:
    for seed in range(400, 406):
        plain, *others = (survey_manoeuvre(each, seed, work) for each in MANOEUVRES.values())
        for name, result in zip(list(MANOEUVRES)[1:], others, strict=True):
            changes = quantities(result.cracks) / quantities(plain.cracks) - 1
            unseen = sorted({stretch.reason for stretch in result.coverage if stretch.reason})
            print(
                f"{seed}, {name}: count, length and area",
                *(f"{change:+.1%}" for change in changes),
                *unseen,
                flush=True,
            )
