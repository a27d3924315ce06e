import os
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pavetrace
import pytest
from hypothesis import settings
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.settings import Settings
from pavetrace.core.times import iso
from pavetrace.tools.qgis_process import QgisProcess
from pavetrace.tools.simulator.filming import Film
from pavetrace.tools.simulator.surface import Defect
from pavetrace.tools.simulator.trip import START_S, Trip, write_gpx
from qgis.core import QgsProcessingFeedback, QgsVectorLayer

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@dataclass
class Drive:
    film: Film
    video: Path
    track: Path

    @property
    def settings(self):
        c = self.film.camera
        return Settings(0, None, c.height_m, c.pitch_deg, c.fov_deg, c.rear, START_S)

    @property
    def inputs(self):
        camera = self.film.camera
        return {
            "VIDEO": str(self.video),
            "TRACK": str(self.track),
            "CAMERA_HEIGHT": camera.height_m,
            "CAMERA_PITCH": camera.pitch_deg,
            "CAMERA_FOV": camera.fov_deg,
            "CAMERA_FACING": int(camera.rear),
            "VIDEO_START": iso(START_S),
            "DETECTOR": 3,
        }


@pytest.fixture(scope="session")
def record(tmp_path_factory):
    def write(film, rate=10, noise_m=0, **options):
        folder = tmp_path_factory.mktemp("drive")
        track = write_gpx(folder / "track.gpx", *film.trip.fixes(noise_m))
        return Drive(film, film.write(folder / "drive.mp4", rate, **options), track)

    return write


@pytest.fixture(scope="session")
def drive(record):
    """Ten seconds and three plain defects, which the bundled network finds."""
    defects = [
        Defect("transverse", 20, 0.1, 2.4, 0.1, 20),
        Defect("longitudinal", 42, -0.6, 0.1, 4, 20),
        Defect("alligator", 66, 0.5, 1.4, 2.2),
    ]
    return record(Film(Trip(10, seed=2), Camera((960, 540), 1.5, 20, 70), defects))


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("PAVETRACE_DATA", "missing"))
    if not folder.is_dir():
        pytest.skip("the public data is not here; set DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def plugin(qgis_processing, qgis_iface):
    loaded = pavetrace.classFactory(qgis_iface)
    loaded.initProcessing()
    yield loaded
    loaded.unload()


class Log(QgsProcessingFeedback):
    def __init__(self):
        super().__init__(False)
        self.warnings = []

    def pushWarning(self, text):
        self.warnings.append(text)


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def run(plugin, log):
    from qgis import processing

    def run_algorithm(name, **parameters):
        plain = {key: str(v) if isinstance(v, Path) else v for key, v in parameters.items()}
        return processing.run(f"pavetrace:{name}", plain, feedback=log)

    return run_algorithm


@pytest.fixture
def layers_in():
    return lambda folder: {
        n: folder / f"{n.lower()}.gpkg" for n in ("CRACKS", "SEGMENTS", "COVERAGE")
    }


@pytest.fixture
def surveyed(run, drive, tmp_path, layers_in):
    return run("survey", **drive.inputs, **layers_in(tmp_path / "results"))


@pytest.fixture
def table():
    def read(record, name, order="fid"):
        with closing(sqlite3.connect(record)) as db:
            db.row_factory = sqlite3.Row
            return [dict(row) for row in db.execute(f"SELECT * FROM {name} ORDER BY {order}")]

    return read


@pytest.fixture
def features():
    def read(layer):
        layer = layer if isinstance(layer, QgsVectorLayer) else QgsVectorLayer(str(layer))
        assert layer.isValid()
        return list(layer.getFeatures())

    return read


@pytest.fixture(scope="session")
def qgis_process(tmp_path_factory):
    return QgisProcess(tmp_path_factory.mktemp("profile"))
