"""What every track reader returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..language import tr
from ..times import parse_times


@dataclass(frozen=True)
class Fixes:
    """Timed positions in file order: `time_s` (n,) and `lonlat` (n, 2)."""

    time_s: np.ndarray
    lonlat: np.ndarray


def collect(points: Sequence[tuple[float, float, float | None]]) -> Fixes:
    """Fixes from (longitude, latitude, time or None), or a refusal if they make no track."""
    if not points:
        raise InputError(tr("The file has no positions. Record the drive with GPS switched on."))
    table = np.array(points, dtype=float)
    table = table[np.isfinite(table).all(axis=1)]
    if not len(table):
        raise InputError(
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
    times = iter(parse_times([text for text in texts if text]))
    return collect(
        [(x, y, next(times) if text else None) for (x, y, _), text in zip(points, texts)]
    )
