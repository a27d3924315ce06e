import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.errors import InputError
from pavetrace.core.planning import plan
from pavetrace.core.planning.treatments import (
    Treatment,
    are_examples,
    example_table,
    read_treatments,
)
from pavetrace.tools.simulator.rated_town import rated_blocks

RELEASED = """treatment,pci_min,pci_max,alligator_pct_max,cost_per_m2,years_added,local
crack sealing,70,90,1,0.80,2,1
microsurfacing,55,70,5,3.40,6,0
mill and overlay,25,55,20,34.00,12,0
reconstruction,0,55,100,136.00,25,0
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "prices.csv").write_text(text, "utf-8")
        return read_treatments(tmp_path / "prices.csv")

    return read_text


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


def test_european_thousands_a_loose_heading_and_a_total_row(read):
    assert read(
        "treatment;pci_min;pci_max;Alligator % max;cost_per_m2;years_added\n"
        "seal;70;90;1;0,80;2\nrebuild;0;55;100;1.360;25\nTotal;;;;1.360,80;27\nPrices of May\n"
    ) == [Treatment("seal", 0.8, 2, 70, 90, 1), Treatment("rebuild", 1360, 25, 0, 55, 100)]


@pytest.mark.parametrize(
    ("cost", "message"),
    [("1,200", "thousands"), ("cheap", "not a number"), ("-3", "above zero"), ("", "above zero")],
)
def test_a_doubtful_price_is_refused_by_line(read, cost, message):
    with pytest.raises(InputError, match=f"Line 2.*{message}"):
        read(f"treatment;cost_per_m2;years_added\nseal;{cost};3\n")


@pytest.mark.parametrize("total", ["Total per m2,1", "Total (2027),1", "Total for Springfield,37"])
def test_a_total_by_any_name_is_no_treatment(read, total):
    table = read(
        "treatment,cost_per_m2,years_added,wait_years\n"
        f"slurry,3,5,0\nTotal reconstruction,34,12,\n{total},17,\n"
    )
    assert [(row.treatment, row.wait) for row in table] == [
        ("slurry", 1),
        ("Total reconstruction", 13),
    ]


def test_a_limit_is_never_dropped(read):
    with pytest.raises(InputError, match="PCI up to is not understood"):
        read("treatment,cost_per_m2,years_added,PCI up to\nseal,2,3,70\n")


def test_us_prices_are_converted(read):
    overlay, sealing = read(
        "Treatment,Price ($/SY),Cost per linear foot,Years added\n"
        "overlay,8.3612736,,9\nseal,,3.048,2\n"
    )
    assert (overlay.cost_per_m2, sealing.cost_per_m) == pytest.approx((10, 10))
    assert "cost_per_yd2" in example_table(True)
    assert are_examples(read(example_table(True))) and not are_examples([overlay])


def test_a_released_table_still_plans(read):
    blocks = rated_blocks([80, 60, 10])
    result = plan(blocks, 1e9, read(RELEASED))
    assert [w.treatment for w in result.work] == [
        "crack sealing",
        "microsurfacing",
        "reconstruction",
    ]
    assert result.work[0].cost == pytest.approx(0.8 * 130 * blocks[0].width_m)
    assert result.work[2].pci_after > 95
