"""pavetrace:surveyfolder"""

from typing import Any

from qgis.core import QgsProcessingOutputNumber

from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..surveying import SurveyLayers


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
            define.folder(
                "INPUT",
                tr("Folder of videos and tracks"),
                tr("Folders inside it are searched too."),
            ),
            *define.roads(),
            *define.survey_settings(),
            define.advanced(
                define.text(
                    "SCHEDULER",
                    tr("Dask scheduler"),
                    tr("An address such as tcp://host:8786, to share the clips among its workers."),
                )
            ),
            *define.survey_outputs(),
        ]

    def figures(self) -> list[Any]:
        return [
            QgsProcessingOutputNumber("CLIPS_SURVEYED", tr("Clips surveyed")),
            QgsProcessingOutputNumber("CLIPS_REUSED", tr("Clips kept from an earlier run")),
            QgsProcessingOutputNumber("CLIPS_FAILED", tr("Clips that failed")),
        ]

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
        return {
            "CLIPS_SURVEYED": found.surveyed,
            "CLIPS_REUSED": found.reused,
            "CLIPS_FAILED": len(found.failed),
        }
