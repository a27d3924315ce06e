"""The PDF's sections."""

from itertools import groupby
from pathlib import Path

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsFeature,
    QgsLayoutExporter,
    QgsLayoutItemMap,
    QgsLayoutItemScaleBar,
    QgsVectorLayer,
)

from ...core.errors import InputError
from ...core.language import tr
from ...core.publishing import summary
from ...core.publishing.palette import CONDITION_COLOURS, label
from ...core.records import Segment
from .. import styles
from ..schema import WGS84
from ..writing import geometries
from .contents import Contents
from .pages import LEFT, WIDTH, Pages, shortened, text_format

MOST_STRIPS = 100
MOST_JOBS = 200
_MAP_HEIGHT = 140


def _map(pages: Pages, segments: list[Segment]) -> None:
    layer = QgsVectorLayer("LineString?crs=EPSG:4326&field=condition:string", "segments", "memory")
    features = []
    ordered = sorted(segments, key=lambda segment: segment.pci_est is not None)
    for segment, geometry in zip(ordered, geometries([segment.line for segment in ordered])):
        features.append(QgsFeature())
        features[-1].setGeometry(geometry)
        features[-1].setAttributes([segment.condition])
    layer.dataProvider().addFeatures(features)
    styles.segments(layer, 1 if len(segments) < 500 else 0.4)
    pages.project.addMapLayer(layer)
    middle = layer.extent().center()
    crs = QgsCoordinateReferenceSystem.fromProj(
        f"+proj=sterea +lon_0={middle.x()} +lat_0={middle.y()} +datum=WGS84"
    )
    extent = QgsCoordinateTransform(WGS84, crs, pages.project).transformBoundingBox(layer.extent())
    item = pages.place(QgsLayoutItemMap(pages.layout), LEFT, pages.y, WIDTH, _MAP_HEIGHT)
    item.setCrs(crs)
    item.setLayers([layer])
    item.setFrameEnabled(True)
    item.zoomToExtent(extent.buffered(0.1 * max(extent.width(), extent.height(), 100)))
    scale = QgsLayoutItemScaleBar(pages.layout)
    scale.setLinkedMap(item)
    scale.setStyle("Line Ticks Up")
    scale.setTextFormat(text_format(8))
    scale.applyDefaultSize(scale.guessUnits())
    scale.setNumberOfSegmentsLeft(0)
    scale.setHeight(1.5)
    pages.place(scale, LEFT + 3, pages.y + _MAP_HEIGHT - 11, 40, 8)
    pages.label(tr("North is up"), LEFT + WIDTH - 34, pages.y + 2, 33, 8)
    pages.y += _MAP_HEIGHT + 2


def _key(pages: Pages) -> None:
    for index, (name, colour) in enumerate(CONDITION_COLOURS.items()):
        pages.bar(colour, LEFT + 36 * index, pages.y + 0.5, 7, 3)
        pages.label(label(name), LEFT + 36 * index + 8, pages.y, 28, 8)
    pages.y += 7


def _overview(pages: Pages, contents: Contents) -> None:
    segments = contents.segments
    pages.heading(shortened(contents.title, 120), 20)
    dates = sorted({str(segment.surveyed) for segment in segments if segment.surveyed})
    if (pci := summary.mean_pci(segments)) is not None:
        when = " / ".join(dict.fromkeys(dates[:1] + dates[-1:]))
        pages.paragraph(
            tr("Surveyed {dates}. Mean estimated PCI: {pci:.0f} out of 100.", dates=when, pci=pci)
        )
    _map(pages, segments)
    _key(pages)
    pages.heading(tr("Kilometres by condition"))
    totals, x = summary.kilometres(segments), LEFT
    for name, km in totals.items():
        if width := WIDTH * km / (sum(totals.values()) or 1):
            pages.bar(CONDITION_COLOURS[name], x, pages.y, width, 7)
        x += width
    top = pages.y = pages.y + 10
    pages.table(summary.condition_table(segments), (40, 25, 25))
    pages.y = top
    pages.table(summary.defect_table(segments), (55, 25), LEFT + 100)


