import configparser
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from string import Formatter

import pytest
from pavetrace.tools import package, translations
from pavetrace.tools.qgis_process import ROOT, QgisProcess
from qgis.PyQt.QtCore import QTranslator

SURVEY = """
import sys
from pavetrace.core.settings import Settings
from pavetrace.core.survey import survey
settings = Settings(height_m=1.5, pitch_deg=20, fov_deg=70, rear=False, offset_s=0)
result = survey(*sys.argv[1:], settings)
assert not any(name.startswith(("qgis", "PyQt")) for name in sys.modules)
print(len(result.cracks), sys.modules["pavetrace"].__file__)
"""


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def plugin_zip(tmp_path_factory):
    return package.build(tmp_path_factory.mktemp("dist"))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository, so that what is tested is not only the last commit."""
    folder = tmp_path_factory.mktemp("repository")
    for name in call("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "all"],
    ):
        call("git", *step, cwd=folder)
    return folder


def test_the_zip_meets_the_plugin_repositorys_rules(plugin_zip, tmp_path):
    with zipfile.ZipFile(plugin_zip) as archive:
        names = archive.namelist()
        archive.extractall(tmp_path)
    assert plugin_zip.stat().st_size < 25e6
    assert {name.split("/")[0] for name in names} == {"pavetrace"}
    assert {"pavetrace/LICENSE", "pavetrace/metadata.txt", "pavetrace/__init__.py"} <= set(names)
    assert not [
        n for n in names if re.search(r"/\.|__pycache__|/tools/|\.(so|dll|exe|pkl|pyd)$", n)
    ]
    assert (tmp_path / "pavetrace/models/network.onnx").stat().st_size <= 12e6
    call(sys.executable, "-m", "bandit", "-r", tmp_path)
    metadata = configparser.ConfigParser()
    metadata.read(tmp_path / "pavetrace/metadata.txt")
    assert (
        metadata["general"]["version"]
        == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    )


@pytest.mark.parametrize(("qgis", "numpy"), [("bare-3.40", "1.26."), ("bare-3.44", "2.")])
def test_the_zip_on_a_bare_qgis_asks_installs_and_surveys(
    plugin_zip, drive, tmp_path, features, layers_in, qgis_app, qgis, numpy
):
    prefix = Path(sys.prefix).with_name(qgis)
    bare = QgisProcess(tmp_path / "profile", link=False, prefix=prefix)
    shutil.unpack_archive(plugin_zip, bare.plugins)
    bare.enable()
    with pytest.raises(RuntimeError, match="pavetrace:installlibraries"):
        bare.run("survey", **drive.inputs)
    with pytest.raises(RuntimeError, match="CONFIRM"):
        bare.run("installlibraries")
    assert not list(bare.home.rglob("cv2"))
    assert "opencv-python-headless" in bare.run("installlibraries", CONFIRM=True)["INSTALLED"]
    assert not list(bare.home.glob("**/batch-*/numpy"))
    assert call(
        prefix / "bin/python", "-c", "import numpy; print(numpy.__version__)", env=bare.environment
    ).startswith(numpy)
    layers = layers_in(tmp_path)
    # Short segments, so that one is bad enough for the report to show its photograph.
    bare.run("survey", **drive.inputs, **layers, SEGMENT_LENGTH=10)
    assert len(features(layers["CRACKS"])) == 3
    bare.run("plan", SEGMENTS=layers["SEGMENTS"], BUDGET=1000, OUTPUT=tmp_path / "plan.gpkg")
    bare.run(
        "report",
        **layers,
        PLAN=tmp_path / "plan.gpkg",
        OUTPUT=tmp_path / "a.pdf",
        SPREADSHEET=tmp_path / "a.xlsx",
    )
    assert b"/Subtype /Image" in (tmp_path / "a.pdf").read_bytes()
    record = tmp_path / "town.gpkg"
    bare.run("importlayers", RECORD=record, CRACKS=layers["CRACKS"], COVERAGE=layers["COVERAGE"])
    assert len(features(f"{record}|layername=cracks")) == 3


def test_a_git_clone_in_the_plugin_folder_surveys(repository, drive, tmp_path, features, qgis_app):
    qgis = QgisProcess(tmp_path, link=False)
    call("git", "clone", repository, qgis.plugins / "pavetrace")
    qgis.enable()
    assert (
        len(features(qgis.run("survey", **drive.inputs, CRACKS=tmp_path / "a.gpkg")["CRACKS"])) == 3
    )


def test_pip_installs_a_core_that_needs_no_qgis(repository, drive, tmp_path):
    clean = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PROJ_DATA")
    }
    options = {"env": clean, "cwd": tmp_path}
    call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, repository, **options)
    call(sys.executable, "-m", "venv", tmp_path / "venv", **options)
    python = tmp_path / "venv/bin/python"
    for source in (next(tmp_path.glob("*.whl")), f"git+{repository.as_uri()}"):
        call(python, "-m", "pip", "install", "--no-compile", source, **options)
        count, where = call(
            python, "-c", SURVEY, drive.video, drive.track, "snapshots", **options
        ).split()
        assert count == "3" and where.startswith(str(tmp_path))
        call(python, "-m", "pip", "uninstall", "-y", "pavetrace", **options)


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        p.parent.relative_to(ROOT)
        for name in ("core", "processing", "ui")
        for p in (ROOT / name).rglob("__init__.py")
    ]
    assert {".".join(("pavetrace", *path.parts)) for path in found} <= set(listed)


def test_the_spanish_translation_is_complete_and_compiled(qgis_app):
    def placeholders(text):
        return sorted(part[1:3] for part in Formatter().parse(text) if part[1])

    spanish, compiled = translations.translations(ROOT / "i18n/pavetrace_es.ts"), QTranslator()
    assert compiled.load(str(ROOT / "i18n/pavetrace_es.qm"))
    for text in translations.source_texts():
        assert compiled.translate("PaveTrace", text.encode()) == spanish[text] != ""
        assert placeholders(spanish[text]) == placeholders(text)
