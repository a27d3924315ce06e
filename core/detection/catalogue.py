"""The detectors by number, and their model files."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..language import tr
from .graphs import LargeNetwork, QuickNetwork
from .interface import Detector, Findings
from .model_file import is_model_file, read_model
from .network import NetworkDetector

MODELS = Path(__file__).parents[2] / "models"
QUICK = MODELS / "network.onnx"
BUNDLED = (MODELS / "large.npz", MODELS / "lbp.npz", MODELS / "hierarchy.npz", QUICK)
LARGEST_MODEL_MB = 500


def model_path(number: int, model: Path | None) -> Path:
    return model or BUNDLED[number]


def model_label(number: int, model: Path | None) -> str:
    """The model's name and digest. Features from models with different labels do not compare."""
    path = model_path(number, model)
    # The quick network has a part in every survey.
    digest = hashlib.sha256(path.read_bytes() + QUICK.read_bytes())
    return f"{path.name} {digest.hexdigest()[:12]}"


def load_detector(number: int = 0, model: Path | None = None) -> Detector:
    """A model file says which method it is for, so it decides over `number`."""
    path = model_path(number, model)
    if path.stat().st_size > LARGEST_MODEL_MB * 2**20:
        raise InputError(tr("{name} is too large to be a PaveTrace model.", name=path.name))
    if not is_model_file(path):
        return NetworkDetector(QuickNetwork(path.read_bytes()))
    stored = read_model(path)
    if stored.method == "large":
        return NetworkDetector(QuickNetwork(QUICK.read_bytes()), LargeNetwork(stored))
    from .hierarchy import HierarchyDetector
    from .lbp import LbpDetector

    return LbpDetector(stored) if stored.method == "lbp" else HierarchyDetector(stored)


@dataclass
class _OnRoad:
    """Lends the network's sense of the road and its surface to a detector that has none."""

    detector: Detector
    network: Detector
    threshold: float

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        lent = self.network.detect(picture, 1.0, still)
        road = lent.road
        if road is not None and road.any():
            # Grass and kerbs would read as cracks, so they are painted over in the road's colour.
            picture = np.where(
                road[..., None], picture, np.median(picture[road][::16], axis=0).astype(np.uint8)
            )
        found = self.detector.detect(picture, max(threshold, self.threshold), still)
        return replace(found, road=road, surfaces=lent.surfaces)


@dataclass
class _WithSurfaces:
    """Lends the bundled network's sense of the surface to a user's, if that has none."""

    detector: Detector
    network: Detector
    threshold: float

    def detect(self, picture: np.ndarray, threshold: float, still: bool = True) -> Findings:
        found = self.detector.detect(picture, threshold, still)
        if found.surfaces is not None or threshold < 1:
            return found
        return replace(found, surfaces=self.network.detect(picture, 1.0, still).surfaces)


def load_for_survey(number: int, model: Path | None) -> Detector:
    detector = load_detector(number, model)
    if not isinstance(detector, NetworkDetector):
        return _OnRoad(detector, load_detector(model=QUICK), detector.threshold)
    if model:
        return _WithSurfaces(detector, load_detector(model=QUICK), detector.threshold)
    return detector


def trained_on(number: int, model: Path | None) -> set[str]:
    """Fingerprints of a model's training images. A network's are in a text file beside it."""
    path = model_path(number, model)
    if is_model_file(path):
        return set(read_model(path).trained_on)
    listing = path.with_suffix(".images.txt")
    return set(listing.read_text(encoding="ascii").split()) if listing.exists() else set()
