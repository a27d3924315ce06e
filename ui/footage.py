"""The video behind the layers: which clip is shown, at what moment, and where that was."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from qgis.core import (
    QgsCoordinateTransform,
    QgsExpression,
    QgsFeatureRequest,
    QgsProject,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QImage

from ..core.errors import InputError
from ..core.language import tr
from ..core.records import Crack
from ..core.town.review import DrivenPath, frame_at, nearest_stretch
from ..processing.schema import WGS84
from .crack_queue import source_of


class Footage:
    """`video` is the name that the layers hold; the file may since have moved beside them."""

    def __init__(self) -> None:
        self.video, self.anchor_s, self.time_s = "", 0.0, 0.0
        self._frame = np.empty(0)

    def image(self, offset_s: float, layer_folder: Path | None) -> QImage:
        path = Path(self.video)
        places = [path, *([layer_folder / path.name] if layer_folder else [])]
        found = next((place for place in places if place.is_file()), None)
        if found is None:
            raise InputError(
                tr(
                    "The video {path} is not there. Put it back, or beside the cracks layer.",
                    path=path,
                )
            )
        frame, self.time_s = frame_at(found, self.anchor_s + offset_s)
        self._frame = np.ascontiguousarray(frame)
        height, width = frame.shape[:2]
        return QImage(
            self._frame.data, width, height, 3 * width, QImage.Format.Format_BGR888
        ).copy()

    def _path(self, coverage: QgsVectorLayer | None) -> DrivenPath:
        same_clip = QgsExpression.createFieldEqualityExpression("video", self.video)
        request = QgsFeatureRequest().setFilterExpression(same_clip)
        return DrivenPath(source_of(coverage).coverage(request) if coverage else [])

    def go_to_place(self, coverage: QgsVectorLayer, around: QgsRectangle, crs: Any) -> None:
        """Finds the moment that shows the middle of a small rectangle of the map."""
        project = QgsProject.instance()
        box = QgsCoordinateTransform(crs, coverage.crs(), project).transformBoundingBox(around)
        lon, lat = QgsCoordinateTransform(crs, WGS84, project).transform(around.center())
        stretch = nearest_stretch(source_of(coverage).coverage(QgsFeatureRequest(box)), lon, lat)
        self.video = stretch.video or ""
        self.anchor_s = self._path(coverage).time_showing(stretch, lon, lat)

    def defect(
        self, coverage: QgsVectorLayer | None, kind: str, box: list[float], folder: Path
    ) -> Crack:
        folder.mkdir(parents=True, exist_ok=True)
        return self._path(coverage).add_defect(
            kind, np.array(box), self._frame, self.time_s, folder
        )
