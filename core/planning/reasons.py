"""Why each job was or was not chosen, in words."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ..language import tr
from ..units import money
from .doubt import Otherwise
from .effects import Offer
from .lots import FREE
from .planner import Optimum, Planner
from .treatments import title_of


class Reasons:
    """`offers` are those that each lot would have with no work, soonest first."""

    def __init__(self, planner: Planner, optimum: Optimum, currency: str) -> None:
        self._planner, self._currency = planner, currency
        outcome, start = optimum.outcome, planner.effects.start()
        self._after_potholes = outcome.budgets - outcome.pothole_cents
        self._left = outcome.budgets - outcome.spent
        self._forced_cents = self._after_potholes - optimum.forced.budgets
        self._not_forced = {*optimum.forced.unsuited, *optimum.forced.unpaid}
        self.offers: dict[int, list[tuple[Offer, int]]] = defaultdict(list)
        for year in range(planner.years):
            for offer in planner.effects.offers(start, year):
                for index, lot in enumerate(offer.which.tolist()):
                    self.offers[lot].append((offer, index))

    def _money(self, cents: float) -> str:
        return money(cents / 100, self._currency)

    def _suits(self, offer: Offer, index: int) -> str:
        return tr(
            "PCI {pci:g} in {year} suits {treatment}.",
            pci=offer.pci[index],
            year=self._planner.policy.start.year + offer.year,
            treatment=title_of(self._planner.policy.treatments[offer.treatment].treatment),
        )

    def _lettable(self, lot: int) -> list[tuple[Offer, int]]:
        effects = self._planner.effects
        return [(o, i) for o, i in self.offers[lot] if o.cents[i] >= effects.least_cents(o.year)]

    def needed(self, lot: int) -> tuple[Offer, int]:
        """The job to list for a lot that has offers, and was given none of them."""
        return (self._lettable(lot) or self.offers[lot])[0]

    def chosen(self, lot: int, offer: Offer, index: int, is_first: bool) -> str:
        forced = self._planner.lots.forced_year[lot] != FREE and lot not in self._not_forced
        why = (
            tr("Funded: you forced it in.")
            if forced and is_first
            else tr("Funded: part of the programme that gives the most for the budget.")
        )
        return f"{self._suits(offer, index)} {why}"

    def passed_over(self, lot: int) -> str:
        return f"{self._suits(*self.needed(lot))} {self._why_not(lot)}"

    def _why_not(self, lot: int) -> str:
        lots, lettable = self._planner.lots, self._lettable(lot)
        offer, index = self.needed(lot)
        cost = self._money(offer.cents[index])
        if lots.kept_out[lot]:
            return tr("Not funded: you kept it out.")
        if not lots.weight[lot]:
            return tr("Not funded: its weight is zero.")
        if not lettable:
            return tr(
                "Not funded: at {cost} it is smaller than the least job, {least}.",
                cost=cost,
                least=self._money(self._planner.effects.least_cents(offer.year)),
            )
        if any(o.cents[i] <= self._left[o.year] for o, i in lettable):
            return tr("Not funded: it would not raise the PCI.")
        if offer.cents[index] > self._after_potholes[offer.year]:
            return tr(
                "Not funded: it costs {cost}, and that year's whole budget, less any potholes, "
                "is {budget}.",
                cost=cost,
                budget=self._money(self._after_potholes[offer.year]),
            )
        left = self._money(np.floor(self._left[offer.year] / 100) * 100)
        if self._forced_cents[offer.year]:
            return tr(
                "Not funded: it costs {cost}. What you forced in takes {forced} first, and {left} "
                "is left after the best use of the rest.",
                cost=cost,
                forced=self._money(self._forced_cents[offer.year]),
                left=left,
            )
        return tr(
            "Not funded: it costs {cost}, and {left} is left after jobs that together give more.",
            cost=cost,
            left=left,
        )

    def nothing_suits(self, lot: int, pci: float) -> str:
        lots = self._planner.lots
        if not lots.allowed[lot].any():
            return tr("The table has no treatment for its class and surface.")
        if lots.ready_year[lot] >= self._planner.years:
            return tr("It was treated too lately to be treated again.")
        return tr("No treatment applies at PCI {pci:.0f}.", pci=pci)


def in_doubt(otherwise: Otherwise) -> str:
    if otherwise.treatment is None:
        return tr("Check it: at PCI {pci:.0f} it would get no work.", pci=otherwise.pci)
    return tr(
        "Check it: at PCI {pci:.0f} it would get {treatment}.",
        pci=otherwise.pci,
        treatment=title_of(otherwise.treatment),
    )
