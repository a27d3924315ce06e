"""Adding a drive to a large record, and deciding in it: record FOLDER [KILOMETRES].

The record is simulated: drives of 10 km through a street grid, with an observation every 5 m.
"""

import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from ...core.town.footage import Footage
from ...core.town.format import pictures_of
from ...core.town.record import open_record, reading
from ..qgis_process import QgisProcess
from ..simulator import town
from .clips import Clips

_DRIVE_KM = 10
_DECISIONS = 50
# A drive comes out a little shorter than asked.
_DRIVES_PER_KM = 0.106
_FEATURE_BYTES, _PICTURE_BYTES = 800, 80_000


def _blocks(kilometres: int) -> int:
    """A grid with about as much street as was driven, so that many drives meet."""
    return int(np.sqrt(kilometres / 0.2))


def _drive(number: int, kilometres: int) -> Footage:
    """A drive that retraces an earlier one, as every third does, finds most of its defects."""
    rng = np.random.default_rng(number - (number % 3 == 2))
    path = town.zigzag(_blocks(kilometres), _DRIVE_KM, rng)
    defects = path.defects(int(path.length_m / 4), rng)
    return path.footage(defects, number, noise_m=3, missed=0.25, false_alarms=len(defects) // 20)


def _as_surveyed(clip: Footage, snapshots: Path) -> Footage:
    """With a picture and features for each observation, and twice as many candidates."""
    snapshots.mkdir(exist_ok=True)
    clip.candidates = [replace(crack, features=bytes(_FEATURE_BYTES)) for crack in clip.cracks * 2]
    for number, crack in enumerate(clip.cracks):
        (picture := snapshots / f"{number}.jpg").write_bytes(bytes(_PICTURE_BYTES))
        crack.snapshot, crack.features = str(picture), bytes(_FEATURE_BYTES)
    return clip


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall_s, time.process_time() - cpu_s


def _add(record: Path, clip: Footage) -> None:
    with open_record(record) as opened:
        opened.add([clip])


def _reject(record: Path, defect_id: str) -> None:
    with open_record(record) as opened:
        opened.decide(defect_id, status="rejected")


def _build(record: Path, kilometres: int) -> None:
    unfinished = record.with_name(f"unfinished_{record.name}")
    unfinished.unlink(missing_ok=True)
    with open_record(unfinished, create=True) as opened:
        opened.set_roads(town.grid(_blocks(kilometres)))
    for number in range(round(kilometres * _DRIVES_PER_KM)):
        _add(unfinished, _drive(number, kilometres))
    unfinished.rename(record)


def main(folder: Path, kilometres: int = 2000) -> None:
    built, record = folder / f"town_{kilometres}.gpkg", folder / "town.gpkg"
    if not built.exists():
        wall_s, cpu_s = _timed(lambda: _build(built, kilometres))
        print(f"building it, a drive at a time: {wall_s:.0f} s, {cpu_s:.0f} s of CPU")
    shutil.copyfile(built, record)
    shutil.rmtree(pictures_of(record), ignore_errors=True)
    with reading(record) as db:
        driven_km = db.value("SELECT sum(length_m) FROM drives") / 1000
        observations = db.value("SELECT count(*) FROM observations")
        defect_ids = [held for (held,) in db.run("SELECT defect_id FROM cracks WHERE count > 0")]
    print(
        f"{driven_km:,.0f} km, {observations:,} observations, {record.stat().st_size / 2**20:.0f} "
        f"MB on disk"
    )
    for number in range(kilometres, kilometres + 3):
        clip = _as_surveyed(_drive(number, kilometres), folder / "snapshots")
        wall_s, cpu_s = _timed(partial(_add, record, clip))
        print(
            f"adding {_DRIVE_KM} km, {len(clip.cracks):,} observations: {wall_s:.1f} s, "
            f"{cpu_s:.1f} s of CPU"
        )
    chosen = np.random.default_rng(0).choice(len(defect_ids), _DECISIONS).tolist()
    walls_s, cpus_s = zip(
        *(_timed(partial(_reject, record, defect_ids[i])) for i in chosen), strict=True
    )
    print(
        f"a decision: median {median(walls_s):.3f} s, slowest {max(walls_s):.3f} s; CPU "
        f"{median(cpus_s):.3f} s, {max(cpus_s):.3f} s"
    )
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def large_town(qgis: QgisProcess, clips: Clips) -> None:
    """In a process of its own, so that the memory is the record's alone."""
    subprocess.run([sys.executable, "-m", __name__, str(clips.folder)], check=True)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
