"""Values that a page's layout broke over two lines, as in a narrow cell of a PDF's table."""

import re
from collections.abc import Iterator, Sequence

from presidio_ko.formats.editing import Editor, Piece
from presidio_ko.korean.name_shapes import is_surely_name
from presidio_ko.spans import Span

# Some programs keep the space at which a line was broken.
_TIGHT_BREAK = re.compile(r"(?:(?<=\S)|(?<=\S ))\n(?=\S)")
_BEFORE_A_HEADING = re.compile(r"\n\d+[.)]?(?:\s|$)")
_CONTEXT = 60
# Half of a name or of an e-mail address passes for one of these.
_MAY_BE_A_HALF = ("PERSON", "URL", "USER_ID")
# After its label, a number is found even if it is cut short.
_FEWEST_DIGITS = {"KR_RRN": 13, "KR_FRN": 13, "CREDIT_CARD": 15, "PHONE_NUMBER": 9}


def breaks_inside_values(pages: Sequence[str], editor: Editor) -> list[list[int]]:
    """For each of `pages`, where its line breaks stand inside a value that `editor` finds."""
    found = editor.find([Piece(_TIGHT_BREAK.sub("", page)) for page in pages])
    return [
        [at for at in _crossed(page, spans) if not _bounds_a_value(page, at, editor)]
        for page, spans in zip(pages, found, strict=True)
    ]


def _crossed(page: str, spans: list[Span]) -> Iterator[int]:
    """The breaks of `page` within `spans`, which were found with the breaks taken out."""
    joined = _TIGHT_BREAK.sub("", page)
    within = {
        at
        for start, end, entity, _ in spans
        # Two names of a list also read as one, and so does a name after the 호 of 1203호.
        if entity != "PERSON"
        or (is_surely_name(joined[start:end]) and not joined[start - 1 : start].isdecimal())
        for at in range(start + 1, end)
    }
    for earlier, match in enumerate(_TIGHT_BREAK.finditer(page)):
        if match.start() - earlier in within:
            yield match.start()


def _bounds_a_value(page: str, at: int, editor: Editor) -> bool:
    """Whether a whole value starts or ends at the break. Joining would only lengthen it."""
    first = max(0, at - _CONTEXT)
    text = page[first : at + _CONTEXT]
    return any(
        at - first in (start - 1, end, end + 1)
        and entity not in _MAY_BE_A_HALF
        # Half an address is one too. But the number of the next line's heading is no part of it.
        and (entity != "LOCATION" or _BEFORE_A_HEADING.match(page, at) is not None)
        and sum(map(str.isdigit, text[start:end])) >= _FEWEST_DIGITS.get(entity, 0)
        for start, end, entity, _ in editor.find([Piece(text)])[0]
    )
