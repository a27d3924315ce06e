"""From a record to a programme, a report, a crew's list and a web map, and back."""

import json
import os
import re
import shutil
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import gpxpy
import numpy as np
import pytest
from pavetrace.core.planning import programme
from pavetrace.core.planning.deterioration import Curve
from pavetrace.core.planning.results import Job
from pavetrace.core.progress import QUIET
from pavetrace.core.publishing import summary
from pavetrace.core.publishing.driving_order import driving_order
from pavetrace.core.publishing.palette import CONDITION_COLOURS
from pavetrace.core.publishing.work_colours import work_colour
from pavetrace.core.publishing.works import Works
from pavetrace.core.records import Crack, Road
from pavetrace.core.scanning.snapshots import to_jpeg
from pavetrace.core.times import to_datetime
from pavetrace.core.town.rating_table import RatingRow, add_ratings
from pavetrace.core.town.record import open_record
from pavetrace.core.town.review import caption
from pavetrace.core.units import Units
from pavetrace.processing.chosen_units import store_units
from pavetrace.processing.report import maps
from pavetrace.processing.report.pages import Pages
from pavetrace.tools.simulator import town
from pavetrace.tools.simulator.rated_town import rated_blocks, usual_pcis
from pavetrace.tools.simulator.trip import PLANE, START_S
from pavetrace.ui.menu import starting_values
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsFeatureRequest,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsVectorLayer,
)

ODD_NAME = "</script><b>Peña's</b> [% 6*7 %]"
THIS_YEAR = date.today().year
PRICES = """treatment,cost_per_m2,cost_per_m,cost_per_pothole,years_added,pci_min,pci_max
cold mix,,,60,,,
sealing,,9,,2,70,95
overlay,20,,,12,0,70
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Forty blocks that a consultant rated twice, and a street of them that was driven lately."""
    folder = tmp_path_factory.mktemp("town")
    blocks = rated_blocks([0] * 40)[:40]
    names = {"Street 1": "Mill Lane", "Street 2": ODD_NAME}
    roads = [
        Road(b.line, name, 7, street=name)
        for b in blocks
        for name in [names.get(b.street, b.street)]
    ]
    roads.append(Road(town.line([[0, -400], [100, -400]]), "Undriven Way", street="Undriven Way"))
    holes, cracks = [[30, 0, 4], [127, 1, 4]], [[m, 0, 0] for m in range(140, 250, 5)]
    days_later = (date.today() - to_datetime(START_S).date()).days - 10
    clip = town.Path(np.array([[0, -1.7], [520, -1.7]])).footage(
        np.array(holes + cracks, float), strips=folder, days_later=days_later
    )
    (folder / "photo.jpg").write_bytes(to_jpeg(np.full((288, 480, 3), 90, np.uint8)))
    for crack in clip.cracks:
        crack.snapshot = str(folder / "photo.jpg")
    with open_record(folder / "record" / "town.gpkg", create=True) as record:
        record.set_roads(roads)
        record.add([clip])
        record.settle()
        ids = [i for (i,) in record.db.run("SELECT block_id FROM blocks") if "Undriven" not in i]
        earlier = np.array(usual_pcis(len(ids))).clip(45, 99)
        for years_ago, pcis in ((5, earlier), (1, Curve(12, 1.5).later(earlier, 4))):
            rows = [RatingRow(1, name, f"{pci:.1f}") for name, pci in zip(ids, pcis, strict=True)]
            add_ratings(record, rows, date(THIS_YEAR - years_ago, 1, 1), "consultant.csv")
    (folder / "record" / "prices.csv").write_text(PRICES)
    return folder / "record"


@pytest.fixture
def gpkg(made, tmp_path, plugin):
    yield shutil.copytree(made, tmp_path / "mi pueblo #2") / "town.gpkg"
    store_units(Units())
    QgsProject.instance().clear()


