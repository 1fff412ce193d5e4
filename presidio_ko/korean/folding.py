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

# Arabic-Indic, Devanagari, Thai and the other decimal digits of Unicode's first plane.
_OTHER_DIGITS = {
    code: ord(str(unicodedata.decimal(chr(code))))
    for code in range(0x660, 0xAC00)
    if chr(code).isdecimal()
}
_EVERY_ONE_FOR_ONE = _ONE_FOR_ONE | _OTHER_DIGITS | dict.fromkeys(map(ord, "ⓞⓄ"), ord("⓪"))

_INVISIBLE = "\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f\ufeff"
# Tokens derive from what these and `_ONE_FOR_ONE` make of a value, so neither may ever change.
_TOKEN_REWRITES = rf"""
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
    """

# Circled, raised and Hanja digits. One alone marks an item or a footnote, or is a word.
_ORNATE = "⓪①-⑨⓿❶-❾➀-➈➊-➒⓵-⓽⑴-⑼⒈-⒐⁰¹²³⁴-⁹₀-₉〇零一二三四五六七八九"
_MORE_REWRITES = rf"""
      (?P<ornate>(?<=[{_ORNATE}])[{_ORNATE}] | [{_ORNATE}](?=[{_ORNATE}])
        | (?<=[0-9-])[{_ORNATE}](?=[0-9]) | (?<=[0-9])[{_ORNATE}](?=-[0-9]))
    | (?P<any_escape>\\{{1,4}}u[0-9A-Fa-f]{{4}})
    | (?P<utf8>\\x[Ee][A-Da-d](?:\\x[89ABab][0-9A-Fa-f]){{2}})
    | (?P<markdown>\\{{1,2}}(?:[-+@()*/] | (?<=[A-Za-z0-9]\\)_
        | \.(?=[0-9]|[\w\\.-]{{1,64}}@|(?:com|net|org|co|kr|go|or|ac|io|edu)(?![A-Za-z]))))
    | (?P<any_reference>&(?:\#[0-9]{{2,5}}|\#[Xx][0-9A-Fa-f]{{2,4}}
        |nbsp|lt|gt|amp|quot|apos|commat|period|hyphen|ndash|minus);)
    | (?P<any_line_break>\\\\[nrt](?=[0-9가-힣]|\\\\[nt])|\\[nrt](?=[A-Z]))
    | (?P<percent_beside_value>%(?:2[0-9A-Fa-f]|3[A-Fa-f]|[57][BDbd]|0[9ADad])
        (?:(?<=[0-9]{{7}}%..)|(?=[0-9][0-9-]{{9}}|[A-Za-z][\w.-]{{0,63}}+(?:@|%40)))
        | (?<=[A-Za-z])%3[Dd](?=[A-Za-z0-9]|%[Ee]) | %26(?=\w{{1,30}}+%3[Dd]))
    """
_FOR_TOKENS = re.compile(_TOKEN_REWRITES, re.VERBOSE)
_FOR_READING = re.compile(f"{_TOKEN_REWRITES}|{_MORE_REWRITES}", re.VERBOSE)
# Most texts need no folding, and these tell so faster than folding does.
_NEEDS_TRANSLATING = re.compile(f"[{re.escape(''.join(map(chr, _EVERY_ONE_FOR_ONE)))}]")
_MAY_NEED_REWRITING = re.compile(rf"[{_INVISIBLE}{_ORNATE}\u0300-\u036f\u1100-\u11c2ㅡ─ー%&\\]")


def _rewrite(match: re.Match[str]) -> str:
    found = match[0]
    match match.lastgroup:
        case "decomposed":
            return unicodedata.normalize("NFC", found)
        case "dash":
            return "-"
        case "percent" | "percent_beside_value":
            return unquote(found)
        case "escape":
            return chr(int(found[2:], 16))
        case "reference":
            return unescape(found)
        case "line_break" | "any_line_break":
            return "\t" if found[-1] == "t" else "\n"
        case "ornate":
            return str(int(unicodedata.numeric(found)))
        case "utf8":
            return unquote(found.replace("\\x", "%"))
        case "markdown":
            return found[-1]
        case "any_escape":
            return chr(int(found[-4:], 16)).translate(_EVERY_ONE_FOR_ONE)
        case "any_reference":
            return unescape(found).translate(_EVERY_ONE_FOR_ONE)
    return ""


class Folded:
    """A text with one spelling for each character, and the way back to the original's offsets.

    `text` has composed Hangul, ASCII digits and punctuation, and nothing invisible. The escapes of
    JSON, Markdown, HTML and URLs are decoded, since logs and exports hold values in them.
    """

    def __init__(self, original: str) -> None:
        same_length = original
        if _NEEDS_TRANSLATING.search(original):
            same_length = original.translate(_EVERY_ONE_FOR_ONE)
        # `_marks` are the folded offsets at which a rewrite ends. From each on, an original offset
        # is the folded one plus the matching entry of `_shifts`.
        self._marks, self._shifts = array("q", [0]), array("q", [0])
        # An end offset stops short of invisible characters that follow it.
        self._end_shifts = array("q", [0])
        pieces, position = [], 0
        may_need = _MAY_NEED_REWRITING.search(same_length)
        for match in _FOR_READING.finditer(same_length) if may_need else ():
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


def fold_for_tokens(value: str) -> str:
    """The part of `fold` that stored tokens derive from. It stays the same in every release."""
    return _FOR_TOKENS.sub(_rewrite, value.translate(_ONE_FOR_ONE))
