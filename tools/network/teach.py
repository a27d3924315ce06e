"""Have the large network label the training pictures, for the networks to learn from.

The public labels are incomplete: no repairs outside China, no boxes on the highway, and many a
crack passed over. What is added here is model-labelled.
"""

import argparse
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import torch
from scipy.special import expit

from ...core.detection.boxes import agreed_boxes
from ...core.detection.network_outputs import CELL_PX, CLASSES, Outputs, to_input
from ..datasets import Photo, training_photos
from .large_model import LargeNet
from .lessons import DOUBT_FROM, lesson_file
from .sample import USUAL_SCALE

_TAUGHT_VIEWS = ("dashcam", "highway")


@torch.no_grad()
def _look(teacher: LargeNet, picture: np.ndarray) -> Outputs:
    torch.set_num_threads(1)
    with torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported()):
        outputs = teacher(torch.from_numpy(to_input([picture])))
    return Outputs(CLASSES, **{name: out[0].float().numpy() for name, out in outputs.items()})


def _teach(teacher: LargeNet, photo: Photo, work: Path) -> None:
    picture = cv2.imread(str(photo.path))
    size = picture.shape[1::-1]
    cells = np.round(np.multiply(size, USUAL_SCALE[photo.view]) / CELL_PX).astype(int)
    look = _look(teacher, cv2.resize(picture, (cells * CELL_PX).tolist()))
    road_file = work / "road" / f"{photo.path.stem}.png"
    if not road_file.exists():
        cv2.imwrite(str(road_file), (255 * expit(look.road[0])).astype(np.uint8))
    found = agreed_boxes([(1, look)], size, DOUBT_FROM)
    lesson_file(work, photo).write_text(json.dumps([(r.kind, r.confidence, r.box) for r in found]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="with the large network's checkpoint")
    args = parser.parse_args()
    teacher = LargeNet().eval()
    teacher.load_state_dict(torch.load(args.work / "large.pt", weights_only=True)["average"])
    photos = [photo for photo in training_photos(args.data) if photo.view in _TAUGHT_VIEWS]
    lesson_file(args.work, photos[0]).parent.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda photo: _teach(teacher, photo, args.work), photos))


if __name__ == "__main__":
    main()
