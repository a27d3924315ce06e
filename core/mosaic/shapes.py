"""Defects as lines and areas, for drawing on the mosaic."""

from __future__ import annotations

from collections.abc import Iterable

import shapely

from ..records import Crack, CrackShape

#: The two layers, by the dimension of their shapes.
LINES, AREAS = 1, 2
_GATHERED = {LINES: shapely.multilinestrings, AREAS: shapely.multipolygons}


def drawn(cracks: Iterable[Crack], layer: int) -> list[CrackShape]:
    shapes = []
    for crack in cracks:
        if crack.shape is not None and shapely.get_dimensions(crack.shape) == layer:
            parts = shapely.get_parts(crack.shape)
            shapes.append(
                CrackShape(
                    line=_GATHERED[layer](parts[shapely.get_dimensions(parts) == layer]),
                    defect_id=crack.defect_id,
                    kind=crack.kind,
                    status=crack.status,
                    count=crack.count,
                    severity=crack.severity,
                    length_m=crack.length_m,
                    area_m2=crack.area_m2,
                )
            )
    return shapes
