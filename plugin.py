"""What QGIS calls to load and unload PaveTrace."""

from pathlib import Path
from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QTranslator

from . import libraries
from .core.language import use_translator
from .processing.provider import Provider


class PaveTracePlugin:
    def __init__(self, iface: Any) -> None:
        self._iface = iface
        self._provider: Provider | None = None
        self._menu: Any = None
        translator = QTranslator()
        # Only the first knows of `qgis --lang`, and only the second is set under qgis_process.
        language = QgsApplication.instance().translation() or QgsApplication.locale()
        if translator.load(f"pavetrace_{language}", str(Path(__file__).with_name("i18n"))):
            use_translator(lambda text: translator.translate("PaveTrace", text.encode()) or text)
        libraries.use(libraries.folder_in(Path(QgsApplication.qgisSettingsDirPath())))

    def initProcessing(self) -> None:
        if self._provider is None:
            self._provider = Provider()
            QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        from .ui.menu import Menu

        self.initProcessing()
        self._menu = Menu(self._iface)

    def unload(self) -> None:
        if self._menu:
            self._menu.remove()
        if self._provider:
            QgsApplication.processingRegistry().removeProvider(self._provider)
        self._provider = self._menu = None
