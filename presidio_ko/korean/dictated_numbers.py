"""Numbers that a caller dictates over several turns."""

import re
from collections.abc import Iterator, Sequence

from presidio_ko.korean.digit_runs import MIN_DIGITS, SURE_LAYOUTS, Number
from presidio_ko.korean.particles import ANSWER_ENDING
from presidio_ko.korean.spoken_digits import DIGIT, SYLLABLE, read_digits
from presidio_ko.korean.turns import HESITATION, SPEAKER

_PIECE = rf"(?:{DIGIT})(?:(?:[ -]|에[ ]?|[ ]?다시[ ]?)?(?:{DIGIT})){{1,7}}?"
# A turn with nothing but a few digits. The first turn of a number may say more before them.
_PIECE_OF_NUMBER = re.compile(
    rf"""(?<![가-힣0-9A-Za-z:.,/-])(?P<digits>{_PIECE})
    (?:[ ]?(?:{ANSWER_ENDING}|에|다시|하고|맞[가-힣]{{1,4}}))?[-.,?~… ]{{0,4}}+(?:[네예]\.?)?
    (?=\r?\n|$)""",
    re.VERBOSE,
)
_AGREEMENT = r"(?:(?:네+|넵|예+|응|어|음|ㅇㅇ|그리고요?|그?다음은?요?|말씀하세요)[,.?~ ]{0,3}){1,3}"
_BETWEEN_PIECES = re.compile(
    rf"""\s{{1,8}}+
    (?P<agreed>{SPEAKER}(?:{_AGREEMENT}|(?<=:[ ])[가-힣 ,.?]{{1,14}}+)\s{{1,8}}+){{0,2}}
    (?P<speaker>{SPEAKER}){HESITATION}(?:그리고[ ])?""",
    re.VERBOSE,
)
_SHORT_GROUP = re.compile(f"(?<!{SYLLABLE})(?!공일공){SYLLABLE}{{3}}[이구]")
_MOST_PIECES = 6


def numbers_over_turns(text: str) -> Iterator[Number]:
    """Numbers said a group to a turn, while the listener agrees or repeats each group."""
    if "\n" not in text:
        return
    run: list[re.Match[str]] = []
    is_dialogue = False
    for piece in _PIECE_OF_NUMBER.finditer(text):
        between = run and _BETWEEN_PIECES.fullmatch(text, run[-1].end(), piece.start())
        if between:
            is_dialogue |= bool(between["agreed"] or between["speaker"].strip("- "))
        else:
            yield from _joined(run, is_dialogue=is_dialogue)
            run, is_dialogue = [], False
        run.append(piece)
    yield from _joined(run, is_dialogue=is_dialogue)


def _joined(run: Sequence[re.Match[str]], *, is_dialogue: bool) -> Iterator[Number]:
    """The number that the turns make together. Bare lines may as well be a table's column."""
    if len(run) < 2:
        return
    text, pieces = run[0].string, [piece.span("digits") for piece in run]
    # 이요 and 구요 are endings, but begin with a digit if a later group would be short without it.
    for index, (start, end) in enumerate(pieces):
        if index and _SHORT_GROUP.match(text, end - 3):
            pieces[index] = start, end + 1
    said = [read_digits(text[start:end]) for start, end in pieces]
    groups = [digits for index, digits in enumerate(said) if digits not in said[index - 1 : index]]
    for each in (groups, said):  # 010, 5555, 5555 repeats nothing
        digits, layout = "".join(each), tuple(map(len, each))
        if len(each) > _MOST_PIECES or len(digits) < MIN_DIGITS:
            continue
        mobile = digits.startswith("010") and len(digits) == 11
        sure = mobile or (is_dialogue and layout in SURE_LAYOUTS)
        if sure or is_dialogue:
            yield Number(
                pieces[0][0], pieces[-1][1], digits, layout, " " * (len(layout) - 1),
                spoken=True, pieces=tuple(pieces), needs_label=not sure,
            )  # fmt: skip
        if sure or groups == said:
            return
