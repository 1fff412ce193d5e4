import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from presidio_ko.korean.folding import Folded, fold, fold_for_tokens


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        (unicodedata.normalize("NFD", "한겨울"), "한겨울"),
        ("０２－１２３", "02-123"),
        ("12–34−56ㅡ78", "12-34-56-78"),
        ("좋아 ㅡ 응", "좋아 ㅡ 응"),
        ("가\u3000나\u00a0다", "가 나 다"),
        ("0\u200b1\ufeff0", "010"),
        ("1\ufe0f\u20e32\ufe0f\u20e3", "12"),
        ("q=%ED%95%9C%20%EA%B8%80&to=a%40b.kr", "q=한 글&to=a@b.kr"),
        ("hp=%2B8210%2D2345%206789", "hp=+8210-2345 6789"),
        (r"a\u0040b.kr", "a@b.kr"),
        ("&#44608;&#xC194; a&#64;b &#60;", "김솔 a@b <"),
        (r"to\nkim@example.com 끝\nKim", "to\nkim@example.com 끝\nKim"),
        ("50%20명", "50%20명"),
        (r'"\uae40\uc194"', '"김솔"'),
        (r"첫째\n010", "첫째\n010"),
        (r"C:\new", r"C:\new"),
        ("a\ud800b", "a\ufffdb"),
    ],
)
def test_folds(written, folded):
    assert fold(written) == folded


def test_a_span_takes_in_invisible_characters_only_within_it():
    written = "\u200b가\u200b나\u200b"
    assert Folded(written).original_span(0, 2) == (1, 4)


SPELLINGS = st.sampled_from(
    ["가", "a", " ", "😀", "\u200b", "９", "\u1112\u1161\u11ab", "%EA%B9%80", r"\uc194", "—"]
)


@given(st.lists(SPELLINGS, max_size=12).map("".join), st.data())
def test_any_span_maps_to_what_folds_into_it(written, data):
    folded = Folded(written)
    if folded.text:
        start = data.draw(st.integers(0, len(folded.text) - 1))
        end = data.draw(st.integers(start + 1, len(folded.text)))
        assert fold(written[slice(*folded.original_span(start, end))]) == folded.text[start:end]


@pytest.mark.parametrize("value", [r"a\_b\-c", "①②동", "٣٤", r"\u003c", "&lt;&#60;", r"a\nB"])
def test_tokens_derive_from_a_narrower_folding(value):
    assert fold_for_tokens(value) == value != fold(value)
