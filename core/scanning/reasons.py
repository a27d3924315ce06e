"""Why road was left unrated, and what to change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..geodesy import lengths_m
from ..language import tr
from ..progress import Progress
from ..publishing.palette import label
from ..records import Stretch

DARK, GLARE, BLOCKED = "dark", "glare", "blocked"
BLURRED, COARSE, HAZY, NOISY = "blurred", "coarse", "hazy", "noisy"
WET, FROZEN, REVERSING = "wet or dirty", "frozen", "reversing"
NO_GPS, NOT_FILMED = "no GPS", "not filmed"
#: For these, coverage has a straight line that need follow no road.
NO_ROAD = (NO_GPS, REVERSING)
#: Road is rated only where a crack this narrow would show. The second means that none would.
COARSEST_RATED_MM, NOTHING_SHOWS_MM = 12.0, 100.0
#: The narrowest dusty crack that the detector finds in perfect footage.
FINEST_FOUND_MM = 8.0
_WORTH_A_WARNING_KM = 0.01


class Unrated(NamedTuple):
    reason: str
    km: float
    advice: str


def advice(reason: str) -> str:
    cures = {
        DARK: tr("Drive by daylight."),
        GLARE: tr("Drive with the sun high or behind you, or lower the camera's exposure."),
        BLOCKED: tr("Keep 15 m behind other traffic, and aim the camera along the lane."),
        BLURRED: tr("Lock the focus on the road, clean the lens, and fix the camera rigidly."),
        COARSE: tr("Film at 1080p or more and at the best quality, with the camera tilted down."),
        HAZY: tr("Clean the glass, and do not drive in mist or toward a low sun."),
        NOISY: tr("Drive in brighter light."),
        WET: tr("Drive on a dry road, with clean glass and a dark cloth on the dashboard."),
        FROZEN: tr("The picture stood still while the car moved. Use a faster memory card."),
        REVERSING: tr("Drive it forward. If the car did not reverse, check the camera's facing."),
        NO_GPS: tr("Log GPS once a second, with the receiver under the windscreen."),
        NOT_FILMED: tr("Take more pictures a second, or drive more slowly."),
    }
    return cures.get(reason, tr("Drive it again."))


def unrated(coverage: Iterable[Stretch]) -> list[Unrated]:
    """The road that was driven and not seen well, the longest first."""
    lines = defaultdict(list)
    for stretch in coverage:
        if not stretch.valid and stretch.line is not None:
            lines[stretch.reason or NOT_FILMED].append(stretch.line)
    rows = [
        Unrated(reason, sum(lengths_m(own)) / 1000, advice(reason)) for reason, own in lines.items()
    ]
    return sorted(rows, key=lambda row: -row.km)


def report_unrated(coverage: Iterable[Stretch], progress: Progress) -> None:
    """A gap too short to matter is no warning."""
    for reason, km, cure in unrated(coverage):
        say = progress.warn if km >= _WORTH_A_WARNING_KM else progress.info
        say(tr("Not rated: {km:.3f} km. {reason}. {cure}", km=km, reason=label(reason), cure=cure))
