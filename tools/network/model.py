"""The quick network: MobileNetV4-small with heads for boxes, crack pixels, road and surface."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.detection.network_outputs import CLASSES, SURFACES

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
WIDTH = 96
_DROPOUT = 0.08
_BACKBONE_RATE = 0.5


class _FrozenDepthwise(torch.autograd.Function):
    """oneDNN has no fast backward pass for strided or 5 x 5 depthwise kernels.

    Leaving those few weights as pretrained, and taking the input's gradient as a forward
    convolution, trains the backbone almost three times as fast on a CPU.
    """

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, stride: int) -> Tensor:
        ctx.weight, ctx.stride, ctx.shape = weight.to(x.dtype), stride, x.shape
        return functional.conv2d(x, ctx.weight, None, stride, weight.shape[-1] // 2, 1, len(weight))

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        spread = torch.empty(ctx.shape, dtype=gradient.dtype, memory_format=torch.channels_last)
        spread.zero_()[:, :, :: ctx.stride, :: ctx.stride] = gradient
        weight = ctx.weight.flip(2, 3)
        padding = weight.shape[-1] // 2
        return functional.conv2d(spread, weight, None, 1, padding, 1, len(weight)), None, None


class _FrozenConv(nn.Conv2d):
    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            return _FrozenDepthwise.apply(x, self.weight, self.stride[0])
        return super().forward(x)


def conv_block(
    inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1
) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, size, stride, dilation * (size // 2), dilation, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _double(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0)


class CrackNet(nn.Module):
    def __init__(self, pretrained: bool = True) -> None:
        super().__init__()
        backbone = timm.create_model(BACKBONE, pretrained=pretrained)
        self.backbone = nn.ModuleList(
            [nn.Sequential(backbone.conv_stem, backbone.bn1), *backbone.blocks[:4]]
        )
        for layer in self.backbone.modules():
            depthwise = isinstance(layer, nn.Conv2d) and layer.groups > 1
            if depthwise and (layer.kernel_size[0] > 3 or layer.stride[0] > 1):
                layer.__class__ = _FrozenConv
                layer.weight.requires_grad_(False)
        self.from32 = conv_block(128, WIDTH)
        self.from16 = conv_block(96, WIDTH, 1)
        self.from8 = conv_block(64, WIDTH, stride=2)
        self.context = nn.ModuleList(conv_block(WIDTH, WIDTH, dilation=d) for d in (1, 2, 4))
        self.scores = nn.Sequential(conv_block(WIDTH, WIDTH), nn.Conv2d(WIDTH, len(CLASSES), 1))
        self.edges = nn.Sequential(conv_block(WIDTH, WIDTH), nn.Conv2d(WIDTH, 4, 1))
        self.road = nn.Sequential(conv_block(WIDTH, 32, 1), nn.Conv2d(32, 1, 1))
        self.mask16, self.mask8 = conv_block(WIDTH, 32, 1), conv_block(64, 32, 1)
        self.mask_middle, self.mask4 = conv_block(32, 16), conv_block(32, 16, 1)
        self.cracks = nn.Sequential(conv_block(16, 16), nn.Conv2d(16, 4, 1))
        self.surfaces = nn.Sequential(conv_block(WIDTH, 32), nn.Conv2d(32, len(SURFACES), 1))
        for head, bias in ((self.scores, -4.5), (self.edges, 1.0), (self.cracks, -4.0)):
            nn.init.constant_(head[-1].bias, bias)

    def forward(self, pictures: Tensor) -> dict[str, Tensor]:
        """Raw outputs, as `core.detection.network_outputs` reads them."""
        levels = [pictures]
        for stage in self.backbone:
            levels.append(stage(levels[-1]))
        by4, by8, by16, by32 = levels[2:]
        x = _double(self.from32(by32)) + self.from16(by16) + self.from8(by8)
        x = functional.dropout2d(x, _DROPOUT, self.training)
        for layer in self.context:
            x = x + layer(x)
        fine = self.mask_middle(_double(self.mask16(x)) + self.mask8(by8))
        cracks = self.cracks(_double(fine) + self.mask4(by4))
        return {
            "scores": self.scores(x),
            "edges": self.edges(x),
            "cracks": cracks,
            "road": self.road(x),
            "surfaces": self.surfaces(x),
            "features": x,
        }

    def rate_share(self, weight_name: str) -> float:
        """How fast a weight learns, beside the heads."""
        return _BACKBONE_RATE if weight_name.startswith("backbone") else 1.0
