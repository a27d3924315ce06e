"""The road from above: strips, the mosaic, and the defects' shapes."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from osgeo import gdal
from osgeo_utils.samples import validate_gpkg
from pavetrace.core.curve import Curve
from pavetrace.core.mosaic.strips import StripPicture
from pavetrace.core.progress import Progress
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.town.format import mosaics_of
from pavetrace.core.town.mosaics import update_mosaics
from pavetrace.core.town.record import open_record
from pavetrace.tools.accuracy.mosaics import line_shares, scan_film, seam_jumps_m
from pavetrace.tools.simulator import town
from pavetrace.tools.simulator.filming import Film
from pavetrace.tools.simulator.judging import MarkerDetector
from pavetrace.tools.simulator.surface import scatter
from pavetrace.tools.simulator.trip import PLANE, Trip
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsPointXY,
    QgsProcessingException,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)


def pixels_at(path, lonlat):
    """Red, green, blue and alpha, as QGIS places and reads them."""
    layer = QgsRasterLayer(str(path))
    assert layer.isValid() and layer.crs().isValid()
    wgs84 = QgsCoordinateReferenceSystem("EPSG:4326")
    transform = QgsCoordinateTransform(wgs84, layer.crs(), QgsProject.instance())
    points = [transform.transform(QgsPointXY(*place)) for place in lonlat]
    bands = range(1, 5)
    return np.nan_to_num([[layer.dataProvider().sample(p, b)[0] for b in bands] for p in points])


@pytest.mark.parametrize("rear", [False, True])
def test_seams_close_and_lines_lie_on_their_cracks(tmp_path, rear):
    trip = Trip(6, tightest_radius_m=35, seed=7)
    film = Film(trip, Camera((960, 540), 1.4, 22, 70, rear), scatter(8, 46, 0, 1.5), True, 0.3)
    scanned = scan_film(film, tmp_path, MarkerDetector(), rate=8, noise_m=1.5)
    jumps_m, shares = list(seam_jumps_m(film, scanned)), line_shares(film, scanned.cracks)
    assert len(jumps_m) > 400 and max(jumps_m) <= 0.03
    assert len(shares) >= 5 and min(shares) >= 0.95
    strip = StripPicture(scanned.strips[0], Path())
    pixels = np.array([[100.0, 300], [400, 2400]])
    assert strip.to_pixels(strip.to_lonlat(pixels)) == pytest.approx(pixels, abs=0.5)


@pytest.mark.parametrize("ending", ["gpkg", "tif"])
def test_a_survey_writes_the_mosaic_and_shapes_that_lie_on_it(
    run, drive, tmp_path, features, ending
):
    files = {name: tmp_path / f"{name}.gpkg" for name in ("CRACKS", "CRACK_LINES", "CRACK_AREAS")}
    mosaic = tmp_path / f"road.{ending}"
    run("survey", **drive.inputs, **files, MOSAIC=mosaic)
    cracks, lines, areas = (features(path) for path in files.values())
    assert sorted(f["defect_id"] for f in lines + areas) == sorted(f["defect_id"] for f in cracks)
    assert (len(lines), [area["class"] for area in areas]) == (2, ["alligator"])
    for line in lines:
        shape = shapely.from_wkb(bytes(line.geometry().asWkb()))
        assert shapely.transform(shape, PLANE.to_metres).length == pytest.approx(
            line["length_m"], rel=0.03
        )
        on_it = shapely.get_coordinates(shape)
        around = PLANE.to_metres(on_it)[:, None] + np.random.default_rng(0).uniform(
            -0.02, 0.02, (9, 2)
        )
        darkest = (
            pixels_at(mosaic, PLANE.to_lonlat(around.reshape(-1, 2)))[:, 1]
            .reshape(-1, 9)
            .min(axis=1)
        )
        assert 0 < np.median(darkest) < 105
    beside, on_road = pixels_at(
        mosaic, PLANE.to_lonlat(drive.film.trip.xy(np.full(2, 30.0), np.array([3, 0])))
    )
    assert (beside[3], on_road[3]) == (0, 255) and 105 < on_road[1] < 150
    raster = gdal.Open(str(mosaic))
    overview = raster.GetRasterBand(4).GetOverview(3).ReadAsArray()
    assert raster.GetGeoTransform()[1] == 0.01
    assert (overview > 0).sum() * 0.16**2 == pytest.approx(4 * 95, rel=0.3)
    assert mosaic.stat().st_size < 10e6 * 0.095
    assert QgsRasterLayer(str(mosaic)).hasScaleBasedVisibility()
    assert not list(tmp_path.rglob("*.webp"))


def test_a_mosaic_in_another_format_is_refused_at_once(run, drive, tmp_path):
    with pytest.raises(QgsProcessingException, match=r"\.gpkg or \.tif"):
        run("survey", **drive.inputs, MOSAIC=tmp_path / "road.png")


def test_a_record_keeps_shapes_and_a_mosaic_through_decisions_moves_and_removal(
    run, drive, tmp_path, table
):
    (tmp_path / "monday").mkdir()
    for file in (drive.video, drive.track):
        shutil.copy(file, tmp_path / "monday")
    options = {
        name: value for name, value in drive.inputs.items() if name not in ("VIDEO", "TRACK")
    }
    run(
        "adddrives",
        RECORD=tmp_path / "a/town.gpkg",
        INPUT=tmp_path / "monday",
        **options,
        MOSAIC=tmp_path / "copy.gpkg",
    )
    record = (tmp_path / "a").rename(tmp_path / "b") / "town.gpkg"
    assert list(mosaics_of(record)) == [2026]
    validate_gpkg.check(str(mosaics_of(record)[2026]))
    on_road = PLANE.to_lonlat(drive.film.trip.xy(np.array([30.0])))
    assert pixels_at(tmp_path / "copy.gpkg", on_road)[0, 3] == 255
    assert QgsVectorLayer(f"{record}|layername=crack_lines").featureCount() == 2
    with open_record(record) as opened:
        opened.decide(table(record, "crack_areas")[0]["defect_id"], status="rejected")
    assert [area["status"] for area in table(record, "crack_areas")] == ["rejected"]
    with open_record(record) as opened:
        opened.remove(["drive.mp4"])
    update_mosaics(record)
    assert not table(record, "crack_lines") and not mosaics_of(record)
    assert not list(record.parent.rglob("*.webp"))


def test_each_year_has_a_mosaic_and_a_removed_drive_leaves_it(tmp_path, qgis_app):
    record, none = tmp_path / "town.gpkg", np.empty((0, 3))
    east, north = town.Path(np.array([[0, 0], [30, 0]])), town.Path(np.array([[0, 10], [0, 40]]))
    with open_record(record, create=True) as opened:
        opened.set_roads([])
        opened.add([east.footage(none, 0, tmp_path), north.footage(none, 1, tmp_path)])
        opened.add([north.footage(none, 2, tmp_path, days_later=365)])
    update_mosaics(record)
    places = PLANE.to_lonlat(np.array([[10.0, 0], [0, 20]]))
    assert [pixels_at(path, places)[:, 3].tolist() for path in mosaics_of(record).values()] == [
        [255, 255],
        [0, 255],
    ]
    with open_record(record) as opened:
        opened.remove(["clip0000"])
    update_mosaics(record)
    assert pixels_at(mosaics_of(record)[2026], places)[:, 3].tolist() == [0, 255]


@given(st.floats(-0.08, 0.08), st.floats(-2.5, 2.5), st.floats(-3, 28))
def test_places_beside_a_curve_and_points_agree(curvature, offset_m, distance_m):
    along_m = np.arange(0, 25.1, 2.5)
    xy = np.cumsum(
        2.5 * np.column_stack([np.cos(curvature * along_m), np.sin(curvature * along_m)]), axis=0
    )
    curve, place = Curve(along_m, xy), np.array([[offset_m, distance_m]])
    assert curve.places(curve.xy(place), distance_m + 2) == pytest.approx(place, abs=0.005)


def test_a_copy_of_a_record_and_missing_strips_cost_no_pictures(tmp_path, qgis_app):
    record, warnings = tmp_path / "town.gpkg", []
    with open_record(record, create=True) as opened:
        opened.set_roads([])
        opened.add([town.Path(np.array([[0, 0], [30, 0]])).footage(np.empty((0, 3)), 0, tmp_path)])
    update_mosaics(record)
    with open_record(shutil.copy(record, tmp_path / "copy.gpkg")) as copy:
        copy.remove(["clip0000"])
    (strip,) = (tmp_path / "town_pictures").rglob("*.webp")
    place, kept = PLANE.to_lonlat(np.array([[10.0, 0]])), strip.rename(tmp_path / "kept.webp")
    update_mosaics(record)
    assert pixels_at(mosaics_of(record)[2026], place)[0, 3] == 255
    mosaics_of(record)[2026].unlink()
    update_mosaics(record, Progress(warn=warnings.append))
    assert "1 strips are left out" in warnings[0]
    kept.rename(strip)
    update_mosaics(record)
    assert pixels_at(mosaics_of(record)[2026], place)[0, 3] == 255
