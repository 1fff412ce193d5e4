"""Numbers whose groups stand apart: wrapped, decorated, or said with words between them.

`digit_runs` reads the usual separators, which make any digits one number. Here anything short may
stand between the groups, so the groups must prove by their lengths that they belong together.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from presidio_ko.korean.digit_runs import SURE_LAYOUTS, Number
from presidio_ko.korean.spoken_digits import FILLER

_WRAP = r"\r?\n[ \t]{0,12}+(?:>[ ]?){0,5}+"
_TAG = r"</?[a-z]{1,6}[ ]?/?>"
_GAP = rf"(?:{_WRAP}|{_TAG}|{FILLER}|[^\w\n]|[_ㄱ-ㅣㆍ一ー]){{1,12}}+"
_CHAIN = re.compile(rf"(?<![0-9])[0-9]{{1,12}}+(?:{_GAP}[0-9]{{1,12}}+)++")
_GROUP = re.compile("[0-9]+")
_USUAL_GAP = re.compile("[ ./-]")
# These also stand between the cells of a row, the items of a list and the terms of a sum.
_LIST_GAP = re.compile(r"""[,;:|│\t"'=+×÷<>%$₩~→/\n]|[ ]{2}""")
_LINE_BREAK = re.compile(rf"[ -]{{0,3}}{_WRAP}-?")
# Replacing these along with the digits would break a row, a string or an element.
_MARKUP = re.compile(r"""["'|\t]|</?[a-z]""")
_MOBILE = (3, 4, 4)
_LAYOUTS = frozenset((*SURE_LAYOUTS, (3, 2, 5), (2, 2, 6, 2)))
_MOST_GROUPS = 5
_LEAST_DIGITS, _MOST_DIGITS = 9, 16
# How many digits a mobile, a resident and a card number have.
_UNGROUPED_LENGTHS = (11, 13, 16)


def loose_numbers(text: str) -> Iterator[Number]:
    """Numbers with at least one unusual gap. They may overlap what `digit_runs` reads."""
    for chain in _CHAIN.finditer(text):
        if len(chain[0]) <= _LEAST_DIGITS:
            continue
        groups = list(_GROUP.finditer(text, *chain.span()))
        gaps = [text[a.end() : b.start()] for a, b in pairwise(groups)]
        if all(map(_USUAL_GAP.fullmatch, gaps)):
            continue
        first = 0
        while first < len(gaps):
            found = _longest_from(first, groups, gaps)
            if found:
                yield found[0]
            first += found[1] if found and not found[0].needs_label else 1


def _longest_from(
    first: int, groups: Sequence[re.Match[str]], gaps: Sequence[str]
) -> tuple[Number, int] | None:
    """The number that begins at group `first`, and how many groups it takes."""
    if first and gaps[first - 1] in "-.":
        return None  # the middle of another number
    labelled_only = None
    for last in range(min(first + _MOST_GROUPS - 1, len(gaps)), first, -1):
        if last < len(gaps) and gaps[last] in "-.":
            continue
        number = _number(groups[first : last + 1], gaps[first:last])
        if number and not number.needs_label:
            return number, last + 1 - first
        if number and not labelled_only:
            labelled_only = number, last + 1 - first
    return labelled_only


def _number(groups: Sequence[re.Match[str]], gaps: Sequence[str]) -> Number | None:
    digits = "".join(group[0] for group in groups)
    unusual = [gap for gap in gaps if not _USUAL_GAP.fullmatch(gap)]
    if not unusual or not _LEAST_DIGITS <= len(digits) <= _MOST_DIGITS:
        return None
    if not digits[3:].strip("0"):
        return None  # a format, not a value
    layout = tuple(len(group[0]) for group in groups)
    is_wrapped = len(unusual) == 1 and bool(_LINE_BREAK.fullmatch(unusual[0]))
    if is_wrapped and layout not in _LAYOUTS and "-" not in unusual[0]:
        # The line may have been broken in the middle of a group.
        at = gaps.index(unusual[0])
        layout = (*layout[:at], layout[at] + layout[at + 1], *layout[at + 2 :])
    sure = layout in _LAYOUTS and (layout[0] > 3 or layout[1] == 2 or digits[0] == "0")
    mobile = digits.startswith("010") and layout in (_MOBILE, (11,))
    in_list = any(_LIST_GAP.search(gap) and not _is_wrap_at_dash(gap) for gap in unusual)
    if mobile or (sure and (not in_list or (is_wrapped and "-" in gaps))):
        needs_label = False
    elif (
        sure
        or (len(layout) == 1 and len(digits) in _UNGROUPED_LENGTHS)
        or (not in_list and not _has_whole_part(groups, gaps))
    ):
        needs_label = True
    else:
        return None
    joints = ("-" if any("-" in gap for gap in gaps) else " ") * (len(layout) - 1)
    number = Number(groups[0].start(), groups[-1].end(), digits, layout, joints)
    number.needs_label = needs_label
    if any(map(_MARKUP.search, unusual)):
        number.pieces = tuple(group.span() for group in groups)
    return number


def _has_whole_part(groups: Sequence[re.Match[str]], gaps: Sequence[str]) -> bool:
    """Whether the usual separators alone make a number here, so that the rest is another."""
    count = 0
    for group, gap in zip(groups, [*gaps, ""], strict=True):
        count += len(group[0])
        if not _USUAL_GAP.fullmatch(gap):
            if count >= _LEAST_DIGITS and not _is_wrap_at_dash(gap):
                return True
            count = 0
    return False


def _is_wrap_at_dash(gap: str) -> bool:
    """A dash ends the line or, with no space after it as a bullet has, begins the next."""
    return "-" in gap and bool(_LINE_BREAK.fullmatch(gap))
