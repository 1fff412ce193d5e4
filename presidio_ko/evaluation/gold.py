"""Read labelled text: JSON Lines of `text`, and optional `id`, `document_type` and `spans`."""

import json
from dataclasses import dataclass, field, replace
from io import StringIO
from pathlib import Path
from unicodedata import normalize

from presidio_ko._support.text_files import read_text
from presidio_ko.errors import InputError
from presidio_ko.ner.label_names import entity_of_label
from presidio_ko.spans import Span


@dataclass(frozen=True)
class LabelledText:
    id: str
    text: str = field(repr=False)
    # None if the line has no `spans`, which is not the same as having none.
    spans: list[Span] | None
    document_type: str | None = None


class _WrongLineError(Exception):
    """Its message says what is wrong with a line, and quotes nothing of it."""


def read_gold(path: Path, *, needs_spans: bool = False) -> list[LabelledText]:
    """The lines of a file. A wrong one raises `InputError` with its number and its fault.

    Args:
        path: The JSON Lines file.
        needs_spans: Whether a line without `spans` is a wrong one.
    """
    by_line = {}
    for number, line in enumerate(StringIO(read_text(path, "labelled text"), newline=None), 1):
        if line.strip():
            try:
                by_line[number] = _document(_parsed(line), number)
                if needs_spans and by_line[number].spans is None:
                    raise _WrongLineError("needs 'spans'; give [] for a text without any")
            except _WrongLineError as error:
                raise InputError(f"Line {number} of {path} {error}.") from None
    if not by_line:
        raise InputError(f"{path} holds no text.")
    return list((by_line | _as_labelled(by_line, path)).values())


def read_labelled(path: Path) -> list[LabelledText]:
    """As `read_gold`, for a command that needs every line's spans."""
    return read_gold(path, needs_spans=True)


def _parsed(line: str) -> object:
    try:
        return json.loads(line.rstrip("\n"))
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
    except (ValueError, RecursionError):
        fault = "a number is too long, or the nesting too deep"
    raise _WrongLineError(f"is not valid JSON: {fault}. Give one whole object on each line")


def _document(row: object, number: int) -> LabelledText:
    if not isinstance(row, dict):
        raise _WrongLineError("is not a JSON object. Give one object on each line")
    text, spans, kind = row.get("text"), row.get("spans"), row.get("document_type")
    if not isinstance(text, str):
        raise _WrongLineError("has no 'text' string")
    if not isinstance(spans, list | None):
        raise _WrongLineError("has a 'spans' that is not a list")
    return LabelledText(
        str(row.get("id", number)),
        text,
        None if spans is None else [_span(span, at, text) for at, span in enumerate(spans, 1)],
        None if kind is None else str(kind),
    )


def _span(span: object, number: int, text: str) -> Span:
    def wrong(fault: str) -> _WrongLineError:
        return _WrongLineError(f"has a wrong span (number {number}): {fault}")

    if not isinstance(span, dict):
        raise wrong("it is not an object of 'start', 'end' and 'label'")
    offsets = []
    for name in ("start", "end"):
        try:
            offsets.append(int(span[name]))
        except (LookupError, TypeError, ValueError, OverflowError):
            raise wrong(f"its '{name}' is missing or not a number") from None
    start, end = offsets
    if not isinstance(label := span.get("label"), str):
        raise wrong("its 'label' is missing or not a string")
    if not 0 <= start < end:
        raise wrong(f"its 'start' ({start}) is negative or not before its 'end' ({end})")
    if end > len(text):
        raise wrong(f"its 'end' ({end}) is past the text's {len(text)} characters")
    label = normalize("NFC", label).strip()
    return Span(start, end, entity_of_label(label) or label, 1.0)


def _as_labelled(by_line: dict[int, LabelledText], path: Path) -> dict[int, LabelledText]:
    """The lines with decomposed Hangul (NFD), each with the text that its offsets count in.

    A file may have been labelled like that, or decomposed afterwards by saving it. One reading
    has to fit all of its lines, and the other must not.
    """
    written, composed = {}, {}
    for number, document in by_line.items():
        other = replace(document, text=normalize("NFC", document.text))
        if _values(other) != _values(document):
            written[number], composed[number] = document, other
    if not written:
        return {}
    fitting = [written, composed]
    for fits in (_is_whole, _is_like_a_value):
        fitting = [
            reading
            for reading in fitting
            if all(fits(each.text, span) for each in reading.values() for span in each.spans or ())
        ]
        if len(fitting) == 1:
            return fitting[0]
    raise InputError(
        f"Line {min(written)} of {path} has decomposed Hangul (NFD), and it is unclear whether "
        "the offsets count syllables or their letters. Save the file as NFC, with offsets to match."
    )


def _values(document: LabelledText) -> list[str]:
    return [normalize("NFC", document.text[span.start : span.end]) for span in document.spans or ()]


def _is_whole(text: str, span: Span) -> bool:
    """Whether the span lies in the text and splits no syllable."""
    return span.end <= len(text) and not (_splits(text, span.start) or _splits(text, span.end))


def _splits(text: str, offset: int) -> bool:
    """Whether the character at `offset` composes with those before it. A stray letter does not."""
    before, after = text[max(offset - 2, 0) : offset], text[offset : offset + 1]
    return len(normalize("NFC", before + after)) < len(normalize("NFC", before)) + len(after)


def _is_like_a_value(text: str, span: Span) -> bool:
    """Whether the span is over one syllable long, begins a word, and splits no number."""
    value, before = text[span.start : span.end], text[max(span.start - 1, 0) : span.start]
    begins_a_word = not (before + value[0]).isalpha() and not (before + value[0]).isdigit()
    splits_a_number = span.end < len(text) and text[span.end - 1 : span.end + 1].isdigit()
    is_trimmed = value == value.strip() and len(normalize("NFC", value)) > 1
    return is_trimmed and (begins_a_word or not before) and not splits_a_number
