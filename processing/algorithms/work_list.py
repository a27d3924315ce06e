"""pavetrace:worklist"""

from __future__ import annotations

from datetime import date
from typing import Any

from qgis.core import Qgis, QgsProcessingOutputNumber, QgsProcessingParameterPoint

from ...core.errors import InputError
from ...core.language import tr
from .. import parameters as define
from .. import planning_parameters as planning
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..schema import WGS84

_POTHOLES_ONLY, _SEALING_ONLY = 1, 2


class WorkList(Algorithm):
    NAME = "worklist"
    GROUP = "manage"

    def displayName(self) -> str:
        return tr("Make a work list")

    def shortHelpString(self) -> str:
        return tr(
            "Lists the potholes and the cracks to seal in driving order, as a PDF, a GPX file and "
            "a project for QField, with a contractor's quantities. Bring the crew's ticks back "
            "with Record finished work."
        )

    def parameters(self) -> list[Any]:
        kinds = [tr("Potholes and sealing"), tr("Potholes only"), tr("Sealing only")]
        depot = QgsProcessingParameterPoint("START", tr("Starting point"), None, True)
        return [
            *planning.record_or_layers(),
            planning.plan_in(
                tr("Cracks are listed only where it has sealing. Its quantities are added.")
            ),
            planning.whole_number(
                "YEAR",
                tr("The programme's year"),
                tr("Blank is this year, or its next."),
                (2000, 2200),
            ),
            define.choice("WORK", tr("Work"), tr("What the crew is sent to do."), kinds, 0),
            define.switch(
                "CONFIRMED_ONLY",
                tr("Only defects that an engineer confirmed"),
                tr("Otherwise the others are listed too, and marked."),
                False,
            ),
            define.helped(depot, tr("The depot. Blank starts at one end of the town.")),
            define.text("TITLE", tr("Title"), tr("Printed on the first page.")),
            define.folder_out("OUTPUT", tr("Folder"), tr("Copy all of it to the crew's phone.")),
        ]

    def flags(self) -> Any:
        """Print layouts and projects work on the main thread only."""
        return super().flags() | Qgis.ProcessingAlgorithmFlag.NoThreading

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.publishing import work_list
        from ...core.publishing.places import jobs_on
        from ...core.publishing.works import quantity_table
        from ..planning_layers import read_blocks, read_works
        from ..publishing_inputs import check_same_town, cracks_on, layer_or_record
        from ..report import field_package
        from ..report.spreadsheet import write_spreadsheet
        from ..report.work_sheet import write_work_sheet

        found, roads = (layer_or_record(inputs, name) for name in ("CRACKS", "SEGMENTS"))
        if found is None:
            raise InputError(tr("Give a record, or a cracks layer."))
        segments = read_blocks(roads).records if roads else []
        works, work = read_works(inputs.optional_source("PLAN")), inputs.choice("WORK")
        check_same_town(inputs, works, segments)
        cracks = cracks_on(inputs, found, segments, works.pieces if works else ())
        jobs = _jobs_of_year(works, inputs) if works else None
        if jobs and segments:
            jobs = [part for parts in jobs_on(segments, jobs) for part in parts]
        home, folder = outputs.files["OUTPUT"], outputs.staged("OUTPUT")
        field_package.refuse_if_ticked(home, cracks, found.file)
        if inputs.switch("CONFIRMED_ONLY"):
            cracks = [crack for crack in cracks if crack.status == "confirmed"]
        wanted = work_list.to_mend(cracks, jobs, work != _SEALING_ONLY, work != _POTHOLES_ONLY)
        stops = work_list.stops_for(wanted, segments, self._depot(inputs), inputs.progress)
        if not stops:
            inputs.progress.warn(tr("There are no potholes or cracks to mend."))
        inputs.progress.reach(0.3)
        title = inputs.text("TITLE") or tr("Work list, {day}", day=date.today())
        quantities = {
            tr("Crew's quantities"): quantity_table(stop.as_job() for stop in stops),
            tr("Contract quantities"): quantity_table(jobs or []),
        }
        project = inputs.context.project()
        write_work_sheet(folder / "worklist.pdf", title, stops, quantities, segments, project)
        inputs.progress.reach(0.8)
        (folder / "worklist.gpx").write_text(work_list.as_gpx(stops, title), "utf-8")
        if stops or jobs:
            tables = {tr("Stops"): work_list.stop_table(stops)} | quantities
            write_spreadsheet(tables, folder / "worklist.xlsx")
        outputs.add("PHOTOS", home / field_package.PHOTOS_FOLDER, True)
        field_package.write_package(folder, outputs.staged("PHOTOS"), title, stops, segments)
        return {"STOPS": len(stops)}

    def figures(self) -> list[Any]:
        return [QgsProcessingOutputNumber("STOPS", tr("Stops"))]

    def _depot(self, inputs: Inputs) -> tuple[float, float] | None:
        if not inputs.parameters.get("START"):
            return None
        point = self.parameterAsPoint(inputs.parameters, "START", inputs.context, WGS84)
        if not (abs(point.x()) <= 180 and abs(point.y()) <= 90) or point.isEmpty():
            raise InputError(
                tr("Give the starting point with its CRS, like -3.7,40.4 [EPSG:4326].")
            )
        return point.x(), point.y()


def _jobs_of_year(works: Any, inputs: Inputs) -> list[Any]:
    years = sorted({job.year for job in works.funded if job.year})
    if not years:
        return works.funded
    coming = next((year for year in years if year >= date.today().year), years[-1])
    if (year := inputs.number("YEAR") or coming) not in years:
        raise InputError(
            tr("The programme has no jobs in {year:.0f}. Choose another year.", year=year)
        )
    return [job for job in works.funded if job.year == year]
