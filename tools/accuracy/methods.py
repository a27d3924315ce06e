"""The two published methods on still images."""

import time
from pathlib import Path

import cv2

from ...core.detection import scoring
from ...core.detection.catalogue import BUNDLED, load_detector
from ...core.detection.interface import Region
from ...core.detection.lbp import LbpDetector
from ...core.detection.model_file import Model, read_model, write_model
from ...core.detection.pieces import grey_frame
from ...core.learning.labels import Labelled, read_labels
from ...core.video.threads import single_threaded_libraries
from ..simulator.stills import CLASSES, write_stills
from ..train_published import learn, training_photos
from .stills import detect, show, show_trivial, val_images


def _frame_machines_alone(model: Model, items: list[Labelled]) -> scoring.Results:
    """As the paper scores it: steps 1 to 5, with no localiser."""
    detector, kinds = LbpDetector(model), model.classes
    margins = [detector.frame_margins(grey_frame(cv2.imread(str(item.path)))) for item in items]
    claims = [
        [Region(k, m, (0, 0, 1, 1)) for k, m in zip(kinds, row, strict=True) if m > 0]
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
    whole_image = learn(training_photos(data)).lbp(blocks=1)
    write_model(whole_image, work / "lbp.npz")
    for name, path in (("nine sub-blocks", BUNDLED[1]), ("whole image", work / "lbp.npz")):
        show(f"LBP, {name}", detect(val, work, MODEL=path))
        show("  frame machines alone", _frame_machines_alone(read_model(path), val))
    show("hierarchy", detect(val, work, DETECTOR=2))
    dashcam = val_images(data, "dashcam")
    show("LBP, dashcam", detect(dashcam, work, DETECTOR=1))
    show("hierarchy, dashcam", detect(dashcam, work, DETECTOR=2))
    show_trivial(dashcam)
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
