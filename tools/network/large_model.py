"""The large network: the first layers of DINOv2-small, under heads like the quick network's."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from ...core.detection.network_outputs import CELL_PX, CLASSES, SURFACES, positions_for
from .model import conv_block

PRETRAINED = "facebook/dinov2-small"
TOKEN_WIDTH, _ATTENTION_HEADS = 384, 6
WIDTH = 128
# Nine of the twelve layers fit both the zip and the time that a survey may take.
_LAYERS = 9
_TAPPED_LAYERS = (3, 6, 9)
# The lowest layers stay as pretrained: that is what carries over to other cameras.
_FROZEN_LAYERS = 3
_TOP_LAYER_RATE, _RATE_PER_LAYER_DOWN = 0.06, 0.85


def _linear(weights: dict[str, Tensor], *names: str) -> nn.Linear:
    weight, bias = (
        torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")
    )
    layer = nn.Linear(*weight.shape[::-1])
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer


def _norm(weights: dict[str, Tensor], name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(TOKEN_WIDTH, eps=1e-6)
    layer.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer


class _Layer(nn.Module):
    """Written out, since this trains a third faster on a CPU, and OpenCV 4 can import it."""

    def __init__(self, weights: dict[str, Tensor], name: str) -> None:
        super().__init__()
        self.norm1, self.norm2 = (_norm(weights, f"{name}.norm{n}") for n in (1, 2))
        self.query, self.key, self.value = (
            _linear(weights, f"{name}.attention.attention.{part}")
            for part in ("query", "key", "value")
        )
        self.mix = _linear(weights, f"{name}.attention.output.dense")
        self.widen, self.narrow = (_linear(weights, f"{name}.mlp.fc{n}") for n in (1, 2))
        self.gain1, self.gain2 = (
            nn.Parameter(weights[f"{name}.layer_scale{n}.lambda1"].clone()) for n in (1, 2)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        head_width = TOKEN_WIDTH // _ATTENTION_HEADS
        by_head = (len(tokens), -1, _ATTENTION_HEADS, head_width)
        normal = self.norm1(tokens)
        query = (self.query(normal) * head_width**-0.5).reshape(by_head).transpose(1, 2)
        key = self.key(normal).reshape(by_head).permute(0, 2, 3, 1)
        value = self.value(normal).reshape(by_head).transpose(1, 2)
        attended = ((query @ key).softmax(-1) @ value).transpose(1, 2)
        tokens = tokens + self.gain1 * self.mix(attended.reshape(len(tokens), -1, TOKEN_WIDTH))
        return tokens + self.gain2 * self.narrow(functional.gelu(self.widen(self.norm2(tokens))))


class Body(nn.Module):
    """A picture and its positions to a row of features for the class token, then for each cell."""

    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        kernel = weights["embeddings.patch_embeddings.projection.weight"]
        # Shrinking each cell to DINOv2's 14 pixels is folded into the kernel.
        shrink = functional.interpolate(
            torch.eye(CELL_PX)[None, None], (kernel.shape[-1], CELL_PX), mode="bicubic"
        )[0, 0]
        self.embed = nn.Conv2d(3, TOKEN_WIDTH, CELL_PX, CELL_PX)
        bias = weights["embeddings.patch_embeddings.projection.bias"]
        self.embed.load_state_dict({"weight": shrink.T @ kernel @ shrink, "bias": bias})
        first_position = weights["embeddings.position_embeddings"][:, :1]
        self.register_buffer("class_token", weights["embeddings.cls_token"] + first_position)
        self.layers = nn.ModuleList(_Layer(weights, f"encoder.layer.{n}") for n in range(_LAYERS))
        self.taps = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(TOKEN_WIDTH), nn.Linear(TOKEN_WIDTH, WIDTH))
            for _ in _TAPPED_LAYERS
        )
        for part in (self.embed, self.layers[:_FROZEN_LAYERS]):
            part.requires_grad_(False)

    def forward(self, pictures: Tensor, positions: Tensor) -> Tensor:
        count = len(pictures)
        cells = (self.embed(pictures) + positions).reshape(count, TOKEN_WIDTH, -1).transpose(1, 2)
        tokens = torch.cat([torch.cat([self.class_token] * count), cells], 1)
        tapped: list[Tensor] = []
        for number, layer in enumerate(self.layers, 1):
            tokens = layer(tokens)
            if number in _TAPPED_LAYERS:
                tapped.append(self.taps[len(tapped)](tokens))
        return sum(tapped[1:], tapped[0])


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry = conv_block(WIDTH, WIDTH, 1)
        self.context = nn.ModuleList(conv_block(WIDTH, WIDTH, dilation=d) for d in (1, 2, 4))
        self.scores = nn.Sequential(conv_block(WIDTH, WIDTH), nn.Conv2d(WIDTH, len(CLASSES), 1))
        self.edges = nn.Sequential(conv_block(WIDTH, WIDTH), nn.Conv2d(WIDTH, 4, 1))
        self.road = nn.Sequential(conv_block(WIDTH, 32, 1), nn.Conv2d(32, 1, 1))
        self.surfaces = nn.Sequential(conv_block(WIDTH, 32, 1), nn.Conv2d(32, len(SURFACES), 1))
        # Only for training: marking crack pixels keeps the body's eye on fine detail.
        self.cracks = nn.Sequential(conv_block(WIDTH, 256, 1), nn.Conv2d(256, 64, 1))
        for head, bias in ((self.scores, -4.5), (self.edges, 1.0), (self.cracks, -4.0)):
            nn.init.constant_(head[-1].bias, bias)

    def forward(self, grid: Tensor) -> dict[str, Tensor]:
        x = self.entry(grid)
        for layer in self.context:
            x = x + layer(x)
        outputs = {name: getattr(self, name)(x) for name in ("scores", "edges", "road", "surfaces")}
        return outputs | {"features": x} | ({"cracks": self.cracks(x)} if self.training else {})


class LargeNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        self.body, self.head = Body(weights), Head()
        table = weights["embeddings.position_embeddings"][0, 1:].numpy()
        side = round(len(table) ** 0.5)
        self.position_table = table.T.reshape(TOKEN_WIDTH, side, side)

    def forward(self, pictures: Tensor) -> dict[str, Tensor]:
        rows, columns = (side // CELL_PX for side in pictures.shape[2:])
        positions = torch.from_numpy(positions_for(self.position_table, rows, columns))
        cells = self.body(pictures, positions)[:, 1:]
        return self.head(cells.reshape(-1, rows, columns, WIDTH).permute(0, 3, 1, 2))

    def rate_share(self, weight_name: str) -> float:
        """How fast a weight learns, beside the heads."""
        if not weight_name.startswith("body.layers."):
            return 1.0
        layers_down = _LAYERS - 1 - int(weight_name.split(".")[2])
        return _TOP_LAYER_RATE * _RATE_PER_LAYER_DOWN**layers_down
