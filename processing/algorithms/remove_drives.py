"""pavetrace:removedrives"""

from pathlib import Path
from typing import Any

from ...core.language import tr
from .. import parameters as define
from ..inputs import Inputs
from ..record_algorithm import RecordAlgorithm


class RemoveDrives(RecordAlgorithm):
    NAME = "removedrives"

    def displayName(self) -> str:
        return tr("Remove drives")

    def shortHelpString(self) -> str:
        return tr(
            "Takes clips out of a record, with what they showed. The videos are not touched, and "
            "your decisions are kept: they hold again if the clips are added again."
        )

    def parameters(self) -> list[Any]:
        return [
            define.record(),
            define.text(
                "DRIVES",
                tr("Drives"),
                tr("File names or clip ids from the drives layer, with semicolons between them."),
                optional=False,
            ),
        ]

    def change(self, record: Path, inputs: Inputs) -> dict[str, Any]:
        from ...core.town.record import open_record

        with open_record(record, inputs.progress) as town:
            town.remove(filter(None, map(str.strip, inputs.text("DRIVES").split(";"))))
        return {}
