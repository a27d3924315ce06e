"""What the user may set for a survey. None means: work it out."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    #: 0 the most accurate network, 1 LBP-PCA-SVM, 2 the region/wavelet hierarchy, 3 the quick one.
    detector: int = 0
    model: Path | None = None
    height_m: float | None = None
    pitch_deg: float | None = None
    fov_deg: float | None = None
    rear: bool | None = None
    #: The time of the first frame in seconds since 1970, and a nudge added to it.
    start_s: float | None = None
    offset_s: float | None = None
    #: Whether the video's other chapters or dashcam clips are surveyed with it.
    whole_recording: bool = True
    #: Whether a folder survey keeps the road from above, of which a mosaic is made.
    strips: bool = False

    def given_camera(self) -> dict[str, float | bool]:
        names = ("height_m", "pitch_deg", "fov_deg", "rear")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


AUTOMATIC = Settings()
