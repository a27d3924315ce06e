"""Pictures of defects that show road and nothing else."""

from __future__ import annotations

import hashlib
import unicodedata
from pathlib import Path

import cv2
import numpy as np

from ..defect_classes import CLASSES
from ..files import write_whole
from .view import DETAIL


def outline(picture: np.ndarray, box: np.ndarray, kind: str, label: str) -> None:
    code = CLASSES[kind].colour if kind in CLASSES else "#ffffff"
    colour = tuple(bytes.fromhex(code[1:]))[::-1]
    height, width = picture.shape[:2]
    margin = np.array([-4, -4, 4, 4])
    xmin, ymin, xmax, ymax = (
        np.clip(box + margin, 1, [width - 2, height - 2] * 2).astype(int).tolist()
    )
    cv2.rectangle(picture, (xmin, ymin), (xmax, ymax), colour, 2)
    # OpenCV's fonts have no accents.
    label = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
    scale = 0.7 if width > 700 else 0.45
    (across, down), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
    x, y = max(0, min(xmin, width - across - 8)), max(ymin, down + 12)
    cv2.rectangle(picture, (x, y - down - 12), (x + across + 8, y), colour, cv2.FILLED)
    cv2.putText(
        picture, label, (x + 4, y - 7), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), 1, cv2.LINE_AA
    )


def outline_in_view(detailed: np.ndarray, box: tuple[float, ...], kind: str, label: str) -> None:
    outline(detailed, np.array(box) * DETAIL, kind, label)


def to_jpeg(picture: np.ndarray, quality: int = 88) -> bytes:
    # OpenCV's own file functions fail on Windows paths with non-Latin letters.
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def read_picture(path: Path) -> np.ndarray | None:
    raw = np.fromfile(path, np.uint8)
    return cv2.imdecode(raw, cv2.IMREAD_COLOR) if len(raw) else None


def save_named_by_content(data: bytes, folder: Path, name: str, suffix: str) -> Path:
    """The file's name includes its digest, so it never replaces another survey's picture."""
    path = folder / f"{name}_{hashlib.sha256(data).hexdigest()[:8]}{suffix}"
    write_whole(path, data)
    return path


def save_snapshot(picture: np.ndarray, folder: Path, name: str) -> Path:
    return save_named_by_content(to_jpeg(picture), folder, name, ".jpg")