@pytest.fixture
def planned(run, gpkg):
    def run_programme(**more):
        files = {n: gpkg.with_name(f"{n}.gpkg") for n in ("OUTPUT", "FORECAST", "SCENARIOS")}
        given = {
            "SEGMENTS": gpkg,
            "BUDGET": 40_000,
            "YEARS": 3,
            "TREATMENTS": gpkg.with_name("prices.csv"),
        }
        return run("programme", **given | files | more)

    return run_programme


@pytest.fixture
def printed(monkeypatch):
    """The labels of each page that is drawn."""
    pages_text, draw_page = [], Pages.draw_page

    def noting(pages):
        labels = (item for item in pages.layout.items() if hasattr(item, "currentText"))
        pages_text.append("\n".join(label.currentText() for label in labels))
        draw_page(pages)

    monkeypatch.setattr(Pages, "draw_page", noting)
    return pages_text


def sheets(path):
    with zipfile.ZipFile(path) as book:
        return book.read("xl/sharedStrings.xml").decode()


def selected(source, expression):
    layer = QgsProject.instance().addMapLayer(QgsVectorLayer(str(source)))
    layer.selectByExpression(expression)
    return QgsProcessingFeatureSourceDefinition(layer.id(), True)


def tick_all(folder):
    layer = QgsVectorLayer(str(folder / "worklist.gpkg"))
    tick = {layer.fields().indexOf("repaired"): True}
    layer.dataProvider().changeAttributeValues(dict.fromkeys(layer.allFeatureIds(), tick))
    return folder / "worklist.gpkg"


def plain_lines(fields, *rows):
    """A kilometre apart, and far from the town."""
    lines = (town.line([[0, 1000 * n], [100, 1000 * n]]) for n in range(5, 5 + len(rows)))
    return maps.memory_layer("LineString", fields, zip(lines, rows, strict=True))


def facts_of(page):
    data = re.search(r'id="data"[^>]*>(.*?)</script>', Path(page).read_text("utf-8"), re.DOTALL)
    return [block["facts"] for block in json.loads(data[1])["blocks"]]


def test_a_programme_follows_the_towns_own_wear(planned, features, gpkg):
    results = planned(YEARLY_BUDGETS="10,000; 25000", CHARTS=gpkg.with_name("charts.html"))
    jobs, years = features(results["OUTPUT"]), features(results["FORECAST"])
    assert [(y["year"] - THIS_YEAR, y["budget"]) for y in years] == [(0, 1e4), (1, 25e3), (2, 4e4)]
    for year in years:
        spent = sum(job["cost"] for job in jobs if job["year"] == year["year"])
        assert spent == pytest.approx(year["spent"]) and spent <= year["budget"]
    assert [jobs[0][name] for name in ("treatment", "street", "cost")] == [
        "cold mix",
        "Mill Lane",
        120,
    ]
    job = next(job for job in jobs if job["street"] != "Mill Lane")
    aged = Curve(12, 1.5).later(job["pci_est"], 1 + job["year"] - THIS_YEAR)
    assert job["pci_before"] == pytest.approx(aged, abs=1.5)
    assert results["BUDGET_NEEDED"] > 0 and results["GAP_PCT"] <= 1
    assert Path(results["CHARTS"]).read_text("utf-8").count("<polyline") == 3 * 6


def test_a_weight_of_thousands_is_not_a_decimal(run, gpkg, features):
    rows = [
        (b.line, [b.road_id, "60", t])
        for b, t in zip(rated_blocks([60] * 2), ("900", "12,500"), strict=True)
    ]
    layer = maps.memory_layer("LineString", ["road_id", "pci_est", "traffic"], rows)
    result = run("plan", SEGMENTS=layer, BUDGET=4000, WEIGHT_FIELD="traffic", OUTPUT="memory:")
    assert [row["funded"] for row in features(result["OUTPUT"])] == [False, True]
    with pytest.raises(QgsProcessingException, match=r'road_id: "Street .*not a number'):
        run("plan", SEGMENTS=layer, BUDGET=2000, WEIGHT_FIELD="road_id", OUTPUT="memory:")