def _strip(pages: Pages, road: list[Segment]) -> None:
    """A road's condition along its length. Lines that share a name are laid end to end."""
    pages.make_room(12)
    total_m = sum(segment.length_m for segment in road) or 1
    pages.label(shortened(road[0].road_id, 26), LEFT, pages.y, 48, 8, True)
    pages.label(f"PCI {summary.mean_pci(road):.0f}", LEFT, pages.y + 4, 48, 7)
    x, span = LEFT + 50, WIDTH - 50
    pages.label("0", x, pages.y + 5, 10, 7)
    pages.label(f"{total_m:,.0f} m", x + span - 12, pages.y + 5, 20, 7)
    for condition, alike in groupby(road, lambda segment: segment.condition):
        width = span * sum(segment.length_m for segment in alike) / total_m
        pages.bar(
            CONDITION_COLOURS.get(condition, CONDITION_COLOURS["unsurveyed"]),
            x,
            pages.y,
            width,
            4.5,
        )
        x += width
    pages.y += 11


def _places(pages: Pages, places: list[summary.Place]) -> None:
    pages.heading(tr("Worst places"), room=80)
    for first in range(0, len(places), 2):
        pages.make_room(66)
        for column, place in enumerate(places[first : first + 2]):
            x, segment, crack = LEFT + 92 * column, place.segment, place.crack
            if crack and crack.snapshot and Path(crack.snapshot).is_file():
                pages.picture(crack.snapshot, x, 88, 52.8)
            else:
                pages.label(tr("No photograph"), x + 30, pages.y + 24, 50, 8)
            where = f"{shortened(segment.road_id, 28)}, {segment.from_m:.0f}-{segment.to_m:.0f} m"
            pages.label(where, x, pages.y + 54, 88, 8.5, True)
            facts = tr("PCI {pci:.0f}; defects: {count}", pci=segment.pci_est, count=segment.count)
            pages.label(facts, x, pages.y + 58, 88, 8.5)
        pages.y += 66


def _programme(pages: Pages, contents: Contents) -> None:
    pages.heading(tr("Work programme"))
    funded, needed = (
        sum(w.cost or 0 for _, w in contents.planned if w.funded or every)
        for every in (False, True)
    )
    pages.paragraph(
        tr(
            "Funded work costs {funded:,.0f}, out of {needed:,.0f} needed.",
            funded=funded,
            needed=needed,
        )
    )
    headings, *rows = (row[:-1] for row in contents.programme[: MOST_JOBS + 1])
    whole = [[round(cell) if isinstance(cell, float) else cell for cell in row] for row in rows]
    pages.table([headings, *whole], (14, 40, 18, 18, 12, 40, 20, 18))
    _note_cut(pages, MOST_JOBS, len(contents.programme) - 1)


def _note_cut(pages: Pages, shown: int, total: int) -> None:
    if total > shown:
        pages.paragraph(
            tr(
                "These are the first {shown} of {total}; the spreadsheet has all.",
                shown=shown,
                total=total,
            )
        )


def write_pdf(contents: Contents, path: Path) -> None:
    pages = Pages()
    _overview(pages, contents)
    pages.new_page()
    pages.heading(tr("Along each road, worst first"))
    _key(pages)
    for road in contents.roads[:MOST_STRIPS]:
        _strip(pages, road)
    _note_cut(pages, MOST_STRIPS, len(contents.roads))
    if contents.places:
        _places(pages, contents.places)
    if contents.planned:
        _programme(pages, contents)
    pages.heading(tr("Coverage and method"), room=90)
    pages.table(summary.coverage_table(contents.coverage), (55, 25))
    pages.y += 2
    for note in summary.method_notes(contents.segments, contents.cracks, contents.coverage):
        pages.paragraph(note)
    settings = QgsLayoutExporter.PdfExportSettings()
    settings.dpi, settings.appendGeoreference, settings.exportMetadata = 200, False, False
    settings.textRenderFormat = Qgis.TextRenderFormat.AlwaysText
    outcome = QgsLayoutExporter(pages.layout).exportToPdf(str(path), settings)
    if outcome != QgsLayoutExporter.ExportResult.Success or b"%%EOF" not in path.read_bytes()[-16:]:
        raise InputError(
            tr("{path} could not be written. Check that the disk has room.", path=path.name)
        )
