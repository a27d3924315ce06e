"""Strips laid on the map. Only the tiles of strips that came or went are painted again."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import shapely

from ..curve import Curve
from ..defects.observations import digest
from ..errors import InputError
from ..files import scratch_folder
from ..geopackage import GeoPackage
from ..language import tr
from ..progress import QUIET, Progress
from ..records import Geometry, Stretch, Strip
from ..times import seconds_or_nan
from ..video.threads import single_threaded_libraries
from .meshes import enlarged, mesh
from .strips import PIXEL_M, WIDTH_PX, StripPicture, from_webp, to_webp
from .tile_file import (
    COARSEST,
    FINEST,
    PAINTED,
    REACH_M,
    TILE_PX,
    Tile,
    TileFile,
    on_plane,
    tiles_at,
)

# Each transaction takes this many strips, so that a stopped run keeps its work.
_STRIPS_AT_ONCE = 20
_OPEN_STRIPS = 12
_MESH_PX = 16
_MOST_STRETCH = 3
_OUTLINE_STEP_M = 0.1
_MOST_THREADS = 6


def _key(strip: Strip) -> str:
    return digest(Path(strip.picture).name, strip.line.wkb_hex)


def _halved(quarters: list[bytes | None]) -> bytes | None:
    """Four tiles as one. Whatever shows in part stays whole, lest a street fade from overviews."""
    if not any(quarters):
        return None
    blank = np.zeros((TILE_PX, TILE_PX, 4), np.uint8)
    parts = [blank if (part := from_webp(data or b"")) is None else part for data in quarters]
    whole = cv2.cvtColor(
        np.vstack([np.hstack(parts[:2]), np.hstack(parts[2:])]), cv2.COLOR_RGBA2mRGBA
    )
    half = cv2.cvtColor(
        cv2.resize(whole, (TILE_PX, TILE_PX), interpolation=cv2.INTER_AREA), cv2.COLOR_mRGBA2RGBA
    )
    half[..., 3] = 255 * (half[..., 3] > 0)
    return to_webp(half)


def _torn(mapped: np.ndarray) -> np.ndarray:
    """Where a mesh leaps, as it does inside the fold of a strip that doubles back."""
    leaps = np.abs(np.gradient(mapped, axis=(0, 1))).max(axis=(0, 3))
    return leaps > _MOST_STRETCH * _MESH_PX


class _Mosaic:
    def __init__(
        self, file: TileFile, strips: Sequence[Strip], folder: Path, pool: ThreadPoolExecutor
    ) -> None:
        self._file, self._folder, self._pool = file, folder, pool
        # The latest lies uppermost.
        in_order = sorted(strips, key=lambda strip: np.nan_to_num(seconds_or_nan(strip.time)))
        self._strips = {_key(strip): strip for strip in in_order}
        self._rank = {key: rank for rank, key in enumerate(self._strips)}
        self._opened = lru_cache(_OPEN_STRIPS)(self._open)
        #: The strips whose pictures are missing or damaged.
        self.lost: set[str] = set()

    def _open(self, key: str) -> StripPicture | None:
        strip = StripPicture(self._strips[key], self._folder)
        with suppress(InputError):
            return strip if strip.picture.size else None
        self.lost.add(key)
        return None

    def changes(self) -> list[str]:
        """The strips to take off, and then those to put on."""
        painted = {key for (key,) in self._file.db.run(f"SELECT DISTINCT strip FROM {PAINTED}")}  # nosec B608
        return sorted(painted - self._strips.keys()) + [
            key for key in self._strips if key not in painted
        ]

    def _tiles_under(self, strip: Strip) -> set[Tile]:
        xy = self._file.plane.to_metres(shapely.get_coordinates(strip.line))
        if np.abs(xy).max() > 0.99 * REACH_M:
            raise InputError(
                tr(
                    "The drives are over {km:.0f} km apart, too far for one mosaic.",
                    km=REACH_M / 1000,
                )
            )
        half_m = WIDTH_PX * PIXEL_M / 2
        across, along = (
            np.arange(a, b + _OUTLINE_STEP_M / 2, _OUTLINE_STEP_M)
            for a, b in ((-half_m, half_m), (0, strip.length_m))
        )
        curve = Curve(np.linspace(0, strip.length_m, len(xy)), xy)
        return tiles_at(
            curve.xy(np.stack(np.meshgrid(across[::10], along), axis=-1).reshape(-1, 2))
        )

    def _painted(self, tile: Tile, keys: list[str]) -> bytes | None:
        grid = mesh((TILE_PX, TILE_PX), _MESH_PX)
        lonlat = self._file.plane.to_lonlat(on_plane(tile, grid.reshape(-1, 2)))
        picture = np.zeros((TILE_PX, TILE_PX, 4), np.uint8)
        for strip in map(self._opened, keys):
            if strip is None:
                continue
            mapped = strip.to_pixels(lonlat).reshape(grid.shape)
            source = enlarged(mapped, _MESH_PX)
            part = cv2.remap(
                strip.picture, source - 0.5, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
            # A pixel over at each end, so that no hairline opens between two strips.
            inside = cv2.inRange(source, (0, -1), (strip.picture.shape[1], len(strip.picture) + 1))
            if (torn := _torn(mapped)).any():
                inside[enlarged(torn, _MESH_PX) > 0] = 0
            cv2.copyTo(part, inside & cv2.inRange(cv2.extractChannel(part, 3), 255, 255), picture)
        return to_webp(picture) if picture.any() else None

    def _keys_on(self, tile: Tile) -> list[str]:
        rows = self._file.db.run(f"SELECT strip FROM {PAINTED} WHERE x = ? AND y = ?", *tile)  # nosec B608
        return sorted((key for (key,) in rows if key in self._rank), key=self._rank.__getitem__)

    def _repaint(self, tiles: list[Tile]) -> None:
        file = self._file
        file.write(
            FINEST,
            zip(tiles, self._pool.map(self._painted, tiles, list(map(self._keys_on, tiles)))),
        )
        for zoom in range(FINEST - 1, COARSEST - 1, -1):
            tiles = list({(x // 2, y // 2) for x, y in tiles})
            quarters = [
                [
                    file.read(zoom + 1, (2 * x + right, 2 * y + down))
                    for down in (0, 1)
                    for right in (0, 1)
                ]
                for x, y in tiles
            ]
            file.write(zoom, zip(tiles, self._pool.map(_halved, quarters)))

    def change(self, keys: Iterable[str]) -> None:
        db, tiles = self._file.db, {}
        db.run("BEGIN IMMEDIATE")
        for key in keys:
            if key in self._strips:
                own = sorted(self._tiles_under(self._strips[key]))
                db.insert(PAINTED, ({"strip": key, "x": x, "y": y} for x, y in own))
            else:
                own = [(row["x"], row["y"]) for row in db.select(PAINTED, "strip", [key])]
                db.delete(PAINTED, "strip", [key])
            tiles.update(dict.fromkeys(own))
        self._repaint(list(tiles))
        db.delete(PAINTED, "strip", self.lost)  # so that they are painted if they come back
        self._file.note_extent()
        db.run("COMMIT")


def update_mosaic(
    path: Path,
    strips: Sequence[Strip],
    folder: Path = Path(),
    progress: Progress = QUIET,
    near: Geometry = None,
) -> None:
    """Makes a GeoPackage show just these strips, whose pictures are relative to `folder`.

    With no strips, a new file lies by the line `near`.
    """
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    with (
        closing(GeoPackage(path, "rwc")) as db,
        ThreadPoolExecutor(threads) as pool,
        single_threaded_libraries(),
    ):
        mosaic = _Mosaic(TileFile(db, *(near or strips[0].line).coords[0]), strips, folder, pool)
        changes = mosaic.changes()
        for first in range(0, len(changes), _STRIPS_AT_ONCE):
            progress.reach(first / len(changes))
            mosaic.change(changes[first : first + _STRIPS_AT_ONCE])
    if mosaic.lost:
        progress.warn(
            tr(
                "{count} strips are left out of the mosaic, as their pictures are missing or "
                "damaged. Put the pictures folder back under its own name, or add those drives "
                "again with RESURVEY.",
                count=len(mosaic.lost),
            )
        )
    elif not strips:
        progress.warn(tr("The mosaic is blank: no road was seen well, or none was kept."))


def write_mosaic(
    path: Path,
    strips: Sequence[Strip],
    coverage: Sequence[Stretch],
    folder: Path = Path(),
    progress: Progress = QUIET,
) -> None:
    """In place of an earlier mosaic, and blank if no road was seen."""
    with scratch_folder(path.parent) as scratch:
        update_mosaic(scratch / path.name, strips, folder, progress, coverage[0].line)
        os.replace(scratch / path.name, path)
