"""A plan or a programme, as its readers are told of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..errors import InputError
from ..language import tr
from ..planning.jobs import by_priority
from ..planning.lots import is_rated
from ..planning.results import EXAMPLE_PRICES, ForecastYear, Job, ScenarioYear
from ..planning.treatments import title_of
from ..records import Segment
from ..units import money, units
from .places import extent_of, street_of
from .scenarios import prices_note
from .summary import Table, mean_pci, pci_text, titled

# Less than these is rounding, or the cutting of the same roads into other pieces.
_SAME_PCI, _SAME_LENGTH = 0.5, 0.01


def quantity_of(job: Job) -> tuple[float, str]:
    """In the user's units."""
    if job.potholes:
        return job.potholes, tr("each")
    if job.crack_m is not None:
        return units().length.of(job.crack_m), units().length.symbol
    return units().area.of(job.treated_m2 or 0), units().area.symbol


def quantity_table(jobs: Iterable[Job]) -> Table:
    """For a contractor: by year, treatment and street, with each treatment's total."""
    totals: dict[tuple[str, str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for job in jobs:
        quantity, unit = quantity_of(job)
        totals[str(job.year or ""), title_of(job.treatment), unit][street_of(job)] += quantity
    rows = [
        [year, treatment, street, round(quantity, 1) if quantity % 1 else int(quantity), unit]
        for (year, treatment, unit), streets in sorted(totals.items())
        for street, quantity in (*sorted(streets.items()), (tr("Total"), sum(streets.values())))
    ]
    return [[tr("Year"), tr("Treatment"), tr("Street"), tr("Quantity"), tr("Unit")], *rows]


@dataclass
class Works:
    """`pieces` are the layer's jobs, and `terms` any row of it, for its currency and prices."""

    pieces: list[Job]
    terms: Job
    forecast: list[ForecastYear] = field(default_factory=list)
    scenarios: list[ScenarioYear] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.pieces and not self.funded and self.terms.year:
            raise InputError(tr("Those are the jobs that were not funded. Give the programme."))
        for years in (self.forecast, self._own_scenario):
            spent = sum(row.spent for row in years)
            if years and abs(spent - sum(job.cost for job in self.funded)) > 1:
                raise InputError(
                    tr(
                        "The forecast or the scenarios are not those of this programme. Give the "
                        "layers of one run, with no filter on them."
                    )
                )

    @property
    def _own_scenario(self) -> list[ScenarioYear]:
        return [row for row in self.scenarios if row.scenario == self.scenarios[0].scenario]

    @property
    def _priced(self) -> Job | ForecastYear | ScenarioYear:
        """A programme that funds nothing has no row of its own to tell."""
        rows: list[Job | ForecastYear | ScenarioYear] = [*self.forecast, *self.scenarios]
        return self.terms if self.terms.prices or not rows else rows[0]

    @property
    def currency(self) -> str | None:
        return self._priced.currency

    @property
    def uses_examples(self) -> bool:
        return self._priced.prices == EXAMPLE_PRICES

    @cached_property
    def funded(self) -> list[Job]:
        return [job for job in self.pieces if job.funded]

    @cached_property
    def jobs(self) -> list[Job]:
        return by_priority(self.pieces)

    def _spending(self) -> str:
        spent = money(sum(job.cost for job in self.funded), self.currency)
        if years := self.forecast or self._own_scenario:
            return tr(
                "The programme for {years} spends {spent} of a budget of {budget}.",
                years="–".join(map(str, sorted({years[0].year, years[-1].year}))),
                spent=spent,
                budget=money(sum(row.budget for row in years), self.currency),
            )
        if budgets := {job.year: job.budget or 0 for job in self.funded if job.year}:
            return tr(
                "Work is planned in {years}, for {spent}. Those years' budgets come to {budget}.",
                years=", ".join(map(str, sorted(budgets))),
                spent=spent,
                budget=money(sum(budgets.values()), self.currency),
            )
        if not self.pieces:
            return tr("No work is funded.")
        needed = money(sum(job.cost for job in self.pieces), self.currency)
        told = tr(
            "Funded work costs {funded}, out of {needed} needed.", funded=spent, needed=needed
        )
        if self.terms.budget is None:
            return told
        budget = tr("The budget is {budget}.", budget=money(self.terms.budget, self.currency))
        return f"{budget} {told}"

    def _basis(self, roads: Sequence[Segment]) -> list[str]:
        """Why the forecast does not start from the mean PCI of the `roads`, if it does not."""
        years = self.forecast or self.scenarios
        if not years or years[0].pci_rated is None or years[0].rated_m is None:
            return []
        rated, start, planned_m = years[0].pci_rated, years[0].pci_start, years[0].rated_m
        rated_m, notes = sum(road.length_m for road in roads if is_rated(road)), []
        if abs(planned_m - rated_m) > _SAME_LENGTH * rated_m:
            notes.append(
                tr(
                    "The programme is not for the same roads: it covers {length}, rated at a mean "
                    "PCI of {pci}, and the figures that follow are for those alone.",
                    length=units().distance.text(planned_m),
                    pci=pci_text(rated),
                )
            )
        elif abs(rated - (mean_pci(roads) or 0)) > _SAME_PCI:
            notes.append(
                tr("The programme was made from other ratings, of mean {pci}.", pci=pci_text(rated))
            )
        if rated - start > _SAME_PCI:
            notes.append(
                tr(
                    "The roads have worn since they were rated at {rated}: the forecast puts them "
                    "at {start} before the work of {year}, and takes that for today's PCI.",
                    rated=pci_text(rated),
                    start=pci_text(start),
                    year=years[0].year,
                )
            )
        return notes

    def notes(self, roads: Sequence[Segment]) -> list[str]:
        """For the council, after the `roads`' condition. The last is about the prices, if any."""
        notes = [*self._basis(roads), self._spending()]
        if not (self.pieces or self.forecast or self.scenarios):
            return notes
        if self.forecast:
            last = self.forecast[-1]
            notes.append(
                tr(
                    "By the end of {year} the mean PCI is forecast to go from {start} to {pci}, "
                    "against {none} with no work, and needed work left undone would cost "
                    "{backlog}.",
                    start=pci_text(last.pci_start),
                    year=last.year,
                    pci=pci_text(last.mean_pci),
                    none=pci_text(last.pci_no_work),
                    backlog=money(last.backlog, self.currency),
                )
            )
        if self.scenarios:
            needed = self.scenarios[-1]
            notes.append(
                tr(
                    "{scenario}: {budget} a year ends at PCI {pci}.",
                    scenario=needed.scenario,
                    budget=money(self._mean_budget(needed.scenario), self.currency),
                    pci=pci_text(needed.mean_pci),
                )
            )
        return [*notes, prices_note(self._priced.prices)]

    def _mean_budget(self, scenario: str) -> float:
        budgets = [row.budget for row in self.scenarios if row.scenario == scenario]
        return sum(budgets) / len(budgets)

    def map_groups(self) -> dict[str, list[Job]]:
        """The funded jobs by year or, if they are of one year, by treatment."""
        by_year, groups = len({job.year for job in self.funded}) > 1, defaultdict(list)
        for job in self.funded:
            groups[str(job.year) if by_year else title_of(job.treatment)].append(job)
        return dict(sorted(groups.items()))

    def quantity_table(self) -> Table:
        return quantity_table(self.funded)

    def treatment_table(self) -> Table:
        """What is funded, by year and treatment."""
        groups, distance = defaultdict(list), units().distance
        for job in self.funded:
            groups[str(job.year or ""), title_of(job.treatment)].append(job)
        rows = [
            [*key, distance.of(sum(j.length_m for j in jobs)), round(sum(j.cost for j in jobs))]
            for key, jobs in sorted(groups.items())
        ]
        sizes = titled(tr("Length"), distance.symbol), titled(tr("Cost"), self.currency)
        return [[tr("Year"), tr("Treatment"), *sizes], *rows]

    def short_job_table(self, most: int) -> Table:
        headings = [tr("Rank"), tr("When"), tr("Road"), tr("Where"), "PCI", tr("Treatment")]
        rows = [
            [
                job.priority,
                str(job.year or tr("funded")) if job.funded else tr("waits"),
                street_of(job),
                extent_of(job),
                ("" if pci is None else pci_text(pci)) + " ?" * job.uncertain,
                title_of(job.treatment),
                round(job.cost),
            ]
            for job in self.jobs[:most]
            for pci in [job.pci_est if job.pci_before is None else job.pci_before]
        ]
        return [[*headings, titled(tr("Cost"), self.currency)], *rows]

    def job_table(self) -> Table:
        length = units().length
        headings = [
            *(tr("Rank"), tr("Year"), tr("Road"), tr("Where")),
            *(titled(title, length.symbol) for title in (tr("From"), tr("To"))),
            *("PCI", tr("Treatment"), tr("Quantity"), tr("Unit")),
            *(titled(tr("Cost"), self.currency), tr("PCI after"), tr("Funded")),
            *(tr("To check"), tr("Reason")),
        ]
        rows = [
            [
                *(job.priority, job.year, street_of(job), extent_of(job)),
                *(length.of(job.from_m, 0), length.of(job.to_m, 0)),
                job.pci_est if job.pci_before is None else job.pci_before,
                *(title_of(job.treatment), *quantity_of(job), job.cost, job.pci_after),
                *(tr("yes") if flag else tr("no") for flag in (job.funded, job.uncertain)),
                job.reason,
            ]
            for job in self.jobs
        ]
        return [headings, *rows]
