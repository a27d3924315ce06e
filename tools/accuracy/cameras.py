"""How honest the set-up is about the camera, on simulated drives of every kind and on real ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ...core.detection.catalogue import load_for_survey
from ...core.errors import InputError
from ...core.progress import QUIET
from ...core.scanning.camera import Camera
from ...core.settings import AUTOMATIC
from ...core.setup.preparation import Preparation, Setup, open_drive
from ...core.setup.weighing import FITTED
from ...core.video.threads import single_threaded_libraries
from ..simulator.mixed_drives import MixedDrive, mixed_drive
from ..simulator.trip import START_S
from .chosen import Chosen

_SEEDS = {
    "tune": [*range(100), *range(1000, 1060), *range(2000, 2060)],
    "val": [*range(3000, 3060)],
}
_ALLOWED = 0.15
# A pitch may be out by that share or by this, whichever is more.
_ALLOWED_PITCH_DEG = 2
_QUICK_DETECTOR = 3


def _set_up(video: Path, track: Path) -> Setup:
    drive = open_drive(video, track, AUTOMATIC)
    detector = load_for_survey(_QUICK_DETECTOR, None)
    with single_threaded_libraries():
        return Preparation(drive.recording, AUTOMATIC, detector, QUIET).setup(drive)


def error(found: Camera, true: Camera, name: str) -> float:
    """As a share of the true value."""
    size = max(getattr(true, name), _ALLOWED_PITCH_DEG / _ALLOWED * (name == "pitch_deg"))
    return abs(getattr(found, name) - getattr(true, name)) / size


def _summary(errors: Iterable[float]) -> str:
    sizes = np.array(list(errors))
    return (
        f"{len(sizes)}, median error {np.median(sizes):.0%}, worst {sizes.max():.0%}, "
        f"{(sizes > _ALLOWED).sum()} over {_ALLOWED:.0%}"
    )


def _findings(drive: MixedDrive, setup: Setup) -> list[str]:
    true, found, right_track = drive.camera, setup.camera, drive.logged == drive.trip
    findings = [
        f"facing {setup.sources['rear']}, {'right' if found.rear == true.rear else 'wrong'}",
        f"clock {setup.clock.source} on {'its own' if right_track else 'another'} track",
    ]
    for name in ("upside_down", "mirrored"):
        if getattr(true, name):
            findings.append(f"{name} {'found' if getattr(found, name) else 'missed'}")
        elif getattr(found, name):
            findings.append(f"{name} imagined")
    return findings


def cameras(data: Path, work: Path, chosen: Chosen) -> None:
    """Nothing is given. The thresholds were chosen on the drives of `--part tune`."""
    errors, counts, clock_errors_s = defaultdict(list), Counter[str](), []
    for seed in _SEEDS[chosen.part]:
        drive, video = mixed_drive(seed), work / str(seed) / "drive.mp4"
        video.parent.mkdir(exist_ok=True)
        try:
            setup = _set_up(video, drive.write(video))
        except InputError:
            counts[
                f"refused on {'its own' if drive.logged == drive.trip else 'another'} track"
            ] += 1
            continue
        counts.update(_findings(drive, setup))
        if setup.clock.source == "estimated":
            clock_errors_s.append(abs(setup.clock.start_s - START_S))
        for name in FITTED:
            errors[name, setup.sources[name]].append(error(setup.camera, drive.camera, name))
    for (name, source), found in sorted(errors.items()):
        print(f"{name} {source}: {_summary(found)}")
    print(*(f"{finding}: {count}" for finding, count in sorted(counts.items())), sep="\n")
    print(
        f"estimated clocks: median error {np.median(clock_errors_s):.2f} s,",
        f"worst {max(clock_errors_s):.2f} s",
    )
    for folder in sorted((data / "footage").iterdir()):
        setup = _set_up(folder / "drive.mp4", folder / "track.gpx")
        facts = (f"{n} {getattr(setup.camera, n):.3g} ({setup.sources[n]})" for n in FITTED)
        print(f"{folder.name}: clock {setup.clock.source},", ", ".join(facts))
