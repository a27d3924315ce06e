"""pavetrace:importratings"""

from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingOutputNumber

from ...core.language import tr
from .. import parameters as define
from ..inputs import Inputs
from ..record_algorithm import RecordAlgorithm


class ImportRatings(RecordAlgorithm):
    NAME = "importratings"

    def displayName(self) -> str:
        return tr("Import ratings")

    def shortHelpString(self) -> str:
        return tr(
            "Adds a table of PCI ratings, such as a consultant's, to the history of a record's "
            "blocks. A block shows whichever rating is the latest."
        )

    def parameters(self) -> list[Any]:
        return [
            define.record(),
            define.layer(
                "INPUT",
                tr("Table of ratings"),
                tr("A CSV file, a spreadsheet or a layer."),
                define.TABLE,
            ),
            define.field(
                "ID_FIELD",
                tr("Id field"),
                tr(
                    "It holds the record's block_id, or a road_id or street name for all the "
                    "blocks of that road."
                ),
                "INPUT",
                optional=False,
            ),
            define.field(
                "PCI_FIELD",
                tr("PCI field"),
                tr("From 0 to 100. Rows without one are skipped."),
                "INPUT",
                optional=False,
            ),
            define.text(
                "DATE",
                tr("Date of the ratings"),
                tr("Such as 2023-06-15, or a year."),
                optional=False,
            ),
        ]

    def counts(self) -> list[Any]:
        return [QgsProcessingOutputNumber("BLOCKS_RATED", tr("Blocks rated"))]

    def change(self, record: Path, inputs: Inputs) -> dict[str, Any]:
        from ...core.town import rating_table
        from ...core.town.record import open_record

        table, fields = inputs.source("INPUT"), (inputs.text("ID_FIELD"), inputs.text("PCI_FIELD"))
        if table.text_file:
            rows = rating_table.read_ratings(table.text_file, *fields)
        else:
            rows = rating_table.ratings_from_rows(table.cells(), *fields)
        day = rating_table.survey_day(inputs.text("DATE"))
        source = table.file.name if table.file else table.features.sourceName()
        with open_record(record, inputs.progress) as town:
            return {"BLOCKS_RATED": rating_table.add_ratings(town, rows, day, source)}
