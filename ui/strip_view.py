"""A strip with its findings drawn on it, which takes clicks and strokes."""

from __future__ import annotations

from typing import Any

import numpy as np
import shapely
from qgis.PyQt.QtCore import QPointF, QRectF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QImage, QPainter, QPen, QPolygonF, QTransform
from qgis.PyQt.QtWidgets import QSizePolicy, QWidget

from ..core.defect_classes import CLASSES
from ..core.publishing.palette import label
from ..core.reviewing.queue import Filter
from ..core.reviewing.screen import OVERLAP_PX, Mark
from .picture import to_image

_BACKGROUND, _FAINT, _REJECTED, _STROKE = "#202020", "#b0ffffff", "#ff5555", "yellow"
# In the strip's pixels. A crack is drawn round, not over, so that it stays in sight.
_CLEARANCE = 12
_GAP = 20
# In the widget's pixels.
_NEAR_PX, _LEAST_STROKE_PX = 4, 8
_TEXT_LIGHTNESS = 200
_ZOOM_PER_NOTCH, _MOST_ZOOM = 1.3, 6.0


class StripView(QWidget):
    """It lies on its side where that makes it larger. Places are in the strip's own pixels."""

    pointed = pyqtSignal(object)
    clicked = pyqtSignal(object)
    menu_wanted = pyqtSignal(object)
    stroked = pyqtSignal(object)

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[Mark] = []
        self.current: Mark | None = None
        self.marks_hidden, self.message = False, ""
        self._images: list[tuple[QImage, str]] = []
        self._reduced: dict[int, QImage] = {}
        self._rings: list[Any] = []
        self._chosen, self._zoom = Filter(), QTransform()
        self._stroke: list[QPointF] = []
        self.setMouseTracking(True)
        self.setMinimumSize(400, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def present(self, pictures: list[tuple[np.ndarray, str]], message: str = "") -> None:
        """Each with its title. The first takes the marks; `message` stands in for none."""
        self._images = [(to_image(picture), title) for picture, title in pictures]
        self._reduced, self._zoom, self._stroke = {}, QTransform(), []
        self.message, self.marks_hidden = message, False
        self.draw([], self._chosen)

    def draw(self, marks: list[Mark], chosen: Filter, current: str | None = None) -> None:
        """`current` is the id of the defect that keys act on."""
        self.marks, self._chosen = marks, chosen
        self._rings = [mark.shape.buffer(_CLEARANCE, quad_segs=3) for mark in marks]
        self.current = next((mark for mark in marks if mark.crack.defect_id == current), None)
        self.update()

    def to_widget(self) -> QTransform:
        first = self._images[0][0]
        whole = QRectF(
            0, -OVERLAP_PX, len(self._images) * (first.width() + _GAP) - _GAP, first.height()
        )

        def fitted(turn: QTransform) -> tuple[float, QTransform]:
            box, middle = turn.mapRect(whole), QRectF(self.rect()).center()
            scale = min(self.width() / box.width(), self.height() / box.height())
            shift = middle - scale * box.center()
            return scale, turn * QTransform(scale, 0, 0, scale, shift.x(), shift.y())

        fits = map(fitted, (QTransform(), QTransform().rotate(90)))
        return max(fits, key=lambda fit: fit[0])[1] * self._zoom

    def _scale(self) -> float:
        return float(abs(self.to_widget().determinant()) ** 0.5)

    def _place(self, point: Any) -> np.ndarray:
        there = self.to_widget().inverted()[0].map(QPointF(point))
        return np.array([there.x(), there.y()])

    def _on_strip(self, place: np.ndarray) -> bool:
        first = self._images[0][0]
        return bool(QRectF(first.rect()).contains(place[0], place[1] + OVERLAP_PX))

    def _mark_at(self, place: np.ndarray) -> Mark | None:
        """The smallest, so that one inside another can be reached."""
        point, reach = shapely.Point(place), _NEAR_PX / self._scale()
        near = [pair for pair in zip(self._rings, self.marks) if pair[0].distance(point) <= reach]
        if self.marks_hidden or not near:
            return None
        return min(near, key=lambda pair: (pair[0].distance(point) > 0, pair[0].area))[1]

    def paintEvent(self, event: Any) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(_BACKGROUND))
        painter.setPen(QColor("white"))
        painter.setRenderHints(
            QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
        )
        if self._images:
            self._paint_road(painter)
            for mark, ring in () if self.marks_hidden else zip(self.marks, self._rings):
                self._paint_mark(painter, mark, ring)
            painter.setPen(QPen(QColor(_STROKE), 2))
            painter.drawPolyline(QPolygonF(self._stroke))
        else:
            flags = int(Qt.AlignmentFlag.AlignCenter) | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect(), flags, self.message)
        painter.end()

    def _paint_road(self, painter: QPainter) -> None:
        to_widget, fineness = self.to_widget(), self._scale() * self.devicePixelRatioF()
        for index, (image, title) in enumerate(self._images):
            # Drawing skips pixels as it shrinks a picture, and thin cracks with them.
            width = max(1, round(image.width() * min(fineness, 1)))
            if index not in self._reduced or self._reduced[index].width() != width:
                smoothly = Qt.TransformationMode.SmoothTransformation
                self._reduced[index] = image.scaledToWidth(width, smoothly)
            area = QRectF(image.rect()).translated(index * (image.width() + _GAP), -OVERLAP_PX)
            painter.setTransform(to_widget)
            painter.drawImage(area, self._reduced[index])
            painter.resetTransform()
            foot = to_widget.mapRect(area).bottomLeft() - QPointF(0, self.fontMetrics().height())
            self._write(painter, foot, title, QColor("white"))

    def _pen(self, mark: Mark) -> QPen:
        crack, style = (
            mark.crack,
            Qt.PenStyle.DashLine if mark.another_pass else Qt.PenStyle.SolidLine,
        )
        width = 3 if mark is self.current else 1.5
        if crack.status == "rejected":
            return QPen(QColor(_REJECTED), width, Qt.PenStyle.DotLine)
        if crack.status != "confirmed" and not mark.to_confirm(self._chosen):
            return QPen(QColor(_FAINT), width, Qt.PenStyle.DotLine)
        return QPen(
            QColor(CLASSES[crack.kind].colour if crack.kind in CLASSES else "white"), width, style
        )

    def _paint_mark(self, painter: QPainter, mark: Mark, ring: Any) -> None:
        pen, to_widget, box = self._pen(mark), self.to_widget(), QRectF()
        painter.setPen(pen)
        for part in shapely.get_parts(ring):
            outline = to_widget.map(QPolygonF([QPointF(*point) for point in part.exterior.coords]))
            painter.drawPolygon(outline)
            box = box.united(outline.boundingRect())
        sign = {"confirmed": "✓ ", "rejected": "✗ "}.get(mark.crack.status, "")
        if sign or mark.to_confirm(self._chosen):
            above = box.topLeft() - QPointF(0, self.fontMetrics().height())
            self._write(painter, above, sign + label(mark.crack.kind), pen.color())

    def _write(self, painter: QPainter, corner: QPointF, text: str, colour: QColor) -> None:
        """Legible on any road, and whole unless the view is enlarged."""
        size = self.fontMetrics().size(0, text)
        box = QRectF(corner.x(), corner.y(), size.width() + 4, size.height())
        if self._zoom.isIdentity():
            box.moveTo(max(0, min(box.x(), self.width() - box.width())), max(0, box.y()))
        painter.fillRect(box, QColor(0, 0, 0, 130 * bool(text)))
        painter.setPen(QColor.fromHsl(colour.hslHue(), colour.hslSaturation(), _TEXT_LIGHTNESS))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _point_at(self, point: Any) -> None:
        place = self._place(point)
        self.current = self._mark_at(place)
        self.update()
        if self._on_strip(place):
            self.pointed.emit(place)

    def mousePressEvent(self, event: Any) -> None:
        if self._images:
            self._point_at(event.pos())
            if event.button() == Qt.MouseButton.LeftButton:
                self._stroke = [QPointF(event.pos())]

    def mouseMoveEvent(self, event: Any) -> None:
        if self._stroke:
            self._stroke.append(QPointF(event.pos()))
            self.update()
        elif self._images:
            self._point_at(event.pos())

    def mouseDoubleClickEvent(self, event: Any) -> None:
        """Its second click would take back the first."""

    def mouseReleaseEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.RightButton and self.current:
            self.menu_wanted.emit(self.mapToGlobal(event.pos()))
        elif self._stroke:
            stroke, self._stroke = [*self._stroke, QPointF(event.pos())], []
            self.update()
            box, places = QPolygonF(stroke).boundingRect(), np.array(list(map(self._place, stroke)))
            if max(box.width(), box.height()) < _LEAST_STROKE_PX:
                if self.current:
                    self.clicked.emit(self.current)
            elif any(map(self._on_strip, places)):
                self.stroked.emit(places)

    def wheelEvent(self, event: Any) -> None:
        """Enlarges round the pointer."""
        now, at = self._zoom.m11(), event.position()
        wanted = min(now * _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), _MOST_ZOOM)
        by = wanted / now
        around = QTransform(by, 0, 0, by, at.x() * (1 - by), at.y() * (1 - by))
        self._zoom = self._zoom * around if wanted > 1 else QTransform()
        self.update()
