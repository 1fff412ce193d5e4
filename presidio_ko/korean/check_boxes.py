"""A form's row of choices, such as □ 자가 □ 임차, which is printed text and nobody's value."""

import re

_BOX = r"(?:[□☐■☑☒▣✓✔○●]|\[[ ]{0,3}[Vv√✓]?[ ]{0,3}\]|\([ ]{1,3}\))"
_CHOICE = (
    rf"{_BOX}[ ]?[가-힣A-Za-z][가-힣A-Za-z·/]{{0,11}}+(?:[ ][가-힣]{{1,6}}+)?(?:[ ]?\([ ]*+\))?"
)
_ROW = re.compile(rf"(?<![가-힣□■○●]){_CHOICE}(?:[\s,/]{{1,8}}+{_CHOICE})++")
# Filled marks alone are bullets.
_EMPTY_BOX = re.compile(r"[□☐]|\[ *\]|\( +\)")
_REACH = 80


def has_empty_box(text: str) -> bool:
    """Whether `text` holds a box that is not ticked, as every row of choices does."""
    return _EMPTY_BOX.search(text) is not None


def is_row_of_choices(text: str) -> bool:
    """Whether all of `text` is check boxes and their captions."""
    return bool(_ROW.fullmatch(text.strip()) and _EMPTY_BOX.search(text))


def is_choice(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` lies in such a row. On separate lines, boxes are bullets."""
    first = max(start - _REACH, text.rfind("\n", max(0, start - _REACH), start) + 1)
    line = text[first : end + _REACH].partition("\n")[0]
    return any(
        row.start() <= start - first and end - first <= row.end() and _EMPTY_BOX.search(row[0])
        for row in _ROW.finditer(line)
    )
