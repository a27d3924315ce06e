"""The same lane in another year's survey, lined up with a screen."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import numpy as np
import shapely

from ..mosaic.strips import PIXEL_M, StripPicture
from ..records import SAME_SURVEY_S, Strip
from ..times import seconds_or_nan
from ..town.record import reading
from ..town.roads import around
from ..town.rows import from_row
from .screen import OVERLAP_PX

# Two passes of one lane lie within this of each other, GPS error and all.
_FARTHEST_ASIDE_M = 10.0
# A strip that goes the same way advances by at least this share of its length.
_LEAST_ADVANCE = 0.8


def survey_years(record: Path) -> list[int]:
    """Those that have strips, latest first."""
    with reading(record) as db:
        rows = db.run(
            """SELECT DISTINCT substr(time, 1, 4) FROM drives WHERE time NOT NULL
            AND EXISTS (SELECT 1 FROM strips WHERE clip_id = drives.clip_id) ORDER BY 1 DESC"""
        )
        return [int(year) for (year,) in rows]


def other_year(record: Path, view: StripPicture, year: int) -> np.ndarray | None:
    """A picture of a screen's size, from that year's nearest pass. GPS alone lines them up."""
    with reading(record) as db:
        near = db.within("strips", [around(view.strip.line.bounds, _FARTHEST_ASIDE_M)])
        strips = [from_row(Strip, row) for row in db.select("strips", "fid", near)]
    rows, columns = len(view.picture) + 2 * OVERLAP_PX, view.picture.shape[1]
    passes = defaultdict(list)
    for strip in (strip for strip in strips if strip.time and strip.time.year == year):
        if abs(seconds_or_nan(strip.time) - seconds_or_nan(view.strip.time)) <= SAME_SURVEY_S:
            continue
        pixels = view.to_pixels(shapely.get_coordinates(strip.line)) + (0, OVERLAP_PX)
        beside = pixels[(pixels[:, 1] >= 0) & (pixels[:, 1] <= rows)]
        advance_m = (pixels[0, 1] - pixels[-1, 1]) * PIXEL_M
        if len(beside) and advance_m >= _LEAST_ADVANCE * strip.length_m:
            aside_m = np.abs(beside[:, 0] - columns / 2).mean() * PIXEL_M
            if aside_m <= _FARTHEST_ASIDE_M:
                passes[strip.clip_id].append((aside_m, strip, round(pixels[-1, 1])))
    if not passes:
        return None
    picture = np.zeros((rows, columns, 4), np.uint8)
    for _, strip, top in min(passes.values(), key=lambda own: np.mean([part[0] for part in own])):
        theirs = StripPicture(strip, record.parent).picture[max(-top, 0) : max(rows - top, 0)]
        picture[max(top, 0) : max(top, 0) + len(theirs)] = theirs
    return picture
