"""Boxes as labelling tools save them: our boxes.csv, COCO, Pascal VOC and YOLO."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np
import yaml
from defusedxml import ElementTree

from ..detection.interface import Region, region
from ..errors import InputError
from ..language import tr
from ..numbers import EITHER_MARK, read_counts, read_numbers
from ..tables import decode, find_table, words

BOX_COLUMNS = ("image", "class", "xmin", "ymin", "xmax", "ymax")
# A class, then a box's four numbers and perhaps a confidence. A polygon has at least six.
_MOST_IN_A_YOLO_BOX = 5


@dataclass(frozen=True)
class Entry:
    """The labels of one image. `image` is where it would be, with any ending or none."""

    image: Path
    labels: list[Region]


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, ElementTree.ParseError) as error:
        raise InputError(
            tr("{name} is not a valid COCO, Pascal VOC or YOLO file. Correct it.", name=path.name)
        ) from error


def _named_in(labels_file: Path, name: str) -> Path:
    return labels_file.parent / PureWindowsPath(name).as_posix()


def _recognise(headings: list[str]) -> list[int] | None:
    names = ["".join(words(heading)).replace("filename", "image") for heading in headings]
    return [names.index(name) for name in BOX_COLUMNS] if set(names) >= set(BOX_COLUMNS) else None


def _sides(texts: list[str], table: Path) -> np.ndarray:
    """Among whole numbers of pixels, "1,200" is not 1.2."""
    if any(text.isdigit() for text in texts):
        sides = read_counts(texts, table.name)
    else:
        sides = read_numbers(texts, table.name, decimal_marks=EITHER_MARK)
    if None in sides:
        raise InputError(tr("A box in {name} lacks one of its sides. Correct it.", name=table.name))
    return np.reshape(np.array(sides, float), (-1, 4))


def from_table(table: Path) -> list[Entry]:
    found = find_table(decode(table.read_bytes()), _recognise)
    if found is None:
        raise InputError(
            tr(
                "{name} needs the columns {columns}.",
                name=table.name,
                columns=", ".join(BOX_COLUMNS),
            )
        )
    rows = [[row[column] for column in found[0]] for _, row in found[1]]
    boxed = [row for row in rows if row[1] and any(row[2:])]
    labels: dict[str, list[Region]] = {row[0]: [] for row in rows if row[0]}
    for row, box in zip(boxed, _sides([side for cells in boxed for side in cells[2:]], table)):
        labels.setdefault(row[0], []).append(region(row[1], 1, box))
    return [Entry(_named_in(table, name), regions) for name, regions in labels.items()]


def _round_polygon(coordinates: list[float]) -> np.ndarray:
    points = np.reshape(coordinates, (-1, 2))
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def from_coco(path: Path) -> list[Entry]:
    """None from a JSON file of another kind."""
    raw = path.read_bytes()
    if b'"categories"' not in raw or b'"images"' not in raw:
        return []
    with _plain_errors(path):
        document = json.loads(raw)
        kinds = {category["id"]: category["name"] for category in document["categories"]}
        labels = defaultdict(list)
        for item in document.get("annotations", []):
            if item.get("bbox"):
                left, top, width, height = item["bbox"]
                box = np.array([left, top, left + width, top + height], float)
            else:
                box = _round_polygon([value for part in item["segmentation"] for value in part])
            labels[item["image_id"]].append(region(kinds[item["category_id"]], 1, box))
        return [
            Entry(_named_in(path, image["file_name"]), labels[image["id"]])
            for image in (document["images"] if "annotations" in document else [])
        ]


def from_voc(path: Path) -> list[Entry]:
    """None from an XML file of another kind."""
    text = decode(path.read_bytes())
    if "<annotation" not in text:
        return []
    with _plain_errors(path):
        items = list(ElementTree.fromstring(text).iter("object"))
    texts = [item.findtext(f"bndbox/{side}", "") for item in items for side in BOX_COLUMNS[2:]]
    boxes = _sides([text.strip() for text in texts], path)
    return [Entry(path, [region(i.findtext("name", ""), 1, box) for i, box in zip(items, boxes)])]


def yolo_names(folder: Path) -> dict[int, str]:
    for place in (folder, folder / "labels", folder.parent):
        for path in [*place.glob("classes.txt"), *place.glob("*.names"), *place.glob("*.y*ml")]:
            text = decode(path.read_bytes())
            listed = path.suffix in (".txt", ".names")
            names = text.splitlines() if listed else dict(yaml.safe_load(text)).get("names")
            if names:
                return names if isinstance(names, dict) else dict(enumerate(names))
    raise InputError(
        tr("YOLO labels need their class names. Put classes.txt or data.yaml in the folder.")
    )


def is_yolo(path: Path) -> bool:
    """Rather than a read-me, or a list of classes or images."""
    return all(word.isdigit() for word in decode(path.read_bytes()).split()[:1])


def from_yolo(path: Path, names: dict[int, str]) -> list[Entry]:
    regions = []
    with _plain_errors(path):
        for line in filter(str.strip, decode(path.read_bytes()).splitlines()):
            index, *values = map(float, line.split())
            if len(values) > _MOST_IN_A_YOLO_BOX:
                box = _round_polygon(values[: len(values) // 2 * 2])
            else:
                x, y, width, height = values[:4]
                box = np.array([x - width / 2, y - height / 2, x + width / 2, y + height / 2])
            regions.append(region(str(names[int(index)]), 1, box))
    return [Entry(path, regions)]
