"""In a conversation, a question for a value is the label of its answer."""

import re
from collections.abc import Iterator, Sequence

from presidio_ko.korean.field_labels import Field, Form, find_fields
from presidio_ko.korean.field_names import NOT_PERSONAL, ROLE, VERSION
from presidio_ko.korean.particles import ANSWER_ENDING
from presidio_ko.korean.spoken_digits import SYLLABLE
from presidio_ko.korean.turns import TURN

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
_OTHER_HALF = re.compile("(?:[앞뒤뒷][^\n.?]{0,5}자리|[뒤뒷](?:에|쪽|번호)|나머지)")
_AND = re.compile(r"[ ]?(?:번호)?(?:[^\n.?]{0,5}자리)?(?:[과와,]|이?랑|하고|[ ]및|[ ]그리고)?[ ]?")
_NEXT_VALUE = re.compile(r"[^\s,/]{1,40}+(?:[ ]?[,/][ ]?|[ ])")
_WORDED = ("PERSON", ROLE, "LOCATION")
_MAY_OWN_A_VALUE = (ROLE, "KR_BANK_ACCOUNT", "CREDIT_CARD", "PHONE_NUMBER", "EMAIL_ADDRESS")
_SAID_VALUE = re.compile(rf"[A-Za-z]{{0,20}}+[0-9]{{3,20}}+|{SYLLABLE}{{4}}")
_REACH_OF_QUESTION = 120
_ANOTHER_REQUEST = re.compile(r"\?|주[세시십]")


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
    if not (turn := TURN.match(text, end)):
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
    if question and asked[-1].kind not in _WORDED and (turn := TURN.match(text, question.end())):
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
