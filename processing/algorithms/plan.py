"""pavetrace:plan"""

from datetime import date
from typing import Any

from qgis.core import QgsProcessingOutputNumber, QgsWkbTypes

from ...core.language import tr
from ...core.units import money
from .. import parameters as define
from .. import planning_parameters as planning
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
            "A programme of one year, told segment by segment: potholes first, then the treatments"
            " that add the most good road within the budget. The default prices are examples"
            " in US dollars: use Plugins > PaveTrace > Save the price table, and enter your own."
        )

    def parameters(self) -> list[Any]:
        return [
            define.segments_in(),
            planning.budget(tr("Budget")),
            *planning.policy(),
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
        from ...core.planning.jobs import pricing
        from ...core.planning.results import Work
        from .. import planning_styles
        from ..planning_inputs import read_network
        from ..planning_layers import job_table

        source, rows, policy = read_network(inputs, date.today())
        budget = inputs.number("BUDGET") or 0
        result = plan(rows.records, budget, policy=policy, progress=inputs.progress)
        work = table_of(Work, result.work)
        work.shape = QgsWkbTypes.flatType(QgsWkbTypes.linearType(source.features.wkbType()))
        work.rows = zip(
            geometries([segment.line for segment in rows.records]),
            (values for _, values in work.rows),
        )
        names = list(
            dict.fromkeys(
                [r.treatment for r in policy.treatments] + [j.treatment for j in result.jobs]
            )
        )
        write(
            outputs,
            "OUTPUT",
            with_attributes(work, source, rows.attributes, None),
            lambda layer: planning_styles.plan(layer, names),
        )
        write(outputs, "JOBS", job_table(result.jobs, with_lines=False))
        funded = tr(
            "{funded} of {jobs} jobs are funded, for {cost}.",
            funded=sum(job.funded for job in result.jobs),
            jobs=len(result.jobs),
            cost=money(result.cost, pricing(policy)["currency"]),
        )
        gain = (
            tr("Treating the worst roads first would give no benefit within this budget.")
            if result.gain_pct is None
            else tr(
                "That gives {gain:.0f}% more benefit than treating the worst roads first.",
                gain=result.gain_pct,
            )
        )
        inputs.progress.info(f"{funded} {gain}")
        return {"COST": result.cost, "GAIN_PCT": result.gain_pct}
