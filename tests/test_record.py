"""The record through the Python API, on made-up drives."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from itertools import permutations

import numpy as np
import pytest
from osgeo_utils.samples import validate_gpkg
from pavetrace.core.errors import InputError
from pavetrace.core.geopackage import GeoPackage
from pavetrace.core.rating import rate
from pavetrace.core.records import Crack, Road
from pavetrace.core.town.format import FORMAT_VERSION
from pavetrace.core.town.rating_table import RatingRow, add_ratings
from pavetrace.core.town.record import open_record, reading, take_in_edits
from pavetrace.tools.simulator.town import Path, line
from pavetrace.tools.simulator.trip import PLANE

EAST = Path(np.array([[0, -1.7], [300, -1.7]]))
WEST = Path(np.array([[300, 1.7], [0, 1.7]]))
AWAY = Path(np.array([[100, 0], [200, 0], [200, 400]]))
ROADS = [
    Road(line([[0, 0], [300, 0]]), "High Street", street="High Street"),
    Road(line([[100, -80], [100, 80]]), "Mill Lane", street="Mill Lane"),
    Road(line([[200, 0], [200, 120]]), "Hill Road", street="Hill Road", oneway="forward"),
]
NONE = np.empty((0, 3))
RESULTS = {
    "cracks": "defect_id",
    "segments": "road_id, from_m",
    "blocks": "block_id",
    "to_drive": "block_id, direction",
    "history": "block_id, surveyed, rated_by",
}


def holes(*places_m):
    return np.array([[m, 0, 4] for m in places_m])


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "town" / "town.gpkg"
    with open_record(path, create=True) as town:
        town.set_roads(ROADS)
    return path


def add(record, *clips):
    with open_record(record) as town:
        town.add(clips)


def edit(record, sql, *values):
    """As another program would."""
    with closing(GeoPackage(record)) as db:
        db.run(sql, *values)


@pytest.fixture
def results(table):
    def read(record, without=("fid",)):
        return {
            name: [
                {k: v for k, v in row.items() if k not in without}
                for row in table(record, name, order)
            ]
            for name, order in RESULTS.items()
        }

    return read


@pytest.fixture
def pcis(table):
    return lambda record: [row["pci_est"] for row in table(record, "blocks")[:3]]


def test_it_is_a_valid_geopackage_with_a_format_version(record):
    add(record, EAST.footage(holes(50)))
    validate_gpkg.check(str(record), extra_checks=True)
    edit(
        record, "UPDATE settings SET value = ? WHERE name = 'pavetrace_format'", FORMAT_VERSION + 1
    )
    with pytest.raises(InputError, match="newer PaveTrace"), open_record(record):
        pass


def test_blocks_run_from_junction_to_junction(record, table):
    assert [
        (b["block_id"], b["from_street"], b["to_street"], round(b["length_m"]))
        for b in table(record, "blocks")
    ] == [
        ("High Street/1", None, "Mill Lane", 100),
        ("High Street/2", "Mill Lane", "Hill Road", 100),
        ("High Street/3", "Hill Road", None, 100),
        ("Mill Lane/1", None, "High Street", 80),
        ("Mill Lane/2", "High Street", None, 80),
        ("Hill Road/1", "High Street", None, 120),
    ]


def test_a_street_drawn_in_two_pieces_is_one_block(tmp_path, table):
    halves = [Road(line([[140, 0], [300, 0]]), "a"), Road(line([[0, 0], [140, 0]]), "a")]
    with open_record(tmp_path / "a.gpkg", create=True) as town:
        town.set_roads(halves)
        town.add([EAST.footage(holes(50, 250))])
    ((block),) = table(tmp_path / "a.gpkg", "blocks")
    assert (block["from_m"], round(block["to_m"]), block["n_pothole"]) == (0, 300, 2)


def test_to_drive_lists_the_directions_still_to_film(record, table):
    def left():
        return {(row["block_id"], row["direction"]) for row in table(record, "to_drive")}

    everything = left()
    assert len(everything) == 11 and ("Hill Road/1", "backward") not in everything
    add(record, EAST.footage(NONE))
    assert everything - left() == {(f"High Street/{n}", "forward") for n in (1, 2, 3)}
    add(record, WEST.footage(NONE, 1, days_later=365))
    assert everything - left() == {(f"High Street/{n}", "backward") for n in (1, 2, 3)}


def test_a_record_rates_as_the_loose_layers_do_in_whatever_order(tmp_path, table):
    truth = EAST.defects(40, np.random.default_rng(1))
    clips = [EAST.footage(truth, n, noise_m=3, missed=0.3, false_alarms=5) for n in range(3)]
    cracks = [crack for clip in clips for crack in clip.cracks]
    loose = rate(cracks, [stretch for clip in clips for stretch in clip.coverage], ROADS).segments
    for number, order in enumerate(list(permutations(clips))[::2]):
        path = tmp_path / f"{number}.gpkg"
        with open_record(path, create=True) as town:
            town.set_roads(ROADS)
        for clip in order:
            add(path, clip)
        assert [(s["count"], s["pci_est"]) for s in table(path, "segments")] == [
            (s.count, s.pci_est) for s in loose
        ]


def test_a_decision_outlasts_more_passes_a_new_model_and_a_removal(record, table, pcis):
    truth = holes(30, 150, 250)
    add(record, *(EAST.footage(truth, n, noise_m=2) for n in range(3)))
    first, second, third = (c["defect_id"] for c in table(record, "cracks", "chainage_m"))
    with open_record(record) as town:
        town.decide(first, status="rejected")
        town.decide(second, kind="alligator", severity="high")
        town.decide(third, status="repaired", note="filled")

    def check():
        assert [
            (c["defect_id"], c["class"], c["status"], c["severity"], c["note"])
            for c in table(record, "cracks", "chainage_m")
        ] == [
            (first, "pothole", "rejected", None, None),
            (second, "alligator", "unreviewed", "high", None),
            (third, "pothole", "repaired", None, "filled"),
        ]
        assert [block["count"] for block in table(record, "blocks")[:3]] == [0, 1, 0]

    check()
    add(record, EAST.footage(truth, 3, noise_m=2))
    check()
    add(record, *(EAST.footage(truth + (0.7, 0.2, 0), n, noise_m=2) for n in range(4)))
    check()
    with open_record(record) as town:
        town.remove(f"pass{n}.mp4" for n in range(4))
    check()
    assert pcis(record) == [None] * 3
    add(record, EAST.footage(truth, 7, noise_m=1))
    check()
    assert pcis(record)[::2] == [100, 100]


def test_an_undecided_defect_keeps_its_id(record, table):
    add(record, EAST.footage(holes(30), 5, noise_m=1))
    (before,) = table(record, "cracks")
    add(record, EAST.footage(holes(30.8), 5, noise_m=1))
    add(record, EAST.footage(holes(30), 1, noise_m=1))
    with open_record(record) as town:
        town.remove(["clip0005"])
    assert [(c["fid"], c["defect_id"]) for c in table(record, "cracks")] == [
        (before["fid"], before["defect_id"])
    ]


def test_an_added_pothole_deletes_none_and_is_not_counted_twice(record, table):
    add(record, EAST.footage(holes(49, 51.5)))
    lon, lat = PLANE.to_lonlat(EAST.xy(np.array([50.0]), 1))[0]
    with open_record(record) as town:
        town.add_defect(Crack(lon=lon, lat=lat, kind="pothole"))
    for clip in (
        EAST.footage(holes(49, 51.5)),
        EAST.footage(np.vstack([holes(49, 51.5), [50, 1, 4]]), 1),
    ):
        add(record, clip)
        assert table(record, "blocks")[0]["n_pothole"] == 3
    assert table(record, "cracks")[-1]["road_id"] == "High Street"


def test_edits_made_in_another_program_become_decisions(record, table, pcis):
    add(record, EAST.footage(holes(30, 60, 150, 250)))
    first, second, third, fourth = table(record, "cracks", "chainage_m")
    edit(record, "UPDATE cracks SET status = ' Repaired' WHERE fid = ?", first["fid"])
    edit(record, "DELETE FROM cracks WHERE fid = ?", second["fid"])
    edit(
        record,
        "UPDATE cracks SET geom = ?, defect_id = 'x' WHERE fid = ?",
        fourth["geom"],
        third["fid"],
    )
    edit(
        record,
        "INSERT INTO cracks (geom, class, area_m2) VALUES (?, 'Rutting', 300)",
        third["geom"],
    )
    assert take_in_edits(record) and not take_in_edits(record)
    add(record, EAST.footage(holes(30, 60, 150, 250)))
    now = {crack["defect_id"]: crack for crack in table(record, "cracks")}
    assert [now[c["defect_id"]]["status"] for c in (first, second)] == ["repaired", "rejected"]
    assert [(b["n_pothole"], b["n_other"]) for b in table(record, "blocks")[:3]] == [
        (0, 0),
        (0, 1),
        (2, 0),
    ]
    assert pcis(record)[0] == 100 and pcis(record)[1] < 45


def test_a_rating_set_outright_holds_until_the_next_survey(record, table, pcis):
    add(record, EAST.footage(holes(30)))
    edit(
        record,
        "UPDATE blocks SET pci_set = 35, note = 'base failed' WHERE block_id = 'High Street/2'",
    )
    edit(record, "DELETE FROM blocks WHERE block_id = 'High Street/3'")
    add(record, EAST.footage(holes(30), 1))
    assert pcis(record)[1:] == [35, 100]
    assert [s["condition"] for s in table(record, "segments")[2:5]] == ["poor", "poor", "good"]
    with open_record(record) as town:
        town.set_roads([replace(ROADS[0], road_id="A1", line=line([[0, 1], [300, 1]])), *ROADS[1:]])
    (block,) = (block for block in table(record, "blocks") if block["pci_set"])
    assert (block["block_id"], block["note"], block["rated_by"]) == (
        "A1/2",
        "base failed",
        "engineer",
    )
    years_on = (date.today() - date(2026, 6, 2)).days + 365
    add(record, EAST.footage(NONE, 2, days_later=max(years_on, 365)))
    assert pcis(record) == [100] * 3
    assert [past["pci_est"] for past in table(record, "history") if past["block_id"] == "A1/2"] == [
        100,
        35,
        100,
    ]


def test_the_latest_survey_shows_and_the_others_are_history(record, table, pcis):
    add(record, EAST.footage(holes(30, 150)))
    old_hole = table(record, "cracks")[0]
    lon, lat = PLANE.to_lonlat(EAST.xy(np.array([250.0])))[0]
    with open_record(record) as town:
        town.decide(old_hole["defect_id"], status="repaired")
        town.add_defect(Crack(lon=lon, lat=lat, kind="ravelling", area_m2=50))
        add_ratings(town, [RatingRow(2, "high street", "91")], date(2023, 5, 1), "consultant.csv")
    _, holed, ravelled = pcis(record)
    add(record, EAST.footage(holes(30), 1, days_later=365))
    assert pcis(record) == [holed, 100, ravelled]
    assert (
        table(record, "blocks")[0]["history"]
        == f"2023-05-01: 91; 2026-06-02: {holed:.0f}; 2027-06-02: {holed:.0f}"
    )
    assert sorted((c["status"], c["count"]) for c in table(record, "cracks")) == [
        ("confirmed", 1),
        ("repaired", 0),
        ("unreviewed", 1),
    ]
    with open_record(record) as town:
        add_ratings(town, [RatingRow(2, "High Street/2", "60")], date(2028, 1, 1), "later.csv")
    assert pcis(record)[1] == 60
    edit(record, "DELETE FROM ratings WHERE note = 'later.csv'")
    take_in_edits(record)
    assert pcis(record)[1] == 100


def test_a_failed_change_leaves_the_record_as_it_was(record, tmp_path):
    before = record.read_bytes()
    with pytest.raises(InputError, match="0 drives are called"), open_record(record) as town:
        town.add([EAST.footage(holes(30))])
        town.remove(["nothing.mp4"])
    assert record.read_bytes() == before
    (tmp_path / "junk.gpkg").write_text("no database" * 100)
    with pytest.raises(InputError, match="could not be read"), reading(tmp_path / "junk.gpkg"):
        pass


def killed_after(statements, change):
    """Runs a change in a child process that dies, with no clean-up, amid its SQL."""
    if child := os.fork():
        os.waitpid(child, 0)
        return
    run, left = GeoPackage.run, iter(range(statements))

    def run_or_die(db, sql, *values):
        if next(left, None) is None or sql == "COMMIT":
            os.kill(os.getpid(), signal.SIGKILL)
        # With a tiny cache the file itself is half written, as it is during a commit.
        return run(db, "PRAGMA cache_size = 2" if "cache_spill" in sql else sql, *values)

    GeoPackage.run = run_or_die
    try:
        change()
    finally:
        os._exit(0)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("PAVETRACE_SEEDS", 4))))
def test_no_decision_is_lost_and_the_ratings_equal_a_rebuild(record, table, results, seed):
    rng = np.random.default_rng(seed)
    if seed % 4 == 3:
        with open_record(record) as town:
            town.set_roads([])
    ways = [(path, path.defects(25, rng)) for path in (EAST, EAST, WEST, AWAY)]
    ways[1] = ways[0]
    decided, clips = {}, {}

    def filmed(number):
        path, truth = ways[number % len(ways)]
        blurred = truth + rng.normal(0, (0.3, 0.1, 0), truth.shape)
        days = 400 * (number % 5 == 4)
        return path.footage(blurred, number, noise_m=2, missed=0.3, false_alarms=3, days_later=days)

    def review():
        for crack in rng.permutation(table(record, "cracks"))[:3]:
            name, choices = [
                ("status", ["confirmed", "rejected", "repaired"]),
                ("class", ["pothole", "transverse", "patch"]),
                ("severity", ["low", "high"]),
            ][rng.integers(3)]
            value = str(rng.choice([choice for choice in choices if choice != crack[name]]))
            decided.setdefault(crack["defect_id"], {})[name] = value
            if rng.random() < 0.5:
                edit(record, f"UPDATE cracks SET {name} = ? WHERE fid = ?", value, crack["fid"])
            else:
                with open_record(record) as town:
                    town.decide(crack["defect_id"], **{"kind" if name == "class" else name: value})

    steps = ["add"] * 3 + ["review"] * 3 + ["rerun", "remove", "move", "kill"]
    for step in ["add", *rng.choice(steps, 17)]:
        known = int(rng.choice(list(clips))) if clips else None
        if step == "add" or (step == "rerun" and clips):
            number = known if step == "rerun" else int(rng.integers(12))
            clips[number] = filmed(number)
            add(record, clips[number])
        elif step == "review":
            review()
        elif step == "remove" and clips:
            with open_record(record) as town:
                town.remove([clips.pop(known).clip_id])
        elif step == "move":
            record = (
                record.parent.rename(record.parent.with_name(f"{record.parent.name} é"))
                / record.name
            )
        elif step == "kill":
            take_in_edits(record)
            before = results(record)
            killed_after(int(rng.integers(5, 400)), lambda: add(record, filmed(20)))  # noqa: B023
            assert results(record) == before
        if step != "review" or rng.random() < 0.5:
            take_in_edits(record)
            now = results(record)
            cracks = {crack["defect_id"]: crack for crack in now["cracks"]}
            assert len(cracks) == len(now["cracks"])
            assert {i: {name: cracks[i][name] for name in decided[i]} for i in decided} == decided
    take_in_edits(record)
    copy = shutil.copy(record, record.with_name("copy.gpkg"))
    with closing(sqlite3.connect(copy)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with open_record(copy) as town:
        town.db.clear("cracks")
        town.db.run("UPDATE blocks SET pci_est = -1, count = -1")
        town.db.run("UPDATE segments SET pci_est = -1, count = -1")
        town.rebuild()
    assert results(copy) == results(record)
