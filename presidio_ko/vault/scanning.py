"""Finding a vault's tokens in any text, and telling how much of a stream may still become one."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from presidio_ko.vault import tokens
from presidio_ko.vault.tenant_keys import encrypted_length
from presidio_ko.vault.tokens import BASE64, Original

if TYPE_CHECKING:
    from presidio_ko.vault.store import TokenStore

# Markdown's escapes, doubled inside JSON, and JSON's escapes of Hangul.
_ESCAPE = re.compile(r"\\{1,2}([_.@:-])|\\u((?:[A-Ca-c][0-9A-Fa-f]|[Dd][0-7])[0-9A-Fa-f]{2})")
_OPEN_ESCAPE = re.compile(r"(?:\\{1,2}|\\u[0-9A-Fa-f]{0,3})\Z")
_EMAIL_ANCHOR = f"[A-Za-z2-7]{{{tokens.EMAIL_ANCHOR_LENGTH}}}"
_SHORTEST_CUT_TOKEN = 6  # one that a model shortened cannot restore, but must be counted
# Each consumes one character only, so that a look-alike cannot swallow a token that overlaps it.
_CANDIDATE = re.compile(
    rf"T(?=OK:(?P<token>{BASE64}{{{_SHORTEST_CUT_TOKEN},{tokens.TOKEN_LENGTH}}}))"
    rf"|E(?=NC:(?P<encrypted>{BASE64}{{20,}}))"
    r"|H(?=MAC:(?P<hmac>[0-9a-f]{64}))"
    rf"|_(?=(?P<fake>{BASE64}{{{tokens.ANCHOR_LENGTH}}}))"
    rf"|[Uu](?=(?i:ser)\.(?P<email>{_EMAIL_ANCHOR})@)",
    re.ASCII,
)
# Tells `박서윤_RjIzbT` from `보고서_202401` and `max_length`, to count it if it is unknown.
_LOOKS_LIKE_A_FAKE = re.compile(
    rf"(?<=[가-힣0-9{tokens.HANJA}])_(?![A-Z]?[a-z_-]{{5}}|[0-9_-]{{6}}|[A-Z]{{6}}){BASE64}{{6}}"
)
_OPEN_ANCHOR = f"(?:_{BASE64}{{0,{tokens.ANCHOR_LENGTH - 1}}})?"
# Any beginning of a prefix, or of an e-mail alias up to its `@`, reads as an ASCII fake too.
_OPEN_TOKEN = re.compile(
    rf"(?:(?:{tokens.HANGUL_FAKE}|{tokens.ASCII_FAKE}|[{tokens.HANJA}]{{1,4}}){_OPEN_ANCHOR}"
    rf"|{tokens.FAKE_PROVINCE}(?: [가-힣]{{0,10}}){{1,2}}(?: [0-9]{{0,3}})?{_OPEN_ANCHOR}"
    rf"|TOK:{BASE64}{{0,{tokens.TOKEN_LENGTH - 1}}}|ENC:{BASE64}{{0,19}}"
    rf"|(?i:user)\.{_EMAIL_ANCHOR}@{tokens.DOMAIN})\Z"
)
_LONGEST_OPEN_TOKEN = 300
_OPEN_ENCRYPTED = re.compile(rf"ENC:({BASE64}{{4,}})\Z")


class Found(NamedTuple):
    """Something shaped like a token, by its offsets in the text."""

    start: int
    end: int
    #: Whether this tenant issued it. If so and it has no original, it was erased or never had one.
    ours: bool = False
    original: Original | None = None
    #: An HMAC or a search token, which is not meant to restore.
    one_way: bool = False


class Scan:
    """The places in one text that may be tokens. No vault is asked until `resolve`."""

    def __init__(self, text: str) -> None:
        # Each place where an escape was undone, and how far the text is ahead from there on.
        self._marks: list[int] = []
        self._shifts = [0]
        self._plain = _ESCAPE.sub(self._unescape, text) if "\\" in text else text
        self.candidates = list(_CANDIDATE.finditer(self._plain))

    def _unescape(self, escape: re.Match[str]) -> str:
        self._marks.append(escape.start() - self._shifts[-1])
        self._shifts.append(self._shifts[-1] + len(escape[0]) - 1)
        return escape[1] or chr(int(escape[2], 16))

    def _offset(self, position: int) -> int:
        return position + self._shifts[bisect_left(self._marks, position)]

    def open_from(self) -> int:
        """Where a token may have begun that more text would complete; else the text's length."""
        plain = self._plain
        word = _OPEN_TOKEN.search(plain, max(len(plain) - _LONGEST_OPEN_TOKEN, 0))
        start = word.start() if word else len(plain)
        encrypted = _OPEN_ENCRYPTED.match(plain, max(plain.rfind("ENC:"), 0))
        if encrypted and len(encrypted[1]) < (encrypted_length(encrypted[1][:4]) or 0):
            start = min(start, encrypted.start())
        return self._offset(start)

    def _identify(self, known: "_Known") -> list[Found]:
        every = [found for match in self.candidates if (found := known.identify(match))]
        ours = _leftmost([found for found in every if found.ours])
        ends = [found.end for found in ours]
        others = [
            found
            for found in every
            if (after := bisect_left(ends, found.start + 1)) == len(ours)
            or found.end <= ours[after].start
        ]
        return [
            found._replace(start=self._offset(found.start), end=self._offset(found.end))
            for found in _leftmost(ours + others)
        ]


