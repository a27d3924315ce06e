"""A picture that fills its space, on which a box can be dragged."""

from typing import Any

import numpy as np
from qgis.PyQt.QtCore import QRect, QRectF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QImage, QPainter, QPen
from qgis.PyQt.QtWidgets import QSizePolicy, QWidget


def to_image(picture: np.ndarray) -> QImage:
    """From BGR or BGRA."""
    pixels = np.ascontiguousarray(picture)
    height, width, depth = pixels.shape
    layout = QImage.Format.Format_BGR888 if depth == 3 else QImage.Format.Format_ARGB32
    return QImage(pixels.data, width, height, depth * width, layout).copy()


class Picture(QWidget):
    #: xmin, ymin, xmax, ymax in the image's own pixels.
    boxed = pyqtSignal(list)

    def __init__(self) -> None:
        super().__init__()
        self.image, self.message, self.drawing = QImage(), "", False
        self._corners: list[Any] = []
        self.setMinimumSize(400, 240)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def present(self, image: QImage, message: str = "") -> None:
        """`message` stands in for an empty image."""
        self.image, self.message = image, message
        self.update()

    def _area(self) -> QRectF:
        area = QRect(self.image.rect())
        area.setSize(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        area.moveCenter(self.rect().center())
        return QRectF(area)

    def paintEvent(self, event: Any) -> None:
        painter = QPainter(self)
        if self.image.isNull():
            painter.drawText(
                self.rect(),
                int(Qt.AlignmentFlag.AlignCenter) | Qt.TextFlag.TextWordWrap,
                self.message,
            )
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self._area(), self.image)
        if self._corners:
            painter.setPen(QPen(QColor("yellow"), 2))
            painter.drawRect(QRect(*self._corners))
        painter.end()

    def mousePressEvent(self, event: Any) -> None:
        if self.drawing and not self.image.isNull():
            self._corners = [event.pos(), event.pos()]

    def mouseMoveEvent(self, event: Any) -> None:
        if self._corners:
            self._corners[1] = event.pos()
            self.update()

    def mouseReleaseEvent(self, event: Any) -> None:
        if not self._corners:
            return
        area = self._area()
        box = QRectF(QRect(self._corners[0], event.pos()).normalized()).intersected(area)
        self._corners = []
        self.update()
        if box.width() + box.height() > 12:
            scale = self.image.width() / area.width()
            self.boxed.emit([side * scale for side in box.translated(-area.topLeft()).getCoords()])
