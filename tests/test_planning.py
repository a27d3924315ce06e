from dataclasses import replace
from datetime import date
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pavetrace.core.errors import InputError
from pavetrace.core.planning import Policy, deterioration, plan, programme
from pavetrace.core.planning.deterioration import Curve, Decline, Family, Rated
from pavetrace.core.planning.planner import Planner, whole_cents
from pavetrace.core.planning.treatments import Treatment
from pavetrace.core.progress import QUIET
from pavetrace.core.records import Segment, condition
from pavetrace.tools.simulator.rated_town import rated_blocks, usual_pcis

START = date(2030, 3, 1)
#: Several suit most roads, and may follow each other.
OVERLAPPING = [
    Treatment("slurry", 3, 3, 50, 90, wait_years=1),
    Treatment("overlay", 11, 8, 25, 75, wait_years=2),
    Treatment("rebuild", 40, 25, 0, 60, pci_after=100),
]
ROADS = st.lists(
    st.tuples(st.integers(0, 100), st.integers(30, 200), st.integers(1, 9)), min_size=1, max_size=4
)


def segment(pci, road="a", from_m=0, length_m=50, **more):
    rating = "unsurveyed" if pci is None else condition(pci)
    return Segment(
        None, None, road, from_m, from_m + length_m, length_m, pci_est=pci, condition=rating, **more
    )


def network(roads):
    segments = [segment(pci, str(i), 0, length_m) for i, (pci, length_m, _) in enumerate(roads)]
    weights = [weight for _, _, weight in roads]
    return segments, Policy(treatments=OVERLAPPING, importance=weights, start=START)


def every_way(pci, length_m, weight, years):
    """The benefit and yearly cents of each course of work, worked out from the docs alone."""
    curve, ways = Curve(), []

    def worth(age):
        return sum(curve.pci(age + year + 1) / 100 / 1.04**year for year in range(100))

    for course in product([None, *OVERLAPPING], repeat=years):
        age, ready, benefit, cents = float(curve.age(pci)), 0, 0, np.zeros(years)
        for year, rule in enumerate(course):
            if rule:
                now = round(float(curve.pci(age)), 1)
                if year < ready or now > rule.pci_max or (rule.pci_min and now <= rule.pci_min):
                    break
                younger = (
                    0 if rule.pci_after else max(0, min(age, curve.age(20)) - rule.years_added)
                )
                benefit += 3.5 * length_m * weight * (worth(younger) - worth(age)) / 1.04**year
                age, ready, cents[year] = younger, year + rule.wait, 350 * length_m * rule.price
            age += 1
        else:
            ways.append([benefit, *cents])
    return np.array(ways)


@given(ROADS, st.lists(st.integers(0, 25_000), min_size=1, max_size=3))
def test_the_programme_equals_brute_force(roads, budgets):
    totals = np.zeros((1, len(budgets) + 1))
    for road in roads:
        totals = (totals[:, None] + every_way(*road, len(budgets))).reshape(-1, totals.shape[1])
        totals = totals[(totals[:, 1:] <= 100 * np.array(budgets)).all(axis=1)]
    segments, policy = network(roads)
    optimum = Planner(segments, len(budgets), policy, QUIET).optimum(whole_cents(budgets))
    assert optimum.outcome.played.benefit == pytest.approx(totals[:, 0].max(), rel=1e-4)
    assert optimum.bound == pytest.approx(totals[:, 0].max(), rel=1e-4)


@settings(max_examples=15)
@given(st.integers(1, 12), st.integers(1, 3), st.integers(0, 999))
def test_more_money_is_never_worse_and_budgets_hold(count, years, seed):
    rng = np.random.default_rng(seed)
    segments = [
        replace(b, n_pothole=rng.poisson(0.3)) for b in rated_blocks(usual_pcis(count, seed))
    ]
    planner = Planner(segments, years, Policy(inflation_pct=3), QUIET)
    budgets = whole_cents(np.cumsum(rng.exponential(8000, (4, years)), axis=0).ravel())
    outcomes = [planner.optimum(each).outcome for each in budgets.reshape(4, years)]
    for less, more in pairwise(outcomes):
        assert (more.spent <= more.budgets).all()
        assert (
            more.filled.cumsum(axis=1).sum(axis=0) >= less.filled.cumsum(axis=1).sum(axis=0)
        ).all()
        if (more.filled == less.filled).all():
            assert more.played.benefit >= less.played.benefit - 1e-6
            assert more.played.benefit >= planner.worst_first(more.budgets).played.benefit - 1e-6


