"""The two published methods on still images."""

import time
from pathlib import Path

import cv2

from ...core.detection import scoring
from ...core.detection.catalogue import load_detector
from ...core.detection.interface import Region
from ...core.detection.lbp import LbpDetector, grey_frame
from ...core.detection.model_file import write_model
from ...core.learning.labels import Labelled, read_labels
from ...core.learning.training import train_lbp
from ...core.video.threads import single_threaded_libraries
from ..simulator.stills import CLASSES, write_stills
from ..train_published import training_images
from .stills import detect, show, show_trivial, val_images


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
    val = val_images(data, "motorbike")
    print(
        "pictures per class in the four-way score:",
        scoring.confusion([(i.labels, []) for i in val]).sum(axis=1),
    )
    show_trivial(val)
    for blocks in (3, 1):
        model = train_lbp(training_images(data, work / "training")[0], "", blocks)
        write_model(model, work / "lbp.npz")
        show(f"LBP, {blocks**2} block(s)", detect(val, work, MODEL=work / "lbp.npz"))
        show(
            "  frame machines alone", _frame_machines_alone(LbpDetector(model), model.classes, val)
        )
    show("LBP, bundled", detect(val, work, DETECTOR=1))
    show("hierarchy", detect(val, work, DETECTOR=2))
    simulated = detect(read_labels(write_stills(work / "stills", 200, seed=2)), work, DETECTOR=2)
    print(
        "hierarchy, simulated:", CLASSES, scoring.recalls(scoring.confusion(simulated, CLASSES[:4]))
    )
    pictures = [cv2.imread(str(item.path)) for item in val]
    with single_threaded_libraries():
        for number in (1, 2):
            detector = load_detector(number)
            started = time.process_time()
            for picture in pictures:
                detector.detect(picture, detector.threshold)
            print(
                f"detector {number}: "
                f"{1000 * (time.process_time() - started) / len(val):.1f} ms a frame, one core"
            )
