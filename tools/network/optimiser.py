"""Muon (Jordan et al., 2024) for dense kernels and AdamW for the rest."""

import torch
from torch import Tensor, nn

_BACKBONE_RATE = 0.5


class Optimiser:
    def __init__(self, model: nn.Module) -> None:
        self._kernels: list[tuple[Tensor, Tensor]] = []
        flat: dict[float, list[Tensor]] = {_BACKBONE_RATE: [], 1.0: []}
        others = []
        for name, weight in model.named_parameters():
            if weight.requires_grad and weight.ndim == 4 and min(weight.shape[:2]) >= 16:
                # torch's Muon takes matrices only; this view shares the kernel's memory.
                matrix = weight.detach().permute(0, 2, 3, 1).view(len(weight), -1)
                flat[_BACKBONE_RATE if name.startswith("backbone") else 1.0].append(matrix)
                self._kernels.append((weight, matrix))
            elif weight.requires_grad:
                others.append(weight)
        groups = [{"params": matrices, "share": share} for share, matrices in flat.items()]
        self.parts = [
            torch.optim.Muon(groups, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW([{"params": others, "share": 1.0}], weight_decay=0, fused=True),
        ]

    def step(self, rate: float) -> None:
        for weight, matrix in self._kernels:
            matrix.grad = weight.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = rate * group["share"]
            part.step()
