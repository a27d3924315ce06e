"""The public training data, and its three parts: fit, tune and val."""

import csv
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from ..core.detection.interface import Region
from ..core.learning.labels import Labelled

TUNE_ONE_GROUP_IN = 11
# The draw alone leaves almost no potholes and no badly cracked highway to tune on.
_ALSO_TUNE = ("India-10", "India-21", "080BDF0070", "rtk-11", "rtk-14")


@dataclass
class Photo:
    path: Path
    view: str
    part: str
    group: str
    boxes: list[tuple[str, float, float, float, float]] = field(default_factory=list)
    mask: Path | None = None
    covers: list[tuple[float, ...]] = field(default_factory=list)
    surface: str = "asphalt"

    @property
    def source(self) -> str:
        """The country of a dashcam picture, and the view of any other."""
        return self.path.name.split("_")[0] if self.view == "dashcam" else self.view

    def labelled(self) -> Labelled:
        return Labelled(self.path, [Region(box[0], 1, box[1:]) for box in self.boxes])


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _part(row: dict[str, str]) -> str:
    """Whole groups of look-alike images are held out of `train` for choosing settings."""
    if row["split"] == "val":
        return "val"
    drawn = zlib.crc32(row["group"].encode()) % TUNE_ONE_GROUP_IN == 0
    drawn &= "surface" not in row  # its groups are so few that the draw takes half the paving
    return "tune" if drawn or row["group"] in _ALSO_TUNE else "fit"


def _box(row: dict[str, str]) -> tuple[float, float, float, float]:
    return float(row["xmin"]), float(row["ymin"]), float(row["xmax"]), float(row["ymax"])


def boxed_photos(data: Path) -> list[Photo]:
    folder = data / "images"
    photos = {
        r["image"]: Photo(folder / r["image"], r["view"], _part(r), r["group"])
        for r in _rows(folder / "images.csv")
    }
    for row in _rows(folder / "boxes.csv"):
        photos[row["image"]].boxes.append((row["class"], *_box(row)))
    for row in _rows(folder / "covers.csv"):
        photos[row["image"]].covers.append(_box(row))
    return list(photos.values())


def masked_photos(data: Path) -> list[Photo]:
    folder = data / "masks"
    return [
        Photo(folder / r["image"], r["set"], _part(r), r["group"], mask=folder / r["mask"])
        for r in _rows(folder / "masks.csv")
    ]


def surface_photos(data: Path) -> list[Photo]:
    folder = data / "surfaces"
    return [
        Photo(
            folder / r["image"],
            "surfaces",
            _part(r),
            r["group"],
            mask=folder / r["mask"],
            surface=r["surface"],
        )
        for r in _rows(folder / "surfaces.csv")
    ]


def training_photos(data: Path) -> list[Photo]:
    photos = boxed_photos(data) + masked_photos(data) + surface_photos(data)
    return [photo for photo in photos if photo.part == "fit"]
