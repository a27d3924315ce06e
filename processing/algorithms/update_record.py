"""pavetrace:updaterecord"""

from pathlib import Path
from typing import Any

from ...core.language import tr
from .. import parameters as define
from ..inputs import Inputs
from ..record_algorithm import RecordAlgorithm
from ..roads import read_roads, segment_length_m


class UpdateRecord(RecordAlgorithm):
    NAME = "updaterecord"

    def displayName(self) -> str:
        return tr("Update a record")

    def shortHelpString(self) -> str:
        return tr(
            "Takes in the edits that were made to a record's cracks and blocks in QField or "
            "another program, and rates those blocks again. It can also replace the roads."
        )

    def parameters(self) -> list[Any]:
        return [
            define.record(),
            *define.roads(),
            define.advanced(
                define.switch(
                    "REBUILD",
                    tr("Work everything out again"),
                    tr("From the roads, the observations and the decisions. No video is needed."),
                    False,
                )
            ),
        ]

    def change(self, record: Path, inputs: Inputs) -> dict[str, Any]:
        from ...core.town.record import open_record

        roads = read_roads(inputs)
        with open_record(record, inputs.progress) as town:
            if roads:
                town.set_roads(roads.with_attributes(), segment_length_m(inputs))
            if inputs.switch("REBUILD"):
                town.rebuild()
        return {}
