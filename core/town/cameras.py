"""The cameras that a record's drives calibrated well, for the drives that follow."""

from __future__ import annotations

from ..geopackage import GeoPackage
from ..scanning.camera import Camera
from ..setup.borrowing import WELL_CALIBRATED

# Enough for several cameras to be known, however busy one of them is.
_LATEST = 200


def known_cameras(db: GeoPackage) -> list[Camera]:
    """The latest first. They go with their drives, so removing a bad drive forgets it."""
    rows = db.run(
        """SELECT camera_model FROM coverage
        WHERE fid IN (SELECT min(fid) FROM coverage GROUP BY clip_id)
            AND camera IN (?, ?) AND camera_model NOT NULL
        GROUP BY camera_model ORDER BY max(time) DESC LIMIT ?""",
        *WELL_CALIBRATED,
        _LATEST,
    )
    return [Camera.from_json(text) for (text,) in rows]
