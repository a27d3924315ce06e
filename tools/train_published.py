"""Fit the bundled models of the two published methods: train_published DATA."""

import sys
import tempfile
from pathlib import Path

from ..core.detection.catalogue import BUNDLED
from ..core.detection.model_file import write_model
from ..core.learning.labels import Labelled, read_labels
from ..core.learning.training import train_hierarchy, train_lbp
from .datasets import boxed_photos
from .simulator.stills import write_stills

CREDIT = "RDD2022 motorbike view (Arya, Maeda, Ghosh, Toshniwal, Sekimoto; CC BY-SA 4.0); simulator"


def training_images(data: Path, scratch: Path) -> tuple[list[Labelled], list[Labelled]]:
    """For LBP, and for the hierarchy. The real frames have no block cracking or sound road."""
    real = [p.labelled() for p in boxed_photos(data) if p.view == "motorbike" and p.part != "val"]
    simulated = read_labels(write_stills(scratch, each=150, seed=1))
    no_blocks = [item for item in simulated[::5] if item.path.parent.name != "block"]
    return real + no_blocks, real + simulated


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for_lbp, for_hierarchy = training_images(Path(sys.argv[1]), Path(folder))
        write_model(train_lbp(for_lbp, CREDIT), BUNDLED[1])
        write_model(train_hierarchy(for_hierarchy, CREDIT), BUNDLED[2])
