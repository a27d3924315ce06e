import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.errors import InputError
from pavetrace.core.numbers import EITHER_MARK, read_counts, read_numbers
from pavetrace.core.units import Units, money


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["0,80", "1.360"], [0.8, 1360]),
        (["0.80", "1.360", "1,360"], [0.8, 1.36, 1360]),
        (["12,500", "1,200,000", ""], [12_500, 1_200_000, None]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1\u202f234,5 €", "US$3", "CHF 1'200", "4 EUR", "12 %"], [1234.5, 3, 1200, 4, 12]),
        (["\u22121.5e3", "+.5", "7.", "1,20,000"], [-1500, 0.5, 7, 120_000]),
        (["0,8", "3.4"], [0.8, 3.4]),
    ],
)
def test_a_column_is_read_as_a_whole(texts, values):
    assert read_numbers(texts, "price") == values


@given(st.lists(st.integers(-(10**9), 10**9)), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_way_of_writing_gives_the_same_numbers(cents, marks):
    spelling = str.maketrans(",.", marks)
    texts = [f"{each / 100:,.2f}".translate(spelling) for each in cents]
    assert read_numbers(texts, "price") == [each / 100 for each in cents]


@pytest.mark.parametrize("others", [[], ["34"], ["0,8", "3.4"]])
def test_what_the_column_does_not_settle_is_refused(others):
    lines = range(7, 10)
    with pytest.raises(InputError, match=r'Line 7, price: "1.360" could be .* 1360 or as 1.3600'):
        read_numbers(["1.360", *others], "price", lines)


@pytest.mark.parametrize(
    "text", ["cheap", "1 2", "1,2,3", "nan", "inf", "1e999", "$", "3-4", "TBD"]
)
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError, match="not a number"):
        read_numbers([text], "price")


def test_the_caller_may_know_more():
    assert read_numbers(["40,420", "3.930"], "latitude", None, EITHER_MARK) == [40.42, 3.93]
    assert read_numbers(["1.360"], "price", None, ",") == [1360]
    assert read_counts(["12,500", "900"], "traffic") == [12_500, 900]
    assert read_counts(["1.125", "0.5", "100"], "weight") == [1.125, 0.5, 100]
    with pytest.raises(InputError, match="thousands or a decimal"):
        read_counts(["1,250", "2"], "weight")


def test_us_units_and_money():
    us = Units(us=True)
    assert [us.length.text(3.048), us.distance.text(1609.344), us.area.text(0.83612736)] == [
        "10.0 ft",
        "1.00 mi",
        "1.0 yd²",
    ]
    assert [money(1234.6, each) for each in ("$", "CHF", None)] == ["$1,235", "CHF 1,235", "1,235"]
