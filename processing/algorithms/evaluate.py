"""pavetrace:evaluate"""

from typing import Any

from qgis.core import QgsProcessingOutputNumber

from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs


class Evaluate(Algorithm):
    NAME = "evaluate"
    GROUP = "detectors"

    def displayName(self) -> str:
        return tr("Evaluate a detector")

    def shortHelpString(self) -> str:
        return tr(
            "Scores a detector on labelled images: precision, recall, accuracy and F-measure per "
            "class, box F1, a confusion matrix and the worst mistakes. It warns if the model was "
            "trained on the same images."
        )

    def parameters(self) -> list[Any]:
        return [*define.labelled_images(), *define.detector(), define.web_page()]

    def figures(self) -> list[Any]:
        return [
            QgsProcessingOutputNumber("FRAME_F1", tr("Mean F-measure per image")),
            QgsProcessingOutputNumber("MEAN_RECALL", tr("Mean recall in the confusion matrix")),
            QgsProcessingOutputNumber("BOX_F1", tr("Box F1 at IoU 0.5")),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.detection.catalogue import load_detector, trained_on
        from ...core.learning.evaluation import evaluate, evaluation_page
        from ...core.learning.labels import read_labels

        chosen = inputs.choice("DETECTOR"), inputs.optional_path("MODEL")
        items = read_labels(inputs.path("INPUT"), inputs.optional_path("LABELS"), inputs.progress)
        evaluation = evaluate(items, load_detector(*chosen), trained_on(*chosen), inputs.progress)
        outputs.staged("OUTPUT").write_text(evaluation_page(evaluation), encoding="utf-8")
        return evaluation.figures()
