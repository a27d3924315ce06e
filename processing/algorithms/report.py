"""pavetrace:report"""

from typing import Any

from qgis.core import Qgis

from ...core.language import tr
from .. import parameters as define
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
            "Writes a PDF with the map, kilometres by condition, a strip chart of each road, the "
            "worst places with photographs, the work programme, coverage and method, and the "
            "tables as a spreadsheet."
        )

    def parameters(self) -> list[Any]:
        return [
            define.segments_in(),
            define.layer("CRACKS", tr("Cracks"), tr("For the photographs."), define.POINTS, True),
            define.layer(
                "PLAN", tr("Maintenance plan"), tr("For the work programme."), define.LINES, True
            ),
            define.layer(
                "COVERAGE",
                tr("Coverage"),
                tr("For the reasons why road was not seen."),
                define.LINES,
                True,
            ),
            define.text("TITLE", tr("Title"), tr("Printed on the first page.")),
            define.file_out("OUTPUT", tr("Report"), tr("An A4 document."), "PDF (*.pdf)"),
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
        from ..report.contents import Contents
        from ..report.document import write_pdf
        from ..report.spreadsheet import write_spreadsheet

        cracks, plan, coverage = map(inputs.optional_source, ("CRACKS", "PLAN", "COVERAGE"))
        planned = plan.segments() if plan else None
        contents = Contents(
            inputs.text("TITLE") or tr("Road condition report"),
            inputs.source("SEGMENTS").segments().records,
            cracks.cracks() if cracks else [],
            list(zip(planned.records, plan.work(planned))) if plan and planned else [],
            coverage.coverage() if coverage else [],
        )
        inputs.progress.reach(0.3)
        write_pdf(contents, outputs.staged("OUTPUT"))
        inputs.progress.reach(0.8)
        if outputs.wanted("SPREADSHEET"):
            write_spreadsheet(contents.tables(), outputs.staged("SPREADSHEET"))
        return {}
