"""Labelled images, reduced to what the published methods learn from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..defect_classes import LINEAR, PATTERNED
from ..detection.crack_threshold import JUDGES, crack_odds
from ..detection.lbp import frame_features
from ..detection.pieces import Pieces, find_pieces, grey_frame
from ..detection.ridges import SIDE_PX
from ..detection.svm import Arrays
from ..progress import Progress
from .images import fingerprint, map_images
from .labels import Labelled

CRACK_KINDS = LINEAR + PATTERNED
FOLDS = len(JUDGES)
# Neighbouring images look alike, so folds take them in runs. Many runs keep the classes mixed.
_RUNS = 20 * FOLDS


@dataclass(frozen=True)
class Example:
    """`boxes` are shares of the frame. `patterns` holds LBP's features, then the mirror image's."""

    fingerprint: str
    fold: int
    kinds: list[str]
    boxes: np.ndarray
    patterns: np.ndarray
    pieces: Pieces
    packed_crests: np.ndarray

    @property
    def cracks(self) -> set[str]:
        return set(self.kinds) & set(CRACK_KINDS)

    @property
    def crests(self) -> np.ndarray:
        return np.unpackbits(self.packed_crests).view(bool).reshape(SIDE_PX, SIDE_PX)

    def held_out_odds(self, threshold: Arrays) -> np.ndarray:
        return crack_odds(threshold, self.pieces, (JUDGES[self.fold],))


def measure_examples(items: Sequence[Labelled], progress: Progress) -> list[Example]:
    run = max(1, len(items) // _RUNS)

    def measure(index: int, picture: np.ndarray) -> Example:
        grey, regions = grey_frame(picture), items[index].regions(picture)
        pieces, crests = find_pieces(grey)
        return Example(
            fingerprint(picture),
            index // run % FOLDS,
            [r.kind for r in regions],
            np.array([r.box for r in regions]).reshape(-1, 4) / np.tile(picture.shape[1::-1], 2),
            np.array([frame_features(view, 3) for view in (grey, grey[:, ::-1].copy())], "float16"),
            pieces,
            np.packbits(crests),
        )

    return [example for _, example in map_images([i.path for i in items], measure, progress)]


def sound_bar(signs: np.ndarray, share: float) -> float:
    """The bar that `share` of sound images' log odds of a crack stay under; at least even odds."""
    return max(0.0, float(np.quantile(signs, share, method="higher"))) if len(signs) else 0.0
