"""Batches and their loss. Cells are assigned to boxes by task alignment (Feng et al., TOOD)."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...core.detection.network_outputs import CELL_PX, to_input
from .sample import (
    BOX_WEIGHT,
    CRACK,
    CRACK_WEIGHT,
    REPAIR_WEIGHT,
    ROAD,
    ROAD_UNKNOWN,
    SEALED,
    Sample,
)

_CELLS_PER_BOX = 10


@dataclass
class Batch:
    pictures: Tensor
    labels: Tensor  # (n, 4, height / 2, width / 2), 0 to 1
    ground: Tensor  # (n, 3, rows, columns), 0 to 1
    boxes: Tensor  # (n, most boxes, 5), in cells; padding has no area


def make_batch(samples: list[Sample]) -> Batch:
    boxes = np.zeros((len(samples), max(1, *(len(s.boxes) for s in samples)), 5), np.float32)
    for row, sample in zip(boxes, samples, strict=True):
        row[: len(sample.boxes)] = sample.boxes
    boxes[..., 1:] /= CELL_PX
    labels = np.stack([cv2.resize(s.labels, None, fx=0.5, fy=0.5) for s in samples])
    cells = np.array(samples[0].picture.shape[1::-1]) // CELL_PX
    ground = np.stack([cv2.resize(s.ground, cells.tolist()) for s in samples])
    pictures = torch.from_numpy(to_input([s.picture for s in samples]))
    return Batch(
        pictures.contiguous(memory_format=torch.channels_last),
        torch.from_numpy(labels).permute(0, 3, 1, 2) / 255,
        torch.from_numpy(ground).permute(0, 3, 1, 2) / 255,
        torch.from_numpy(boxes),
    )


def _iou_and_slack(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """IoU, and the share of the enclosing box that neither covers."""

    def area(low: Tensor, high: Tensor) -> Tensor:
        sides = (high - low).clamp(min=0)
        return sides[..., 0] * sides[..., 1]

    shared = area(a[..., :2].maximum(b[..., :2]), a[..., 2:].minimum(b[..., 2:]))
    union = area(a[..., :2], a[..., 2:]) + area(b[..., :2], b[..., 2:]) - shared + 1e-6
    hull = area(a[..., :2].minimum(b[..., :2]), a[..., 2:].maximum(b[..., 2:])) + 1e-6
    return shared / union, (hull - union) / hull


@torch.no_grad()
def _assign(scores: Tensor, boxes: Tensor, centres: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """For each cell, its true class and box, and how good a match it is (0 for background)."""
    true_boxes = truth[:, :, None, 1:]
    middle = (true_boxes[..., :2] + true_boxes[..., 2:]) / 2
    half = (true_boxes[..., 2:] - true_boxes[..., :2]) / 2
    inside = ((centres - middle).abs() <= half.clamp(min=0.5)).all(-1) & (half[..., 0] > 0)
    iou = _iou_and_slack(boxes[:, None], true_boxes)[0] * inside
    own = scores.sigmoid().gather(1, truth[..., :1].long().expand(-1, -1, scores.shape[-1]))
    alignment = own.sqrt() * iou**4
    alignment *= alignment >= alignment.topk(_CELLS_PER_BOX).values[..., -1:]
    best_iou = (iou * (alignment > 0)).amax(-1, keepdim=True)
    quality = alignment / (alignment.amax(-1, keepdim=True) + 1e-20) * best_iou
    chosen = (iou * (alignment > 0)).argmax(1)
    cell_truth = truth.gather(1, chosen[..., None].expand(-1, -1, 5))
    return cell_truth, quality.gather(1, chosen[:, None])[:, 0]


def losses(outputs: dict[str, Tensor], batch: Batch) -> dict[str, Tensor]:
    scores, edges, cracks, road, surfaces = (
        outputs[name].float() for name in ("scores", "edges", "cracks", "road", "surfaces")
    )
    rows, columns = scores.shape[2:]
    centres = torch.cartesian_prod(torch.arange(rows), torch.arange(columns)).flip(1) + 0.5
    reach = edges.flatten(2).transpose(1, 2).clamp(max=6).exp() - 0.5
    boxes = torch.cat([centres - reach[..., :2], centres + reach[..., 2:]], -1)
    scores = scores.flatten(2)
    truth, quality = _assign(scores, boxes, centres, batch.boxes)
    matched, total = quality > 0, quality.sum().clamp(min=10)
    coarse = functional.avg_pool2d(batch.labels, CELL_PX // 2).flatten(2)
    bce = functional.binary_cross_entropy_with_logits

    wanted = torch.zeros_like(scores).scatter_(1, truth[:, None, :, 0].long(), quality[:, None])
    ground = batch.ground.flatten(2)
    known = coarse[:, BOX_WEIGHT, None].repeat(1, scores.shape[1], 1)
    known[:, SEALED:] *= ground[:, REPAIR_WEIGHT, None]
    known = known.maximum(matched[:, None])
    iou, slack = _iou_and_slack(boxes[matched], truth[matched][:, 1:])

    crack_logits = functional.pixel_shuffle(cracks, round(cracks.shape[1] ** 0.5))[:, 0]
    crack, weight = batch.labels[:, CRACK].contiguous(), batch.labels[:, CRACK_WEIGHT].contiguous()
    found = crack_logits.sigmoid() * weight
    dice = 1 - (2 * (found * crack).sum() + 1) / (found.sum() + (crack * weight).sum() + 1)

    is_road = coarse[:, ROAD]
    sure = (is_road - ROAD_UNKNOWN / 255).abs() * 2
    other_surfaces = ground[:, REPAIR_WEIGHT + 1 :]
    surface = torch.cat([(1 - other_surfaces.sum(1, True)).clamp(min=0), other_surfaces], 1)
    surface_loss = functional.cross_entropy(surfaces.flatten(2), surface, reduction="none")
    return {
        "class": bce(scores, wanted, known, reduction="sum") / total,
        "box": 4 * ((1 - iou + slack) * quality[matched]).sum() / total,
        "crack": 8 * bce(crack_logits, crack, weight * (1 + 2 * crack)) + dice,
        "road": 1.5 * bce(road.flatten(1), is_road, sure),
        "surface": 1.5 * (surface_loss * (is_road > 0.8)).mean(),
    }
