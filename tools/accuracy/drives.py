"""Whole surveys of simulated drives, whose truth is known."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from ...core.defect_classes import OPEN
from ...core.detection.network_outputs import overlaps
from ...core.errors import InputError
from ...core.scanning.camera import Camera, usual_lens
from ...core.settings import AUTOMATIC, Settings
from ...core.survey import Survey, survey
from ..datasets import boxed_photos
from ..simulator.filming import Film
from ..simulator.judging import MarkerDetector, pair_up
from ..simulator.surface import Defect, scatter
from ..simulator.trip import START_S, Trip, write_gpx
from .chosen import Chosen

_PHOTO_PIXEL_M = (0.006, 0.008)
_MARGIN_PX = 20


def _given(camera: Camera) -> Settings:
    return Settings(
        0, None, camera.height_m, camera.pitch_deg, camera.fov_deg, camera.rear, START_S
    )


def _survey(
    film: Film,
    path: Path,
    settings: Settings,
    noise_m: float = 0,
    rate: float = 15,
    stamp_s: float | None = START_S,
) -> Survey:
    if not path.exists():
        film.write(path.with_name("unfinished.mp4"), rate, stamp_s).rename(path)
    track = write_gpx(path.with_suffix(".gpx"), *film.trip.fixes(noise_m))
    detector = MarkerDetector() if film.marked else None
    return survey(
        path,
        track,
        path.with_suffix(""),
        replace(settings, whole_recording=False),
        detector=detector,
    )


def _cut_outs(data: Path, part: str) -> list[tuple[str, np.ndarray]]:
    """Labelled defects with a margin of road that holds no other, one per photograph."""
    cut = []
    for photo in (p for p in boxed_photos(data) if (p.view, p.part) == ("motorbike", part)):
        boxes = np.array([box[1:] for box in photo.boxes])
        wide = np.clip(boxes + np.array([-1, -1, 1, 1]) * _MARGIN_PX, 0, 448).astype(int)
        alone = (overlaps(wide, boxes) > 0).sum(axis=1) == 1
        for (kind, *_), (x0, y0, x1, y1), usable in zip(photo.boxes, wide, alone, strict=True):
            if (
                usable
                and kind in OPEN
                and max(x1 - x0, y1 - y0) > (70 if kind == "pothole" else 130)
            ):
                cut.append((kind, cv2.imread(str(photo.path))[y0:y1, x0:x1]))
                break
    return [cut[index] for index in np.random.default_rng(0).permutation(len(cut))]


def photos(data: Path, work: Path, chosen: Chosen) -> None:
    """Real defects that no model was trained on, laid on the simulated road."""
    cameras = [Camera((1920, 1080), 1.4, 15, 70), Camera((1920, 1080), 1.0, 30, 90, rear=True)]
    cut_outs, totals, errors_m = _cut_outs(data, chosen.part)[:120], np.zeros(3), []
    for number, camera in enumerate(cameras):
        rng, defects = np.random.default_rng(number), []
        for place, (kind, photo) in enumerate(cut_outs[number :: len(cameras)]):
            across_m, along_m = np.multiply(photo.shape[1::-1], _PHOTO_PIXEL_M)
            offset_m = rng.uniform(-1, 1) * (1.55 - across_m / 2)
            defects.append(Defect(kind, 12 + 9 * place, offset_m, across_m, along_m, photo=photo))
        trip = Trip(300, speed_m_s=10, seed=40 + number)
        time_s = np.arange(300.0)
        trip = replace(
            trip, duration_s=float(time_s[trip.distance_m(time_s) > defects[-1].distance_m + 10][0])
        )
        film = Film(trip, camera, defects, bounce_deg=0.2)
        settings = chosen.applied(_given(camera))
        cracks = _survey(film, work / f"{chosen.part}{number}.mp4", settings, rate=8).cracks
        pairs = pair_up(film, cracks, 2)
        totals += len(pairs), len(cracks), len(defects)
        errors_m += [error_m for _, _, error_m in pairs]
    hits, found, laid = totals
    print(
        f"{laid:.0f} laid, {found:.0f} found, {hits:.0f} right: F1 "
        f"{2 * hits / (found + laid):.3f}, median error {np.median(errors_m):.2f} m"
    )


def drawn(data: Path, work: Path, chosen: Chosen) -> None:
    """Drawn defects of every open class, through the real detector."""
    totals, severities = np.zeros(3), Counter[str]()
    for seed in range(300, 304):
        film = replace(_random_film(seed, 25, 0.2), marked=False)
        settings = chosen.applied(_given(film.camera))
        cracks = _survey(film, work / f"{seed}.mp4", settings, rate=8).cracks
        totals += len(pair_up(film, cracks, 2)), len(cracks), len(film.defects)
        severities.update(f"{crack.kind} {crack.severity}" for crack in cracks)
    hits, found, laid = totals
    print(
        f"{laid:.0f} drawn, {found:.0f} found, {hits:.0f} right: F1 {2 * hits / (found + laid):.3f}"
    )
    print(dict(sorted(severities.items())))


def _random_film(seed: int, duration_s: float, bounce_deg: float) -> Film:
    rng = np.random.default_rng(seed)
    fov_deg = rng.uniform(110, 125) if seed % 4 == 3 else rng.uniform(60, 90)
    camera = Camera(
        (960, 540),
        rng.uniform(1, 2),
        rng.uniform(8, 30),
        fov_deg,
        bool(seed % 2),
        lens=usual_lens(fov_deg),
    )
    stop_s = duration_s / 2 if seed % 3 == 0 else None
    trip = Trip(duration_s, rng.uniform(7, 13), 0.35, rng.uniform(25, 70), stop_s, 2 * 3600, seed)
    return Film(
        trip, camera, scatter(10, float(trip.distance_m(duration_s)) - 10, seed), True, bounce_deg
    )


def _length_errors(film: Film, result: Survey, within_m: float) -> list[float]:
    pairs = pair_up(film, result.cracks, within_m)
    return [abs(c.length_m / d.length_m - 1) for d, c, _ in pairs if c.length_m and d.length_m]


def geometry(data: Path, work: Path) -> None:
    """A perfect detector, the true camera and a clean track."""
    for seed in range(100, 104):
        film = _random_film(seed, 30, 0)
        result = _survey(film, work / f"{seed}.mp4", _given(film.camera), rate=10)
        pairs = pair_up(film, result.cracks, 2)
        print(
            f"rear {film.camera.rear}: {len(film.defects)} laid, {len(result.cracks)} "
            f"found, {len(pairs)} right,",
            f"worst place {max(p[2] for p in pairs):.2f} m, worst length "
            f"{max(_length_errors(film, result, 2)):.0%}",
        )


def setup(data: Path, work: Path) -> None:
    """Nothing given: a wrong or missing date, four hours of 1 Hz track, 3 m of GPS noise."""
    for seed in range(200, 208):
        film = _random_film(seed, 60, 0.3)
        stamp_s = [START_S + 7200, START_S + 60, START_S - 3600 - 217, None][seed // 2 % 4]
        try:
            result = _survey(film, work / f"{seed}.mp4", AUTOMATIC, 3, 20, stamp_s)
        except InputError as error:
            print("refused:", error)
            continue
        true, found, errors = film.camera, result.setup.camera, _length_errors(film, result, 10)
        print(
            f"clock {result.setup.clock.start_s - START_S:+.2f} s, facing "
            f"{'right' if true.rear == found.rear else 'WRONG'},",
            f"pitch {found.pitch_deg - true.pitch_deg:+.1f}, height "
            f"{found.height_m / true.height_m - 1:+.0%},",
            f"field of view {found.fov_deg - true.fov_deg:+.0f} of {true.fov_deg:.0f},",
            f"{result.setup.camera_source},",
            f"lengths within 20%: {sum(e <= 0.2 for e in errors)} of {len(errors)}",
            flush=True,
        )
