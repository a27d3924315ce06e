"""pavetrace:plan"""

from typing import Any

from qgis.core import QgsProcessingOutputNumber, QgsWkbTypes

from ...core.language import tr
from ...core.records import Job, Work
from .. import parameters as define
from .. import styles
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..writing import geometries, table_of, with_attributes, write


class Plan(Algorithm):
    NAME = "plan"
    GROUP = "manage"

    def displayName(self) -> str:
        return tr("Plan maintenance")

    def shortHelpString(self) -> str:
        return tr(
            "Gives each segment a treatment and a cost, joins neighbours into jobs, and funds the"
            " jobs that add the most road life within the budget. The default prices are examples"
            " in US dollars: use Plugins > PaveTrace > Save the price table, and enter your own."
        )

    def parameters(self) -> list[Any]:
        return [
            define.segments_in(),
            define.number(
                "BUDGET",
                tr("Budget"),
                tr("In the currency of the price table."),
                (0, 1e15),
                optional=False,
            ),
            define.layer(
                "TREATMENTS",
                tr("Table of treatments and prices"),
                tr("A CSV file or a spreadsheet. The first row that suits a segment is used."),
                define.TABLE,
                True,
            ),
            define.field(
                "WEIGHT_FIELD",
                tr("Traffic or importance field"),
                tr("Multiplies each segment's benefit. An empty value counts as the median."),
                "SEGMENTS",
            ),
            define.sink(
                "OUTPUT",
                tr("Maintenance plan"),
                tr("The segments with treatment, cost, priority and funding."),
                define.LINES,
            ),
            define.sink(
                "JOBS",
                tr("Ranked jobs"),
                tr("One row per job, with the reason for it."),
                define.TABLE,
                True,
            ),
        ]

    def figures(self) -> list[Any]:
        return [
            QgsProcessingOutputNumber("COST", tr("Cost of the funded jobs")),
            QgsProcessingOutputNumber("GAIN_PCT", tr("Gain over worst first (%)")),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.planning import plan

        source = inputs.source("SEGMENTS")
        rows, field = source.segments(), inputs.text("WEIGHT_FIELD")
        treatments = _treatments(inputs)
        result = plan(
            rows.records,
            inputs.number("BUDGET") or 0,
            treatments,
            source.numbers(rows, field) if field else None,
        )
        work = table_of(Work, result.work)
        work.shape = QgsWkbTypes.flatType(QgsWkbTypes.linearType(source.features.wkbType()))
        work.rows = zip(
            geometries([segment.line for segment in rows.records]),
            (values for _, values in work.rows),
        )
        names = list(dict.fromkeys(rule.treatment for rule in treatments))
        write(
            outputs,
            "OUTPUT",
            with_attributes(work, source, rows.attributes, None),
            lambda layer: styles.plan(layer, names),
        )
        write(outputs, "JOBS", table_of(Job, result.jobs))
        inputs.progress.info(
            tr(
                "{funded} of {jobs} jobs are funded, for {cost:,.2f}. That gives "
                "{gain:.0f}% more benefit than "
                "treating the worst roads first.",
                funded=sum(job.funded for job in result.jobs),
                jobs=len(result.jobs),
                cost=result.cost,
                gain=result.gain_pct,
            )
        )
        return {"COST": result.cost, "GAIN_PCT": result.gain_pct}


def _treatments(inputs: Inputs) -> list[Any]:
    from ...core.planning.treatments import read_treatments, treatments_from_rows

    table = inputs.optional_source("TREATMENTS")
    if table is None:
        inputs.progress.warn(tr("The costs use example prices in US dollars. Give your own table."))
        return read_treatments()
    if table.text_file:
        return read_treatments(table.text_file)
    return treatments_from_rows(table.cells())