def test_the_report_opens_with_the_budget_in_the_users_units(run, planned, gpkg, printed, tmp_path):
    run("setunits", UNITS=1, CURRENCY="CAD")
    results = planned()
    layers = dict.fromkeys(("SEGMENTS", "CRACKS", "COVERAGE"), gpkg)
    layers |= {"PLAN": results["OUTPUT"], "FORECAST": results["FORECAST"]}
    files = {"OUTPUT": tmp_path / "r.pdf", "SPREADSHEET": tmp_path / "r.xlsx"}
    run("report", **layers, **files, SCENARIOS=results["SCENARIOS"])
    assert "of a budget of CAD 120,000" in printed[0] and " mi rated" in printed[0]
    assert "town's table" in printed[0] and "Work programme" in printed[1]
    assert all(
        text in sheets(files["SPREADSHEET"]) for text in ("Undriven Way", "yd²", "Cost (CAD)")
    )
    one_year = run("plan", SEGMENTS=gpkg, BUDGET=5000, OUTPUT=tmp_path / "plan.gpkg")["OUTPUT"]
    with pytest.raises(QgsProcessingException, match="not those of this programme"):
        run("report", **layers | {"PLAN": one_year}, **files)
    printed.clear()
    run("report", SEGMENTS=gpkg, PLAN=one_year, **files)
    assert "The budget is US$5,000" in printed[0] and "example prices in US dollars" in printed[0]


def test_a_roads_own_year_is_not_the_plans(run, plugin, printed, tmp_path):
    (block,) = rated_blocks([60])
    fields = ["pci_est", "n_pothole", "year"]
    layer = maps.memory_layer("LineString", fields, [(block.line, ["60", "2", "about 1987"])])
    one_year = run("plan", SEGMENTS=layer, BUDGET=5000, OUTPUT="memory:")["OUTPUT"]
    files = {"OUTPUT": tmp_path / "r.pdf", "SPREADSHEET": tmp_path / "r.xlsx"}
    run("report", SEGMENTS=layer, PLAN=one_year, **files)
    assert "Funded work costs US$3,244" in printed[0]
    assert all(
        f"<t>{n}</t>" in sheets(files["SPREADSHEET"]) for n in ("pothole repair", "microsurfacing")
    )


def test_the_report_says_why_road_went_unrated(run, gpkg, tmp_path):
    coverage = QgsVectorLayer(f"{gpkg}|layername=coverage")
    dark = {coverage.fields().indexOf("valid"): False, coverage.fields().indexOf("reason"): "dark"}
    coverage.dataProvider().changeAttributeValues(dict.fromkeys((1, 2, 3), dark))
    files = {"OUTPUT": tmp_path / "r.pdf", "SPREADSHEET": tmp_path / "r.xlsx"}
    run("report", SEGMENTS=gpkg, COVERAGE=gpkg, **files)
    sheet = QgsVectorLayer(f"{files['SPREADSHEET']}|layername=Coverage")
    assert list(sheet.getFeatures())[-1].attributes() == ["Too dark", 0.03, "Drive by daylight."]


def test_no_rating_reads_as_another_condition_and_no_good_place_is_among_the_worst():
    assert [summary.pci_text(pci) for pci in (55.3, 55, 54.6, 70.4)] == ["55.3", "55", "55", "70.4"]
    blocks = [replace(block, count=1) for block in rated_blocks([92, 40, 66])]
    assert [place.segment.pci_est for place in summary.worst_places(blocks, [], 6)] == [40, 66]
    assert not set(map(work_colour, range(30))) & set(CONDITION_COLOURS.values())


