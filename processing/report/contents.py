"""What a report is about, and its tables."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ...core.errors import InputError
from ...core.language import tr
from ...core.publishing import scenarios, summary
from ...core.publishing.works import Works
from ...core.records import Crack, Segment, Stretch


@dataclass
class Contents:
    title: str
    segments: list[Segment]
    cracks: list[Crack]
    coverage: list[Stretch]
    works: Works | None

    def __post_init__(self) -> None:
        if not self.segments:
            raise InputError(tr("There are no segments to report on. Give a road condition layer."))

    @cached_property
    def roads(self) -> list[list[Segment]]:
        return summary.by_road(self.segments)

    @cached_property
    def places(self) -> list[summary.Place]:
        return summary.worst_places(self.segments, self.cracks, summary.WORST_PLACES)

    def tables(self) -> dict[str, summary.Table]:
        tables = {
            tr("Condition"): summary.condition_table(self.segments),
            tr("Defects"): summary.defect_table(self.segments),
            tr("Roads"): summary.road_table(self.roads),
            tr("Worst places"): summary.place_table(self.places),
            tr("Coverage"): summary.coverage_table(self.coverage),
        }
        if works := self.works:
            tables |= {
                tr("Budget"): [[tr("Budget")], *([note] for note in works.notes(self.segments))],
                tr("Work programme"): works.job_table(),
                tr("Quantities"): works.quantity_table(),
                tr("Forecast"): scenarios.forecast_table(works.forecast, works.currency),
                tr("Scenarios"): scenarios.comparison_table(works.scenarios, works.currency),
            }
        return tables
