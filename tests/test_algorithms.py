import re
import zipfile
from pathlib import Path

import av
import numpy as np
import pytest
from pavetrace.tools.simulator.trip import START_S, write_gpx
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsExpression,
    QgsExpressionContext,
    QgsExpressionContextUtils,
    QgsFeature,
    QgsGeometry,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QEventLoop, QUrl

KINDS = ["transverse", "longitudinal", "alligator"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_qgis_own_processing_is_not_shadowed(plugin):
    import processing

    assert hasattr(processing, "run") and "pavetrace" not in Path(processing.__file__).parts[-3]


def test_every_algorithm_and_parameter_has_help(plugin):
    algorithms = QgsApplication.processingRegistry().providerById("pavetrace").algorithms()
    assert len(algorithms) == 24
    for algorithm in algorithms:
        assert algorithm.shortHelpString()
        assert all(parameter.help() for parameter in algorithm.parameterDefinitions())


def test_qgis_process_writes_styled_layers_that_can_move(
    qgis_process, drive, tmp_path, features, layers_in, qgis_app
):
    first, moved = tmp_path / "первая папка", tmp_path / "道路 #2"
    results = qgis_process.run(
        "survey", **drive.inputs, **layers_in(first), ANNOTATED_VIDEO=first / "a.mp4"
    )
    assert results["VIDEO_START"] == "2026-06-02T09:15:00.000Z"
    first.rename(moved)
    layer = QgsVectorLayer(str(moved / "cracks.gpkg"))
    cracks = features(layer)
    assert [crack["class"] for crack in cracks] == KINDS
    assert cracks[0]["time"].toMSecsSinceEpoch() / 1000 - START_S == pytest.approx(
        cracks[0]["video_s"], abs=0.01
    )
    context = QgsExpressionContext(QgsExpressionContextUtils.globalProjectLayerScopes(layer))
    context.setFeature(cracks[0])
    tip = QgsExpression.replaceExpressionText(layer.mapTipTemplate(), context)
    assert Path(QUrl(re.search('src="(.*)"', tip)[1]).toLocalFile()).is_file()
    for name in ("cracks", "segments", "coverage"):
        styled = QgsVectorLayer(str(moved / f"{name}.gpkg"))
        assert styled.renderer().type() == "categorizedSymbol"
    with av.open(str(moved / "a.mp4")) as video:
        assert len(list(video.decode())) > 25
    assert not list(moved.rglob(".pavetrace*"))


@pytest.mark.parametrize(
    "destination",
    ["TEMPORARY_OUTPUT", "{}/a.shp", "{}/a.geojson", "ogr:dbname='{}/all.gpkg' table=\"a\" (geom)"],
)
def test_other_destinations_are_styled_too(run, drive, tmp_path, features, destination):
    layer = run("survey", **drive.inputs, CRACKS=destination.format(tmp_path))["CRACKS"]
    layer = QgsVectorLayer(layer) if isinstance(layer, str) else layer
    assert layer.renderer().type() == "categorizedSymbol"
    assert [(tmp_path / crack["snapshot"]).is_file() for crack in features(layer)] == [True] * 3


def test_survey_feeds_plan_in_the_modeller(plugin, drive, features):
    from qgis import processing

    source, model = QgsProcessingModelChildParameterSource, QgsProcessingModelAlgorithm()
    steps = {
        "survey": {name: source.fromStaticValue(value) for name, value in drive.inputs.items()},
        "plan": {
            "SEGMENTS": source.fromChildOutput("survey", "SEGMENTS"),
            "BUDGET": source.fromStaticValue(1e6),
        },
    }
    for name, sources in steps.items():
        child = QgsProcessingModelChildAlgorithm(f"pavetrace:{name}")
        child.setChildId(name)
        for parameter, value in sources.items():
            child.addParameterSources(parameter, [value])
        if name == "plan":
            output = QgsProcessingModelOutput("plan")
            output.setChildId(name)
            output.setChildOutputName("OUTPUT")
            child.setModelOutputs({"plan": output})
        model.addChildAlgorithm(child)
    model.updateDestinationParameters()
    (name,) = (parameter.name() for parameter in model.destinationParameterDefinitions())
    assert any(
        row["funded"] for row in features(processing.run(model, {name: "TEMPORARY_OUTPUT"})[name])
    )


@pytest.mark.parametrize("detector", [0, 1, 2])
def test_the_other_detectors_survey_too(run, drive, features, detector):
    cracks = features(
        run("survey", **drive.inputs | {"DETECTOR": detector}, CRACKS="memory:")["CRACKS"]
    )
    assert "longitudinal" in [crack["class"] for crack in cracks]


def test_bad_input_gets_a_plain_message_and_changes_nothing(
    run, surveyed, drive, tmp_path, layers_in
):
    results, good = tmp_path / "results", drive.inputs
    before = contents(results)
    (tmp_path / "junk.mp4").write_bytes(np.random.default_rng(0).bytes(50_000))
    (tmp_path / "plan.gpx").write_text(re.sub("<time>.*</time>", "", drive.track.read_text()))
    time_s, lonlat = drive.film.trip.fixes()
    cases = {
        "no video frame": {"VIDEO": tmp_path / "junk.mp4"},
        "swapped": {"VIDEO": good["TRACK"], "TRACK": good["VIDEO"]},
        "no timestamps": {"TRACK": tmp_path / "plan.gpx"},
        "do not overlap": {
            "TRACK": write_gpx(tmp_path / "old.gpx", time_s - 3 * 86_400, lonlat),
            "VIDEO_START": None,
        },
        "no GPS fix": {"TRACK": None},
        "does not exist": {"TRACK": tmp_path / "gone.gpx"},
        "Cannot write": {"SNAPSHOTS": tmp_path / "junk.mp4/inside"},
        "not a full date": {"VIDEO_START": "9:15"},
        "not a PaveTrace network": {"MODEL": tmp_path / "junk.mp4"},
        "its own file": {"ANNOTATED_VIDEO": good["VIDEO"]},
    }
    for message, change in cases.items():
        with pytest.raises(QgsProcessingException, match=message) as refusal:
            run("survey", **good | layers_in(results) | change)
        assert "Traceback" not in str(refusal.value)
    assert contents(results) == before


def test_a_geopackage_with_other_layers_is_not_replaced(run, drive, tmp_path):
    for table in ("a", "b"):
        run(
            "importtrack",
            INPUT=drive.track,
            OUTPUT=f"ogr:dbname='{tmp_path}/all.gpkg' table=\"{table}\" (geom)",
        )
    with pytest.raises(QgsProcessingException, match="holds other layers"):
        run("survey", **drive.inputs, CRACKS=tmp_path / "all.gpkg")


def test_cancelling_stops_the_work_and_changes_nothing(
    run, log, surveyed, drive, tmp_path, layers_in
):
    before, reached = contents(tmp_path / "results"), []
    log.progressChanged.connect(
        lambda percent: (reached.append(percent), 30 < percent < 90 and log.cancel())
    )
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        run("survey", **drive.inputs | layers_in(tmp_path / "results"), SEGMENT_LENGTH=20)
    assert len([percent for percent in reached if percent > 30]) == 1
    assert contents(tmp_path / "results") == before


@pytest.fixture
def opened(surveyed):
    project = QgsProject.instance()
    yield {n: project.addMapLayer(QgsVectorLayer(surveyed[n], n)) for n in ("CRACKS", "SEGMENTS")}
    project.clear()


def test_open_layers_show_a_reruns_results(run, opened, drive, tmp_path, layers_in, features):
    before = len(features(opened["SEGMENTS"]))
    run("survey", **drive.inputs, **layers_in(tmp_path / "results"), SEGMENT_LENGTH=10)
    assert len(features(opened["SEGMENTS"])) == opened["SEGMENTS"].featureCount() > 3 * before
    assert opened["SEGMENTS"].renderer().type() != "singleSymbol"


def test_a_rerun_loses_no_review_in_progress(run, opened, drive, tmp_path, layers_in, features):
    cracks, again = opened["CRACKS"], drive.inputs | layers_in(tmp_path / "results")
    status = cracks.fields().lookupField("status")
    for fid, verdict in ((1, "rejected"), (2, "confirmed")):
        assert cracks.startEditing() and cracks.changeAttributeValue(fid, status, verdict)
        with pytest.raises(QgsProcessingException, match="is being edited"):
            run("survey", **again)
        assert cracks.commitChanges()
        run("survey", **again)
    for layer in (cracks, cracks.source()):
        assert sorted(c["status"] for c in features(layer)) == [
            "confirmed",
            "rejected",
            "unreviewed",
        ]


def test_background_tasks_one_after_another(plugin, drive, tmp_path, layers_in):
    """As the toolbox and the batch dialog run them, on a thread that QGIS uses again."""
    for number in range(3):
        layers = layers_in(tmp_path / str(number))
        task = QgsProcessingAlgRunnerTask(
            QgsApplication.processingRegistry().algorithmById("pavetrace:survey"),
            {k: str(v) if isinstance(v, Path) else v for k, v in (drive.inputs | layers).items()},
            context := QgsProcessingContext(),
        )
        outcome, loop = [], QEventLoop()
        task.executed.connect(lambda ok, _, to=outcome, loop=loop: (to.append(ok), loop.quit()))
        QgsApplication.taskManager().addTask(task)
        loop.exec()
        assert outcome == [True] and not context.layersToLoadOnCompletion()
        assert QgsVectorLayer(str(layers["CRACKS"])).featureCount() == len(KINDS)


def test_checksetup(run, drive, tmp_path):
    page = Path(run("checksetup", **drive.inputs, OUTPUT=tmp_path / "a.html")["OUTPUT"]).read_text()
    assert (page.count("<img"), page.count("<svg")) == (6, 2) and "looks good" in page
    page = Path(
        run("checksetup", **drive.inputs | {"CAMERA_PITCH": 2}, OUTPUT=tmp_path / "a.html")[
            "OUTPUT"
        ]
    ).read_text()
    assert "Tilt it down" in page


@pytest.fixture
def roads(drive, tmp_path):
    """In US feet, with a height, several parts, and names that clash or look like code."""
    from pavetrace.tools.simulator.trip import PLANE
    from pyproj import Transformer

    crs = "+proj=tmerc +lon_0=-4 +lat_0=40 +datum=WGS84 +units=us-ft"
    layer = QgsVectorLayer(
        "MultiLineStringZ?field=fid:int&field=name:string&field=condition:string&field=width:doub "
        "le",
        "roads",
        "memory",
    )
    layer.setCrs(QgsCoordinateReferenceSystem.fromProj(crs))
    to_feet = Transformer.from_crs(4326, crs, always_xy=True)
    for name, offset_m in (("=1+1", -1.8), ("[% 6*7 %] <b>", 300)):
        x, y = to_feet.transform(
            *PLANE.to_lonlat(drive.film.trip.xy(np.linspace(0, 100, 21), offset_m)).T
        )
        halves = (
            ",".join(f"{a} {b} 9" for a, b in zip(x[part], y[part], strict=True))
            for part in (np.s_[:11], np.s_[10:])
        )
        feature = QgsFeature(layer.fields())
        feature.setGeometry(QgsGeometry.fromWkt("MultiLineStringZ (({}),({}))".format(*halves)))
        feature.setAttributes([1, name, "old", 6.0])
        layer.dataProvider().addFeature(feature)
    return layer


def test_from_own_roads_to_report(run, surveyed, roads, tmp_path, features):
    layers = {name: surveyed[name] for name in ("CRACKS", "COVERAGE")}
    segments = run(
        "rateroads",
        **layers,
        ROADS=roads,
        ROAD_ID_FIELD="name",
        WIDTH_FIELD="width",
        SEGMENTS=tmp_path / "s.gpkg",
    )["SEGMENTS"]
    rows = features(segments)
    assert [(r["road_id"], r["from_m"], r["count"], r["road_condition"]) for r in rows[:2]] == [
        ("=1+1", 0, 2, "old"),
        ("=1+1", 50, 1, "old"),
    ]
    assert rows[0].geometry().length() == pytest.approx(50 / 0.3048, rel=0.002)
    assert rows[-1]["condition"] == "unsurveyed"

    (tmp_path / "prices.csv").write_text(
        "Prices\nTreatment;Cost per m2;Years added;PCI max\nO'Neill seal;2,5;4;99\n"
    )
    planned = run(
        "plan",
        SEGMENTS=segments,
        BUDGET=5000,
        TREATMENTS=tmp_path / "prices.csv",
        WEIGHT_FIELD="width",
        OUTPUT=tmp_path / "p.gpkg",
        JOBS=tmp_path / "jobs.csv",
    )
    first = features(planned["OUTPUT"])[0]
    assert (first["treatment"], first["cost"], first["priority"], first["funded"]) == (
        "O'Neill seal",
        750,
        1,
        True,
    )
    assert "'=1+1" in (tmp_path / "jobs.csv").read_text()
    assert {
        row["change"]
        for row in features(
            run("compare", BEFORE=segments, AFTER=segments, OUTPUT="memory:")["OUTPUT"]
        )
    } == {"same", "unseen"}

    run(
        "report",
        **layers,
        SEGMENTS=segments,
        PLAN=planned["OUTPUT"],
        OUTPUT=tmp_path / "r.pdf",
        SPREADSHEET=tmp_path / "r.xlsx",
    )
    assert b"/Subtype /Image" in (tmp_path / "r.pdf").read_bytes()
    with zipfile.ZipFile(tmp_path / "r.xlsx") as book:
        assert b"<t>=1+1</t>" in book.read("xl/sharedStrings.xml")
        assert not any(b"<f>" in book.read(name) for name in book.namelist())


def test_a_name_is_not_evaluated_in_the_report(qgis_app):
    from pavetrace.processing.report.pages import Pages

    pages = Pages()
    pages.heading("[% 6*7 %]")
    texts = [item.currentText() for item in pages.layout.items() if hasattr(item, "currentText")]
    assert any("6*7" in text for text in texts)


def test_the_wrong_layer_is_named(run, surveyed):
    with pytest.raises(QgsProcessingException, match="lacks the fields pci_est"):
        run("plan", SEGMENTS=surveyed["COVERAGE"], BUDGET=1, OUTPUT="memory:")


@pytest.mark.parametrize(
    ("name", "least", "most"), [("cracked_highway", 20, 400), ("clean_highway", 0, 5)]
)
def test_real_footage(data, run, features, name, least, most):
    folder = data / "footage" / name
    cracks = run(
        "survey", VIDEO=folder / "drive.mp4", TRACK=folder / "track.gpx", CRACKS="memory:"
    )["CRACKS"]
    assert (
        least
        <= sum(c["length_m"] for c in features(cracks) if c["class"] == "longitudinal")
        <= most
    )
