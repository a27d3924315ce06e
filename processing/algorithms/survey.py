"""pavetrace:survey"""

from typing import Any

from qgis.core import QgsProcessingOutputString

from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..mosaics import mosaic_file
from ..outputs import Outputs
from ..surveying import SurveyLayers


class Survey(Algorithm):
    NAME = "survey"

    def displayName(self) -> str:
        return tr("Survey a drive")

    def shortHelpString(self) -> str:
        return tr(
            "Finds cracks and potholes in a drive's video, places them on the map with its GPS "
            "track, and rates the road. The camera's clock and mounting are worked out from the "
            "footage unless you set them under Advanced. Save the cracks to a file if you mean to"
            " review them."
        )

    def parameters(self) -> list[Any]:
        return [
            *define.recording(),
            *define.roads(),
            *define.survey_settings(),
            *define.survey_outputs(),
            define.file_out(
                "ANNOTATED_VIDEO",
                tr("Annotated video"),
                tr("The analysed road, with what was found outlined."),
                "MP4 (*.mp4)",
                True,
                False,
            ),
        ]

    def figures(self) -> list[Any]:
        return [QgsProcessingOutputString("VIDEO_START", tr("Video start, as used"))]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.survey import scan_video
        from ...core.times import iso

        layers = SurveyLayers(inputs, outputs)
        layers.check_reviews(inputs.path("VIDEO"))
        with mosaic_file(outputs) as mosaic:
            cracks, coverage, setup = scan_video(
                inputs.path("VIDEO"),
                inputs.optional_path("TRACK"),
                outputs.staged("SNAPSHOTS"),
                inputs.settings(),
                outputs.staged("ANNOTATED_VIDEO") if outputs.wanted("ANNOTATED_VIDEO") else None,
                inputs.progress.part(0, 0.95),
                mosaic=mosaic,
            )
        layers.write(cracks, coverage)
        return {"VIDEO_START": iso(setup.clock.start_s)}
