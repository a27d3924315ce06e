import os
import sqlite3
import stat
from contextlib import closing, suppress
from pathlib import Path

import pytest
from osgeo import gdal
from pavetrace.core.files import scratch_folder
from pavetrace.tools.simulator.trip import PLANE, Trip, write_gpx
from qgis.core import (
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsVectorLayer,
)


@pytest.fixture
def track(tmp_path):
    return write_gpx(tmp_path / "track.gpx", *Trip(5).fixes())


@pytest.fixture
def with_two_layers(run, track):
    def make(path):
        both = path.with_stem("both")
        for table in ("a", "b"):
            run("importtrack", INPUT=track, OUTPUT=f"ogr:dbname='{both}' table=\"{table}\" (geom)")
        return both.rename(path)

    return make


@pytest.mark.parametrize(
    ("given", "written"),
    [("city", "city.gpkg"), ("city.2026", "city.2026.gpkg"), ("city.sqlite", "city.sqlite")],
)
def test_the_file_that_is_written_is_the_one_guarded(
    run, track, with_two_layers, tmp_path, given, written
):
    before = with_two_layers(tmp_path / written).read_bytes()
    with pytest.raises(QgsProcessingException, match="holds other layers"):
        run("importtrack", INPUT=track, OUTPUT=tmp_path / given)
    assert (tmp_path / written).read_bytes() == before


def test_a_name_with_no_ending_is_reported_and_opened_as_written(plugin, track, tmp_path):
    from qgis import processing

    context = QgsProcessingContext()
    output = QgsProcessingOutputLayerDefinition(str(tmp_path / "new"), QgsProject.instance())
    parameters = {"INPUT": str(track), "OUTPUT": output}
    results = processing.run("pavetrace:importtrack", parameters, lambda *_: True, context=context)
    assert [results["OUTPUT"]] == [*context.layersToLoadOnCompletion()] == [f"{tmp_path}/new.gpkg"]


def test_a_file_on_a_windows_share_is_guarded(run, track, with_two_layers, tmp_path, monkeypatch):
    city = with_two_layers(tmp_path / "city.gpkg")
    # As Windows gives \\server\share\city.gpkg: with the first folder as the address's host.
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file:/{path}")
    with pytest.raises(QgsProcessingException, match="holds other layers"):
        run("importtrack", INPUT=track, OUTPUT=city)


@pytest.mark.parametrize("destination", ["{}", "ogr:dbname='{}' table=\"a\" (geom)"])
def test_a_guard_that_cannot_check_refuses(run, track, tmp_path, monkeypatch, destination):
    city = run("importtrack", INPUT=track, OUTPUT=tmp_path / "city.gpkg")["OUTPUT"]
    monkeypatch.setattr("pavetrace.core.databases._PATIENCE_S", 0)
    with closing(sqlite3.connect(city)) as another_program:
        another_program.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        with pytest.raises(QgsProcessingException, match="cannot be opened to see"):
            run("importtrack", INPUT=track, OUTPUT=destination.format(city))


def test_a_replaced_shapefile_loses_its_index(run, track, tmp_path):
    path = run("importtrack", INPUT=track, OUTPUT=tmp_path / "a.shp")["OUTPUT"]
    assert QgsVectorLayer(path).dataProvider().createSpatialIndex()
    run("importtrack", INPUT=write_gpx(track, *Trip(60).fixes()), OUTPUT=path)
    layer = QgsVectorLayer(path)
    inside = layer.extent().buffered(-1e-6)
    assert not (tmp_path / "a.qix").exists() and len(list(layer.getFeatures(inside))) > 70


def test_a_road_field_does_not_take_a_short_name_of_ours(run, drive, surveyed, tmp_path, features):
    roads = QgsVectorLayer(
        "LineString?crs=EPSG:4326&field=alligator_m2_2019:double", "roads", "memory"
    )
    road, places = QgsFeature(roads.fields()), drive.film.trip.xy([0, 25, 50, 75, 100])
    road.setGeometry(QgsGeometry.fromPolylineXY([QgsPointXY(*p) for p in PLANE.to_lonlat(places)]))
    road.setAttributes([999.0])
    roads.dataProvider().addFeature(road)
    layers = {name: surveyed[name] for name in ("CRACKS", "COVERAGE")}
    short, whole = (
        run("rateroads", **layers, ROADS=roads, SEGMENTS=tmp_path / name)["SEGMENTS"]
        for name in ("s.shp", "s.gpkg")
    )
    assert [(row["alligator_"], row["road_allig"]) for row in features(short)] == [
        (row["alligator_m2"], 999) for row in features(whole)
    ]
    converted = str(tmp_path / "converted.shp")
    gdal.VectorTranslate(converted, whole, layers=["s"]).Close()
    with pytest.raises(QgsProcessingException, match="either alligator_ or alligato_1"):
        run("plan", SEGMENTS=converted, BUDGET=1000, OUTPUT="memory:")


def test_unfinished_files_lie_in_a_folder_that_others_may_read(tmp_path):
    """Windows makes a folder private if Python asks for the mode 700."""
    (tmp_path / "usual").mkdir()
    with scratch_folder(tmp_path) as folder:
        assert stat.S_IMODE(folder.stat().st_mode) == stat.S_IMODE(
            (tmp_path / "usual").stat().st_mode
        )
    assert not folder.exists()


def open_files():
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            yield descriptor.readlink()


def test_no_file_is_open_when_it_is_moved_or_replaced(run, drive, tmp_path, monkeypatch):
    """Windows would refuse."""
    layers = {"CRACKS": tmp_path / "c.gpkg", "SEGMENTS": tmp_path / "s.shp"}
    replace, moved, held = os.replace, [], []

    def watched(source, target):
        moved.append(Path(target))
        held.extend({Path(source), Path(target)} & set(open_files()))
        replace(source, target)

    monkeypatch.setattr(os, "replace", watched)
    for _ in range(2):
        run("survey", **drive.inputs, **layers)
    assert moved.count(layers["CRACKS"]) == 2 and not held
