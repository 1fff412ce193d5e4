from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from presidio_ko import ConfigurationError, Policy
from presidio_ko.operators.base import Context
from presidio_ko.operators.rule import Rule


def generalized(value, entity="GENERIC_ID", **options):
    return Rule("number_generalization", **options).apply(value, Context(entity, None, None))


@pytest.mark.parametrize(
    ("value", "number"),
    [
        ("금 1,250,000원", "1250000"), ("일금 삼백만원정", "3000000"),
        ("1,250,000원", "1250000"), ("₩1,250,000", "1250000"), ("\\1,250,000", "1250000"),
        ("1 250 000", "1250000"), ("1.250.000,50", "1250000.5"), ("125만 원", "1250000"),
        ("1.25E+06", "1250000"), ("１２５", "125"), ("3억 2천만원", "320000000"),
        ("1.5억", "150000000"), ("2조 3억", "2000300000000"), ("5천원", "5000"),
        ("72.5kg", "72.5"), ("72,5 KG", "72.5"), ("72.5㎏", "72.5"), ("0,250", "0.25"),
        ("23.1 kg/m²", "23.1"), ("36.5℃", "36.5"), ("98%", "98"), (".5", "0.5"), ("0", "0"),
        ("-3.5", "-3.5"), ("−3", "-3"), ("(1,200)", "-1200"), ("-₩500", "-500"),
        ("만 34세", "34"), ("서른넷 살", "34"), ("약 70kg", "70"), ("30일", "30"),
    ],
)  # fmt: skip
def test_a_number_is_read_as_people_type_it(value, number):
    assert generalized(value, top=10**15) == number


@pytest.mark.parametrize(
    "value",
    ["모름", "N/A", "-", "120/80", "30-39", "2026-03-02", "1,23,4", "5k", "80 이상", "30대",
     "010-2345-6789", "김하늘 34", "NaN", "inf", "1e999", "9" * 100, "3만 2..5천"],
)  # fmt: skip
def test_anything_else_is_removed(value):
    assert generalized(value, width=10) is None


@pytest.mark.parametrize(
    ("value", "band"),
    [("0", "0-9"), ("8개월", "0-9"), ("만34", "30-39"), ("34.0", "30-39"), ("34 yrs", "30-39"),
     ("79.9", "70-79"), ("80", "80+"), ("103세", "80+"), ("3주", None), ("-1", None)],
)  # fmt: skip
def test_an_age_is_in_years(value, band):
    assert generalized(value, "AGE", width=10, top=80) == band


@pytest.mark.parametrize(
    ("value", "options", "result"),
    [
        ("83", {"width": 10, "top": 85}, "80-84"),
        ("19", {"width": 10, "bottom": 19}, "19"),
        ("18", {"width": 10, "bottom": 19}, "<19"),
        ("36.7", {"width": 0.5}, "36.5-36.9"),
        ("0.3", {"width": 0.1}, "0.3"),
        ("-3", {"width": 10}, "-10~-1"),
        ("1,250,000원", {"round": 100_000}, "1300000"),
        ("72.46", {"round": 0.1}, "72.5"),
        ("-0.2", {"round": 1}, "0"),
    ],
)
def test_bands_rounding_and_caps(value, options, result):
    assert generalized(value, **options) == result


@given(st.decimals(0, 10**9, places=2), st.integers(2, 10**6))
def test_a_number_lies_in_its_band(number, width):
    low, high = map(Decimal, generalized(f"{number:,}원", width=width).split("-"))
    assert low <= number < high + 1 == low + width


@given(st.text("0123456789,. -+()eE만억조천원kg세", max_size=12))
def test_no_text_makes_it_fail(text):
    assert generalized(text, width=10, bottom=0, top=10) in (None, "<0", "0-9", "10+")


@pytest.mark.parametrize(
    "options", [{}, {"width": 0}, {"width": 5, "round": 5}, {"top": 1, "bottom": 2}, {"top": True}]
)
def test_wrong_options_are_refused(options):
    with pytest.raises(ConfigurationError, match=r"fields\.나이"):
        Policy(fields={"나이": {"type": "number_generalization", **options}})
