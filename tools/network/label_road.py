"""Make road-surface masks for training, since the public data has few.

`road_outlines.csv` holds model-labelled outlines of the carriageway in 48 training images, as
x y pairs in percent. A linear classifier over DINOv2's patch features spreads them to the rest.
"""

import csv
import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel

from ...core.detection.network_outputs import to_input
from ..datasets import Photo, boxed_photos, masked_photos

PATCH_PX = 14
PATCHES = {"dashcam": (30, 16), "motorbike": (14, 14), "drone": (14, 14), "highway": (22, 14)}


@torch.inference_mode()
def _features(teacher: torch.nn.Module, photo: Photo) -> np.ndarray:
    size = [side * PATCH_PX for side in PATCHES[photo.view]]
    picture = cv2.resize(cv2.imread(str(photo.path)), size, interpolation=cv2.INTER_AREA)
    batch = torch.from_numpy(to_input([picture])).to(teacher.dtype)
    return teacher(batch).last_hidden_state[0, 1:].float().numpy()


def _outlined(photo: Photo, outline: str) -> np.ndarray:
    road = np.zeros((101, 101), np.uint8)
    cv2.fillPoly(road, [np.array(outline.split(), np.int32).reshape(-1, 2)], 255)
    return cv2.resize(road, PATCHES[photo.view], interpolation=cv2.INTER_AREA).ravel() > 127


def main(data: Path, folder: Path) -> None:
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    teacher = AutoModel.from_pretrained("facebook/dinov2-small").eval().to(dtype)
    photos = {p.path.stem: p for p in boxed_photos(data) + masked_photos(data) if p.part == "fit"}
    with Path(__file__).with_name("road_outlines.csv").open(newline="") as file:
        outlines = [(photos[row["image"]], row["outline"]) for row in csv.DictReader(file)]
    probe = LogisticRegression(C=0.01, max_iter=300).fit(
        np.vstack([_features(teacher, photo) for photo, _ in outlines]),
        np.concatenate([_outlined(photo, outline) for photo, outline in outlines]),
    )
    folder.mkdir(parents=True, exist_ok=True)
    for photo in photos.values():
        target = folder / f"{photo.path.stem}.png"
        # The highway has its lanes labelled, and the large network labels the rest later.
        if photo.view in PATCHES and not photo.mask and not target.exists():
            road = probe.predict_proba(_features(teacher, photo))[:, 1]
            mask = (road * 255).astype(np.uint8).reshape(PATCHES[photo.view][::-1])
            cv2.imwrite(str(target), mask)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) / "road")
