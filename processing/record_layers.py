"""A record's tables as QGIS layers: their names, their styles, and keeping open ones fresh."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from qgis.core import QgsProviderRegistry, QgsRasterLayer, QgsVectorLayer

from ..core.databases import connect
from ..core.errors import InputError
from ..core.language import tr
from ..core.town.format import mosaics_of
from . import styles
from .mosaics import style_mosaic
from .open_layers import showing

# What each layer's form lets an engineer change.
_CRACK_DECISIONS = ("status", "class", "severity", "count", "length_m", "area_m2", "note")
# Whose legends are unfolded.
_EXPANDED = ("cracks", "blocks")
_BLOCK_DECISIONS = ("pci_set", "note")


@dataclass(frozen=True)
class RecordLayer:
    """One that is not `opened` is left for those who look inside the file."""

    table: str
    title: str
    style: Callable[[QgsVectorLayer], None] | None = None
    editable: tuple[str, ...] = ()
    opened: bool = True
    visible: bool = False

    def address(self, record: Path) -> str:
        return f"{record}|layername={self.table}"


def record_layers() -> list[RecordLayer]:
    """Topmost first."""
    return [
        RecordLayer(
            "cracks", tr("Cracks"), styles.on_the_map(styles.cracks), _CRACK_DECISIONS, visible=True
        ),
        RecordLayer("crack_lines", tr("Crack lines"), styles.crack_lines, visible=True),
        RecordLayer("crack_areas", tr("Crack areas"), styles.crack_areas, visible=True),
        RecordLayer("to_drive", tr("Still to drive"), styles.to_drive, visible=True),
        RecordLayer(
            "blocks", tr("Blocks"), styles.on_the_map(styles.blocks), _BLOCK_DECISIONS, visible=True
        ),
        RecordLayer("segments", tr("Segments"), styles.on_the_map(styles.segments)),
        RecordLayer("coverage", tr("Coverage"), styles.coverage),
        RecordLayer("drives", tr("Drives"), styles.drives),
        RecordLayer("history", tr("History")),
        RecordLayer("ratings", "", opened=False),
        RecordLayer("observations", "", styles.cracks, opened=False),
        RecordLayer("decisions", "", styles.cracks, opened=False),
    ]


def table_shown(layer: Any) -> str | None:
    return QgsProviderRegistry.instance().decodeUri("ogr", layer.source()).get("layerName")


def dress(record: Path) -> None:
    """Stores a style for each layer that has none yet. A user's own is left as it is."""
    with closing(connect(record)) as db:
        has_styles = db.execute("PRAGMA table_info(layer_styles)").fetchall()
        styled = (
            db.execute("SELECT f_table_name FROM layer_styles").fetchall() if has_styles else []
        )
    for described in (each for each in record_layers() if (each.table,) not in styled):
        layer = QgsVectorLayer(described.address(record), described.table, "ogr")
        if described.style:
            described.style(layer)
        styles.name_fields(layer)
        styles.lock_fields(layer, described.editable)
        styles.store(layer)
    for mosaic in mosaics_of(record).values():
        if not mosaic.with_suffix(".qml").exists():
            style_mosaic(mosaic)


def refuse_unsaved(record: Path, project: Any) -> None:
    for layer in showing([record], project):
        if layer.isModified():
            raise InputError(
                tr(
                    "The layer {name} has unsaved edits. Save or discard them first.",
                    name=layer.name(),
                )
            )


def refresh(record: Path, project: Any) -> None:
    """Call on the main thread."""
    for layer in showing([record], project):
        layer.reload()
        layer.updateExtents()
        layer.triggerRepaint()


def _open_mosaics(project: Any) -> dict[Path, QgsRasterLayer]:
    rasters = [layer for layer in project.mapLayers().values() if isinstance(layer, QgsRasterLayer)]
    return {
        Path(layer.source()).resolve(): layer for layer in rasters if layer.providerType() == "gdal"
    }


def refresh_mosaics(record: Path, project: Any) -> None:
    """An open raster keeps the extent that it had."""
    shown = _open_mosaics(project)
    for path in mosaics_of(record).values():
        if layer := shown.get(path.resolve()):
            layer.setDataSource(layer.source(), layer.name(), "gdal")
            layer.triggerRepaint()


class Unopened(NamedTuple):
    address: str
    title: str
    visible: bool
    expanded: bool
    is_raster: bool = False


def not_yet_open(record: Path, project: Any) -> list[Unopened]:
    """Topmost first. Of the mosaics, only the latest is shown."""
    tables = {table_shown(layer) for layer in showing([record], project)}
    layers = [
        Unopened(each.address(record), each.title, each.visible, each.table in _EXPANDED)
        for each in record_layers()
        if each.opened and each.table not in tables
    ]
    years, shown = mosaics_of(record), _open_mosaics(project)
    return layers + [
        Unopened(str(path), tr("Mosaic {year}", year=year or ""), year == max(years), False, True)
        for year, path in reversed(years.items())
        if path.resolve() not in shown
    ]
