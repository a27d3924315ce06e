"""pavetrace:recordwork"""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingOutputNumber

from ...core.errors import InputError
from ...core.language import tr
from .. import parameters as define
from .. import planning_parameters as planning
from ..inputs import Inputs
from ..reading import Source
from ..record_algorithm import RecordAlgorithm


class RecordWork(RecordAlgorithm):
    NAME = "recordwork"

    def displayName(self) -> str:
        return tr("Record finished work")

    def shortHelpString(self) -> str:
        return tr(
            "Enters work into a record: the defects that a crew ticked off on a work list, a "
            "programme's jobs, or selected blocks. The defects become repaired, and the blocks' "
            "forecasts start again from their new PCI."
        )

    def parameters(self) -> list[Any]:
        return [
            define.record(),
            define.layer(
                "INPUT",
                tr("Work list, jobs or blocks"),
                tr("A crew's worklist.gpkg; or the jobs or blocks that were done, as a selection."),
                define.TABLE,
            ),
            planning.whole_number(
                "YEAR",
                tr("Only the jobs of the year"),
                tr("Needed if the jobs are of several years."),
                (2000, 2200),
            ),
            define.text("DATE", tr("Date of the work"), tr("Such as 2026-06-15. Blank is today.")),
            define.text(
                "TREATMENT", tr("Treatment"), tr("For blocks: its name, as in the price table.")
            ),
            define.number(
                "PCI", tr("PCI after the work"), tr("For blocks, with the treatment."), (1, 100)
            ),
            planning.price_table(tr("It tells which defects a treatment mends, and what it adds.")),
        ]

    def counts(self) -> list[Any]:
        return [
            QgsProcessingOutputNumber("BLOCKS_TREATED", tr("Blocks treated")),
            QgsProcessingOutputNumber("DEFECTS_REPAIRED", tr("Defects repaired")),
        ]

    def change(self, record: Path, inputs: Inputs) -> dict[str, Any]:
        from ...core.planning.treatments import sealing_in
        from ...core.town import finished_work
        from ...core.town.rating_table import survey_day
        from ...core.town.record import open_record
        from ..planning_inputs import price_table
        from ..report.field_package import is_work_list, ticked

        source, table = inputs.source("INPUT"), price_table(inputs)
        day = survey_day(inputs.text("DATE")) if inputs.text("DATE") else date.today()
        if is_work_list(source.features):
            defect_ids = ticked(source.features) - {""}
            if not defect_ids:
                raise InputError(tr("Nothing is ticked off on this list. Give the crew's copy."))
            with open_record(record, inputs.progress) as town:
                blocks, defects = finished_work.record_ticks(
                    town, defect_ids, sealing_in(table), day
                )
        else:
            jobs = _jobs(source, table, inputs)
            with open_record(record, inputs.progress) as town:
                every_block = 1 < town.db.value("SELECT count(*) FROM blocks") <= len(jobs)
                if every_block and not jobs[0].funded:
                    raise InputError(
                        tr(
                            "That is every block of the town. Select those that were treated, and "
                            "tick Selected features only."
                        )
                    )
                blocks, defects = finished_work.record_jobs(town, jobs, day)
        return {"BLOCKS_TREATED": blocks, "DEFECTS_REPAIRED": defects}


def _jobs(source: Source, table: list[Any], inputs: Inputs) -> list[Any]:
    from ...core.planning.jobs import place_of
    from ...core.planning.results import Job
    from ...core.planning.treatments import POTHOLES, row_called
    from ..planning_layers import read_blocks, read_works

    treatment, pci, year = inputs.text("TREATMENT"), inputs.number("PCI"), inputs.number("YEAR")
    if source.index("funded") >= 0 and (works := read_works(source)):
        jobs = [job for job in works.funded if year in (None, job.year or year)]
    else:
        jobs = [Job(**place_of([block])) for block in read_blocks(source).records]
    if not jobs or len({job.year for job in jobs}) > 1:
        raise InputError(
            tr("Select the funded jobs that are finished, all of one year, or give that year.")
        )
    row = row_called(treatment, table)
    for job in (job for job in jobs if job.mends != POTHOLES):
        job.pci_after = pci or job.pci_after
        if treatment and treatment.casefold() != job.treatment.casefold():
            job.treatment, job.mends = (row.treatment, row.mends) if row else (treatment, None)
        if not (job.treatment and (job.pci_after or job.mends == POTHOLES)):
            raise InputError(tr("Give the treatment that was done, and the PCI after it."))
    if pci and all(job.mends == POTHOLES for job in jobs):
        inputs.progress.warn(
            tr("The PCI is not used: after pothole filling, the defects that are left rate a road.")
        )
    return jobs
