"""Fit the model's guesses around what the rules know."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.words import is_particle
from presidio_ko.spans import Span, settle, trimmed


def reconciled(
    guesses: Iterable[Span], ruled: Iterable[Span], parsed: ParsedText
) -> Iterator[Span]:
    """A rule knows a value's shape or field, so its bounds and type stand.

    A guess keeps only what lies outside the rules' findings. A plain date is no such finding:
    whether it is a birthday is for context, and so the model, to say.
    """
    text = parsed.text
    firm = settle((span for span in ruled if span.entity_type != "DATE_TIME"), text)
    ends = [span.end for span in firm]
    for guess in guesses:
        if _is_no_personal_data(guess, parsed):
            continue
        overlapping = []
        index = bisect_right(ends, guess.start)
        while index < len(firm) and firm[index].start < guess.end:
            overlapping.append(firm[index])
            index += 1
        yield from _remainders(guess, overlapping, text) if overlapping else [guess]


def _is_no_personal_data(guess: Span, parsed: ParsedText) -> bool:
    """An order number by its label, or a word of a log such as os=android taken for a login."""
    start, value = guess.start, parsed.text[guess.start : guess.end]
    if value[0].isascii() and parsed.is_ruled_out(start):
        return True
    return (
        guess.entity_type == "USER_ID"
        and parsed.text.endswith(("=", '"'), 0, start)
        and not any(map(str.isdigit, value))
        and "USER_ID" not in parsed.hints(start, guess.end)
    )


def _remainders(guess: Span, firm: list[Span], text: str) -> Iterator[Span]:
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