def test_maps_have_the_projects_background_and_not_its_results(gpkg):
    project = QgsProject.instance()
    river, hidden = (QgsVectorLayer("LineString", name, "memory") for name in ("river", "hidden"))
    project.addMapLayers([river, hidden, QgsVectorLayer(f"{gpkg}|layername=drives", "drives")])
    project.layerTreeRoot().findLayer(hidden).setItemVisibilityChecked(False)
    assert maps.background(project) == [river]
    assert [row["street"] for row in maps.names_layer(rated_blocks([50])).getFeatures()] == [
        "Street 1"
    ]


def test_the_driving_order_goes_by_the_roads(qgis_app):
    hairpin = town.line([[0, 0], [300, 0], [300, 20], [0, 20]])
    places = PLANE.to_lonlat(
        np.array([[100, 20], [0, 0], [200, 0], [0, 20], [100, 0], [200, 20.0]])
    )
    assert driving_order(places, [hairpin], tuple(places[1]), QUIET) == [1, 4, 2, 5, 0, 3]


def test_a_crews_ticks_come_back_as_repaired(run, planned, gpkg, table, printed, tmp_path):
    folder = tmp_path / "crew"
    assert run("worklist", RECORD=gpkg, OUTPUT=folder)["STOPS"] == 24
    route = gpxpy.parse((folder / "worklist.gpx").read_text("utf-8")).routes[0].points
    assert len(set(np.sign(np.diff([point.longitude for point in route])))) == 1
    assert f"{route[0].latitude:.5f}"[:-1] in printed[0] and "1. Mill Lane" in printed[0]
    assert b"/Subtype /Image" in (folder / "worklist.pdf").read_bytes()

    phone, project = shutil.copytree(folder, tmp_path / "phone"), QgsProject()
    assert project.read(str(phone / "worklist.qgz"))
    (layer,) = project.mapLayersByName("Work list")
    assert all(
        each.isValid() and str(phone) in each.source() for each in project.mapLayers().values()
    )
    hole = next(row for row in layer.getFeatures() if "pothole" in row["task"])
    assert (phone / hole["snapshot"]).is_file()
    layer.dataProvider().changeAttributeValues(
        {hole.id(): {layer.fields().indexOf("repaired"): True}}
    )
    project.clear()
    with pytest.raises(QgsProcessingException, match="ticks that are not in the record"):
        run("worklist", RECORD=gpkg, OUTPUT=phone)
    assert run("recordwork", RECORD=gpkg, INPUT=phone / "worklist.gpkg")["DEFECTS_REPAIRED"] == 1
    repaired = [row["defect_id"] for row in table(gpkg, "cracks") if row["status"] == "repaired"]
    assert repaired == [hole["defect_id"]]
    assert (
        run("worklist", RECORD=gpkg, PLAN=planned()["OUTPUT"], WORK=1, OUTPUT=phone)["STOPS"] == 1
    )
    assert "overlay" in sheets(phone / "worklist.xlsx")


def test_a_list_is_made_from_some_blocks_but_not_from_two_records(run, gpkg, made, tmp_path):
    # QGIS never lets go of the frames of a refused run, so the project must own the layer.
    blocks = QgsProject.instance().addMapLayer(QgsVectorLayer(f"{gpkg}|layername=blocks"))
    blocks.setSubsetString("block_id = 'Mill Lane/1'")
    assert run("worklist", SEGMENTS=blocks, CRACKS=gpkg, OUTPUT=tmp_path / "crew")["STOPS"] == 2
    with pytest.raises(QgsProcessingException, match="of another record"):
        run("worklist", RECORD=made / "town.gpkg", SEGMENTS=blocks, OUTPUT=tmp_path / "crew")


