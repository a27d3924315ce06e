from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.errors import InputError
from pavetrace.core.planning import plan
from pavetrace.core.planning.treatments import Treatment, read_treatments
from pavetrace.core.records import Segment, condition


def segment(pci, road="a", from_m=0, length_m=50):
    rating = "unsurveyed" if pci is None else condition(pci)
    return Segment(
        None, None, road, from_m, from_m + length_m, length_m, pci_est=pci, condition=rating
    )


@given(
    st.lists(
        st.tuples(st.integers(0, 100), st.integers(5, 90), st.integers(1, 9)),
        min_size=1,
        max_size=9,
    ),
    st.floats(0, 1.1),
)
def test_the_plan_matches_brute_force_and_never_overspends(roads, share):
    segments = [segment(pci, str(i), 0, length_m) for i, (pci, length_m, _) in enumerate(roads)]
    weights = [weight for _, _, weight in roads]
    jobs = plan(segments, 1e9, importance=weights).jobs
    costs, benefits = np.array([j.cost for j in jobs]), np.array([j.benefit for j in jobs])
    budget = round(share * costs.sum(), 2)
    best = max(
        benefits @ pick
        for pick in product((0, 1), repeat=len(jobs))
        if round(costs @ pick, 2) <= budget
    )
    result = plan(segments, budget, importance=weights)
    assert result.benefit == pytest.approx(best)
    assert round(sum(work.cost for work in result.work if work.funded), 2) == result.cost <= budget
    assert result.benefit >= result.worst_first_benefit


def test_neighbours_join_and_unsurveyed_road_gets_no_work():
    result = plan(
        [segment(pci, "a", 50 * i) for i, pci in enumerate([60, 62, None, 60, 40, 100])], 1e9
    )
    assert sorted((j.from_m, j.to_m, j.treatment) for j in result.jobs) == [
        (0, 100, "microsurfacing"),
        (150, 200, "microsurfacing"),
        (200, 250, "mill and overlay"),
    ]
    assert [work.funded for work in result.work] == [True, True, False, True, True, False]
    assert (result.work[0].cost, result.work[2].treatment) == (50 * 3.5 * 3.4, None)


def test_a_job_too_big_for_the_budget_is_split():
    assert plan([segment(60, "a", 50 * i) for i in range(8)], 1300).cost == 1190


def test_preserving_fair_roads_beats_worst_first():
    segments = [segment(10, "bad"), *(segment(60, str(i)) for i in range(40))]
    result = plan(segments, 23_800)
    assert not result.work[0].funded
    assert result.gain_pct == pytest.approx(100 * (40 * 6 / 25 - 1))


@given(
    st.sampled_from([";", "\t"]), st.sampled_from(["utf-8-sig", "utf-16"]), st.integers(1, 99_999)
)
def test_a_price_table_as_a_spreadsheet_saves_it(tmp_path_factory, separator, encoding, cents):
    path = tmp_path_factory.mktemp("prices") / "prices.csv"
    rows = [
        ["Precios"],
        [],
        ["Years added", "TREATMENT", "Cost per m²"],
        ["5", "Señal", f"{cents / 100:.2f} €".replace(".", ",")],
        ["", "", ""],
    ]
    path.write_text("\r\n".join(map(separator.join, rows)), encoding)
    assert read_treatments(path) == [Treatment("Señal", cents / 100, 5)]


@pytest.mark.parametrize(
    ("cost", "message"),
    [("1,200", "thousands"), ("cheap", "not a number"), ("-3", "above zero"), ("", "above zero")],
)
def test_a_doubtful_price_is_refused_by_line(tmp_path, cost, message):
    (tmp_path / "a.csv").write_text(f"treatment;cost_per_m2;years_added\nseal;{cost};3\n")
    with pytest.raises(InputError, match=f"Line 2.*{message}"):
        read_treatments(tmp_path / "a.csv")


def test_sealed_cracks_call_for_no_more_sealing():
    sealed = replace(segment(80), seen_m2=175, sealed_m=60, longitudinal_m=1)
    treatments = [work.treatment for work in plan([sealed], 1e9).work]
    treatments += [work.treatment for work in plan([replace(sealed, longitudinal_m=15)], 1e9).work]
    assert treatments == [None, "crack sealing"]
    assert not Treatment("Crack sealing", 1, 2, 70, 90).suits(sealed)
