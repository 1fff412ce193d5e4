"""Finding a staff list's names in a text, without taking ordinary words for them."""

import re

from presidio_ko.korean.canonical import plain
from presidio_ko.korean.folding import Folded
from presidio_ko.korean.particles import CASE_PARTICLE, PARTICLE
from presidio_ko.korean.word_list import WordList
from presidio_ko.korean.words import is_before_title, is_mention, is_ordinary_word
from presidio_ko.spans import Span, settle

_PARTICLES = re.compile(f"(?:{PARTICLE}){{1,2}}")
# Last syllables of names that also begin a particle or a verb's ending.
_BEGINS_AN_ENDING = "은이가을의도만라인한하해진주나아로요야다고임"
_TO_A_PERSON = re.compile("에게|한테|께")
_CASE_PARTICLE = re.compile(f"(?!는){CASE_PARTICLE}")  # 정보라는 is 정보 and 라는


def with_listed_names(text: str, spans: list[Span], names: WordList) -> list[Span]:
    """Add the listed `names` that detection missed to the `spans` of `text`.

    A finding that covers a listed name and its particle is cut back to the name.
    """
    folded = Folded(text)
    listed = dict(names.find(folded, accept=_names_a_person))
    if not listed:
        return spans
    # Once a text has used a short name for a person, it needs no title elsewhere.
    short = WordList(name for s, e in listed.items() if len(name := plain(text[s:e])) == 2)
    listed = dict(short.find(folded, accept=is_mention)) | listed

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
    # No list holds every word of two syllables: 이견, 전결 and 정량 are names as well. Hardly a
    # word begins with 김.
    if end - start == 2 and text[start] != "김":
        return _is_addressed(text, end)
    # 조정은, 정보라는 and 유지한 are ordinary words with endings. 조정은이 cannot be one.
    if is_ordinary_word(text[start : end - 1]) and text[end - 1] in _BEGINS_AN_ENDING:
        return bool(_CASE_PARTICLE.match(text, end)) or _is_addressed(text, end)
    return True


def _is_addressed(text: str, end: int) -> bool:
    """Whether what follows at `end` is said only of a person."""
    return bool(_TO_A_PERSON.match(text, end)) or is_before_title(text, end)
