"""A sparse raster with overviews, as the tiles of a GeoPackage. Rows count southward."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..geodesy import LocalPlane
from ..geopackage import GeoPackage, Table
from .strips import PIXEL_M

TILE_PX = 256
TILE_M = TILE_PX * PIXEL_M
#: The full picture's zoom level, and the last overview's, whose pixels are 10 m.
FINEST, COARSEST = 19, 9
#: The raster reaches this far each way from its middle.
REACH_M = TILE_M * 2 ** (FINEST - 1)
# Any number that is no EPSG code.
_CRS_ID = 100_000
# GDAL takes any other name for a vector layer, and then gives QGIS no CRS for the raster.
MIDDLE, PAINTED = "gpkgext_pavetrace_middle", "gpkgext_pavetrace_painted"
_TABLES = (
    Table(MIDDLE, {"lon": "float", "lat": "float"}, listed=False),
    # Which strips lie on each tile.
    Table(
        PAINTED, {"strip": "str", "x": "int", "y": "int"}, listed=False, indexes=["strip", "x, y"]
    ),
)
_RASTER_TABLES = (
    """CREATE TABLE gpkg_tile_matrix_set (
        table_name TEXT NOT NULL PRIMARY KEY REFERENCES gpkg_contents(table_name),
        srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id), min_x DOUBLE NOT NULL,
        min_y DOUBLE NOT NULL, max_x DOUBLE NOT NULL, max_y DOUBLE NOT NULL)""",
    """CREATE TABLE gpkg_tile_matrix (
        table_name TEXT NOT NULL REFERENCES gpkg_contents(table_name),
        zoom_level INTEGER NOT NULL, matrix_width INTEGER NOT NULL, matrix_height INTEGER NOT NULL,
        tile_width INTEGER NOT NULL, tile_height INTEGER NOT NULL, pixel_x_size DOUBLE NOT NULL,
        pixel_y_size DOUBLE NOT NULL, PRIMARY KEY (table_name, zoom_level))""",
    """CREATE TABLE mosaic (id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
        zoom_level INTEGER NOT NULL, tile_column INTEGER NOT NULL, tile_row INTEGER NOT NULL,
        tile_data BLOB NOT NULL, UNIQUE (zoom_level, tile_column, tile_row))""",
    """INSERT INTO gpkg_extensions VALUES ('mosaic', 'tile_data', 'gpkg_webp',
        'http://www.geopackage.org/spec120/#extension_tiles_webp', 'read-write')""",
)
_ONE_TILE = "zoom_level = ? AND tile_column = ? AND tile_row = ?"

#: A column and a row.
Tile = tuple[int, int]


def tiles_at(xy: np.ndarray) -> set[Tile]:
    return set(
        map(tuple, np.unique((xy * (1, -1) + REACH_M) // TILE_M, axis=0).astype(int).tolist())
    )


def on_plane(tile: Tile, pixels: np.ndarray) -> np.ndarray:
    return (np.multiply(tile, TILE_M) + pixels * PIXEL_M - REACH_M) * (1, -1)


class TileFile:
    def __init__(self, db: GeoPackage, lon: float, lat: float) -> None:
        """A file that is new gets its middle near the place given."""
        self.db = db
        new = not db.column_names(MIDDLE)
        middle = (
            [round(lon, 2), round(lat, 2)]
            if new
            else list(db.run(f"SELECT lon, lat FROM {MIDDLE}").fetchone())  # nosec B608
        )
        self.plane = LocalPlane(np.array([middle]))
        if new:
            db.run("BEGIN IMMEDIATE")
            self._create()
            db.insert(MIDDLE, [dict(zip(("lon", "lat"), middle))])
            self.note_extent()
            db.run("COMMIT")

    def _create(self) -> None:
        db = self.db
        db.create(_TABLES)
        for statement in _RASTER_TABLES:
            db.run(statement)
        db.run(
            "INSERT INTO gpkg_spatial_ref_sys VALUES ('Local metres', ?, 'NONE', ?, ?, NULL)",
            _CRS_ID,
            _CRS_ID,
            self.plane.wkt,
        )
        db.run(
            "INSERT INTO gpkg_contents (table_name, data_type, identifier, srs_id) "
            "VALUES ('mosaic', 'tiles', 'mosaic', ?)",
            _CRS_ID,
        )
        db.run(
            "INSERT INTO gpkg_tile_matrix_set VALUES ('mosaic', ?, ?, ?, ?, ?)",
            _CRS_ID,
            -REACH_M,
            -REACH_M,
            REACH_M,
            REACH_M,
        )
        for zoom in range(COARSEST, FINEST + 1):
            tiles, pixel_m = 2**zoom, PIXEL_M * 2 ** (FINEST - zoom)
            db.run(
                "INSERT INTO gpkg_tile_matrix VALUES ('mosaic', ?, ?, ?, ?, ?, ?, ?)",
                zoom,
                tiles,
                tiles,
                TILE_PX,
                TILE_PX,
                pixel_m,
                pixel_m,
            )

    def read(self, zoom: int, tile: Tile) -> bytes | None:
        return self.db.value(
            f"SELECT tile_data FROM mosaic WHERE {_ONE_TILE}",  # nosec B608
            zoom,
            *tile,
        )

    def write(self, zoom: int, tiles: Iterable[tuple[Tile, bytes | None]]) -> None:
        for tile, data in tiles:
            self.db.run(
                f"DELETE FROM mosaic WHERE {_ONE_TILE}",  # nosec B608
                zoom,
                *tile,
            )
            if data:
                self.db.run("INSERT INTO mosaic VALUES (NULL, ?, ?, ?, ?)", zoom, *tile, data)

    def note_extent(self) -> None:
        query = f"SELECT min(x), max(y) + 1, max(x) + 1, min(y) FROM {PAINTED}"  # nosec B608
        middle = 2 ** (FINEST - 1)
        blank = (middle, middle + 1, middle + 1, middle)
        sides = [side or instead for side, instead in zip(self.db.run(query).fetchone(), blank)]
        corners = (
            *on_plane((sides[0], sides[1]), np.zeros(2)),
            *on_plane((sides[2], sides[3]), np.zeros(2)),
        )
        self.db.run("UPDATE gpkg_contents SET min_x = ?, min_y = ?, max_x = ?, max_y = ?", *corners)
