"""The network on still images."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from ...core.detection.catalogue import load_detector
from ...core.detection.interface import region
from ...core.learning.labels import Labelled
from ...core.scanning.camera import Camera
from ..datasets import masked_photos
from .stills import detect, show, show_trivial, val_images


def _through_a_wide_lens(item: Labelled, folder: Path) -> Labelled:
    """The picture as if it filled a 110 degree view, and a fisheye had taken it."""
    picture = cv2.imread(str(item.path))
    flat = Camera(picture.shape[1::-1], fov_deg=110)
    fisheye = replace(flat, lens=0.2)
    pixels = np.indices(flat.size[::-1]).transpose(1, 2, 0)[..., ::-1]
    source = flat.project(fisheye.rays(pixels)).astype(np.float32)
    cv2.imwrite(
        str(folder / f"{item.path.stem}.png"), cv2.remap(picture, source, None, cv2.INTER_LINEAR)
    )
    labels = []
    for label in item.labels:
        xs, ys = (np.linspace(label.box[axis], label.box[axis + 2], 9) for axis in (0, 1))
        moved = fisheye.project(flat.rays(np.stack(np.meshgrid(xs, ys), axis=-1))).reshape(-1, 2)
        labels.append(region(label.kind, 1, np.concatenate([moved.min(axis=0), moved.max(axis=0)])))
    return Labelled(folder / f"{item.path.stem}.png", labels)


def _masks(data: Path) -> None:
    detector, near = load_detector(), np.ones((7, 7), np.uint8)
    for view in ("highway", "closeup"):
        counts = np.zeros(4)
        for photo in (p for p in masked_photos(data) if (p.view, p.part) == (view, "val")):
            mask = cv2.imread(str(photo.mask), cv2.IMREAD_GRAYSCALE)
            found = detector.detect(cv2.imread(str(photo.path)), 1).cracks & (
                (mask > 0) | (view == "closeup")
            )
            for offset, (ours, theirs) in ((0, (found, mask == 255)), (2, (mask == 255, found))):
                counts[offset : offset + 2] += (
                    (ours & (cv2.dilate(theirs.astype(np.uint8), near) > 0)).sum(),
                    ours.sum(),
                )
        print(
            f"crack pixels within 3 px, {view}: precision {counts[0] / counts[1]:.2f}, recall "
            f"{counts[2] / counts[3]:.2f}"
        )


def network(data: Path, work: Path) -> None:
    for view in ("motorbike", "dashcam"):
        val = val_images(data, view)
        show(view, detect(val, work))
        show_trivial(val)
        show(f"{view}, wide lens", detect([_through_a_wide_lens(item, work) for item in val], work))
    _masks(data)
