"""Running the real qgis_process on the plugin, in a profile of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


class QgisProcess:
    """With `link`, the checkout is the profile's plugin. `prefix` is the QGIS environment."""

    def __init__(self, home: Path, link: bool = True, prefix: Path = Path(sys.prefix)) -> None:
        self.home, self._prefix = home, prefix
        self.plugins = home / "profiles/default/python/plugins"
        self.plugins.mkdir(parents=True, exist_ok=True)
        if link and not (self.plugins / "pavetrace").exists():
            (self.plugins / "pavetrace").symlink_to(ROOT)
        share = prefix / "share"
        self.environment = os.environ | {
            "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": f"{share / 'qgis/python'}{os.pathsep}{share / 'qgis/python/plugins'}",
            "QGIS_PREFIX_PATH": str(prefix),
            "QGIS_CUSTOM_CONFIG_PATH": str(home),
            "QGIS_PLUGINPATH": "",
            "PROJ_DATA": str(share / "proj"),
            "GDAL_DATA": str(share / "gdal"),
            "QT_QPA_PLATFORM": "offscreen",
        }
        if link:
            self.enable()

    def start(self, *arguments: str, **options: Any) -> subprocess.Popen:
        command = [str(self._prefix / "bin/qgis_process"), *arguments]
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            command, env=self.environment, cwd=self.home, text=True, **pipes, **options
        )

    def enable(self) -> None:
        self.start("plugins", "enable", "pavetrace").communicate()

    def launch(
        self, algorithm: str, parameters: dict[str, Any], **options: Any
    ) -> subprocess.Popen:
        pairs = (f"{name}={value}" for name, value in parameters.items())
        return self.start("run", f"pavetrace:{algorithm}", "--json", "--", *pairs, **options)

    def run(self, algorithm: str, **parameters: Any) -> dict[str, Any]:
        """The algorithm's results. A failure raises RuntimeError with what it printed."""
        process = self.launch(algorithm, parameters)
        output, errors = process.communicate()
        if process.returncode:
            raise RuntimeError(errors + output)
        return json.loads(output)["results"]
