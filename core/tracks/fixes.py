"""What every track reader returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Optional

import numpy as np

from ..errors import InputError
from ..language import tr
from ..tables import listed
from ..times import parse_times

#: Longitude, latitude, and the time if there is one.
Point = tuple[float, float, Optional[float]]


class NoTrack(InputError):
    """The file holds no track at all, rather than a faulty one."""


def not_a_track() -> NoTrack:
    return NoTrack(
        tr(
            "This is not a GPS track that PaveTrace can read. Use GPX, NMEA, KML, TCX, FIT, a "
            "layer of timed points, or a table with time, latitude and longitude columns."
        )
    )


def no_gps_in_video() -> NoTrack:
    return NoTrack(tr("The video holds no GPS fix. Give a track from a phone or a logger as well."))


@dataclass(frozen=True)
class Fixes:
    """Timed positions in file order: `time_s` (n,) and `lonlat` (n, 2).

    `imprecise` (n,) marks those that the receiver itself did not trust, where it says so.
    """

    time_s: np.ndarray
    lonlat: np.ndarray
    imprecise: np.ndarray | None = None

    def precise(self) -> Fixes:
        if self.imprecise is None:
            return self
        if self.imprecise.all():
            raise InputError(
                tr("The camera's GPS never had a good fix. Give a track from a phone or a logger.")
            )
        return Fixes(self.time_s[~self.imprecise], self.lonlat[~self.imprecise])


def joined(parts: Sequence[Fixes]) -> Fixes:
    return Fixes(
        time_s=np.concatenate([part.time_s for part in parts]),
        lonlat=np.vstack([part.lonlat for part in parts]),
        imprecise=np.concatenate(
            [np.zeros(len(p.time_s), bool) if p.imprecise is None else p.imprecise for p in parts]
        ),
    )


def from_parts(readers: Iterable[tuple[str, Callable[[], Fixes]]]) -> Fixes:
    """One track from the layers, sheets or archived files that hold any, by their names."""
    found, refusals = {}, []
    for name, read in readers:
        try:
            found[name] = read()
        except NoTrack as error:
            refusals.append(error)
    if not found:
        raise refusals[0] if refusals else not_a_track()
    parts = sorted(found.values(), key=lambda part: part.time_s.min())
    if any(one.time_s.max() > later.time_s.min() for one, later in zip(parts, parts[1:])):
        raise InputError(
            tr(
                "It holds several tracks of the same time: {names}. Save the right one by itself.",
                names=listed(found),
            )
        )
    return joined(parts)


def collect(points: Sequence[Point]) -> Fixes:
    """Fixes from (longitude, latitude, time or None), or a refusal if they make no track."""
    if not points:
        raise NoTrack(tr("The file has no positions. Record the drive with GPS switched on."))
    table = np.array(points, dtype=float)
    table = table[np.isfinite(table).all(axis=1)]
    if not len(table):
        raise NoTrack(
            tr("The track has no timestamps. Use the recorded track, not a planned route.")
        )
    if len(table) > 1 and np.ptp(table[:, 2]) < 1e-3:
        raise InputError(
            tr("The track's timestamps do not advance. Export it again from the logger.")
        )
    if (np.abs(table[:, :2]) > (180, 90)).any():
        raise InputError(
            tr(
                "The track's positions are not latitude and longitude in decimal degrees. "
                "Export it in WGS 84, or as GPX."
            )
        )
    return Fixes(table[:, 2], table[:, :2])


def collect_written(points: Sequence[tuple[float, float, str | None]]) -> Fixes:
    """As `collect`, with the times as text."""
    texts = [(text or "").strip() for _, _, text in points]
    times = iter(parse_times([text for text in texts if text], points[0][:2] if points else None))
    return collect(
        [(x, y, next(times) if text else None) for (x, y, _), text in zip(points, texts)]
    )
