"""Finding, among the project's layers, the tables that go with a programme."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProject

from .project_layers import from_the_top

_TELLING_FIELDS = {"FORECAST": "pci_no_work", "SCENARIOS": "scenario"}


def _spent(table: Any) -> float:
    """Of several scenarios, the first is the programme's own."""
    rows = list(table.getFeatures())
    if "scenario" in table.fields().names():
        rows = [row for row in rows if row["scenario"] == rows[0]["scenario"]]
    return sum(float(row["spent"]) for row in rows)


def tables_of(plan_id: str | None) -> dict[str, str]:
    """By parameter, the forecast and the scenarios that spend what that layer's jobs cost."""
    plan = QgsProject.instance().mapLayer(plan_id or "")
    if plan is None or not {"year", "cost", "mends"} <= set(plan.fields().names()):
        return {}
    cost = sum(job["cost"] or 0 for job in plan.getFeatures())
    return {
        name: table.id()
        for table in reversed(from_the_top())
        for name, field in _TELLING_FIELDS.items()
        if {field, "spent"} <= set(table.fields().names()) and abs(_spent(table) - cost) < 1
    }
