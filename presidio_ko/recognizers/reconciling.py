"""Fit the model's guesses around what the rules know."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.words import is_particle
from presidio_ko.recognizers.guards import is_false_guess, outside_escapes, with_whole_words
from presidio_ko.spans import Span, settle, trimmed


def reconciled(
    guesses: Iterable[Span], ruled: Iterable[Span], parsed: ParsedText
) -> Iterator[Span]:
    """The model's guesses that pass the guards, cut back to what lies outside the rules' findings.

    A rule knows a value's shape or field, so its bounds and type stand. A plain date is the
    exception: only context, which the model reads, can tell whether it is a birthday.
    """
    text = parsed.text
    firm = settle((span for span in ruled if span.entity_type != "DATE_TIME"), text)
    ends = [span.end for span in firm]
    for guess in (outside_escapes(with_whole_words(each, text), text) for each in guesses):
        if is_false_guess(guess, parsed):
            continue
        overlapping = []
        index = bisect_right(ends, guess.start)
        while index < len(firm) and firm[index].start < guess.end:
            overlapping.append(firm[index])
            index += 1
        yield from _remainders(guess, overlapping, text) if overlapping else [guess]


def _remainders(guess: Span, firm: list[Span], text: str) -> Iterator[Span]:
    """The parts of `guess` before, between and after the rules' findings that it overlaps."""
    for before, after in zip([None, *firm], [*firm, None], strict=True):
        start, end = before.end if before else guess.start, after.start if after else guess.end
        rest = trimmed(guess._replace(start=start, end=end), text)
        joins_value = before is not None and rest.start == before.end
        if rest.start >= rest.end or (joins_value and is_particle(text[rest.start : rest.end])):
            continue
        # More of the same address or name makes one finding with it.
        if before and before.entity_type == guess.entity_type:
            rest = _with_brackets_closed(before._replace(end=rest.end), guess.end, text)
        if after and after.entity_type == guess.entity_type:
            rest = after._replace(start=rest.start)
        yield rest


def _with_brackets_closed(span: Span, limit: int, text: str) -> Span:
    is_open = text.count("(", span.start, span.end) > text.count(")", span.start, span.end)
    return span._replace(end=span.end + (is_open and text.startswith(")", span.end, limit)))
