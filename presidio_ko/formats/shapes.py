"""Where the value stands in a cell whose column says what it is.

`is_whole_value` is strict, since a cell that passes it is not scanned. `likely_values` is lenient:
it catches what the detectors miss in a cell that holds more than a value, or an unusual one.
"""

import re
from collections.abc import Iterator, Sequence

from presidio_ko.korean.check_boxes import has_empty_box, is_row_of_choices
from presidio_ko.korean.name_shapes import is_surely_name, may_be_name
from presidio_ko.korean.surnames import COMPOUND_SURNAME
from presidio_ko.korean.titles import CLEAR_TITLE

_EMPTY = r"""[\W_]*+(?:n/?a|null|none|nil|nan|unknown|undefined|tbd|true|false|yes|no|[xoyn]|0++
    |(?:해당|정보|내용)?[ ]?(?:사항)?[ ]?없음|있음|모름
    |미[ ]?(?:[배지]?정|상|입력|기재|등록|확인|제공|보유|발급)
    |불명|불상|비공개|생략|공란|공석|상동|동일|위와[ ]?같음|익명|탈퇴|삭제|[합소총누][ ]*계|계|무|유
    |추후[ ]?(?:확인|입력|기재|통보)|확인[ ]?(?:중|필요|불가)
    |필수|선택|비회원|본인|예|아니[오요]|인|서명)?[\W_]*+"""
_MAY_BE_A_PASSWORD = re.compile(r"0{4,}|(?!-+$|\*+$)[^\w\s■]{3,}")
_OUR_MARK = re.compile(r"<[A-Z_]+>|\[(?:REMOVED|인물\d+|이름[^\]]{0,80} 보호)\]")
# The look-ahead spares most values the long list of words.
_BLANK = re.compile(rf"(?![1-9])(?:(?ix:{_EMPTY})|{_OUR_MARK.pattern})")

_HANJA = "[\u4e00-\u9fff\uf900-\ufaff]"
_TITLE = rf"(?:{CLEAR_TITLE}|외|등)님?(?![가-힣])"
_LATIN_NAME = r"[A-Za-zÀ-ỹ][A-Za-zÀ-ỹ.'*-]*+(?:,?[ ][A-Za-zÀ-ỹ][A-Za-zÀ-ỹ.'*-]*+){0,4}"
_CAPITALIZED = r"(?<![A-Za-z'-])[A-Z][A-Za-z'-]++(?:,?[ ][A-Z][A-Za-z'-]++){1,3}"
_NAME = rf"""[가-힣][가-힣*○]{{0,3}}(?<![님씨]) | [가-힣](?:[ ]+[가-힣]){{1,3}}(?<![님씨외등])
    | (?:[가-힣]|{COMPOUND_SURNAME})[ ](?!{_TITLE})[가-힣]{{2}}
    | {_HANJA}{{2,5}} | {_LATIN_NAME}"""
_NAME_WORD = rf"(?:(?!{_TITLE})[가-힣*○])++"
_NAME_IN_LIST = rf"""(?:^|[,/·;&\n])[ \t]*+(?P<value>[가-힣](?:[ ]+(?!{_TITLE})[가-힣](?![가-힣]))++
    | [가-힣](?:{_NAME_WORD})?(?:[ ]{_NAME_WORD}){{0,3}} | {_LATIN_NAME})
    | {_HANJA}{{2,5}} | {_CAPITALIZED}"""
_DATE = r"""\d{2,4}[ ]?[-./년][ ]?\d\d?[ ]?[-./월][ ]?\d{1,4}(?:[ ]?일|\.)?
    (?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?"""
_NUMBER = r"[+(]?[A-Z]{0,3}\d(?:[-. ()*/]{0,3}\d|\*|E\+\d)*+"
_CODE = r"[A-Za-z0-9][\w.:*+/=@-]*+"


def _digits(least: int, most: int) -> str:
    return rf"\d(?:[- ]?[\d*]){{{least - 1},{most - 1}}}(?:\.0)?"


