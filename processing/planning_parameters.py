"""The parameters that `plan` and `programme` share, and those that take their results."""

from __future__ import annotations

from typing import Any

from qgis.core import Qgis, QgsProcessingParameterNumber

from ..core.language import tr
from ..core.units import units
from . import parameters as define

_MOST_MONEY = 1e15


def in_currency(title: str) -> str:
    return f"{title} ({currency})" if (currency := units().currency) else title


def whole_number(
    name: str, title: str, help_text: str, limits: tuple[int, int], default: int | None = None
) -> Any:
    kind = Qgis.ProcessingNumberParameterType.Integer
    parameter = QgsProcessingParameterNumber(name, title, kind, default, default is None, *limits)
    return define.helped(parameter, help_text)


def budget(title: str) -> Any:
    return define.number(
        "BUDGET",
        in_currency(title),
        tr("In the currency of the price table."),
        (0, _MOST_MONEY),
        optional=False,
    )


def price_table(help_text: str) -> Any:
    title = tr("Table of treatments and prices")
    return define.layer("TREATMENTS", title, help_text, define.TABLE, True)


def policy() -> list[Any]:
    between = tr("Street names, road_ids or block_ids, with semicolons between them.")
    return [
        price_table(tr("A CSV file or a spreadsheet. Every row that suits a road is considered.")),
        define.field(
            "WEIGHT_FIELD",
            tr("Traffic or importance field"),
            tr("Multiplies each segment's benefit. An empty value counts as the median."),
            "SEGMENTS",
        ),
        define.field(
            "CLASS_FIELD",
            tr("Road class field"),
            tr("Such as arterial or residential. Each class wears at its own rate."),
            "SEGMENTS",
        ),
        define.advanced(
            define.number(
                "LEAST_JOB",
                in_currency(tr("Cost of the least job worth letting")),
                tr("Smaller ones, potholes aside, join a neighbour or wait. Blank is 250."),
                (0, _MOST_MONEY),
            )
        ),
        define.advanced(
            define.text(
                "FORCE_IN",
                tr("Streets to treat whatever their benefit"),
                f"{between} {tr('A year may follow a name, as in Mill Lane: 2030.')}",
            )
        ),
        define.advanced(define.text("KEEP_OUT", tr("Streets to leave alone"), between)),
    ]


def plan_in(help_text: str) -> Any:
    return define.layer("PLAN", tr("Programme or maintenance plan"), help_text, define.LINES, True)


def record_or_layers() -> list[Any]:
    record = define.record(tr("Or leave it blank, and give the layers."))
    record.setFlags(record.flags() | Qgis.ProcessingParameterFlag.Optional)
    instead = tr("In place of the record's, such as a selection.")
    return [
        record,
        define.layer("SEGMENTS", tr("Road condition"), instead, define.LINES, True),
        define.layer("CRACKS", tr("Cracks"), instead, define.POINTS, True),
    ]
