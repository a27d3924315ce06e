"""Build the plugin zip: package FOLDER."""

import configparser
import sys
import zipfile
from pathlib import Path

from .qgis_process import ROOT

_FILES = (
    "__init__.py",
    "plugin.py",
    "libraries.py",
    "metadata.txt",
    "requirements.txt",
    "icon.svg",
    "LICENSE",
    "README.md",
)
_FOLDERS = ("core", "processing", "ui", "models", "i18n", "docs")


def build(folder: Path) -> Path:
    metadata = configparser.ConfigParser()
    metadata.read(ROOT / "metadata.txt", "utf-8")
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"pavetrace-{metadata['general']['version']}.zip"
    inside = [path for name in _FOLDERS for path in sorted((ROOT / name).rglob("*.*"))]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in [*(ROOT / name for name in _FILES), *inside]:
            if path.suffix not in (".pyc", ".ts"):
                archive.write(path, "pavetrace" / path.relative_to(ROOT))
    return target


if __name__ == "__main__":
    print(build(Path(sys.argv[1])))
