"""The camera's frame of a place on a strip. It is decoded aside, so that no key waits for it."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from qgis.PyQt.QtCore import QTimer, pyqtSignal
from qgis.PyQt.QtGui import QImage

from ..core.errors import InputError
from ..core.language import tr
from ..core.mosaic.strips import StripPicture
from ..core.reviewing.frames import frame_showing
from ..core.town.videos import Videos
from ..processing.algorithm import explain
from .footage import ask_for_video
from .picture import Picture, to_image

# While the pointer moves or screens fly by, no frame is worth decoding.
_PAUSE_MS = 150


class CameraView(Picture):
    #: The number of the request, and its frame or else a message.
    _decoded = pyqtSignal(int, object)
    clicked = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(240, 135)
        self._worker, self._pause = ThreadPoolExecutor(1), QTimer(self)
        self._record, self._videos = Path(), Videos(None)
        self._wanted: tuple[StripPicture, np.ndarray] | None = None
        self._request = 0
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(self._start)
        self._decoded.connect(self._arrived)

    def open(self, record: Path) -> None:
        self._record, self._videos = record, Videos(record)

    def show_photo(self, path: str | None) -> None:
        """In place of any frame that is on its way."""
        self._request += 1
        self._pause.stop()
        self.present(QImage(path) if path else QImage())

    def show_place(self, view: StripPicture, pixel: np.ndarray) -> None:
        self._request += 1
        self._wanted = view, pixel
        self._pause.start(_PAUSE_MS)

    def _start(self) -> None:
        if self._wanted:
            self._worker.submit(self._decode, self._request, *self._wanted)

    def _decode(self, request: int, view: StripPicture, pixel: np.ndarray) -> None:
        if request != self._request:
            return
        answer: Any = tr("The video is not where it was. Click here to say where it is.")
        try:
            if video := self._videos.find(view.strip.video, view.strip.clip_id):
                answer = frame_showing(self._record, view, pixel, video)
        except (InputError, OSError) as error:
            answer = explain(error)
        self._decoded.emit(request, answer)

    def _arrived(self, request: int, answer: Any) -> None:
        if request == self._request and isinstance(answer, str):
            self.present(QImage(), answer)
        elif request == self._request:
            self.present(to_image(answer))

    def mousePressEvent(self, event: Any) -> None:
        self.clicked.emit()

    def find_video(self) -> None:
        if self._wanted and (strip := self._wanted[0].strip).video:
            ask_for_video(self._videos, strip.video, strip.clip_id, self)
            self.show_place(*self._wanted)
