"""An algorithm's parameter values, as the core wants them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingFeatureSourceDefinition, QgsProcessingUtils

from ..core.errors import InputError
from ..core.language import tr
from ..core.progress import Progress
from ..core.settings import Settings
from .reading import Source, layer_file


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

    def layer(self, name: str) -> Any:
        """The layer behind a source parameter, if there is one."""
        value = self.parameters.get(name)
        if isinstance(value, QgsProcessingFeatureSourceDefinition):
            return QgsProcessingUtils.mapLayerFromString(value.source.staticValue(), self.context)
        return self._get("VectorLayer", name) if value else None

    def source(self, name: str) -> Source:
        features = self._get("Source", name)
        if features is None:
            raise InputError(self.algorithm.invalidSourceError(self.parameters, name))
        return Source(features, layer_file(self.layer(name)), self.context, self.progress)

    def optional_source(self, name: str) -> Source | None:
        return self.source(name) if self.parameters.get(name) else None

    def sources(self, name: str) -> list[Source]:
        layers = self._get("LayerList", name)
        return [Source(layer, layer_file(layer), self.context, self.progress) for layer in layers]

    def files(self) -> set[Path]:
        """Every file that the algorithm reads."""
        paths = []
        for parameter in self.algorithm.parameterDefinitions():
            name, kind = parameter.name(), parameter.type()
            if kind == "file":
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
            self.choice("DETECTOR"),
            self.optional_path("MODEL"),
            self.number("CAMERA_HEIGHT"),
            self.number("CAMERA_PITCH"),
            self.number("CAMERA_FOV"),
            self.choice("CAMERA_FACING") == 1 if self.text("CAMERA_FACING") else None,
            parse_times([start])[0] if start else None,
            self.number("TIME_OFFSET"),
            self.switch("WHOLE_RECORDING"),
        )
