"""Scoring a detector on labelled images, as figures and as a page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..defect_classes import KINDS, LINEAR, MENDED, OPEN, PATTERNED
from ..detection.interface import Detector, Region
from ..detection.scoring import NO_CRACK, box_tally, confusion, frame_f1, frame_tally, mean_recall
from ..language import tr
from ..progress import QUIET, Progress
from ..publishing import pages
from ..publishing.palette import label
from ..scanning.snapshots import outline, read_picture
from .images import fingerprint, map_images
from .labels import Labelled

_GALLERY = 12


@dataclass
class Evaluation:
    items: list[Labelled]
    results: list[tuple[list[Region], list[Region]]]
    seen_in_training: int

    @property
    def kinds(self) -> list[str]:
        return [k for k in KINDS if any(r.kind == k for truth, _ in self.results for r in truth)]

    @property
    def crack_kinds(self) -> list[str]:
        return (
            [kind for kind in self.kinds if kind in (*LINEAR, *PATTERNED)]
            or self.kinds
            or ["pothole"]
        )

    def figures(self) -> dict[str, float | None]:
        boxed = self.items[0].boxed
        # Few sets label repairs, and in the others a repair found is no mistake.
        scored = [*OPEN, *(kind for kind in self.kinds if kind in MENDED)]
        return {
            "FRAME_F1": frame_f1(self.results, self.crack_kinds),
            "MEAN_RECALL": mean_recall(self.results, self.crack_kinds),
            "BOX_F1": box_tally(self.results, kinds=scored).f1 if boxed else None,
        }

    def trivial_frame_f1(self) -> float:
        """What "every class, every image" scores."""
        everything = [Region(kind, 1, (0, 0, 1, 1)) for kind in self.crack_kinds]
        return frame_f1([(truth, everything) for truth, _ in self.results], self.crack_kinds)


def evaluate(
    items: Sequence[Labelled], detector: Detector, trained_on: set[str], progress: Progress = QUIET
) -> Evaluation:
    def judge(index: int, picture: np.ndarray) -> tuple[list[Region], list[Region], bool]:
        found = detector.detect(picture, detector.threshold).regions
        return items[index].regions(picture), found, fingerprint(picture) in trained_on

    judged = list(map_images([item.path for item in items], judge, progress))
    results = [(truth, found) for _, (truth, found, _) in judged]
    evaluation = Evaluation([items[i] for i, _ in judged], results, sum(r[2] for _, r in judged))
    if evaluation.seen_in_training:
        progress.warn(_leak_warning(evaluation))
    return evaluation


def _leak_warning(evaluation: Evaluation) -> str:
    return tr(
        "The model was trained on {count} of these {total} images, so these scores flatter it. "
        "Evaluate on images from other roads.",
        count=evaluation.seen_in_training,
        total=len(evaluation.items),
    )


def _badness(truth: list[Region], found: list[Region]) -> float:
    """Classes missed altogether, plus the confidence of those wrongly claimed."""
    true_kinds, claimed = ({r.kind for r in regions} & set(OPEN) for regions in (truth, found))
    wrong = (max(r.confidence for r in found if r.kind == kind) for kind in claimed - true_kinds)
    return len(true_kinds - claimed) + sum(wrong)


def _mistake(item: Labelled, truth: list[Region], found: list[Region]) -> str:
    picture = read_picture(item.path)
    if picture is None:
        return ""
    scale = 480 / picture.shape[1]
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    for known in truth if item.boxed else []:
        outline(picture, np.multiply(known.box, scale), "", known.kind)
    for claim in found:
        outline(
            picture,
            np.multiply(claim.box, scale),
            claim.kind,
            f"{claim.kind} {claim.confidence:.2f}",
        )
    names = [
        ", ".join(sorted({label(r.kind) for r in rs})) or label(NO_CRACK) for rs in (truth, found)
    ]
    caption = tr(
        "{name}. Labelled: {truth}. Found: {found}.",
        name=item.path.name,
        truth=names[0],
        found=names[1],
    )
    return pages.figure(picture, caption)


def evaluation_page(evaluation: Evaluation) -> str:
    results, figures, kinds = evaluation.results, evaluation.figures(), evaluation.crack_kinds
    boxed = figures["BOX_F1"] is not None
    summary = [
        (tr("Mean F-measure per image"), figures["FRAME_F1"], evaluation.trivial_frame_f1()),
        (tr("Mean recall in the confusion matrix"), figures["MEAN_RECALL"], 1 / (len(kinds) + 1)),
        (tr("Box F1 at IoU 0.5"), figures["BOX_F1"] if boxed else tr("no boxes"), 0.0),
    ]
    per_class = []
    for kind in evaluation.kinds:
        tally = frame_tally(results, kind)
        box_f1 = box_tally(results, kinds=[kind]).f1 if boxed else ""
        per_class.append(
            (label(kind), tally.precision, tally.recall, tally.accuracy, tally.f1, box_f1)
        )
    names = [label(kind) for kind in (*kinds, NO_CRACK)]
    matrix = [(name, *row) for name, row in zip(names, confusion(results, kinds).tolist())]
    ranked = sorted(zip(evaluation.items, results), key=lambda pair: -_badness(*pair[1]))
    return pages.page(
        tr("Detector evaluation on {count} images", count=len(results)),
        [
            pages.paragraph(_leak_warning(evaluation), True) if evaluation.seen_in_training else "",
            pages.table(["", tr("Score"), tr("Trivial answer")], summary),
            pages.heading(tr("Is each class present in the image?")),
            pages.table(
                ["", tr("Precision"), tr("Recall"), tr("Accuracy"), tr("F-measure"), tr("Box F1")],
                per_class,
            ),
            pages.heading(tr("Confusion matrix")),
            pages.paragraph(
                tr(
                    "Images with at most one class. Rows are labels; columns "
                    "are the most confident box."
                )
            ),
            pages.table(["", *names], matrix),
            pages.heading(tr("Worst mistakes")),
            pages.paragraph(tr("Labels are white; the detector's boxes are coloured.")),
            *(_mistake(item, *result) for item, result in ranked[:_GALLERY] if _badness(*result)),
        ],
    )
