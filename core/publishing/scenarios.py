"""Scenarios side by side: their table, their charts, and a page of both."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..language import tr
from ..planning.results import EXAMPLE_PRICES, ForecastYear, ScenarioYear
from . import pages
from .charts import Line, line_chart
from .summary import Table, titled

# Dark enough to write in. The first three are the programme, worst first and no work.
_COLOURS = ("#1b7837", "#762a83", "#555555", "#8c510a", "#00857a", "#c51b7d", "#000000", "#6b6b00")


def prices_note(prices: str | None) -> str:
    if prices == EXAMPLE_PRICES:
        return tr(
            "The costs use PaveTrace's example prices in US dollars, not this town's. Do not "
            "budget from them."
        )
    if prices:
        return tr("The costs come from the town's table of unit prices. They are not quotations.")
    return tr("This plan does not say whose prices it used; they may be PaveTrace's examples.")


def _by_name(scenarios: Sequence[ScenarioYear]) -> dict[str, list[ScenarioYear]]:
    named = defaultdict(list)
    for row in scenarios:
        named[row.scenario].append(row)
    return {name: sorted(rows, key=lambda row: row.year) for name, rows in named.items()}


def comparison_table(scenarios: Sequence[ScenarioYear], currency: str | None) -> Table:
    """As each stands at the end."""
    headings = [
        tr("Scenario"),
        titled(tr("Budget a year"), currency),
        titled(tr("Spent in all"), currency),
        tr("Mean PCI"),
        tr("Poor %"),
        titled(tr("Backlog"), currency),
    ]
    rows = [
        [
            name,
            round(sum(row.budget for row in years) / len(years)),
            round(sum(row.spent for row in years)),
            round(years[-1].mean_pci, 1),
            years[-1].poor_pct,
            round(years[-1].backlog),
        ]
        for name, years in _by_name(scenarios).items()
    ]
    return [headings, *rows]


def forecast_table(forecast: Sequence[ForecastYear], currency: str | None) -> Table:
    headings = [
        tr("Year"),
        *(titled(title, currency) for title in (tr("Budget"), tr("Spent"), tr("Backlog"))),
        *(tr("Mean PCI"), tr("Poor %"), tr("Worst first"), tr("No work")),
    ]
    rows = [
        [
            str(row.year),
            *map(round, (row.budget, row.spent, row.backlog)),
            *(
                round(v, 1)
                for v in (row.mean_pci, row.poor_pct, row.pci_worst_first, row.pci_no_work)
            ),
        ]
        for row in forecast
    ]
    return [headings, *rows]


def _chart(title: str, years: list[str], series: dict[str, list[float]], height: int) -> str:
    lines = [
        Line(name, _COLOURS[index % len(_COLOURS)], values, dashed=index in (1, 2))
        for index, (name, values) in enumerate(series.items())
    ]
    return line_chart(title, years, lines, height)


def forecast_chart(forecast: Sequence[ForecastYear], height: int) -> str:
    start = forecast[0].pci_start
    series = {
        tr("This programme"): [start, *(row.mean_pci for row in forecast)],
        tr("Worst first"): [start, *(row.pci_worst_first for row in forecast)],
        tr("No work"): [start, *(row.pci_no_work for row in forecast)],
    }
    years = [tr("Start"), *(str(row.year) for row in forecast)]
    return _chart(tr("Mean PCI at the end of each year"), years, series, height)


def scenario_charts(
    scenarios: Sequence[ScenarioYear], currency: str | None, height: int
) -> list[str]:
    named = _by_name(scenarios)
    years = [str(row.year) for row in next(iter(named.values()))]

    def series(field: str) -> dict[str, list[float]]:
        return {name: [getattr(row, field) for row in rows] for name, rows in named.items()}

    pcis = {name: [scenarios[0].pci_start, *own] for name, own in series("mean_pci").items()}
    backlog = titled(tr("Backlog: the cost of needed work left undone"), currency)
    return [
        _chart(tr("Mean PCI at the end of each year"), [tr("Start"), *years], pcis, height),
        _chart(tr("Road in poor condition (%)"), years, series("poor_pct"), height),
        _chart(backlog, years, series("backlog"), height),
    ]


def scenario_page(scenarios: Sequence[ScenarioYear], prices: str, currency: str | None) -> str:
    headings, *rows = comparison_table(scenarios, currency)
    cells = [[row[0], *(f"{value:,}" for value in row[1:])] for row in rows]
    return pages.page(
        tr("Scenarios to the end of {year}", year=scenarios[-1].year),
        [
            pages.paragraph(prices_note(prices), warning=prices == EXAMPLE_PRICES),
            pages.table(headings, cells),
            *(f"<p>{chart}</p>" for chart in scenario_charts(scenarios, currency, 300)),
        ],
    )
