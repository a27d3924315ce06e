"""Seams and traced lines of simulated drives with bounce and GPS noise, against the truth."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import shapely

from ...core.defect_classes import BY_LENGTH
from ...core.detection.catalogue import load_for_survey
from ...core.detection.interface import Detector
from ...core.geodesy import lengths_m
from ...core.mosaic.mosaic import write_mosaic
from ...core.mosaic.strips import PIXEL_M, StripPicture
from ...core.progress import QUIET
from ...core.records import Crack
from ...core.scanning.camera import Camera
from ...core.scanning.scan import Scan, Scanned
from ...core.settings import Settings
from ...core.setup.preparation import Preparation, open_drive
from ..simulator import surface
from ..simulator.filming import Film
from ..simulator.judging import MarkerDetector, pair_up
from ..simulator.trip import PLANE, START_S, Trip, write_gpx
from .chosen import Chosen

_PATCH_PX = (24, 60)
_COLUMNS_PX = (110, 220, 330)
_SEARCH_PX = 40
_LEAST_MATCH = 0.35
_NEAR_M = 0.10


def scan_film(film: Film, work: Path, detector: Detector, rate: float, noise_m: float) -> Scanned:
    camera = film.camera
    settings = Settings(
        0,
        None,
        camera.height_m,
        camera.pitch_deg,
        camera.fov_deg,
        camera.rear,
        START_S,
        None,
        False,
    )
    track = write_gpx(work / "track.gpx", *film.trip.fixes(noise_m))
    drive = open_drive(film.write(work / "drive.mp4", rate), track, settings)
    setup = Preparation(drive.recording, settings, detector, QUIET).setup(drive)
    return Scan(drive, setup, detector).run(work, None, QUIET, strips=work)


def _detail(picture: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(np.ascontiguousarray(picture[..., :3]), cv2.COLOR_BGR2GRAY).astype(
        np.float32
    )
    return cv2.GaussianBlur(grey, (0, 0), 1) - cv2.blur(grey, (15, 15))


def seam_jumps_m(film: Film, scanned: Scanned) -> Iterator[float]:
    """Each small patch of the strips is found on the true road. A seam shows as a jump between the
    places of two patches, one after the other, so this bounds it.
    """
    tiles = range(int(film.trip.distance_m(film.trip.duration_s) / surface.PERIOD_M) + 2)
    road = np.vstack(
        [surface.tile(n, film.defects, film.marked)[:, 560:-560] for n in (-1, *tiles)]
    )
    truth = _detail(
        cv2.resize(road, None, fx=surface.PIXEL_M / PIXEL_M, fy=surface.PIXEL_M / PIXEL_M)
    )
    strips = np.vstack([StripPicture(strip, Path()).picture[::-1] for strip in scanned.strips])
    detail, (tall, wide) = _detail(strips), _PATCH_PX
    period_px = round(surface.PERIOD_M / PIXEL_M)
    for column in _COLUMNS_PX:
        place, before = None, None
        for row in range(0, len(strips) - tall, tall):
            window = np.s_[row : row + tall, column : column + wide]
            if not strips[window][..., 3].all():
                before = None
                continue
            # The road's grain repeats, so the first patch is looked for in one period only.
            start = (
                np.array([period_px // 2 + row, 0])
                if place is None
                else np.maximum(place + (row, column) - _SEARCH_PX, 0)
            )
            end = start + (
                (period_px, truth.shape[1]) if place is None else np.add(_PATCH_PX, 2 * _SEARCH_PX)
            )
            scores = cv2.matchTemplate(
                truth[start[0] : end[0], start[1] : end[1]], detail[window], cv2.TM_CCOEFF_NORMED
            )
            if scores.max() < (_LEAST_MATCH if place is not None else 0.5):
                continue
            place = start + np.unravel_index(scores.argmax(), scores.shape) - (row, column)
            if before is not None:
                yield float(np.hypot(*(place - before)) * PIXEL_M)
            before = place


def share_near_line(film: Film, defect: surface.Defect, crack: Crack) -> float:
    """How much of the true crack lies by the traced lines, less their common offset."""
    lines = shapely.transform(crack.shape, PLANE.to_metres)
    places = shapely.get_coordinates(shapely.LineString(defect.lines[0]).segmentize(0.02))
    truth = film.trip.xy(places[:, 1], places[:, 0])
    truth += np.subtract(
        *(
            np.reshape(shape.bounds, (2, 2)).mean(axis=0)
            for shape in (lines, shapely.LineString(truth))
        )
    )
    for _ in range(10):
        nearest = shapely.get_coordinates(shapely.shortest_line(lines, shapely.points(truth)))[::2]
        truth += (nearest - truth).mean(axis=0)
    return float((shapely.distance(lines, shapely.points(truth)) <= _NEAR_M).mean())


def line_shares(film: Film, cracks: list[Crack]) -> list[float]:
    pairs = pair_up(film, cracks, 10)
    return [
        share_near_line(film, defect, crack)
        for defect, crack, _ in pairs
        if defect.kind in BY_LENGTH
    ]


def mosaics(data: Path, work: Path, chosen: Chosen) -> None:
    cameras = [
        Camera((1280, 720), 1.5, 18, 72),
        Camera((1280, 720), 1.1, 28, 88, rear=True),
        Camera((1280, 720), 1.3, 8, 65),
    ]
    for seed, camera in enumerate(cameras, 500):
        trip = Trip(16, 10, tightest_radius_m=40, seed=seed)
        defects = surface.scatter(10, float(trip.distance_m(16)) - 10, seed, 4)
        for name, detector in (
            ("perfect", MarkerDetector()),
            ("real", load_for_survey(chosen.detector, chosen.model)),
        ):
            film = Film(trip, camera, defects, marked=name == "perfect", bounce_deg=0.3)
            scanned = scan_film(film, work, detector, rate=10, noise_m=2)
            write_mosaic(mosaic := work / f"{seed}_{name}.gpkg", scanned.strips, scanned.coverage)
            jumps_m, shares = list(seam_jumps_m(film, scanned)), line_shares(film, scanned.cracks)
            km = sum(lengths_m([strip.line for strip in scanned.strips])) / 1000
            print(
                f"{seed}, {name} detector: of {len(jumps_m)} steps between patches, 99% are",
                f"within {100 * np.percentile(jumps_m, 99):.1f} cm and all within",
                f"{100 * max(jumps_m):.1f}; {sum(share >= 0.95 for share in shares)} of",
                f"{len(shares)} cracks have 95% of their length by their line, the worst",
                f"{min(shares):.0%}; {mosaic.stat().st_size / 1e6 / km:.1f} MB a km",
                flush=True,
            )