_WHOLE = {
    "PERSON": _NAME,
    "PHONE_NUMBER": r"""(?:\+\d|\(?0|[1-9])(?:[-. )]{0,2}[\d*]){6,10}
        | \+\d(?:[-. ()]{0,2}\d){8,13}""",
    "EMAIL_ADDRESS": r"[\w.+*'-]++@[\w-]++(?:\.[\w-]++)++",
    "LOCATION": r"""(?=[^\n]*[가-힣](?:[시군구읍면동리로길층호]|[ ]?\d))
        (?![^\n]*(?:\d{3}[-.]?\d{4}|\d{4}[ ]\d{4}))
        [가-힣\d][가-힣A-Za-z\d ,.·*-]{1,80}
        (?:(?<=[시군구읍면동리로길층호\d*]) | (?<=번지|빌딩|빌라|타워|센터|상가) | (?<=아파트))
        (?:[ ]?\([가-힣\d]+[동리가](?:,[ ]?[가-힣A-Za-z\d ]{2,20})?\))?""",
    "DATE_OF_BIRTH": rf"{_DATE} | \d{{8}} | \d{{1,6}}",
    "KR_POSTAL_CODE": r"\d{4,6}(?:\.0)? | \d{3}-\d{3}",
    "KR_RRN": _digits(10, 13),
    "KR_FRN": _digits(10, 13),
    "KR_BRN": _digits(10, 10),
    "KR_CRN": _digits(13, 13),
    "KR_BANK_ACCOUNT": _digits(9, 16),
    "CREDIT_CARD": _digits(13, 19),
    "KR_DRIVER_LICENSE": rf"(?:[가-힣]{{2}}[ -]?)?{_digits(10, 12)}",
    "KR_VEHICLE_PLATE": r"(?:[가-힣]{2}[ ]?)?\d{2,3}[ ]?[가-힣][ ]?\d{4}",
    "USER_ID": r"[\w.*-]++",
    "SECRET": r"(?s:.+)",
    "URL": r"\S+\.\S+",
    "AGE": r"(?:만[ ]?)?\d{1,3}[ ]?[세살]?",
    "SALARY": r"₩?\d[\d,.]*+[ ]?[만천억]*[ ]?원?",
    **dict.fromkeys(("ORGANIZATION", "POSITION", "SENSITIVE_ATTRIBUTE"), r"[^\W\d][\w&+ -]{0,30}"),
}
_WHOLE_CODE = rf"(?=\D*+\d){_CODE}"
_EVERYTHING = r"\S(?s:.*\S)?"
# For each type: a pattern, and the fewest digits that a match needs to count as a value.
_LIKELY = {
    "PERSON": (_NAME_IN_LIST, 0),
    "EMAIL_ADDRESS": (r"(?<![\w.+-])[\w.+-]++[ ]?@[ ]?[\w.-]*+ | ^[A-Za-z][A-Za-z\d._-]++$", 0),
    "PHONE_NUMBER": (_NUMBER, 3),
    "DATE_OF_BIRTH": (r"(?:[A-Za-z]{3,9}\.?[ ])?\d(?:[^\d(\n]{0,11}\d)*+일?", 2),
    "KR_VEHICLE_PLATE": (r"\d++[ ]?[가-힣]?[ ]?\d*+", 4),
    "USER_ID": (rf"^\w(?:[\w .-]*\w)? (?=$|[ ]?[(\[,/]) | {_CODE}", 0),
    **dict.fromkeys(("LOCATION", "ORGANIZATION", "POSITION"), (_EVERYTHING, 0)),
    **dict.fromkeys(("SENSITIVE_ATTRIBUTE", "AGE", "SALARY"), (_EVERYTHING, 0)),
    **dict.fromkeys(("KR_RRN", "KR_FRN", "KR_BANK_ACCOUNT", "CREDIT_CARD"), (_NUMBER, 4)),
}
_WHOLE_PATTERNS = {entity: re.compile(shape, re.VERBOSE) for entity, shape in _WHOLE.items()}
_LIKELY_PATTERNS = {
    entity: (re.compile(shape, re.VERBOSE), digits) for entity, (shape, digits) in _LIKELY.items()
}
_ANY_WHOLE, _ANY_LIKELY = re.compile(_WHOLE_CODE), (re.compile(_CODE, re.ASCII), 1)
_WORD = re.compile("[가-힣]+")
_LOOKS_WESTERN = re.compile(_CAPITALIZED)
_LONGEST_WHOLE_VALUE = 4_000
_FULL_LENGTH = {"KR_RRN": 13, "KR_FRN": 13, "KR_POSTAL_CODE": 5}
_PHONE_WITHOUT_ZERO = re.compile(r"[1-7]\d{8,9}|2\d{7}")


