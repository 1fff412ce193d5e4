"""Whether a cell is a field's name, and whether another cell could be that field's value."""

import re
from collections.abc import Mapping
from functools import lru_cache

from presidio_ko.formats import shapes
from presidio_ko.formats.columns import CODE, KEPT, MARKUP, Column, Columns, is_own_number, kind_of
from presidio_ko.korean.field_names import KOREAN_FIELDS, entity_of_field
from presidio_ko.korean.folding import fold
from presidio_ko.korean.name_shapes import may_be_name
from presidio_ko.korean.words import is_ordinary_word

#: The cells of a row that are not empty, by their position.
Cells = Mapping[int, str]

_HOLDS_DATA = re.compile(r"\d{3}|@|[:=].*\w")
# Years and months head the columns of a table, as in 사번 | 2024 | 2025.
_PERIOD = re.compile(r"20\d\d(?:[-./년] ?\d{0,2}월?)?")
_PLAIN_LABEL = re.compile(
    r"""[A-Za-z_]+ | [a-z_ ]+
    | (?i:(?:full|first|last|given|family|user|customer|member|employee|home|work|mobile|phone
        |e-?mail|date[ ]of|birth|postal|zip|card|account)[ ][a-z]+\.?)""",
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def heading_column(text: str) -> Column | None:
    """How a header or a key is itself read. A false hit there would rename a field."""
    if not is_plain_label(text):
        return CODE if is_own_number(text) else None
    return KEPT if text.isascii() or text in KOREAN_FIELDS else MARKUP


def is_plain_label(text: str) -> bool:
    """Whether `text` is a field's name and no more, so that there is nothing to find in it."""
    if not kind_of(text):
        return False
    if text.isascii():
        return _PLAIN_LABEL.fullmatch(text) is not None
    # 보호자 연락처 and 성 명 are plain; 김하늘 연락처 is not.
    *before, last = words = text.split()
    return "".join(words) in KOREAN_FIELDS or (
        last.isalpha()
        and not may_be_name(last[:3])
        and all(kind_of(word) or is_ordinary_word(word) for word in before)
    )


def is_label(text: str, columns: Columns) -> bool:
    """Whether `text` names a field that `columns` knows, and holds no value itself."""
    return not _HOLDS_DATA.search(text) and columns.names_a_field(text)


def tidied(cells: Cells) -> Cells:
    """The start of each cell, folded and without the colon after a label."""
    return {at: fold(text[:200]).strip().rstrip(": ") for at, text in cells.items()}


def fits(value: str, label: str) -> bool:
    """Whether `value` is plainly a value of the field `label`, and no header."""
    entity = entity_of_field(label)
    if entity == "PERSON":
        return may_be_name(value.replace(" ", ""))
    return (
        entity is not None
        and not _PERIOD.fullmatch(value)
        and shapes.is_unmistakable(value, entity)
    )
