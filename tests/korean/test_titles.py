import pytest

from presidio_ko.directory.listed_names import with_listed_names
from presidio_ko.korean.titles import TITLES
from presidio_ko.korean.word_list import WordList


def listed_in(text):
    return [text[s.start : s.end] for s in with_listed_names(text, [], WordList(["정량"]))]


@pytest.mark.parametrize("form", ["검토는 정량 {}이 맡았다.", "정량{}께 보고", "정량 {}"])
def test_a_short_listed_name_is_found_before_every_title(form):
    assert [title for title in TITLES if listed_in(form.format(title)) != ["정량"]] == []


@pytest.mark.parametrize("text", ["정량 평가를 한다", "정량 양식을 쓴다", "정량 형태로 낸다"])
def test_a_word_that_only_begins_like_a_title_is_none(text):
    assert listed_in(text) == []
