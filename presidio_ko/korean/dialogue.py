"""Conversations: a question labels its answer, and a number may be said over several turns."""

import re
from collections.abc import Iterator, Sequence

from presidio_ko.korean.digit_runs import MIN_DIGITS, SURE_LAYOUTS, Number
from presidio_ko.korean.field_labels import Field, Form, find_fields
from presidio_ko.korean.field_names import NOT_PERSONAL, ROLE, VERSION
from presidio_ko.korean.particles import ANSWER_ENDING
from presidio_ko.korean.spoken_digits import DIGIT, SYLLABLE, read_digits

_TIME = r"""[\[(]?(?:[0-9]{4}[-./][0-9]{2}[-./][0-9]{2}[ T])?
    [0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]{1,3})?[\])]?"""
_NAME = r"[^\W0-9]\w{0,9}(?:[ ][0-9]{1,2})?"
# A line of its own above the words: a subtitle's times, or a speaker and a time.
_HEADING = rf"(?:(?:[0-9]{{1,5}}\r?\n)?{_TIME}[ ]-->|{_NAME})[ ]{_TIME}[ ]?\r?\n"
# 고객:, [상담사] or a name and a tab, each perhaps with a time.
_SPEAKER = rf"""(?:{_HEADING})?+(?:{_TIME}[ \t])?
    (?:\[[^\[\]\n]{{1,16}}\][ ]?:?[ ]{{0,2}}){{0,2}}
    (?:(?:{_NAME}(?:[ ]?[(\[][^()\[\]\n]{{1,10}}[)\]])?(?:[ ]?:|\t)|A[0-9]{{0,2}}[.)]|[→>▶-])
    [ ]{{0,2}})?"""
_HESITANT_WORD = r"""네{1,3}|넵|예|아마도?|아|음|어|저기|잠시만요|잠깐만요|그게|그러니까
    |(?i:yes|yeah|sure|ok(?:ay)?|u[mh]|it's|it[ ]is|that's)"""
_HESITATION = rf"(?:(?:{_HESITANT_WORD})[,.…~ ]{{1,4}}){{0,3}}"
# 일 거예요 and 일걸요 end a guess, and count no days.
_GUESSING = "일[ ]?(?:거[예에야]|겁니|걸요|텐데)"

#: A pattern for the end of a value that is a whole answer.
ANSWER_END = rf"(?={_GUESSING}|[ ]?(?:{ANSWER_ENDING}(?![가-힣])|[.!~]*[ ]*(?:$|[\r\n]))|,)"

# What may stand between a label and the end of a question that asks for its value.
_ASKING = re.compile(
    r"""(?:[^\n.?:]{0,28}?
        (?:(?:알려|말씀|말해|불러|입력|적어|눌러|남겨|기재|기입|보내|찍어|확인|여쭤|여쭙)
             [가-힣 ]{0,8}?(?:주[세시십실셔]|줘|줄래|하세요|하십시오|부탁|바랍|될까|가능|겠|으세요)
           |부탁|필요[합해]|어떻게[ ]?[되돼]|뭐[예에야죠였지]|무엇|뭔가|몇[ ]?번[이인]
           |(?:어디|언제)(?:세요|신가|예요|에요|인가|죠|야|십니|입니|시죠))
        [^\n.?:]{0,40}+[.?]*+
      | [ ]?(?:번호)?[ ]?(?:[^\n.?:]{0,7}자리)?
        (?:(?:[은는도]|이)?요|[은는]?\?|[ ]?좀요?)(?![가-힣])[.?]*+
      | (?<=[A-Za-z])[A-Za-z ,']{0,30}(?:\?|please[.:]?)
    )""",
    re.VERBOSE,
)
_REST_OF_LINE = re.compile(r"[^\r\n]{1,40}+(?=\r?\n)")
_ENGLISH_REQUEST = re.compile(r"(?i:enter|provide|confirm|type|give me|tell me) your [a-z ]{0,20}$")
_SENTENCE_END = re.compile(r"[A-Za-z ]{0,20}[.:]?(?=\r?\n)")
# A turn that only asks for time, or grants it, comes before the answer.
_WAITING = rf"\s{{1,8}}+{_SPEAKER}(?:(?:{_HESITANT_WORD})[,.…~ ]{{0,4}}+){{1,3}}(?=\r?\n)"
_TURN = re.compile(
    rf"(?:{_WAITING}){{0,2}}\s{{1,8}}+{_SPEAKER}{_HESITATION}(?:(?:저는|제[ ]?건)[ ])?", re.VERBOSE
)
_OTHER_HALF = re.compile("(?:[앞뒤뒷][^\n.?]{0,5}자리|[뒤뒷](?:에|쪽|번호)|나머지)")
_AND = re.compile(r"[ ]?(?:번호)?(?:[^\n.?]{0,5}자리)?(?:[과와,]|이?랑|하고|[ ]및|[ ]그리고)?[ ]?")
_NEXT_VALUE = re.compile(r"[^\s,/]{1,40}+(?:[ ]?[,/][ ]?|[ ])")
_WORDED = ("PERSON", ROLE, "LOCATION")
_MAY_OWN_A_VALUE = (ROLE, "KR_BANK_ACCOUNT", "CREDIT_CARD", "PHONE_NUMBER", "EMAIL_ADDRESS")
_SAID_VALUE = re.compile(rf"[A-Za-z]{{0,20}}+[0-9]{{3,20}}+|{SYLLABLE}{{4}}")
_REACH_OF_QUESTION = 120
_ANOTHER_REQUEST = re.compile(r"\?|주[세시십]")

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
    (?P<agreed>{_SPEAKER}(?:{_AGREEMENT}|(?<=:[ ])[가-힣 ,.?]{{1,14}}+)\s{{1,8}}+){{0,2}}
    (?P<speaker>{_SPEAKER}){_HESITATION}(?:그리고[ ])?""",
    re.VERBOSE,
)
_SHORT_GROUP = re.compile(f"(?<!{SYLLABLE})(?!공일공){SYLLABLE}{{3}}[이구]")
_MOST_PIECES = 6


def answers(text: str, labels: Sequence[Field]) -> Iterator[Field]:
    """A field at the start of each turn that answers a question for a label's value."""
    asked: list[Field] = []
    for index, label in enumerate(labels):
        following = labels[index + 1] if index + 1 < len(labels) else None
        if following and _only_modifies(text, label, following):
            continue
        # A customer who is asked for an order number may well give a phone number.
        if label.kind not in (NOT_PERSONAL, VERSION):
            asked.append(label)
        if following and _AND.fullmatch(text, label.label_end, following.label_start):
            continue  # 성함과 생년월일
        limit = following.label_start if following else len(text)
        for end in _ends_of_question(text, label) if asked else ():
            yield from _answered(text, asked, end, limit)
        asked = []


