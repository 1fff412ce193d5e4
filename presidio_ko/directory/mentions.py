"""Finding a staff list's names in a text, without taking ordinary words for them."""

import re

from presidio_ko.korean.folding import Folded
from presidio_ko.korean.words import PARTICLE, is_mention, is_ordinary_word
from presidio_ko.spans import Span, settle
from presidio_ko.word_lists import WordList

_PARTICLES = re.compile(f"(?:{PARTICLE}){{1,2}}")
_TITLE_AFTER_SPACE = re.compile(r" (?:씨|님|사원|주임|대리|[과차부팀실]장|선임|책임|수석|매니저)")


def with_listed_names(text: str, spans: list[Span], names: WordList) -> list[Span]:
    """The findings, and the listed names that detection missed or gave a particle."""
    listed = dict(names.find(Folded(text), accept=_names_a_person))
    if not listed:
        return spans

    def overshoots(span: Span) -> bool:
        end = listed.get(span.start, span.start)
        # A shorter name and a particle may well be another name: 이수 and 이수아.
        full_name = span.entity_type == "PERSON" and end - span.start > 2
        return full_name and _PARTICLES.fullmatch(text, end, span.end) is not None

    found = [Span(start, end, "PERSON", 1.0) for start, end in listed.items()]
    return settle([*found, *(span for span in spans if not overshoots(span))], text)


def _names_a_person(text: str, start: int, end: int) -> bool:
    if not is_mention(text, start, end):
        return False
    # 조정은 is also 조정 with a particle, unless a particle or a title of its own follows.
    is_word = is_ordinary_word(text[start : end - 1]) and _PARTICLES.fullmatch(text, end - 1, end)
    return not is_word or text[end : end + 1].isalpha() or bool(_TITLE_AFTER_SPACE.match(text, end))
