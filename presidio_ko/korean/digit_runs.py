"""Cut text into numbers, whatever separates their groups of digits."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

MIN_DIGITS = 6
_MAX_DIGITS = 22

_MASK = r"[*●○◯■□•×]|[xXO#]{2,}+(?![A-Za-z])"
_GROUP = rf"(?:[0-9]|{_MASK})++"
_SEPARATOR = (
    r"[ ]{0,2}-(?:\r?\n|[ ]{0,2})|\)[ -]?|(?:\.[ ]|에[ ]?|[ ]?다시[ ]?)(?=[0-9]{3})"
    r"|[./_·ㆍ~]|[ ]{1,2}"
)
_CHAIN = re.compile(rf"(?=[0-9*●○◯■□•×]|(?<![A-Za-z])[xX]){_GROUP}(?:(?:{_SEPARATOR}){_GROUP})*+")
_GROUPS = re.compile(_GROUP)
_MASKED = re.compile(r"[^0-9]")
_EMPHASIS = re.compile(r"^\*{1,2}(?=[0-9]{2})|(?<=[0-9]{4})\*{1,3}$")
_QUANTITY = re.compile(
    r"[ ]?(?:[십백천만억]*[ ]?원|[만억개명건]|달러|%)(?![가-힣])"
    r"|[ ]?[십백천만억]*[ ]?원[이은을만에입씩으정]"
    r"|[십백천만억]*원(?![본래하])|[개명건][이은을의입에]"
)
_CLOCK = re.compile(r"[년월일시분초층호동세살차회]|번째|:[0-9]")
#: Group lengths that make one number even when other numbers stand a space away.
SURE_LAYOUTS = ((4, 4, 4, 4), (4, 6, 5), (6, 7), (3, 4, 4), (3, 3, 4), (2, 4, 4), (2, 3, 4))


class Group(NamedTuple):
    """Digits with no separator among them."""

    start: int
    end: int
    digits: str
    # What stands before the group: a dash, a dot, a space, a slash, or "~" for a loose dash.
    joint: str


@dataclass(slots=True)
class Number:
    """A number as the rules see it, however it was written or said."""

    start: int
    end: int
    # A masked digit is "*".
    digits: str
    # The length of each group. A number said in one breath is one group, whatever its pauses.
    layout: tuple[int, ...]
    # One character for each gap between groups, as in `Group.joint`.
    joints: str
    spoken: bool = False
    # Where each part stands, if markup or another speaker's words come between the parts.
    pieces: tuple[tuple[int, int], ...] = ()
    # Whether the groups could as well be separate numbers, so that only a label can join them.
    needs_label: bool = False
    # The kind of the field whose value this is, and of the labels that are merely near.
    label: str | None = None
    hints: frozenset[str] = frozenset()

    @property
    def dashed(self) -> bool:
        return "-" in self.joints

    @property
    def grouped(self) -> bool:
        return len(self.layout) > 1

    @property
    def boxed(self) -> bool:
        """Whether it is written one digit to a box."""
        return not self.spoken and self.end - self.start >= 2 * len(self.digits) - 1

    @property
    def masked(self) -> bool:
        return "*" in self.digits

    def is_near(self, *kinds: str) -> bool:
        return self.label in kinds or not self.hints.isdisjoint(kinds)


def written_numbers(text: str, cell_starts: Container[int] = ()) -> Iterator[Number]:
    """Numbers of six digits or more that are not amounts. Two readings may overlap.

    Args:
        text: Folded text.
        cell_starts: Where the cells of a table begin. Only a sure layout runs on past one.
    """
    for chain in _CHAIN.finditer(text):
        if chain.end() - chain.start() >= MIN_DIGITS:
            for groups in _readings_by_cell(_groups(text, *chain.span()), cell_starts):
                if number := _number(groups):
                    yield number


def _readings_by_cell(
    groups: list[Group], cell_starts: Container[int]
) -> Iterator[Sequence[Group]]:
    cuts = [at for at, group in enumerate(groups) if at and group.start in cell_starts]
    for first, last in pairwise((0, *cuts, len(groups))):
        yield from _readings(groups[first:last])
    if cuts:
        yield from _sure_parts(groups)


def _groups(text: str, start: int, end: int) -> list[Group]:
    groups: list[Group] = []
    for match in _GROUPS.finditer(text, start, end + 1):
        first, last = match.span()
        if first >= end:
            break
        for stars in _EMPHASIS.finditer(match[0]) if "*" in match[0] else ():
            # Markdown bold, unless the stars fill up the second half of a resident number.
            if stars.start() == 0 and not groups:
                first += stars.end()
            elif stars.start() and len(match[0]) != 7:
                last = match.start() + stars.start()
        last = min(last, end)
        joint = _joint(text[groups[-1].end : first]) if groups else ""
        groups.append(Group(first, last, _MASKED.sub("*", text[first:last]), joint))
    if groups and _is_quantity(text, groups[-1]) and not _ends_in_sure_layout(groups):
        groups.pop()
    return groups


def _joint(separator: str) -> str:
    if separator in ("-", ".", " "):
        return separator
    if separator[0] in "/~*":
        return "/"
    return "~" if "-" in separator or ")" in separator else " "


def _is_quantity(text: str, group: Group) -> bool:
    if group.joint not in ("", " ", "/") or (group.digits[0] == "0" and len(group.digits) > 2):
        return False
    short = len(group.digits) <= 2 or text[group.end : group.end + 1] == "년"
    return bool(_QUANTITY.match(text, group.end) or (short and _CLOCK.match(text, group.end)))


def _ends_in_sure_layout(groups: list[Group]) -> bool:
    """After a phone or card number, 만 is a particle and 원 or 건 begins another word."""
    return any(part[-1] is groups[-1] for part in _sure_parts(groups[-4:]))


def _readings(groups: list[Group], level: int = 0) -> Iterator[Sequence[Group]]:
    """Split a chain of groups into numbers.

    Groups that dashes alone join into a whole number are taken out first. What is left is tried
    again with dots, then loose dashes, then spaces also counting as joints.
    """
    tight = ("-", "-.", "-.~", "-.~ ")
    if level == len(tight):
        yield groups
        return
    rest: list[Group] = []
    for stretch in _stretches(groups, tight[level]):
        if _is_whole(stretch):
            yield from _readings(rest, level + 1) if rest else ()
            yield stretch
            if level > 1 or len(stretch) > 5:
                yield from (part for part in _sure_parts(stretch) if len(part) < len(stretch))
            rest = []
        else:
            rest += stretch
    yield from _readings(rest, level + 1) if rest else ()


def _stretches(groups: list[Group], joints: str) -> Iterator[list[Group]]:
    start = 0
    for index in range(1, len(groups) + 1):
        if index == len(groups) or groups[index].joint not in joints:
            yield groups[start:index]
            start = index


def _is_whole(groups: list[Group]) -> bool:
    layout = [len(group.digits) for group in groups]
    is_date = layout == [4, 2, 2] and groups[0].digits[:2] in ("19", "20")
    return is_date or sum(layout) >= (9 if len(groups) > 1 else 10)


def _sure_parts(groups: list[Group]) -> Iterator[Sequence[Group]]:
    layout = tuple(len(group.digits) for group in groups)
    index = 0
    while index < len(groups) - 1:
        for sure in SURE_LAYOUTS:
            fits = layout[index : index + len(sure)] == sure
            # Only a phone number, whose first group is short, must begin with a zero.
            if fits and (sure[0] > 3 or groups[index].digits[0] == "0"):
                yield groups[index : index + len(sure)]
                index += len(sure) - 1
                break
        index += 1


def _number(groups: Sequence[Group]) -> Number | None:
    if groups[0].digits in ("*", "**") and len(groups) > 1 and groups[1].joint == " ":
        groups = groups[1:]  # a bullet
    digits = "".join(group.digits for group in groups)
    shown = digits.replace("*", "")
    # 010-****-**** and 000000-0000000 show a format, not a value.
    if not MIN_DIGITS <= len(digits) <= _MAX_DIGITS or len(shown) < 4 or not digits[3:].strip("0*"):
        return None
    layout = [len(group.digits) for group in groups]
    joints = [group.joint for group in groups[1:]]
    if max(layout) == 1:  # one digit to a box, as on a form
        layout = [len(stretch) for stretch in _stretches(list(groups), " ")]
        joints = [joint for joint in joints if joint != " "]
    return Number(
        groups[0].start, groups[-1].end, digits, tuple(layout), "".join(joints).replace("~", "-")
    )
