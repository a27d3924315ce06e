"""Finished work, kept so that a folder survey resumes. Anything unreadable is just done again."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import shapely

from ..detection.catalogue import model_label
from ..files import identity, write_whole
from ..records import Crack, Stretch, Strip
from ..scanning.camera import Camera
from ..settings import Settings
from ..setup.clock import Clock
from ..setup.preparation import Setup
from ..tracks.onboard import files_beside
from ..video.recording import Recording
from .jobs import ClipResult, Pairing

Loaded = TypeVar("Loaded")


def _method_digest(settings: Settings) -> str:
    """Changes with the settings, the models, and the code that finds cracks."""
    digest = hashlib.sha256(repr(replace(settings, model=None)).encode())
    digest.update(model_label(settings.detector, settings.model).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.hex()
    return value.wkb_hex if isinstance(value, shapely.Geometry) else str(value)


def _pairing(saved: dict[str, Any]) -> Pairing:
    if saved["track"] and list(identity(Path(saved["track"][0]))) != saved["track"]:
        raise ValueError("the track has changed")
    setup = Setup(Clock(**saved["clock"]), Camera.from_json(saved["camera"]), saved["sources"])
    return Pairing(saved["track"] and Path(saved["track"][0]), setup, saved["warnings"])


def _companions(recording: Recording) -> list[object]:
    """The other files that its results depend on."""
    photos = [photo.path for photo in recording.clips[0].photos]
    return [identity(path) for path in photos or files_beside(recording)]


class Store:
    def __init__(self, snapshots: Path, settings: Settings) -> None:
        self._snapshots, self._folder = snapshots, snapshots / "finished clips"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._method = _method_digest(settings)

    def _path(self, *facts: object) -> Path:
        name = hashlib.sha256(repr((self._method, facts)).encode()).hexdigest()[:32]
        return self._folder / f"{name}.json"

    def _pairing_path(self, recording: Recording) -> Path:
        return self._path(identity(recording.clips[0].path), _companions(recording))

    def _clip_path(self, recording: Recording, index: int, pairing: Pairing) -> Path:
        track, clip = pairing.track and identity(pairing.track), recording.clips[index]
        return self._path(
            identity(clip.path),
            recording.offsets_s[index],
            track,
            pairing.setup,
            _companions(Recording((clip,))),
        )

    @staticmethod
    def _load(path: Path, build: Callable[[Any], Loaded]) -> Loaded | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            return build(json.loads(path.read_bytes()))
        return None

    def pairing(self, recording: Recording) -> Pairing | None:
        return self._load(self._pairing_path(recording), _pairing)

    def keep_pairing(self, recording: Recording, pairing: Pairing) -> Pairing:
        """Returns it as it will be read back, so that a resumed run equals an unbroken one."""
        setup = pairing.setup
        text = json.dumps(
            {
                "track": pairing.track and identity(pairing.track),
                "clock": asdict(setup.clock),
                "camera": setup.camera.to_json(),
                "sources": setup.sources,
                "warnings": pairing.warnings,
            }
        )
        write_whole(self._pairing_path(recording), text.encode())
        return _pairing(json.loads(text))

    def _result(self, saved: dict[str, Any]) -> ClipResult:
        for row in saved["cracks"] + saved["candidates"] + saved["coverage"] + saved["strips"]:
            row["time"] = datetime.fromisoformat(row["time"])
            for name in ("line", "shape"):
                if row.get(name):
                    row[name] = shapely.from_wkb(row[name])
            if row.get("features"):
                row["features"] = bytes.fromhex(row["features"])
        cracks = [Crack(**row) for row in saved["cracks"]]
        for crack in cracks:
            crack.snapshot = str((self._snapshots / str(crack.snapshot)).resolve(strict=True))
        strips = [Strip(**row) for row in saved["strips"]]
        for strip in strips:
            strip.picture = str((self._folder / strip.picture).resolve(strict=True))
        return ClipResult(
            cracks=cracks,
            candidates=[Crack(**row) for row in saved["candidates"]],
            coverage=[Stretch(**row) for row in saved["coverage"]],
            strips=strips,
            warnings=saved["warnings"],
        )

    def clip(self, recording: Recording, index: int, pairing: Pairing) -> ClipResult | None:
        return self._load(self._clip_path(recording, index, pairing), self._result)

    def keep_clip(
        self, recording: Recording, index: int, pairing: Pairing, result: ClipResult
    ) -> ClipResult:
        of_strips = {strip.picture for strip in result.strips}
        for name, data in result.snapshots.items():
            write_whole(
                (self._folder if name in of_strips else self._snapshots) / Path(name).name, data
            )
        saved = {
            "cracks": list(map(vars, result.cracks)),
            "candidates": list(map(vars, result.candidates)),
            "coverage": list(map(vars, result.coverage)),
            "strips": list(map(vars, result.strips)),
        }
        text = json.dumps(saved | {"warnings": result.warnings}, default=_plain)
        write_whole(self._clip_path(recording, index, pairing), text.encode())
        return self._result(json.loads(text))
