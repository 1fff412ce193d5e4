"""The content of `<script>`: its strings and comments are text, and the rest is code."""

import json
import re
from collections.abc import Iterator
from functools import partial

from presidio_ko.formats.columns import CODE, Column
from presidio_ko.formats.markup.source import IN_STYLE, NO_REFERENCES, Source
from presidio_ko.formats.program_values import value_column
from presidio_ko.formats.readings import Escape, Reading

# Each closing mark is optional, so that no match fails after it has begun.
_LITERAL = re.compile(
    r"""  "(?P<double>(?:[^"\\\n]|\\.)*+)"? | '(?P<single>(?:[^'\\\n]|\\.)*+)'?
    | `(?P<template>(?:[^`\\]|\\.)*+)`?
    | (?<![\\:])//(?P<line>[^\n]*+) | /\*(?P<block>(?:[^*]|\*(?!/))*+)
    | (?<![\w.])(?P<number>\d{6,}+)(?![\w.])
    | (?P<bare>[가-힣]++(?:[ ][가-힣]++)*+)  # the text of a template, or of JSX""",
    re.VERBOSE | re.DOTALL,
)
_KEY_BEFORE = re.compile(r"""([\w-]+)["']?\s*[:=]\s*\Z""")
_LONGEST_KEY = 80
_IS_KEY = re.compile(r"\s*:")
_STRING_ESCAPE = re.compile(r"""\\(?:u[0-9a-fA-F]{4}|["'\\/nrt])""")
# What could end a string, a comment or the element, or begin a substitution in a template.
_UNSAFE = re.compile(r"['`$*]|<(?=[/!]|\Z)")


def script_readings(source: Source, start: int, end: int) -> Iterator[Reading]:
    """Readings of the JavaScript or JSON between `start` and `end` of `source`."""
    in_string = partial(_in_string, ascii_only=source.is_ascii)

    def as_string(text: str) -> str:
        return f'"{in_string(text)}"'

    code = source.reading(start, CODE)
    for match in _LITERAL.finditer(source.raw, start, end):
        kind = match.lastgroup or ""
        source.add(code, start, match.start(kind), NO_REFERENCES, as_string)
        code.add_fixed(" ")
        reading = source.reading(match.start())
        _add_string(
            source, reading, *match.span(kind), as_string if kind == "number" else in_string
        )
        reading.column = _column(source, match, reading.text)
        yield reading
        start = match.end(kind)
    source.add(code, start, end, NO_REFERENCES, as_string)
    yield code


def style_reading(source: Source, start: int, end: int) -> Reading:
    """A reading of the CSS between `start` and `end` of `source`."""
    reading = source.reading(start, CODE)
    source.add(reading, start, end, IN_STYLE, partial(_in_string, ascii_only=source.is_ascii))
    return reading


def _column(source: Source, literal: re.Match[str], text: str) -> Column | None:
    key = _KEY_BEFORE.search(source.raw, max(literal.start() - _LONGEST_KEY, 0), literal.start())
    column = source.columns.of(key[1]) if key else None
    if key and column and (column.entity or column.keep):
        return value_column(text, key[1], column)
    is_key = key is None and _IS_KEY.match(source.raw, literal.end())
    return CODE if text.isascii() or is_key else column


def _add_string(source: Source, reading: Reading, start: int, end: int, escape: Escape) -> None:
    for match in _STRING_ESCAPE.finditer(source.raw, start, end):
        source.add(reading, start, match.start(), NO_REFERENCES, escape)
        character = "'" if match[0] == "\\'" else json.loads(f'"{match[0]}"')
        # Half of an emoji is no character.
        reading.add(character.encode(errors="replace").decode(), *match.span(), escape)
        start = match.end()
    source.add(reading, start, end, NO_REFERENCES, escape)


def _in_string(text: str, ascii_only: bool) -> str:
    escaped = json.dumps(text, ensure_ascii=ascii_only)[1:-1]
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped)
