"""Which question each text of a conversation may answer, so that the question labels its value."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from presidio_ko.conversations.request_texts import Kind, Passage
from presidio_ko.korean.dialogue import without_closing_remarks
from presidio_ko.korean.field_labels import find_fields
from presidio_ko.korean.folding import fold

# How much of the end of a text is searched for a question, how much of that is scanned, and how
# much of the next text can be its answer.
_ENDING_LENGTH, _QUESTION_LENGTH, _ANSWER_LENGTH = 600, 150, 200
_NUMBERED_LINE = re.compile(r"^[ *]{0,4}([1-9])[.)][ *]{1,4}(.+)", re.MULTILINE)
_JSON_STRING = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?')


class Exchange(NamedTuple):
    """A question with its answer on the next line, as the rules read a dialogue."""

    text: str
    #: Where the answer begins in `text`, and where it begins in its own message.
    answer_start: int
    origin: int


def endings_before(passages: Sequence[Passage], previous: str) -> Iterator[tuple[str, ...]]:
    """For each passage, the ends of the text just before it and of the model's last turn.

    These differ when a system note, or another part of the same message, stands between them.
    `previous` is the text that came before the first passage.
    """
    previous = by_model = previous[-_ENDING_LENGTH:]
    for passage in passages:
        if passage.kind is Kind.TEXT:
            yield tuple(dict.fromkeys([previous] if passage.by_model else [previous, by_model]))
            previous = passage.text[-_ENDING_LENGTH:]
            by_model = previous if passage.by_model else by_model
            continue
        yield ()
        # A structured reply, or a call to a tool that asks the user, holds its question in JSON.
        if passage.kind is Kind.JSON and passage.by_model:
            by_model = _prose_in(passage.text)[-_ENDING_LENGTH:]


def exchanges(ending: str, text: str) -> Iterator[Exchange]:
    """The ways in which `text` may answer what `ending` asks for."""
    ending, answer = fold(ending).strip(), text[:_ANSWER_LENGTH]
    asked = [(without_closing_remarks(ending)[-_QUESTION_LENGTH:], answer, 0)]
    # "1. 성함 2. 생년월일" is answered line by line, under the same numbers.
    items = dict(_NUMBERED_LINE.findall(ending))
    asked += [
        (f"{items[line[1]].strip(' *:?.')} 알려 주세요.", line[2], line.start(2))
        for line in _NUMBERED_LINE.finditer(answer)
        if line[1] in items
    ]
    for question, reply, origin in asked:
        if find_fields(question):
            yield Exchange(f"{question}\n{reply}", len(question) + 1, origin)


def _prose_in(json_text: str) -> str:
    """The string values of `json_text` that have several words, one on each line."""
    values = (json.loads(string) for string, colon in _JSON_STRING.findall(json_text) if not colon)
    return "\n".join(value for value in values if " " in value)
