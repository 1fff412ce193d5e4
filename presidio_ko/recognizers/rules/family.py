"""What the rule families share: the score scale, and reading a labelled value."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping

from presidio_ko.korean.dialogue import ANSWER_END
from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.field_labels import Form
from presidio_ko.korean.misreadings import digit_repairs
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.spoken_digits import SYLLABLE
from presidio_ko.recognizers.base import FoldingRecognizer
from presidio_ko.spans import Span

# When two types claim one value the higher score wins, so a fitting label outranks every shape.
VERIFIED = 1.0  # its label and its checksum
LABELLED = 0.9
UNMISTAKABLE = 0.85  # a shape that nothing else has, or a shape and its checksum
LABEL_ONLY = 0.8  # the label of a type that has no shape of its own
HINTED = 0.75  # a possible shape, with a word for it nearby
LIKELY = 0.6  # the usual shape alone
POSSIBLE = 0.45  # a shape that other things have too

# Letters are normal in these types, so reading them as digits would find nothing real.
_MAY_HAVE_LETTERS = frozenset(
    ("USER_ID", "EMPLOYEE_ID", "SUBSCRIBER_ID", "GENERIC_ID", "DEVICE_SERIAL", "SECRET", "URL")
)

_PART = re.compile(rf"(?:[0-9]{{3,4}}|{SYLLABLE}{{4}})(?:{ANSWER_END}|(?=[\"'&]))")
_PART_INDEX = re.compile("[1-4]")

Verdict = tuple[str, float] | None


class RuleRecognizer(FoldingRecognizer):
    """A family of rules. Several can share one `ParsedText` through `read`."""

    def find(self, text: str) -> Iterable[Span]:
        return self.candidates(ParsedText(text))

    def candidates(self, parsed: ParsedText) -> list[Span]:
        """What `read` finds as the text is written, and with look-alike letters read as digits."""
        found = list(self.read(parsed))
        for offset, repaired in digit_repairs(parsed.text):
            for span in self.read(ParsedText(repaired)):
                start, end = span.start + offset, span.end + offset
                written = parsed.text[start:end]
                # A code often begins with a letter, so there the shape alone is not enough.
                least = HINTED if written[0].isalpha() else LIKELY
                if (
                    written != repaired[span.start : span.end]
                    and span.score >= least
                    and span.entity_type not in _MAY_HAVE_LETTERS
                    and not parsed.is_ruled_out(start)
                ):
                    found.append(span._replace(start=start, end=end))
        return found

    @abstractmethod
    def read(self, parsed: ParsedText) -> Iterable[Span]:
        """Candidates of any of `ENTITIES` in `parsed`. They may overlap."""


class NumberRecognizer(RuleRecognizer):
    """A family that judges the text's numbers one by one."""

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        for number in parsed.numbers:
            if verdict := self.judge(number, parsed.text):
                for start, end in number.pieces or [(number.start, number.end)]:
                    yield Span(start, end, *verdict)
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


def parts_of_number(parsed: ParsedText, entity: str) -> Iterator[Span]:
    """A few digits of a longer number: an answer such as the last four, or the field `tel2`."""
    for field in parsed.fields(entity):
        numbered = field.form is Form.MARKED and _PART_INDEX.search(
            parsed.text, field.label_start, field.start
        )
        if (numbered or field.form is Form.ANSWER) and (
            part := _PART.match(parsed.text, field.start)
        ):
            yield Span(*part.span(), entity, HINTED)


def shaped_values(
    parsed: ParsedText, pattern: re.Pattern[str], entity: str, score: float
) -> Iterator[Span]:
    """What `pattern` matches anywhere, unless its label says that it is no personal data."""
    for value in pattern.finditer(parsed.text):
        if not parsed.is_ruled_out(value.start()):
            labelled = parsed.label_of(value.start()) == entity
            yield Span(*value.span(), entity, LABELLED if labelled else score)
