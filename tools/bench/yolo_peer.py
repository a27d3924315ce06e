"""The peer: an OpenCV loop that runs a network of YOLOv8n's shape on a frame every 2.5 m.

The network is built here from its published layer sizes, with random weights, which time the same.
Usage: yolo_peer VIDEO NETWORK FRAME_NUMBERS_FILE
"""

import sys
from pathlib import Path

import cv2
import numpy as np

SIZE = (640, 384)
_CLASSES = 4
Tensor = tuple[str, int]


class _Builder:
    def __init__(self) -> None:
        self.nodes: list = []
        self.weights: list = []

    def node(self, kind: str, inputs: list[str], **attributes: object) -> str:
        from onnx import helper

        self.nodes.append(helper.make_node(kind, inputs, [f"n{len(self.nodes)}"], **attributes))  # type: ignore[arg-type]
        return self.nodes[-1].output[0]

    def constant(self, value: np.ndarray) -> str:
        from onnx import numpy_helper

        self.weights.append(numpy_helper.from_array(value, f"w{len(self.weights)}"))
        return self.weights[-1].name

    def conv(
        self, x: Tensor, width: int, size: int = 3, stride: int = 1, silu: bool = True
    ) -> Tensor:
        kernel = np.random.default_rng(0).normal(
            0, (2 / x[1]) ** 0.5 / size, (width, x[1], size, size)
        )
        inputs = [x[0], self.constant(kernel.astype("f")), self.constant(np.zeros(width, "f"))]
        y = self.node(
            "Conv", inputs, kernel_shape=[size] * 2, strides=[stride] * 2, pads=[size // 2] * 4
        )
        return (self.node("Mul", [y, self.node("Sigmoid", [y])]) if silu else y), width

    def join(self, *parts: Tensor) -> Tensor:
        return self.node("Concat", [name for name, _ in parts], axis=1), sum(w for _, w in parts)

    def c2f(self, x: Tensor, width: int, depth: int = 1, shortcut: bool = False) -> Tensor:
        parts = [self.conv(x, width // 2, 1) for _ in range(2)]
        for _ in range(depth):
            y = self.conv(self.conv(parts[-1], width // 2), width // 2)
            parts.append((self.node("Add", [parts[-1][0], y[0]]), y[1]) if shortcut else y)
        return self.conv(self.join(*parts), width, 1)

    def doubled(self, x: Tensor) -> Tensor:
        return self.node(
            "Resize",
            [x[0], "", self.constant(np.array([1, 1, 2, 2], "f"))],
            mode="nearest",
            coordinate_transformation_mode="asymmetric",
            nearest_mode="floor",
        ), x[1]


def write_network(path: Path) -> Path:
    from onnx import TensorProto, helper, save, shape_inference

    net, levels = _Builder(), []
    x = net.conv(("picture", 3), 16, stride=2)
    for width, depth in ((32, 1), (64, 2), (128, 2), (256, 1)):
        levels.append(x := net.c2f(net.conv(x, width, stride=2), width, depth, True))
    pooled = [net.conv(x, 128, 1)]
    for _ in range(3):
        pooled.append(
            (
                net.node(
                    "MaxPool", [pooled[-1][0]], kernel_shape=[5, 5], strides=[1, 1], pads=[2] * 4
                ),
                128,
            )
        )
    top = net.conv(net.join(*pooled), 256, 1)
    middle = net.c2f(net.join(net.doubled(top), levels[2]), 128)
    heads = [net.c2f(net.join(net.doubled(middle), levels[1]), 64)]
    for skip in (middle, top):
        heads.append(net.c2f(net.join(net.conv(heads[-1], heads[-1][1], stride=2), skip), skip[1]))
    outputs = [
        net.conv(net.conv(net.conv(h, 64), 64), n, 1, silu=False)[0]
        for h in heads
        for n in (64, _CLASSES)
    ]
    graph = helper.make_graph(
        net.nodes,
        "peer",
        [helper.make_tensor_value_info("picture", TensorProto.FLOAT, [1, 3, *SIZE[::-1]])],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        net.weights,
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    save(shape_inference.infer_shapes(model), path)
    return path


def main(video: str, network: str, numbers: str) -> None:
    import onnxruntime

    session, capture = onnxruntime.InferenceSession(network), cv2.VideoCapture(video)
    wanted, number = set(map(int, Path(numbers).read_text().split())), 0
    while capture.grab():
        if number in wanted:
            session.run(
                None,
                {
                    "picture": cv2.dnn.blobFromImage(
                        capture.retrieve()[1], 1 / 255, SIZE, swapRB=True
                    )
                },
            )
        number += 1


if __name__ == "__main__":
    main(*sys.argv[1:])
