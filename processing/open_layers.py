"""Layers that are open in the project while a run replaces their files."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from qgis.core import QgsVectorLayer

from ..core.errors import InputError
from ..core.language import tr
from .reading import layer_file


def showing(paths: Iterable[Path], project: Any) -> list[QgsVectorLayer]:
    wanted = {path.resolve() for path in paths}
    return [
        layer
        for layer in (project.mapLayers().values() if project else [])
        if isinstance(layer, QgsVectorLayer)
        and (file := layer_file(layer))
        and file.resolve() in wanted
    ]


def refuse_if_edited(paths: Iterable[Path], project: Any) -> None:
    for layer in showing(paths, project):
        if layer.isEditable():
            raise InputError(
                tr(
                    "The layer {name} is being edited, and this run would replace its file. Save "
                    "the edits and turn editing off, or choose another file.",
                    name=layer.name(),
                )
            )


def reopen(paths: Iterable[Path], project: Any) -> None:
    """An open layer would go on showing the file that was replaced. Call on the main thread."""
    for layer in showing(paths, project):
        layer.reload()
        layer.setDataSource(layer.source(), layer.name(), layer.providerType())
