"""The keys and values of JSON text, each with its field, and how they are written back."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import tee
from typing import Any, NamedTuple

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX, Columns
from presidio_ko.formats.editing import Edit, Numbering, Piece, edited, search_tokens
from presidio_ko.formats.tree_shapes import Entries
from presidio_ko.formats.trees import Leaf, TreeReader

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[-\w][\w.+-]*+|[{}\[\],]')
_SPACE = re.compile(r"[ \t\r\n]*")
_BETWEEN_ITEMS = re.compile(r"[ \t\r\n,]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Only the syntax is checked, so nothing is built and no number is too long.
_CHECKER = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len, strict=False)
# Numbers stay as they were written.
_DECODER = json.JSONDecoder(object_pairs_hook=Entries, parse_int=str, parse_float=str, strict=False)


@dataclass
class _Container:
    is_object: bool
    awaits_key: bool
    keys: set[str] = field(default_factory=set)
    renamed: Numbering | None = None
    written_key: str = ""


class Token(NamedTuple):
    """A key or a value with the punctuation before it, or the punctuation that ends a text."""

    before: str
    raw: str = ""
    piece: Piece | None = None
    #: The object that it is a key or a direct value of.
    parent: _Container | None = None
    is_key: bool = False


def is_json(text: str) -> bool:
    """Whether `text` is one JSON object or array."""
    if text.lstrip()[:1] not in ("{", "["):
        return False
    try:
        _CHECKER.decode(text)
    except json.JSONDecodeError:
        return False
    except RecursionError:
        raise limits.too_deep() from None
    return True


def read_tokens(texts: Iterable[str], columns: Columns) -> Iterator[Token]:
    """The tokens of `texts`, each of which is a series of JSON values and begins a new line."""
    for_tokens, for_values = tee(_checked(text, line) for line, text in enumerate(texts, 1))
    values = (value for text in for_values for value in _values(text))
    leaves = TreeReader(columns, _text_of).leaves(values)
    for line, text in enumerate(for_tokens, 1):
        yield from _tokens(text, line, leaves)


def json_values(texts: Iterable[str], decoder: json.JSONDecoder) -> Iterator[Any]:
    """The values in `texts`, built by `decoder`. An array of records or rows gives its items."""
    for line, text in enumerate(texts, 1):
        yield from _values(_checked(text, line), decoder)


def _text_of(value: object) -> str:
    return value if isinstance(value, str) else ""


def _checked(text: str, line: int) -> str:
    """`text`, if it is a series of JSON values."""
    position = 0
    try:
        while (position := _skip(_SPACE, text, position)) < len(text):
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


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _values(text: str, decoder: json.JSONDecoder = _DECODER) -> Iterator[Any]:
    """The values of `text`. An array of records or rows is built one item at a time."""
    position = 0
    while (position := _skip(_SPACE, text, position)) < len(text):
        first_item = _skip(_SPACE, text, position + 1)
        if text[position] == "[" and text[first_item] in "{[":
            position = first_item
            while text[position := _skip(_BETWEEN_ITEMS, text, position)] != "]":
                item, position = decoder.raw_decode(text, position)
                yield item
            position += 1
        else:
            value, position = decoder.raw_decode(text, position)
            yield value


def _tokens(text: str, line: int, leaves: Iterator[Leaf]) -> Iterator[Token]:
    stack = [_Container(False, False)]
    position = 0
    for match in _TOKEN.finditer(text):
        raw, top = match[0], stack[-1]
        if raw in "{[":
            stack.append(_Container(raw == "{", raw == "{"))
            limits.check_nesting(len(stack) - 1)
        elif raw in "}]":
            stack.pop()
        elif raw == ",":
            top.awaits_key = top.is_object
        else:
            leaf, is_key, top.awaits_key = next(leaves), top.awaits_key, False
            if is_key:
                top.keys.add(leaf.text)
            before = text[position : match.start()]
            line += before.count("\n")
            position = match.end()
            piece = Piece(leaf.text, ("line", line), leaf.column, neighbours=leaf.neighbours)
            yield Token(before, raw, piece, top if top.is_object else None, is_key)
    yield Token(text[position:])


def written(token: Token, edits: list[Edit]) -> str:
    """The JSON for `token` with its `edits`. Keys that they make equal are numbered."""
    assert token.piece
    value, parent = token.piece.text, token.parent
    new = edited(value, edits) if edits else value
    if parent and token.is_key:
        if new != value:
            parent.renamed = parent.renamed or Numbering(parent.keys)
        if parent.renamed and (new != value or parent.renamed.gave(new)):
            new = parent.renamed.unique(new)
        parent.written_key = new
    return token.raw if new == value else _string(new, token)


def search_token_entry(token: Token, edits: list[Edit]) -> str:
    """The entry with the search tokens of `edits` that follows `token`, or an empty string."""
    column = token.piece and token.piece.column
    if not (token.parent and column and column.search_token and (tokens := search_tokens(edits))):
        return ""
    key = token.parent.written_key + SEARCH_TOKEN_SUFFIX
    return "" if key in token.parent.keys else f", {_string(key, token)}: {_string(tokens, token)}"


def _string(text: str, like: Token) -> str:
    string = json.dumps(text, ensure_ascii=like.raw.isascii() and "\\u" in like.raw)
    return _SURROGATE.sub(lambda half: f"\\u{ord(half[0]):04x}", string)
