"""The public training data, and its three parts: fit, tune and val."""

import csv
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ..core.detection.interface import Region
from ..core.learning.labels import Labelled

TUNE_ONE_GROUP_IN = 11


@dataclass
class Photo:
    path: Path
    view: str
    part: str
    group: str
    boxes: list[tuple[str, float, float, float, float]] = field(default_factory=list)
    mask: Path | None = None

    def labelled(self) -> Labelled:
        return Labelled(self.path, [Region(box[0], 1, box[1:]) for box in self.boxes])


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _part(row: dict[str, str]) -> str:
    """Whole groups of look-alike images are held out of `train` for choosing settings."""
    if row["split"] == "val":
        return "val"
    return "fit" if zlib.crc32(row["group"].encode()) % TUNE_ONE_GROUP_IN else "tune"


def boxed_photos(data: Path) -> list[Photo]:
    boxes = defaultdict(list)
    for row in _rows(data / "images/boxes.csv"):
        xmin, ymin, xmax, ymax = (float(row[key]) for key in ("xmin", "ymin", "xmax", "ymax"))
        boxes[row["image"]].append((row["class"], xmin, ymin, xmax, ymax))
    return [
        Photo(data / "images" / r["image"], r["view"], _part(r), r["group"], boxes[r["image"]])
        for r in _rows(data / "images/images.csv")
    ]


def masked_photos(data: Path) -> list[Photo]:
    folder = data / "masks"
    return [
        Photo(folder / r["image"], r["set"], _part(r), r["group"], mask=folder / r["mask"])
        for r in _rows(folder / "masks.csv")
    ]
