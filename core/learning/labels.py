"""Labelled images: our boxes.csv, Pascal VOC, YOLO text, or one folder per class."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np
import yaml
from defusedxml import ElementTree

from ..defect_classes import KINDS
from ..detection.interface import Region, region
from ..detection.scoring import NO_CRACK
from ..errors import InputError
from ..language import tr
from ..progress import QUIET, Progress
from ..tables import decode, find_table, number, words
from .images import find_images

BOX_COLUMNS = ("image", "class", "xmin", "ymin", "xmax", "ymax")
_NAMES = {kind: kind for kind in (*KINDS, "repair")} | {
    **dict.fromkeys(("d00", "d01"), "longitudinal"),
    **dict.fromkeys(("d10", "d11"), "transverse"),
    **dict.fromkeys(("d20", "fatigue", "crocodile"), "alligator"),
    **dict.fromkeys(("d40", "potholes"), "pothole"),
    **dict.fromkeys(("patches", "patching"), "patch"),
    **dict.fromkeys(("none", "no", "nocrack", "sound", "negative", "background"), NO_CRACK),
}
Labels = dict[Path, list[Region]]


@dataclass(frozen=True)
class Labelled:
    """With `relative`, boxes are shares of the image's size. Folder labels are not `boxed`."""

    path: Path
    labels: list[Region]
    relative: bool = False
    boxed: bool = True

    def regions(self, picture: np.ndarray) -> list[Region]:
        scale = np.tile(picture.shape[1::-1], 2) if self.relative else 1
        return [region(r.kind, 1, np.multiply(r.box, scale)) for r in self.labels]


def _kind(name: str) -> str | None:
    return next((_NAMES[word] for word in words(name) if word in _NAMES), None)


def _recognise(headings: list[str]) -> list[int] | None:
    names = ["".join(words(heading)).replace("filename", "image") for heading in headings]
    return [names.index(name) for name in BOX_COLUMNS] if set(names) >= set(BOX_COLUMNS) else None


def _from_table(table: Path, images: list[Path]) -> Labels:
    found = find_table(decode(table.read_bytes()), _recognise)
    if found is None:
        raise InputError(
            tr(
                "{name} needs the columns {columns}.",
                name=table.name,
                columns=", ".join(BOX_COLUMNS),
            )
        )
    by_name = defaultdict(list)
    for path in images:
        by_name[path.name.lower()].append(path)
    labels: Labels = {path: [] for path in images}
    for line, row in found[1]:
        name, kind, *box = (row[column] for column in found[0])
        given = PurePosixPath(name.replace("\\", "/").lower())
        paths = by_name[given.name]
        if len(paths) > 1:
            paths = [p for p in paths if f"/{p.as_posix().lower()}".endswith(f"/{given}")]
        for path in paths if kind else []:
            labels[path].append(region(kind, 1, np.array([number(side, line) for side in box])))
    return labels


def _from_voc(path: Path) -> list[Region]:
    return [
        region(
            item.findtext("name", ""),
            1,
            np.array([item.findtext(f"bndbox/{side}") for side in BOX_COLUMNS[2:]], float),
        )
        for item in ElementTree.fromstring(decode(path.read_bytes())).iter("object")
    ]


def _yolo_names(folder: Path) -> dict[int, str]:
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


def _from_yolo(path: Path, names: dict[int, str]) -> list[Region]:
    regions = []
    for line in filter(str.strip, decode(path.read_bytes()).splitlines()):
        index, x, y, width, height = map(float, line.split())
        box = np.array([x - width / 2, y - height / 2, x + width / 2, y + height / 2])
        regions.append(region(str(names[int(index)]), 1, box))
    return regions


def _label_files(folder: Path, images: list[Path], suffix: str) -> dict[Path, Path]:
    """Each image's label file: of those with its name, the one whose folders are most alike."""
    by_stem = defaultdict(list)
    for path in folder.rglob("*"):
        if path.suffix.lower() == suffix:
            by_stem[path.stem].append(path)
    return {
        image: max(by_stem[image.stem], key=lambda path: len(set(path.parts) & set(image.parts)))
        for image in images
        if by_stem[image.stem]
    }


def _read(folder: Path, table: Path | None) -> list[Labelled]:
    images = find_images(folder)
    table = table or next((p for p in folder.iterdir() if p.name.lower() == "boxes.csv"), None)
    if table:
        return [Labelled(*item) for item in _from_table(table, images).items()]
    for suffix in (".xml", ".txt"):
        files = _label_files(folder, images, suffix)
        names = _yolo_names(folder) if files and suffix == ".txt" else None
        labels: Labels = {}
        for image, path in files.items():
            try:
                labels[image] = _from_yolo(path, names) if names else _from_voc(path)
            except (ValueError, KeyError, ElementTree.ParseError) as error:
                raise InputError(
                    tr(
                        "{name} is not a valid Pascal VOC or YOLO box file. Correct it.",
                        name=path.name,
                    )
                ) from error
        if files:
            return [Labelled(image, labels.get(image, []), bool(names)) for image in images]
    whole = np.array([0, 0, 1, 1])
    return [Labelled(path, [region(path.parent.name, 1, whole)], True, False) for path in images]


def read_labels(
    folder: Path, table: Path | None = None, progress: Progress = QUIET
) -> list[Labelled]:
    """An image that has no label is taken to show sound road."""
    try:
        items = _read(folder, table)
    except yaml.YAMLError as error:
        raise InputError(tr("The YOLO data.yaml is not valid YAML. Correct it.")) from error
    unknown = Counter(r.kind for item in items for r in item.labels if not _kind(r.kind))
    known = []
    for item in items:
        kinds = [_kind(r.kind) for r in item.labels]
        labels = [replace(r, kind=k) for r, k in zip(item.labels, kinds) if k and k != NO_CRACK]
        if item.boxed or all(kinds):
            known.append(replace(item, labels=labels))
    if not any(item.labels for item in known):
        raise InputError(
            tr(
                "No labels were found. Use boxes.csv, Pascal VOC or YOLO files, or one folder per "
                "class, with these class names: {classes}.",
                classes=", ".join((*KINDS, NO_CRACK)),
            )
        )
    if unknown:
        progress.warn(
            tr("Labels of unknown classes are ignored: {names}", names=", ".join(unknown))
        )
    return known
