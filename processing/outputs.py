"""Outputs are written beside their destinations and moved into place only once all are whole."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsDataSourceUri,
    QgsProcessing,
    QgsProcessingOutputLayerDefinition,
    QgsVectorFileWriter,
)

from ..core.errors import InputError
from ..core.files import scratch_folder
from ..core.language import tr
from . import replacing
from .inputs import Inputs
from .open_layers import refuse_if_edited

_DATABASE_OR_MEMORY = re.compile(r"\w{2,}:")
_KINDS = {
    "sink": "OutputLayer",
    "rasterDestination": "OutputLayer",
    "fileDestination": "FileOutput",
    "folderDestination": "FileOutput",
}


def _chosen(inputs: Inputs, name: str) -> str:
    value: Any = inputs.parameters.get(name)
    if isinstance(value, QgsProcessingOutputLayerDefinition):
        value = value.sink
    if hasattr(value, "valueAsString"):
        value = value.valueAsString(inputs.context.expressionContext())[0]
    return str(value) if value else ""


def _as_written(layer_file: str) -> str:
    """QGIS makes a GeoPackage of a name whose ending is no format's."""
    ending = Path(layer_file).suffix[1:]
    known = ending and QgsVectorFileWriter.driverForExtension(ending)
    return layer_file if known else f"{layer_file}.gpkg"


def _open_afterwards(context: Any, noted: str, written: str) -> None:
    """QGIS has noted the name as it was given."""
    if noted != written and context.willLoadLayerOnCompletion(noted):
        layers = context.layersToLoadOnCompletion()
        layers[written] = layers.pop(noted)
        context.setLayersToLoadOnCompletion(layers)


class Outputs:
    """`files` holds the final path of each output that is a file or a folder."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.results: dict[str, Any] = {}
        self.files: dict[str, Path] = {}
        self._staging: dict[str, Path] = {}
        self._scratch = ExitStack()
        self._input_files: set[Path] = set()
        self._at_commit: list[Callable[[], None]] = []

    def __enter__(self) -> Outputs:
        inputs = self.inputs
        try:
            self._input_files = inputs.files()
            taken = set(self._input_files)
            for parameter in inputs.algorithm.destinationParameterDefinitions():
                name, kind = parameter.name(), parameter.type()
                replacing.refuse_table_of_record(_chosen(inputs, name))
                if name == "RECORD":  # it has a transaction of its own
                    continue
                if self.wanted(name) and (kind != "sink" or self._is_file(name)):
                    resolve = getattr(inputs.algorithm, f"parameterAs{_KINDS[kind]}")
                    given = resolve(inputs.parameters, name, inputs.context)
                    path = Path(_as_written(given) if kind == "sink" else given).absolute()
                    if kind != "folderDestination":
                        replacing.check(path, taken, is_layer=kind == "sink")
                        taken.add(path.resolve())
                    self.add(name, path, kind == "folderDestination")
                    self.results[name] = _as_written(given) if kind == "sink" else given
                    _open_afterwards(inputs.context, given, self.results[name])
            refuse_if_edited(self.files.values(), inputs.context.project())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.close()
        # They refer back to this, and the cycle would keep the run's layers and files open.
        self._at_commit.clear()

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
        home = path if is_folder else path.parent
        try:
            home.mkdir(parents=True, exist_ok=True)
            self._staging[name] = self._scratch.enter_context(scratch_folder(home))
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
                # Again, by the names that were really written, and as the files are by now.
                replacing.check(final, self._input_files)
        for write in self._at_commit:
            write()
        for _, final in moves:
            replacing.remove_companions(final)
        for staged, final in moves:
            os.replace(staged, final)
        return self.results