def test_finished_work_resets_the_forecast(run, planned, gpkg, features, table):
    first = planned(FORCE_IN="Mill Lane/2")
    done = {j["block_id"]: j for j in features(first["OUTPUT"]) if j["year"] == THIS_YEAR}
    done = {name: job["pci_after"] for name, job in done.items() if job["mends"] != "potholes"}
    start = features(first["FORECAST"])[0]["pci_start"]
    with pytest.raises(QgsProcessingException, match="all of one year"):
        run("recordwork", RECORD=gpkg, INPUT=first["OUTPUT"])
    with pytest.raises(QgsProcessingException, match="every block"):
        run("recordwork", RECORD=gpkg, INPUT=f"{gpkg}|layername=blocks", TREATMENT="a", PCI=99)
    counts = [
        run("recordwork", RECORD=gpkg, INPUT=first["OUTPUT"], YEAR=THIS_YEAR) for _ in range(2)
    ]
    assert [(c["BLOCKS_TREATED"], c["DEFECTS_REPAIRED"]) for c in counts] == [
        (len(done), 24),
        (0, 0),
    ]
    now = {b["block_id"]: b["pci_est"] for b in table(gpkg, "blocks") if b["rated_by"] == "work"}
    assert now == done
    second = planned()
    assert features(second["FORECAST"])[0]["pci_start"] > start
    assert not now.keys() & {job["block_id"] for job in features(second["OUTPUT"])}


def test_work_outside_the_programme_is_recorded_from_blocks(run, gpkg, table):
    blocks = QgsVectorLayer(f"{gpkg}|layername=blocks")
    blocks.setSubsetString("street = 'Undriven Way'")
    run("recordwork", RECORD=gpkg, INPUT=blocks, TREATMENT="overlay", PCI=97, DATE="2020-05-01")
    assert {(s["pci_est"], s["rated_by"]) for s in table(gpkg, "segments")[-2:]} == {(97, "work")}


def test_a_named_treatment_mends_what_its_row_of_the_table_does(run, gpkg):
    def repaired(name, **more):
        lane = selected(f"{gpkg}|layername=blocks", "street = 'Mill Lane'")
        return run("recordwork", RECORD=gpkg, INPUT=lane, TREATMENT=name, **more)[
            "DEFECTS_REPAIRED"
        ]

    with pytest.raises(QgsProcessingException, match="sealing is not in the price table"):
        repaired("sealing", PCI=90)
    assert repaired("Pothole repair") == 2
    assert repaired("sealing", PCI=90, TREATMENTS=gpkg.with_name("prices.csv")) == 22


def test_filling_some_potholes_closes_none(run, planned, gpkg, features, log):
    jobs = planned(BUDGET=70, YEARS=1)["OUTPUT"]
    (job,) = features(jobs)
    assert (job["potholes"], job["potholes_left"], job["pci_after"]) == (1, 1, job["pci_before"])
    assert run("recordwork", RECORD=gpkg, INPUT=jobs)["DEFECTS_REPAIRED"] == 0
    assert "only some of the potholes of Mill Lane/1" in log.warnings[-1]


def test_jobs_are_recorded_neither_early_nor_twice(run, planned, gpkg, table, log):
    given = {"RECORD": gpkg, "INPUT": planned(FIRST_YEAR=THIS_YEAR - 1)["OUTPUT"]}
    with pytest.raises(QgsProcessingException, match=f"planned for {THIS_YEAR + 1}"):
        run("recordwork", **given, YEAR=THIS_YEAR + 1)
    first = run("recordwork", **given, YEAR=THIS_YEAR - 1, DATE=f"{THIS_YEAR - 1}-01-02")
    ratings = table(gpkg, "ratings")
    again = run("recordwork", **given, YEAR=THIS_YEAR - 1)
    assert first["BLOCKS_TREATED"] and not (again["BLOCKS_TREATED"] or again["DEFECTS_REPAIRED"])
    assert table(gpkg, "ratings") == ratings and "already has this work" in log.warnings[-1]