@pytest.mark.parametrize(("count", "years", "each"), [(60, 1, 900), (400, 5, 150), (2000, 5, 2000)])
def test_a_large_programme_is_near_its_bound_and_leaves_nothing_that_fits(count, years, each):
    planner = Planner(rated_blocks(usual_pcis(count)), years, Policy(), QUIET)
    optimum = planner.optimum(whole_cents([each * count] * years))
    outcome, courses = optimum.outcome, planner.courses
    assert 0.99 * optimum.bound <= outcome.played.benefit <= optimum.bound
    assert outcome.played.benefit > planner.worst_first(outcome.budgets).played.benefit
    own_benefit, own_cents = np.zeros(count), np.zeros((count, years))
    for done in outcome.played.done:
        own_benefit[done.offer.which] += done.benefit
        own_cents[done.offer.which, done.offer.year] = done.offer.cents
    left = outcome.budgets - own_cents.sum(axis=0)
    assert left.min() >= 0
    fits = (courses.costs.toarray() - own_cents[courses.lot] <= left).all(axis=1)
    assert not (fits & (courses.benefit > own_benefit[courses.lot] + 1e-6)).any()


def test_a_thousand_more_buys_more_and_the_reason_is_true():
    segments = [
        segment(pci, road, 50 * i, width_m=7)
        for road, pci in (("poor", 45), ("fair", 65))
        for i in range(10)
    ]
    less, more = plan(segments, 59_000), plan(segments, 60_000)
    assert (less.cost, more.cost) == (58_310, 59_500) and more.benefit > less.benefit
    assert [job.length_m for job in more.jobs] == [500, 200, 300]
    assert "costs US$11,900, and US$500 is left" in more.jobs[-1].reason
    assert "whole budget, less any potholes, is US$9,000" in plan(segments, 9000).jobs[-1].reason


def test_a_budget_one_cent_short_of_the_best_buys_the_next_best():
    segments = [segment(10, str(m), length_m=m, width_m=10) for m in (500, 300, 290, 250)]
    assert plan(segments, 136 * 10 * 590 - 0.01).cost == 136 * 10 * 550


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
    assert not plan([segment(None)], 1e9).jobs and not plan([], 1).work


def test_potholes_come_first_whatever_the_road():
    holed = [segment(pci, str(pci), n_pothole=2) for pci in (95, 80, 60, None)]
    result = plan(holed, 1000)
    assert [(w.treatment, w.cost, w.funded) for w in result.work] == [
        ("pothole repair", 150, True)
    ] * 4
    assert plan(holed, 1e6).work[2].treatment == "pothole repair + microsurfacing"
    short = programme(holed, [400, 400], Policy(start=START))
    assert [sum(j.potholes or 0 for j in short.jobs if j.year == y) for y in (2030, 2031)] == [5, 3]


def test_a_road_that_only_a_pothole_lowers_needs_only_that_filled():
    (job,) = plan([segment(76, n_pothole=1, seen_m2=175)], 1e6).jobs
    assert job.treatment == "pothole repair" and job.pci_after > 90


def test_a_released_table_prices_potholes_in_its_own_currency():
    table = [Treatment("seal", 100, 2, 70, 90), Treatment("rebuild", 20_000, 25, 0, 55)]
    assert plan([segment(95, n_pothole=2)], 1e6, table).cost == 40_000


