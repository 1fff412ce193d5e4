"""Join the text between inline tags into blocks, as a person reads them."""

import re
from collections.abc import Iterator

from presidio_ko.errors import InputError
from presidio_ko.formats.columns import AUTHOR, CODE, Column
from presidio_ko.formats.markup.attributes import attribute_readings, field_name, unnamed_entry
from presidio_ko.formats.markup.grids import Grid
from presidio_ko.formats.markup.scripts import script_readings, style_reading
from presidio_ko.formats.markup.source import (
    FLOWING,
    IN_RESOURCE_URL,
    NO_REFERENCES,
    VERBATIM,
    Source,
)
from presidio_ko.formats.markup.tags import Attribute, Token, tokens
from presidio_ko.formats.program_values import value_column
from presidio_ko.formats.readings import Escape, Reading

# In XML only these are known to style text: <code> or <time> is as likely to be a field.
_STYLES = frozenset(("b", "i", "u", "em", "strong", "span", "font", "sub", "sup", "tspan"))
_INLINE = _STYLES.union(
    """a abbr bdi bdo big br cite code data del dfn img ins kbd mark nobr q s samp small strike time
    tt var wbr""".split()  # noqa: SIM905
)
# With the names that Excel's XML Spreadsheet and HWPML use.
_TABLES, _ROWS, _CELLS = ("table", "dl"), ("tr", "row"), ("td", "th", "cell", "dd")
# The properties that Office writes into the pages and XML files that it saves.
_AUTHORS = ("author", "lastauthor", "creator")
_HOLDS_TAGS = re.compile(r"</[A-Za-z]|<br", re.IGNORECASE)
_NOT_A_SPACE = re.compile(r"\S")
_FIGURE = re.compile(r"[A-Za-z0-9]")
_BOTH_TAGS = {"open", "close"}
_DEEPEST = 256


