"""Which of the project's layers are PaveTrace results, told by their fields."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProject, QgsVectorLayer

# In this order, since a plan has a segment's fields too.
_TELLING_FIELDS = {
    "PLAN": "funded",
    "SEGMENTS": "pci_est",
    "CRACKS": "snapshot",
    "COVERAGE": "valid",
}


def role(layer: Any) -> str | None:
    """The name of the parameter that the layer suits."""
    names = (
        layer.fields().names() if isinstance(layer, QgsVectorLayer) and layer.isSpatial() else []
    )
    return next((name for name, field in _TELLING_FIELDS.items() if field in names), None)


def topmost_results() -> dict[str | None, str]:
    """The id of the highest layer of each role."""
    return {
        role(layer): layer.id()
        for layer in QgsProject.instance().layerTreeRoot().layerOrder()[::-1]
    }
