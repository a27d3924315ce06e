"""Detectors on still images, through `detectimages`."""

import csv
import shutil
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from ...core.detection import scoring
from ...core.detection.catalogue import load_detector
from ...core.detection.interface import Region, region
from ...core.detection.lbp import LbpDetector, grey_frame
from ...core.detection.model_file import write_model
from ...core.learning.labels import Labelled, read_labels
from ...core.learning.training import train_lbp
from ...core.scanning.camera import Camera
from ...core.video.threads import single_threaded_libraries
from ..datasets import boxed_photos, masked_photos
from ..qgis_process import QgisProcess
from ..simulator.stills import CLASSES, write_stills
from ..train_published import training_images


def _val(data: Path, view: str) -> list[Labelled]:
    return [
        photo.labelled()
        for photo in boxed_photos(data)
        if (photo.view, photo.part) == (view, "val")
    ]


def _detect(items: list[Labelled], work: Path, **options: object) -> scoring.Results:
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


def _show(name: str, results: scoring.Results) -> None:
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


def _show_trivial(items: list[Labelled]) -> None:
    everything = [Region(kind, 1, (0, 0, 1, 1)) for kind in scoring.COMMON_CRACKS]
    _show("every type, every frame", [(item.labels, everything) for item in items])


def _frame_machines_alone(
    detector: LbpDetector, kinds: list[str], items: list[Labelled]
) -> scoring.Results:
    """As the paper scores it: steps 1 to 5, with no localiser."""
    margins = [detector.frame_margins(grey_frame(cv2.imread(str(item.path)))) for item in items]
    claims = [
        [Region(k, m, (0, 0, 1, 1)) for k, m in zip(kinds, row, strict=False) if m > 0]
        for row in margins
    ]
    return [(item.labels, found) for item, found in zip(items, claims, strict=True)]


def methods(data: Path, work: Path) -> None:
    val = _val(data, "motorbike")
    print(
        "pictures per class in the four-way score:",
        scoring.confusion([(i.labels, []) for i in val]).sum(axis=1),
    )
    _show_trivial(val)
    for blocks in (3, 1):
        model = train_lbp(training_images(data, work / "training")[0], "", blocks)
        write_model(model, work / "lbp.npz")
        _show(f"LBP, {blocks**2} block(s)", _detect(val, work, MODEL=work / "lbp.npz"))
        _show(
            "  frame machines alone", _frame_machines_alone(LbpDetector(model), model.classes, val)
        )
    _show("LBP, bundled", _detect(val, work, DETECTOR=1))
    _show("hierarchy", _detect(val, work, DETECTOR=2))
    simulated = _detect(read_labels(write_stills(work / "stills", 200, seed=2)), work, DETECTOR=2)
    print(
        "hierarchy, simulated:", CLASSES, scoring.recalls(scoring.confusion(simulated, CLASSES[:4]))
    )
    pictures = [cv2.imread(str(item.path)) for item in val]
    with single_threaded_libraries():
        for number, detector in enumerate(map(load_detector, range(3))):
            started = time.perf_counter()
            for picture in pictures:
                detector.detect(picture, detector.threshold)
            print(
                f"detector {number}: "
                f"{1000 * (time.perf_counter() - started) / len(val):.1f} ms a frame, one core"
            )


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
        val = _val(data, view)
        _show(view, _detect(val, work))
        _show_trivial(val)
        _show(
            f"{view}, wide lens", _detect([_through_a_wide_lens(item, work) for item in val], work)
        )
    _masks(data)
