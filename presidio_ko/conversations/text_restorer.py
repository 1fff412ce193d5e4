"""Restoring one text, whole or as it arrives. The result is the same wherever chunks split."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field

from presidio_ko.conversations.stand_ins import Mention, StandIns
from presidio_ko.errors import InputError
from presidio_ko.korean import particles
from presidio_ko.korean.canonical import plain

# JSON may spell Hangul as \uXXXX. An escaped backslash is matched so that it begins no escape.
_ESCAPE = re.compile(r"\\\\|\\u((?:[A-Ca-c][0-9A-Fa-f]|[Dd][0-7])[0-9A-Fa-f]{2})")
_OPEN_ESCAPE = re.compile(r"\\(?:u[0-9A-Fa-f]{0,3})?\Z")
_JSON_START = re.compile(r'(?:```(?:json)?)?(?:\{"|\[+(?:"|\{"))')
_JSON_MARK = re.compile(r'(?s)\\.?|["{}\[\]]')
_JSON_INTEGER = re.compile("[1-9][0-9]*")
_HEAD_LENGTH = 16


@dataclass
class Tally:
    """What restoring has done so far."""

    restored: Counter[str] = field(default_factory=Counter)
    unresolved: int = 0


class TextRestorer:
    """Takes a text in chunks, and holds back only what may be a stand-in or its particle."""

    def __init__(self, stand_ins: StandIns, tally: Tally) -> None:
        self._stand_ins, self._tally = stand_ins, tally
        self._open_escape = ""
        # What is held back, with escapes decoded, and how each of its characters was written.
        # The first character is the last one that was released: it tells where a word begins.
        self._held, self._written = " ", [""]
        self._json = _JsonPosition()
        self._left_as_written: list[str] = []

    def feed(self, chunk: str, *, last: bool = False) -> str:
        """The text that can be released after `chunk`. With `last`, that is all the rest."""
        if not isinstance(chunk, str):
            raise InputError(f"A chunk must be a str, not {type(chunk).__name__}.")
        self._hold(chunk, last)
        text = self._held
        mentions = self._stand_ins.find(text, 1)
        cut = len(text) if last else self._safe_cut(mentions)
        pieces, position = [], 1
        for mention in mentions:
            if mention.end > cut:
                break
            if mention.start >= position:
                pieces.append(self._released(position, mention.start))
                piece, position = self._restored(mention)
                pieces.append(piece)
        pieces.append(self._released(position, cut))
        self._held, self._written = text[cut - 1 :], self._written[cut - 1 :]
        if last:
            self._tally.unresolved += self._stand_ins.count_tokens("".join(self._left_as_written))
        return "".join(pieces)

    def _hold(self, chunk: str, last: bool) -> None:
        text, position, decoded = self._open_escape + chunk, 0, [self._held]
        for escape in _ESCAPE.finditer(text):
            before = text[position : escape.start() if escape[1] else escape.end()]
            decoded.append(before)
            self._written += before
            if escape[1]:
                decoded.append(chr(int(escape[1], 16)))
                self._written.append(escape[0])
            position = escape.end()
        unfinished = None if last else _OPEN_ESCAPE.search(text, max(position, len(text) - 5))
        self._open_escape = unfinished[0] if unfinished else ""
        rest = text[position : len(text) - len(self._open_escape)]
        self._written += rest
        self._held = "".join([*decoded, rest])

    def _safe_cut(self, mentions: list[Mention]) -> int:
        """The last place that parts no stand-in, nor a stand-in from its particle."""
        text = self._held
        cut = self._stand_ins.open_from(text, 1)
        for mention in reversed(mentions):
            if mention.start < cut and (
                self._particle(mention)[1] > cut or particles.UNDECIDED.fullmatch(text, mention.end)
            ):
                cut = mention.start
        return cut

    def _particle(self, mention: Mention) -> tuple[str, int]:
        if mention.original is None:
            return "", mention.end
        return particles.refit(plain(mention.original.value), self._held, mention.end)

    def _released(self, start: int, end: int) -> str:
        text = "".join(self._written[start:end])
        self._json.advance(text)
        if self._stand_ins.uses_vault:
            self._left_as_written.append(self._held[start:end])
        return text

    def _restored(self, mention: Mention) -> tuple[str, int]:
        """What is written for `mention` and its particle, and where they end."""
        self._left_as_written.append(" ")
        if mention.original is None:
            self._tally.unresolved += 1
            written = "".join(self._written[mention.start : mention.end])
            self._json.advance(written)
            return written, mention.end
        self._tally.restored[mention.original.entity_type] += 1
        value = self._json.encoded(mention.original.value)
        particle, end = self._particle(mention)
        self._json.advance(particle)
        return value + particle, end


class _JsonPosition:
    """Whether the text so far is the beginning of JSON, and whether it ends inside a string."""

    def __init__(self) -> None:
        self._head = ""
        self._depth = 0
        self._in_string = self._after_backslash = False

    def advance(self, text: str) -> None:
        if not text:
            return
        if len(self._head) < _HEAD_LENGTH:
            self._head += "".join(text.split())[:_HEAD_LENGTH]
        skipped, self._after_backslash = self._after_backslash, False
        for mark in _JSON_MARK.findall(text, skipped):
            if mark == '"':
                self._in_string = not self._in_string
            elif mark == "\\":
                self._after_backslash = True
            elif not self._in_string:
                self._depth += (mark in "{[") - (mark in "}]")

    def encoded(self, value: str) -> str:
        """`value` as it must be written here. A quote or a line break in it would break JSON."""
        if self._depth <= 0 or not _JSON_START.match(self._head[:_HEAD_LENGTH]):
            self._head += "."  # a value is never the beginning of JSON
            return value
        quoted = json.dumps(value, ensure_ascii=False)
        if self._in_string:
            return quoted[1:-1]
        # Where a schema asks for a number, a model writes the stand-in without quotes.
        return value if _JSON_INTEGER.fullmatch(value) else quoted
