"""A detector's candidates on labelled pictures, each marked real or not."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ...core.defect_classes import OPEN, family
from ...core.detection.interface import Detector, Region
from ...core.detection.network_outputs import areas, input_size, overlaps
from ...core.records import Crack
from ..datasets import Photo

# As in a survey, of the detector's threshold.
_CANDIDATE_SHARE = 0.65
# The sky is cut off, as in training. The height that stays is this share of the width.
_ROAD_HEIGHT = 0.55
# A reviewer confirms a finding that lies on a defect of its class, however its box is drawn.
_LEAST_OVERLAP = 0.3


@dataclass
class Candidate:
    crack: Crack
    real: bool
    group: str
    part: str


def _is_real(found: Region, labels: Sequence[Region]) -> bool:
    alike = [label.box for label in labels if family(label.kind) == found.kind]
    ours, theirs = np.array([found.box]), np.reshape(alike, (-1, 4))
    shared = overlaps(ours, theirs)[0] / np.minimum(areas(ours), areas(theirs))
    return bool(shared.max(initial=0) >= _LEAST_OVERLAP)


def _found_in(photo: Photo, detector: Detector, scale: float) -> list[list]:
    picture = cv2.imread(str(photo.path))
    height, width = picture.shape[:2]
    sky = max(0, height - round(_ROAD_HEIGHT * width)) if photo.view == "dashcam" else 0
    size = [32 * round(side * scale / 32) for side in input_size(width, height - sky)]
    shown = cv2.resize(picture[sky:], size, interpolation=cv2.INTER_AREA)
    stretch = np.tile(np.divide(size, (width, height - sky)), 2)
    labels = [
        Region(kind, 1, tuple((np.array(box) - (0, sky, 0, sky)) * stretch))
        for kind, *box in photo.boxes
    ]
    regions = detector.detect(shown, _CANDIDATE_SHARE * detector.threshold, still=False).regions
    return [
        [r.kind, r.confidence, np.asarray(r.features, "<f2").tobytes().hex(), _is_real(r, labels)]
        for r in regions
        if r.kind in OPEN
    ]


def candidates_in(
    photos: Sequence[Photo], detector: Detector, scale: float, kept: Path
) -> list[Candidate]:
    """`kept` is a file that spares the next run the pictures which this one has looked at."""
    known = json.loads(kept.read_text()) if kept.exists() else {}
    for photo in (photo for photo in photos if photo.path.name not in known):
        known[photo.path.name] = _found_in(photo, detector, scale)
    kept.write_text(json.dumps(known))
    return [
        Candidate(
            crack=Crack(lon=0, lat=0, kind=kind, confidence=score, features=bytes.fromhex(code)),
            real=real,
            group=photo.group,
            part=photo.part,
        )
        for photo in photos
        for kind, score, code, real in known[photo.path.name]
    ]
