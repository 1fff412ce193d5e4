"""What the rule families share: the score scale, and reading a labelled value."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping

from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.base import FoldingRecognizer
from presidio_ko.spans import Span

# Two types that read one value are decided by these, so a fitting label outranks every shape.
VERIFIED = 1.0  # its label and its checksum
LABELLED = 0.9
UNMISTAKABLE = 0.85  # a shape that nothing else has, or a shape and its checksum
LABEL_ONLY = 0.8  # the label of a type that has no shape of its own
HINTED = 0.75  # a possible shape, with a word for it nearby
LIKELY = 0.6  # the usual shape alone
POSSIBLE = 0.45  # a shape that other things have too

Verdict = tuple[str, float] | None


class RuleRecognizer(FoldingRecognizer):
    """A family of rules. Several can share one `ParsedText` through `read`."""

    def find(self, text: str) -> Iterable[Span]:
        return self.read(ParsedText(text))

    @abstractmethod
    def read(self, parsed: ParsedText) -> Iterable[Span]:
        """Candidates of any of `ENTITIES` in `parsed`. They may overlap."""


class NumberRecognizer(RuleRecognizer):
    """A family that judges the text's numbers one by one."""

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        for number in parsed.numbers:
            if verdict := self.judge(number, parsed.text):
                yield Span(number.start, number.end, *verdict)
        yield from self.read_others(parsed)

    @abstractmethod
    def judge(self, number: Number, text: str) -> Verdict:
        """The entity that `number` is, and how surely."""

    def read_others(self, parsed: ParsedText) -> Iterable[Span]:
        """The family's values that are not plain numbers."""
        return ()


def labelled_values(
    parsed: ParsedText, patterns: Mapping[str, re.Pattern[str]], score: float = LABELLED
) -> Iterator[Span]:
    """For each entity, what its pattern matches right after one of its labels."""
    for entity, pattern in patterns.items():
        for field in parsed.fields(entity):
            if value := pattern.match(parsed.text, field.start):
                yield Span(*value.span(), entity, score)


def shaped_values(
    parsed: ParsedText, pattern: re.Pattern[str], entity: str, score: float
) -> Iterator[Span]:
    """What `pattern` matches anywhere, unless its label says that it is no personal data."""
    for value in pattern.finditer(parsed.text):
        if not parsed.is_ruled_out(value.start()):
            labelled = parsed.label_of(value.start()) == entity
            yield Span(*value.span(), entity, LABELLED if labelled else score)