class Flow:
    """Reads a stretch of a `Source` as HTML or as XML."""

    def __init__(self, source: Source, *, is_html: bool, is_nested: bool = False) -> None:
        """A flow that `is_nested` reads the markup in a comment or a CDATA section."""
        self._source, self._is_html, self._is_nested = source, is_html, is_nested
        self._block: Reading | None = None
        self._done: list[Reading] = []
        self._grids: list[Grid] = []
        #: The open elements that may name their text's field, each with that name.
        self._fields: list[tuple[str, str]] = []
        self._keeps_spaces = not is_html
        #: The kinds of the tags since the last text.
        self._passed: set[str] = set()
        #: For each open XML element: whether it is inline, and whether it has text of its own.
        self._open: list[tuple[bool, bool]] = []

    def readings(self, start: int, end: int) -> Iterator[Reading]:
        """Each block, attribute and comment between `start` and `end`, once it is complete."""
        raw = self._source.raw
        mixed = set() if self._is_html else _with_own_text(raw, start, end)
        for token in tokens(raw, start, end, is_html=self._is_html):
            if self._is_html and (entry := unnamed_entry(self._source, token)):
                self._text_box(token, entry)
            elif token.kind in ("open", "close"):
                self._done += attribute_readings(self._source, token, is_html=self._is_html)
                self._tag(token, token.start in mixed)
            else:
                self._content(token)
            yield from self._done
            self._done.clear()
        self._end_block()
        while self._grids:
            self._end_grid()
        yield from self._done

    def _content(self, token: Token) -> None:
        source, start, end = self._source, token.start, token.end
        if token.kind == "text":
            self._text(token, VERBATIM if self._keeps_spaces else FLOWING, source.as_text)
        elif token.name == "script":
            self._done += script_readings(source, start, end)
        elif token.name == "style":
            self._done.append(style_reading(source, start, end))
        elif token.kind == "declaration" and source.raw[start : start + 7].upper() == "DOCTYPE":
            pass  # it names a standard
        elif token.kind == "declaration" or self._is_nested:
            reading = source.reading(start, CODE if source.raw[start:end].isascii() else None)
            source.add(reading, start, end, IN_RESOURCE_URL, source.as_text)
            self._done.append(reading)
        elif token.kind == "cdata" and not _HOLDS_TAGS.search(source.raw, start, end):
            self._text(token, NO_REFERENCES, source.as_text if self._is_html else source.as_cdata)
        else:
            # Comments hold markup as often as prose: old rows, and Office's document properties.
            self._done += Flow(source, is_html=True, is_nested=True).readings(start, end)

    def _text_box(self, tag: Token, entry: Attribute) -> None:
        """Read what was typed into a box as a word of its block, beside its label."""
        others = tag._replace(attributes=tuple(each for each in tag.attributes if each != entry))
        self._done += attribute_readings(self._source, others, is_html=True)
        self._passed |= _BOTH_TAGS
        self._text(entry, VERBATIM, self._source.as_text)
        self._passed |= _BOTH_TAGS

    def _text(self, token: Token | Attribute, special: re.Pattern[str], escape: Escape) -> None:
        start = token.start
        if self._block is None:
            first = _NOT_A_SPACE.search(self._source.raw, start, token.end)
            if first is None:
                return
            start = first.start()
            self._block = self._source.reading(start)
        block = self._block
        around = block.last_character, self._source.raw[start : start + 1]
        # A tag may style a part of one value, or set two values apart.
        in_number = self._passed and all(map(_FIGURE.match, around))
        if in_number or (self._passed == _BOTH_TAGS and all(map(str.isalnum, around))):
            block.doubts.append((block.length, block.length, " "))
        self._passed.clear()
        self._source.add(block, start, token.end, special, escape)

    def _tag(self, token: Token, has_own_text: bool) -> None:
        local_name = token.name.rpartition(":")[2]
        name = local_name.lower()
        self._passed.add(token.kind)
        if self._is_inline(token, name, has_own_text):
            if name == "br" and self._block:
                self._block.add_fixed("\n")
            return
        self._end_block()
        if self._is_html and name in ("pre", "textarea"):
            self._keeps_spaces = token.kind == "open"
        if token.kind == "open":
            self._lay_out(token, name)
            if self._is_html:
                # End tags are optional, so a name holds only up to the next block's tag.
                names_field = ":" in token.name or name == "textarea"
                self._fields = [self._field(token, local_name)] * names_field
            else:
                self._fields.append(self._field(token, local_name))
        if token.kind == "close" or token.is_empty:
            del self._fields[-1:]
            if name in _TABLES and self._grids:
                self._end_grid()

    def _is_inline(self, token: Token, name: str, has_own_text: bool) -> bool:
        if self._is_html:
            return name in _INLINE
        if token.kind == "close":
            return self._open.pop()[0]
        in_text = bool(self._open) and any(self._open[-1])
        # Among other text an element is a word of it, unless it is a field such as <phone>.
        is_inline = (name in _STYLES and len(self._open) > 1) or (
            in_text and not self._source.columns.names_a_field(name)
        )
        if not token.is_empty:
            self._open.append((is_inline, has_own_text))
        return is_inline

    def _field(self, token: Token, name: str) -> tuple[str, str]:
        return name, field_name(self._source, token) or name

    def _lay_out(self, token: Token, name: str) -> None:
        if name in _TABLES:
            if len(self._grids) == _DEEPEST:
                self._end_grid()  # they were never closed
            self._grids.append(Grid())
        elif self._grids and name in (*_ROWS, "dt"):
            self._grids[-1].begin_row()
        if self._grids and name in (*_CELLS, "dt"):
            numbers = {
                each.name.rpartition(":")[2].lower(): int(value)
                for each in token.attributes
                if (value := self._source.raw[each.start : each.end]).isdecimal() and len(value) < 7
            }
            self._grids[-1].begin_cell(
                max(numbers.get("colspan", numbers.get("mergeacross", 0) + 1), 1),
                numbers.get("rowspan", numbers.get("mergedown", 0) + 1),
                numbers["index"] - 1 if "index" in numbers else None,
            )

    def _end_block(self) -> None:
        block, self._block = self._block, None
        if block is not None:
            block.column = self._column(block.text.strip())
            (self._grids[-1].add if self._grids else self._done.append)(block)

    def _column(self, text: str) -> Column | None:
        if not self._fields:
            return None
        if self._fields[-1][0].lower() in _AUTHORS:
            return AUTHOR
        path = [field for _, field in self._fields[-2:]]
        return value_column(text, path[-1], self._source.columns.of(*path))

    def _end_grid(self) -> None:
        self._done += self._grids.pop().readings(self._source.columns)


def _with_own_text(raw: str, start: int, end: int) -> set[int]:
    """The offsets of the XML elements that hold both text and other elements."""
    found: set[int] = set()
    # For each open element: its offset, and the kinds of content seen in it.
    stack: list[tuple[int, set[str]]] = []
    for token in tokens(raw, start, end, is_html=False):
        if stack and token.kind == "close":
            offset, kinds = stack.pop()
            if len(kinds) == 2:
                found.add(offset)
        elif stack and token.kind == "text" and _NOT_A_SPACE.search(raw, token.start, token.end):
            stack[-1][1].add("text")
        elif token.kind == "open":
            if stack:
                stack[-1][1].add("element")
            if not token.is_empty:
                stack.append((token.start, set()))
            if len(stack) > _DEEPEST:
                raise InputError(f"Its elements are nested past the limit of {_DEEPEST} levels.")
    return found
