"""The strip review in the real QGIS window, on a simulated record: review FOLDER [KILOMETRES]."""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import shapely

from ...core.defect_classes import BY_LENGTH
from ...core.geodesy import METRES_PER_DEGREE
from ...core.records import Crack
from ...core.town.record import open_record
from ..qgis_process import QgisProcess
from ..screenshots import run_in_window
from ..simulator import town
from .clips import Clips

_DRIVE_KM = 10
# As many as the most cracked of the real clips has.
_FINDINGS_PER_KM = 137
_SHAPE_POINTS = 20


def _shape(crack: Crack, rng: np.random.Generator) -> shapely.Geometry:
    steps_m = rng.normal(0.08, 0.05, (_SHAPE_POINTS, 2)).cumsum(axis=0)
    line = shapely.LineString(
        (crack.lon, crack.lat) + (steps_m - steps_m.mean(axis=0)) / METRES_PER_DEGREE
    )
    return line if crack.kind in BY_LENGTH else line.convex_hull


def _build(record: Path, kilometres: int) -> None:
    """The drives cross and retrace each other at random."""
    blocks, driven_km, number = int(np.sqrt(kilometres / 0.2)), 0.0, 0
    unfinished = record.with_name("unfinished.gpkg")
    unfinished.unlink(missing_ok=True)
    with open_record(unfinished, create=True) as opened:
        opened.set_roads(town.grid(blocks))
        while driven_km < kilometres:
            rng = np.random.default_rng(number)
            path = town.zigzag(blocks, _DRIVE_KM, rng)
            defects = path.defects(int(path.length_m / 1000 * _FINDINGS_PER_KM), rng)
            clip = path.footage(defects, number, record.parent)
            for crack in clip.cracks:
                crack.shape = _shape(crack, rng)
            opened.add([clip])
            driven_km, number = driven_km + path.length_m / 1000, number + 1
    unfinished.rename(record)


def main(folder: Path, kilometres: int = 400) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (built := folder / f"built_{kilometres}.gpkg").exists():
        _build(built, kilometres)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        home = Path(name).absolute()
        shutil.copytree(folder / "unfinished_pictures", home / "unfinished_pictures")
        run_in_window(home, f"{__package__}.reviewer", shutil.copyfile(built, home / "town.gpkg"))


def strips(qgis: QgisProcess, clips: Clips) -> None:
    main(clips.folder / "review")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
