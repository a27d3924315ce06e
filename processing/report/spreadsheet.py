"""Tables as the sheets of one workbook. Text is stored as text, so it is never run as a formula."""

import zipfile
from pathlib import Path

from osgeo import ogr

from ...core.errors import InputError
from ...core.language import tr
from ...core.publishing.summary import Table


def write_spreadsheet(tables: dict[str, Table], path: Path) -> None:
    book = ogr.GetDriverByName("XLSX").CreateDataSource(str(path))
    for name, (headings, *rows) in tables.items():
        if not rows:
            continue
        sheet = book.CreateLayer(name, geom_type=ogr.wkbNone)
        for index, heading in enumerate(headings):
            is_text = any(isinstance(row[index], str) for row in rows)
            sheet.CreateField(ogr.FieldDefn(heading, ogr.OFTString if is_text else ogr.OFTReal))
        for row in rows:
            feature = ogr.Feature(sheet.GetLayerDefn())
            for index, value in enumerate(row):
                if value is not None:
                    feature.SetField(index, value)
            sheet.CreateFeature(feature)
    book = None  # GDAL writes the file as it lets go of it
    if not zipfile.is_zipfile(path):
        raise InputError(
            tr("{path} could not be written. Check that the disk has room.", path=path.name)
        )
