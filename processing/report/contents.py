"""What a report is about, and its tables."""

from dataclasses import dataclass
from functools import cached_property

from ...core.errors import InputError
from ...core.language import tr
from ...core.publishing import summary
from ...core.records import Crack, Segment, Stretch, Work


@dataclass
class Contents:
    title: str
    segments: list[Segment]
    cracks: list[Crack]
    planned: list[tuple[Segment, Work]]
    coverage: list[Stretch]

    def __post_init__(self) -> None:
        if not self.segments:
            raise InputError(tr("There are no segments to report on. Give a road condition layer."))

    @cached_property
    def roads(self) -> list[list[Segment]]:
        return summary.by_road(self.segments)

    @cached_property
    def places(self) -> list[summary.Place]:
        return summary.worst_places(self.segments, self.cracks, summary.WORST_PLACES)

    @cached_property
    def programme(self) -> summary.Table:
        return summary.programme_table(self.planned)

    def tables(self) -> dict[str, summary.Table]:
        return {
            tr("Condition"): summary.condition_table(self.segments),
            tr("Defects"): summary.defect_table(self.segments),
            tr("Roads"): summary.road_table(self.roads),
            tr("Worst places"): summary.place_table(self.places),
            tr("Work programme"): self.programme,
            tr("Coverage"): summary.coverage_table(self.coverage),
        }
