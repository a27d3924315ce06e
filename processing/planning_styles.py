"""How plans, programmes and work lists look."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from qgis.core import QgsExpression, QgsRuleBasedRenderer, QgsVectorLayer

from ..core.language import tr
from ..core.planning.results import AND
from ..core.planning.treatments import title_of
from ..core.publishing.work_colours import work_colour
from .styles import line

_WORK_MM = 2.2


def _draw(layer: QgsVectorLayer, rules: Sequence[tuple[str, Any, str]]) -> None:
    root = QgsRuleBasedRenderer.Rule(None)
    for rule, symbol, title in rules:
        root.appendChild(QgsRuleBasedRenderer.Rule(symbol, 0, 0, rule, title))
    layer.setRenderer(QgsRuleBasedRenderer(root))


def _unfunded() -> tuple[str, Any, str]:
    rule = '"treatment" is not null and not "funded"'
    return rule, line("#404040", 1, True), tr("Needed, not funded")


def plan(layer: QgsVectorLayer, treatments: Sequence[str]) -> None:
    """A segment that has its potholes filled as well is drawn by its other treatment."""
    rules = []
    for index, name in enumerate(treatments):
        alone, second = map(QgsExpression.quotedString, (name, AND + name))
        ends_with = f'right("treatment", length({second})) = {second}'
        rule = f'"funded" and ("treatment" = {alone} or {ends_with})'
        rules.append((rule, line(work_colour(index), _WORK_MM), title_of(name)))
    _draw(
        layer, [*rules, _unfunded(), ('"treatment" is null', line("#bdbdbd", 0.5), tr("No work"))]
    )


def programme(layer: QgsVectorLayer, years: Sequence[int], thickness: float = 1) -> None:
    """By year. Later years are narrower, so that the earlier work on a street shows beside them."""
    rules = []
    for index, year in enumerate(years):
        width_mm = thickness * _WORK_MM * (1 - 0.6 * index / len(years))
        symbol = line(work_colour(index), width_mm)
        symbol.symbolLayer(0).setRenderingPass(index)
        rules.append((f'"year" = {int(year)} and coalesce("potholes", 0) = 0', symbol, str(year)))
    _draw(
        layer, [*rules, ('"potholes" > 0', line("#404040", 0.5 * thickness, True), tr("Potholes"))]
    )
    layer.setDisplayExpression("concat(\"year\", ' ', coalesce(street, road_id), ': ', treatment)")


def unfunded(layer: QgsVectorLayer) -> None:
    _draw(layer, [_unfunded()])