def test_work_on_parts_of_a_block_adds_up_to_the_whole(run, gpkg, table, features):
    with open_record(gpkg) as record:
        add_ratings(record, [RatingRow(1, "Avenue 2/1", "20")], date.today(), "failed.csv")
    segments = f"{gpkg}|layername=segments"
    first = run("plan", SEGMENTS=segments, BUDGET=1e9, OUTPUT=gpkg.with_name("plan.gpkg"))

    def rebuild(from_m):
        job = selected(first["OUTPUT"], f"road_id = 'Avenue 2' and from_m = {from_m}")
        run("recordwork", RECORD=gpkg, INPUT=job)
        return next(b["pci_est"] for b in table(gpkg, "blocks") if b["block_id"] == "Avenue 2/1")

    assert [rebuild(0), rebuild(0)] == pytest.approx([20 + 80 * 50 / 130] * 2, abs=0.5)
    work = features(run("plan", SEGMENTS=segments, BUDGET=1e9, OUTPUT="memory:")["OUTPUT"])
    rebuilt, failed = [row for row in work if row["road_id"] == "Avenue 2"][:2]
    assert "treated too lately" in rebuilt["reason"] and failed["treatment"] == "reconstruction"
    assert [rebuild(50), rebuild(100)] == pytest.approx([20 + 80 * 100 / 130, 100], abs=0.5)
    past = [row["pci_est"] for row in table(gpkg, "history") if row["block_id"] == "Avenue 2/1"]
    assert past[-3:] == pytest.approx([51, 81.5, 100], abs=0.5)


def test_ticks_are_kept_from_a_list_of_other_defects(run, gpkg, tmp_path):
    given = {"RECORD": gpkg, "OUTPUT": tmp_path / "crew"}
    run("worklist", **given, WORK=1)
    ticks = tick_all(tmp_path / "crew")
    some = f"{gpkg}|layername=cracks", "class != 'pothole' and chainage_m < 148"
    with pytest.raises(QgsProcessingException, match="ticks that are not in the record"):
        run("worklist", **given, CRACKS=selected(*some))
    run("recordwork", RECORD=gpkg, INPUT=ticks)
    assert run("worklist", **given, CRACKS=selected(*some))["STOPS"] == 2


def test_ticked_sealing_rates_a_block_as_the_programme_does(run, gpkg, table, features, tmp_path):
    block = selected(f"{gpkg}|layername=blocks", "block_id = 'Mill Lane/2'")
    jobs = run("programme", SEGMENTS=block, BUDGET=1e4, YEARS=1, OUTPUT="memory:")["OUTPUT"]
    run("worklist", RECORD=gpkg, PLAN=jobs, WORK=2, OUTPUT=tmp_path / "crew")
    counts = run("recordwork", RECORD=gpkg, INPUT=tick_all(tmp_path / "crew"))
    assert (counts["BLOCKS_TREATED"], counts["DEFECTS_REPAIRED"]) == (1, 22)
    (sealed,) = (row for row in table(gpkg, "blocks") if row["rated_by"] == "work")
    curve = Curve()
    assert sealed["pci_est"] == round(curve.pci(curve.age(features(jobs)[0]["pci_est"]) - 2), 1)
    assert run("recordwork", RECORD=gpkg, INPUT=jobs)["BLOCKS_TREATED"] == 0


def test_a_districts_list_has_only_its_own_work(run, planned, gpkg, tmp_path):
    given = {"PLAN": planned(BUDGET=1e6, YEARS=1)["OUTPUT"], "OUTPUT": tmp_path / "crew"}
    given["SEGMENTS"] = selected(f"{gpkg}|layername=blocks", "street = 'Avenue 2'")
    loose = QgsVectorLayer(f"{gpkg}|layername=cracks").materialize(QgsFeatureRequest())
    assert [run("worklist", **given, CRACKS=each)["STOPS"] for each in (gpkg, loose)] == [0, 0]
    assert set(re.findall(r"Avenue \d", sheets(tmp_path / "crew" / "worklist.xlsx"))) == {
        "Avenue 2"
    }


