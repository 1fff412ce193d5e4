import unicodedata

import pytest

from presidio_ko import Span
from presidio_ko.policy import Policy
from presidio_ko.policy.screening import Screening


def screening(allow, deny):
    return Screening(Policy(allow=allow, deny=deny))


def denied(values, text):
    return [
        text[span.start : span.end] for span in screening([], {"PERSON": values}).apply(text, [])
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("조복례가 허준에게서는 받았다", ["조복례", "허준"]),
        ("고객조복례님께서,조복례입니다", ["조복례", "조복례"]),
        ("남궁민수와 남궁 민수", ["남궁민수", "남궁 민수"]),
        ("조복례였던 조복례뿐 조복례귀하 조복례할머니", ["조복례"] * 4),
        ("허준뿐 허준이었던 허준상무 허준이지만 허준이었습니다", ["허준"] * 5),
        ("성 명: 조 복 례, 선우 은별이", ["조 복 례", "선우 은별"]),
        ("SKY KIM은 sky kimchi를", ["SKY KIM"]),
        ("개인정보라고 허준비 허준이동", []),
        (unicodedata.normalize("NFD", "오늘 허준이"), [unicodedata.normalize("NFD", "허준")]),
    ],
)
def test_denied_values_are_found_as_words_with_particles(text, found):
    roster = ["조복례", "허준", "정보라", "남궁 민수", "선우은별", "Sky Kim", " "]
    assert denied(roster, text) == found


def test_a_denied_number_is_found_without_its_separators():
    lists = screening([], {"KR_BANK_ACCOUNT": ["110-123-456789"]})
    assert lists.apply("110123456789로, 1101234567890", []) == [Span(0, 12, "KR_BANK_ACCOUNT", 1.0)]


def test_a_roster_of_100_000_names():
    roster = [f"김{chr(0xAC00 + n // 400)}{chr(0xB098 + n % 400)}" for n in range(100_000)]
    assert denied(roster, "".join(f"{name}님이 왔다. " for name in roster[::50])) == roster[::50]


@pytest.mark.parametrize(
    ("text", "span", "stays"),
    [
        ("이순신은 장군", Span(0, 3, "PERSON", 1.0), False),
        ("이 순 신", Span(0, 5, "PERSON", 1.0), False),
        ("세종 대왕이", Span(0, 2, "PERSON", 1.0), False),
        ("+82 2 123 4567", Span(0, 14, "PHONE_NUMBER", 1.0), False),
        ("세종 씨", Span(0, 2, "PERSON", 1.0), True),
        ("이순신로 12", Span(0, 7, "LOCATION", 1.0), True),
        ("김하은", Span(0, 3, "PERSON", 1.0), True),
    ],
)
def test_a_finding_is_dropped_only_if_all_of_it_is_allowed(text, span, stays):
    lists = screening(["이순신", "세종 대왕", "02-123-4567", "김하"], {})
    assert lists.apply(text, [span]) == [span] * stays


def test_denying_beats_allowing():
    assert screening(["이순신"], {"PERSON": ["이순신"]}).apply("이순신", []) == [
        Span(0, 3, "PERSON", 1.0)
    ]
