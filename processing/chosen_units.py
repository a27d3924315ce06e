"""The user's units and currency, kept in the QGIS profile."""

from qgis.core import QgsSettings

from ..core.units import Units

_US, _CURRENCY = "pavetrace/us_units", "pavetrace/currency"


def stored_units() -> Units:
    settings = QgsSettings()
    return Units(us=settings.value(_US, False, bool), currency=settings.value(_CURRENCY, "", str))


def store_units(chosen: Units) -> None:
    settings = QgsSettings()
    settings.setValue(_US, chosen.us)
    settings.setValue(_CURRENCY, chosen.currency)
    settings.sync()
