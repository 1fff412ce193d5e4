"""Fold the many spellings of a character into one, and map offsets back to the original."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from html import unescape
from urllib.parse import unquote

_ONE_FOR_ONE = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **dict.fromkeys(map(ord, "‐‑‒–—―−⁃﹘﹣⸺⸻˗➖"), ord("-")),
    **dict.fromkeys([0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], ord(" ")),
    **dict.fromkeys([0x00, 0x3164, 0xFFA0], ord(" ")),  # NUL and the Hangul fillers
    **dict.fromkeys([0x0B, 0x0C, 0x85, 0x2028, 0x2029], ord("\n")),
    **dict.fromkeys(map(ord, "∗＊✱"), ord("*")),
    **{0x1D7CE + index: ord("0") + index % 10 for index in range(50)},  # bold, monospace digits
    **dict.fromkeys(range(0xD800, 0xE000), 0xFFFD),  # a tokenizer cannot take lone surrogates
}

_INVISIBLE = "\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f\ufeff"
_REWRITTEN = re.compile(
    rf"""
      (?P<invisible>[{_INVISIBLE}]+)
    | (?P<decomposed>[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?
        | [가-힣][\u11a8-\u11c2] | [A-Za-z][\u0300-\u036f]{{1,3}})
    | (?P<dash>(?<=[0-9])[ㅡ─ー](?=[ ]?[0-9]) | (?<=[0-9][ ])[ㅡ─ー](?=[ ]?[0-9]))
    | (?P<percent>%[Ee][A-Da-d](?:%[89ABab][0-9A-Fa-f]){{2}} | (?<=[A-Za-z0-9])%40(?=[A-Za-z])
        | (?<=%[89ABab][0-9A-Fa-f])%20
        | (?<=[0-9])%(?:2[Dd]|20(?=[0-9]{{3}}))(?=[0-9]) | %2[Bb](?=82))
    | (?P<escape>\\u(?:(?:[A-Ca-c][0-9A-Fa-f]|[Dd][0-7])[0-9A-Fa-f]{{2}}|00(?:40|2[BDbd])))
    | (?P<reference>&\#(?:4[4-9][0-9]{{3}}|5[0-4][0-9]{{3}}|55[01][0-9]{{2}}|64|45
        |[Xx](?:[A-Ca-c][0-9A-Fa-f]|[Dd][0-7])[0-9A-Fa-f]{{2}});)
    | (?P<line_break>\\[nrt](?=[0-9가-힣\\]|[A-Za-z0-9_.+-]{{1,64}}@) | (?<=[가-힣.,!?])\\n)
    """,
    re.VERBOSE,
)


def _rewrite(match: re.Match[str]) -> str:
    found = match[0]
    match match.lastgroup:
        case "decomposed":
            return unicodedata.normalize("NFC", found)
        case "dash":
            return "-"
        case "percent":
            return unquote(found)
        case "escape":
            return chr(int(found[2:], 16))
        case "reference":
            return unescape(found)
        case "line_break":
            return "\t" if found[1] == "t" else "\n"
    return ""


class Folded:
    """`text` in NFC Hangul, with ASCII forms, plain dashes and spaces, and nothing invisible.

    Hangul, @ and dashes are decoded from `%XX`, `\\uXXXX` and `&#NNNNN;`, as logs hold them.
    """

    def __init__(self, original: str) -> None:
        same_length = original.translate(_ONE_FOR_ONE)
        # From each folded offset in `_marks` on, the original runs ahead by that `_shifts` entry.
        self._marks, self._shifts = array("q", [0]), array("q", [0])
        # An end offset stops short of invisible characters that follow it.
        self._end_shifts = array("q", [0])
        pieces, position = [], 0
        for match in _REWRITTEN.finditer(same_length):
            replacement = _rewrite(match)
            pieces += [same_length[position : match.start()], replacement]
            position = match.end()
            self._record(match, len(replacement))
        self.text = "".join([*pieces, same_length[position:]])

    def _record(self, match: re.Match[str], length: int) -> None:
        before = self._shifts[-1]
        after = before + len(match[0]) - length
        self._marks.append(match.end() - after)
        self._shifts.append(after)
        self._end_shifts.append(after if length else before)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in the original of `text[start:end]`."""
        index = bisect_left(self._marks, end)
        on_mark = index < len(self._marks) and self._marks[index] == end
        end_shift = self._end_shifts[index] if on_mark else self._shifts[index - 1]
        return start + self._shifts[bisect_right(self._marks, start) - 1], end + end_shift


def fold(text: str) -> str:
    """The folded text alone, for comparing values."""
    return Folded(text).text
