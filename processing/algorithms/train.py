"""pavetrace:train"""

from typing import Any

from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs


class Train(Algorithm):
    NAME = "train"
    GROUP = "detectors"

    def displayName(self) -> str:
        return tr("Train a detector")

    def shortHelpString(self) -> str:
        return tr(
            "Fits one of the two published methods to your own labelled images. Give the result "
            "as the model file of a survey. An image with no label counts as sound road."
        )

    def parameters(self) -> list[Any]:
        return [
            *define.labelled_images(),
            define.choice(
                "METHOD",
                tr("Method"),
                tr("Which published method to fit."),
                ["LBP-PCA-SVM", tr("Region/wavelet hierarchy")],
                0,
            ),
            define.advanced(
                define.switch(
                    "SUB_BLOCKS",
                    tr("Use nine sub-blocks"),
                    tr("Off gives LBP one histogram of the whole image, which is less accurate."),
                    True,
                )
            ),
            define.file_out(
                "OUTPUT",
                tr("Model file"),
                tr("Plain arrays; opening one runs no code."),
                "NumPy (*.npz)",
            ),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.detection.model_file import write_model
        from ...core.learning.labels import read_labels
        from ...core.learning.training import train_hierarchy, train_lbp

        folder = inputs.path("INPUT")
        items = read_labels(folder, inputs.optional_path("LABELS"), inputs.progress)
        description = f"{len(items)} images in {folder.name}"
        if inputs.choice("METHOD") == 0:
            model = train_lbp(
                items, description, 3 if inputs.switch("SUB_BLOCKS") else 1, inputs.progress
            )
        else:
            model = train_hierarchy(items, description, inputs.progress)
        write_model(model, outputs.staged("OUTPUT"))
        return {}
