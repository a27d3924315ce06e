"""The tiles in which a frame's sharpness is judged, and where they lie on the road."""

from __future__ import annotations

import cv2
import numpy as np

from .view import SIZE, WIDTH_M, RoadView

TILE_PX = 24
# A frame is judged at about this size of pixel on the road, or as near as this width allows.
_JUDGED_PIXEL_MM, _WIDEST_PX = 5, 960
_ABOVE_HORIZON = 0.15
# Takes in the lane's lines.
_BESIDE_M = 0.3
# Surely road, whatever lies beside the lane.
_LANE_M = 2.4


class Tiles:
    """From just above the horizon down to the bonnet. Masks have a value for each tile."""

    def __init__(self, view: RoadView) -> None:
        camera, self._view = view.camera, view
        self._rows = view.top(_ABOVE_HORIZON), camera.road_ends
        filmed = np.multiply(camera.size, (1, self._rows[1] - self._rows[0]))
        scale = min(1, view.usual_pixel_mm / _JUDGED_PIXEL_MM, _WIDEST_PX / camera.size[0])
        self._size = np.maximum(np.round(filmed * scale).astype(int), TILE_PX)
        #: Columns and rows.
        self.shape = self._size // TILE_PX
        self._span_px = TILE_PX * filmed / self._size
        self._corner = np.array(
            [0, camera.size[1] * self._rows[1] - self.shape[1] * self._span_px[1]]
        )
        #: The size of a pixel across the road: as filmed, and as judged.
        self.filmed_mm, self.pixel_mm = view.usual_pixel_mm, view.usual_pixel_mm / scale
        middles = np.stack(np.meshgrid(*map(np.arange, self.shape)), axis=-1).reshape(-1, 2) + 0.5
        right_m, away_m = camera.to_ground(self._corner + middles * self._span_px).T
        self.every = np.ones(len(middles), bool)
        self.near = away_m < 2 * view.far_m
        self.in_view = (away_m < view.far_m) & (np.abs(right_m) < WIDTH_M / 2 + _BESIDE_M)
        self.ahead = (away_m < 2 * view.far_m) & (np.abs(right_m) < _LANE_M / 2)
        self._of_view = self._tile_at(
            view.to_ground(np.stack(np.meshgrid(*map(np.arange, SIZE)), axis=-1))
        )

    def _tile_at(self, ground: np.ndarray) -> np.ndarray:
        places = (self._view.camera.to_pixels(ground) - self._corner) / self._span_px
        return np.clip(places, 0, self.shape - 1).astype(int) @ (1, self.shape[0])

    def grey(self, frame: np.ndarray) -> np.ndarray:
        """The part of a frame, of any size, that the tiles cover."""
        top, bottom = (round(len(frame) * share) for share in self._rows)
        green = cv2.extractChannel(frame[top:bottom], 1)
        green = cv2.resize(green, self._size.tolist(), interpolation=cv2.INTER_AREA)
        width, height = self.shape * TILE_PX
        return green[-height:, :width].astype(np.float32)

    def on_view(self, mask: np.ndarray) -> np.ndarray:
        return mask[self._of_view]

    def holding(self, view_mask: np.ndarray) -> np.ndarray:
        """The tiles that some of a mask of the view falls on."""
        return (
            np.bincount(self._of_view[::4, ::4][view_mask[::4, ::4]], minlength=len(self.every)) > 0
        )
