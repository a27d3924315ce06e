"""Muon (Jordan et al., 2024) for dense kernels and AdamW for the rest."""

from collections import defaultdict

import torch
from torch import Tensor

from .large_model import LargeNet
from .model import CrackNet


class Optimiser:
    def __init__(self, model: CrackNet | LargeNet) -> None:
        self._kernels: list[tuple[Tensor, Tensor]] = []
        flat: dict[float, list[Tensor]] = defaultdict(list)
        others: dict[float, list[Tensor]] = defaultdict(list)
        for name, weight in model.named_parameters():
            if weight.requires_grad and weight.ndim == 4 and min(weight.shape[:2]) >= 16:
                # torch's Muon takes matrices only; this view shares the kernel's memory.
                matrix = weight.detach().permute(0, 2, 3, 1).view(len(weight), -1)
                flat[model.rate_share(name)].append(matrix)
                self._kernels.append((weight, matrix))
            elif weight.requires_grad:
                others[model.rate_share(name)].append(weight)
        muon, adam = (
            [{"params": weights, "share": share} for share, weights in by_share.items()]
            for by_share in (flat, others)
        )
        self.parts = [
            torch.optim.Muon(muon, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(adam, weight_decay=0, fused=True),
        ]

    def step(self, rate: float, pretrained_share: float) -> None:
        """`pretrained_share` slows the pretrained layers, while the new heads are still random."""
        for weight, matrix in self._kernels:
            matrix.grad = weight.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for part in self.parts:
            for group in part.param_groups:
                slowed = pretrained_share if group["share"] < 1 else 1
                group["lr"] = rate * group["share"] * slowed
            part.step()
