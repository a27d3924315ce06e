"""Whether an output may take a file's place, and what must go with the old file."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from qgis.core import QgsDataSourceUri, QgsProviderRegistry

from ..core.databases import connect
from ..core.errors import InputError
from ..core.language import tr
from ..core.town.format import is_record

_JOURNALS = ("{name}-wal", "{name}-shm", "{name}-journal")
#: Indexes and descriptions that QGIS and ArcGIS keep beside a file, and would go on trusting.
_COMPANIONS = {
    ".gpkg": _JOURNALS,
    ".sqlite": _JOURNALS,
    ".shp": tuple(f"{{stem}}.{end}" for end in ("qix", "sbn", "sbx", "idm", "ind", "qpj")),
    ".csv": ("{stem}.csvt",),
    ".gml": ("{stem}.gfs",),
    ".tab": ("{stem}.ind",),
    ".tif": ("{name}.aux.xml", "{name}.ovr", "{name}.msk"),
    ".tiff": ("{name}.aux.xml", "{name}.ovr", "{name}.msk"),
}
_OTHERS_WITH_LAYERS = (".sqlite", ".xlsx", ".ods", ".kml", ".gml")


def _unchecked(path: Path) -> InputError:
    return InputError(
        tr(
            "{path} cannot be opened to see what would be lost with it. Close any program that "
            "is using it, or choose a new file.",
            path=path,
        )
    )


def _layer_count(path: Path) -> int:
    if not path.is_file() or not path.stat().st_size:
        return 0
    if path.suffix.lower() != ".gpkg":
        return len(QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(str(path)))
    # Read directly, because QGIS writes to a GeoPackage's header even to list its layers.
    query = "SELECT count(*) FROM gpkg_contents WHERE table_name != 'layer_styles'"
    try:
        with closing(connect(path)) as db:
            return db.execute(query).fetchone()[0]
    except sqlite3.Error as error:
        raise _unchecked(path) from error


def refuse_table_of_record(destination: str) -> None:
    if destination.startswith("ogr:"):
        address = destination.removeprefix("ogr:")
        path = Path(QgsDataSourceUri(address).database() or address)
        if _layer_count(path) and is_record(path):
            raise InputError(
                tr(
                    "{path} is a record, which results must not be saved into. Choose a new file.",
                    path=path,
                )
            )


def _check_unlocked(path: Path) -> None:
    """Windows refuses to rename a file that a program has open."""
    try:
        if path.exists():
            path.rename(path)
    except OSError as error:
        raise InputError(
            tr(
                "{path} is in use. Remove it from QGIS or close it, or choose another name.",
                path=path,
            )
        ) from error


def check(path: Path, taken: set[Path], is_layer: bool = False) -> None:
    """`taken` are the files that the run needs for something else."""
    if path.resolve() in taken or path.is_dir():
        raise InputError(
            tr(
                "{path} is a folder, an input or another output. Give each output its own file.",
                path=path,
            )
        )
    suffix = path.suffix.lower()
    if (suffix == ".gpkg" or (is_layer and suffix in _OTHERS_WITH_LAYERS)) and (
        _layer_count(path) > 1
    ):
        raise InputError(
            tr("{path} holds other layers, which would be lost. Choose a new file.", path=path)
        )
    _check_unlocked(path)


def remove_companions(path: Path) -> None:
    for pattern in _COMPANIONS.get(path.suffix.lower(), ()):
        path.with_name(pattern.format(name=path.name, stem=path.stem)).unlink(missing_ok=True)
