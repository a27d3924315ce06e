"""pavetrace:checksetup"""

from typing import Any

from qgis.core import QgsProcessingOutputString

from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs


class CheckSetup(Algorithm):
    NAME = "checksetup"

    def displayName(self) -> str:
        return tr("Check the camera and clock")

    def shortHelpString(self) -> str:
        return tr(
            "Shows, before a long survey, how the clock and the camera would be set: frames with "
            "a metre grid, the video's speed over the GPS speed, the filmed part of the track, "
            "and advice on the mounting."
        )

    def parameters(self) -> list[Any]:
        return [
            *define.recording(),
            *define.survey_settings(),
            *map(define.hidden, define.roads()),
            define.web_page(),
        ]

    def figures(self) -> list[Any]:
        return [QgsProcessingOutputString("VIDEO_START", tr("Video start, as used"))]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.setup.checkup import check_setup
        from ...core.times import iso

        page, setup = check_setup(
            inputs.path("VIDEO"), inputs.optional_path("TRACK"), inputs.settings(), inputs.progress
        )
        outputs.staged("OUTPUT").write_text(page, encoding="utf-8")
        return {"VIDEO_START": iso(setup.clock.start_s)}
