"""pavetrace:installlibraries"""

from pathlib import Path
from typing import Any

from qgis.core import QgsApplication, QgsProcessingOutputString

from ... import libraries
from ...core.errors import InputError
from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs


class InstallLibraries(Algorithm):
    NAME = "installlibraries"
    NEEDS_LIBRARIES = False

    def displayName(self) -> str:
        return tr("Install libraries")

    def shortHelpString(self) -> str:
        return tr(
            "Downloads the Python libraries that PaveTrace needs and QGIS lacks (about 130 MB) "
            "from PyPI into your QGIS profile. QGIS's own libraries are not changed. Nothing is "
            "downloaded unless you confirm."
        )

    def parameters(self) -> list[Any]:
        return [
            define.switch(
                "CONFIRM",
                tr("Download and install them"),
                tr("Without this, the missing libraries are only listed."),
                False,
            )
        ]

    def figures(self) -> list[Any]:
        return [QgsProcessingOutputString("INSTALLED", tr("Libraries installed"))]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        lacking = libraries.missing()
        if lacking and not inputs.switch("CONFIRM"):
            raise InputError(
                tr(
                    "Missing: {names}. To download them, run this again "
                    "and confirm (CONFIRM=true).",
                    names=", ".join(lacking),
                )
            )
        folder = libraries.folder_in(Path(QgsApplication.qgisSettingsDirPath()))
        installed = libraries.install(folder, inputs.progress)
        inputs.progress.info(tr("PaveTrace has all the libraries that it needs."))
        return {"INSTALLED": " ".join(installed)}
