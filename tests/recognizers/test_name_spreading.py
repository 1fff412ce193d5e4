import pytest

from presidio_ko.recognizers.name_spreading import other_mentions
from presidio_ko.spans import Span


def spread(text, name, score, times=1):
    starts = [index for index in range(len(text)) if text.startswith(name, index)]
    found = [Span(start, start + len(name), "PERSON", score) for start in starts[:times]]
    return sorted(text[span.start : span.end] for span in other_mentions(text, [], found))


def test_a_weak_guess_stays_where_it_is():
    assert spread("누리꿈은 공고한다. 문의는 누리꿈에 한다.", "누리꿈", 0.7) == []


@pytest.mark.parametrize(("name", "score"), [("샤오팡", 0.95), ("김민준", 0.6)])
def test_a_sure_guess_or_a_usual_name_is_spread(name, score):
    assert spread(f"{name} 씨가 왔다. {name}에게 전한다.", name, score).count(name) == 2


def test_an_ordinary_word_needs_two_findings():
    text = "보람이 왔다. 보람이 갔다. 보람 씨에게 전한다."
    assert spread(text, "보람", 0.99) == []
    assert spread(text, "보람", 0.99, times=2) == ["보람"]
