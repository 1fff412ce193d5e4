"""Each line of `cases/*.txt` is a text with its findings marked: ⟦value|ENTITY⟧. ⏎ is a line break."""

import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko.entities import DEFAULT_ENTITIES, ENTITIES
from presidio_ko.korean.folding import fold
from presidio_ko.recognizers.rules import RULE_FAMILIES, KoreanRulesRecognizer

MARK = re.compile(r"⟦([^⟧]*)\|([A-Z_]+)⟧")
RULES = KoreanRulesRecognizer(supported_entities="all")
SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def read_cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        entities = tuple(ENTITIES) if path.stem == "opt_in" else DEFAULT_ENTITIES
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if line and not line.startswith("# "):
                marked = line.replace("⏎", "\n").replace("⇥", "\t")
                yield pytest.param(marked, entities, id=f"{path.stem}:{number}")


CASES = list(read_cases())
MARKED = [case.values for case in CASES if MARK.search(case.values[0])]


def found(text, entities, recognizer=RULES):
    spans = recognizer.detect([text], entities)[0]
    return [(text[span.start : span.end], span.entity_type) for span in spans]


@pytest.mark.parametrize(("marked", "entities"), CASES)
def test_exactly_the_marked_values_are_found(marked, entities):
    assert found(MARK.sub(r"\1", marked), entities) == MARK.findall(marked)


def test_every_entity_has_a_family_and_a_case():
    assert sorted(RULES.ENTITIES) == sorted(ENTITIES)
    assert {entity for marked, _ in MARKED for _, entity in MARK.findall(marked)} == set(ENTITIES)


def test_each_value_is_found_by_a_family_that_runs_alone():
    families = [family(supported_entities=family.ENTITIES) for family in RULE_FAMILIES]
    for marked, _ in MARKED:
        text = MARK.sub(r"\1", marked)
        for value, entity in MARK.findall(marked):
            alone = (found(text, f.ENTITIES, f) for f in families if entity in f.ENTITIES)
            assert any((value, entity) in each for each in alone), marked


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("주민번호 900101-1234568", 1.0),
        ("주민번호 900101-1234567", 0.9),
        ("900101-1234567", 0.85),
        ("카드번호 4111-1111-1111-1111", 1.0),
        ("카드번호 4111-1111-1111-1112", 0.9),
        ("4111-1111-1111-1111", 0.85),
        ("4111-1111-1111-1112", 0.6),
        ("사업자번호 123-45-67891", 1.0),
        ("사업자번호 123-45-67890", 0.9),
        ("법인등록번호 110111-0012346", 1.0),
        ("법인등록번호 110111-0012345", 0.9),
    ],
)
def test_a_checksum_raises_the_score_and_never_vetoes(text, score):
    assert [span.score for span in RULES.detect([text])[0]] == [score]


def full_width(text):
    return "".join(chr(ord(each) + 0xFEE0) if "!" <= each <= "~" else each for each in text)


@SEEDED
@given(
    # An escape is no escape once it is spelled another way.
    case=st.sampled_from([case for case in MARKED if fold(case[0]) == case[0]]),
    respell=st.sampled_from(
        [full_width, "\u200b".join, lambda text: unicodedata.normalize("NFD", text)]
    ),
    prefix=st.text("😀👨\u200d가é \n", max_size=8),
)
def test_offsets_hold_in_any_spelling_and_position(case, respell, prefix):
    marked, entities = case
    text = prefix + "\n\n" + respell(MARK.sub(r"\1", marked))
    expected = [(respell(value), entity) for value, entity in MARK.findall(marked)]
    assert found(text, entities) == expected


PIECES = [
    *"0123456789-.*/()@:=|,\t\n \"'+공일이년월동호로",
    *(
        "010",
        "900101",
        "1234",
        "**",
        "주소",
        "성명",
        "계좌",
        "비밀번호",
        "서울 중구 ",
        "김",
        "values",
        "www.",
    ),
]


@settings(SEEDED, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_ordered_spans_within_it(text):
    position = 0
    for span in RULES.detect([text])[0]:
        assert position <= span.start < span.end <= len(text)
        assert 0.4 <= span.score <= 1
        position = span.end
