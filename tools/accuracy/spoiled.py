"""Spoiled footage beside its clear self. It must rate about right, or not at all."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import av
import cv2
import numpy as np

from ...core.geodesy import lengths_m
from ...core.scanning.camera import Camera
from ...core.settings import Settings
from ...core.survey import Survey, survey
from ...core.video.writer import VideoWriter
from ..simulator.filming import Film
from ..simulator.spoilers import SPOILERS, Spoil, frozen, together
from ..simulator.surface import scatter
from ..simulator.trip import PLANE, START_S, Trip, write_gpx
from .chosen import Chosen
from .frames import highway_frames

#: The limits were chosen on these kinds, and the others were kept for reporting.
TUNED_ON = (
    "blur",
    "noise",
    "haze",
    "stamp",
    "shake",
    "coarse",
    "dirt",
    "smudge",
    "streak",
    "drops",
    "wet",
    "crf",
)
_STRENGTHS = (0.25, 0.5, 0.9)
_PAIRS = (
    ("blur", "stamp"),
    ("blur", "noise"),
    ("haze", "noise"),
    ("dirt", "stamp"),
    ("drops", "dusk"),
    ("wet", "streak"),
    ("coarse", "reflection"),
    ("shake", "dusk"),
)
_PAIR_STRENGTHS = (0.3, 0.7)
_QUALITY = {"preset": "ultrafast", "crf": "18"}
_STARVED_CRF = (32, 38, 45)
_ALLOWED_POINTS = 10
_HIGHWAY_FRAMES = 21


@dataclass
class Clear:
    """Frames at an even rate, and a track that starts with them."""

    name: str
    frames: list[np.ndarray]
    rate: float
    camera: Camera
    fixes: tuple[np.ndarray, np.ndarray]


def _simulated(seed: int) -> Clear:
    trip, camera = Trip(10.5, 10, 0.15, seed=seed), Camera((1280, 720), 1.5, 18, 72)
    film = Film(trip, camera, scatter(6, 105, seed, 4), bounce_deg=0.15)
    return Clear(
        "simulated", [film.frame(t) for t in np.arange(0, 10.5, 1 / 5)], 5, camera, trip.fixes(1)
    )


def _highway(name: str, frames: list[np.ndarray]) -> Clear:
    """Survey photographs 5 m apart."""
    time_s = np.arange(-5.0, len(frames) / 2 + 5)
    fixes = START_S + time_s, PLANE.to_lonlat(np.outer(time_s, (0, 10)))
    return Clear(name, frames, 2, Camera(frames[0].shape[1::-1], 2.4, 22, 55), fixes)


def cracked_highway(data: Path) -> Clear:
    with av.open(str(data / "footage/cracked_highway/drive.mp4")) as video:
        return _highway(
            "cracked_highway", [f.to_ndarray(format="bgr24") for f in video.decode(video=0)]
        )


def _footage(data: Path, part: str) -> Iterator[Clear]:
    yield _simulated(seed=("tune", "val").index(part))
    if part == "val":
        yield cracked_highway(data)
    else:
        photos, pixels = highway_frames(data, part)
        first = np.convolve(pixels[:, 0] > 1000, np.ones(_HIGHWAY_FRAMES), "valid").argmax()
        yield _highway(
            "highway", [cv2.imread(str(p.path)) for p in photos[first:][:_HIGHWAY_FRAMES]]
        )


def _cases(seed: int) -> Iterator[tuple[tuple[str, ...], float, Spoil, dict[str, str]]]:
    for name, spoiler in SPOILERS.items():
        for strength in _STRENGTHS[-1:] if name == "stamp" else _STRENGTHS:
            yield (name,), strength, spoiler(strength, seed), _QUALITY
    for pair in _PAIRS:
        for strength in _PAIR_STRENGTHS:
            yield (
                pair,
                strength,
                together(*(SPOILERS[name](strength, seed) for name in pair)),
                _QUALITY,
            )
    for crf in _STARVED_CRF:
        yield ("crf",), crf, together(), {"preset": "veryfast", "crf": str(crf)}
    for seconds in (1, 2, 6):
        yield ("frozen",), seconds, frozen(2, 2 + seconds), _QUALITY


def survey_spoiled(
    clear: Clear, spoil: Spoil, options: dict[str, str], work: Path, chosen: Chosen
) -> Survey:
    video, camera = work / "spoiled.mp4", clear.camera
    with closing(VideoWriter(video, camera.size, clear.rate, options | {"g": "10"})) as writer:
        for number, frame in enumerate(clear.frames):
            writer.write(spoil(frame, number / clear.rate), number / clear.rate)
    settings = Settings(0, None, camera.height_m, camera.pitch_deg, camera.fov_deg, False, START_S)
    track = write_gpx(work / "track.gpx", *clear.fixes)
    return survey(
        video, track, work / "snapshots", replace(chosen.applied(settings), whole_recording=False)
    )


def _reasons(result: Survey) -> dict[str, int]:
    metres: Counter[str] = Counter()
    for stretch, length_m in zip(
        result.coverage, lengths_m([s.line for s in result.coverage]), strict=True
    ):
        metres[stretch.reason or "seen"] += round(length_m)
    return dict(metres.most_common(2))


def spoiled(data: Path, work: Path, chosen: Chosen) -> None:
    tally: Counter[tuple[str, bool, str]] = Counter()
    for clear in _footage(data, chosen.part):
        truth = [
            s.pci_est for s in survey_spoiled(clear, together(), _QUALITY, work, chosen).segments
        ]
        print(f"{clear.name}, clear: {truth}", flush=True)
        for kinds, strength, spoil, options in _cases(seed=len(chosen.part)):
            held_out = not set(kinds) <= set(TUNED_ON)
            if held_out and chosen.part == "tune":
                continue
            result = survey_spoiled(clear, spoil, options, work, chosen)
            pcis = [segment.pci_est for segment in result.segments]
            outcomes = [
                "unrated"
                if pci is None
                else "too high"
                if pci > right + _ALLOWED_POINTS
                else "rated"
                for pci, right in zip(pcis, truth, strict=False)
                if right is not None
            ]
            tally.update((clear.name, held_out, outcome) for outcome in outcomes)
            flag = "TOO HIGH" if "too high" in outcomes else ""
            print(f"  {'+'.join(kinds)} {strength}: {pcis} {_reasons(result)} {flag}", flush=True)
    for (name, held_out, outcome), count in sorted(tally.items()):
        print(f"{name}, kinds {'held out' if held_out else 'tuned on'}: {count} segments {outcome}")
