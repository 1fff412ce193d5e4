"""Text outside the paragraphs: links, field guides, descriptions, ruby text, bookmarks and paths.

Where the specification says that people's text stands, it is scanned. The rest of a record is
searched for values that were found elsewhere, so that no number in it is taken for a word.
"""

import re
from collections.abc import Iterator

from presidio_ko.formats.columns import AUTHOR, MARKUP, Column
from presidio_ko.formats.editing import Place
from presidio_ko.formats.hwp.body import HwpText
from presidio_ko.formats.hwp.record_tree import Record, Tag, every
from presidio_ko.formats.hwp.stored_text import StoredText, Stretch

# Where strings that start with their length follow one another: the first byte, and how many.
_STRINGS_OF_CONTROL = {
    b"tdut": (4, 2),  # ruby text (덧말)
    b"idxm": (4, 2),  # an index entry
    b"tcps": (4, 1),  # overlaid letters
    **dict.fromkeys((b"tbl ", b"gso ", b"eqed", b"form"), (44, 1)),  # an object's description
}
_FIELD_COMMAND_AT, _TEXTART_AT, _PATHS_AT = 9, 32, 2
_LINKED_FILE = 0
# The type of a string in a parameter set, after the high byte of the item's id.
_STRING_PARAMETER = re.compile(rb"\x40\x01\x00")
_HAS_PARAMETERS = (Tag.CTRL_DATA, Tag.DOC_DATA, Tag.LIST_HEADER)
# Borders, character and paragraph shapes, tabs, and the layout of paragraphs and pages.
_ONLY_NUMBERS = {20, 21, 22, 25, 66, 68, 69, 70, 73, 74, 75, Tag.TABLE}
_READ_WITH_THE_BODY = {Tag.PARA_TEXT, Tag.EQEDIT}
_LOOKS_LIKE_TEXT = re.compile("[ -~가-힣]{3,}")
# Fields and form objects keep their settings as in `Direction:wstring:2:이름`.
_SETTING = re.compile(r"(\w{1,30}):wstring:(\d{1,5}):")
_SETTINGS_OF_PEOPLE = ("Direction", "HelpState", "Text", "Caption", "Value")
_MEMO_AUTHOR = re.compile(r"MEMO/(?:\d+/){4}([^/]+)")
_BETWEEN_ESCAPES = re.compile(r"[^\\]+")
_MAY_HOLD_A_VALUE = re.compile(r"[^\0-\x7f]|[@/]|\d{7}|\d-\d")

_Found = tuple[list[Stretch], Column | None]


def strings(records: list[Record], place: Place) -> Iterator[HwpText]:
    """The strings of `records` and of all below them, each at `place`."""
    for record in every(records):
        if record.tag in _ONLY_NUMBERS or record.tag in _READ_WITH_THE_BODY:
            continue
        rest = bytearray(record.payload)
        for start, end in _known_strings(record):
            rest[start:end] = bytes(end - start)
            is_command = record.control.startswith(b"%") or record.tag == Tag.FORM_OBJECT
            stored = record.payload[start:end]
            for stretches, column in _command(stored) if is_command else _whole(stored):
                yield HwpText(StoredText(stretches), place, column)
        for start, end in _texts_in(rest):
            yield HwpText(StoredText([Stretch.of(record.payload[start:end])]), place, MARKUP)


def _known_strings(record: Record) -> Iterator[tuple[int, int]]:
    if record.control.startswith(b"%"):
        yield from _counted(record, _FIELD_COMMAND_AT, 1)
    elif record.control in _STRINGS_OF_CONTROL:
        yield from _counted(record, *_STRINGS_OF_CONTROL[record.control])
    elif record.tag == Tag.TEXTART:
        yield from _counted(record, _TEXTART_AT, 1)
    elif record.tag == Tag.BIN_DATA and record.number(0) & 0xF == _LINKED_FILE:
        yield from _counted(record, _PATHS_AT, 2)
    elif record.tag == Tag.FORM_OBJECT and _SETTING.search(_units(record.payload)):
        yield 0, len(record.payload)
    elif record.tag in _HAS_PARAMETERS:
        end = 0
        while parameter := _STRING_PARAMETER.search(record.payload, end):
            end = parameter.end()
            for start, end in _counted(record, parameter.end(), 1):
                yield start, end


def _counted(record: Record, at: int, how_many: int) -> Iterator[tuple[int, int]]:
    for _ in range(how_many):
        start = at + 2
        at = start + 2 * record.number(at)
        if start < at <= len(record.payload):
            yield start, at


def _texts_in(data: bytearray) -> Iterator[tuple[int, int]]:
    """The stretches that read as text. A string may start at an even byte or at an odd one."""
    for first in (0, 1):
        for match in _LOOKS_LIKE_TEXT.finditer(_units(memoryview(data)[first:])):
            yield first + 2 * match.start(), first + 2 * match.end()


def _units(data: memoryview) -> str:
    """One character for each 16-bit unit of `data`, as lengths in a record count them."""
    return "".join(map(chr, data[: len(data) // 2 * 2].cast("H")))


def _whole(stored: memoryview) -> Iterator[_Found]:
    yield [Stretch.of(stored)], None


def _command(stored: memoryview) -> Iterator[_Found]:
    """What people typed in a field's command. Its keywords and lengths must stay as they are."""
    text = _units(stored)

    def part(start: int, end: int) -> Stretch:
        return Stretch.of(stored[2 * start : 2 * end])

    if author := _MEMO_AUTHOR.match(text):
        yield [part(*author.span(1))], AUTHOR
    elif _SETTING.search(text):
        end = 0
        while setting := _SETTING.search(text, end):
            end = setting.end() + int(setting[2])
            yield [part(setting.end(), end)], None if setting[1] in _SETTINGS_OF_PEOPLE else MARKUP
    else:
        # A link is written as `mailto\:sky@example.com;2;0;0;`.
        end = len(text.rstrip("0123456789;")) if text.endswith(";") else len(text)
        end = end if (closing := text.find(";", end)) < 0 else closing
        stretches = [part(*each.span()) for each in _BETWEEN_ESCAPES.finditer(text, 0, end)]
        yield stretches, None if _MAY_HOLD_A_VALUE.search(text) else MARKUP
