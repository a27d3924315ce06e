"""pavetrace:programme"""

from __future__ import annotations

from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingOutputNumber

from ...core.errors import InputError
from ...core.language import tr
from ...core.units import money
from .. import parameters as define
from .. import planning_parameters as planning
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..writing import table_of, write

if TYPE_CHECKING:
    from ...core import planning as core

# Beside the first year's budget, unless others are given.
_USUAL_SHARES = (0.5, 1.5)
_MOST_OTHER_BUDGETS = 6


class Programme(Algorithm):
    NAME = "programme"
    GROUP = "manage"

    def displayName(self) -> str:
        return tr("Plan a programme of several years")

    def shortHelpString(self) -> str:
        return tr(
            "Chooses what to do to each block and in which year, forecasts the roads' condition "
            "beside no work, worst first and other budgets, and finds the budget that holds "
            "today's PCI. The default prices are examples in US dollars: use Plugins > PaveTrace > "
            "Save the price table, and enter your own."
        )

    def parameters(self) -> list[Any]:
        amounts = tr("Amounts with semicolons between them.")
        advanced = [
            define.text(
                "YEARLY_BUDGETS",
                planning.in_currency(tr("Budgets of the first years, if they differ")),
                f"{amounts} {tr('Later years have the budget above.')}",
            ),
            define.text(
                "OTHER_BUDGETS",
                planning.in_currency(tr("Other budgets to compare")),
                f"{amounts} {tr('Blank is half the budget, and half as much again.')}",
            ),
            define.number(
                "INFLATION",
                tr("Inflation (% a year)"),
                tr("Prices rise by this much; the budgets do not."),
                (-20, 100),
                0,
            ),
            planning.whole_number(
                "FIRST_YEAR", tr("First year"), tr("Blank is this year."), (2000, 2200)
            ),
        ]
        return [
            define.segments_in(),
            planning.budget(tr("Budget a year")),
            planning.whole_number("YEARS", tr("Years"), tr("The programme's length."), (1, 30), 5),
            *planning.policy(),
            define.number(
                "TARGET_PCI",
                tr("Mean PCI to reach"),
                tr("The budget that reaches it by the last year is found. Blank is today's."),
                (0, 100),
            ),
            *map(define.advanced, advanced),
            define.sink(
                "OUTPUT", tr("Programme"), tr("The funded jobs, with their years."), define.LINES
            ),
            define.sink(
                "UNFUNDED",
                tr("Needed, not funded"),
                tr("The jobs that were not chosen, with the reasons."),
                define.LINES,
                True,
            ),
            define.sink("FORECAST", tr("Forecast"), tr("A row for each year."), define.TABLE, True),
            define.sink(
                "SCENARIOS",
                tr("Scenarios"),
                tr("A row for each scenario and year."),
                define.TABLE,
                True,
            ),
            define.file_out(
                "CHARTS",
                tr("Charts"),
                tr("The scenarios side by side, as a page to open in a browser."),
                "HTML (*.html)",
                True,
            ),
        ]

    def figures(self) -> list[Any]:
        return [
            QgsProcessingOutputNumber("BUDGET_NEEDED", tr("Budget a year that reaches the target")),
            QgsProcessingOutputNumber("COST", tr("Cost of the funded jobs")),
            QgsProcessingOutputNumber("GAIN_PCT", tr("Gain over worst first (%)")),
            QgsProcessingOutputNumber("GAP_PCT", tr("Most that any programme could add (%)")),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.planning import programme
        from ...core.planning.jobs import pricing
        from ...core.planning.results import ForecastYear, ScenarioYear
        from ...core.publishing.scenarios import scenario_page
        from .. import planning_styles
        from ..planning_inputs import read_network
        from ..planning_layers import job_table

        compared = outputs.wanted("SCENARIOS") or outputs.wanted("CHARTS")
        budgets, others = _budgets(inputs)
        _, rows, policy = read_network(inputs, _start(inputs))
        policy = replace(policy, inflation_pct=inputs.number("INFLATION") or 0)
        result = programme(
            rows.records,
            budgets,
            policy,
            inputs.number("TARGET_PCI"),
            others if compared else (),
            inputs.progress.part(0.1, 0.9),
        )
        years, priced = [row.year for row in result.forecast], pricing(policy)
        write(
            outputs,
            "OUTPUT",
            job_table(result.jobs),
            lambda layer: planning_styles.programme(layer, years),
        )
        if outputs.wanted("UNFUNDED"):
            write(outputs, "UNFUNDED", job_table(result.unfunded), planning_styles.unfunded)
        write(outputs, "FORECAST", table_of(ForecastYear, result.forecast))
        write(outputs, "SCENARIOS", table_of(ScenarioYear, result.scenarios))
        if outputs.wanted("CHARTS"):
            outputs.staged("CHARTS").write_text(scenario_page(result.scenarios, **priced), "utf-8")
        _tell(result, priced["currency"], inputs)
        return {
            "BUDGET_NEEDED": result.budget_needed,
            "COST": round(sum(row.spent for row in result.forecast), 2),
            "GAIN_PCT": result.gain_pct,
            "GAP_PCT": result.gap_pct,
        }


def _start(inputs: Inputs) -> date:
    """This day, in the first year."""
    from dateutil.relativedelta import relativedelta

    return date.today() + relativedelta(year=int(inputs.number("FIRST_YEAR") or date.today().year))


def _budgets(inputs: Inputs) -> tuple[list[float], list[float]]:
    """Each year's, and the flat ones to compare."""
    from ..planning_inputs import amounts

    usual, years = inputs.number("BUDGET") or 0, int(inputs.number("YEARS") or 0)
    first, others = amounts(inputs, "YEARLY_BUDGETS"), amounts(inputs, "OTHER_BUDGETS")
    if len(first) > years or len(others) > _MOST_OTHER_BUDGETS:
        raise InputError(
            tr(
                "Give no more yearly budgets than years, and no more than {count} to compare.",
                count=_MOST_OTHER_BUDGETS,
            )
        )
    others = others or [round(share * usual) for share in _USUAL_SHARES if usual]
    return first + [usual] * (years - len(first)), others


def _tell(result: core.Programme, currency: str | None, inputs: Inputs) -> None:
    last = result.forecast[-1]
    inputs.progress.info(
        tr(
            "The mean PCI goes from {start:.1f} to {end:.1f} by the end of {year}, against "
            "{worst:.1f} with the worst roads first and {none:.1f} with no work. No programme "
            "within these budgets has over {gap:.2f}% more benefit.",
            start=last.pci_start,
            end=last.mean_pci,
            year=last.year,
            worst=last.pci_worst_first,
            none=last.pci_no_work,
            gap=result.gap_pct,
        )
    )
    if result.budget_needed is None:
        inputs.progress.warn(
            tr(
                "None of the budgets tried ends at PCI {target:.1f} with these treatments. With no "
                "limit on money, it ends at {best:.1f}.",
                target=result.target_pci,
                best=result.scenarios[-1].mean_pci,
            )
        )
    else:
        inputs.progress.info(
            tr(
                "Ending at PCI {target:.1f} needs {budget} a year.",
                target=result.target_pci,
                budget=money(result.budget_needed, currency),
            )
        )
