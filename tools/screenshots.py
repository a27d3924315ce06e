"""Drive the real QGIS window from an empty project to the PDF: screenshots DEMO IMAGES."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .qgis_process import QgisProcess

_START = """
import sys
sys.path.append({plugins!r})
from {module} import start
start({argument!r})
"""
_SETTINGS = r"""
[PythonPlugins]
pavetrace=true
processing=true
[core]
NewsFeed\httpsfeedqgisorg\disabled=true
"""


def run_in_window(home: Path, module: str, argument: Path) -> None:
    """Starts QGIS in `home`, under Xvfb, and calls the module's `start` inside it."""
    qgis = QgisProcess(home / "qgis")
    (qgis.home / "profiles/default/QGIS").mkdir(exist_ok=True)
    (qgis.home / "profiles/default/QGIS/QGIS3.ini").write_text(_SETTINGS)
    script = _START.format(plugins=str(qgis.plugins), module=module, argument=str(argument))
    (home / "start.py").write_text(script)
    environment = qgis.environment | {"QT_QPA_PLATFORM": "xcb", "HOME": str(home)}
    command = ["qgis", "--nologo", "--noversioncheck", "--code", str(home / "start.py")]
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1400x860x24"]
    subprocess.run([*screen, *command], env=environment, cwd=home, check=True, timeout=900)


def main(demo: Path, images: Path) -> None:
    images.mkdir(parents=True, exist_ok=True)
    for picture in ("map.png", "mosaic.jpg"):
        shutil.copy(demo / picture, images / picture)
    with tempfile.TemporaryDirectory(prefix="survey") as name:
        home = Path(name)
        shutil.copy(demo / "roads.geojson", home)
        (home / "monday").mkdir()
        for file in ("drive.mp4", "track.gpx"):
            shutil.copy(demo / file, home / "monday")
        run_in_window(home, "pavetrace.tools.walkthrough", images)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
