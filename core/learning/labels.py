"""Labelled images: boxes matched to their images, or one folder per class."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import yaml

from ..defect_classes import KINDS
from ..detection.interface import Region, region
from ..detection.scoring import NO_CRACK
from ..errors import InputError
from ..language import tr
from ..progress import QUIET, Progress
from ..tables import listed, words
from .images import IMAGE_SUFFIXES, find_images
from .label_formats import Entry, from_coco, from_table, from_voc, from_yolo, is_yolo, yolo_names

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
    if any(word.startswith(("label", "annot")) for word in words(name)) and "no" in words(name):
        return None  # "no labels yet" is not "no cracks"
    return next((_NAMES[word] for word in words(name) if word in _NAMES), None)


def _folded(name: str) -> str:
    """A Mac stores an accent apart from its letter, and web tools write a space as %20."""
    return unicodedata.normalize("NFC", unquote(name)).casefold()


class _Images:
    def __init__(self, paths: list[Path]) -> None:
        self._by_stem = defaultdict(list)
        for path in paths:
            self._by_stem[_folded(path.stem)].append(path)

    def meant_by(self, named: Path) -> list[Path]:
        """Of those with its name, whatever their endings, the ones whose folders are most alike."""
        paths = self._by_stem[_folded(named.stem)] or self._by_stem[_folded(named.name)]
        folders = {_folded(part) for part in named.parent.parts}

        def likeness(path: Path) -> tuple[bool, int, bool]:
            shared = len(folders & {_folded(part) for part in path.parent.parts})
            return path.parent == named.parent, shared, _folded(path.name) == _folded(named.name)

        best = max(map(likeness, paths), default=None)
        paths = [path for path in paths if likeness(path) == best]
        if len({path.parent for path in paths}) > 1:
            raise InputError(
                tr(
                    "The labels of {name} could be for images in several folders. Give the folder "
                    "with the name, or rename the images.",
                    name=named.name,
                )
            )
        return paths


def _match(entries: list[Entry], images: list[Path], progress: Progress) -> Labels:
    """The labels of each image that has an entry."""
    index, inside = _Images(images), {path.resolve() for path in images}
    labels: Labels = {}
    lost = []
    for entry in entries:
        is_image = entry.image.suffix.lower() in IMAGE_SUFFIXES and entry.image.is_file()
        if is_image and entry.image.resolve() not in inside:
            continue  # the table is of a larger collection
        paths = index.meant_by(entry.image)
        lost += [entry.image.name] if entry.labels and not paths else []
        for path in paths:
            labels.setdefault(path, []).extend(entry.labels)
    # With more lost than there are images without labels, they are of a larger collection too.
    if lost and (len(lost) <= len(images) - len(labels) or not labels):
        raise InputError(
            tr(
                "These labels match no image: {names}. If theirs is here under another name, it "
                "would pass for sound road. Correct the names, or remove the labels.",
                names=listed(lost),
            )
        )
    if lost:
        progress.warn(
            tr("Labels of images that are not here are ignored: {names}", names=listed(lost))
        )
    return labels


def _with_sound_road(labels: Labels, images: list[Path], progress: Progress) -> Labels:
    """An image with no entry is sound road, unless nobody has labelled any in its folder."""
    labelled = {path.parent for path in labels}
    folders = dict.fromkeys(path.parent for path in images if path.parent not in labelled)
    untouched = [folder for folder in folders if _kind(folder.name) != NO_CRACK]
    if untouched and labels:
        progress.warn(
            tr(
                'These folders have no labels and are left out: {names}. Call a folder "none" if '
                "it shows sound road.",
                names=listed(folder.name for folder in untouched),
            )
        )
    return {path: labels.get(path, []) for path in images if path.parent not in untouched}


def _read(folder: Path, table: Path | None, progress: Progress) -> list[Labelled]:
    images = find_images(folder)

    def files(suffix: str) -> list[Path]:
        paths = (path for path in folder.rglob("*") if path.suffix.lower() == suffix)
        return sorted(path for path in paths if not path.name.startswith("."))

    def labelled(entries: list[Entry], relative: bool = False) -> list[Labelled]:
        labels = _with_sound_road(_match(entries, images, progress), images, progress)
        return [Labelled(path, regions, relative) for path, regions in labels.items()]

    table = table or next((p for p in folder.iterdir() if p.name.lower() == "boxes.csv"), None)
    if table and table.suffix.lower() != ".json":
        return labelled(from_table(table))
    coco = [entry for path in ([table] if table else files(".json")) for entry in from_coco(path)]
    if coco or table:  # it lists its sound images too, so the others were never looked at
        return [Labelled(*item) for item in sorted(_match(coco, images, progress).items())]
    if voc := [entry for path in files(".xml") for entry in from_voc(path)]:
        return labelled(voc)
    if yolo := list(filter(is_yolo, files(".txt"))):
        names = yolo_names(folder)
        return labelled([entry for path in yolo for entry in from_yolo(path, names)], relative=True)
    whole = np.array([0, 0, 1, 1])
    return [Labelled(path, [region(path.parent.name, 1, whole)], True, False) for path in images]


def read_labels(
    folder: Path, table: Path | None = None, progress: Progress = QUIET
) -> list[Labelled]:
    """An image that has no label, among others that have, is taken to show sound road."""
    try:
        items = _read(folder, table, progress)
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
                "No labels were found. Use boxes.csv, COCO, Pascal VOC or YOLO files, or one "
                "folder per class, with these class names: {classes}.",
                classes=", ".join((*KINDS, NO_CRACK)),
            )
        )
    if unknown:
        progress.warn(
            tr("Labels of unknown classes are ignored: {names}", names=", ".join(unknown))
        )
    return known
