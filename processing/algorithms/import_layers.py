"""pavetrace:importlayers"""

from pathlib import Path
from typing import Any

from ...core.language import tr
from .. import parameters as define
from ..inputs import Inputs
from ..record_algorithm import RecordAlgorithm
from ..roads import read_roads, segment_length_m
from ..surveying import stored_surveys


class ImportLayers(RecordAlgorithm):
    NAME = "importlayers"

    def displayName(self) -> str:
        return tr("Bring survey layers into a record")

    def shortHelpString(self) -> str:
        return tr(
            "Adds the cracks and coverage layers of earlier surveys to a record, with their "
            "reviews and photographs. It needs no video, and does not change the layers."
        )

    def parameters(self) -> list[Any]:
        return [
            define.record(tr("It is created if it is not there.")),
            *define.surveys_in(),
            *define.roads(),
        ]

    def change(self, record: Path, inputs: Inputs) -> dict[str, Any]:
        from ...core.town.adding import add_layers
        from ...core.town.record import open_record

        roads, (cracks, coverage) = read_roads(inputs), stored_surveys(inputs)
        new = not record.exists()
        with open_record(record, inputs.progress, create=True) as town:
            if roads or new:
                town.set_roads(roads.with_attributes() if roads else [], segment_length_m(inputs))
            clips, reviews = add_layers(town, cracks, coverage)
        inputs.progress.info(
            tr(
                "The record gained {clips} clips and {reviews} reviews.",
                clips=clips,
                reviews=reviews,
            )
        )
        return {}