def is_blank(value: str, entity: str) -> bool:
    """Whether `value` only says that there is none, or that it was taken out."""
    if entity == "SECRET" and _MAY_BE_A_PASSWORD.fullmatch(value):
        return False
    return _BLANK.fullmatch(value) is not None or is_row_of_choices(value)


def is_whole_value(value: str, entity: str) -> bool:
    """Whether all of `value` has the shape of one value of type `entity`."""
    pattern = _WHOLE_PATTERNS.get(entity, _ANY_WHOLE)
    return len(value) <= _LONGEST_WHOLE_VALUE and pattern.fullmatch(value) is not None


def are_whole_values(values: Sequence[str], entity: str) -> bool:
    """Whether each of `values` is whole, not blank, and has no space around it. It is quick."""
    return (
        max(map(len, values)) <= _LONGEST_WHOLE_VALUE
        and all(map(_WHOLE_PATTERNS.get(entity, _ANY_WHOLE).fullmatch, values))
        and all(map(str.__eq__, values, map(str.strip, values)))
        and not any(map(_BLANK.fullmatch, values))
        and not (has_empty_box("\n".join(values)) and any(map(is_row_of_choices, values)))
    )


def looks_like_a_name(value: str) -> bool:
    """Whether `value` is shaped like a person's name rather than a team's or a product's."""
    return may_be_name(value.replace(" ", "")) or _LOOKS_WESTERN.fullmatch(value) is not None


def is_unmistakable(value: str, entity: str) -> bool:
    """Whether `value` is of `entity` and could not be a header."""
    if entity == "PERSON":
        return is_surely_name(value.replace(" ", ""))
    return is_whole_value(value, entity) and ("@" in value or sum(map(str.isdigit, value)) > 2)


def likely_values(text: str, entity: str) -> Iterator[tuple[int, int]]:
    """The start and end of each part of `text` that may be a value of type `entity`."""
    pattern, digits = _LIKELY_PATTERNS.get(entity, _ANY_LIKELY)
    for match in pattern.finditer(_OUR_MARK.sub(lambda mark: " " * len(mark[0]), text)):
        start, end = match.span(match.lastgroup or 0)
        value = text[start:end]
        if sum(map(str.isdigit, value)) >= digits and not is_blank(value, entity):
            yield start, end
    if entity == "PERSON":
        yield from (word.span() for word in _WORD.finditer(text) if may_be_name(word[0]))


def with_leading_zeros(value: str, entity: str) -> str:
    """What `value` was before a spreadsheet or a data frame took it for a number."""
    digits = value.removesuffix(".0")
    if not digits.isdecimal():
        return value
    if entity == "PHONE_NUMBER":
        return f"0{digits}" if _PHONE_WITHOUT_ZERO.fullmatch(digits) else digits
    if entity == "DATE_OF_BIRTH" and len(digits) == 5 and digits[1:3] <= "12":
        return digits.zfill(6)
    length = _FULL_LENGTH.get(entity, 0)
    return digits.zfill(length) if len(digits) >= length - 3 else digits
