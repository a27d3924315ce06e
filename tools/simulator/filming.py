"""What a camera on the car sees, as a video file."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from ...core.scanning.camera import Camera
from ...core.times import iso
from ...core.video.writer import VideoWriter
from .surface import HALF_WIDTH_M, PERIOD_M, PIXEL_M, Defect, tile
from .trip import PLANE, START_S, Trip

_COARSE = 4
_LEVELS = 3
_HAZE_M = 22
_SKY = (228, 208, 188)
LIKE_A_PHONE = {"preset": "ultrafast", "crf": "21", "bf": "0"}


@dataclass
class Film:
    """`marked` paints the defects in marker colours. `bounce_deg` rocks the camera."""

    trip: Trip
    camera: Camera
    defects: list[Defect] = field(default_factory=list)
    marked: bool = False
    bounce_deg: float = 0.0

    def __post_init__(self) -> None:
        self._first_tile: int | None = None
        self._grid = np.stack(
            np.meshgrid(
                *(
                    (np.arange(-1, -(-side // _COARSE) + 1) + 0.5) * _COARSE - 0.5
                    for side in self.camera.size
                )
            ),
            axis=-1,
        )
        self._rays = self.camera.rays(self._grid)

    def true_lonlat(self) -> np.ndarray:
        places = np.array([(d.distance_m, d.offset_m) for d in self.defects]).reshape(-1, 2)
        return PLANE.to_lonlat(self.trip.xy(*places.T))

    def _load_road(self, car_m: float) -> float:
        """Keeps two tiles round what the camera faces, with ever smaller copies beside them."""
        first = int((car_m + (-_HAZE_M - 1 if self.camera.rear else -1)) // PERIOD_M)
        if first != self._first_tile:
            levels = [np.vstack([tile(first + i, self.defects, self.marked) for i in (0, 1)])]
            for _ in range(_LEVELS - 1):
                levels.append(
                    cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
                )
            self._first_tile, self._levels = first, levels
        return first * PERIOD_M

    def _on_road(self, ground: np.ndarray, car_m: float) -> np.ndarray:
        """Ground points about the car as (offset, distance), by Newton's method."""
        heading = float(self.trip.heading(car_m))
        axes = np.array([[np.sin(heading), -np.cos(heading)], [np.cos(heading), np.sin(heading)]])
        flat = ground.reshape(-1, 2)
        xy, along_m = self.trip.xy(np.array([car_m])) + flat @ axes, car_m + flat[:, 1]
        for _ in range(3):
            rest, angle = xy - self.trip.xy(along_m), self.trip.heading(along_m)
            cos, sin = np.cos(angle), np.sin(angle)
            along_m = along_m + rest[:, 0] * cos + rest[:, 1] * sin
        return np.column_stack([rest[:, 0] * sin - rest[:, 1] * cos, along_m]).reshape(ground.shape)

    def _enlarged(self, coarse: np.ndarray) -> np.ndarray:
        width, height = self.camera.size
        fine = cv2.resize(coarse, None, fx=_COARSE, fy=_COARSE)
        return fine[_COARSE : _COARSE + height, _COARSE : _COARSE + width]

    def frame(self, time_s: float) -> np.ndarray:
        camera, car_m = self.camera, float(self.trip.distance_m(time_s))
        start_m = self._load_road(car_m)
        rock = np.radians(self.bounce_deg) * np.sin(car_m * 0.9) * np.cos(car_m * 0.13)
        rays = self._rays @ cv2.Rodrigues(np.array([rock, 0, 0]))[0]
        ground = rays[..., :2] * camera.height_m / np.maximum(-rays[..., 2:], camera.height_m / 30)
        range_m = np.linalg.norm(ground, axis=-1)
        texels = (self._on_road(ground * camera.way, car_m) - (-HALF_WIDTH_M, start_m)) / PIXEL_M
        source = self._enlarged(texels.astype(np.float32))
        middle = ground[:, ground.shape[1] // 2]
        spans = np.sqrt(camera.metres_per_pixel(middle).prod(axis=1)) / PIXEL_M
        level = np.clip(np.log2(np.repeat(spans[1:], _COARSE)[: len(source)]) + 0.3, 0, _LEVELS - 1)
        picture = np.empty((*source.shape[:2], 3), np.uint8)
        for number, texture in enumerate(self._levels):
            if len(rows := np.flatnonzero(level.astype(int) == number)):
                band = np.s_[rows[0] : rows[-1] + 1]
                scaled = source[band] / 2**number - 0.5
                picture[band] = cv2.remap(
                    texture, scaled, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
                )
        haze = self._enlarged(np.clip((range_m - _HAZE_M + 8) / 8, 0, 1).astype(np.float32))
        sky = np.tile(np.array(_SKY, np.uint8), (1, picture.shape[1], 1)).repeat(len(picture), 0)
        picture = cv2.blendLinear(sky, picture, haze, 1 - haze)
        bonnet = picture[round(camera.road_ends * len(picture)) :]
        bonnet[:] = (np.linspace(1.3, 0.6, len(bonnet))[:, None, None] * (95, 55, 35)).astype(
            np.uint8
        )
        return picture

    def write(
        self,
        path: Path,
        rate: float = 15,
        stamp_s: float | None = START_S,
        times_s: np.ndarray | None = None,
        options: dict[str, str] = LIKE_A_PHONE,
        spoil: Callable[[np.ndarray, float], np.ndarray] = lambda picture, time_s: picture,
    ) -> Path:
        """`stamp_s` is the date in the file. `spoil` may alter each picture."""
        times_s = np.arange(0, self.trip.duration_s, 1 / rate) if times_s is None else times_s
        tags = {} if stamp_s is None else {"creation_time": iso(stamp_s)}
        writer = VideoWriter(path, self.camera.size, rate, {"g": str(round(rate))} | options, tags)
        with closing(writer):
            for time_s in times_s.tolist():
                writer.write(spoil(self.frame(time_s), time_s), time_s - times_s[0])
        return path
