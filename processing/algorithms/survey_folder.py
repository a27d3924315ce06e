"""pavetrace:surveyfolder"""

from dataclasses import replace
from typing import Any

from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..mosaics import check_mosaic, mosaic_file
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
        from ...core.mosaic.mosaic import write_mosaic
        from ...core.scanning.reasons import report_unrated

        layers = SurveyLayers(inputs, outputs)
        found = survey_folder(
            inputs.path("INPUT"),
            outputs.files["SNAPSHOTS"],
            replace(inputs.settings(), strips=check_mosaic(outputs)),
            inputs.text("SCHEDULER"),
            inputs.progress.part(0, 0.9),
        )
        report_unrated(found.coverage, inputs.progress)
        with mosaic_file(outputs) as mosaic:
            if mosaic:
                write_mosaic(
                    mosaic, found.strips, found.coverage, progress=inputs.progress.part(0.9, 0.95)
                )
        layers.write(found.cracks, found.coverage)
        return clip_counts(found)
