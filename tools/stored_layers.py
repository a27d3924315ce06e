"""The layers that an earlier commit writes, for the upgrade tests: stored_layers COMMIT ZIP."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .qgis_process import ROOT

# Run by the earlier commit, and so written against its modules.
_SURVEY = """
import json, sys
from pathlib import Path
import numpy as np
from pavetrace.core.camera import Camera
from pavetrace.tools.qgis_process import QgisProcess
from pavetrace.tools.simulator.filming import Film
from pavetrace.tools.simulator.surface import Defect
from pavetrace.tools.simulator.trip import PLANE, Trip, write_gpx

folder, trip = Path(sys.argv[1]), Trip(10, seed=2)
defects = [
    Defect("transverse", 20, 0.1, 2.4, 0.1, 20),
    Defect("longitudinal", 42, -0.6, 0.1, 4, 20),
    Defect("alligator", 66, 0.5, 1.4, 2.2),
]
Film(trip, Camera((960, 540), 1.5, 20, 70), defects).write(folder / "drive.mp4", 10)
write_gpx(folder / "track.gpx", *trip.fixes(0))
points = PLANE.to_lonlat(trip.xy(np.linspace(0, 100, 21), -1.8)).tolist()
line = {"type": "LineString", "coordinates": points}
road = {"properties": {"name": "Mill Lane"}, "geometry": line}
(folder / "roads.geojson").write_text(json.dumps({"type": "Feature"} | road))
QgisProcess(folder.with_name("profile")).run(
    "survey", VIDEO=folder / "drive.mp4", TRACK=folder / "track.gpx",
    ROADS=folder / "roads.geojson", ROAD_ID_FIELD="name",
    CAMERA_HEIGHT=1.5, CAMERA_PITCH=20, CAMERA_FOV=70, CAMERA_FACING=0, TIME_OFFSET=0,
    **{name: folder / f"{name.lower()}.gpkg" for name in ("CRACKS", "SEGMENTS", "COVERAGE")},
)
"""


def main(commit: str, archive: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        (home / "survey").mkdir()
        subprocess.run(
            ["git", "archive", "--prefix=pavetrace/", "-o", home / "old.tar", commit],
            cwd=ROOT,
            check=True,
        )
        shutil.unpack_archive(home / "old.tar", home)
        environment = os.environ | {"PYTHONPATH": name}
        subprocess.run(
            [sys.executable, "-c", _SURVEY, home / "survey"], cwd=home, env=environment, check=True
        )
        for footage in ("drive.mp4", "track.gpx"):
            (home / "survey" / footage).unlink()
        shutil.make_archive(str(archive.with_suffix("")), "zip", home / "survey")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
