"""The Python libraries that QGIS lacks: finding out which, and installing them into the profile."""

from __future__ import annotations

import importlib
import importlib.metadata
import importlib.util
import json
import os
import re
import subprocess  # nosec B404
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from .core.errors import InputError
from .core.language import tr
from .core.progress import Progress

_MODULES = {
    "opencv-python-headless": "cv2",
    "Pillow": "PIL",
    "python-dateutil": "dateutil",
    "PyWavelets": "pywt",
    "PyYAML": "yaml",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
}
# QGIS and its other plugins are built against these, so those present are never replaced.
_PROTECTED = ("numpy", "scipy", "pyproj")


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:2]]


def _version(name: str) -> str | None:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(name)
    return None


def folder_in(profile: Path) -> Path:
    """Compiled libraries suit one Python and one NumPy, and a QGIS upgrade may change either."""
    numpy = _numbers(_version("numpy") or "0")[0]
    return (
        profile / "python" / "pavetrace-libraries" / f"{sys.implementation.cache_tag}-numpy{numpy}"
    )


def use(folder: Path) -> None:
    """It goes first, since it holds only what QGIS lacks or has in an unsuitable version."""
    for batch in sorted(folder.glob("batch-*")):
        if str(batch) not in sys.path:
            sys.path.insert(0, str(batch))
    importlib.invalidate_caches()


def missing() -> list[str]:
    lacking = []
    for requirement in Path(__file__).with_name("requirements.txt").read_text("ascii").split():
        name, least, beyond = (re.split(">=|,<", requirement) + ["", ""])[:3]
        absent = importlib.util.find_spec(_MODULES.get(name, name.replace("-", "_"))) is None
        version = least and (_version(name) or _version(name.removesuffix("-headless")))
        if absent or (
            version and not _numbers(least) <= _numbers(version) < _numbers(beyond or "9999")
        ):
            lacking.append(requirement)
    return lacking


def _python() -> Path:
    """On Windows and macOS, sys.executable is QGIS itself."""
    prefix, beside = Path(sys.exec_prefix), Path(sys.executable).parent
    name = f"python{sys.version_info.major}.{sys.version_info.minor}"
    for path in (
        prefix / "python.exe",
        prefix / "bin" / name,
        beside / name,
        beside / "bin" / name,
    ):
        if path.is_file():
            return path
    raise InputError(
        tr("QGIS's Python was not found. Install the libraries with its pip yourself.")
    )


def _pip(arguments: list[str], progress: Progress) -> None:
    command = [
        str(_python()),
        "-m",
        "pip",
        "install",
        "--no-input",
        "--only-binary=:all:",
        *arguments,
    ]
    with subprocess.Popen(  # nosec B603
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as pip:
        output = None
        while output is None:
            if progress.cancelled():
                pip.kill()
            with suppress(subprocess.TimeoutExpired):
                output = pip.communicate(timeout=0.3)[0].decode(errors="replace")
    progress.check()
    if pip.returncode:
        raise InputError(
            tr(
                "The libraries could not be installed, and nothing was changed. Check the internet "
                "connection and that QGIS's Python has pip. It said: {detail}",
                detail=output[-600:].strip(),
            )
        )


def install(folder: Path, progress: Progress) -> list[str]:
    """Downloads what is missing into `folder`, and returns what it was."""
    wanted = missing()
    if not wanted:
        return []
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        pins, report, staged = (
            Path(scratch, name) for name in ("pins.txt", "plan.json", "libraries")
        )
        pins.write_text("".join(f"{n}=={v}\n" for n in _PROTECTED if (v := _version(n))), "ascii")
        # With --target alone, pip would ignore what QGIS has and bring its own NumPy.
        _pip(["--dry-run", "--report", str(report), "--constraint", str(pins), *wanted], progress)
        planned = [item["metadata"] for item in json.loads(report.read_bytes())["install"]]
        exact = [
            f"{item['name']}=={item['version']}" for item in planned if item["name"] != "numpy"
        ]
        progress.info(tr("Downloading {names}", names=", ".join(exact)))
        progress.reach(0.3)
        _pip(["--no-deps", "--target", str(staged), *exact], progress)
        staged.rename(folder / f"batch-{len(list(folder.glob('batch-*'))):03d}")
    use(folder)
    return exact
