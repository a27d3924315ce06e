"""The ratings and the programme as one page for a phone. Its map library is Leaflet."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import shapely

from ..geodesy import METRES_PER_DEGREE
from ..language import tr
from ..planning.results import Job
from ..planning.treatments import title_of
from ..records import Geometry, Segment
from ..units import money
from .palette import CONDITION_COLOURS, label
from .photos import Photo
from .places import extent_of, jobs_on, street_of
from .summary import headlines, pci_text
from .work_colours import work_colour
from .works import Works

MOST_BLOCKS = 100_000
# To about a metre, which is as fine as a phone's map shows.
_DECIMALS, _STRAIGHT_DEG = 5, 1 / METRES_PER_DEGREE


def _lat_lon(line: Geometry) -> list:
    parts = shapely.get_parts(line.simplify(_STRAIGHT_DEG))
    return [shapely.get_coordinates(part)[:, ::-1].round(_DECIMALS).tolist() for part in parts]


def _block(block: Segment, jobs: Sequence[Job], currency: str | None) -> dict[str, Any]:
    condition = block.condition if block.condition in CONDITION_COLOURS else "unsurveyed"
    rating = label(condition)
    if block.pci_est is not None:
        rating = f"{rating}, PCI {pci_text(block.pci_est)}"
    facts = [tr("Rated {dates}.", dates=block.surveyed)] * bool(
        block.surveyed and block.pci_est is not None
    )
    facts += [tr("Potholes found: {count:,}.", count=block.n_pothole)] * bool(block.n_pothole)
    for job in jobs:
        when = job.year or tr("Planned")
        facts.append(f"{when}: {title_of(job.treatment)}, {money(job.cost, currency)}")
    return {
        "line": _lat_lon(block.line),
        "street": street_of(block),
        "where": extent_of(block),
        "condition": condition,
        "rating": rating,
        "facts": facts,
    }


def _work_views(works: Works) -> list[dict[str, Any]]:
    """One for each year, coloured by treatment."""
    treatments = list(dict.fromkeys(title_of(job.treatment) for job in works.funded))
    by_year: dict[int, dict[str, list[Job]]] = defaultdict(lambda: defaultdict(list))
    for job in works.funded:
        by_year[job.year or 0][title_of(job.treatment)].append(job)
    return [
        {
            "name": tr("Work in {year}", year=year) if year else tr("Planned work"),
            "groups": [
                {
                    "name": f"{name}: {money(sum(job.cost for job in jobs), works.currency)}",
                    "colour": work_colour(treatments.index(name)),
                    "lines": [part for job in jobs for part in _lat_lon(job.line)],
                }
                for name, jobs in groups.items()
            ],
        }
        for year, groups in sorted(by_year.items())
    ]


def web_page(
    title: str,
    blocks: Sequence[Segment],
    works: Works | None,
    photos: Mapping[int, Photo],
    thumbnails: Mapping[int, str],
) -> str:
    """It names no file, and shows none of the engineer's notes."""
    shown = [
        _block(block, jobs, works.currency if works else None)
        for block, jobs in zip(blocks, jobs_on(blocks, works.funded if works else []))
    ]
    for index, thumbnail in thumbnails.items():
        time = photos[index].time
        caption = tr("Photographed {day}", day=time.date()) if time else tr("Photograph")
        shown[index] |= {"photo": thumbnail, "caption": caption}
    present = {block["condition"] for block in shown}
    data = {
        "blocks": shown,
        "conditions": {
            name: {"name": label(name), "colour": colour}
            for name, colour in CONDITION_COLOURS.items()
            if name in present
        },
        "works": _work_views(works) if works else [],
        "about": [
            *headlines(blocks),
            *(works.notes(blocks) if works else ()),
            tr("The ratings are estimates, and plans may change."),
        ],
        "words": {
            "ratings": tr("Road condition"),
            "notFound": tr("No street has that name."),
            "noMap": tr("The map needs an internet connection. The search works without one."),
        },
    }
    texts = {
        "title": title,
        "search": tr("Find a street"),
        "view": tr("Show"),
        "about": tr("About this map"),
    }
    page, style, script = (
        Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".html", ".css", ".js")
    )
    return Template(page).substitute(
        {name: escape(text) for name, text in texts.items()},
        style=style,
        script=script,
        # With no "<", nothing in it can end its element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
