"""The networks on still images."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from ...core.defect_classes import MENDED, OPEN
from ...core.detection import scoring
from ...core.detection.catalogue import load_detector
from ...core.detection.interface import region
from ...core.learning.labels import Labelled
from ...core.scanning.camera import Camera
from ..datasets import Photo, boxed_photos, masked_photos
from .chosen import Chosen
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


def masks(data: Path, work: Path, chosen: Chosen) -> None:
    detector, near = load_detector(chosen.detector, chosen.model), np.ones((7, 7), np.uint8)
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


def show_by_source(photos: list[Photo], results: scoring.Results) -> None:
    groups: dict[str, list] = {}
    for photo, result in zip(photos, results, strict=True):
        for name in {photo.view, photo.source, "all"}:
            groups.setdefault(name, []).append(result)
    for name, group in sorted(groups.items()):
        show(name, group)
        # Repairs are labelled in the motorbike view alone, where they are damage too.
        sound = [{r.kind for r in found} for labels, found in group if not labels]
        print(
            f"    potholes at IoU 0.3 {scoring.box_tally(group, 0.3, ['pothole']).f1:.3f};",
            f"of {len(sound)} frames without damage,",
            f"{sum(bool(kinds & set(OPEN)) for kinds in sound)} get an open defect and",
            f"{sum(bool(kinds & {*OPEN, *MENDED}) for kinds in sound)} any defect",
        )


def _as_repairs(results: scoring.Results) -> scoring.Results:
    """The public labels do not tell sealed cracks from patches."""
    return [
        (labels, [replace(r, kind="repair") if r.kind in MENDED else r for r in found])
        for labels, found in results
    ]


def network(data: Path, work: Path, chosen: Chosen) -> None:
    photos = [p for p in boxed_photos(data) if p.part == chosen.part and p.view != "drone"]
    results = detect([photo.labelled() for photo in photos], work, **chosen.parameters)
    show_by_source(photos, results)
    for view in ("motorbike", "dashcam"):
        show_trivial([photo.labelled() for photo in photos if photo.view == view])
    labelled = [result for p, result in zip(photos, results, strict=True) if p.view == "motorbike"]
    repairs = scoring.box_tally(_as_repairs(labelled), 0.3, ["repair"])
    print(f"repairs at IoU 0.3: precision {repairs.precision:.2f}, recall {repairs.recall:.2f}")


def wide_lens(data: Path, work: Path, chosen: Chosen) -> None:
    for view in ("motorbike", "dashcam"):
        warped = [_through_a_wide_lens(item, work) for item in val_images(data, view)]
        show(f"{view}, wide lens", detect(warped, work, **chosen.parameters))
