"""Deterioration and the programme, on San Diego's ratings of 2016 and 2023."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from ...core.planning import Policy, programme
from ...core.planning.deterioration import RISE_BY_CHANCE, Curve, Decline, Family, fit
from ..simulator.rated_town import rated_blocks

_YEARS_APART = 7
_BUDGETS = (15e6, 30e6, 60e6, 120e6)


def _rows(data: Path) -> list[dict[str, str]]:
    with (data / "pci_history" / "san_diego.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def _halves(data: Path) -> list[np.ndarray]:
    """Of the blocks rated twice, at random: those to fit, and those held out."""
    twice = [(row["pci_2016"], row["pci_2023"]) for row in _rows(data)]
    pairs = np.array([pair for pair in twice if all(pair)], float)
    return np.array_split(np.random.default_rng(0).permutation(pairs), 2)


def _fitted(pairs: np.ndarray) -> Curve:
    return fit([Decline(before, after, _YEARS_APART) for before, after in pairs.tolist()], Curve())


def deterioration(data: Path, work: Path) -> None:
    """The straight lines are fitted to the same blocks as the curve, with the same loss."""
    fitting, held_out = _halves(data)
    earlier, later = fitting[fitting[:, 1] <= fitting[:, 0] + RISE_BY_CHANCE].T

    def robustly(errors: object, start: list[float]) -> np.ndarray:
        return least_squares(errors, start, loss="soft_l1", f_scale=3).x

    (drop,) = robustly(lambda x: (earlier - x[0]).clip(0) - later, [10])
    slope, offset = robustly(lambda x: (x[0] * earlier + x[1]).clip(0) - later, [1, -10])
    curve, (before, after) = _fitted(fitting), held_out.T
    forecasts = {
        "no change": before,
        f"straight line, {drop / _YEARS_APART:.1f} points a year": (before - drop).clip(0),
        f"regression, {slope:.2f} x PCI {offset:+.1f}": (slope * before + offset).clip(0),
        "default curve": Curve().later(before, _YEARS_APART),
        f"fitted curve, {curve.years_to_60} years to 60, shape {curve.shape}": curve.later(
            before, _YEARS_APART
        ),
    }
    untreated = after <= before + RISE_BY_CHANCE
    print(f"Held out: {untreated.sum():,} blocks that did not rise, of {len(after):,}")
    for name, forecast in forecasts.items():
        errors = forecast - after
        print(
            f"{name}: mean error {abs(errors[untreated]).mean():.1f}, "
            f"bias {errors[untreated].mean():+.1f}; on all, {abs(errors).mean():.1f}"
        )


def programmes(data: Path, work: Path) -> None:
    """The ratings and the curve are real. The blocks' sizes and the prices are not."""
    pcis = [float(row["pci_2023"]) for row in _rows(data) if row["pci_2023"]]
    blocks = [replace(block, pci_min=None, pci_max=None) for block in rated_blocks(pcis)]
    policy = Policy(curves={Family(): _fitted(_halves(data)[0])})
    for budget in _BUDGETS:
        result = programme(blocks, [budget] * 5, policy, target_pci=0)
        last = result.forecast[-1]
        worst = next(row for row in reversed(result.scenarios) if row.scenario == "Worst first")
        print(
            f"{len(blocks):,} blocks, {budget:,.0f} a year: benefit {result.gain_pct:+.0f}%, "
            f"gap {result.gap_pct}%; PCI from {last.pci_start} to {last.mean_pci}, worst first "
            f"{worst.mean_pci}, no work {last.pci_no_work}; poor {last.poor_pct}%, worst first "
            f"{worst.poor_pct}%"
        )
