"""Fine-tune the bundled network on your own boxes. Run again, it resumes."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from ...core.detection.catalogue import BUNDLED, trained_on
from ...core.detection.network import NetworkDetector
from ...core.learning.images import fingerprint
from ...core.learning.labels import Labelled, read_labels
from ...core.scanning.snapshots import read_picture
from .export import export
from .samples import ROAD, Sample, from_boxes
from .train import Trainer, resumed

_LONGEST_PX = 800


def _sample(item: Labelled, picture: np.ndarray, bundled: NetworkDetector) -> Sample:
    """The bundled network's idea of the road is a label too, so that it is not forgotten."""
    scale = min(1, _LONGEST_PX / max(picture.shape))
    boxes = [
        (r.kind.replace("block", "alligator"), *np.multiply(r.box, scale))
        for r in item.regions(picture)
    ]
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    sample = from_boxes("own", boxes, picture)
    sample.labels[..., ROAD] = np.where(bundled.detect(picture, 1.0).road, 255, 0)  # type: ignore[arg-type]
    return sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", type=Path, help="with boxes.csv, Pascal VOC or YOLO labels")
    parser.add_argument("work", type=Path, help="folder for the checkpoint and network.onnx")
    parser.add_argument("--steps", type=int, default=600)
    args = parser.parse_args()
    bundled = NetworkDetector(BUNDLED[0].read_bytes())
    samples, fingerprints = [], list(trained_on(0, None))
    for item in read_labels(args.images):
        if item.boxed and (picture := read_picture(item.path)) is not None:
            samples.append(_sample(item, picture, bundled))
            fingerprints.append(fingerprint(picture))
    if not samples:
        parser.error("the network needs boxes: one folder per class is not enough")
    model = resumed(BUNDLED[0], samples)
    trainer = Trainer(model, samples, args.work / "checkpoint.pt", args.steps, 2e-4)
    export(trainer.run(), args.work / "network.onnx", fingerprints)


if __name__ == "__main__":
    main()
