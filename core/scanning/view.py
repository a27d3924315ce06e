"""The picture that detectors see: the near lane, in the same perspective whatever the camera."""

from functools import cached_property

import cv2
import numpy as np

from ..errors import InputError
from ..language import tr
from .camera import Camera

SIZE = (480, 288)
DETAIL = 2
WIDTH_M = 4.0
_DEPTH_M = 5.0
_MOST_TAPER = 1.6
# Past these sizes of a pixel, across and along the road, cracks no longer show.
_COARSEST_M = (0.025, 0.10)
_WIDE_ENOUGH_M = 2.8
_HORIZON_M = 200
_OUTSIDE = (116, 116, 116)


def usable_range_m(camera: Camera) -> tuple[float, float]:
    """The nearest and farthest road that the camera shows well enough."""
    ahead = np.arange(-1, 16, 0.05)
    across = np.linspace(-WIDTH_M / 2, WIDTH_M / 2, 21)
    grid = np.stack(np.meshgrid(across, ahead), axis=-1)
    width_m = camera.sees(grid).mean(axis=1) * WIDTH_M
    sharp = (camera.metres_per_pixel(grid[:, 10]) <= _COARSEST_M).all(axis=1)
    usable = sharp & camera.sees(grid[:, 10])
    if usable.sum() < 16:
        raise InputError(
            tr(
                "At {width} x {height} pixels, this video shows no road near enough to show a "
                "crack. Film at 1080p with the camera tilted down. The camera was taken as "
                "{above:.1f} m high, {pitch:.0f} degrees down and {fov:.0f} degrees wide; if that "
                "is wrong, set it under Advanced.",
                width=camera.size[0],
                height=camera.size[1],
                above=camera.height_m,
                pitch=camera.pitch_deg,
                fov=camera.fov_deg,
            )
        )
    far_m = ahead[usable][-1]
    wide_m = ahead[usable & (width_m >= min(_WIDE_ENOUGH_M, width_m[usable].max()))][0]
    return float(max(ahead[usable][0], min(wide_m, far_m - 3))), float(far_m)


class RoadView:
    """`frame_gap_m` is how far the car moves between frames, which the view must span."""

    def __init__(self, camera: Camera, frame_gap_m: float = 0.0) -> None:
        self.camera = camera
        self.near_m, farthest_m = usable_range_m(camera)
        self.far_m = min(farthest_m, self.near_m + max(_DEPTH_M, 1.3 * frame_gap_m))
        ends = np.array([[0, self.far_m], [0, self.near_m]])
        coarse, fine = camera.metres_per_pixel(ends)[:, 0]
        inset = SIZE[0] / 2 * (1 - 1 / np.clip(coarse / fine, 1, _MOST_TAPER))
        self.outline = np.array([[inset, 0], [SIZE[0] - inset, 0], SIZE, [0, SIZE[1]]], np.float32)
        self.corners = np.column_stack(
            [np.array([-1, 1, 1, -1]) * WIDTH_M / 2, ends[[0, 0, 1, 1], 1]]
        ).astype(np.float32)
        self._to_ground = cv2.getPerspectiveTransform(self.outline, self.corners)
        self._plan_remap()

    def _plan_remap(self) -> None:
        columns, rows = ((np.arange(side * DETAIL) + 0.5) / DETAIL for side in SIZE)
        ground = self.to_ground(np.stack(np.meshgrid(columns, rows), axis=-1))
        small = ground[::DETAIL, ::DETAIL]
        #: Which pixels of the view are filmed road within the analysed width.
        self.analysed = self.camera.sees(small) & (np.abs(small[..., 0]) <= WIDTH_M / 2)
        self.row_ahead_m = small[:, SIZE[0] // 2, 1]
        self.row_pixel_m = np.abs(small[:, 1, 0] - small[:, 0, 0])
        # Remapping skips pixels where it shrinks by much, so large frames are reduced first.
        nearest_px_m = self.camera.metres_per_pixel(np.array([0, self.near_m]))[0]
        shrink = self.row_pixel_m[-1] / DETAIL / nearest_px_m
        halved = shrink > 2.2 and self.camera.size[0] > 2000
        self.frame_width = self.camera.size[0] // (2 if halved else 1)
        source = (self.camera.to_pixels(ground) + 0.5) * self.frame_width / self.camera.size[
            0
        ] - 0.5
        self._maps = cv2.convertMaps(
            np.clip(source, -9, 9999).astype(np.float32), None, cv2.CV_16SC2
        )

    @property
    def step_m(self) -> float:
        """The distance between frames that shows every spot twice."""
        return (self.far_m - self.near_m) / 2

    @cached_property
    def usual_pixel_mm(self) -> float:
        """The size of a frame's pixel across the road, where a spot usually gets its best look."""
        return 1000 * float(
            self.camera.metres_per_pixel(np.array([0, self.near_m + self.step_m / 2]))[0]
        )

    def top(self, above_horizon: float) -> float:
        """The share of a frame's height at which to cut off the sky."""
        horizon = self.camera.to_pixels(np.array([0.0, _HORIZON_M]))[1] / self.camera.size[1]
        return float(np.clip(horizon - above_horizon, 0, 0.5))

    def to_ground(self, points: np.ndarray) -> np.ndarray:
        flat = cv2.perspectiveTransform(
            points.reshape(-1, 1, 2).astype(np.float64), self._to_ground
        )
        return flat.reshape(points.shape)

    def to_view(self, ground: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(ground[:, None], np.linalg.inv(self._to_ground))[:, 0]

    def detailed(self, frame: np.ndarray) -> np.ndarray:
        """The view at DETAIL times its size, from a frame `frame_width` wide."""
        return cv2.remap(frame, *self._maps, cv2.INTER_LINEAR, borderValue=_OUTSIDE)


def reduced(detailed: np.ndarray) -> np.ndarray:
    return cv2.resize(detailed, SIZE, interpolation=cv2.INTER_AREA)
