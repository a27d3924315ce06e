"""The learnt threshold: which pieces of dark line are open cracks."""

import cv2
import numpy as np

from .perceptron import perceive
from .pieces import Pieces
from .svm import Arrays

OTHER, LONGITUDINAL, TRANSVERSE, MESH, REPAIR = PIECE_CLASSES = range(5)
#: Each learns without one part of the images, so later steps can learn from its unbiased answers.
JUDGES = ("pieces_0", "pieces_1", "pieces_2")
_SEALANT_REACH_CELLS = (5, 5)


def is_learnt(arrays: Arrays) -> bool:
    return f"{JUDGES[0]}_hidden" in arrays


def crack_odds(arrays: Arrays, pieces: Pieces, judges: tuple[str, ...] = JUDGES) -> np.ndarray:
    """For each cell, the probability of a longitudinal crack, a transverse one, and a mesh."""
    features = pieces.features.astype(np.float32)
    odds = pieces.on_grid(np.mean([perceive(arrays, name, features) for name in judges], axis=0))
    cracks = odds[..., LONGITUDINAL:REPAIR]
    # Where a band of sealant thins, it looks open. The rest of the band outvotes that piece.
    open_nearby, sealed_nearby = (
        cv2.blur(plane**2, _SEALANT_REACH_CELLS)
        for plane in (cracks.sum(axis=2), odds[..., REPAIR])
    )
    return cracks * (open_nearby / (open_nearby + sealed_nearby + 1e-6)).clip(0, 1)[..., None]
