"""pavetrace:setunits"""

from typing import Any

from qgis.core import QgsProcessingOutputString

from ...core.errors import InputError
from ...core.language import tr
from ...core.units import Units
from .. import parameters as define
from ..algorithm import Algorithm
from ..chosen_units import store_units, stored_units
from ..inputs import Inputs
from ..outputs import Outputs

_LONGEST_CURRENCY = 8


class SetUnits(Algorithm):
    NAME = "setunits"
    GROUP = "manage"
    NEEDS_LIBRARIES = False

    def displayName(self) -> str:
        return tr("Units and currency")

    def shortHelpString(self) -> str:
        return tr(
            "Chooses the units and the currency of dialogs, the price table, reports, work lists "
            "and the web map. The layers' fields stay metric, and no price is converted."
        )

    def parameters(self) -> list[Any]:
        now = stored_units()
        currency = define.text("CURRENCY", tr("Currency"), tr("A symbol or a code: $, € or CHF."))
        currency.setDefaultValue(now.currency or None)
        systems = [tr("Metric"), tr("US (feet, square yards and miles)")]
        return [
            define.choice("UNITS", tr("Units"), tr("For all projects."), systems, int(now.us)),
            currency,
        ]

    def figures(self) -> list[Any]:
        return [QgsProcessingOutputString("CURRENCY", tr("Currency"))]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        currency = inputs.text("CURRENCY")
        if len(currency) > _LONGEST_CURRENCY or any(map(str.isdigit, currency)):
            raise InputError(tr("Give the currency as a symbol or a code: $, € or CHF."))
        store_units(Units(us=inputs.choice("UNITS") == 1, currency=currency))
        return {"CURRENCY": currency}