def test_plain_lines_are_planned_by_their_pci_and_their_shape(
    run, features, log, printed, tmp_path
):
    fields = ["road_id", "pci_est", "condition", "length_m", "surface"]
    roads = plain_lines(fields, ["A", "45", "Poor", "0", "AC"], ["B", "45", "good", "100", "PCC"])
    (job,) = features(
        run("programme", SEGMENTS=roads, BUDGET=1e5, YEARS=1, OUTPUT="memory:")["OUTPUT"]
    )
    assert job["cost"] == pytest.approx(34 * 100 * 7, rel=0.001)
    assert all(text in str(log.warnings) for text in ("priced as 7 m wide: A, B", "of road (B)"))
    none = run("programme", SEGMENTS=roads, BUDGET=0, YEARS=1, OUTPUT="memory:", FORECAST="memory:")
    layers = {"SEGMENTS": roads, "PLAN": none["OUTPUT"], "FORECAST": none["FORECAST"]}
    run("report", **layers, OUTPUT=tmp_path / "r.pdf")
    assert all(text in printed[0] for text in ("100% poor", "spends US$0", "example prices"))


def test_the_council_is_told_why_the_forecast_starts_from_another_pci():
    blocks = [replace(b, surveyed=date(THIS_YEAR - 5, 1, 1)) for b in rated_blocks([70, 40])]

    def notes(planned, reported):
        result = programme(planned, [1e4])
        return " ".join(Works(result.jobs, Job(), result.forecast).notes(reported))

    assert "worn since they were rated at 70: the forecast puts" in notes(blocks[:1], blocks[:1])
    assert "not for the same roads: it covers 0.13 km" in notes(blocks[:1], blocks)
    assert "other ratings, of mean 70" in notes(blocks[:1], blocks[1:])
    assert notes(*[rated_blocks([70, 40])] * 2).startswith("The programme for")


def test_the_web_map_puts_each_job_on_its_own_road_once(run, planned, gpkg, features, tmp_path):
    twins = plain_lines(["road_id", "pci_est"], ["Mill Lane", "45"], ["Mill Lane", "98"])
    jobs = run("programme", SEGMENTS=twins, BUDGET=1e5, YEARS=1, OUTPUT="memory:")["OUTPUT"]
    page = tmp_path / "a.html"
    run("webmap", SEGMENTS=twins, PLAN=jobs, OUTPUT=page)
    assert [len(facts) for facts in facts_of(page)] == [1, 0]
    with pytest.raises(QgsProcessingException, match="lies on these roads"):
        run("webmap", RECORD=gpkg, PLAN=jobs, OUTPUT=page)
    results = planned(YEARS=1)
    run("webmap", SEGMENTS=f"{gpkg}|layername=segments", PLAN=results["OUTPUT"], OUTPUT=page)
    told = [fact for facts in facts_of(page) for fact in facts if fact.startswith(str(THIS_YEAR))]
    costs = [float(fact.split(", ")[-1].replace(",", "")) for fact in told]
    assert sum(costs) == pytest.approx(results["COST"], abs=len(costs))
    assert sum("cold mix" in fact for fact in told) == 2


def test_a_defects_caption_is_in_the_users_units(gpkg):
    store_units(Units(us=True))
    assert "10.0 ft, 1.00 in" in caption(Crack(0, 0, "transverse", length_m=3.048, width_mm=25.4))


@pytest.fixture(scope="module")
def browser():
    leaflet, chromium = (
        Path(os.environ.get("PAVETRACE_LEAFLET", "missing")),
        shutil.which("chromium"),
    )
    if not (chromium and leaflet.is_dir()):
        pytest.skip("it needs chromium on the PATH, and npm for make to fetch Leaflet")
    from playwright.sync_api import sync_playwright

    def serve(route):
        """Nothing leaves this computer. The page's own checksums prove that it is its Leaflet."""
        _, is_library, name = route.request.url.partition("/leaflet@1.9.4/")
        if is_library:
            route.fulfill(path=leaflet / name, headers={"Access-Control-Allow-Origin": "*"})
        else:
            route.continue_() if route.request.url.startswith("file:") else route.abort()

    def open_page(path, width, height):
        page = launched.new_page(viewport={"width": width, "height": height}, has_touch=width < 500)
        page.route("**/*", serve)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        return page

    errors = []
    with sync_playwright() as playwright:
        arguments = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
        launched = playwright.chromium.launch(executable_path=chromium, args=arguments)
        yield open_page
        launched.close()
    assert not errors


