"""Fit the bundled models of the two published methods: train_published DATA."""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2

from ..core.detection.catalogue import BUNDLED
from ..core.detection.model_file import Model, write_model
from ..core.detection.scoring import COMMON_CRACKS
from ..core.detection.svm import Arrays
from ..core.learning.examples import CRACK_KINDS, Example, measure_examples
from ..core.learning.hierarchy_fit import fit_hierarchy
from ..core.learning.images import fingerprint
from ..core.learning.labels import read_labels
from ..core.learning.lbp_fit import fit_lbp
from ..core.learning.threshold_fit import fit_threshold
from ..core.progress import QUIET
from .datasets import Photo, boxed_photos
from .published_examples import examples
from .simulator.stills import write_stills

CREDIT = "RDD2022 (Arya, Maeda, Ghosh, Toshniwal, Sekimoto; CC BY-SA 4.0); simulator"
# The real frames have no block cracking, and few are as clean as a new road.
_SIMULATED_PER_CLASS = 80


@dataclass(frozen=True)
class Lessons:
    """What both methods share, so that it is worked out once."""

    examples: list[Example]
    threshold: Arrays
    trained_on: list[str]

    def lbp(self, blocks: int = 3) -> Model:
        """Without block cracking, which would only teach it the simulator's grain."""
        classes = list(COMMON_CRACKS)
        used = [example for example in self.examples if "block" not in example.kinds]
        arrays = self.threshold | fit_lbp(used, self.threshold, classes, blocks)
        return Model("lbp", classes, CREDIT, self.trained_on, arrays)

    def hierarchy(self) -> Model:
        arrays = self.threshold | fit_hierarchy(self.examples, self.threshold)
        return Model("hierarchy", list(CRACK_KINDS), CREDIT, self.trained_on, arrays)


def training_photos(data: Path) -> list[Photo]:
    return [photo for photo in boxed_photos(data) if photo.part != "val"]


def learn(photos: list[Photo]) -> Lessons:
    with tempfile.TemporaryDirectory() as folder:
        real = list(examples(photos, Path(folder, "real")))
        simulated = read_labels(write_stills(Path(folder, "drawn"), _SIMULATED_PER_CLASS, seed=1))
        measured = measure_examples([item for _, item in real] + simulated, QUIET)
    # `evaluate` should also know a photo that was seen only in an altered form.
    only_altered = {photo.path for photo, _ in real} - {item.path for _, item in real}
    originals = [fingerprint(cv2.imread(str(path))) for path in sorted(only_altered)]
    trained_on = [example.fingerprint for example in measured] + originals
    return Lessons(measured, fit_threshold(measured, QUIET), trained_on)


if __name__ == "__main__":
    lessons = learn(training_photos(Path(sys.argv[1])))
    write_model(lessons.lbp(), BUNDLED[1])
    write_model(lessons.hierarchy(), BUNDLED[2])
