"""Every other algorithm, on a small and a large input."""

import time
from pathlib import Path
from typing import Any

import numpy as np
from qgis.core import QgsCoordinateTransformContext, QgsFeature, QgsVectorFileWriter, QgsVectorLayer

from ...core.records import Crack, Road, Stretch
from ...processing.writing import table_of
from ...ui.crack_queue import CrackQueue
from ..qgis_process import QgisProcess
from ..simulator import town
from ..simulator.stills import write_stills
from .clips import Clips
from .timing import algorithm, measure


def save(path: Path, record_type: Any, records: list) -> None:
    table, options = table_of(record_type, records), QgsVectorFileWriter.SaveVectorOptions()
    writer = QgsVectorFileWriter.create(
        str(path), table.fields, table.shape, table.crs, QgsCoordinateTransformContext(), options
    )
    for geometry, values in table.rows:
        feature = QgsFeature()
        feature.setGeometry(geometry)
        feature.setAttributes(values)
        writer.addFeature(feature)


def _town(folder: Path, blocks: int, drives: int, drive_km: float) -> dict[str, Path]:
    """Drives zigzag through a street grid, with a crack every 5 m."""
    paths = {
        name: folder / f"{name}_{blocks}_{drives}.gpkg" for name in ("CRACKS", "COVERAGE", "ROADS")
    }
    if not paths["ROADS"].exists():
        rng, cracks, coverage = np.random.default_rng(0), [], []
        for number in range(drives):
            path = town.zigzag(blocks, drive_km, rng)
            found, driven = path.survey(path.defects(int(path.length_m / 5), rng), number, 3)
            cracks += found
            coverage += driven
        save(paths["CRACKS"], Crack, cracks)
        save(paths["COVERAGE"], Stretch, coverage)
        save(paths["ROADS"], Road, town.grid(blocks))
    return paths


def every_algorithm(qgis: QgisProcess, clips: Clips) -> None:
    out = clips.folder / "out"

    def show(size: str, name: str, **parameters: Any) -> None:
        ((seconds, megabytes),) = measure(algorithm(qgis, name, **parameters), runs=1)
        print(f"{name}, {size}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)

    show("start-up alone", "installlibraries")
    for size, (blocks, drives, km) in {
        "5 km, 220 roads": (10, 1, 5),
        "100 km, 10,000 roads": (70, 4, 25),
        "100 km, 100,000 roads": (224, 4, 25),
        "1,000 km, 100,000 roads": (224, 40, 25),
    }.items():
        layers, segments = _town(clips.folder, blocks, drives, km), out / "segments.gpkg"
        show(size, "rateroads", **layers, SEGMENTS=segments)
        if (blocks, drives) != (224, 4):
            show(size, "compare", BEFORE=segments, AFTER=segments, OUTPUT=out / "change.gpkg")
            show(size, "plan", SEGMENTS=segments, BUDGET=drives * 1e5, OUTPUT=out / "plan.gpkg")
            files = {"OUTPUT": out / "report.pdf", "SPREADSHEET": out / "report.xlsx"}
            show(
                size,
                "report",
                SEGMENTS=segments,
                CRACKS=layers["CRACKS"],
                PLAN=out / "plan.gpkg",
                **files,
            )
    for minutes in (1, 600):
        show(f"{minutes} min", "importtrack", INPUT=clips.track(minutes), OUTPUT=out / "track.gpkg")
    for minutes, video in ((1, clips.minute()), (10, clips.repeated(10))):
        show(
            f"{minutes} min",
            "checksetup",
            VIDEO=video,
            TRACK=clips.track(minutes),
            OUTPUT=out / "check.html",
        )
    for each in (5, 200):
        stills, size = write_stills(clips.folder / f"stills{each}", each, 3), f"{5 * each} images"
        show(size, "detectimages", INPUT=stills, DETECTOR=3, OUTPUT=out / "boxes.csv")
        show(size, "train", INPUT=stills, OUTPUT=out / "model.npz")
        show(size, "evaluate", INPUT=stills, DETECTOR=3, OUTPUT=out / "page.html")
    _review(_town(clips.folder, 224, 10, 25)["CRACKS"])


def _review(path: Path) -> None:
    layer, began = QgsVectorLayer(str(path)), time.perf_counter()
    queue, opened = CrackQueue(layer, False), time.perf_counter()
    for _ in range(100):
        queue.change({"status": "confirmed"})
        queue.move(1)
        queue.crack()
    each_ms = 10 * (time.perf_counter() - opened)
    print(
        f"review, {len(queue.ids):,} cracks: {opened - began:.2f} s to open, "
        f"{each_ms:.1f} ms a decision"
    )
    layer.rollBack()
