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
from qgis.PyQt.QtWidgets import QFileDialog

from ..core.errors import InputError
from ..core.files import file_name
from ..core.language import tr
from ..core.records import Crack
from ..core.town.review import DrivenPath, frame_at, nearest_stretch
from ..core.town.videos import Videos
from ..processing.schema import WGS84
from .crack_queue import source_of


class Footage:
    """`video` is the path that the layers hold; the file may since have moved."""

    def __init__(self, results: Path | None, parent: Any) -> None:
        self.video: str | None = None
        self.clip: str | None = None
        self.anchor_s, self.time_s = 0.0, 0.0
        self._videos, self._parent, self._frame = Videos(results), parent, np.empty(0)

    def _file(self) -> Path:
        if not self.video:
            raise InputError(tr("This defect is from no video. Click a road to see it."))
        if found := self._videos.find(self.video, self.clip):
            return found
        name = file_name(self.video)
        chosen, _ = QFileDialog.getOpenFileName(self._parent, tr("Where is {name} now?", name=name))
        if not chosen:
            raise InputError(tr("The video {path} is not there.", path=self.video))
        self._videos.point_out(self.video, self.clip, Path(chosen))
        return Path(chosen)

    def image(self, offset_s: float) -> QImage:
        frame, self.time_s = frame_at(self._file(), self.anchor_s + offset_s)
        self._frame = np.ascontiguousarray(frame)
        height, width = frame.shape[:2]
        return QImage(
            self._frame.data, width, height, 3 * width, QImage.Format.Format_BGR888
        ).copy()

    def _path(self, coverage: QgsVectorLayer) -> DrivenPath:
        field, value = ("clip_id", self.clip) if self.clip else ("video", self.video)
        same_clip = QgsExpression.createFieldEqualityExpression(field, value)
        return DrivenPath(
            source_of(coverage).coverage(QgsFeatureRequest().setFilterExpression(same_clip))
        )

    def go_to_place(self, coverage: QgsVectorLayer, around: QgsRectangle, crs: Any) -> None:
        """Finds the moment that shows the middle of a small rectangle of the map."""
        project = QgsProject.instance()
        box = QgsCoordinateTransform(crs, coverage.crs(), project).transformBoundingBox(around)
        lon, lat = QgsCoordinateTransform(crs, WGS84, project).transform(around.center())
        stretch = nearest_stretch(source_of(coverage).coverage(QgsFeatureRequest(box)), lon, lat)
        self.video, self.clip = stretch.video, stretch.clip_id
        self.anchor_s = self._path(coverage).time_showing(stretch, lon, lat)

    def defect(self, coverage: QgsVectorLayer, kind: str, box: list[float], folder: Path) -> Crack:
        folder.mkdir(parents=True, exist_ok=True)
        return self._path(coverage).add_defect(
            kind, np.array(box), self._frame, self.time_s, folder
        )
