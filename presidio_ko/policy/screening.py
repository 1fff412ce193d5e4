"""What a policy adds to a text's findings and takes from them: patterns, lists and regions."""

import copy
import re
from collections.abc import Iterator, Sequence
from typing import Self

from presidio_ko.korean.canonical import FULL_NAME, canonical, plain
from presidio_ko.korean.folding import Folded, fold
from presidio_ko.korean.region_names import is_region
from presidio_ko.korean.word_list import WordList
from presidio_ko.policy.policy import Policy
from presidio_ko.spans import Span, settle

# What the user asked for by name outranks any finding with the same bounds.
_SCORE = 1.0
_WITHIN_ADDRESS = re.compile(r"[\s,(]{0,4}")


class Screening:
    """Applies a policy's `patterns`, `allow`, `keep_regions` and `deny`. Denying wins.

    Literal values are matched at a cost that does not grow with their number.
    """

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._keep_regions = policy.keep_regions
        self._allowed_words = WordList(policy.allow)
        self._allowed_by_type: dict[str, set[str]] = {}
        self._denied_words = {
            entity_type: WordList(each for v in values for each in _spellings(entity_type, v))
            for entity_type, values in policy.deny.items()
        }
        #: Whether the policy finds values of its own, so that no text may skip it.
        self.adds_findings = bool(policy.deny or policy.patterns)

    def keeping_regions(self) -> Self:
        """The same, as if the policy had `keep_regions`."""
        other = copy.copy(self)
        other._keep_regions = True
        return other

    def apply(self, text: str, spans: list[Span]) -> list[Span]:
        """The findings of `text` under the policy, given the detected `spans` in text order."""
        policy = self._policy
        if self._keep_regions:
            spans = [span for run in _addresses(text, spans) for span in _unless_region(text, run)]
        if not self.adds_findings and not (spans and (policy.allow or policy.allow_expressions)):
            return spans
        folded = Folded(text)
        own = [
            Span(start, end, name, _SCORE)
            for name, own_type in policy.patterns.items()
            for start, end in own_type.expression.find(text, folded)
        ]
        kept = self._not_allowed(text, folded, [*own, *spans])
        return settle([*self._denied(text, folded), *kept], text, policy.catalogue)

    def leaves(self, value: str, entity_type: str) -> bool:
        """Whether a value that is known to be of this type, as a cell is by its column, stays."""
        policy = self._policy
        is_left = (
            value in policy.allow
            or self._matches_allowed(value)
            or (self._keep_regions and entity_type == "LOCATION" and is_region(fold(value)))
        )
        return is_left and not any(self._denied(value, Folded(value)))

    def _denied(self, text: str, folded: Folded) -> Iterator[Span]:
        for entity_type, words in self._denied_words.items():
            for start, end in words.find(folded):
                yield Span(start, end, entity_type, _SCORE)
            for expression in self._policy.deny_expressions[entity_type]:
                for start, end in expression.find(text, folded):
                    yield Span(start, end, entity_type, _SCORE)

    def _not_allowed(self, text: str, folded: Folded, spans: list[Span]) -> list[Span]:
        spans = [span for span in spans if not self._matches_allowed(text[span.start : span.end])]
        if not spans or not self._policy.allow:
            return spans
        allowed = bytearray(len(text))
        for start, end in self._allowed_words.find(folded):
            allowed[start:end] = b"\1" * (end - start)
        return [
            span
            for span in spans
            if 0 in allowed[span.start : span.end] and not self._is_respelt(span, text)
        ]

    def _matches_allowed(self, value: str) -> bool:
        """An expression is tried on the value alone, so that a `.*` in it frees no neighbour."""
        return any(each.is_all_of(fold(value)) for each in self._policy.allow_expressions)

    def _is_respelt(self, span: Span, text: str) -> bool:
        """Whether the finding is an allowed value in another spelling, such as +82 for 0."""
        entity_type = span.entity_type
        if entity_type not in self._allowed_by_type:
            spellings = {canonical(entity_type, value) for value in self._policy.allow}
            self._allowed_by_type[entity_type] = spellings
        value = canonical(entity_type, text[span.start : span.end])
        return value in self._allowed_by_type[entity_type]


def _spellings(entity_type: str, value: str) -> list[str]:
    """A denied value as listed, and as forms space a name or leave out a number's separators."""
    word = plain(value)
    if not FULL_NAME.fullmatch(word):
        return [word, canonical(entity_type, word)]
    # Not `이 하나`: a surname of one syllable and a space is too often an ordinary phrase.
    return [word, " ".join(word), *([f"{word[:2]} {word[2:]}"] if len(word) == 4 else [])]


def _addresses(text: str, spans: Sequence[Span]) -> Iterator[list[Span]]:
    """Group the places that follow one another, since one address may be found in parts."""
    run: list[Span] = []
    for span in spans:
        if run and not (
            span.entity_type == run[-1].entity_type == "LOCATION"
            and _WITHIN_ADDRESS.fullmatch(text, run[-1].end, span.start)
        ):
            yield run
            run = []
        run.append(span)
    if run:
        yield run


def _unless_region(text: str, run: list[Span]) -> list[Span]:
    regions = (s.entity_type == "LOCATION" and is_region(fold(text[s.start : s.end])) for s in run)
    return [] if all(regions) else run
