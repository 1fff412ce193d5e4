"""JSON and JSON Lines, edited token by token so that layout, order and numbers stay as written."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from presidio_ko._support import limits
from presidio_ko._support.batching import batches
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX, Columns
from presidio_ko.formats.editing import (
    Edit,
    Editor,
    Job,
    Numbering,
    Piece,
    edited,
    search_tokens,
)
from presidio_ko.formats.tables import key_column
from presidio_ko.formats.text_streams import lines, text_streams

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*+|[{}\[\],:]')
_BATCH_TOKENS = 5_000
_SPACE = re.compile(r"[ \t\r\n]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Only the syntax is checked, so nothing is built and no number is too long.
_CHECKER = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len, strict=False)


@dataclass
class _Container:
    is_object: bool
    path: tuple[str, ...]
    key: str | None = None
    label: str | None = None
    keys: set[str] = field(default_factory=set)
    renamed: Numbering | None = None
    written_key: str = ""


class _Token(NamedTuple):
    """A string or number with the punctuation before it, or punctuation alone."""

    before: str
    raw: str = ""
    piece: Piece | None = None
    #: The object that it is a key or a direct value of.
    parent: _Container | None = None
    is_key: bool = False


def rewrite_json(job: Job) -> None:
    limits.check_size(job.source.seek(0, io.SEEK_END), "Save it as JSON Lines, which is streamed.")
    with text_streams(job) as (reader, write):
        _rewrite([reader.read()], write, job.editor)


def rewrite_json_lines(job: Job) -> None:
    with text_streams(job) as (reader, write):
        _rewrite(lines(reader), write, job.editor)


def _rewrite(texts: Iterable[str], write: Callable[[str], object], editor: Editor) -> None:
    tokens = (
        token
        for line, text in enumerate(texts, 1)
        for token in _tokens(_checked(text, line), line, editor.columns)
    )
    for batch in batches(tokens, lambda token: len(token.before) + len(token.raw), _BATCH_TOKENS):
        edits = editor.edit([token.piece for token in batch if token.piece])
        write("".join(t.before + (_written(t, next(edits)) if t.piece else "") for t in batch))


def _checked(text: str, line: int) -> str:
    """`text`, if it is a series of JSON values."""
    position = 0
    try:
        while (position := _skip_space(text, position)) < len(text):
            position = _CHECKER.raw_decode(text, position)[1]
    except json.JSONDecodeError as error:
        line += text.rstrip().count("\n", 0, error.pos)
        raise InputError(
            f"Line {line} is not valid JSON. Correct it; or give --format json if values span "
            "lines, or --format text."
        ) from None
    except RecursionError:
        raise limits.too_deep() from None
    return text


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _tokens(text: str, line: int, columns: Columns) -> Iterator[_Token]:
    stack = [_Container(False, ())]
    position = 0
    for match in _TOKEN.finditer(text):
        raw, top = match[0], stack[-1]
        path = top.path if top.key is None else (*top.path, top.key)
        if raw in "{[":
            stack.append(_Container(raw == "{", path))
            limits.check_nesting(len(stack) - 1)
        elif raw in "}]":
            stack.pop()
        elif raw == ",":
            top.key = None
        elif raw != ":":
            value = json.loads(raw, strict=False) if "\\" in raw else raw.strip('"')
            is_key = top.is_object and top.key is None
            if is_key:
                top.key = value
                top.keys.add(value)
                column = key_column(value, path, columns)
            else:
                column = columns.of_entry(path, top.label) if path else None
                top.label = top.label or columns.label_in(top.key or "", value)
            before = text[position : match.start()]
            line += before.count("\n")
            position = match.end()
            piece = Piece(value, ("line", line), column)
            yield _Token(before, raw, piece, top if top.is_object else None, is_key)
    yield _Token(text[position:])


def _written(token: _Token, edits: list[Edit]) -> str:
    assert token.piece
    value, parent = token.piece.text, token.parent
    new = edited(value, edits) if edits else value
    if parent and token.is_key:
        if new != value:
            parent.renamed = parent.renamed or Numbering(parent.keys)
        if parent.renamed and (new != value or parent.renamed.gave(new)):
            new = parent.renamed.unique(new)
        parent.written_key = new
    escaped = token.raw.isascii() and "\\u" in token.raw
    written = token.raw if new == value else _string(new, escaped)
    column = token.piece.column
    if parent and column and column.search_token and (tokens := search_tokens(edits)):
        key = parent.written_key + SEARCH_TOKEN_SUFFIX
        if key not in parent.keys:
            written += f", {_string(key, escaped)}: {_string(tokens, escaped)}"
    return written


def _string(text: str, escaped: bool) -> str:
    written = json.dumps(text, ensure_ascii=escaped)
    return _SURROGATE.sub(lambda half: f"\\u{ord(half[0]):04x}", written)
