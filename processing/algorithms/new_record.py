"""pavetrace:newrecord"""

from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.language import tr
from .. import parameters as define
from ..inputs import Inputs
from ..record_algorithm import RecordAlgorithm
from ..roads import read_roads, segment_length_m


class NewRecord(RecordAlgorithm):
    NAME = "newrecord"

    def displayName(self) -> str:
        return tr("New record")

    def shortHelpString(self) -> str:
        return tr(
            "Starts the one file that keeps a town's roads, drives, decisions and ratings, year "
            "after year. The roads are cut into blocks, and listed as still to drive."
        )

    def parameters(self) -> list[Any]:
        return [
            *define.roads(),
            define.file_out(
                "RECORD",
                tr("Record"),
                tr("A new GeoPackage, in a folder that you back up."),
                "GeoPackage (*.gpkg)",
            ),
        ]

    def figures(self) -> list[Any]:
        return []

    def change(self, record: Path, inputs: Inputs) -> dict[str, Any]:
        from ...core.town.record import open_record

        if record.exists():
            raise InputError(
                tr(
                    "{name} exists, and a record is never overwritten. Choose a new name.",
                    name=record.name,
                )
            )
        roads = read_roads(inputs)
        with open_record(record, inputs.progress, create=True) as town:
            town.set_roads(roads.with_attributes() if roads else [], segment_length_m(inputs))
        return {}
