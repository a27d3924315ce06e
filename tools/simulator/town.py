"""Surveys of a road network made up directly as cracks and coverage, with no video."""

import pathlib
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np
import shapely

from ...core.defect_classes import BY_LENGTH, KINDS
from ...core.geodesy import interpolate, running_total, step_lengths
from ...core.mosaic.strips import PIXEL_M, STRIP_M, WIDTH_PX, to_webp
from ...core.records import Crack, Road, Stretch, Strip
from ...core.times import to_datetime
from ...core.town.footage import Footage
from .surface import grain
from .trip import PLANE, START_S, correlated_noise

_STEP_M = 10
_SPEED_M_S = 10
#: Of the first classes in KINDS: the open cracks, and potholes.
_USUAL_SHARES = (0.4, 0.4, 0.1, 0.03, 0.07)


def line(points: np.ndarray | list) -> shapely.LineString:
    """From metres to longitude and latitude."""
    return shapely.LineString(PLANE.to_lonlat(np.array(points, float)))


def grid(blocks: int, block_m: float = 100) -> list[Road]:
    """Streets split at every junction."""
    corners = np.indices((blocks, blocks + 1)).reshape(2, -1).T * block_m
    ends = np.stack([corners, corners + (block_m, 0)], axis=1)
    lonlat = PLANE.to_lonlat(np.concatenate([ends, ends[..., ::-1]]).reshape(-1, 2))
    return [
        Road(shape, f"street {i}")
        for i, shape in enumerate(shapely.linestrings(lonlat.reshape(-1, 2, 2)))
    ]


@dataclass
class Path:
    """A way through the town, by its corners in metres."""

    corners: np.ndarray

    def __post_init__(self) -> None:
        self._along_m = running_total(step_lengths(self.corners))
        self.length_m = float(self._along_m[-1])

    def xy(self, along_m: np.ndarray, offset_m: np.ndarray | float = 0.0) -> np.ndarray:
        before, here, after = (
            interpolate(along_m + m, self._along_m, self.corners) for m in (-1, 0, 1)
        )
        ahead = (after - before) / (np.linalg.norm(after - before, axis=1, keepdims=True) + 1e-9)
        return here + ahead[:, ::-1] * (1, -1) * np.reshape(offset_m, (-1, 1))

    def defects(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Rows of distance, offset and class number."""
        margin_m = min(5, self.length_m / 2)
        places = rng.uniform((margin_m, -1.5), (self.length_m - margin_m, 1.5), (count, 2))
        return np.column_stack([places, rng.choice(len(_USUAL_SHARES), count, p=_USUAL_SHARES)])

    def survey(
        self,
        defects: np.ndarray,
        number: int = 0,
        noise_m: float = 0,
        missed: float = 0,
        false_alarms: int = 0,
        days_later: float = 0,
    ) -> tuple[list[Crack], list[Stretch]]:
        """Pass `number`. The GPS error drifts over 300 m, and each crack has 0.5 m of its own."""
        rng, video = np.random.default_rng([number, 7]), f"pass{number}.mp4"
        start_s = START_S + number * 7200 + days_later * 86_400
        along_m = np.linspace(0, self.length_m, int(np.ceil(self.length_m / _STEP_M)) + 1)
        error = correlated_noise(len(along_m), noise_m, 30, rng)
        points = PLANE.to_lonlat(self.xy(along_m) + error)
        lines = shapely.linestrings(np.stack([points[:-1], points[1:]], axis=1))
        coverage = [
            Stretch(shape, video, to_datetime(start_s + m / _SPEED_M_S), 3.5)
            for shape, m in zip(lines, along_m.tolist(), strict=False)
        ]
        seen = np.vstack(
            [defects[rng.random(len(defects)) >= missed], self.defects(false_alarms, rng)]
        )
        xy = self.xy(seen[:, 0], seen[:, 1]) + interpolate(seen[:, 0], along_m, error)
        xy += rng.normal(0, 0.5 if noise_m else 0, xy.shape)
        cracks = []
        for (lon, lat), (m, _, kind) in zip(
            PLANE.to_lonlat(xy).tolist(), seen.tolist(), strict=True
        ):
            size: dict = {"length_m": 2.0} if KINDS[int(kind)] in BY_LENGTH else {"area_m2": 0.5}
            time = to_datetime(start_s + m / _SPEED_M_S)
            cracks.append(
                Crack(lon, lat, KINDS[int(kind)], 1, time, confidence=0.6, video=video, **size)
            )
        return cracks, coverage

    def strips(self, first: Stretch, folder: pathlib.Path) -> list[Strip]:
        """Plain road all the way, without the GPS error. They share one picture."""
        picture = folder / "strip.webp"
        if not picture.exists():
            shape = round(STRIP_M / PIXEL_M), WIDTH_PX
            grey = 126 + grain(shape, {2: 8, 20: 3}, np.random.default_rng(0))
            picture.write_bytes(to_webp(np.dstack([grey.astype(np.uint8)] * 3)))
        return [
            Strip(
                line=line(self.xy(start_m + np.linspace(0, STRIP_M, 26))),
                picture=str(picture),
                length_m=STRIP_M,
                video=first.video,
                time=first.time and first.time + timedelta(seconds=start_m / _SPEED_M_S),
                video_s=start_m / _SPEED_M_S,
                video_end_s=(start_m + STRIP_M) / _SPEED_M_S,
            )
            for start_m in (STRIP_M * np.arange(self.length_m // STRIP_M)).tolist()
        ]

    def footage(
        self, defects: np.ndarray, number: int = 0, strips: pathlib.Path | None = None, **flaws: Any
    ) -> Footage:
        """The same pass as a clip for a record. `strips` is a folder for their picture."""
        cracks, coverage = self.survey(defects, number, **flaws)
        pictured = self.strips(coverage[0], strips) if strips else []
        for each in (*cracks, *coverage, *pictured):
            each.clip_id = f"clip{number:04d}"  # type: ignore[attr-defined]
        return Footage(f"clip{number:04d}", coverage, cracks, strips=pictured)


def zigzag(blocks: int, length_km: float, rng: np.random.Generator) -> Path:
    """A way through `grid(blocks)`, which turns every few blocks and at the town's edge."""
    turns = int(length_km * 10 / 3)
    legs = rng.integers(1, 6, turns)[:, None] * np.resize(np.eye(2), (turns, 2))
    bounced = (rng.integers(0, 2 * blocks, 2) + np.cumsum(legs, axis=0)) % (2 * blocks)
    return Path(100.0 * np.minimum(bounced, 2 * blocks - bounced))
