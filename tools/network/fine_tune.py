"""Fine-tune the quick network on your own boxes. Run again, it resumes."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from ...core.detection.catalogue import QUICK, load_detector, trained_on
from ...core.detection.interface import Detector
from ...core.learning.images import fingerprint
from ...core.learning.labels import Labelled, read_labels
from ...core.scanning.snapshots import read_picture
from .export import export
from .sample import PAVING, ROAD, Sample
from .samples import from_boxes
from .train import Trainer, resumed

_LONGEST_PX = 800


def _sample(item: Labelled, picture: np.ndarray, bundled: Detector) -> Sample:
    """The default detector's road and surface are labels too, so that they are not forgotten."""
    scale = min(1, _LONGEST_PX / max(picture.shape))
    boxes = [
        (r.kind.replace("block", "alligator"), *np.multiply(r.box, scale))
        for r in item.regions(picture)
    ]
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    sample = from_boxes("own", boxes, picture)
    seen = bundled.detect(picture, 1.0)
    sample.labels[..., ROAD] = np.where(seen.road, 255, 0)  # type: ignore[arg-type]
    if seen.surfaces is not None:
        sample.ground[..., PAVING:] = 255 * cv2.resize(seen.surfaces, picture.shape[1::-1])[..., 1:]
    return sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", type=Path, help="with boxes.csv, Pascal VOC or YOLO labels")
    parser.add_argument("work", type=Path, help="folder for the checkpoint and network.onnx")
    parser.add_argument("--steps", type=int, default=600)
    args = parser.parse_args()
    bundled = load_detector()
    samples, fingerprints = [], list(trained_on(0, QUICK))
    for item in read_labels(args.images):
        if item.boxed and (picture := read_picture(item.path)) is not None:
            samples.append(_sample(item, picture, bundled))
            fingerprints.append(fingerprint(picture))
    if not samples:
        parser.error("the network needs boxes: one folder per class is not enough")
    model = resumed(QUICK, samples)
    trainer = Trainer(model, samples, args.work / "checkpoint.pt", args.steps, 2e-4)
    export(trainer.run(), args.work / "network.onnx", fingerprints)


if __name__ == "__main__":
    main()
