"""What a change to a record has left to be worked through."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..rating.visits import SectionKey
from ..records import Crack


@dataclass
class Pending:
    """In the order of the work. Each step adds to the later ones."""

    #: Clips to lay on the roads, and the findings that their earlier surveys had.
    clips: set[str] = field(default_factory=set)
    replaced: dict[str, list[Crack]] = field(default_factory=dict)
    #: The clips among them that are new, whose findings may be defects that were decided.
    fresh: set[str] = field(default_factory=set)
    #: Observations to group again, and defects to find the place of.
    observations: set[str] = field(default_factory=set)
    defects: set[str] = field(default_factory=set)
    sections: set[SectionKey] = field(default_factory=set)
    #: Whether lines were added or removed, and whether any road or drive changed at all.
    lines_changed: bool = False
    drives_changed: bool = False
    #: Whether blocks were added or deleted by hand.
    blocks_damaged: bool = False
    #: Pictures that may be of no more use.
    pictures: set[str] = field(default_factory=set)
