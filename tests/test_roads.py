"""Roads as towns have them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.errors import InputError
from pavetrace.core.progress import QUIET
from pavetrace.core.rating import road_fields
from qgis.core import QgsFeature, QgsGeometry, QgsVectorLayer

OSM = """<osm version="0.6">
<node id="1" lat="40.42" lon="-3.93"/><node id="2" lat="40.42" lon="-3.929"/>
<node id="3" lat="40.421" lon="-3.929"/>
<way id="7"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/>
  <tag k="name" v="Mill Lane"/><tag k="width" v="5.5 m"/><tag k="oneway" v="yes"/></way>
<way id="8"><nd ref="2"/><nd ref="3"/><tag k="highway" v="service"/>
  <tag k="surface" v="gravel"/></way>
<way id="9"><nd ref="1"/><nd ref="3"/><tag k="highway" v="footway"/></way>
</osm>"""


@given(
    st.integers(20, 139),
    st.sampled_from([("{}", 1), ("{} m", 1), (" {}M ", 1), ("{} ft", 0.3048), ("{}'", 0.3048)]),
    st.sampled_from(".,"),
)
def test_a_width_as_people_write_it(tenths, written, point):
    text = written[0].format(str(tenths / 10).replace(".", point))
    assert road_fields.widths_m([text, ""], "width", None, QUIET) == [
        pytest.approx(tenths / 10 * written[1], abs=1e-3),
        None,
    ]


def test_feet_are_told_by_the_field_the_size_or_the_user():
    def read(values, field="width", unit=None):
        return road_fields.widths_m(values, field, unit, QUIET)[0]

    assert read(["36", "24"]) == read(["36"], unit=road_fields.FEET) == 10.973
    assert read(["12"], "WidthFt") == 3.658 and read(["12'6\""]) == 3.81
    assert read(["18"], "width_m") == read(["18"], unit=road_fields.METRES) == 18
    with pytest.raises(InputError, match="metres or feet"):
        read(["18"])


def test_surfaces_by_the_usual_words_or_the_users_own():
    values = ["Asphalt ", "AC", "", "paved", "Sett"]
    assert road_fields.surfaces(values, [], "s", QUIET) == [
        "asphalt",
        "asphalt",
        None,
        None,
        "Sett",
    ]
    assert road_fields.surfaces(["1.0", "2"], [" 1"], "s", QUIET) == ["asphalt", "2"]
    with pytest.raises(InputError, match="asphalt: 1, 2"):
        road_fields.surfaces(["1", "2"], [], "s", QUIET)


def test_only_a_plain_yes_excludes_a_road():
    assert (
        road_fields.switches(["nein", "No ", "0.0", "", "Ja", "True"], "x")
        == [False] * 4 + [True] * 2
    )
    with pytest.raises(InputError, match="maybe"):
        road_fields.switches(["maybe"], "x")


@pytest.fixture
def blocks(run, tmp_path, table):
    def of(roads, **options):
        return table(
            run("newrecord", ROADS=roads, RECORD=tmp_path / "a.gpkg", **options)["RECORD"], "blocks"
        )

    return of


def roads_of(shape, *rows):
    layer = QgsVectorLayer(f"{shape}?crs=EPSG:25830&field=surface:string", "roads", "memory")
    for wkt, surface in rows:
        feature = QgsFeature(layer.fields())
        feature.setGeometry(QgsGeometry.fromWkt(wkt))
        feature.setAttributes([surface])
        assert layer.dataProvider().addFeature(feature)
    return layer


@pytest.mark.parametrize(
    ("shape", "wkt"),
    [
        ("CircularString", "CircularString {}"),
        ("CompoundCurveZ", "CompoundCurveZ (CircularStringZ {})"),
        ("MultiCurve", "MultiCurve (CompoundCurve (CircularString {}))"),
    ],
)
def test_curved_roads(blocks, run, surveyed, features, shape, wkt):
    z = " 5" * ("Z" in shape)
    roads = roads_of(
        shape, (wkt.format(f"(421000 4475000{z}, 421050 4475050{z}, 421100 4475000{z})"), None)
    )
    assert [block["length_m"] for block in blocks(roads)] == [pytest.approx(157.1, abs=0.2)]
    layers = {name: surveyed[name] for name in ("CRACKS", "COVERAGE")}
    assert (
        len(features(run("rateroads", **layers, ROADS=roads, SEGMENTS="memory:")["SEGMENTS"])) >= 4
    )


def test_a_surface_field_given_as_the_exclusion_leaves_asphalt_rated(blocks):
    rows = [
        (f"LineString (421000 {y}, 421100 {y})", s)
        for y, s in ((4475000, "asphalt"), (4475100, "gravel"))
    ]
    assert [
        (b["surface"], b["condition"])
        for b in blocks(roads_of("LineString", *rows), EXCLUDE_FIELD="surface")
    ] == [
        ("asphalt", "unsurveyed"),
        ("gravel", "excluded"),
    ]


def test_an_openstreetmap_extract(blocks, tmp_path):
    (tmp_path / "map.osm").write_text(OSM)
    assert [
        (b["street"], b["width_m"], b["oneway"], b["surface"]) for b in blocks(tmp_path / "map.osm")
    ] == [
        ("Mill Lane", 5.5, "forward", None),
        (None, None, None, "gravel"),
    ]
