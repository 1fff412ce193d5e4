"""A guess is written ⟦like this⟧, so these hold for any model."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.reconciling import reconciled
from presidio_ko.recognizers.rules import KoreanRulesRecognizer
from presidio_ko.spans import Span


def kept(marked, entity):
    text = re.sub("[⟦⟧]", "", marked)
    guess = Span(marked.index("⟦"), marked.index("⟧") - 1, entity, 0.99)
    return [text[span.start : span.end] for span in reconciled([guess], [], ParsedText(text))]


@pytest.mark.parametrize(
    ("marked", "entity"),
    [
        ("먼저 ⟦build.sh⟧ 를 실행하세요", "USER_ID"),
        ("⟦log.warn⟧ 으로 남긴다", "USER_ID"),
        ("⟦m6i.2xlarge⟧ 두 대", "USER_ID"),
        ("응답의 ⟦tool_calls⟧ 를 본다", "USER_ID"),
        ("⟦input.email.strip⟧()", "USER_ID"),
        ("total = ⟦subtotal⟧ + tax", "USER_ID"),
        ("class ⟦Member⟧ {", "PERSON"),
        ('  File "job.py", line 12, in ⟦handle⟧', "USER_ID"),
        ("\tat ⟦com.acme.Billing⟧.charge(Billing.java:41)", "ORGANIZATION"),
        ("커밋 9f⟦3a7c1⟧e 에서 고쳤다", "USER_ID"),
        ("⟦9f3a7c1e5b2d4f60⟧ 을 되돌린다", "SECRET"),
        ("Bearer ${⟦ACCESS_TOKEN⟧}", "SECRET"),
        ("안녕하세요 {{ ⟦customer.name⟧ }}님", "PERSON"),
        ("⟦甲⟧은 乙에게 지급한다", "PERSON"),
        ("⟦甲과 乙⟧은 합의한다", "PERSON"),
        ("serve(port=⟦9000⟧)", "SECRET"),
        ("SELECT ⟦email⟧ FROM t", "PERSON"),
        ("npm i @⟦babel/core⟧", "USER_ID"),
        ("⟦AST/ALT⟧ 상승", "PERSON"),
        ("⟦일본⟧산 부품", "LOCATION"),
        ("⟦호주⟧ 달러로 결제", "LOCATION"),
        ("⟦영국 파운드⟧로 결제", "LOCATION"),
        ("<⟦item2⟧>3</item2>", "USER_ID"),
        ("소재지 □ ⟦서울⟧ ☑ 경기 □ 기타( )", "LOCATION"),
    ],
)
def test_what_only_looks_personal_survives(marked, entity):
    assert kept(marked, entity) == []


@pytest.mark.parametrize(
    ("marked", "entity", "value"),
    [
        ("아이디는 ⟦blue.fox⟧ 예요", "USER_ID", "blue.fox"),
        ("<⟦bluefox77⟧> 안녕", "USER_ID", "bluefox77"),
        ("⟦jiwoo.han⟧ 이 올렸다", "USER_ID", "jiwoo.han"),
        ("네 ⟦blue_fox77⟧ 맞아요", "USER_ID", "blue_fox77"),
        ('owner = "⟦Daniel⟧";', "PERSON", "Daniel"),
        ("x = f()  # ⟦Daniel⟧ wrote this", "PERSON", "Daniel"),
        ("⟦Daniel⟧(32)은", "PERSON", "Daniel"),
        ("비밀번호 ⟦9f3a7c1e⟧", "SECRET", "9f3a7c1e"),
        ("⟦KIM⟧ 이 왔다", "PERSON", "KIM"),
        ("⟦부산⟧에 산다", "LOCATION", "부산"),
        ("□ ⟦부산⟧ 출장\n□ 보고", "LOCATION", "부산"),
        ("제 건 blue⟦fox⟧77 이에요", "USER_ID", "bluefox77"),
        (r"hello\⟦ndaniel⟧ said", "PERSON", "daniel"),
        (r"D:\⟦nadia⟧\photos", "PERSON", "nadia"),
        ("q=%⟦22Daniel%2⟧2", "PERSON", "Daniel%22"),
    ],
)
def test_a_value_is_kept_whole(marked, entity, value):
    assert kept(marked, entity) == [value]


RULES = KoreanRulesRecognizer()
VALUES = ["sky@example.com", "010-2345-6789", "850312-2345671", "성명: 홍길동"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.text('<>"\n\t\\&é😀', min_size=1, max_size=3),
    st.sampled_from(VALUES),
    st.text('<>"\n\t&', min_size=1, max_size=3),
    st.integers(1, 2),
)
def test_json_still_parses_after_its_values_are_replaced(before, value, after, depth):
    text = before + value + after
    for _ in range(depth):
        text = json.dumps(text).replace("<", r"\u003c").replace(">", r"\u003e")
    (span,) = RULES.detect([text])[0]
    text = f"{text[: span.start]}X{text[span.end :]}"
    for _ in range(depth):
        text = json.loads(text)
    assert text == before + ("성명: X" if "성명" in value else "X") + after
