"""A survey's cracks layer in review order. Changes go through its edit buffer."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateTransform,
    QgsFeatureRequest,
    QgsProcessingUtils,
    QgsProject,
    QgsVectorLayer,
    QgsVectorLayerUtils,
)

from ..core.defects.decisions import reclassified
from ..core.defects.photos import labelled_photo
from ..core.defects.roadside import put_on_road
from ..core.errors import InputError
from ..core.language import tr
from ..core.records import STATUSES, Crack, gravity
from ..processing.reading import Source, layer_file
from ..processing.schema import WGS84, is_null
from ..processing.writing import portable, table_of
from .project_layers import companion


def source_of(layer: QgsVectorLayer) -> Source:
    return Source(layer, layer_file(layer), QgsProject.instance())


class CrackQueue:
    """Unreviewed cracks come first, then by confidence or, with `worst_first`, by gravity."""

    def __init__(self, layer: QgsVectorLayer, worst_first: bool) -> None:
        self.layer, self.position = layer, 0
        names = ["status", "class", "confidence", "length_m", "area_m2"]
        source_of(layer).require(names)
        indices = [layer.fields().lookupField(name) for name in names]
        request = (
            QgsFeatureRequest()
            .setSubsetOfAttributes(indices)
            .setFlags(Qgis.FeatureRequestFlag.NoGeometry)
        )
        keys = []
        for feature in layer.getFeatures(request):
            status, kind, *figures = (feature.attribute(index) for index in indices)
            confidence, length_m, area_m2 = (0 if is_null(figure) else figure for figure in figures)
            rank = -gravity(kind, length_m, area_m2) if worst_first else confidence
            keys.append((status in STATUSES[1:], rank, feature.id()))
        self.ids = [fid for _, _, fid in sorted(keys)]

    def crack(self) -> Crack | None:
        request = QgsFeatureRequest(self.ids[self.position]) if self.ids else None
        return next(iter(source_of(self.layer).cracks(request)), None) if request else None

    def move(self, steps: int) -> None:
        self.position = max(0, min(self.position + steps, len(self.ids) - 1))

    def undo(self) -> None:
        """Takes back the last edit, and returns to the crack that it changed."""
        changed: list[int] = []

        def note(fid: int, *_: object) -> None:
            changed.append(fid)

        self.layer.attributeValueChanged.connect(note)
        self.layer.undoStack().undo()
        self.layer.attributeValueChanged.disconnect(note)
        added = self.layer.editBuffer().addedFeatures() if self.layer.isEditable() else {}
        self.ids = [fid for fid in self.ids if fid >= 0 or fid in added]
        if changed and changed[0] in self.ids:
            self.position = self.ids.index(changed[0])
        self.move(0)

    def follow_save(self) -> None:
        """Keeps the order and the place. Saving gives the added features their lasting ids."""
        present = set(self.layer.allFeatureIds())
        added = sorted((fid for fid in self.ids if fid < 0), reverse=True)
        new = sorted(present - set(self.ids))
        lasting = dict(zip(added, new))
        ids = [lasting.get(fid, fid) for fid in self.ids] + new[len(added) :]
        self.position -= sum(fid not in present for fid in ids[: self.position])
        self.ids = [fid for fid in ids if fid in present]
        self.move(0)

    def _begin(self, title: str) -> None:
        if not self.layer.isEditable() and not self.layer.startEditing():
            raise InputError(
                tr("The cracks layer is read-only. Save a copy of it as a GeoPackage.")
            )
        self.layer.beginEditCommand(title)

    def change(self, values: dict[str, Any]) -> None:
        """By the names of a `Crack`'s fields."""
        if (crack := self.crack()) is None:
            return
        values = dict(values)
        if kind := values.pop("kind", None):
            new = reclassified(crack, kind)
            values |= {"class": kind, "length_m": new.length_m, "area_m2": new.area_m2}
            if (photo := labelled_photo(new, Path())) != crack.snapshot:
                values["snapshot"] = portable(photo, layer_file(self.layer))
        if values.get("status") == "confirmed" and not crack.count:
            values["count"] = 1  # it was outvoted
        indices = [source_of(self.layer).index(name) for name in values]
        if min(indices) < 0:
            raise InputError(tr("This layer has no field for that. Bring it into a record."))
        self._begin(tr("Review cracks"))
        self.layer.changeAttributeValues(
            self.ids[self.position], dict(zip(indices, values.values()))
        )
        self.layer.endEditCommand()

    def of_same_survey(self, role: str) -> QgsVectorLayer:
        if (layer := companion(self.layer, role)) is None:
            raise InputError(
                tr(
                    "Load this survey's own coverage and road condition layers, once each, or "
                    "bring it into a record."
                )
            )
        return layer

    def coverage(self) -> QgsVectorLayer:
        return self.of_same_survey("COVERAGE")

    def snapshot_folder(self) -> Path:
        crack, file = self.crack(), layer_file(self.layer)
        if crack and crack.snapshot:
            return Path(crack.snapshot).parent
        return (
            file.with_name(f"{file.stem}_snapshots")
            if file
            else Path(QgsProcessingUtils.tempFolder())
        )

    def add(self, crack: Crack) -> None:
        crack.snapshot = portable(crack.snapshot, layer_file(self.layer))
        if segments := companion(self.layer, "SEGMENTS"):
            put_on_road(crack, source_of(segments).unfiltered().segments().records)
        table, fields = table_of(Crack, [crack]), self.layer.fields()
        geometry, values = next(iter(table.rows))
        geometry.transform(QgsCoordinateTransform(WGS84, self.layer.crs(), QgsProject.instance()))
        known = {
            fields.lookupField(name): value for name, value in zip(table.fields.names(), values)
        }
        known.pop(-1, None)
        self._begin(tr("Add a defect"))
        self.layer.addFeature(QgsVectorLayerUtils.createFeature(self.layer, geometry, known))
        self.layer.endEditCommand()
        self.ids.insert(self.position, min(self.layer.editBuffer().addedFeatures()))