def test_sealing_is_priced_by_the_cracks():
    cracked = [segment(80, str(m), length_m=200, seen_m2=700, longitudinal_m=m) for m in (100, 250)]
    assert [(w.treatment, w.crack_m, w.cost) for w in plan(cracked, 1e6).work] == [
        ("crack sealing", 100, 400),
        ("crack sealing", 250, 1000),
    ]


def test_sealed_cracks_call_for_no_more_sealing():
    sealed = segment(80, length_m=500, seen_m2=1750, sealed_m=600, longitudinal_m=10)
    assert plan([sealed], 1e9).work[0].treatment is None
    assert plan([replace(sealed, longitudinal_m=400)], 1e9).work[0].treatment == "crack sealing"


def test_a_job_too_small_to_let_joins_a_neighbour_or_waits():
    (job,) = plan([segment(80, length_m=16)], 1e6).jobs
    assert not job.funded and "smaller than the least job, US$250" in job.reason
    both = plan([segment(60), segment(62, from_m=50, length_m=16)], 1e6)
    assert [(j.to_m, j.funded) for j in both.jobs] == [(66, True)]
    assert [work.cost for work in both.work] == [595, 190.4]


def test_treatments_go_by_class_and_surface():
    table = [
        Treatment("thick", 30, 12, classes=("arterial",), surfaces=("asphalt",)),
        Treatment("thin", 10, 6, classes=("local",), surfaces=("asphalt",)),
        Treatment("grind", 8, 5, surfaces=("concrete",)),
    ]
    roads = [
        segment(60, str(i), surface=s) for i, s in enumerate(["AC", None, "Concrete", "gravel"])
    ]
    policy = Policy(treatments=table, classes=["Arterial", "local", "local", "local"])
    work = plan(roads, 1e6, policy=policy).work
    assert [each.treatment for each in work] == ["thick", "thin", "grind", None]
    with pytest.raises(InputError, match="CLASS_FIELD"):
        plan(roads, 1e6, table)


def test_streets_are_forced_in_and_kept_out():
    roads = [segment(10, "Ruin Road"), segment(60, "Mill Lane"), segment(60, "Hill Road")]
    policy = Policy(start=START, forced={"ruin road": 2031}, kept_out=["Mill Lane"])
    result = programme(roads, [24_000] * 2, policy)
    assert [(j.road_id, j.year) for j in result.jobs] == [("Hill Road", 2030), ("Ruin Road", 2031)]
    assert "forced it in" in result.jobs[1].reason and "kept it out" in result.unfunded[0].reason
    with pytest.raises(InputError, match=r"cannot pay .* Ruin Road"):
        programme(roads, [9000] * 2, policy)
    with pytest.raises(InputError, match="is called Mil Lane"):
        programme(roads, [9000], Policy(kept_out=["Mil Lane"]))


def test_no_scenario_drops_what_is_forced_in():
    roads = [segment(20, "A"), segment(65, "B", length_m=500)]
    result = programme(roads, [25_000] * 3, Policy(forced={"A": None}), other_budgets=[9000])
    assert result.budget_needed >= 23_800
    assert not any("9,000" in row.scenario for row in result.scenarios)
    (job,) = programme(roads, [25_000], Policy(forced={"A": None})).unfunded
    assert "What you forced in takes US$23,800" in job.reason


def test_forced_streets_take_the_years_in_which_all_fit_whatever_their_weight():
    roads = [segment(45, "A"), segment(45, "B", length_m=100)]
    policy = Policy(start=START, forced={"A": None, "B": None}, importance=[0, 1])
    jobs = programme(roads, [12_000, 6000], policy).jobs
    assert [(job.road_id, job.year) for job in jobs] == [("B", 2030), ("A", 2031)]


def test_an_unrated_street_may_be_kept_out_but_not_forced_in():
    roads = [segment(None, "A"), segment(60, "B")]
    assert [job.road_id for job in plan(roads, 1e4, policy=Policy(kept_out=["A"])).jobs] == ["B"]
    with pytest.raises(InputError, match="A has no rating"):
        plan(roads, 1e4, policy=Policy(forced={"A": None}))


