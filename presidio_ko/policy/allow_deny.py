"""A policy's allow and deny lists, matched at a cost that does not grow with their size."""

from collections.abc import Collection, Mapping

from presidio_ko.korean.canonical import FULL_NAME, canonical, plain
from presidio_ko.korean.folding import Folded
from presidio_ko.korean.word_list import WordList
from presidio_ko.spans import Span, settle


def _spellings(entity_type: str, value: str) -> list[str]:
    """A denied value as listed, and as forms space a name or leave out a number's separators."""
    word = plain(value)
    if not FULL_NAME.fullmatch(word):
        return [word, canonical(entity_type, word)]
    # Not `이 하나`: a surname of one syllable and a space is too often an ordinary phrase.
    return [word, " ".join(word), *([f"{word[:2]} {word[2:]}"] if len(word) == 4 else [])]


class AllowDenyLists:
    """What an allow list and deny lists make of a text's findings. Denying wins."""

    def __init__(self, allow: Collection[str], deny: Mapping[str, Collection[str]]) -> None:
        self._allow = allow
        self._allowed_words = WordList(allow)
        self._allowed_by_type: dict[str, set[str]] = {}
        self._denied = {
            entity_type: WordList(each for v in values for each in _spellings(entity_type, v))
            for entity_type, values in deny.items()
        }

    def apply(self, text: str, spans: list[Span]) -> list[Span]:
        if not self._denied and not (self._allow and spans):
            return spans
        folded = Folded(text)
        if self._allow:
            allowed = bytearray(len(text))
            for start, end in self._allowed_words.find(folded):
                allowed[start:end] = b"\1" * (end - start)
            spans = [
                span
                for span in spans
                if 0 in allowed[span.start : span.end] and not self._is_respelt(span, text)
            ]
        denied = [
            Span(start, end, entity_type, 1.0)
            for entity_type, words in self._denied.items()
            for start, end in words.find(folded)
        ]
        return settle([*denied, *spans], text) if denied else spans

    def _is_respelt(self, span: Span, text: str) -> bool:
        """Whether the finding is an allowed value in another spelling, such as +82 for 0."""
        entity_type = span.entity_type
        if entity_type not in self._allowed_by_type:
            self._allowed_by_type[entity_type] = {canonical(entity_type, v) for v in self._allow}
        value = canonical(entity_type, text[span.start : span.end])
        return value in self._allowed_by_type[entity_type]
