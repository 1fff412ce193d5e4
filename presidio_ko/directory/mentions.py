"""Finding a staff list's names in a text, without taking ordinary words for them."""

import re

from presidio_ko.korean.folding import Folded
from presidio_ko.korean.words import PARTICLE, is_mention, is_ordinary_word
from presidio_ko.spans import Span, settle
from presidio_ko.word_lists import WordList

_PARTICLES = re.compile(f"(?:{PARTICLE}){{1,2}}")
# Last syllables of names that also begin a particle or a verb's ending.
_BEGINS_AN_ENDING = "은이가을의도만라인한하해진주나아로요야다고임"
_FOLLOWS_ONLY_A_NOUN = re.compile(
    r"[이가은을를과와의께]|에게|한테"
    r"| ?(?:씨|님|사원|주임|대리|[과차부팀실]장|선임|책임|수석|매니저)"
)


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
    # 조정은, 정보라는 and 유지한 are ordinary words with endings. 조정은이 cannot be one.
    if is_ordinary_word(text[start : end - 1]) and text[end - 1] in _BEGINS_AN_ENDING:
        return _FOLLOWS_ONLY_A_NOUN.match(text, end) is not None
    return True
