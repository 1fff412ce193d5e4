"""Cells and values that hold a language of their own: JSON, a formula, a query or a field code.

Such a text is cut into its parts, so that only what a person typed goes to the model, and each
replacement is escaped so that the result still parses.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from presidio_ko.formats.columns import CODE, ENTERED, Column, Columns, Scan, read_by
from presidio_ko.formats.editing import Edit, Editor, Piece
from presidio_ko.formats.json_tokens import Token, is_json, read_tokens, written
from presidio_ko.formats.program_values import is_token

#: The column of a text that is known to be a query, a field code or another script.
SCRIPT = Column(scan=Scan.FIRM)

# As in =SUM(, ="0101", =A1&B1 or =Sheet1!A1. A heading such as "== 제목 ==" is no formula.
_FORMULA = re.compile(
    r"""=\(*(?:[A-Za-z_][\w.]*\( | " | \$?[A-Za-z]{1,3}\$?\d+(?!\w) | (?:'[^']+'|\w+)!)""",
    re.VERBOSE,
)
_LITERAL = re.compile(
    r"""  (?:(?<!\w)(?P<field>\w{1,64}+)[`\]]?[ ]*+(?:=|(?i:like))[ ]*+(?='))?
        (?:"(?P<double>(?:[^"]|"")*+)" | '(?P<single>(?:[^']|'')*+)')
    | (?P<bare>[^\0-\x7f]++(?:[ ][^\0-\x7f]++)*+)""",
    re.VERBOSE,
)
_QUOTES = {"double": '"', "single": "'"}
_DEEPEST = 8


class _Part(NamedTuple):
    piece: Piece
    #: Turns the part's edits into edits of the text that it was cut from.
    outer_edits: Callable[[list[Edit]], list[Edit]]


def edit_pieces(editor: Editor, pieces: Sequence[Piece], depth: int = 0) -> Iterator[list[Edit]]:
    """As `editor.edit(pieces)`, but a piece that holds JSON or a script is edited part by part."""
    cut = [_parts(piece, editor.columns) if depth < _DEEPEST else None for piece in pieces]
    if not any(cut):
        yield from editor.edit(pieces)
        return
    inner = [
        each
        for piece, parts in zip(pieces, cut, strict=True)
        for each in ([part.piece for part in parts] if parts else [piece])
    ]
    edits = edit_pieces(editor, inner, depth + 1)
    for parts in cut:
        if parts:
            yield [edit for part in parts for edit in part.outer_edits(next(edits))]
        else:
            yield next(edits)


def _parts(piece: Piece, columns: Columns) -> list[_Part] | None:
    text, column = piece.text, piece.column
    if column is SCRIPT:
        return list(_script_parts(piece, None, columns))
    if not text.lstrip().startswith(("{", "[", "=")) or piece.offset is not None:
        return None
    # Such a field is kept or hidden whole, whatever it holds.
    if column and (column.keep or column.bound or column.entity == "SECRET"):
        return None
    if column and column.scan is Scan.NONE:
        return None
    if _FORMULA.match(text) and column is not CODE:
        return list(_script_parts(piece, column, columns))
    return list(_json_parts(piece, columns)) if is_json(text) else None


def _json_parts(piece: Piece, columns: Columns) -> Iterator[_Part]:
    position = 0
    for token in read_tokens([piece.text], columns):
        position += len(token.before)
        if token.piece:
            column = token.piece.column
            # The items of ["010-...", "010-..."] are values of the field that holds the list.
            if token.parent is None and piece.column and piece.column.entity:
                column = piece.column
            inset = piece.inset + position + token.raw.startswith('"')
            part = token.piece._replace(place=piece.place, column=column, inset=inset)
            yield _Part(part, partial(_token_edits, token, position))
        position += len(token.raw)


def _token_edits(token: Token, start: int, edits: list[Edit]) -> list[Edit]:
    new = written(token, edits)
    tokens = " ".join(edit.search_token for edit in edits if edit.search_token) or None
    return [Edit(start, start + len(token.raw), new, tokens)] if edits or new != token.raw else []


def _script_parts(piece: Piece, column: Column | None, columns: Columns) -> Iterator[_Part]:
    def part(start: int, end: int, own: Column | None, quote: str = "") -> _Part:
        inner = Piece(piece.text[start:end], piece.place, own, inset=piece.inset + start)
        return _Part(inner, partial(_quoted_edits, start, quote))

    position = 0
    for match in _LITERAL.finditer(piece.text):
        kind = match.lastgroup or "bare"
        start, end = match.span(kind)
        own = columns.of(match["field"]) if match["field"] else column
        if is_token(match[kind]) and not (own and own.entity):
            own = read_by(Scan.RULES, own) if own else ENTERED
        yield part(position, start, CODE)
        yield part(start, end, own, _QUOTES.get(kind, ""))
        position = end
    yield part(position, len(piece.text), CODE)


def _quoted_edits(start: int, quote: str, edits: list[Edit]) -> list[Edit]:
    """A replacement inside a string has its quotes doubled. One outside is made a string."""
    return [
        Edit(start + edit.start, start + edit.end, _quoted(edit.text, quote), edit.search_token)
        for edit in edits
    ]


def _quoted(text: str, quote: str) -> str:
    return text.replace(quote, quote * 2) if quote else '"' + text.replace('"', '""') + '"'
