"""The rows of a programme's layers."""

from __future__ import annotations

from dataclasses import dataclass

from ..records import Geometry

#: The `prices` of a job.
EXAMPLE_PRICES, OWN_PRICES = "example", "own"
#: Between the two treatments of a segment that has its potholes filled as well.
AND = " + "


@dataclass
class Job:
    """One treatment of one piece of road. Neighbours that are let together share a `priority`.

    Its quantity is whichever of `treated_m2`, `crack_m` and `potholes` it is priced by. `budget` is
    that of its year. `potholes_left` are those that a filling leaves for want of money.
    """

    line: Geometry = None
    priority: int = 0
    year: int | None = None
    road_id: str = ""
    block_id: str | None = None
    street: str | None = None
    from_street: str | None = None
    to_street: str | None = None
    from_m: float = 0.0
    to_m: float = 0.0
    length_m: float = 0.0
    treatment: str = ""
    mends: str | None = None
    treated_m2: float | None = None
    crack_m: float | None = None
    potholes: int | None = None
    cost: float = 0.0
    benefit: float = 0.0
    pci_est: float | None = None
    pci_before: float | None = None
    pci_after: float | None = None
    funded: bool = False
    uncertain: bool = False
    reason: str = ""
    budget: float | None = None
    currency: str | None = None
    prices: str | None = None
    potholes_left: int | None = None


@dataclass
class Work:
    """What a one-year plan says of one segment. `cost` takes in `pothole_cost`."""

    treatment: str | None = None
    cost: float | None = None
    priority: int | None = None
    funded: bool = False
    benefit: float | None = None
    reason: str | None = None
    uncertain: bool = False
    mends: str | None = None
    treated_m2: float | None = None
    crack_m: float | None = None
    potholes: int | None = None
    pothole_cost: float | None = None
    pci_before: float | None = None
    pci_after: float | None = None
    budget: float | None = None
    currency: str | None = None
    prices: str | None = None
    potholes_left: int | None = None


@dataclass
class ForecastYear:
    """The network at the end of a year. Means and shares are by area.

    It is `rated_m` long. Its mean is `pci_rated` as rated, and `pci_start` with old ratings aged.
    """

    year: int = 0
    budget: float = 0.0
    spent: float = 0.0
    mean_pci: float = 0.0
    poor_pct: float = 0.0
    backlog: float = 0.0
    pci_no_work: float = 0.0
    pci_worst_first: float = 0.0
    pci_start: float = 0.0
    pci_rated: float | None = None
    rated_m: float | None = None
    currency: str | None = None
    prices: str | None = None


@dataclass
class ScenarioYear:
    scenario: str = ""
    year: int = 0
    budget: float = 0.0
    spent: float = 0.0
    mean_pci: float = 0.0
    poor_pct: float = 0.0
    backlog: float = 0.0
    pci_start: float = 0.0
    pci_rated: float | None = None
    rated_m: float | None = None
    currency: str | None = None
    prices: str | None = None
