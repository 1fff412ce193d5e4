from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from presidio_ko.spans import Span, settle

TEXT = "abcde fghij klmno"


@pytest.mark.parametrize(
    ("candidates", "expected"),
    [
        pytest.param(
            [(0, 5, "PERSON", 0.6), (0, 5, "USER_ID", 0.9)], [(0, 5, "USER_ID")], id="equal"
        ),
        pytest.param([(0, 11, "URL", 0.5), (2, 4, "PERSON", 1)], [(0, 11, "URL")], id="inside"),
        pytest.param(
            [(0, 17, "URL", 0.9), (6, 11, "KR_RRN", 0.5)],
            [(0, 5, "URL"), (6, 11, "KR_RRN"), (12, 17, "URL")],
            id="official number inside",
        ),
        pytest.param(
            [(0, 8, "PERSON", 0.6), (6, 17, "LOCATION", 0.9)],
            [(0, 5, "PERSON"), (6, 17, "LOCATION")],
            id="remainder",
        ),
    ],
)
def test_settles(candidates, expected):
    assert [span[:3] for span in settle([Span(*c) for c in candidates], TEXT)] == expected


SPANS = st.builds(
    lambda start, length, entity, score: Span(start, min(start + length, len(TEXT)), entity, score),
    st.integers(0, len(TEXT) - 1),
    st.integers(1, 9),
    st.sampled_from(["PERSON", "URL", "KR_RRN", "SECRET"]),
    st.sampled_from([0.4, 0.7, 1.0]),
)


def letters(spans):
    return {i for span in spans for i in range(span.start, span.end) if TEXT[i].isalnum()}


@given(st.lists(SPANS, max_size=8))
def test_nothing_overlaps_and_nothing_is_uncovered(candidates):
    settled = settle(candidates, TEXT)
    assert all(a.end <= b.start for a, b in pairwise(settled))
    assert letters(settled) == letters(candidates)
