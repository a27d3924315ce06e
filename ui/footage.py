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
from .picture import to_image


def ask_for_video(videos: Videos, video: str, clip: str | None, parent: Any) -> Path:
    """The user is asked only if it cannot be found."""
    if found := videos.find(video, clip):
        return found
    title = tr("Where is {name} now?", name=file_name(video))
    chosen, _ = QFileDialog.getOpenFileName(parent, title)
    if not chosen:
        raise InputError(tr("The video {path} is not there.", path=video))
    videos.point_out(video, clip, Path(chosen))
    return Path(chosen)


class Footage:
    """`video` is the path that the layers hold; the file may since have moved."""

    def __init__(self, results: Path | None, parent: Any) -> None:
        self.video: str | None = None
        self.clip: str | None = None
        self._camera_model: str | None = None
        self.anchor_s, self.time_s = 0.0, 0.0
        self._videos, self._parent, self._frame = Videos(results), parent, np.empty(0)

    def go_to_crack(self, crack: Crack) -> None:
        self.video, self.clip, self.anchor_s = crack.video, crack.clip_id, crack.video_s or 0
        self._camera_model = crack.camera_model

    def image(self, offset_s: float) -> QImage:
        if not self.video:
            raise InputError(tr("This defect is from no video. Click a road to see it."))
        file = ask_for_video(self._videos, self.video, self.clip, self._parent)
        self._frame, self.time_s = frame_at(file, self.anchor_s + offset_s, self._camera_model)
        return to_image(self._frame)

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
        self._camera_model = stretch.camera_model
        self.anchor_s = self._path(coverage).time_showing(stretch, lon, lat)

    def defect(self, coverage: QgsVectorLayer, kind: str, box: list[float], folder: Path) -> Crack:
        return self._path(coverage).add_defect(
            kind, np.array(box), self._frame, self.time_s, folder
        )
