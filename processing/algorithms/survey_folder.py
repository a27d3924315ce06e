"""pavetrace:surveyfolder"""

from typing import Any

from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..surveying import SurveyLayers, clip_counts


class SurveyFolder(Algorithm):
    NAME = "surveyfolder"

    def displayName(self) -> str:
        return tr("Survey a folder of drives")

    def shortHelpString(self) -> str:
        return tr(
            "Surveys every video in a folder and below it, pairs each with its GPS track, and "
            "writes one set of layers. Each finished clip is kept in the snapshots folder, so a "
            "stopped run resumes and a rerun does only new clips. A bad clip is reported and the "
            "rest go on."
        )

    def parameters(self) -> list[Any]:
        return [
            define.videos_folder(),
            *define.roads(),
            *define.survey_settings(),
            define.scheduler(),
            *define.survey_outputs(),
        ]

    def figures(self) -> list[Any]:
        return define.clip_counts()

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.batch import survey_folder

        layers = SurveyLayers(inputs, outputs)
        found = survey_folder(
            inputs.path("INPUT"),
            outputs.files["SNAPSHOTS"],
            inputs.settings(),
            inputs.text("SCHEDULER"),
            inputs.progress.part(0, 0.95),
        )
        layers.write(found.cracks, found.coverage)
        return clip_counts(found)
