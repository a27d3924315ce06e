"""Between the PyTorch networks and the files that the plugin runs."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import from_array, to_array
from torch import Tensor, nn

from ...core.detection.model_file import Model, write_model
from ...core.detection.network_outputs import CLASSES, positions_for
from .large_model import WIDTH, LargeNet
from .model import CrackNet

_USUAL_WEIGHT = 0.07
# A fixed size: OpenCV 4 cannot import free axes, yet runs a network at any size.
_ROWS, _COLUMNS = 18, 30
_PICTURE = torch.zeros(1, 3, 288, 480)
_SMALLEST_PACKED = 4096


def _packed(array: np.ndarray, name: str, is_matrix_product: bool) -> tuple[list, list]:
    """Initialisers and nodes that unpack to the array: 8 bits a weight, with a scale a filter."""
    inputs = (0,) if is_matrix_product else tuple(range(1, array.ndim))
    scale = np.maximum(np.abs(array).max(axis=inputs, keepdims=True) / 127, 1e-12)
    levels = from_array(np.round(array / scale).astype(np.int8), f"{name}.levels")
    nodes = [
        onnx.helper.make_node("Cast", [levels.name], [f"{name}.cast"], to=onnx.TensorProto.FLOAT),
        onnx.helper.make_node("Mul", [f"{name}.cast", f"{name}.scale"], [name]),
    ]
    return [levels, from_array(scale.astype(np.float32), f"{name}.scale")], nodes


def _to_onnx(model: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> bytes:
    # The name of the scores lists the classes, since OpenCV cannot read a file's metadata.
    names = ["-".join((name, *CLASSES)) if name == "scores" else name for name in outputs]
    file = io.BytesIO()
    torch.onnx.export(
        model.eval(),
        tuple(inputs.values()),
        file,
        input_names=list(inputs),
        output_names=names,
        opset_version=17,
        dynamo=False,
    )
    exported = onnx.load_from_string(file.getvalue())
    graph = exported.graph
    matrices = {node.input[1] for node in graph.node if node.op_type == "MatMul"}
    for stored in list(graph.initializer):
        array = to_array(stored)
        if array.size >= _SMALLEST_PACKED and array.shape[1] > 1:
            initialisers, nodes = _packed(array, stored.name, stored.name in matrices)
            graph.initializer.remove(stored)
            graph.initializer.extend(initialisers)
            for node in reversed(nodes):
                graph.node.insert(0, node)
    return exported.SerializeToString()


def export(model: CrackNet, target: Path, fingerprints: list[str]) -> None:
    """`fingerprints` of the training images go beside it, for `evaluate` to warn by."""
    target.write_bytes(_to_onnx(model, {"picture": _PICTURE}, list(model.eval()(_PICTURE))))
    target.with_suffix(".images.txt").write_text("\n".join(sorted(set(fingerprints))) + "\n")


def export_large(model: LargeNet, target: Path, credit: str, fingerprints: list[str]) -> None:
    """In two graphs, since OpenCV 4 cannot fold a row of tokens into a grid of any size."""
    positions = torch.from_numpy(positions_for(model.position_table, _ROWS, _COLUMNS))
    grid = torch.zeros(1, WIDTH, _ROWS, _COLUMNS)
    graphs = {
        "body": _to_onnx(model.body, {"picture": _PICTURE, "positions": positions}, ["tokens"]),
        "head": _to_onnx(model.head, {"grid": grid}, list(model.head.eval()(grid))),
    }
    arrays = {name: np.frombuffer(graph, np.uint8) for name, graph in graphs.items()}
    arrays["positions"] = model.position_table.astype(np.float16)
    write_model(Model("large", list(CLASSES), credit, sorted(set(fingerprints)), arrays), target)


def _weights(graph: onnx.GraphProto) -> dict[str, Tensor]:
    arrays = {array.name: torch.tensor(to_array(array)) for array in graph.initializer}
    packed = [name.removesuffix(".levels") for name in arrays if name.endswith(".levels")]
    return arrays | {name: arrays[f"{name}.levels"] * arrays[f"{name}.scale"] for name in packed}


@torch.no_grad()
def load_exported(source: Path, pictures: Tensor) -> CrackNet:
    """A trainable network that computes what an exported one does.

    Exporting folds each batch norm into its convolution. Here each is set to pass values like
    those of `pictures` through unchanged, apart from adding the folded bias. It also takes back
    each filter's scale, without which some filters would learn far faster than others.

    A version 1 network has no surface head, which then starts afresh, and one class of repair,
    from which both of today's start.
    """
    graph = onnx.load(source).graph
    arrays = _weights(graph)
    convolutions = [node.input[1:] for node in graph.node if node.op_type == "Conv"]
    folded_bias = scale = torch.empty(0)

    def fill(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        nonlocal folded_bias, scale
        if isinstance(layer, nn.Conv2d):
            scale = torch.empty(0)
        if isinstance(layer, nn.Conv2d) and convolutions:
            weight, folded_bias = (arrays[name] for name in convolutions.pop(0))
            filters = torch.arange(layer.out_channels).clamp(max=len(weight) - 1)
            if layer.bias is None:
                usual = _USUAL_WEIGHT * (3 if layer.groups > 1 else 1)
                scale = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-8) / usual
                weight = weight / scale[:, None, None, None]
            else:
                layer.bias.copy_(folded_bias[filters])
            layer.weight.copy_(weight[filters])
        elif isinstance(layer, nn.BatchNorm2d) and len(scale):
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            layer.running_mean.copy_(mean)
            layer.running_var.copy_(variance)
            layer.weight.copy_((variance + layer.eps).sqrt() * scale)
            layer.bias.copy_(mean * scale + folded_bias)

    model = CrackNet(pretrained=False).eval()
    hooks = [layer.register_forward_pre_hook(fill) for layer in model.modules()]
    model(pictures)
    for hook in hooks:
        hook.remove()
    return model.train()
