"""The roads, defects and jobs that are published together, checked against each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..core.errors import InputError
from ..core.language import tr
from ..core.planning.results import Job
from ..core.publishing.places import any_on, put_on_roads
from ..core.publishing.works import Works
from ..core.records import Crack, Segment
from ..core.town.format import check_format, is_record
from .inputs import Inputs
from .reading import Source


def layer_or_record(inputs: Inputs, name: str) -> Source | None:
    """The layer that is given, or else the record's."""
    given = inputs.optional_source(name)
    if not inputs.text("RECORD"):
        return given
    check_format(record := inputs.record())
    if given is None:
        inputs.parameters = inputs.parameters | {name: str(record)}
        return inputs.source(name)
    if given.file and is_record(given.file) and given.file.resolve() != record.resolve():
        raise InputError(
            tr(
                "The layer {name} is of another record. Clear it, or the record.",
                name=given.features.sourceName(),
            )
        )
    return given


def _all_roads(inputs: Inputs, given: Sequence[Segment]) -> Sequence[Segment]:
    """Those of the layer SEGMENTS, of which a selection or a filter may have `given` only some."""
    layer = inputs.layer("SEGMENTS")
    if layer is None or (layer.featureCount() == len(given) and not layer.subsetString()):
        return given
    return replace(inputs.source("SEGMENTS"), features=layer).unfiltered().segments().records


def cracks_on(
    inputs: Inputs, found: Source | None, roads: Sequence[Segment], jobs: Sequence[Job] = ()
) -> list[Crack]:
    """With the road ids and chainages of the `roads`, or of the `jobs` if there are none."""
    cracks, pieces = found.cracks() if found else [], roads or jobs
    of_a_record = found and is_record(found.file) and any(getattr(p, "block_id", 0) for p in pieces)
    if of_a_record or not (cracks and pieces):
        return cracks
    return put_on_roads(_all_roads(inputs, roads) if roads else jobs, cracks)


def check_same_town(inputs: Inputs, works: Works | None, roads: Sequence[Segment]) -> None:
    jobs = works.pieces if works else []
    if jobs and roads and not (any_on(roads, jobs) or any_on(_all_roads(inputs, roads), jobs)):
        raise InputError(
            tr("None of the plan's jobs lies on these roads. Give a plan that was made from them.")
        )
