from datetime import date, datetime, timedelta

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from presidio_ko import ConfigurationError, Policy
from presidio_ko.korean.date_layouts import shifted
from presidio_ko.operators.base import Context
from presidio_ko.operators.rule import Rule
from presidio_ko.vault.tenant_keys import TenantKeys

KEYS = TenantKeys("default", b"d" * 32)


def moved(value, subject, keys=KEYS, entity="GENERIC_ID"):
    rule = Rule("date_shift", subject="id", max_days=60)
    return rule.apply(value, Context(entity, None, keys, subject=subject))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("2024-02-25", "2024-03-06"), ("2024.2.25", "2024.3.6"), ("2024/02/25", "2024/03/06"),
        ("2024. 2. 25.", "2024. 3. 6."), ("2024년 12월 25일", "2025년 1월 4일"),
        ("2024-12-25", "2025-01-04"), ("20240225", "20240306"), ("240225", "240306"),
        ("'24.02.25", "'24.03.06"), ("20240225.0", "20240306.0"), ("45347", "45357"),
        ("20240225093000", "20240306093000"), ("45347.375", "45357.375"),
        ("2024-02-25T09:30:00.123+09:00", "2024-03-06T09:30:00.123+09:00"),
        ("2024-02-25 오후 3:05:00", "2024-03-06 오후 3:05:00"),
        ("2024.02.25(일)", "2024.03.06(수)"), ("2024년 2월 25일 일요일", "2024년 3월 6일 수요일"),
        ("25-Feb-24", "06-Mar-24"), ("25FEB2024", "06MAR2024"),
        ("February 25, 2024", "March 6, 2024"),
    ],
)  # fmt: skip
def test_the_layout_stays(before, after):
    assert shifted(before, 10) == after


@pytest.mark.parametrize(
    "value",
    ["2024-02-30", "2024-02", "2024", "3월 2일", "03/04/2024", "2024-02-25 김하늘", "미상",
     "2024-02-25~2024-02-27", "9999-12-31", "25 Foo 2024"],
)  # fmt: skip
def test_anything_but_one_whole_date_is_removed(value):
    assert shifted(value, 10) is None


def test_the_order_of_day_and_month_is_given_and_never_guessed():
    assert shifted("03/04/2024", 10, "dmy") == "13/04/2024"
    assert shifted("3/4/24", 10, "mdy") == "3/14/24"
    assert shifted("2024-03-04", 10, "dmy") == "2024-03-14"


@given(
    st.dates(date(1900, 1, 1), date(2100, 1, 1)),
    st.integers(0, 5000),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%Y.%m.%d", "%d-%b-%Y"]),
    st.integers(0, 10**9),
)
def test_intervals_stay_and_no_date_does(first, days, layout, subject):
    assume({first, first + timedelta(days)}.isdisjoint({date(1900, 1, 1), date(2099, 12, 31)}))
    one, other = (
        datetime.strptime(moved(day.strftime(layout), f"P{subject}"), layout).date()
        for day in (first, first + timedelta(days))
    )
    assert (other - one).days == days
    assert 1 <= abs((one - first).days) <= 60


def test_offsets_never_change():
    assert [KEYS.date_offset(subject, 60) for subject in ("p001", "123")] == [45, 15]


def test_every_offset_but_zero_occurs():
    assert {KEYS.date_offset(str(n), 3) for n in range(200)} == {-3, -2, -1, 1, 2, 3}


@pytest.mark.parametrize("spellings", [("P-001", "p001", " Ｐ001 "), ("00123", "123", "123.0")])
def test_a_subject_is_known_in_any_spelling(spellings):
    assert len({moved("2024-02-25", each) for each in spellings}) == 1


def test_another_key_gives_other_offsets():
    other = TenantKeys("default", b"e" * 32)
    assert any(moved("2024-02-25", s) != moved("2024-02-25", s, other) for s in "abc")


@pytest.mark.parametrize("subject", ["", " ", "-", "N/A", "nan", "[REMOVED]"])
def test_a_date_without_a_subject_is_removed(subject):
    assert moved("2024-02-25", subject) is None


def test_a_birth_date_that_may_have_lost_its_zero_is_removed():
    assert moved("50302", "a", entity="DATE_OF_BIRTH") is None


@pytest.mark.parametrize("rule", ["drop", {"type": "date_shift", "subject": "id"}])
def test_a_rule_for_columns_is_refused_for_a_type(rule):
    with pytest.raises(ConfigurationError, match="under 'fields'"):
        Policy(operators={"DATE_TIME": rule})


@pytest.mark.parametrize(
    "text", ["1900-01-01", "1899-12-30 00:00:00", "1753-01-01", "2099.12.31", "29991231"]
)
def test_a_placeholder_is_not_moved_since_it_would_show_the_offset(text):
    assert shifted(text, 10) is None
