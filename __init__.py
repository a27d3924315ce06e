"""PaveTrace: road cracks from a drive's video and GPS track."""

from typing import Any


def classFactory(iface: Any) -> Any:
    # Imported here so that `pavetrace.core` works without QGIS.
    from .plugin import PaveTracePlugin

    return PaveTracePlugin(iface)
