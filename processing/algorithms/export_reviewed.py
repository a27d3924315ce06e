"""pavetrace:exportreviewed"""

from typing import Any

from ...core.errors import InputError
from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs


class ExportReviewed(Algorithm):
    NAME = "exportreviewed"
    GROUP = "detectors"

    def displayName(self) -> str:
        return tr("Export reviewed cracks as images")

    def shortHelpString(self) -> str:
        return tr(
            "Cuts each confirmed or rejected crack out of its video, and writes the images with a"
            " boxes.csv that training reads. Rejected cracks become examples of sound road."
        )

    def parameters(self) -> list[Any]:
        return [
            define.layer(
                "CRACKS",
                tr("Cracks"),
                tr("A reviewed cracks layer, whose videos are still in place."),
                define.POINTS,
            ),
            define.folder_out(
                "OUTPUT", tr("Folder of labelled images"), tr("A new or empty folder.")
            ),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.town.review import export_reviewed
        from ...core.town.videos import Videos

        if (outputs.files["OUTPUT"] / "boxes.csv").exists():
            raise InputError(tr("That folder already has a boxes.csv. Choose a new folder."))
        source = inputs.source("CRACKS")
        videos = Videos(source.file)
        count = export_reviewed(
            source.cracks(),
            lambda crack: videos.find(crack.video, crack.clip_id),
            outputs.staged("OUTPUT"),
            inputs.progress,
        )
        inputs.progress.info(tr("Images written: {count}", count=count))
        return {}
