"""The road from above as outputs: the mosaic, and the defects' lines and areas."""

from __future__ import annotations

import glob
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from osgeo import gdal
from qgis.core import Qgis, QgsRasterLayer

from ..core.databases import connect
from ..core.errors import InputError
from ..core.files import scratch_folder
from ..core.language import tr
from ..core.progress import Progress
from ..core.records import Crack, CrackShape
from . import styles
from .outputs import Outputs
from .writing import table_of, write

_GEOTIFF = (".tif", ".tiff")
# A GeoTIFF lists every block of its extent, the blank ones too, so a wide one gets larger blocks.
_BLOCKS_PX, _MOST_BLANK_FOR_EACH_TILE = (256, 512, 1024, 2048, 4096), 40
_OPTIONS = (
    "TILED=YES",
    "SPARSE_OK=YES",
    "COMPRESS=WEBP",
    "WEBP_LEVEL=75",
    "BIGTIFF=YES",
    "ALPHA=YES",
)


def check_mosaic(outputs: Outputs) -> bool:
    """Whether one is wanted. A name that cannot be written is refused before any video is read."""
    if "MOSAIC" in outputs.files and outputs.files["MOSAIC"].suffix.lower() not in (
        ".gpkg",
        *_GEOTIFF,
    ):
        raise InputError(
            tr("The mosaic is a GeoPackage or a GeoTIFF. End its name in .gpkg or .tif.")
        )
    return "MOSAIC" in outputs.files


def _tiles(source: Path, raster: Any) -> tuple[list[tuple[int, int]], int]:
    """The first pixel of each tile that is there, and the tiles' size."""
    from ..core.mosaic.tile_file import FINEST, REACH_M, TILE_M, TILE_PX

    west, _, _, north, _, _ = raster.GetGeoTransform()
    left, top = round((REACH_M + west) / TILE_M), round((REACH_M - north) / TILE_M)
    with closing(connect(source, "ro")) as db:
        rows = db.execute("SELECT tile_column, tile_row FROM mosaic WHERE zoom_level = ?", [FINEST])
        return [((x - left) * TILE_PX, (y - top) * TILE_PX) for x, y in rows], TILE_PX


def _check_gdal() -> None:
    """Its exceptions are a setting of the whole process, which is QGIS's to choose."""
    if gdal.GetLastErrorType() >= gdal.CE_Failure:
        raise RuntimeError(gdal.GetLastErrorMsg())


def _to_geotiff(source: Path, target: Path, progress: Progress) -> None:
    """Block by block: GDAL's own copy would visit every blank one of a town's millions."""
    raster = gdal.Open(str(source))
    width, height = raster.RasterXSize, raster.RasterYSize
    corners, tile_px = _tiles(source, raster)
    fitting = (
        px
        for px in _BLOCKS_PX
        if width * height / px**2 <= _MOST_BLANK_FOR_EACH_TILE * len(corners)
    )
    block_px = next(fitting, _BLOCKS_PX[-1]) if corners else tile_px
    options = [*_OPTIONS, f"BLOCKXSIZE={block_px}", f"BLOCKYSIZE={block_px}"]
    tiff = gdal.GetDriverByName("GTiff").Create(
        str(target), width, height, 4, gdal.GDT_Byte, options
    )
    _check_gdal()
    tiff.SetGeoTransform(raster.GetGeoTransform())
    tiff.SetProjection(raster.GetProjection())
    scales = [2**level for level in range(1, (min(width, height) // 8).bit_length())]
    tiff.BuildOverviews("NONE", scales)
    levels = [
        tiff,
        *(tiff.GetRasterBand(1).GetOverview(n).GetDataset() for n in range(len(scales))),
    ]
    for number, (level, scale) in enumerate(zip(levels, (1, *scales))):
        progress.reach(1 - 0.5**number)
        size_px = level.GetRasterBand(1).GetBlockSize()[0]
        span = size_px * scale
        touched = {
            (x // span, y // span)
            for left, top in corners
            for x in (left, left + tile_px - 1)
            for y in (top, top + tile_px - 1)
        }
        for x, y in sorted(touched):
            progress.check()
            window = x * span, y * span, min(span, width - x * span), min(span, height - y * span)
            size = [-(-side // scale) for side in window[2:]]
            level.WriteRaster(x * size_px, y * size_px, *size, raster.ReadRaster(*window, *size))
            level.FlushCache()
            _check_gdal()
        raster.FlushCache()


@contextmanager
def mosaic_file(outputs: Outputs) -> Iterator[Path | None]:
    """Where to write a GeoPackage mosaic, which then becomes the output. None if none is wanted."""
    if not check_mosaic(outputs):
        yield None
        return
    staged = outputs.staged("MOSAIC")
    with scratch_folder(staged.parent) as scratch:
        is_tiff = staged.suffix.lower() in _GEOTIFF
        written = scratch / "mosaic.gpkg" if is_tiff else staged
        try:
            yield written
            if is_tiff:
                gdal.ErrorReset()
                _to_geotiff(written, staged, outputs.inputs.progress.part(0.95, 0.95))
                _check_gdal()
        except (sqlite3.Error, RuntimeError) as error:
            raise OSError(0, str(error), str(outputs.files["MOSAIC"])) from error
    style_mosaic(staged)


def style_mosaic(path: Path) -> None:
    layer = QgsRasterLayer(str(path), path.stem, "gdal")
    styles.mosaic(layer)
    layer.saveNamedStyle(str(path.with_suffix(".qml")))
    del layer  # which writes the statistics that QGIS took, for no use
    for statistics in path.parent.glob(f"{glob.escape(path.name)}*.aux.xml"):
        statistics.unlink()


def write_shapes(outputs: Outputs, cracks: Sequence[Crack]) -> None:
    from ..core.mosaic.shapes import AREAS, LINES, drawn

    for name, layer, shape, style in (
        ("CRACK_LINES", LINES, Qgis.WkbType.MultiLineString, styles.crack_lines),
        ("CRACK_AREAS", AREAS, Qgis.WkbType.MultiPolygon, styles.crack_areas),
    ):
        if outputs.wanted(name):
            table = table_of(CrackShape, drawn(cracks, layer))
            table.shape = shape
            write(outputs, name, table, style)
