"""Running `detectimages` on labelled images, and printing its scores."""

import csv
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from ...core.detection import scoring
from ...core.detection.interface import Region, region
from ...core.learning.labels import Labelled
from ..datasets import boxed_photos
from ..qgis_process import QgisProcess


def val_images(data: Path, view: str) -> list[Labelled]:
    return [
        photo.labelled()
        for photo in boxed_photos(data)
        if (photo.view, photo.part) == (view, "val")
    ]


def detect(items: list[Labelled], work: Path, **options: object) -> scoring.Results:
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        for item in items:
            shutil.copy(item.path, folder)
        QgisProcess(Path(home)).run(
            "detectimages", INPUT=folder, OUTPUT=work / "boxes.csv", **options
        )
    with (work / "boxes.csv").open(encoding="utf-8-sig") as file:
        for name, kind, confidence, *box in list(csv.reader(file))[1:]:
            found[name].append(region(kind, float(confidence), np.array(box, float)))
    return [(item.labels, found[item.path.name]) for item in items]


def show(name: str, results: scoring.Results) -> None:
    tally, recalls = scoring.box_tally(results), scoring.recalls(scoring.confusion(results))
    per_class = [round(scoring.frame_tally(results, kind).f1, 3) for kind in scoring.COMMON_CRACKS]
    print(
        f"{name}: four-way {np.nanmean(recalls):.3f} {recalls.round(2)},",
        f"frame F1 {scoring.frame_f1(results):.3f} {per_class},",
        f"box F1 {tally.f1:.3f} (precision {tally.precision:.2f}, recall {tally.recall:.2f}),",
        f"at IoU 0.3 {scoring.box_tally(results, 0.3).f1:.3f},",
        f"potholes {scoring.box_tally(results, kinds=['pothole']).f1:.3f}",
        flush=True,
    )


def show_trivial(items: list[Labelled]) -> None:
    everything = [Region(kind, 1, (0, 0, 1, 1)) for kind in scoring.COMMON_CRACKS]
    show("every type, every frame", [(item.labels, everything) for item in items])
