"""Parts of the picture that show no grain in view after view, while the road beside them does."""

from __future__ import annotations

from collections import deque

import cv2
import numpy as np

from .looking import Look

# Longer than most shadows and patches, which are smooth too, but pass.
_REMEMBERED_VIEWS, _FEWEST_VIEWS = 16, 3
# A tile at its better moments is set against the lane's best few tiles in a row at their worse
# ones, which is its grain without its markings and shadows. These are percentiles.
_WORSE_AND_BETTER, _BEST = (15, 75), 99
_IN_A_ROW = np.ones((1, 5))
# A time stamp is sharp, and must be no measure of the road.
_MOSTLY = 0.8
# Clear real road stays above a half, and a smudge is under a tenth.
_DULL_SHARE = 1 / 6


class Smudges:
    def __init__(self) -> None:
        self._details: deque[np.ndarray] = deque(maxlen=_REMEMBERED_VIEWS)
        self._moving: deque[np.ndarray] = deque(maxlen=_REMEMBERED_VIEWS)

    def add(self, look: Look, moving: np.ndarray) -> None:
        self._details.append(look.edges.detail())
        self._moving.append(moving)

    def on(self, look: Look) -> np.ndarray:
        """The pixels of a view that lie behind one."""
        tiles = look.edges.tiles
        lane = (tiles.holding(look.road) | tiles.ahead) & (np.mean(self._moving, axis=0) > _MOSTLY)
        if len(self._details) < _FEWEST_VIEWS:
            return np.zeros_like(look.road)
        worse, detail = np.percentile(self._details, _WORSE_AND_BETTER, axis=0)
        grain = cv2.erode((worse * lane).reshape(tiles.shape[::-1]), _IN_A_ROW, borderValue=0)
        usual = np.percentile(grain[grain > 0], _BEST) if grain.any() else 0
        dull = (detail < _DULL_SHARE * usual).reshape(tiles.shape[::-1]).astype(np.uint8)
        # A lone tile is no smudge, and a real one fades out over the tiles beside it.
        smudged = cv2.dilate(cv2.erode(dull, np.ones((1, 3))), np.ones((1, 5)))
        return tiles.on_view(smudged.ravel() > 0)
