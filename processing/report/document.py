"""The PDF's sections."""

from itertools import groupby
from pathlib import Path
from typing import Any

from ...core.language import tr
from ...core.publishing import scenarios, summary
from ...core.publishing.palette import CONDITION_COLOURS, label
from ...core.publishing.places import extent_of, street_of
from ...core.publishing.work_colours import work_colour
from ...core.publishing.works import Works
from ...core.records import Segment
from ...core.units import units
from . import maps
from .contents import Contents
from .pages import LEFT, WIDTH, Pages, shortened

MOST_STRIPS = 100
MOST_JOBS = 200
_CHART_PX = 210
_WORKS_MAP_HEIGHT = 130
# Of a map's key, and the gaps around it.
_KEY_HEIGHT = 14


def _condition_key(pages: Pages) -> None:
    pages.key([(label(name), colour) for name, colour in CONDITION_COLOURS.items()])


def _for_the_council(pages: Pages, contents: Contents, background: list[Any]) -> None:
    """One page, whose map takes whatever room the rest leaves."""
    segments, works = contents.segments, contents.works
    pages.heading(shortened(contents.title, 120), 20)
    for note in summary.headlines(segments):
        pages.paragraph(note)
    totals = summary.metres_by_condition(segments)
    pages.band([(CONDITION_COLOURS[name], m) for name, m in totals.items()], LEFT, WIDTH, 6)
    pages.y += 9
    if works:
        *notes, prices = works.notes(segments)
        pages.paragraph(" ".join(notes))
        pages.paragraph(prices, bold=works.uses_examples)
    if works and works.forecast:
        pages.chart(scenarios.forecast_chart(works.forecast, _CHART_PX), _CHART_PX)
    layers = [maps.condition_layer(segments), maps.names_layer(segments), *background]
    maps.add_map(pages, layers, pages.bottom - pages.y - _KEY_HEIGHT)
    _condition_key(pages)


def _programme(pages: Pages, contents: Contents, works: Works, background: list[Any]) -> None:
    pages.new_page()
    pages.heading(tr("Work programme"))
    if works.funded:
        groups, streets = works.map_groups(), maps.street_layer(contents.segments)
        layers = [maps.works_layer(groups), streets, maps.names_layer(contents.segments)]
        maps.add_map(pages, [*layers, *background], _WORKS_MAP_HEIGHT, streets)
        pages.key([(shortened(name, 16), work_colour(index)) for index, name in enumerate(groups)])
    pages.table(
        scenarios.forecast_table(works.forecast, works.currency), (14, 27, 27, 28, 21, 19, 24, 20)
    )
    if works.scenarios:
        pages.heading(tr("Scenarios"), room=70)
        table = scenarios.comparison_table(works.scenarios, works.currency)
        pages.table(table, (46, 35, 33, 20, 17, 29))
        pages.y += 3
        for chart in scenarios.scenario_charts(works.scenarios, works.currency, _CHART_PX):
            pages.chart(chart, _CHART_PX)
    if works.jobs:
        pages.heading(tr("Jobs"))
        pages.table(works.treatment_table(), (16, 60, 28, 32))
        pages.y += 3
        if any(job.uncertain for job in works.jobs[:MOST_JOBS]):
            pages.paragraph(tr("A job marked ? would change within its rating's uncertainty."))
        pages.table(works.short_job_table(MOST_JOBS), (12, 16, 38, 44, 14, 32, 24))
        _note_cut(pages, MOST_JOBS, len(works.jobs))


def _strip(pages: Pages, road: list[Segment], pci: float) -> None:
    """A road's condition along its length. Lines that share a name are laid end to end."""
    pages.make_room(12)
    total_m = sum(segment.length_m for segment in road) or 1
    pages.label(shortened(street_of(road[0]), 26), LEFT, pages.y, 48, 8, True)
    pages.label(tr("Mean PCI {pci}", pci=summary.pci_text(pci)), LEFT, pages.y + 4, 48, 7)
    x, span = LEFT + 50, WIDTH - 50
    pages.label("0", x, pages.y + 5, 10, 7)
    pages.label(units().length.text(total_m, 0), x + span - 12, pages.y + 5, 20, 7)
    parts = [
        (
            CONDITION_COLOURS.get(name, CONDITION_COLOURS["unsurveyed"]),
            sum(s.length_m for s in alike),
        )
        for name, alike in groupby(road, lambda segment: segment.condition)
    ]
    pages.band(parts, x, span, 4.5)
    pages.y += 11


def _condition(pages: Pages, contents: Contents) -> None:
    pages.new_page()
    pages.heading(tr("Condition"))
    top = pages.y
    pages.table(summary.condition_table(contents.segments), (40, 25, 25))
    pages.y = top
    pages.table(summary.defect_table(contents.segments), (55, 25), LEFT + 100)
    pages.heading(tr("Along each road, worst first"))
    _condition_key(pages)
    rated = [(road, pci) for road in contents.roads if (pci := summary.mean_pci(road)) is not None]
    for road, pci in rated[:MOST_STRIPS]:
        _strip(pages, road, pci)
    _note_cut(pages, MOST_STRIPS, len(rated))


def _places(pages: Pages, heading: str, places: list[summary.Place]) -> None:
    pages.heading(heading, room=80)
    for first in range(0, len(places), 2):
        pair = places[first : first + 2]
        photos = [Path(place.crack.snapshot or "") if place.crack else Path() for place in pair]
        height = 54 if any(photo.is_file() for photo in photos) else 0
        pages.make_room(height + 12)
        for column, (place, photo) in enumerate(zip(pair, photos)):
            x, segment = LEFT + 92 * column, place.segment
            if photo.is_file():
                pages.picture(str(photo), x, 88, 52.8)
            elif height:
                pages.label(tr("No photograph"), x + 30, pages.y + 24, 50, 8)
            where = shortened(f"{street_of(segment)}, {extent_of(segment)}", 50)
            pages.label(where, x, pages.y + height, 88, 8.5, True)
            pci = summary.pci_text(segment.pci_est or 0)
            facts = tr("PCI {pci}; defects: {count}", pci=pci, count=segment.count)
            pages.label(facts, x, pages.y + height + 4, 88, 8.5)
        pages.y += height + 12


def _note_cut(pages: Pages, shown: int, total: int) -> None:
    if total > shown:
        pages.y += 2
        pages.paragraph(
            tr(
                "These are the first {shown} of {total}; the spreadsheet has all.",
                shown=shown,
                total=total,
            )
        )


def _method(pages: Pages, contents: Contents) -> None:
    pages.heading(tr("Coverage and method"), room=90)
    pages.table(summary.coverage_table(contents.coverage), (30, 22, 128))
    pages.y += 2
    for note in summary.method_notes(contents.segments, contents.cracks, contents.coverage):
        pages.paragraph(note)


def write_pdf(contents: Contents, path: Path, project: Any) -> None:
    """The maps have the `project`'s own layers behind them."""
    pages, background = Pages(), maps.background(project)
    _for_the_council(pages, contents, background)
    if contents.works:
        _programme(pages, contents, contents.works, background)
    _condition(pages, contents)
    if contents.places:
        _places(pages, tr("Worst places"), contents.places)
    if early := summary.early_defects(contents.segments, contents.cracks, summary.EARLY_DEFECTS):
        _places(pages, tr("Early defects on good road"), early)
    _method(pages, contents)
    pages.save(path)
