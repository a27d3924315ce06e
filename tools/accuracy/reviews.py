"""What 200 simulated decisions teach, on other pictures of the same country or camera."""

from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from ...core.detection.catalogue import load_detector, model_label
from ...core.detection.graphs import LargeNetwork
from ...core.detection.interface import Detector
from ...core.detection.model_file import read_model
from ...core.detection.network import NetworkDetector
from ...core.reviewing.learning import DOUBTED_BELOW, PROMOTED_FROM, Example, Scorer, held_back_gain
from ..datasets import Photo, boxed_photos
from .labelled_candidates import Candidate, candidates_in

_DECISIONS, _DRAWS = 200, 10
# So briefly trained, it is timid. At this threshold it has about as many candidates as the default.
_LEFT_OUT_THRESHOLD = 0.06
# The scale at which a survey shows its view to the large network.
_SURVEY_SCALE = 0.8
_ONE_FIT_PICTURE_IN = 4


def _print_gain(name: str, candidates: list[Candidate]) -> None:
    """Decisions are drawn from the training split, and scored on the validation groups."""
    pool = [Example(c.crack, c.real, c.group) for c in candidates if c.part != "val"]
    cracks = [c.crack for c in candidates if c.part == "val"]
    real = np.array([c.real for c in candidates if c.part == "val"])
    reported = [True] * len(cracks)
    afters, kept, doubted, promoted = [], [], [], []
    for draw in range(_DRAWS if len(pool) > _DECISIONS else 1):
        examples = [
            pool[i] for i in np.random.default_rng(draw).permutation(len(pool))[:_DECISIONS]
        ]
        scores = Scorer(examples).scores(cracks, reported)
        afters.append(average_precision_score(real, scores))
        gain = held_back_gain(examples)
        kept.append(bool(gain and gain.is_real))
        if gain and gain.is_real:
            scores = Scorer(examples, gain.odds).scores(cracks, reported)
            doubted += real[scores < DOUBTED_BELOW].tolist()
            promoted += real[scores >= PROMOTED_FROM].tolist()
    before = average_precision_score(real, [crack.confidence for crack in cracks])
    print(
        f"{name}: {len(examples)} decisions, {len(real)} other candidates, {real.sum()} real;",
        f"average precision {before:.3f} to {np.mean(afters):.3f}, {np.mean(afters) - before:+.3f}",
        f"({min(afters) - before:+.3f} to {max(afters) - before:+.3f}); kept in {sum(kept)} of",
        f"{len(kept)} draws, where real are {sum(doubted)} of {len(doubted)} scored low,",
        f"{sum(promoted)} of {len(promoted)} scored high",
        flush=True,
    )


def _of(photos: list[Photo], source: str, with_fit: bool) -> list[Photo]:
    own = [photo for photo in photos if photo.source == source]
    fit = [photo for photo in own if photo.part == "fit"][::_ONE_FIT_PICTURE_IN]
    return [photo for photo in own if photo.part != "fit"] + fit * with_fit


def _left_out_detector(path: Path) -> Detector:
    """That network alone, since the quick one has seen every country."""
    detector = NetworkDetector(LargeNetwork(read_model(path)))  # type: ignore[arg-type]
    detector.threshold = _LEFT_OUT_THRESHOLD
    return detector


def learning(data: Path, work: Path) -> None:
    photos, left_out = boxed_photos(data), work / "left_out.npz"
    runs = [("bundled, which saw", load_detector(), None, 1.0, ("Czech", "India", "motorbike"))]
    if left_out.exists():
        unseen = _left_out_detector(left_out), left_out, _SURVEY_SCALE, ("Czech", "India")
        runs.append(("trained without", *unseen))  # type: ignore[arg-type]
    else:
        print("For countries left out of training, first run: make train-left-out")
    for title, detector, model, scale, sources in runs:
        for source in sources:
            kept = work / f"{model_label(0, model)} {source}.json"
            chosen = _of(photos, source, with_fit=model is not None)
            _print_gain(f"{title} {source}", candidates_in(chosen, detector, scale, kept))
