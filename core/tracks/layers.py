"""Point layers in any CRS, and rarer workbooks, by way of the GDAL that comes with QGIS."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..language import tr
from .fixes import Fixes, from_parts, not_a_track
from .logger_table import read_cells, read_records

LAYER_SUFFIXES = (".gpkg", ".shp", ".sqlite", ".fgb", ".gml", ".tab", ".mif", ".geojsonl")
WORKBOOK_SUFFIXES = (".xls", ".ods")
_WORKBOOK_DRIVERS = ["XLS", "ODS"]
# No others, since some drivers open further files or addresses.
_LAYER_DRIVERS = [
    *("GPKG", "ESRI Shapefile", "SQLite", "FlatGeobuf", "GML", "MapInfo File"),
    *("GeoJSON", "GeoJSONSeq"),
]
_OPTIONS = ["HEADERS=DISABLE", "FIELD_TYPES=STRING", "WRITE_GFS=NO", "DOWNLOAD_SCHEMA=NO"]


def _texts(feature: Any) -> list[str]:
    return [feature.GetFieldAsString(index) for index in range(feature.GetFieldCount())]


def _in_degrees(places: list[tuple[float, float]], crs: Any) -> np.ndarray:
    from osgeo import osr

    if crs is None or not places or not (crs.IsGeographic() or crs.IsProjected()):
        return np.array(places)
    degrees = osr.SpatialReference()
    degrees.SetWellKnownGeogCS("WGS84")
    degrees.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return np.array(osr.CoordinateTransformation(crs, degrees).TransformPoints(places))[:, :2]


def _read_sheet(sheet: Any) -> Fixes:
    names, rows = [field.GetName() for field in sheet.schema], list(map(_texts, sheet))
    # An old GDAL takes the first row for field names, whatever it is asked.
    return read_cells(rows if names[:1] == ["Field1"] else [names, *rows])


def _read_layer(layer: Any) -> Fixes:
    from osgeo import ogr

    names = [field.GetName() for field in layer.schema]
    shape = ogr.GT_Flatten(layer.GetGeomType())
    # Our own cracks are timed points, too, and often lie beside the videos.
    if shape not in (ogr.wkbPoint, ogr.wkbMultiPoint, ogr.wkbUnknown) or "snapshot" in names:
        raise not_a_track()
    places, records = [], []
    for feature in layer:
        geometry = feature.GetGeometryRef()
        if geometry and not geometry.IsEmpty() and geometry.GetDimension() == 0:
            point = geometry.GetGeometryRef(0) if geometry.GetGeometryCount() else geometry
            places.append((point.GetX(), point.GetY()))
            records.append(dict(zip(names, _texts(feature))))
    return read_records(_in_degrees(places, layer.GetSpatialRef()), records)


def read_layers(path: Path) -> Fixes:
    try:
        from osgeo import gdal
    except ImportError as error:
        raise InputError(
            tr("This format is read only in QGIS, or with GDAL. Save the track as GPX or CSV.")
        ) from error
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    try:
        dataset = None
        with suppress(RuntimeError):  # whether GDAL raises is a setting of the whole program
            drivers = _LAYER_DRIVERS + _WORKBOOK_DRIVERS
            dataset = gdal.OpenEx(str(path.absolute()), gdal.OF_VECTOR, drivers, _OPTIONS)
        if dataset is None:
            raise ValueError(path)
        read = _read_sheet if dataset.GetDriver().ShortName in _WORKBOOK_DRIVERS else _read_layer
        layers = [dataset.GetLayer(index) for index in range(dataset.GetLayerCount())]
        return from_parts((one.GetName(), partial(read, one)) for one in layers)
    except RuntimeError as error:
        raise ValueError(path) from error
    finally:
        gdal.PopErrorHandler()
