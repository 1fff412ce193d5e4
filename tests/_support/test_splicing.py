from hypothesis import given
from hypothesis import strategies as st

from presidio_ko._support.splicing import splice, spliced_bounds

SHORT = st.text("가a🎉", max_size=3)


@given(st.lists(st.tuples(SHORT, SHORT, SHORT)), SHORT)
def test_each_replacement_lands_where_its_bounds_say(parts, tail):
    text, expected, replacements, bounds = "", "", [], []
    for kept, old, new in parts:
        text, expected = text + kept, expected + kept
        replacements.append((len(text), len(text + old), new))
        bounds.append((len(expected), len(expected + new)))
        text, expected = text + old, expected + new
    assert splice(text + tail, replacements) == expected + tail
    assert list(spliced_bounds(replacements)) == bounds
