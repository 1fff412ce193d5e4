"""Find field names in running text, and where the value of each begins."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache
from itertools import groupby
from typing import NamedTuple

from presidio_ko.korean.field_names import (
    KOREAN_FIELDS,
    WORD_INITIAL,
    english_kind,
    names_a_thing,
)
from presidio_ko.korean.hangul import is_syllable
from presidio_ko.korean.misreadings import misread_label
from presidio_ko.korean.program_text import opens_block

BANKS = """(?:[가-힣A-Z]{0,7}(?:은행|뱅[크킹]|증권|금고)|(?:KB|NH|IBK|SC|KEB)?(?:국민|신한|우리|하나
    |농협|기업|제일)|수협|신협|축협|우체국|새마을|씨티|시티|카뱅|케뱅|토뱅|토스|카카오|KB|NH|IBK)"""


class Form(Enum):
    """How a value is tied to its label."""

    PROSE = auto()  # 이름은 …, 이름 …
    MARKED = auto()  # 이름: …, name=…, or the next cell of a form
    CELL = auto()  # under a column header
    ANSWER = auto()  # the turn after a question


class Field(NamedTuple):
    """A label or header of some kind, and the offset at which its value would begin."""

    kind: str
    label_start: int
    label_end: int
    start: int
    form: Form


_INSIDE_LABEL = r"(?:\r?\n| {0,6}+)"
_IDENTIFIER = r"[A-Za-z][A-Za-z0-9_]*+(?:[-/][A-Za-z][A-Za-z0-9_]*+){0,3}+"
_WORDS_BEFORE = re.compile(r"(?<![A-Za-z])(?:[A-Za-z][A-Za-z'-]{1,15} ){1,2}$")
_TAIL = re.compile(
    r"""
    (?:의?[ (]{0,3}(?:\s{0,2}[번빈]\s{0,3}[호흐]|넘버|코드|값|(?i:no\b\.?|number\b)))?\.?
    (?:[ ]?(?:(?:[뒷뒤앞끝]|마지막)?[ ]?(?:[1-9][0-9]?|[두세네]|여섯|일곱)?[ ]?자리
        |[1-3](?=["']?[ ]?[:=])))?
    (?:[ ]?\([^()0-9\n]{1,14}\)(?=[ ]{0,3}[:=|\t은는]))?
    (?:\\?["'\]】]|\*\*|`)?
    (?:은요|는요|이요|으로|[은는이가을를도로요인])?
    [ ]{0,30}+
    (?:
        (?P<mark>=>|[:=]=?|(?<=[A-Za-z])>)(?:\*\*(?=[ ]))?[ \t]{0,30}+(?:\r?\n[ \t]{0,12}+)?
      | (?<=[ ])(?:IN|in|LIKE|like)[ ]?(?=[('])
      | (?P<cell>[|\t│])[ \t]{0,30}+
      | (?:[-→]|is|(?<=요),)[ ] | \r?\n
    )?
    (?:\\?["'“‘]|[(\[<`]|\*\*(?=[^*\s-])){0,2}
    (?:\#|제[ ]?(?=[0-9-]{3}))?
    """,
    re.VERBOSE,
)
_ISSUER = re.compile(rf"(?:{BANKS}|[가-힣A-Z]{{2,4}}카드)[ ),:/]{{0,3}}\(?(?=[0-9*])", re.VERBOSE)

# A word that stands where a label would: before a colon or a long number.
_IN_PLACE_OF_LABEL = re.compile(
    r"(?<![가-힣])[가-힣]{2,9}+(?=[ ]?(?P<colon>:)|[\s|]{0,3}[A-Z]?[0-9][0-9 .-]{5})"
)
_LOGIN_AND_PASSWORD = re.compile(r"(?:(?<![A-Za-z])(?i:id)|아이디|계정) ?[/,·] ?[^/,·\n]{2,8}$")
_FIRST_OF_TWO = re.compile(r"[A-Za-z0-9_.@-]{3,64}+ ?[/,] ?(?=[!-~])")


def find_fields(text: str) -> list[Field]:
    """Every label in `text`, in order. Whether a value follows is for the caller to judge."""
    fields: list[Field] = []
    for start, end, kind in sorted([*_labels(text), *_misread_labels(text)]):
        if not (tail := _TAIL.match(text, end)):
            continue
        if tail["mark"] == ":" and "\n" in tail[0] and opens_block(text, tail.start("mark")):
            continue
        value_start = tail.end()
        if kind in ("KR_BANK_ACCOUNT", "CREDIT_CARD") and (
            issuer := _ISSUER.match(text, value_start)
        ):
            value_start = issuer.end()
        if tail["mark"] and fields and start <= fields[-1].start <= end:
            fields.pop()  # it was left blank, and what follows it is this label
        form = Form.MARKED if tail["mark"] or tail["cell"] else Form.PROSE
        if kind == "SECRET":
            value_start -= text[value_start - 1] == "#"  # a key of the pad, not a number sign
            paired = _LOGIN_AND_PASSWORD.search(text, max(0, end - 16), end)
            if paired and (login := _FIRST_OF_TWO.match(text, value_start)):
                fields.append(Field("USER_ID", start, end, value_start, form))
                value_start = login.end()
        fields.append(Field(kind, start, end, value_start, form))
    return fields


def _labels(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _label_pattern().finditer(text):
        start, end = match.span()
        kind = _english(text, start, end) if match.lastgroup else _korean(text, start, end)
        if kind == "PHONE_NUMBER":
            end = start + len(match[0].rstrip("0123456789"))  # TEL02-345-6789
        elif kind in ("CARD_CVC", "KR_POSTAL_CODE") and match[0][-3:].isdigit():
            end = start + len(match[0].rstrip("0123456789"))  # cvc123, but cvc2 is a name
        if kind:
            yield start, end, kind


def _misread_labels(text: str) -> Iterator[tuple[int, int, str]]:
    for word in _IN_PLACE_OF_LABEL.finditer(text):
        if kind := misread_label(word[0], before_colon=bool(word["colon"])):
            yield *word.span(), kind


def _english(text: str, start: int, end: int) -> str | None:
    if text[max(0, start - 2) : start] == "</" or text[end : end + 1] == "@":
        return None
    name = text[start:end]
    if name == "zip" and text[start - 1 : start] == "." and text[end : end + 1] == " ":
        return None if text[end + 1 : end + 2] != "=" else english_kind(name)  # a file
    if text[start - 1 : start] == " " and (
        before := _WORDS_BEFORE.search(text, max(0, start - 34), start)
    ):
        name = before[0] + name
    return english_kind(name[-64:])


def _korean(text: str, start: int, end: int) -> str | None:
    written = text[start:end]
    word = "".join(written.split()).lower()
    inside_word = is_syllable(text[start - 1 : start])
    if inside_word and word in WORD_INITIAL:
        return None
    if written[-1].islower() and text[end : end + 1].islower():
        return None  # 직원 notebook
    # 완성 명령 holds no 성명: a syllable stands alone only in a form's spaced or upright label.
    if (inside_word and written[1].isspace()) or (
        written[-2].isspace() and len(word) < 4 and is_syllable(text[end : end + 1])
    ):
        return None
    if names_a_thing(text[max(0, start - 8) : start], word):
        return None
    return KOREAN_FIELDS[word]


@cache
def _label_pattern() -> re.Pattern[str]:
    # The look-ahead spares most characters the long list of alternatives.
    first = "".join({word[0] for word in KOREAN_FIELDS})
    korean = _longest_of(sorted(KOREAN_FIELDS))
    return re.compile(f"(?=[A-Za-z{first}])(?:{korean}|(?P<english>{_IDENTIFIER}))")


def _longest_of(words: Iterable[str]) -> str:
    """A pattern for sorted `words` that shares their prefixes and lets spaces into them."""
    branches = []
    for first, group in groupby(words, key=lambda word: word[0]):
        rests = [word[1:] for word in group]
        branch = f"[{first}{first.upper()}]" if first.isascii() else first
        if longer := [rest for rest in rests if rest]:
            branch += f"(?:{_INSIDE_LABEL}(?:{_longest_of(longer)})){'?' if '' in rests else ''}"
        branches.append(branch)
    return "|".join(branches)
