"""Train the large or the quick network. Run again, it resumes from its checkpoint."""

import argparse
import copy
import itertools
import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from ...core.learning.images import fingerprint
from ..datasets import Photo, training_photos
from .augment import compose
from .export import export, export_large, load_exported
from .large_model import LargeNet
from .loss import Batch, losses, make_batch
from .model import CrackNet
from .optimiser import Optimiser
from .sample import SEALED, Sample
from .samples import load_sample

BATCH = {CrackNet: 16, LargeNet: 8}
SIZES = ((352, 352), (448, 256), (352, 320))
#: How often each source's pictures are drawn. The small, varied ones count for more.
REPEATS = {
    "motorbike": 5,
    "Czech": 5,
    "India": 6,
    "Japan": 12,
    "drone": 2,
    "highway": 4,
    "closeup": 2,
    "surfaces": 4,
}
CHECKPOINT_STEPS = 100
CREDIT = "RDD2022, Cracks and Potholes in Road Images, CrackSC, RTK: see the model card"
_WARM_UP_STEPS = 60
_PRETRAINED_WARM_UP_STEPS = 200


def learning_rate(step: int, steps: int, peak: float) -> float:
    """Warm up, hold, then fall to almost nothing over the last 60% of the steps."""
    return peak * min((step + 1) / _WARM_UP_STEPS, 1, 0.01 + (steps - step) / (0.6 * steps))


def _batch(pool: list[Sample], step: int, count: int) -> Batch:
    rng = np.random.default_rng(step)
    return make_batch([compose(pool, SIZES[step % len(SIZES)], rng) for _ in range(count)])


def resumed(onnx: Path, pool: list[Sample]) -> CrackNet:
    rng = np.random.default_rng(0)
    return load_exported(
        onnx, make_batch([compose(pool, SIZES[0], rng) for _ in range(48)]).pictures
    )


class Trainer:
    """Each core works out the gradient of its own batch and applies it when ready.

    On a CPU that is a third faster than sharing a batch, and one busy core stalls no other.
    """

    def __init__(
        self, model: Any, pool: list[Sample], checkpoint: Path, steps: int, peak_rate: float
    ) -> None:
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        self.pool, self.checkpoint, self.steps, self.peak_rate = pool, checkpoint, steps, peak_rate
        self.model = model.to(memory_format=torch.channels_last)
        decay = get_ema_multi_avg_fn(0.99)
        self.average = AveragedModel(self.model, multi_avg_fn=decay, use_buffers=True)
        self.optimiser = Optimiser(self.model)
        self.stateful: dict[str | int, Any] = {"model": self.model, "average": self.average.module}
        self.stateful |= dict(enumerate(self.optimiser.parts))
        self.step = 0
        if checkpoint.exists():
            saved = torch.load(checkpoint, weights_only=True)
            self.step = saved["step"]
            for name, part in self.stateful.items():
                part.load_state_dict(saved[name])
        self.seeds = itertools.count(self.step)
        self.lock = threading.Lock()
        self.totals: Counter[str] = Counter()

    def run(self, pause_at: int | None = None, most_workers: int = 4) -> Any:
        """Returns the running average of the weights, which is steadier than the last ones."""
        workers, last = min(most_workers, os.cpu_count() or 1), pause_at or self.steps
        with ThreadPoolExecutor(workers) as threads:
            for running in [threads.submit(self._work, last) for _ in range(workers)]:
                running.result()
        return self.average.module

    def _work(self, last_step: int) -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        replica = copy.deepcopy(self.model)
        while (seed := next(self.seeds)) < last_step:
            batch = _batch(self.pool, seed, BATCH[type(self.model)])
            with self.lock:
                replica.load_state_dict(self.model.state_dict())
            with torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported()):
                outputs = replica(batch.pictures)
            parts = losses(outputs, batch)
            replica.zero_grad()
            torch.stack(list(parts.values())).sum().backward()
            torch.nn.utils.clip_grad_norm_(replica.parameters(), 10)
            with self.lock:
                self.totals.update({name: loss.item() for name, loss in parts.items()})
                self._apply(replica)

    def _apply(self, replica: CrackNet) -> None:
        for shared, own in zip(self.model.parameters(), replica.parameters(), strict=True):
            shared.grad = own.grad
        for shared, own in zip(self.model.buffers(), replica.buffers(), strict=True):
            shared.copy_(own)
        rate = learning_rate(self.step, self.steps, self.peak_rate)
        self.optimiser.step(rate, min(1, self.step / _PRETRAINED_WARM_UP_STEPS))
        self.step += 1
        if self.step % 2 == 0:
            self.average.update_parameters(self.model)
        if self.step % CHECKPOINT_STEPS == 0 or self.step == self.steps:
            state = {name: part.state_dict() for name, part in self.stateful.items()}
            torch.save({**state, "step": self.step}, self.checkpoint.with_suffix(".part"))
            self.checkpoint.with_suffix(".part").replace(self.checkpoint)
            means = (f"{name} {sum_ / CHECKPOINT_STEPS:.3f}" for name, sum_ in self.totals.items())
            print(time.strftime("%X"), f"step {self.step}:", *means, flush=True)
            self.totals.clear()


def load_samples(photos: list[Photo], work: Path) -> list[Sample]:
    cv2.setNumThreads(1)
    with ThreadPoolExecutor(2) as loaders:
        return list(loaders.map(lambda photo: load_sample(photo, work), photos))


def _repeats(sample: Sample) -> int:
    """Real sealant, and what passes for a defect, are scarce."""
    scarce = SEALED in sample.boxes[:, 0] or (sample.lookalikes and sample.source != "Japan")
    return REPEATS[sample.source] * (3 if scarce else 1)


def pool_of(samples: list[Sample]) -> list[Sample]:
    return [sample for sample in samples for _ in range(_repeats(sample))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="folder for the checkpoints and derived labels")
    parser.add_argument("target", type=Path, help=".npz for the large network, .onnx for the quick")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--rate", type=float, default=1.5e-3)
    parser.add_argument("--pause-at", type=int, help="stop at this step, and export nothing")
    parser.add_argument("--start", type=Path, help="a trained quick network to go on from")
    args = parser.parse_args()
    samples = load_samples(training_photos(args.data), args.work)
    pool = pool_of(samples)
    fingerprints = [fingerprint(sample.picture) for sample in samples]
    large = args.target.suffix == ".npz"
    model = LargeNet() if large else resumed(args.start, pool) if args.start else CrackNet()
    checkpoint = args.work / f"{args.target.stem}.pt"
    trained = Trainer(model, pool, checkpoint, args.steps, args.rate).run(args.pause_at)
    if args.pause_at:
        return
    if large:
        export_large(trained, args.target, CREDIT, fingerprints)
    else:
        export(trained, args.target, fingerprints)


if __name__ == "__main__":
    main()
