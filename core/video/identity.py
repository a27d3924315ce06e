"""Knowing a clip by its content, whatever it is called and wherever it lies."""

from __future__ import annotations

import hashlib
from pathlib import Path

from ..errors import InputError
from .photo_runs import is_photo, run_of

#: Begins the id of a drive that came from stored layers, whose video was never at hand.
UNSEEN = "layers-"
# Compressed video differs all through, so samples tell clips apart without reading gigabytes.
_SAMPLES, _SAMPLE_BYTES = 16, 2**16


def clip_id(path: Path) -> str:
    """Records store this, so the way that it is worked out must never change."""
    # A photograph stands for its run, which is another if it gains or loses any.
    paths = [photo.path for photo in run_of(path)] if is_photo(path) else [path]
    sizes = [each.stat().st_size for each in paths]
    path, size = paths[0], sizes[0]
    digest = hashlib.sha256(" ".join(map(str, sizes)).encode())
    with path.open("rb") as file:
        for sample in range(_SAMPLES):
            file.seek(max(0, size - _SAMPLE_BYTES) * sample // (_SAMPLES - 1))
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:16]


def is_clip(path: Path, clip: str | None) -> bool:
    """True, too, where there is no id to check it against."""
    try:
        return clip is None or clip.startswith(UNSEEN) or clip_id(path) == clip
    except InputError:
        return False