def without_open_escape(text: str) -> str:
    """`text` up to an escape that the next chunk may complete."""
    escape = _OPEN_ESCAPE.search(text, max(len(text) - 5, 0))
    return text[: escape.start()] if escape else text


def count_token_shapes(text: str) -> int:
    """How many places in `text` look like a token or a fake that some vault could restore."""
    shapes = [
        Found(match.start(), match.end(match.lastgroup or 0))
        for match in Scan(text).candidates
        if not match["hmac"]
        and (not match["fake"] or _LOOKS_LIKE_A_FAKE.match(match.string, match.start()))
    ]
    return len(_leftmost(shapes))


def resolve(scans: Sequence[Scan], store: "TokenStore") -> list[list[Found]]:
    """For each scan, its tokens and their look-alikes, in order and never overlapping."""
    known = _Known([match for scan in scans for match in scan.candidates], store)
    return [scan._identify(known) if scan.candidates else [] for scan in scans]


class _Known:
    """What the vault has for a set of candidates, fetched in bulk."""

    def __init__(self, candidates: Sequence[re.Match[str]], store: "TokenStore") -> None:
        self._keys = store.keys
        anchors = {match["fake"] or (match["email"] or "").lower() for match in candidates}
        self._aliases = store.aliases(anchors - {""})
        wanted = {match["token"] for match in candidates if match["token"]}
        wanted.update(token for each in self._aliases.values() for _, token in each)
        self._originals: Mapping[str, Original | None] = store.originals(wanted)

    def identify(self, match: re.Match[str]) -> Found | None:
        kind = match.lastgroup or ""
        body, start, end = match[kind], match.start(), match.end(kind)
        if kind == "token":
            if body in self._originals:
                return Found(start, end, True, self._originals[body])
            is_search_token = self._keys.is_search_token(body)
            return Found(start, end, is_search_token, one_way=is_search_token)
        if kind == "hmac":
            return Found(start, end, True, one_way=True) if self._keys.is_hmac(body) else None
        if kind == "encrypted":
            body = body[: encrypted_length(body[:4])]
            original = self._keys.decrypt(body)
            return Found(start, match.start(kind) + len(body), original is not None, original)
        longest = max(self._matching_aliases(match), key=lambda f: f.end - f.start, default=None)
        ordinary = kind == "fake" and body not in self._aliases
        if longest or (ordinary and not _LOOKS_LIKE_A_FAKE.match(match.string, start)):
            return longest
        return Found(start, end)

    def _matching_aliases(self, match: re.Match[str]) -> Iterator[Found]:
        for alias, token in self._aliases.get(match["fake"] or match["email"].lower(), ()):
            start = match.end("fake") - len(alias) if match["fake"] else match.start()
            written = match.string[max(start, 0) : start + len(alias)]
            if alias == (written if match["fake"] else written.lower()):
                yield Found(start, start + len(alias), True, self._originals.get(token))


def _leftmost(found: list[Found]) -> list[Found]:
    kept: list[Found] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or each.start >= kept[-1].end:
            kept.append(each)
    return kept
