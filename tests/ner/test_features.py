import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from presidio_ko.ner.features import FEATURE_SIZES, Lexicon
from presidio_ko.ner.morphemes import analyse

LEXICON = Lexicon("김하늘", ["임베딩", "하늘", "syringe"], ["", "", "", "하늘", "민준"])
COLUMN = {name: column for column, name in enumerate(FEATURE_SIZES)}
TEXTS = st.lists(
    st.text(st.characters(exclude_categories=()) | st.sampled_from("김하늘 \n\t가a1"), max_size=40),
    min_size=1,
    max_size=4,
).filter(lambda texts: "".join(texts).strip())


@given(TEXTS)
def test_every_visible_character_gets_one_row_within_range(texts):
    characters = LEXICON.encode(texts)
    for number, text in enumerate(texts):
        offsets = characters.offsets[slice(*characters.bounds[number : number + 2])]
        assert offsets.tolist() == [i for i, c in enumerate(text) if not c.isspace()]
    assert ((characters.features >= 0) & (characters.features < [*FEATURE_SIZES.values()])).all()


@given(TEXTS)
def test_a_text_has_the_same_rows_in_any_batch(texts):
    together = LEXICON.encode(texts)
    alone = [LEXICON.encode([text]) for text in texts if text.strip()]
    for part in ("features", "words", "room"):
        assert (getattr(together, part) == np.concatenate([getattr(a, part) for a in alone])).all()


@pytest.mark.parametrize(
    ("gap", "kind"), [("", 0), (" ", 1), ("   ", 2), ("\t", 3), ("\r\n", 4), ("\n \n", 5)]
)
def test_a_character_knows_the_gap_before_it(gap, kind):
    gaps = LEXICON.encode([f"성{gap}명"]).features[:, COLUMN["gaps"]]
    assert (gaps[1] - 1) // 7 == (gaps[0] - 1) % 7 == kind


def test_a_given_name_is_seen_when_it_is_spaced_out():
    for text in ("김하늘", "김 하 늘", "김\n하\n늘"):
        assert LEXICON.encode([text]).features[:, COLUMN["given_name"]].tolist() == [0, 24, 4]


def test_a_word_that_the_dictionary_cuts_up_keeps_its_vector():
    assert "임베딩" not in analyse(["임베딩을"]).surfaces
    assert LEXICON.encode(["임베딩을"]).words[:, 1].tolist() == [1, 1, 1, 0]


def test_an_english_word_is_looked_up_in_lower_case_too():
    assert set(LEXICON.encode(["Syringe"]).words[:, 0]) == {3}
