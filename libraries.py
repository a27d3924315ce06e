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
import sysconfig
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .core.errors import InputError
from .core.files import scratch_folder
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
# The first that can report what it would install.
_OLDEST_PIP = ">=22.2"
_IMPORT_EACH = "import importlib, sys; [importlib.import_module(name) for name in sys.argv[1:]]"


@dataclass(frozen=True)
class Source:
    """Where the libraries come from: a folder of `wheels`, or PyPI, by way of any `proxy`."""

    proxy: str | None = None
    wheels: Path | None = None


def _requirement(text: str) -> Any:
    # This runs before anything is installed. A QGIS without `packaging` has it inside pip.
    package = "packaging" if importlib.util.find_spec("packaging") else "pip._vendor.packaging"
    return importlib.import_module(f"{package}.requirements").Requirement(text)


def _requirements() -> list[Any]:
    lines = Path(__file__).with_name("requirements.txt").read_text("ascii").splitlines()
    wanted = map(_requirement, filter(None, lines))
    return [each for each in wanted if not each.marker or each.marker.evaluate()]


def _module(requirement: Any) -> str:
    return _MODULES.get(requirement.name, requirement.name.replace("-", "_"))


def _version(name: str) -> str | None:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(name)
    return None


def _is_unsuitable(requirement: Any) -> bool:
    """A library that QGIS ships without its version is taken on trust."""
    version = _version(requirement.name) or _version(requirement.name.removesuffix("-headless"))
    return bool(version) and not requirement.specifier.contains(version, prereleases=True)


def folder_in(profile: Path) -> Path:
    """Compiled libraries suit one Python and one NumPy, and a QGIS upgrade may change either."""
    numpy = (_version("numpy") or "0").partition(".")[0]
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
    return [
        str(requirement)
        for requirement in _requirements()
        if importlib.util.find_spec(_module(requirement)) is None
        or (requirement.specifier and _is_unsuitable(requirement))
    ]


def check_own_libraries() -> None:
    """No download can mend a QGIS whose own NumPy, SciPy or pip is too old."""
    needs = [each for each in _requirements() if each.name in _PROTECTED]
    for requirement in filter(_is_unsuitable, [*needs, _requirement(f"pip{_OLDEST_PIP}")]):
        raise InputError(
            tr(
                "This QGIS comes with {name} {version}, and PaveTrace needs {needed}. Replacing "
                "that could break QGIS, so install a newer QGIS, or the one from conda-forge.",
                name=requirement.name,
                version=_version(requirement.name),
                needed=requirement,
            )
        )


def _pins() -> list[str]:
    return [f"{name}=={version}" for name in _PROTECTED if (version := _version(name))]


def download_command() -> str:
    """What fetches the wheels for this QGIS, on a computer of the same kind that is online."""
    names = " ".join(f'"{requirement}"' for requirement in missing() + _pins())
    python = sysconfig.get_python_version()
    return f"pip download --dest wheels --only-binary=:all: --python-version {python} {names}"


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


def _run(arguments: list[str], variables: dict[str, str], progress: Progress) -> str | None:
    """Runs QGIS's Python. Returns the end of what it said, if it failed."""
    usual = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(  # nosec B603
        [str(_python()), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | usual | variables,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as python:
        output = None
        while output is None:
            if progress.cancelled():
                python.kill()
            with suppress(subprocess.TimeoutExpired):
                output = python.communicate(timeout=0.3)[0].decode(errors="replace")
    progress.check()
    return re.sub(r"//[^/\s]*@", "//", output).strip() if python.returncode else None


def _advice(said: str, source: Source) -> str:
    if "No module named pip" in said:
        return tr("QGIS's Python has no pip. Add it with the installer of QGIS.")
    if source.wheels:
        return tr(
            "The folder lacks a wheel. Fetch them with: {command}", command=download_command()
        )
    if re.search(r"Retrying|Connection|Proxy|SSL|HTTP error|timed out", said):
        return tr(
            "PyPI could not be reached. Check the connection, and the proxy under Settings > "
            "Options > Network. Or, on a computer like this one that is online, run the following "
            "and give its folder as WHEELS: {command}",
            command=download_command(),
        )
    if re.search(r"No matching distribution|ResolutionImpossible", said):
        return tr("No version suits this QGIS's Python and NumPy. Install a newer QGIS.")
    return tr("Check that the disk has room.")


def _failure(advice: str, said: str) -> InputError:
    return InputError(
        tr(
            "The libraries could not be installed, and nothing was changed. {advice}\n\n{detail}",
            advice=advice,
            detail=said[-600:],
        )
    )


def _pip(arguments: list[str], source: Source, progress: Progress) -> None:
    options = ["--no-input", "--disable-pip-version-check", "--only-binary=:all:"]
    if source.wheels:
        options += ["--no-index", "--find-links", source.wheels.absolute().as_uri()]
    # Not as an argument, where others could read its password, and which would overrule NO_PROXY.
    variables = dict.fromkeys(("http_proxy", "https_proxy"), source.proxy) if source.proxy else {}
    said = _run(["-m", "pip", "install", *options, *arguments], variables, progress)
    if said is not None:
        raise _failure(_advice(said, source), said)


def _check_imports(staged: Path, progress: Progress) -> None:
    """In another process, since a library that does not suit could crash QGIS."""
    modules = list(map(_module, _requirements()))
    path = {"PYTHONPATH": os.pathsep.join([str(staged), *sys.path])}
    said = _run(["-c", _IMPORT_EACH, *modules], path, progress)
    if said is not None:
        advice = tr("They were fetched, but do not load in this QGIS. Install a newer QGIS.")
        raise _failure(advice, said)


def install(folder: Path, source: Source, progress: Progress) -> list[str]:
    """Puts what is missing into `folder`, and returns what it was."""
    wanted = missing()
    if not wanted:
        return []
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder) as scratch:
        pins, report, staged = (scratch / name for name in ("pins.txt", "plan.json", "libraries"))
        pins.write_text("\n".join(_pins()), "ascii")
        # With --target alone, pip would ignore what QGIS has and bring its own NumPy.
        plan = ["--dry-run", "--report", str(report), "--constraint", str(pins), *wanted]
        _pip(plan, source, progress)
        planned = [item["metadata"] for item in json.loads(report.read_bytes())["install"]]
        exact = [
            f"{item['name']}=={item['version']}" for item in planned if item["name"] != "numpy"
        ]
        progress.info(tr("Installing {names}", names=", ".join(exact)))
        progress.reach(0.3)
        _pip(["--no-deps", "--target", str(staged), *exact], source, progress)
        progress.reach(0.9)
        _check_imports(staged, progress)
        staged.rename(folder / f"batch-{len(list(folder.glob('batch-*'))):03d}")
    use(folder)
    return exact
