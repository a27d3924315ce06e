"""Playing a programme out year by year."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .courses import NONE
from .effects import Effects, Offer, State

#: From the lots' state and the year, to each lot's treatment in that year.
Chooser = Callable[[State, int], np.ndarray]


@dataclass(frozen=True)
class Done:
    """An offer that was taken up."""

    offer: Offer
    pci_after: np.ndarray
    benefit: np.ndarray


@dataclass(frozen=True)
class Played:
    """Without the potholes. `pci`, shape (lots, years), and the backlog are at each year's end."""

    done: list[Done]
    pci: np.ndarray
    spent_cents: np.ndarray
    backlog_cents: np.ndarray

    @property
    def benefit(self) -> float:
        return float(sum(each.benefit.sum() for each in self.done))


def usual_jobs(effects: Effects, state: State, year: int) -> tuple[np.ndarray, np.ndarray]:
    """Each lot's first treatment of the table that suits it, and the cents that it would cost."""
    treatment, cents = np.full(len(state.lot), NONE), np.zeros(len(state.lot))
    for offer in reversed(list(effects.sensible_offers(state, year))):
        treatment[offer.which], cents[offer.which] = offer.treatment, offer.cents
    return treatment, cents


def worst_first(effects: Effects, budgets: np.ndarray) -> Chooser:
    """Going up from the lowest PCI, each lot gets its usual job if the money left allows."""

    def choose(state: State, year: int) -> np.ndarray:
        treatment, cents = usual_jobs(effects, state, year)
        treatment[effects.lots.kept_out] = NONE
        order = np.argsort(effects.pci(state, year), kind="stable")
        order, left = order[treatment[order] != NONE], float(budgets[year])
        for lot, cost in zip(order.tolist(), cents[order].tolist()):
            if cost <= left:
                left -= cost
            else:
                treatment[lot] = NONE
        return treatment

    return choose


def play(effects: Effects, years: int, choose: Chooser) -> Played:
    state, done = effects.start(), []
    pci, spent, backlog = np.zeros((len(effects.lots), years)), np.zeros(years), np.zeros(years)
    for year in range(years):
        treatment = choose(state, year)
        for offer in list(effects.offers(state, year)):
            offer = offer.only(treatment[offer.which] == offer.treatment)
            after, benefit = effects.carry_out(state, offer)
            state.update(offer.which, after)
            done.append(Done(offer=offer, pci_after=effects.pci(after, year), benefit=benefit))
            spent[year] += offer.cents.sum()
        pci[:, year] = effects.pci(state, year + 1)
        backlog[year] = usual_jobs(effects, state, year + 1)[1].sum()
    return Played(done=done, pci=pci, spent_cents=spent, backlog_cents=backlog)