def test_a_target_is_found_that_unlimited_money_misses():
    blocks = rated_blocks(usual_pcis(12))
    unlimited = Planner(blocks, 5, Policy(), QUIET).optimum(whole_cents([1e9] * 5))
    assert unlimited.outcome.mean_pci[-1] < 89.8
    result = programme(blocks, [1e5] * 5, target_pci=89.8)
    assert result.budget_needed and result.scenarios[-1].mean_pci >= 89.8


def test_the_gain_is_no_number_when_worst_first_buys_nothing():
    table = [Treatment("overlay", 34, 12, 0, 70), Treatment("slurry", 3, 5, 55, 70)]
    assert [plan([segment(60)], budget, table).gain_pct for budget in (1000, 0)] == [None, 0]


def test_prices_rise_and_old_ratings_age():
    (job,) = programme([segment(65)], [0, 1e4], Policy(start=START, inflation_pct=10)).jobs
    assert (job.year, job.cost) == (2031, 654.5) and 60 < job.pci_before < 65 < job.pci_after
    old = segment(65, surveyed=date(2025, 1, 1))
    assert plan([old], 1e6, policy=Policy(start=START)).work[0].treatment == "mill and overlay"


def test_a_job_is_flagged_only_if_its_rating_could_change_it():
    roads = [
        segment(58, "doubtful", pci_min=50, pci_max=61),
        segment(62, "sure", pci_min=58, pci_max=66),
    ]
    doubtful, sure = plan(roads, 1e6).work
    assert doubtful.uncertain and "at PCI 50 it would get mill and overlay" in doubtful.reason
    assert not sure.uncertain


def test_the_forecast_and_the_budget_that_holds_the_pci():
    blocks, policy = rated_blocks(usual_pcis(600)), Policy(start=START)
    result = programme(blocks, [2e5] * 5, policy, other_budgets=[4e5])
    last = result.forecast[-1]
    assert [row.year for row in result.forecast] == list(range(2030, 2035))
    for row in result.forecast:
        assert row.spent == pytest.approx(sum(j.cost for j in result.jobs if j.year == row.year))
    assert last.pci_no_work < last.pci_worst_first < last.mean_pci < last.pci_start
    assert len(result.scenarios) == 5 * 5 and result.scenarios[19].mean_pci > last.mean_pci
    planner = Planner(blocks, 5, policy, QUIET)
    short, enough = (
        planner.optimum(whole_cents([share * result.budget_needed] * 5)).outcome.mean_pci[-1]
        for share in (0.97, 1)
    )
    assert short < planner.pci_start <= enough


def test_a_target_may_need_nothing_or_be_out_of_reach():
    needs = [programme([segment(60)], [100] * 2, target_pci=t).budget_needed for t in (20, 70, 99)]
    assert needs[0] == 0 and 595 <= needs[1] <= 610 and needs[2] is None


def test_a_curve_is_fitted_through_noise_and_unrecorded_work():
    rng, true = np.random.default_rng(0), Curve(years_to_60=11, shape=1.6)
    before = rng.uniform(30, 100, 400)
    after = true.later(before, 4) + rng.normal(0, 2, 400) + 40 * (rng.random(400) < 0.25)
    observed = [Decline(*pair, 4) for pair in zip(before, after.clip(0, 100), strict=True)]
    curves = deterioration.fit_families(
        {Family("local"): observed, Family("arterial"): observed[:5]}
    )
    assert curves[Family("local")].later(before, 4) == pytest.approx(true.later(before, 4), abs=1.5)
    assert curves[Family("arterial")].blocks > 250
    alone = deterioration.fit_families({Family("minor arterial"): observed[:5]})
    assert alone == {Family("minor arterial"): Curve(years_to_60=16)}


def test_only_ratings_of_one_kind_with_no_work_between_are_compared():
    history = [(2016, 90, "import"), (2018, 99, "survey"), (2020, 80, "import")]
    history += [(2021, 95, "work"), (2023, 90, "import")]
    found = deterioration.declines([Rated(date(y, 1, 1), *rest) for y, *rest in history], "work")
    assert found == [Decline(90, 80, 4)]
