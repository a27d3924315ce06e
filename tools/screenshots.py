"""Drive the real QGIS window from an empty project to the PDF: screenshots DEMO IMAGES."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .qgis_process import QgisProcess

_WALK = """
import sys
sys.path.append({plugins!r})
from pavetrace.tools.walkthrough import start
start({images!r})
"""
_SETTINGS = r"""
[PythonPlugins]
pavetrace=true
processing=true
[core]
NewsFeed\httpsfeedqgisorg\disabled=true
"""


def main(demo: Path, images: Path) -> None:
    images.mkdir(parents=True, exist_ok=True)
    shutil.copy(demo / "map.png", images / "map.png")
    with tempfile.TemporaryDirectory(prefix="survey") as name:
        home = Path(name)
        qgis = QgisProcess(home / "qgis")
        shutil.copy(demo / "roads.geojson", home)
        (home / "monday").mkdir()
        for file in ("drive.mp4", "track.gpx"):
            shutil.copy(demo / file, home / "monday")
        (qgis.home / "profiles/default/QGIS").mkdir(exist_ok=True)
        (qgis.home / "profiles/default/QGIS/QGIS3.ini").write_text(_SETTINGS)
        script = _WALK.format(plugins=str(qgis.plugins), images=str(images))
        (home / "walk.py").write_text(script)
        environment = qgis.environment | {"QT_QPA_PLATFORM": "xcb", "HOME": name}
        command = ["qgis", "--nologo", "--noversioncheck", "--code", str(home / "walk.py")]
        subprocess.run(command, env=environment, cwd=home, check=True, timeout=600)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
