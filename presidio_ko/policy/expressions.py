"""A policy's regular expressions: checked on loading, aware of particles, and limited in time."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod

import regex

from presidio_ko.errors import ConfigurationError, DetectionError
from presidio_ko.korean.alternatives import any_of
from presidio_ko.korean.folding import Folded, fold
from presidio_ko.korean.particles import PARTICLE

MAX_LENGTH = 10_000
#: An expression may take this long on a text, and as long again for each 200,000 characters.
SECONDS = 2.0
_CHARACTERS_PER_ALLOWANCE = 200_000
# The library unrolls counted repeats, so nested ones can take all memory before any text is read.
_MAX_REPEATS = 100_000
_COUNT = re.compile(r"(\))?\{([0-9]{1,12})")

# Hangul is a word character, so a plain \b finds no boundary between a value and its particle.
_BOUNDARY = rf"(?:\b|(?<=[가-힣])(?=[A-Za-z0-9]|{PARTICLE})|(?<=[A-Za-z0-9])(?=[가-힣]))"
_ESCAPE_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]", re.DOTALL)
# A value neither begins nor ends in the middle of a number or of a Latin word.
_EDGE = "(?!(?<=[0-9])[0-9]|(?<=[A-Za-z])[A-Za-z])"
# After a context word: more of its sentence, perhaps the next line, and earlier values of a list.
_UP_TO_VALUE = (
    r"[^0-9\n.?!]{0,20}(?:[.?]?\r?\n[^0-9\n.?!]{0,12})?"
    r"(?:[A-Za-z0-9-]{1,40}(?:, ?|[/·]| 및 |[와과] )){0,10}"
)
_UP_TO_WORD = r"[^0-9\n.,?!]{0,8}"


class Expression:
    """A regular expression that a user wrote.

    Args:
        source: The expression, in the syntax of the `regex` package, which Presidio uses too.
        place: Where it stands in the policy. Messages give this, since `source` may hold a name.
        context: Words of which one must stand beside a match.
    """

    def __init__(self, source: str, place: str, context: Sequence[str] = ()) -> None:
        self.source, self.context, self._place = source, tuple(context), place
        _check(source)
        own = _ESCAPE_OR_SET.sub(lambda part: _BOUNDARY if part[0] == r"\b" else part[0], source)
        #: The whole expression as it is searched for. It sets its own flags, so Presidio's
        #: `PatternRecognizer`, which would ignore case, finds the same values with it.
        self.full = f"{_EDGE}(?m-is:{own}){_EDGE}"
        if context:
            word = f"(?i:{any_of(map(fold, context))})"
            after, before = f"(?<={word}{_UP_TO_VALUE})", f"(?={_UP_TO_WORD}{word})"
            # A branch reset gives the groups the same numbers in both copies.
            self.full = f"(?|{after}{self.full}|{self.full}{before})"
        self._compiled = _compile(self.full)

    def find(self, text: str, folded: Folded) -> Iterator[tuple[int, int]]:
        """The offsets of the matches in `text`, whether they match as written or as folded."""
        found = {folded.original_span(*span) for span in self._spans(folded.text)}
        if folded.text != text:
            found.update(self._spans(text))
        return iter(sorted(found))

    def is_all_of(self, value: str) -> bool:
        """Whether the expression matches `value` from its first character to its last."""
        with self._time_limit(value) as seconds:
            return self._compiled.fullmatch(value, timeout=seconds) is not None

    def _spans(self, text: str) -> list[tuple[int, int]]:
        spans = []
        with self._time_limit(text) as seconds:
            deadline = time.thread_time() + seconds
            # The library's own limit starts again at every match.
            for match in self._compiled.finditer(text, timeout=seconds):
                if time.thread_time() > deadline:
                    raise TimeoutError
                if match.end() > match.start():
                    spans.append(match.span())
        return spans

    @contextmanager
    def _time_limit(self, text: str) -> Iterator[float]:
        try:
            yield SECONDS * (1 + len(text) / _CHARACTERS_PER_ALLOWANCE)
        except (TimeoutError, MemoryError):
            raise DetectionError(
                f"The regular expression at {self._place} ran too long, so nothing was returned. "
                "Simplify it: a repeat inside a repeat is the usual cause."
            ) from None


def _check(source: str) -> None:
    if len(source) > MAX_LENGTH:
        raise ConfigurationError(f"The regular expression has over {MAX_LENGTH:,} characters.")
    if "\b" in source:
        raise ConfigurationError(
            r"The regular expression holds a backspace where \b was meant. In YAML, put it in "
            "single quotes."
        )
    counts = [(bool(group), int(count)) for group, count in _COUNT.findall(source)]
    of_groups = prod(max(count, 1) for is_group, count in counts if is_group)
    if of_groups * max((n for is_group, n in counts if not is_group), default=1) > _MAX_REPEATS:
        raise ConfigurationError("The regular expression's repeat counts are too large.")
    if _compile(source).fullmatch(""):
        raise ConfigurationError("The regular expression matches empty text. Make it need a value.")


def _compile(source: str) -> "regex.Pattern[str]":
    try:
        return regex.compile(source)
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        position = getattr(error, "pos", None)
    where = "" if position is None else f" at character {position + 1}"
    raise ConfigurationError(f"The regular expression is not valid{where}.")