def without_closing_remarks(text: str) -> str:
    """`text` up to the end of its last question for a value, if nothing else is asked after it."""
    for label in reversed(find_fields(text)):
        if end := next(_ends_of_question(text, label), 0):
            return text if _ANOTHER_REQUEST.search(text, end) else text[:end]
    return text


def _only_modifies(text: str, label: Field, following: Field) -> bool:
    """Whether `label` says whose the next one is: 계좌 비밀번호 asks for no account."""
    return (
        label.kind in _MAY_OWN_A_VALUE
        and not text.endswith(("번호", "연락처"), 0, label.label_end)
        and text[label.label_end : following.label_start] in ("", " ", "의 ")
    )


def _ends_of_question(text: str, label: Field) -> Iterator[int]:
    """Where an answer may follow: after the question, and after a remark that ends its line."""
    question = _ASKING.match(text, label.label_end)
    if not question and _ENGLISH_REQUEST.search(
        text, max(0, label.label_start - 36), label.label_start
    ):
        question = _SENTENCE_END.match(text, label.label_end)
    if question:
        yield question.end()
        if remark := _REST_OF_LINE.match(text, question.end()):
            yield remark.end()


def _answered(text: str, asked: Sequence[Field], end: int, limit: int) -> Iterator[Field]:
    """The answer's fields. `limit` is where the next label begins."""
    if not (turn := _TURN.match(text, end)):
        return
    position = turn.end()
    for label in asked:
        for start in (position, *_read_back(text, position, limit)):
            yield label._replace(start=start, form=Form.ANSWER)
        if not (value := _NEXT_VALUE.match(text, position)):
            break
        position = value.end()
    # "뒷자리도요" goes on with the same number, without naming it again.
    half = _OTHER_HALF.search(text, turn.end(), min(limit, turn.end() + _REACH_OF_QUESTION))
    question = half and _ASKING.match(text, half.end())
    if question and asked[-1].kind not in _WORDED and (turn := _TURN.match(text, question.end())):
        is_resident_number = text.startswith("주민", asked[-1].label_start)
        kind = "KR_RRN" if is_resident_number else asked[-1].kind
        yield asked[-1]._replace(kind=kind, start=turn.end(), form=Form.ANSWER)


def _read_back(text: str, start: int, limit: int) -> Iterator[int]:
    """Where the value at `start` is soon said again, as when the listener confirms it."""
    if not (value := _SAID_VALUE.match(text, start)):
        return
    for again in _SAID_VALUE.finditer(text, value.end(), min(limit, start + _REACH_OF_QUESTION)):
        if again[0] == value[0]:
            yield again.start()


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
