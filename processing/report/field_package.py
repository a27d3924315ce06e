"""A work list as a QGIS project for QField, and the ticks that come back in it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsCategorizedSymbolRenderer,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsEditorWidgetSetup,
    QgsFeature,
    QgsGeometry,
    QgsMarkerSymbol,
    QgsPointXY,
    QgsProject,
    QgsReferencedRectangle,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from ...core.errors import InputError
from ...core.language import tr
from ...core.publishing.places import street_of
from ...core.publishing.work_colours import work_colour
from ...core.publishing.work_list import Stop
from ...core.records import Crack, Segment
from ...core.town.format import is_record
from ...core.town.past_work import closed_defects
from ..schema import WGS84, truth
from ..styles import line
from . import maps

STOPS_FILE, PHOTOS_FOLDER = "worklist.gpkg", "photos"
_FIELDS = {
    "repaired": "boolean",
    "stop": "integer",
    **dict.fromkeys(("street", "task", "note", "snapshot", "defect_id"), "string(0)"),
}
_MARGIN_M = 100


def is_work_list(layer: Any) -> bool:
    return {"repaired", "defect_id"} <= set(layer.fields().names())


def ticked(layer: Any) -> set[str]:
    """A defect with no id gives an empty one."""
    return {row["defect_id"] or "" for row in layer.getFeatures() if truth(row["repaired"])}


def refuse_if_ticked(folder: Path, cracks: Sequence[Crack], cracks_file: Path | None) -> None:
    """A new list would replace the only word of that work. The `cracks` may be only some."""
    earlier = QgsVectorLayer(str(folder / STOPS_FILE)) if (folder / STOPS_FILE).is_file() else None
    ticks = ticked(earlier) if earlier and is_work_list(earlier) else set()
    ticks -= {crack.defect_id for crack in cracks if crack.status in ("repaired", "rejected")}
    if ticks and cracks_file and is_record(cracks_file):
        ticks -= closed_defects(cracks_file, ticks)
    if ticks:
        raise InputError(
            tr(
                "The list in {folder} has ticks that are not in the record yet. Run Record "
                "finished work on it first, or choose another folder.",
                folder=folder,
            )
        )


def _copied(snapshot: str | None, photos: Path) -> str | None:
    if not (snapshot and Path(snapshot).is_file()):
        return None
    picture = Path(snapshot).read_bytes()
    name = f"{hashlib.sha256(picture).hexdigest()[:16]}.jpg"
    (photos / name).write_bytes(picture)
    return f"{PHOTOS_FOLDER}/{name}"


def _stops_layer(stops: Sequence[Stop], photos: Path) -> Any:
    columns = "".join(f"&field={name}:{kind}" for name, kind in _FIELDS.items())
    layer, features = QgsVectorLayer(f"Point?crs=EPSG:4326{columns}", "stops", "memory"), []
    for stop in stops:
        crack, street = stop.crack, ", ".join(filter(None, [stop.street, stop.where]))
        features.append(QgsFeature())
        features[-1].setGeometry(QgsGeometry.fromPointXY(QgsPointXY(crack.lon, crack.lat)))
        photo = _copied(crack.snapshot, photos)
        features[-1].setAttributes(
            [False, stop.number, street, stop.task, stop.caution, photo, crack.defect_id]
        )
    layer.dataProvider().addFeatures(features)
    return layer


def _saved(layer: Any, path: Path, title: str, project: Any) -> Any:
    options = QgsVectorFileWriter.SaveVectorOptions()
    outcome, *_ = QgsVectorFileWriter.writeAsVectorFormatV3(
        layer, str(path), project.transformContext(), options
    )
    if outcome != QgsVectorFileWriter.WriterError.NoError:
        raise _not_written(path)
    return project.addMapLayer(QgsVectorLayer(str(path), title))


def _not_written(path: Path) -> InputError:
    return InputError(
        tr("{path} could not be written. Check that the disk has room.", path=path.name)
    )


def _dress(layer: Any) -> None:
    """Its form shows the photograph, and only the tick can be changed."""
    looks = [(0, work_colour(2), tr("To do")), (1, work_colour(0), tr("Repaired"))]
    categories = [
        QgsRendererCategory(
            value, QgsMarkerSymbol.createSimple({"color": colour, "size": "4"}), title
        )
        for value, colour, title in looks
    ]
    layer.setRenderer(QgsCategorizedSymbolRenderer('if("repaired", 1, 0)', categories))
    maps.write_labels(layer, "stop", along_lines=False)
    layer.setDisplayExpression("concat(\"stop\", '. ', street, ': ', task)")
    titles = {"repaired": tr("Repaired"), "stop": tr("Stop"), "street": tr("Street")}
    titles |= {"task": tr("Task"), "note": tr("Note"), "snapshot": tr("Photograph")}
    widgets = {
        "repaired": QgsEditorWidgetSetup("CheckBox", {}),
        "snapshot": QgsEditorWidgetSetup(
            "ExternalResource", {"DocumentViewer": 1, "RelativeStorage": 1}
        ),
    }
    form = layer.editFormConfig()
    for index, name in enumerate(layer.fields().names()):
        form.setReadOnly(index, name != "repaired")
        layer.setFieldAlias(index, titles.get(name, ""))
        usual = QgsEditorWidgetSetup("TextEdit" if name in titles else "Hidden", {})
        layer.setEditorWidgetSetup(index, widgets.get(name, usual))
    layer.setEditFormConfig(form)


def write_package(
    folder: Path, photos: Path, title: str, stops: Sequence[Stop], segments: Sequence[Segment]
) -> None:
    """`photos` is where the files of `PHOTOS_FOLDER` go for now."""
    project = QgsProject()
    project.setTitle(title)
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:3857"))
    project.setFilePathStorage(Qgis.FilePathType.Relative)
    drawn = maps.memory_layer(
        "MultiLineString", ["street"], ((s.line, [street_of(s)]) for s in segments)
    )
    streets = _saved(drawn, folder / "worklist_streets.gpkg", tr("Streets"), project)
    streets.setRenderer(QgsSingleSymbolRenderer(line("#808080", 0.8)))
    streets.setReadOnly(True)
    maps.write_labels(streets, "street", along_lines=True)
    layer = _saved(_stops_layer(stops, photos), folder / STOPS_FILE, tr("Work list"), project)
    _dress(layer)
    if stops:
        extent = QgsCoordinateTransform(WGS84, project.crs(), project).transformBoundingBox(
            layer.extent()
        )
        view = QgsReferencedRectangle(extent.buffered(_MARGIN_M), project.crs())
        project.viewSettings().setDefaultViewExtent(view)
    written = project.write(str(folder / "worklist.qgz"))
    project.clear()  # lets go of the files
    if not written:
        raise _not_written(folder / "worklist.qgz")
