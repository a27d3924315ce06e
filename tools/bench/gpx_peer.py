"""Our GPX reader beside gpxpy, on 36,000 points: python -m pavetrace.tools.bench.gpx_peer"""

import tempfile
import time
from pathlib import Path

import gpxpy

from ...core.tracks import read_track
from ..simulator.trip import Trip, write_gpx


def _with_gpxpy(path: Path) -> list[tuple[float, float, float]]:
    points = gpxpy.parse(path.read_text()).walk(only_points=True)
    return [(point.longitude, point.latitude, point.time.timestamp()) for point in points]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = write_gpx(Path(folder, "track.gpx"), *Trip(3600).fixes(rate_hz=10))
        for name, read in {"PaveTrace": read_track, "gpxpy": _with_gpxpy}.items():
            start_s = time.process_time()
            read(path)
            print(f"{name}: {time.process_time() - start_s:.2f} s of processor time")


if __name__ == "__main__":
    main()
