"""Blocks, jobs and forecasts, read from layers and made into them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from qgis.core import Qgis

from ..core.errors import InputError
from ..core.language import tr
from ..core.planning.one_year import jobs_in
from ..core.planning.results import ForecastYear, Job, ScenarioYear, Work
from ..core.publishing.works import Works
from ..core.records import LANE_WIDTH_M, Block, columns
from ..core.tables import listed
from ..core.units import units
from .reading import Rows, Source
from .writing import Table, table_of

# Footage gives a road the width of the lanes that were filmed. With none, it is taken to have two.
_USUAL_WIDTH_M = 2 * LANE_WIDTH_M


@dataclass
class _Names:
    block_id: str = ""
    street: str | None = None
    from_street: str | None = None
    to_street: str | None = None


def _records(source: Source, record_type: Any, attributes: list[list[Any]]) -> list[Any]:
    return [record_type(**values) for values in source.values(record_type, attributes)]


def read_blocks(source: Source, to_price: bool = False) -> Rows:
    """Any segments, with whatever a record's blocks say of their streets."""
    rows = source.segments()
    rows.records = [
        Block(**vars(segment), **vars(names))
        for segment, names in zip(rows.records, _records(source, _Names, rows.attributes))
    ]
    unmeasured = [b for b in rows.records if not b.width_m and b.pci_est is not None]
    for block in unmeasured:
        block.width_m = _USUAL_WIDTH_M
    if unmeasured and to_price:
        source.progress.warn(
            tr(
                "These roads have no width_m, and are priced as {width} wide: {names}",
                width=units().length.text(_USUAL_WIDTH_M, 0),
                names=listed(block.road_id for block in unmeasured),
            )
        )
    return rows


def _read_jobs(source: Source) -> tuple[list[Job], Job]:
    """And a row of any kind. A plan has its roads' own fields too, which may be called `year`."""
    source.require(["treatment", "priority", "funded"])
    rows = read_blocks(source)
    if source.index("mends") >= 0 and source.index("pothole_cost") < 0:
        jobs = _records(source, Job, rows.attributes)
        for job, block in zip(jobs, rows.records):
            job.line = block.line
        return jobs, jobs[0] if jobs else Job()
    work = _records(source, Work, rows.attributes)
    jobs = [job for block, own in zip(rows.records, work) for job in jobs_in(block, own)]
    first = work[0] if work else Work()
    return jobs, Job(budget=first.budget, currency=first.currency, prices=first.prices)


def _read_years(source: Source | None, record_type: Any) -> list[Any]:
    """From a table with no geometry."""
    if source is None:
        return []
    blank = record_type()
    source.require([c.name for c in columns(record_type) if getattr(blank, c.name) is not None])
    attributes = [feature.attributes() for feature in source.features.getFeatures()]
    return _records(source, record_type, attributes)


def read_works(
    plan: Source | None, forecast: Source | None = None, scenarios: Source | None = None
) -> Works | None:
    """From the outputs of `plan` or of `programme`."""
    if plan is None:
        if forecast or scenarios:
            raise InputError(tr("Give the programme as well as its forecast or scenarios."))
        return None
    pieces, terms = _read_jobs(plan)
    return Works(
        pieces=pieces,
        terms=terms,
        forecast=sorted(_read_years(forecast, ForecastYear), key=lambda row: row.year),
        scenarios=_read_years(scenarios, ScenarioYear),
    )


def job_table(jobs: Sequence[Job], with_lines: bool = True) -> Table:
    table = table_of(Job, jobs)

    def shaped(rows: Any) -> Iterator[tuple[Any, list[Any]]]:
        for geometry, values in rows:
            geometry.convertToMultiType()
            yield geometry if with_lines else None, values

    table.shape = Qgis.WkbType.MultiLineString if with_lines else Qgis.WkbType.NoGeometry
    table.rows = shaped(table.rows)
    return table
