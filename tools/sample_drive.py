"""Films the sample drive that ships in ui/sample.

It is squeezed hard to keep the zip small, which spoils the set-up's estimates, so it comes with its
camera and clock.
"""

import json

import numpy as np

from ..core.scanning.camera import Camera
from .qgis_process import ROOT
from .simulator.filming import Film
from .simulator.surface import scatter
from .simulator.trip import PLANE, Trip, write_gpx

TRIP = Trip(24, speed_m_s=9, tightest_radius_m=45, seed=6)
CAMERA = Camera((960, 540), 1.5, 20, 70)
_STREETS = {"Mill Lane": (0, 75), "Station Road": (75, 145), "Church Street": (145, 215)}
_SIDE_STREETS = {"Orchard Way": (75, -50), "School Road": (145, 55)}
_CENTRE_LINE_M = -1.85


def _roads() -> dict[str, object]:
    lines = {
        name: TRIP.xy(np.linspace(*span, 15), _CENTRE_LINE_M) for name, span in _STREETS.items()
    }
    for name, (distance_m, reach_m) in _SIDE_STREETS.items():
        lines[name] = TRIP.xy(np.full(2, distance_m), np.array([_CENTRE_LINE_M, reach_m]))
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {
                "type": "LineString",
                "coordinates": PLANE.to_lonlat(xy).round(7).tolist(),
            },
        }
        for name, xy in lines.items()
    ]
    return {"type": "FeatureCollection", "features": features}


def main() -> None:
    """A good street, a poor one and a fair one."""
    folder = ROOT / "ui" / "sample"
    folder.mkdir(exist_ok=True)
    defects = scatter(35, 45, 1, 45) + scatter(80, 140, 1, 3.5) + scatter(152, 205, 0, 14)
    film = Film(TRIP, CAMERA, defects)
    film.write(folder / "drive.mp4", 10, options={"preset": "slow", "crf": "34", "g": "30"})
    write_gpx(folder / "drive.gpx", *TRIP.fixes(noise_m=0.5))
    (folder / "roads.geojson").write_text(json.dumps(_roads()))
    options = {
        "CAMERA_HEIGHT": CAMERA.height_m,
        "CAMERA_PITCH": CAMERA.pitch_deg,
        "CAMERA_FOV": CAMERA.fov_deg,
        "CAMERA_FACING": 0,
        "TIME_OFFSET": 0,
    }
    (folder / "options.json").write_text(json.dumps(options))


if __name__ == "__main__":
    main()
