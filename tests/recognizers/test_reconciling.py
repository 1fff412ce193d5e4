import pytest

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.ner_model import _bare_value
from presidio_ko.recognizers.reconciling import reconciled
from presidio_ko.recognizers.rules import KoreanRulesRecognizer
from presidio_ko.spans import Span, settle

ADDRESS = "대전 서구 둔산로 100"


@pytest.mark.parametrize(
    ("text", "guess", "entity", "expected"),
    [
        ("sky42@example.com", "sky42", "SECRET", [("sky42@example.com", "EMAIL_ADDRESS")]),
        (f"{ADDRESS}으로 와", f"{ADDRESS}으로", "LOCATION", [(ADDRESS, "LOCATION")]),
        (f"{ADDRESS} 솔바람에 산다", "100 솔바람", "LOCATION", [(f"{ADDRESS} 솔바람", "LOCATION")]),
        (
            "한도윤 010-2345-6789",
            "한도윤 010",
            "PERSON",
            [("한도윤", "PERSON"), ("010-2345-6789", "PHONE_NUMBER")],
        ),
        ('{"event":"cart_emptied"}', "cart_emptied", "USER_ID", []),
        ("by=fox77", "fox77", "USER_ID", [("fox77", "USER_ID")]),
        ("주문번호: REF1234567", "REF1234567", "SECRET", []),
        (
            "나는 1991년 5월 2일",
            "1991년 5월 2일",
            "DATE_OF_BIRTH",
            [("1991년 5월 2일", "DATE_OF_BIRTH")],
        ),
    ],
)
def test_a_guess_is_fitted_around_the_rules(text, guess, entity, expected):
    start, parsed = text.index(guess), ParsedText(text)
    ruled = list(KoreanRulesRecognizer().read(parsed))
    guesses = reconciled([Span(start, start + len(guess), entity, 0.99)], ruled, parsed)
    found = settle([*ruled, *guesses], text)
    assert [(text[span.start : span.end], span.entity_type) for span in found] == expected


@pytest.mark.parametrize(
    ("value", "entity", "bare"),
    [
        (" 잠실동)", "LOCATION", "잠실동"),
        ("(주)누리", "ORGANIZATION", "(주)누리"),
        ("fox77이고", "USER_ID", "fox77"),
        ("pass!!", "SECRET", "pass!!"),
        ("007", "PERSON", ""),
    ],
)
def test_a_guess_is_cut_to_its_value(value, entity, bare):
    assert _bare_value(value, entity) == bare