@pytest.fixture
def web_map(run, planned, gpkg, tmp_path):
    jobs = planned()["OUTPUT"]
    return Path(
        run("webmap", RECORD=gpkg, PLAN=jobs, TITLE=ODD_NAME, OUTPUT=tmp_path / "a.html")["OUTPUT"]
    )


def test_the_web_map_names_no_file(web_map):
    page = web_map.read_text("utf-8")
    assert not any(text in page for text in (web_map.parent.name, ".jpg", ".mp4", ".gpkg", ".csv"))
    assert page.count('"photo":') == 4 and "<b>" not in page


@pytest.mark.parametrize("size", [(360, 640), (1280, 800)])
def test_the_web_map_in_chromium(web_map, browser, size):
    page = browser(web_map, *size)
    assert page.inner_text("h1") == ODD_NAME
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    box = page.locator("#map").bounding_box()
    assert box["height"] > 0.35 * size[1]
    page.fill("#search", "pena")
    page.locator("#details button").first.click()
    assert page.inner_text("#details h2") == ODD_NAME
    page.fill("#search", "mill l")
    page.locator("#details button").nth(1).click()
    page.evaluate("details.replaceChildren()")
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert page.inner_text("#details h2") == "Mill Lane"
    assert (
        page.locator("#details img").evaluate("i => i.decode().then(() => i.naturalWidth)") == 480
    )
    ratings = page.locator("#map").screenshot()
    page.select_option("#view", f"Work in {THIS_YEAR}")
    assert "cold mix: 120" in page.inner_text("#key")
    assert page.locator("#map").screenshot() != ratings
    page.close()


def test_dialogs_take_feet_and_scripts_still_take_metres(run, gpkg, features):
    store_units(Units(us=True))
    survey = QgsApplication.processingRegistry().createAlgorithmById("pavetrace:survey")
    hidden = Qgis.ProcessingParameterFlag.Hidden
    shown = {p.name() for p in survey.parameterDefinitions() if not p.flags() & hidden}
    assert "CAMERA_HEIGHT_FT" in shown and "CAMERA_HEIGHT" not in shown
    layers = {"CRACKS": [gpkg.as_posix()], "COVERAGE": [gpkg.as_posix()], "SEGMENTS": "memory:"}
    lengths_m = [
        features(run("rateroads", **layers, **{name: 100})["SEGMENTS"])[0]["length_m"]
        for name in ("SEGMENT_LENGTH_FT", "SEGMENT_LENGTH")
    ]
    assert lengths_m == [30.48, 100]


def test_the_report_dialog_starts_with_one_programmes_layers(planned, gpkg):
    earlier = planned(BUDGET=1000, **dict.fromkeys(("OUTPUT", "FORECAST", "SCENARIOS"), "memory:"))
    results = planned(UNFUNDED=gpkg.with_name("unfunded.gpkg"))
    add = QgsProject.instance().addMapLayer
    add(QgsVectorLayer(f"{gpkg}|layername=blocks"))
    ids = {
        n: add(QgsVectorLayer(results[n])).id()
        for n in ("OUTPUT", "UNFUNDED", "FORECAST", "SCENARIOS")
    }
    add(earlier["FORECAST"])
    report = QgsApplication.processingRegistry().algorithmById("pavetrace:report")
    values = starting_values(report, None)
    assert [values[n] for n in ("PLAN", "FORECAST", "SCENARIOS")] == [
        ids[n] for n in ("OUTPUT", "FORECAST", "SCENARIOS")
    ]
