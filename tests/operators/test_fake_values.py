import re
import secrets

import pytest
from faker.providers.person.en_US import Provider

from presidio_ko import Deidentifier, Span, Vault
from presidio_ko.korean.given_names import GIVEN_NAMES, HANJA_SYLLABLES, likely_sex
from presidio_ko.korean.hangul import final_class


@pytest.fixture(scope="module")
def fake_of(tmp_path_factory):
    with Vault(tmp_path_factory.mktemp("vault") / "v.db", key=secrets.token_bytes(32)) as vault:
        deid = Deidentifier("llm", vault=vault)

        def fake_of(entity_type, value):
            [result] = deid.apply_many([value], [[Span(0, len(value), entity_type, 1.0)]])
            assert "".join(deid.restore_stream(f"그 {result.text}.")) == f"그 {value}."
            assert not result.text.startswith("TOK:")
            return result.text[:-7]

        yield fake_of


@pytest.mark.parametrize(
    ("name", "sex"),
    [("김미숙", "female"), ("박지연", "female"), ("최한별", "female"), ("이영호", "male"),
     ("남궁철수", "male"), ("정우철", "male"), ("한지우", "either"), ("김하늘", "either")],
)  # fmt: skip
def test_a_name_keeps_its_likely_sex_and_its_ending(fake_of, name, sex):
    fake = fake_of("PERSON", name)
    assert fake[-2:] in GIVEN_NAMES[sex]
    assert final_class(fake) == final_class(name)


@pytest.mark.parametrize(
    ("name", "first_names"),
    [("Emily Carter", Provider.first_names_female), ("KIM MIN-JUN", Provider.first_names_male),
     ("Park Sun Hee", Provider.first_names_female), ("Robert Lee", Provider.first_names_male)],
)  # fmt: skip
def test_a_latin_name_stays_latin(fake_of, name, first_names):
    first, last = fake_of("PERSON", name).split("-")
    assert first in first_names
    assert last.isascii()


def test_a_name_in_hanja_stays_in_hanja(fake_of):
    assert set(fake_of("PERSON", "金美淑")[1:]) <= set(HANJA_SYLLABLES["female"])


@pytest.mark.parametrize("given", ["", "x", "안", "ß"])
def test_any_given_name_has_an_answer(given):
    assert likely_sex(given) == "either"


@pytest.mark.parametrize(
    ("born", "decade"),
    [("1985-03-12", 198), ("470521", 194), ("2013년 1월 7일", 201), ("92년생", 199)],
)
def test_a_birth_date_keeps_its_decade(fake_of, born, decade):
    assert re.fullmatch(rf"{decade}\d-\d\d-\d\d", fake_of("DATE_OF_BIRTH", born))


@pytest.mark.parametrize(
    ("address", "province", "gone"),
    [("부산 해운대구 솔밭로 12", "부산광역시", "해운대구"), ("분당구 정자동 6", "경기도", "분당구"),
     ("강원도 춘천시 솔밭길 3, 101동 202호", "강원도", "춘천시"), ("세종시 솔밭로 21", "세종특별자치시", "솔밭로 21"),
     ("제주 서귀포시 솔밭동", "제주특별자치도", "서귀포시"), ("전남광주 순천시 솔밭로 30", "전남광주통합특별시", "순천시")],
)  # fmt: skip
def test_an_address_keeps_only_its_province(fake_of, address, province, gone):
    fake = fake_of("LOCATION", address)
    assert fake.startswith(f"{province} ")
    assert gone not in fake
