"""Which detector is measured, and on which part of the data."""

from dataclasses import dataclass, replace
from pathlib import Path

from ...core.settings import Settings


@dataclass(frozen=True)
class Chosen:
    detector: int = 0
    model: Path | None = None
    part: str = "val"

    @property
    def parameters(self) -> dict[str, object]:
        return {"DETECTOR": self.detector} | ({"MODEL": self.model} if self.model else {})

    def applied(self, settings: Settings) -> Settings:
        return replace(settings, detector=self.detector, model=self.model)
