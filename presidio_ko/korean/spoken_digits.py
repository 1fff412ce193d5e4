"""Numbers read out digit by digit, as speech-to-text writes them: 공일공 이삼사오 육칠팔구."""

import re
from collections.abc import Iterator

from presidio_ko.korean.digit_runs import MIN_DIGITS, Number
from presidio_ko.korean.hangul import is_syllable

#: One digit by its usual name, for the patterns of codes too short to be read as a number.
SYLLABLE = "[공영일이삼사오육칠팔구]"
_DIGITS = {
    word: str(digit)
    for digit, words in enumerate(
        ("공 영 빵", "일 하나", "이 둘", "삼 셋", "사 넷", "오 다섯", "육 륙 여섯", "칠 일곱",
         "팔 여덟", "구 아홉")
    )
    for word in words.split()
}  # fmt: skip
_SPOKEN = "|".join(sorted(_DIGITS, key=len, reverse=True))
#: A pattern for one digit, said or written.
DIGIT = f"{_SPOKEN}|[0-9]"
#: A pattern for a word that a speaker puts between two groups of digits.
FILLER = (
    "(?:하고|그리고|이고요?|그[ ]?다음에?|다음에?|그러니까|잠시만요|잠깐만요?|저기|아니|뭐지|뭐더라"
    "|[어음아저그에네])"
)
_DIGIT = re.compile(DIGIT)
_WORD = re.compile(f"(?:{_DIGIT.pattern})++")
# The 이 of 이고 is first read as a digit, and `_COPULA_IN_PAUSE` then takes it out.
_PAUSE = rf"(?:다시|대시|하이픈|국번?|의|(?:고요?|에?요)(?=[, ])|(?!이){FILLER}|[-,.…~/ ]){{1,10}}+"
_COPULA_IN_PAUSE = re.compile(rf"(?:(?<=공일공)|(?<={SYLLABLE}{{4}}))이(?=고|에?요)")
_RUN = re.compile(rf"(?:{_DIGIT.pattern})(?:(?:{_PAUSE})?(?:{_DIGIT.pattern})){{5,}}+")
_TWO_SPOKEN = re.compile(rf"(?:{_SPOKEN})[ 0-9]?(?:{_SPOKEN})")
# Speech has three such syllables in a row. Two may be a word, as in 공사 1234-5678.
_SAID = re.compile(rf"(?:(?:{_SPOKEN})[ ]?){{3}}|공1공|공이|[공영][1일][0공영]")
# Endings before which 이 may be the copula, not a two.
_AFTER_COPULA = re.compile("[고요야에예며라었네랑니다죠지거면래나잖던든]")
_AFTER_NUMBER = re.compile("입니|으?로|인데|번|[은는을를가]|맞")
_LONGEST = 19


def spoken_numbers(text: str) -> Iterator[Number]:
    """Numbers of six digits or more, that are at least partly said in words."""
    if not _TWO_SPOKEN.search(text):
        return
    for run in _RUN.finditer(text):
        words = _without_neighbours(text, [w.span() for w in _WORD.finditer(text, *run.span())])
        for part in _one_number_each(text, words):
            start, end = part[0][0], _end_before_copula(text, part)
            digits = _read(text, start, end)
            is_mobile = len(digits) == 11 and digits.startswith("010")
            is_said = (_TWO_SPOKEN if is_mobile else _SAID).search(text, start, end)
            if MIN_DIGITS <= len(digits) <= _LONGEST and is_said:
                yield Number(start, end, digits, (len(digits),), "", spoken=True)


def read_digits(words: str) -> str:
    """The digits that `words` say or write. Everything else in them is skipped."""
    return "".join(_DIGITS.get(word, word) for word in _DIGIT.findall(words))


def _read(text: str, start: int, end: int) -> str:
    return read_digits(_COPULA_IN_PAUSE.sub("", text[start:end]))


def _without_neighbours(text: str, words: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Drop syllables that belong to the words around, such as 일 of 생일 or 이 of 이거."""
    start, end = words[0]
    if len(words) > 1 and end - start <= 2 and text[start:end] not in ("공이", "영이", "02"):
        alone = end - start == 1 and text[start] in "이일" and words[1][1] - words[1][0] > 1
        if alone or is_syllable(text[start - 1 : start]):
            words = words[1:]
    elif text[start] in "이일" and text[start + 1 : start + 4] == "공일공":
        words[0] = (start + 1, end)
    start, end = words[-1]
    runs_on = is_syllable(text[end : end + 1]) and not _AFTER_NUMBER.match(text, end)
    ends_in_copula = end - start == 2 and text[end - 1] == "이" and _AFTER_COPULA.match(text, end)
    if len(words) > 1 and end - start <= 2 and runs_on and not ends_in_copula:
        return words[:-1]
    return words


def _one_number_each(text: str, words: list[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    """Close a number when it has the length of a mobile number and the next one begins."""
    first, digits = 0, ""
    for index, word in enumerate(words):
        read = _read(text, *word)
        if len(digits) >= 11 and read.startswith("01"):
            yield words[first:index]
            first, digits = index, ""
        digits = (digits + read)[:_LONGEST]
    yield words[first:]


def _end_before_copula(text: str, words: list[tuple[int, int]]) -> int:
    last_start, end = words[-1]
    if text[end - 2 : end + 1] in ("이구요", "이구나") and end - last_start > 2:
        return end - 2
    if text[end - 1] != "이" or not _AFTER_COPULA.match(text, end):
        return end
    digits = _read(text, words[0][0], end)
    if digits.startswith("010") and len(digits) in (11, 12):
        is_digit = len(digits) == 11
    elif len(words) == 1:
        is_digit = len(digits) in (6, 13, 16)
    else:
        is_digit = len(_read(text, last_start, end)) == (7 if len(digits) in (13, 14) else 4)
    return end if is_digit else end - 1
