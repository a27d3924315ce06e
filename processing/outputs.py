"""Outputs are written beside their destinations and moved into place only once all are whole."""

from __future__ import annotations

import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsDataSourceUri,
    QgsProcessing,
    QgsProcessingOutputLayerDefinition,
)

from ..core.errors import InputError
from ..core.language import tr
from ..core.town.format import is_record
from .inputs import Inputs
from .open_layers import refuse_if_edited

_DATABASE_OR_MEMORY = re.compile(r"\w{2,}:")
_KINDS = {"sink": "OutputLayer", "fileDestination": "FileOutput", "folderDestination": "FileOutput"}


def _chosen(inputs: Inputs, name: str) -> str:
    value: Any = inputs.parameters.get(name)
    if isinstance(value, QgsProcessingOutputLayerDefinition):
        value = value.sink
    if hasattr(value, "valueAsString"):
        value = value.valueAsString(inputs.context.expressionContext())[0]
    return str(value) if value else ""


class Outputs:
    """`files` holds the final path of each output that is a file or a folder."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.results: dict[str, Any] = {}
        self.files: dict[str, Path] = {}
        self._staging: dict[str, Path] = {}
        self._at_commit: list[Callable[[], None]] = []

    def __enter__(self) -> Outputs:
        inputs = self.inputs
        try:
            taken = inputs.files()
            for parameter in inputs.algorithm.destinationParameterDefinitions():
                name, kind = parameter.name(), parameter.type()
                _refuse_table_of_record(_chosen(inputs, name))
                if name == "RECORD":  # it has a transaction of its own
                    continue
                if self.wanted(name) and (kind != "sink" or self._is_file(name)):
                    resolve = getattr(inputs.algorithm, f"parameterAs{_KINDS[kind]}")
                    given = resolve(inputs.parameters, name, inputs.context)
                    path = Path(given).absolute()
                    if kind != "folderDestination":
                        _check_replaceable(path, taken)
                        taken.add(path.resolve())
                    self.add(name, path, kind == "folderDestination")
                    self.results[name] = given  # as QGIS has noted it, for opening afterwards
            refuse_if_edited(self.files.values(), inputs.context.project())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for folder in self._staging.values():
            shutil.rmtree(folder, ignore_errors=True)

    def wanted(self, name: str) -> bool:
        return bool(_chosen(self.inputs, name))

    def is_temporary(self, name: str) -> bool:
        return _chosen(self.inputs, name) in ("", QgsProcessing.TEMPORARY_OUTPUT)

    def _is_file(self, name: str) -> bool:
        return not self.is_temporary(name) and not _DATABASE_OR_MEMORY.match(
            _chosen(self.inputs, name)
        )

    def add(self, name: str, path: Path, is_folder: bool) -> None:
        """Making the staging folder now shows at once whether the place can be written to."""
        if name in self._staging:
            shutil.rmtree(self._staging[name])
        home = path if is_folder else path.parent
        try:
            home.mkdir(parents=True, exist_ok=True)
            self._staging[name] = Path(tempfile.mkdtemp(prefix=".pavetrace-unfinished-", dir=home))
        except OSError as error:
            raise InputError(
                tr(
                    "Cannot write to the folder {folder} ({reason}). Choose another.",
                    folder=home,
                    reason=error.strerror,
                )
            ) from error
        self.files[name], self.results[name] = path, str(path)

    def staged(self, name: str) -> Path:
        """Where to write an output for now."""
        folder, final = self._staging[name], self.files[name]
        return folder if folder.parent == final else folder / final.name

    def existing(self, name: str) -> str | None:
        """The OGR address of the layer that an output would replace, if there is one."""
        if name in self.files:
            return str(self.files[name]) if self.files[name].exists() else None
        if not _chosen(self.inputs, name).startswith("ogr:"):
            return None
        table = QgsDataSourceUri(_chosen(self.inputs, name).removeprefix("ogr:"))
        return f"{table.database()}|layername={table.table()}"

    def at_commit(self, write: Callable[[], None]) -> None:
        """For a database or a memory layer, which cannot be staged."""
        self._at_commit.append(write)

    def commit(self) -> dict[str, Any]:
        refuse_if_edited(self.files.values(), self.inputs.context.project())
        # Folders first: a layer must never point at a snapshot that is not there yet.
        folders = sorted(
            self._staging.items(), key=lambda item: item[1].parent != self.files[item[0]]
        )
        moves = [
            (path, folder.parent / path.name) for _, folder in folders for path in folder.iterdir()
        ]
        for staged, final in moves:
            if staged.suffix != ".jpg":  # snapshots replace nothing, and are many
                with staged.open("rb+") as file:
                    os.fsync(file.fileno())
            _check_unlocked(final)
        for write in self._at_commit:
            write()
        for staged, final in moves:
            for leftover in ("-wal", "-shm") if final.suffix == ".gpkg" else ():
                final.with_name(final.name + leftover).unlink(missing_ok=True)
            os.replace(staged, final)
        return self.results


def _refuse_table_of_record(destination: str) -> None:
    if destination.startswith("ogr:"):
        table = QgsDataSourceUri(destination.removeprefix("ogr:"))
        if is_record(Path(table.database())):
            raise InputError(
                tr(
                    "{path} is a record, which results must not be saved into. Choose a new file.",
                    path=table.database(),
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


def _layer_count(path: Path) -> int:
    """Read directly, because QGIS writes to a GeoPackage's header even to list its layers."""
    query = "SELECT count(*) FROM gpkg_contents WHERE table_name != 'layer_styles'"
    in_use = path.with_name(f"{path.name}-wal").exists()
    address = f"{path.as_uri()}?mode=ro&immutable={int(not in_use)}"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as db:
        return db.execute(query).fetchone()[0]
    return 0


def _check_replaceable(path: Path, taken: set[Path]) -> None:
    if path.resolve() in taken or path.is_dir():
        raise InputError(
            tr(
                "{path} is a folder, an input or another output. Give each output its own file.",
                path=path,
            )
        )
    if path.suffix.lower() == ".gpkg" and _layer_count(path) > 1:
        raise InputError(
            tr("{path} holds other layers, which would be lost. Choose a new file.", path=path)
        )
    _check_unlocked(path)
