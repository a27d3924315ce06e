"""The quick and the large network, run by OpenCV."""

from __future__ import annotations

import queue
from functools import lru_cache, partial

import cv2
import numpy as np

from ..errors import InputError
from ..language import tr
from .model_file import Model
from .network_outputs import CELL_PX, Outputs, positions_for, to_input

# A file of format version 1 does not list its classes.
_FIRST_CLASSES = ("longitudinal", "transverse", "alligator", "pothole", "repair")


def _not_ours() -> InputError:
    return InputError(
        tr("The model is not a PaveTrace network. Leave the model blank to use ours.")
    )


class _Graph:
    def __init__(self, onnx: np.ndarray) -> None:
        self._onnx = onnx
        # An OpenCV network serves one thread at a time.
        self._idle: queue.SimpleQueue[cv2.dnn.Net] = queue.SimpleQueue()

    def run(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        try:
            try:
                net = self._idle.get_nowait()
            except queue.Empty:
                net = cv2.dnn.readNetFromONNX(self._onnx)
            for name, array in inputs.items():
                net.setInput(array, name)
            names = net.getUnconnectedOutLayersNames()
            outputs = {name: out[0].copy() for name, out in zip(names, net.forward(names))}
        except cv2.error as error:
            raise _not_ours() from error
        self._idle.put(net)
        return outputs


def _named(arrays: dict[str, np.ndarray]) -> Outputs:
    """The output of scores is named after its classes: scores-longitudinal-transverse-..."""
    try:
        (listing,) = (name for name in arrays if name.startswith("scores"))
        classes = tuple(listing.split("-")[1:]) or _FIRST_CLASSES
        return Outputs(classes=classes, scores=arrays.pop(listing), **arrays)
    except (ValueError, TypeError) as error:
        raise _not_ours() from error


class QuickNetwork:
    def __init__(self, onnx: bytes) -> None:
        self._graph = _Graph(np.frombuffer(onnx, np.uint8))

    def look(self, picture: np.ndarray) -> Outputs:
        return _named(self._graph.run(picture=to_input([picture])))


class LargeNetwork:
    def __init__(self, model: Model) -> None:
        self._body, self._head = _Graph(model.arrays["body"]), _Graph(model.arrays["head"])
        table = model.arrays["positions"].astype(np.float32)
        self._positions = lru_cache(8)(partial(positions_for, table))

    def look(self, picture: np.ndarray) -> Outputs:
        rows, columns = (side // CELL_PX for side in picture.shape[:2])
        body = self._body.run(picture=to_input([picture]), positions=self._positions(rows, columns))
        cells = body["tokens"][1:]  # the first token stands for the whole picture
        grid = np.ascontiguousarray(cells.T).reshape(1, -1, rows, columns)
        return _named(self._head.run(grid=grid))
