"""Folders of still images."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from ..detection.interface import Detector, Region
from ..errors import InputError
from ..language import tr
from ..progress import QUIET, Progress
from ..scanning.snapshots import read_picture
from ..video.threads import single_threaded_libraries

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
MOST_IMAGES = 200_000
Result = TypeVar("Result")


def find_images(folder: Path) -> list[Path]:
    """Every image in a folder and below it, hidden files aside."""
    paths = []
    for path in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in IMAGE_SUFFIXES and not hidden and path.is_file():
            paths.append(path)
        if len(paths) > MOST_IMAGES:
            raise InputError(
                tr("The folder has over {limit:,} images. Split it.", limit=MOST_IMAGES)
            )
    if not paths:
        raise InputError(
            tr("There are no JPEG, PNG, WebP, BMP or TIFF images in {folder}.", folder=folder)
        )
    return sorted(paths)


def fingerprint(picture: np.ndarray) -> str:
    """The same for the same pixels, whatever the file is called."""
    return hashlib.sha256(picture[::3, ::3].tobytes()).hexdigest()[:12]


def map_images(
    paths: Sequence[Path], work: Callable[[int, np.ndarray], Result], progress: Progress
) -> Iterator[tuple[int, Result]]:
    """`work` on each image with its index, on every core. Unreadable files are reported."""

    def attempt(index: int) -> list[Result]:
        try:
            picture = None if progress.cancelled() else read_picture(paths[index])
        except cv2.error:
            picture = None
        return [] if picture is None else [work(index, picture)]

    read = 0
    with single_threaded_libraries(), ThreadPoolExecutor(min(6, os.cpu_count() or 1)) as pool:
        for index, results in enumerate(pool.map(attempt, range(len(paths)))):
            progress.reach((index + 1) / len(paths))
            if not results:
                progress.warn(
                    tr("{name} is not a readable image; skipped.", name=paths[index].name)
                )
            read += len(results)
            yield from ((index, result) for result in results)
    if not read:
        raise InputError(tr("None of the images could be read. Check that they were copied whole."))


def detect_images(
    folder: Path, detector: Detector, progress: Progress = QUIET
) -> list[tuple[str, Region]]:
    """Each region found, with its image's path within the folder."""
    paths = find_images(folder)
    found = map_images(
        paths, lambda _, picture: detector.detect(picture, detector.threshold), progress
    )
    return [
        (paths[index].relative_to(folder).as_posix(), region)
        for index, findings in found
        for region in findings.regions
    ]
