"""pavetrace:report"""

from typing import Any

from qgis.core import Qgis

from ...core.language import tr
from .. import parameters as define
from .. import planning_parameters as planning
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs


class Report(Algorithm):
    NAME = "report"
    GROUP = "manage"

    def displayName(self) -> str:
        return tr("Write a report")

    def shortHelpString(self) -> str:
        return tr(
            "Writes a PDF with a page for the council, the programme with its map and forecast, a "
            "strip chart of each road, the worst places with photographs, coverage and method; and "
            "the tables as a spreadsheet."
        )

    def parameters(self) -> list[Any]:
        return [
            define.segments_in(),
            define.layer("CRACKS", tr("Cracks"), tr("For the photographs."), define.POINTS, True),
            planning.plan_in(tr("For the work programme.")),
            define.layer(
                "FORECAST", tr("Forecast"), tr("That of the programme."), define.TABLE, True
            ),
            define.layer(
                "SCENARIOS", tr("Scenarios"), tr("Those of the programme."), define.TABLE, True
            ),
            define.layer(
                "COVERAGE",
                tr("Coverage"),
                tr("For the reasons why road was not seen."),
                define.LINES,
                True,
            ),
            define.text("TITLE", tr("Title"), tr("Printed on the first page.")),
            define.file_out(
                "OUTPUT", tr("Report"), tr("A4, or Letter with US units."), "PDF (*.pdf)"
            ),
            define.file_out(
                "SPREADSHEET",
                tr("Spreadsheet"),
                tr("The report's tables in full."),
                "Excel (*.xlsx)",
                True,
            ),
        ]

    def flags(self) -> Any:
        """Print layouts are widgets' kin, and work on the main thread only."""
        return super().flags() | Qgis.ProcessingAlgorithmFlag.NoThreading

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ..planning_layers import read_blocks, read_works
        from ..publishing_inputs import check_same_town, cracks_on
        from ..report.contents import Contents
        from ..report.document import write_pdf
        from ..report.spreadsheet import write_spreadsheet

        cracks, coverage = map(inputs.optional_source, ("CRACKS", "COVERAGE"))
        segments = read_blocks(inputs.source("SEGMENTS")).records
        works = read_works(*map(inputs.optional_source, ("PLAN", "FORECAST", "SCENARIOS")))
        check_same_town(inputs, works, segments)
        contents = Contents(
            title=inputs.text("TITLE") or tr("Road condition report"),
            segments=segments,
            cracks=cracks_on(inputs, cracks, segments),
            coverage=coverage.coverage() if coverage else [],
            works=works,
        )
        inputs.progress.reach(0.3)
        write_pdf(contents, outputs.staged("OUTPUT"), inputs.context.project())
        inputs.progress.reach(0.8)
        if outputs.wanted("SPREADSHEET"):
            write_spreadsheet(contents.tables(), outputs.staged("SPREADSHEET"))
        return {}
