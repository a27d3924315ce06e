"""pavetrace:rateroads"""

from typing import Any

from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..surveying import RoadRating, stored_surveys


class RateRoads(Algorithm):
    NAME = "rateroads"
    GROUP = "manage"

    def displayName(self) -> str:
        return tr("Rate roads")

    def shortHelpString(self) -> str:
        return tr(
            "Rates roads from the cracks and coverage of one or many drives, without the video. "
            "Rejected cracks are left out, and a crack seen on several passes counts once. The "
            "PCI is an estimate from cracks, potholes and patches, for asphalt."
        )

    def parameters(self) -> list[Any]:
        return [
            *define.surveys_in(),
            *define.roads(),
            define.segments_out(False),
            define.sink(
                "RATED_CRACKS",
                tr("Cracks on roads"),
                tr("The cracks merged across passes, with road, chainage, side and direction."),
                define.POINTS,
                True,
                False,
            ),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        cracks, coverage = stored_surveys(inputs)
        RoadRating(inputs, outputs).write(cracks, coverage, "RATED_CRACKS", 0.2)
        return {}
