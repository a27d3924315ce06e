"""The default detector: a small convolutional network, run by OpenCV."""

import queue

import cv2
import numpy as np

from ..errors import InputError
from ..language import tr
from .interface import Findings, region
from .network_outputs import (
    OUTPUT_NAMES,
    decode_boxes,
    decode_cracks,
    input_size,
    to_input,
    with_mirrored,
)

_CRACK_LOGIT = -0.8
_LEAST_ON_ROAD = 0.35


class NetworkDetector:
    threshold = 0.22

    def __init__(self, onnx: bytes) -> None:
        self._onnx = np.frombuffer(onnx, np.uint8)
        # An OpenCV network serves one thread at a time.
        self._idle: queue.SimpleQueue[cv2.dnn.Net] = queue.SimpleQueue()

    def _forward(self, picture: np.ndarray) -> list[np.ndarray]:
        try:
            try:
                net = self._idle.get_nowait()
            except queue.Empty:
                net = cv2.dnn.readNetFromONNX(self._onnx)
            net.setInput(to_input([picture]))
            outputs = [output[0].copy() for output in net.forward(OUTPUT_NAMES)]
        except cv2.error as error:
            raise InputError(
                tr("The model is not a PaveTrace network. Leave the model blank to use ours.")
            ) from error
        self._idle.put(net)
        return outputs

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        size = picture.shape[1::-1]
        shown_size = input_size(*size) if still else size
        method = cv2.INTER_AREA if size[0] > 1.5 * shown_size[0] else cv2.INTER_LINEAR
        shown = cv2.resize(picture, shown_size, interpolation=method)
        scores, edges, cracks, road = self._forward(shown)
        if still and threshold < 1:
            scores, edges = with_mirrored(scores, edges, *self._forward(cv2.flip(shown, 1))[:2])
        on_road = cv2.resize(road[0], size) > 0
        scale = np.tile(np.divide(size, shown_size), 2)
        regions = []
        for kind, score, box in decode_boxes(scores, edges, threshold):
            xmin, ymin, xmax, ymax = (box * scale).astype(int)
            if on_road[ymin : ymax + 1, xmin : xmax + 1].mean() >= _LEAST_ON_ROAD:
                regions.append(region(kind, score, box * scale))
        return Findings(regions, cv2.resize(decode_cracks(cracks), size) > _CRACK_LOGIT, on_road)
