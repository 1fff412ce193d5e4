"""The speakers of a KakaoTalk export, whose names are hidden wherever they stand in it.

A display name is anything that its owner likes: 엄마, 영업1팀 김하늘, sky☆. No detector knows
those, but the layout does.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import IO

from presidio_ko.formats.columns import AUTHOR
from presidio_ko.formats.editing import Editor, Piece
from presidio_ko.korean.folding import Folded, fold
from presidio_ko.korean.name_shapes import may_be_name
from presidio_ko.korean.surnames import COMPOUND_SURNAME
from presidio_ko.korean.words import ends_word, is_before_title, is_ordinary_word
from presidio_ko.spans import Span, settle

# It has no seconds, unlike that of a log such as [INFO] [15:21:07].
_TIME = r"(?:(?:오전|오후|[AP]M)[^\S\n]?)?\d\d?:\d\d(?:[^\S\n]?[AaPp][Mm])?"
_DATE = r"""(?:\d{4}년[ ]?\d\d?월[ ]?\d\d?일 | \d{4}[./-][ ]?\d\d?[./-][ ]?\d\d?\.?
    | [A-Z][a-z]{2,8}[ ]\d\d?,[ ]\d{4}(?:,|[ ]at)?)"""
_STAMP = rf"{_DATE}[^\S\n]{_TIME}"
_NAME = r"[^\r\n]{1,60}?"
_SPEAKER = re.compile(
    rf"""(?<![^\r\n])(?: \[(?P<windows>{_NAME})\][ ]\[{_TIME}\]   # [김하늘] [오후 3:21] …
        | {_STAMP},[ ](?P<mobile>{_NAME})[ ]:(?=\s|\Z) )  # 2026. 3. 2. 오후 3:21, 김하늘 : …""",
    re.VERBOSE,
)
# People who never write are named in the title, and in the notices of who came and went.
_NOTICE = re.compile(
    rf"""^(?:{_STAMP}[,:][ ])?+(?P<names>[^\r\n]{{1,2000}}님)
        (?: 이[ ](?:들어왔|나갔|(?:부?방장)이[ ]되었)습니다 | 을[ ](?:초대(?:했|하였)|내보냈)습니다
          | 과[ ]카카오톡[ ]대화\s*$ )""",
    re.VERBOSE,
)
_BETWEEN_NAMES = re.compile(r"[ ]?님(?:이[ ]|과[ ]|,[ ]|$)|,[ ]")
_ENGLISH_NOTICE = re.compile(
    rf"""^(?:KakaoTalk[ ]Chats[ ]with[ ](?P<title>{_NAME})\s*$
    | (?:{_STAMP}[,:][ ])?+(?P<who>{_NAME})[ ](?:joined|left)[ ]this[ ]chatroom)""",
    re.VERBOSE,
)
_WORD = re.compile(r"[가-힣]+|[A-Z][a-z]{2,}")
_SURNAME = re.compile(f"{COMPOUND_SURNAME}(?=..)|.")
# How a given name is called: 하늘아, 하늘이가, 민수야.
_CALLED = re.compile(r"(?:[아야]|이[가는도랑네야]|이한테|언니|오빠|누나|형|쌤)(?![가-힣])")
# What the app writes for the exporter and for someone who has left.
_NO_NAMES = ("회원님", "(알 수 없음)", "(알수없음)", "(Unknown)", "you", "You")
_HEAD_CHARACTERS, _LONGEST_LINE, _LONGEST_NAME = 20_000, 4_000, 60
_SCORE = 1.0


class Speakers:
    """The people of one export. For any other text there are none."""

    def __init__(self, reader: IO[str], editor: Editor) -> None:
        """Read the names from `reader`, which is then put back to where it stood."""
        self._names: set[str] = set()
        #: The forms that are looked for in messages, by their first character. Each is marked True
        #: if it counts wherever it stands as a word, and False if only where somebody is addressed.
        self._forms: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        self._lengths: dict[str, list[int]] = {}
        start = reader.tell()
        if not editor.restores and _SPEAKER.search(fold(reader.read(_HEAD_CHARACTERS))):
            reader.seek(start)
            self._learn(sorted(set(_names(reader)).difference(_NO_NAMES)), editor)
        reader.seek(start)

    def added_to(self, spans: list[Span], text: str) -> list[Span]:
        """`spans`, and each place in `text` that names a speaker."""
        if not self._names:
            return spans
        folded = Folded(text)
        places = (*self._as_speakers(folded.text), *self._mentions(folded.text))
        named = (Span(*folded.original_span(*each), "PERSON", _SCORE) for each in places)
        return settle([*spans, *named], text)

    def _learn(self, names: list[str], editor: Editor) -> None:
        # The policy may allow a name, or not ask for names at all. It cannot judge an emoji.
        *found, of_any = editor.find([Piece(name, column=AUTHOR) for name in (*names, "홍길동")])
        for name, spans in zip(names, found, strict=True):
            is_whole = [span[:3] for span in spans] == [(0, len(name), "PERSON")]
            if is_whole or (of_any and not any(map(str.isalnum, name))):
                self._names.add(name)
                for form, is_plain in _forms(name):
                    forms = self._forms[form[0]]
                    forms[form] = forms.get(form, False) or is_plain
        self._lengths = {
            first: sorted({*map(len, forms)}, reverse=True) for first, forms in self._forms.items()
        }

    def _as_speakers(self, text: str) -> Iterator[tuple[int, int]]:
        for match in _SPEAKER.finditer(text):
            if match[layout := match.lastgroup or 0].strip() in self._names:
                yield match.span(layout)

    def _mentions(self, text: str) -> Iterator[tuple[int, int]]:
        for start, first in enumerate(text):
            for length in self._lengths.get(first, ()):
                end = start + length
                is_plain = self._forms[first].get(text[start:end]) if end <= len(text) else None
                if is_plain is not None and _is_mention(text, start, end, is_plain):
                    yield start, end
                    break


def _names(reader: IO[str]) -> Iterator[str]:
    for line in map(fold, iter(partial(reader.readline, _LONGEST_LINE), "")):
        if match := _SPEAKER.match(line):
            names = [match[match.lastgroup or 0]]
        elif "님" in line and (match := _NOTICE.match(line)):
            names = _BETWEEN_NAMES.split(match["names"])
        else:
            match = _ENGLISH_NOTICE.match(line)
            names = [match["title"] or match["who"]] if match else []
        yield from (name.strip() for name in names if 0 < len(name.strip()) <= _LONGEST_NAME)


def _forms(name: str) -> Iterator[tuple[str, bool]]:
    """The display name, and the full and given names within it."""
    yield name, len(name) > 1 and any(map(str.isalpha, name))
    words = _WORD.findall(name)
    for word in words:
        if word.isascii():
            yield word, True
        elif may_be_name(word):
            yield word, True
            surname = _SURNAME.match(word)
            if surname and len(given := word[surname.end() :]) > 1:
                yield given, not is_ordinary_word(given)
        elif len(words) == 1:
            yield word, len(word) > 1 and not is_ordinary_word(word)  # as in 하늘♥


def _is_mention(text: str, start: int, end: int, is_plain: bool) -> bool:
    before, after = text[start - 1 : start], text[end : end + 1]
    if text[start].isascii() and before.isascii() and before.isalnum():
        return False
    if text[end - 1].isascii() and after.isascii() and after.isalnum():
        return False
    if end - start < 3 and before.isalpha() and text[start].isalpha():
        return False
    if before == "@" or is_before_title(text, end) or _CALLED.match(text, end):
        return True
    return is_plain and (end - start > 2 or ends_word(text, end))
