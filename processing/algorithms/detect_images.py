"""pavetrace:detectimages"""

from typing import Any

from ...core.language import tr
from ...core.records import Box
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..writing import table_of, write


class DetectImages(Algorithm):
    NAME = "detectimages"
    GROUP = "detectors"

    def displayName(self) -> str:
        return tr("Detect cracks in images")

    def shortHelpString(self) -> str:
        return tr(
            "Runs a detector on a folder of still images and lists the boxes that it finds, in "
            "pixels. It needs no GPS and no camera settings."
        )

    def parameters(self) -> list[Any]:
        return [
            define.folder(
                "INPUT", tr("Folder of images"), tr("Folders inside it are searched too.")
            ),
            *define.detector(),
            define.sink("OUTPUT", tr("Boxes"), tr("One row per box found."), define.TABLE),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.detection.catalogue import load_detector
        from ...core.learning.images import detect_images

        detector = load_detector(inputs.choice("DETECTOR"), inputs.optional_path("MODEL"))
        boxes = [
            Box(
                name,
                found.kind,
                round(found.confidence, 4),
                *(round(side, 1) for side in found.box),
            )
            for name, found in detect_images(inputs.path("INPUT"), detector, inputs.progress)
        ]
        write(outputs, "OUTPUT", table_of(Box, boxes))
        return {}
