"""A camera above flat road: between pixels, rays and metres on the ground."""

import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ..video.recording import Recording


def usual_lens(fov_deg: float) -> float:
    """Phones keep lines straight up to about 100 degrees; wider action cameras bend them."""
    return float(np.interp(fov_deg, [100, 120], [1.0, 0.4]))


@dataclass(frozen=True)
class Camera:
    """Rays and ground points are in the camera's own sense: x right, y away from it, z up.

    A ray at angle a from the axis lands at radius tan(lens * a) / lens, so `lens` is 1 where lines
    stay straight and nears 0 for a fisheye. `road_ends` is the share of the picture's height
    above the bonnet. Points are arrays of shape (..., 2), rays (..., 3). Pixels are those of the
    upright picture, which a recording gives once it is `righted`.
    """

    size: tuple[int, int]
    height_m: float = 1.4
    pitch_deg: float = 10.0
    fov_deg: float = 75.0
    rear: bool = False
    yaw_deg: float = 0.0
    roll_deg: float = 0.0
    lens: float = 1.0
    road_ends: float = 1.0
    upside_down: bool = False
    mirrored: bool = False
    #: What the files say of the camera that made them, by which a record knows it again.
    device: str = ""

    @property
    def flipped(self) -> bool:
        return self.upside_down or self.mirrored

    def righted(self, recording: Recording) -> Recording:
        """The recording, with its pictures turned to show the road as it is."""
        clips = (
            replace(clip, upside_down=self.upside_down, mirrored=self.mirrored)
            for clip in recording.clips
        )
        return replace(recording, clips=tuple(clips))

    @cached_property
    def focal_px(self) -> float:
        return (
            self.size[0] / 2 * self.lens / float(np.tan(self.lens * np.radians(self.fov_deg) / 2))
        )

    @cached_property
    def _axes(self) -> np.ndarray:
        """Rows: the picture's right, its down, and the optical axis."""
        turn, tilt, roll = (
            cv2.Rodrigues(np.radians(vector))[0]
            for vector in ([0, 0, -self.yaw_deg], [-self.pitch_deg, 0, 0], [0, self.roll_deg, 0])
        )
        return np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]) @ (turn @ tilt @ roll).T

    @property
    def way(self) -> int:
        """What turns the camera's right and away into the car's right and ahead."""
        return -1 if self.rear else 1

    def rays(self, pixels: np.ndarray) -> np.ndarray:
        flat = (pixels - (np.array(self.size) - 1) / 2) / self.focal_px
        radius = np.maximum(np.linalg.norm(flat, axis=-1, keepdims=True), 1e-9)
        angle = np.arctan(self.lens * radius) / self.lens
        return np.concatenate([flat / radius * np.sin(angle), np.cos(angle)], axis=-1) @ self._axes

    def project(self, rays: np.ndarray) -> np.ndarray:
        seen = rays @ self._axes.T
        aside = np.maximum(np.linalg.norm(seen[..., :2], axis=-1, keepdims=True), 1e-9)
        angle = np.minimum(self.lens * np.arctan2(aside, seen[..., 2:]), 1.55)
        flat = seen[..., :2] / aside * np.tan(angle) / self.lens
        return flat * self.focal_px + (np.array(self.size) - 1) / 2

    def to_ground(self, pixels: np.ndarray) -> np.ndarray:
        """Pixels at or above the horizon land very far away."""
        rays = self.rays(pixels)
        return rays[..., :2] * self.height_m / np.maximum(-rays[..., 2:], 1e-3)

    def to_pixels(self, ground: np.ndarray) -> np.ndarray:
        below = np.full((*ground.shape[:-1], 1), -self.height_m)
        return self.project(np.concatenate([ground, below], axis=-1))

    def sees(self, ground: np.ndarray) -> np.ndarray:
        pixels = self.to_pixels(ground)
        corner = (self.size[0] - 1, self.size[1] * self.road_ends - 1)
        return np.asarray(((pixels >= 0) & (pixels <= corner)).all(axis=-1))

    def metres_per_pixel(self, ground: np.ndarray) -> np.ndarray:
        """The size of a pixel across and along the road."""
        here = self.to_pixels(ground)
        moved = [self.to_pixels(ground + step) - here for step in np.eye(2) * 0.01]
        return 0.01 / np.maximum(np.linalg.norm(np.stack(moved, axis=-2), axis=-1), 1e-9)

    def box_text(self, ground: np.ndarray) -> str:
        """The frame's pixels that enclose some ground points, as "xmin,ymin,xmax,ymax"."""
        pixels = np.clip(self.to_pixels(ground), 0, self.size)
        return ",".join(f"{side:.0f}" for side in (*pixels.min(axis=0), *pixels.max(axis=0)))

    def to_json(self) -> str:
        fields = {k: round(v, 3) if isinstance(v, float) else v for k, v in asdict(self).items()}
        return json.dumps(fields, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Camera":
        fields = json.loads(text)
        return cls(**fields | {"size": tuple(fields["size"])})
