"""The roads to plan for, as arrays. A lot is the least piece of road that is decided on."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np

from ..defect_classes import CLASSES, COUNT, KINDS, LINEAR, MENDED, total_field
from ..errors import InputError
from ..language import tr
from ..rating.pci import estimate
from ..rating.road_fields import are_surfaces, is_asphalt
from ..records import ASPHALT, LANE_WIDTH_M, Segment
from ..tables import listed
from .deterioration import Curve, Family, default_curve, whole_years
from .policy import Policy
from .treatments import POTHOLES, Treatment, row_called

#: Of a lot's `forced_year`: not forced in, and forced into whichever year first allows it.
FREE, SOONEST = -2, -1
# Pieces of block cracking are about 2 m across, which makes a metre of crack to the square metre.
_CRACK_M_PER_BLOCK_M2 = 1.0
_SUMMED = ("area_m2", "crack_m", "alligator_m2")
_AVERAGED = ("pci", "pci_unfilled", "pci_low", "pci_high", "mended_points", "weight")


@dataclass(frozen=True)
class Lots:
    """PCIs are as rated, `years_since` ago; all but `pci_unfilled` with the potholes filled.

    `crack_m` is NaN where no footage measured it. `mended_points` are those lost to sealed cracks
    and patches. `allowed` has a column for each treatment, by the lot's class and surface.
    """

    area_m2: np.ndarray
    crack_m: np.ndarray
    alligator_m2: np.ndarray
    pci: np.ndarray
    pci_unfilled: np.ndarray
    pci_low: np.ndarray
    pci_high: np.ndarray
    mended_points: np.ndarray
    weight: np.ndarray
    years_since: np.ndarray
    years_to_60: np.ndarray
    shape: np.ndarray
    ready_year: np.ndarray
    forced_year: np.ndarray
    kept_out: np.ndarray
    allowed: np.ndarray

    def __len__(self) -> int:
        return len(self.area_m2)

    def __getitem__(self, which: np.ndarray) -> Lots:
        return Lots(**{name: values[which] for name, values in vars(self).items()})

    def curve(self, which: np.ndarray | slice = slice(None)) -> Curve:
        return Curve(years_to_60=self.years_to_60[which], shape=self.shape[which])

    def joined(self, lot: np.ndarray) -> Lots:
        """Those that share a number in `lot` as one. They must be alike in all but quantities."""
        values = vars(self[np.unique(lot, return_index=True)[1]])
        values |= {name: np.bincount(lot, getattr(self, name)) for name in _SUMMED}
        for name in _AVERAGED:
            total = np.bincount(lot, getattr(self, name) * self.area_m2)
            values[name] = total / values["area_m2"]
        return Lots(**values)

    def likeness(self) -> np.ndarray:
        """A row for each, which is the same for those that may be joined."""
        names = (f.name for f in fields(self) if f.name not in (*_SUMMED, *_AVERAGED))
        return np.column_stack([*(getattr(self, name) for name in names), np.isnan(self.crack_m)])


def is_rated(segment: Segment) -> bool:
    known = segment.pci_est is not None and segment.condition not in ("unsurveyed", "excluded")
    return known and segment.length_m > 0


def area_m2(segment: Segment) -> float:
    return segment.length_m * (segment.width_m or LANE_WIDTH_M)


def crack_m(segment: Segment) -> float:
    """Of open cracks that could be sealed."""
    linear_m = sum(getattr(segment, total_field(kind)) for kind in LINEAR)
    return float(linear_m + _CRACK_M_PER_BLOCK_M2 * segment.block_m2)


def families(segments: Sequence[Segment], classes: Sequence[str]) -> list[Family]:
    """A surface that is not known to be another is taken for asphalt."""
    surfaces = {
        value: value.strip().casefold()
        for value in {segment.surface for segment in segments}
        if value and are_surfaces([value]) and not is_asphalt(value)
    }
    return [
        Family(road_class.strip().casefold(), surfaces.get(segment.surface or "", ASPHALT))
        for segment, road_class in zip(segments, classes or [""] * len(segments))
    ]


def weights(policy: Policy, count: int) -> list[float]:
    """A missing one counts as the median."""
    given = [weight for weight in policy.importance if weight is not None]
    if not all(0 <= weight < math.inf for weight in given):
        raise InputError(tr("The budget and the weights must be numbers, zero or more."))
    usual = float(np.median(given or [1]))
    return [usual if weight is None else weight for weight in policy.importance or [None] * count]


def _points_lost_to(segment: Segment, kinds: Iterable[str]) -> float:
    """How much higher its PCI would be without those defects."""
    quantities: dict[tuple[str, str | None], float] = {
        (kind, None): getattr(
            segment, f"n_{kind}" if CLASSES[kind].measure == COUNT else total_field(kind)
        )
        for kind in KINDS
    }
    quantities = {key: quantity for key, quantity in quantities.items() if quantity}
    rest = {key: quantity for key, quantity in quantities.items() if key[0] not in kinds}
    if rest == quantities:
        return 0.0
    seen_m2 = segment.seen_m2 or area_m2(segment)
    lost, lost_without = (100 - estimate(each, seen_m2) for each in (quantities, rest))
    # The totals do not say where the defects lie or how severe they are, which the PCI knew.
    share = max(0.0, 1 - lost_without / lost) if lost else 0.0
    return share * min(lost, 100 - (segment.pci_est or 0))


def _condition(segment: Segment) -> dict[str, float]:
    pci, area = segment.pci_est or 0, area_m2(segment)
    from_footage = segment.rated_by in (None, "survey")
    measured = crack_m(segment) or (segment.seen_m2 and from_footage)
    # What was not seen of the road is taken to be like what was.
    whole = max(1.0, area / (segment.seen_m2 or area))
    filled, mended = 0.0, 0.0
    if from_footage and segment.seen_m2 and segment.n_pothole and pci < 100:
        filled = _points_lost_to(segment, ["pothole"]) / (100 - pci)
    if from_footage and (segment.sealed_m or segment.patch_m2):
        mended = _points_lost_to(segment, MENDED)
    low = pci if segment.pci_min is None else min(pci, segment.pci_min)
    high = pci if segment.pci_max is None else max(pci, segment.pci_max)
    return {
        "area_m2": area,
        "crack_m": crack_m(segment) * whole if measured else math.nan,
        "alligator_m2": min(area, segment.alligator_m2 * whole),
        "pci": pci + filled * (100 - pci),
        "pci_unfilled": pci,
        "pci_low": low + filled * (100 - low),
        "pci_high": high + filled * (100 - high),
        "mended_points": mended,
    }


def _named(segments: Sequence[Segment], names: Iterable[str]) -> dict[str, list[int]]:
    """The segments of each street, road or block."""
    names = list(names)
    index = defaultdict(list)
    for number, segment in enumerate(segments if names else ()):
        own = {getattr(segment, field, None) for field in ("road_id", "block_id", "street")}
        for name in {" ".join(name.split()).casefold() for name in own if name}:
            index[name].append(number)
    found = {name: index[" ".join(name.split()).casefold()] for name in names}
    if unknown := [name for name, numbers in found.items() if not numbers]:
        raise InputError(
            tr(
                "No street, road_id or block_id is called {names}. Check the spelling, and "
                "put a semicolon between names.",
                names=listed(unknown),
            )
        )
    return found


def _wishes(segments: Sequence[Segment], policy: Policy, years: int) -> dict[str, np.ndarray]:
    forced_year, kept_out = np.full(len(segments), FREE), np.zeros(len(segments), bool)
    for numbers in _named(segments, policy.kept_out).values():
        kept_out[numbers] = True
    for name, numbers in _named(segments, policy.forced).items():
        year = policy.forced[name]
        if not any(is_rated(segments[number]) for number in numbers):
            raise InputError(
                tr("{name} has no rating, so it cannot be forced in. Give it one.", name=name)
            )
        if kept_out[numbers].any() or not (year is None or 0 <= year - policy.start.year < years):
            raise InputError(
                tr(
                    "{name} cannot be forced in: it is also kept out, or its year is not one of "
                    "the programme's.",
                    name=name,
                )
            )
        forced_year[numbers] = SOONEST if year is None else year - policy.start.year
    return {"forced_year": forced_year, "kept_out": kept_out}


def _allows(treatment: Treatment, family: Family, surface: str | None) -> bool:
    surfaces = {family.surface, (surface or "").strip().casefold()}
    return (
        treatment.mends != POTHOLES
        and (not treatment.classes or family.road_class in treatment.classes)
        and (not treatment.surfaces or not surfaces.isdisjoint(treatment.surfaces))
    )


def lots_of(segments: Sequence[Segment], rated: Sequence[int], policy: Policy, years: int) -> Lots:
    """One for each of the segments that `rated` numbers."""
    if not policy.classes and any(treatment.classes for treatment in policy.treatments):
        raise InputError(
            tr("The treatments table names classes of road. Choose the class field (CLASS_FIELD).")
        )
    own = [segments[index] for index in rated]
    if wrong := [segment.road_id for segment in own if not 0 <= (segment.pci_est or 0) <= 100]:
        raise InputError(
            tr("A PCI is from 0 to 100. Correct those of {names}.", names=listed(wrong))
        )
    if wrong := [segment.road_id for segment in own if not 0 < area_m2(segment) < math.inf]:
        raise InputError(
            tr("A width is above zero. Correct those of {names}.", names=listed(wrong))
        )
    every_family = families(segments, policy.classes)
    kinds = [(every_family[index], segments[index].surface) for index in rated]
    curves = {f: policy.curves.get(f) or default_curve(f) for f in set(every_family)}
    allowed = {kind: [_allows(row, *kind) for row in policy.treatments] for kind in set(kinds)}
    done = {last[1] for last in policy.last_treatments if last}
    waits = {name: row.wait for name in done if (row := row_called(name, policy.treatments))}
    ready_year = np.zeros(len(segments), int)
    for index, last in enumerate(policy.last_treatments):
        if last:
            ready_year[index] = last[0].year + waits.get(last[1], 1) - policy.start.year
    conditions = [_condition(segment) for segment in own]
    names = (name for name in (*_SUMMED, *_AVERAGED) if name != "weight")
    return Lots(
        **{name: np.array([each[name] for each in conditions], float) for name in names},
        **{name: each[list(rated)] for name, each in _wishes(segments, policy, years).items()},
        weight=np.array(weights(policy, len(segments)), float)[list(rated)],
        years_since=np.array([whole_years(s.surveyed, policy.start) for s in own], float),
        years_to_60=np.array([curves[family].years_to_60 for family, _ in kinds], float),
        shape=np.array([curves[family].shape for family, _ in kinds], float),
        ready_year=ready_year[list(rated)].clip(0),
        allowed=np.array([allowed[kind] for kind in kinds], bool).reshape(
            len(own), len(policy.treatments)
        ),
    )
