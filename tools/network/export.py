"""Between the PyTorch network and the ONNX file that the plugin runs."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from ...core.detection.network_outputs import OUTPUT_NAMES
from .model import CrackNet

_USUAL_WEIGHT = 0.07


def export(model: CrackNet, target: Path, fingerprints: list[str]) -> None:
    """`fingerprints` of the training images go beside it, for `evaluate` to warn by."""
    # A fixed size: OpenCV 4 cannot import free axes, yet runs a network at any size.
    torch.onnx.export(
        model.eval(),
        (torch.zeros(1, 3, 288, 480),),
        target,
        input_names=["picture"],
        output_names=list(OUTPUT_NAMES),
        opset_version=13,
        dynamo=False,
    )
    target.with_suffix(".images.txt").write_text("\n".join(sorted(set(fingerprints))) + "\n")


@torch.no_grad()
def load_exported(source: Path, pictures: Tensor) -> CrackNet:
    """A trainable network that computes what an exported one does.

    Exporting folds each batch norm into its convolution. Here each is set to pass values like
    those of `pictures` through unchanged, apart from adding the folded bias. It also takes back
    each filter's scale, without which some filters would learn far faster than others.
    """
    graph = onnx.load(source).graph
    arrays = {array.name: torch.tensor(to_array(array)) for array in graph.initializer}
    convolutions = (node.input[1:] for node in graph.node if node.op_type == "Conv")
    folded_bias = scale = torch.empty(0)

    def fill(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        nonlocal folded_bias, scale
        if isinstance(layer, nn.Conv2d):
            weight, folded_bias = (arrays[name] for name in next(convolutions))
            if layer.bias is None:
                usual = _USUAL_WEIGHT * (3 if layer.groups > 1 else 1)
                scale = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-8) / usual
                weight = weight / scale[:, None, None, None]
            else:
                layer.bias.copy_(folded_bias)
            layer.weight.copy_(weight)
        elif isinstance(layer, nn.BatchNorm2d):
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
