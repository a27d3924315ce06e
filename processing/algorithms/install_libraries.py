"""pavetrace:installlibraries"""

from __future__ import annotations

from pathlib import Path
from typing import Any
from urllib.parse import quote

from qgis.core import Qgis, QgsApplication, QgsNetworkAccessManager, QgsProcessingOutputString
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtNetwork import QNetworkProxy, QNetworkProxyQuery

from ... import libraries
from ...core.errors import InputError
from ...core.language import tr
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs

_SCHEMES = {
    QNetworkProxy.ProxyType.HttpProxy: "http",
    QNetworkProxy.ProxyType.HttpCachingProxy: "http",
    QNetworkProxy.ProxyType.Socks5Proxy: "socks5h",
}


def _proxy() -> str | None:
    """The one by which QGIS itself would go to PyPI. Asking makes no connection."""
    query = QNetworkProxyQuery(QUrl("https://pypi.org/simple/"))
    for proxy in QgsNetworkAccessManager.instance().proxyFactory().queryProxy(query)[:1]:
        if proxy.type() in _SCHEMES and proxy.hostName():
            login = f"{quote(proxy.user(), '')}:{quote(proxy.password(), '')}@" * bool(proxy.user())
            return f"{_SCHEMES[proxy.type()]}://{login}{proxy.hostName()}:{proxy.port()}"
    return None


def _wheels_parameter() -> Any:
    parameter = define.folder(
        "WHEELS",
        tr("Folder of wheels"),
        tr(
            "For a computer that is offline. Run this without confirming, and it gives the "
            "command that fills the folder on another computer."
        ),
    )
    parameter.setFlags(parameter.flags() | Qgis.ProcessingParameterFlag.Optional)
    return parameter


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
            ),
            _wheels_parameter(),
        ]

    def figures(self) -> list[Any]:
        return [QgsProcessingOutputString("INSTALLED", tr("Libraries installed"))]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        lacking = libraries.missing()
        if lacking:
            libraries.check_own_libraries()
        if lacking and not inputs.switch("CONFIRM"):
            raise InputError(
                tr(
                    "Missing: {names}. To download them, run this again "
                    "and confirm (CONFIRM=true). If this computer is offline, run the following on "
                    "one like it, and give its folder as WHEELS: {command}",
                    command=libraries.download_command(),
                    names=", ".join(lacking),
                )
            )
        folder = libraries.folder_in(Path(QgsApplication.qgisSettingsDirPath()))
        source = libraries.Source(proxy=_proxy(), wheels=inputs.optional_path("WHEELS"))
        installed = libraries.install(folder, source, inputs.progress)
        inputs.progress.info(tr("PaveTrace has all the libraries that it needs."))
        return {"INSTALLED": " ".join(installed)}
