from typing import get_args

import pytest

from presidio_ko import ConfigurationError, Span
from presidio_ko.entities import ENTITIES, Entity, Fake, Mask, Spelling, extended, resolve_entities
from presidio_ko.korean import canonical
from presidio_ko.operators import fake_values, partial_masking
from presidio_ko.operators.base import Context
from presidio_ko.operators.rule import Rule
from presidio_ko.spans import settle

LOAN = Entity("LOAN_ID", "대출번호", "L1", "exact", mask="everything")


def test_every_trait_that_a_type_can_declare_has_its_function():
    assert set(get_args(Spelling)) == set(canonical._SPELLINGS)
    assert set(get_args(Mask)) == set(partial_masking._MASKS)
    assert set(get_args(Fake)) == set(fake_values.MAKERS)


def test_an_added_type_is_known_to_its_catalogue_alone():
    assert resolve_entities("loan_id", extended([LOAN])) == ("LOAN_ID",)
    assert "LOAN_ID" not in ENTITIES
    with pytest.raises(ConfigurationError, match="Unknown entity"):
        resolve_entities("LOAN_ID")


def test_an_added_type_has_its_level_in_overlaps():
    url, loan = Span(0, 9, "URL", 0.9), Span(3, 9, "LOAN_ID", 0.5)
    assert settle([url, loan], "abcLN2024") == [url]
    assert settle([url, loan], "abcLN2024", extended([LOAN])) == [url._replace(end=3), loan]


@pytest.mark.parametrize(
    ("operator", "declared", "undeclared"),
    [("pseudonym", "[대출번호1]", "[값1]"), ("partial_masking", "********", "LN-****")],
)
def test_operators_follow_the_declaration(operator, declared, undeclared):
    for catalogue, expected in [(extended([LOAN]), declared), (ENTITIES, undeclared)]:
        context = Context("LOAN_ID", {}, None, catalogue=catalogue)
        assert Rule(operator).apply("LN-2024", context) == expected


@pytest.mark.parametrize("name", ["PERSON", "L3", "DEFAULT", "ALL", "LOAN_ID"])
def test_an_added_type_cannot_take_a_name_in_use(name):
    with pytest.raises(ConfigurationError, match="taken"):
        extended([LOAN, Entity(name, "값", "L3", "exact")])


def test_an_added_type_cannot_have_a_spelling_that_the_vault_would_not_know():
    with pytest.raises(ConfigurationError, match="exact"):
        extended([Entity("LOCKER", "사물함", "L3", "number")])
