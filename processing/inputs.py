"""An algorithm's parameter values, as the core wants them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessing,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsWkbTypes,
)

from ..core.errors import InputError
from ..core.language import tr
from ..core.progress import Progress
from ..core.settings import Settings
from ..core.town.format import is_record
from ..core.units import FOOT_M
from .reading import Source, layer_file

#: The layer of a record that each parameter means.
RECORD_TABLES = {
    "SEGMENTS": "blocks",
    "CRACKS": "cracks",
    "COVERAGE": "coverage",
    "BEFORE": "segments",
    "AFTER": "segments",
    "ROADS": "roads",
}


class Inputs:
    def __init__(
        self, algorithm: Any, parameters: dict[str, Any], context: Any, feedback: Any
    ) -> None:
        self.algorithm, self.parameters, self.context = algorithm, parameters, context
        self.progress = Progress(
            feedback.pushInfo,
            feedback.pushWarning,
            lambda fraction: feedback.setProgress(100 * fraction),
            feedback.isCanceled,
        )

    def _get(self, kind: str, name: str) -> Any:
        return getattr(self.algorithm, f"parameterAs{kind}")(self.parameters, name, self.context)

    def text(self, name: str) -> str:
        return self._get("String", name).strip()

    def number(self, name: str) -> float | None:
        return self._get("Double", name) if self.text(name) else None

    def length_m(self, name: str) -> float | None:
        feet = self.number(f"{name}_FT")
        return self.number(name) if feet is None else round(feet * FOOT_M, 4)

    def choice(self, name: str) -> int:
        return self._get("Enum", name)

    def switch(self, name: str) -> bool:
        return self._get("Boolean", name)

    def optional_path(self, name: str) -> Path | None:
        return self.path(name) if self.text(name) else None

    def path(self, name: str) -> Path:
        path = Path(self._get("File", name))
        if not path.exists():
            raise InputError(tr("{path} does not exist. Check its name and its drive.", path=path))
        return path

    def record(self) -> Path:
        """It need not exist."""
        is_new = self.algorithm.parameterDefinition("RECORD").isDestination()
        if is_new and QgsProcessing.TEMPORARY_OUTPUT in (
            self.text("RECORD"),
            self.parameters.get("RECORD"),
        ):
            raise InputError(
                tr("A record is kept for years. Choose a file for it, not a temporary one.")
            )
        return Path(self._get("FileOutput" if is_new else "File", "RECORD")).absolute()

    def _table_meant(self, name: str, layer: Any) -> Any:
        """Given a file of several layers and no layer's name, QGIS takes whichever is first."""
        file = layer_file(layer)
        if file is None or layer.providerType() != "ogr" or "|" in layer.source():
            return layer
        if is_record(file) and (table := RECORD_TABLES.get(name)):
            return (
                QgsProcessingUtils.mapLayerFromString(f"{file}|layername={table}", self.context)
                or layer
            )
        if name == "ROADS" and layer.geometryType() != Qgis.GeometryType.Line:
            for part in (
                QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(str(file))
            ):
                if QgsWkbTypes.geometryType(part.wkbType()) == Qgis.GeometryType.Line:
                    return QgsProcessingUtils.mapLayerFromString(part.uri(), self.context)
        return layer

    def layer(self, name: str) -> Any:
        """The layer behind a source parameter, if there is one."""
        value = self.parameters.get(name)
        if isinstance(value, QgsProcessingFeatureSourceDefinition):
            return QgsProcessingUtils.mapLayerFromString(value.source.staticValue(), self.context)
        return self._table_meant(name, self._get("VectorLayer", name)) if value else None

    def _source(self, features: Any, layer: Any) -> Source:
        """A record's layers first catch up with any edits made in another program."""
        if is_record(file := layer_file(layer)) and file:
            from ..core.town.record import take_in_edits

            take_in_edits(file, self.progress.part(0, 0))
        return Source(features, file, self.context, self.progress)

    def source(self, name: str) -> Source:
        layer, value = self.layer(name), self.parameters.get(name)
        given = (
            value
            if layer is None or isinstance(value, QgsProcessingFeatureSourceDefinition)
            else layer
        )
        features = self.algorithm.parameterAsSource({name: given}, name, self.context)
        if features is None:
            raise InputError(self.algorithm.invalidSourceError(self.parameters, name))
        return self._source(features, layer)

    def optional_source(self, name: str) -> Source | None:
        return self.source(name) if self.parameters.get(name) else None

    def sources(self, name: str) -> list[Source]:
        layers = (self._table_meant(name, layer) for layer in self._get("LayerList", name))
        return [
            self._source(layer, layer)
            for layer in {layer.source(): layer for layer in layers}.values()
        ]

    def files(self) -> set[Path]:
        """Every file that the algorithm reads."""
        paths: list[Path | None] = []
        for parameter in self.algorithm.parameterDefinitions():
            name, kind = parameter.name(), parameter.type()
            if name == "RECORD":
                paths.append(self.record())
            elif kind == "file":
                paths.append(self.optional_path(name))
            elif kind == "source":
                paths.append(layer_file(self.layer(name)))
            elif kind == "multilayer":
                paths += [source.file for source in self.sources(name)]
        return {path.resolve() for path in paths if path}

    def settings(self) -> Settings:
        from ..core.times import parse_times

        start = self.text("VIDEO_START")
        return Settings(
            detector=self.choice("DETECTOR"),
            model=self.optional_path("MODEL"),
            height_m=self.length_m("CAMERA_HEIGHT"),
            pitch_deg=self.number("CAMERA_PITCH"),
            fov_deg=self.number("CAMERA_FOV"),
            rear=self.choice("CAMERA_FACING") == 1 if self.text("CAMERA_FACING") else None,
            start_s=parse_times([start])[0] if start else None,
            offset_s=self.number("TIME_OFFSET"),
            whole_recording=self.switch("WHOLE_RECORDING"),
        )
