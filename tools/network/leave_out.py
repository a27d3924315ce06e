"""Train a large network that has never seen Czechia or India: leave_out DATA WORK TARGET.

It is a short training, made only to measure what a review teaches on roads that are new to a
network. WORK needs the road masks, but must have no lessons, whose teacher saw every country.
"""

import sys
from pathlib import Path

import torch

from ..datasets import training_photos
from .export import export_large
from .large_model import LargeNet
from .train import CREDIT, Trainer, load_samples, pool_of

_LEFT_OUT = ("Czech", "India")
_STEPS, _PEAK_RATE = 500, 2e-3
# So short a training cannot get through them all, so the plentiful sources are thinned.
_ONE_PICTURE_IN = {"motorbike": 2, "drone": 4, "highway": 2, "surfaces": 3}


def main(data: Path, work: Path, target: Path) -> None:
    photos = [
        photo
        for number, photo in enumerate(training_photos(data))
        if photo.source not in _LEFT_OUT and number % _ONE_PICTURE_IN.get(photo.source, 1) == 0
    ]
    torch.manual_seed(0)
    pool = pool_of(load_samples(photos, work))
    trainer = Trainer(LargeNet(), pool, work / "left_out.pt", _STEPS, _PEAK_RATE)
    trainer.run(most_workers=1)
    # The running average would still remember the random start.
    export_large(trainer.model, target, CREDIT, [])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
