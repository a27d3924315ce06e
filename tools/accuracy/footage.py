"""The real drives, through `qgis_process`."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

from qgis.core import QgsVectorLayer

from ..qgis_process import QgisProcess
from .chosen import Chosen

#: Height, pitch and field of view, where the footage's own notes guess at them.
_GUESSED = {
    "cracked_highway": (2.4, 22, 55),
    "clean_highway": (1.3, 0, 60),
    "city_street": (1.65, 0, 90),
}


def _report(name: str, out: Path) -> None:
    cracks, segments = (
        list(QgsVectorLayer(str(out / f"{layer}.gpkg")).getFeatures())
        for layer in ("cracks", "segments")
    )
    driven_m = sum(segment["length_m"] for segment in segments)
    seen_m = sum(segment["length_m"] * segment["coverage"] for segment in segments)
    rated_m = sum(segment["length_m"] for segment in segments if segment["rated_by"])
    print(
        f"{name}: {seen_m:.0f} of {driven_m:.0f} m seen and {rated_m:.0f} rated,",
        dict(Counter(crack["class"] for crack in cracks)),
        f"{sum(segment['longitudinal_m'] for segment in segments):.0f} m longitudinal, PCI",
        [segment["pci_est"] or segment["condition"] for segment in segments],
        flush=True,
    )


def footage(data: Path, work: Path, chosen: Chosen) -> None:
    """Each drive's layers and snapshots stay in `work`, to be looked at."""
    with tempfile.TemporaryDirectory() as home:
        qgis = QgisProcess(Path(home))
        for folder in sorted((data / "footage").iterdir()):
            cases: dict[str, dict] = {folder.name: {}}
            if guess := _GUESSED.get(folder.name):
                names = ("CAMERA_HEIGHT", "CAMERA_PITCH", "CAMERA_FOV", "CAMERA_FACING")
                cases[f"{folder.name}_guessed"] = dict(zip(names, (*guess, 0), strict=True))
            for name, camera in cases.items():
                shutil.rmtree(work / name, ignore_errors=True)
                layers = ("CRACKS", "SEGMENTS", "COVERAGE", "MOSAIC", "CRACK_LINES", "CRACK_AREAS")
                outputs = {layer: work / name / f"{layer.lower()}.gpkg" for layer in layers}
                files = {"VIDEO": folder / "drive.mp4", "TRACK": folder / "track.gpx"}
                try:
                    qgis.run("survey", **files, **camera, **outputs, **chosen.parameters)
                except RuntimeError as error:
                    print(f"{name}: refused: {error}")
                else:
                    _report(name, work / name)
