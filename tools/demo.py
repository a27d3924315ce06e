"""Survey a simulated drive through qgis_process, then plan and report: demo FOLDER."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsLayerTreeModel,
    QgsLegendRenderer,
    QgsLegendSettings,
    QgsLineSymbol,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsPointXY,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
    QgsReferencedRectangle,
    QgsRenderContext,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QRect, QSize
from qgis.PyQt.QtGui import QImage, QPainter

from ..core.scanning.camera import Camera
from .qgis_process import QgisProcess
from .simulator.filming import Film
from .simulator.surface import scatter
from .simulator.trip import PLANE, START_S, Trip, write_gpx

TRIP = Trip(55, speed_m_s=10, stop_at_s=27, tightest_radius_m=45, seed=6)
_CLOSE_UP_M = 238.0
_STREETS = {"Mill Lane": (-40, 160), "Station Road": (160, 310), "Church Street": (310, 560)}


def _write_roads(path: Path) -> None:
    lines = {name: TRIP.xy(np.linspace(*span, 80), -1.85) for name, span in _STREETS.items()}
    for name, distance_m, reach_m in (("Orchard Way", 160, -70), ("School Road", 310, 80)):
        lines[name] = TRIP.xy(np.full(2, distance_m), np.array([-1.85, reach_m]))
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {"type": "LineString", "coordinates": PLANE.to_lonlat(line).tolist()},
        }
        for name, line in lines.items()
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def simulate(folder: Path) -> None:
    """The camera's clock is an hour and 40 s out, and nothing about the camera is passed on."""
    defects = scatter(15, 110, 0, 45) + scatter(160, 262, 1, 3.5) + scatter(320, 420, 2, 13)
    film = Film(TRIP, Camera((1280, 720), 1.5, 18, 72), defects, bounce_deg=0.15)
    film.write(folder / "drive.mp4", 15, START_S + 3640)
    write_gpx(folder / "track.gpx", *TRIP.fixes(noise_m=1))
    _write_roads(folder / "roads.geojson")


def _rendered(settings: QgsMapSettings) -> QImage:
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    return job.renderedImage()


def _draw(project: QgsProject, settings: QgsMapSettings, snapshot: str, path: Path) -> None:
    image = QImage(1200, 560, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    painter = QPainter(image)
    painter.drawImage(0, 0, _rendered(settings))
    painter.drawImage(QRect(10, 10, 340, 204), QImage(snapshot).smoothScaled(340, 204))
    tree = project.layerTreeRoot().clone()
    for node in tree.findLayers()[2:]:
        tree.removeChildNode(node)
    painter.translate(850, 5)
    context = QgsRenderContext.fromQPainter(painter)
    context.setScaleFactor(3.1)
    context.setFlag(Qgis.RenderContextFlag.Antialiasing)
    painter.scale(3.1, 3.1)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    model = QgsLayerTreeModel(tree)
    QgsLegendRenderer(model, QgsLegendSettings()).drawLegend(context)
    painter.end()
    image.save(str(path))


def _draw_close_up(settings: QgsMapSettings, layers: list, path: Path) -> None:
    """The worst of Station Road, turned to lie across the picture."""
    wgs84 = QgsCoordinateReferenceSystem("EPSG:4326")
    transform = QgsCoordinateTransform(wgs84, settings.destinationCrs(), QgsProject.instance())
    middle = transform.transform(
        QgsPointXY(*PLANE.to_lonlat(TRIP.xy(np.array([_CLOSE_UP_M]), -0.5))[0])
    )
    settings.setLayers(layers)
    settings.setOutputSize(QSize(1600, 420))
    settings.setExtent(QgsRectangle.fromCenterAndSize(middle, 27, 5))
    settings.setRotation(float(np.degrees(TRIP.heading(_CLOSE_UP_M))))
    _rendered(settings).save(str(path))


def make_project(folder: Path) -> None:
    project = QgsProject.instance()
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:25830"))
    names = {
        "roads.geojson": "Roads",
        "plan.gpkg": "Maintenance plan",
        "crack_areas.gpkg": "Crack areas",
        "crack_lines.gpkg": "Crack lines",
        "coverage.gpkg": "Coverage",
        "segments.gpkg": "Road condition",
        "cracks.gpkg": "Cracks",
    }
    mosaic = project.addMapLayer(QgsRasterLayer(str(folder / "mosaic.gpkg"), "Mosaic"))
    layers = [
        project.addMapLayer(QgsVectorLayer(str(folder / file), name))
        for file, name in names.items()
    ]
    roads, plan, areas, lines, _, segments, cracks = layers
    roads.renderer().setSymbol(QgsLineSymbol.createSimple({"color": "#e8e8e8", "width": "4"}))
    project.layerTreeRoot().findLayer(plan).setItemVisibilityChecked(False)
    extent = (
        QgsCoordinateTransform(roads.crs(), project.crs(), project)
        .transformBoundingBox(roads.extent())
        .buffered(15)
    )
    project.viewSettings().setDefaultViewExtent(QgsReferencedRectangle(extent, project.crs()))
    project.write(str(folder / "demo.qgz"))
    settings = QgsMapSettings()
    settings.setLayers([cracks, segments, roads])
    settings.setDestinationCrs(project.crs())
    settings.setOutputSize(QSize(840, 560))
    settings.setExtent(extent)
    largest = max(cracks.getFeatures(), key=lambda crack: crack["length_m"] or 0)
    _draw(project, settings, str(folder / largest["snapshot"]), folder / "map.png")
    _draw_close_up(settings, [lines, areas, mosaic], folder / "mosaic.jpg")
    project.clear()


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "roads.geojson").exists():
        print("Simulating a drive...")
        simulate(folder)
    layers = {name: folder / f"{name.lower()}.gpkg" for name in ("CRACKS", "SEGMENTS", "COVERAGE")}
    above = {
        name: folder / f"{name.lower()}.gpkg" for name in ("MOSAIC", "CRACK_LINES", "CRACK_AREAS")
    }
    with tempfile.TemporaryDirectory() as home:
        qgis = QgisProcess(Path(home))
        roads = {"ROADS": folder / "roads.geojson", "ROAD_ID_FIELD": "name"}
        print(
            qgis.run(
                "survey",
                VIDEO=folder / "drive.mp4",
                TRACK=folder / "track.gpx",
                **roads,
                **layers,
                **above,
            )
        )
        print(
            qgis.run("plan", SEGMENTS=layers["SEGMENTS"], BUDGET=7_000, OUTPUT=folder / "plan.gpkg")
        )
        files = {"OUTPUT": folder / "report.pdf", "SPREADSHEET": folder / "report.xlsx"}
        print(
            qgis.run("report", PLAN=folder / "plan.gpkg", TITLE="Simulated town", **layers, **files)
        )
    application = QgsApplication([], False)
    application.initQgis()
    make_project(folder)
    print(f"Open demo.qgz, map.png and report.pdf in {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
