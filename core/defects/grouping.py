"""Linked observations as defects: one from each pass, under an id that lasts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from statistics import fmean, median_high

from ..records import Crack
from .decisions import Decision
from .linking import Link
from .observations import Observation, digest

# The mean probability of the links between two groups that are joined.
_LEAST_AGREEMENT = 0.2


def _linked(observations: Sequence[Observation], links: Iterable[Link]) -> list[list[Observation]]:
    """The surest links join first. A group has one observation from each pass."""
    links = sorted(links, key=lambda link: (-link.probability, link.first, link.second))
    probability = {frozenset((link.first, link.second)): link.probability for link in links}
    label = {seen.key: seen.key for seen in observations}
    members = {seen.key: [seen] for seen in observations}
    for link in links:
        kept, joined = label[link.first], label[link.second]
        pairs = list(product(members[kept], members[joined])) if kept != joined else []
        if pairs and not any(one.same_pass(other) for one, other in pairs):
            agreement = fmean(probability.get(frozenset((a.key, b.key)), 0) for a, b in pairs)
            if agreement >= _LEAST_AGREEMENT:
                label.update((seen.key, kept) for seen in members[joined])
                members[kept] += members.pop(joined)
    groups = defaultdict(list)
    for seen in observations:
        groups[label[seen.key]].append(seen)
    return list(groups.values())


def group(
    observations: Sequence[Observation], links: Iterable[Link], decided: Container[str] = ()
) -> dict[str, list[Observation]]:
    """The observations of each defect, by its id. Give them in the order that they were added.

    A defect that is `decided` keeps its id and all its members, and gains those linked to them.
    Any other takes the id that its first member holds, if that is free.
    """
    defects: dict[str, list[Observation]] = {}
    for seen in observations:
        if seen.defect_id in decided:
            defects.setdefault(seen.defect_id, []).append(seen)
    for linked in _linked(observations, links):
        claims = [defects[seen.defect_id] for seen in linked if seen.defect_id in decided]
        unclaimed: list[Observation] = []
        for seen in (seen for seen in linked if seen.defect_id not in decided):
            with_room = (members for members in claims if not any(map(seen.same_pass, members)))
            next(with_room, unclaimed).append(seen)
        if unclaimed:
            free = (seen.defect_id for seen in unclaimed if seen.defect_id not in defects)
            defects[next(free, digest(unclaimed[0].key, unclaimed[0].defect_id))] = unclaimed
    return defects


@dataclass
class Defect:
    """One thing on the road. With no `members`, only an engineer's decision says that it is there.

    `forward` is None where it is not known which way the car went that saw it. One that is
    `doubted`, after learning from the review, does not count until someone decides about it.
    """

    defect_id: str
    members: list[Observation]
    decision: Decision | None
    line_id: str
    along_m: float
    right_m: float
    forward: bool | None
    doubted: bool = False

    @classmethod
    def seen_as(
        cls, defect_id: str, members: list[Observation], decision: Decision | None
    ) -> Defect:
        """Placed where the observation nearest to their middle is."""
        members = sorted(members, key=lambda seen: seen.key)
        lon, lat = _middle(members)
        central = min(members, key=lambda m: (m.crack.lon - lon) ** 2 + (m.crack.lat - lat) ** 2)
        right_m = fmean(m.right_m for m in members if m.line_id == central.line_id)
        return cls(
            defect_id=defect_id,
            members=members,
            decision=decision,
            line_id=central.line_id,
            along_m=central.along_m,
            right_m=right_m,
            forward=central.forward,
        )

    @property
    def passes(self) -> int:
        return sum(seen.crack.passes or 1 for seen in self.members)

    @cached_property
    def best(self) -> Crack:
        """The finding whose picture and class stand for the defect."""
        if self.decision and not self.members:
            return self.decision.crack
        return max((seen.crack for seen in self.members), key=lambda crack: crack.confidence or 0)

    def combined(self, chances: int) -> Crack:
        """As the passes together found it, of which `chances` could have."""
        found = [seen.crack for seen in self.members]
        crack = replace(self.best, defect_id=self.defect_id, count=max(1, self.best.count))
        crack.passes = self.passes or None
        if len(found) > 1:
            crack.lon, crack.lat = _middle(self.members)
            crack.sightings = sum(each.sightings or 1 for each in found)
            for name in ("length_m", "area_m2"):
                sizes = [size for each in found if (size := getattr(each, name))]
                if getattr(crack, name):
                    setattr(crack, name, median_high(sizes))
        if found and crack.confidence is not None and (len(found) > 1 or not self.best.passes):
            doubt = 1.0
            for each in found:
                doubt *= 1 - (each.confidence or 0)
            crack.confidence = round((1 - doubt) * (self.passes / chances) ** 0.5, 3)
        if self.doubted and self.decision is None:
            crack.count = 0
        return crack


def _middle(members: list[Observation]) -> tuple[float, float]:
    return fmean(seen.crack.lon for seen in members), fmean(seen.crack.lat for seen in members)
