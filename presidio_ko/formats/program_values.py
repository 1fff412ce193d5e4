"""Tell the keys, ids and keywords that a program reads from the text that a person wrote.

The model is trained on language. Given `tool_calls` or `call_1` it guesses, and a wrong guess
breaks the program that reads the file. Such texts are left to the rules.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from presidio_ko.formats import shapes
from presidio_ko.formats.columns import CODE, Column, Scan, kind_of, read_by
from presidio_ko.korean.name_shapes import is_surely_name
from presidio_ko.korean.program_text import UUID

_TOKEN = re.compile(r"[!-~]+")
_WORDS_OF_KEY = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# The last word of a key whose value a program chose.
_OF_A_PROGRAM = frozenset(
    """id ids uuid guid oid key ref type kind class role status state code mode model version format
    encoding object method function tool action event op level reason hash sha checksum digest etag
    fingerprint signature cursor schema namespace lang language locale currency unit tier slug
    required enum pattern""".split()  # noqa: SIM905
)
# The last word of a key under which even one plain word may be a login or a name.
_OF_A_PERSON = frozenset(
    """author authors nick nickname handle alias owner assignee reporter reviewer by from to cc bcc
    sender recipient member members users names speaker manager customer who content text message
    body comment note notes memo answer value input output query prompt""".split()  # noqa: SIM905
)
# Keys that describe a field, as those of a JSON Schema do, and hold none of its values.
_DESCRIBES = frozenset(
    """description title label placeholder help enabled visible verified nullable length min max
    minimum maximum items properties at on count""".split()  # noqa: SIM905
)
_GENERATED = re.compile(
    rf"""{UUID} | (?=.*\d)(?=.*[a-fA-F])[0-9a-fA-F]{{16,}}
    | (?:call|toolu|srvtoolu|tool|msg|chatcmpl|cmpl|resp|req|run|step|thread|asst|file|fc|rs|evt
        |item|doc|chunk|node|task|job|order|ord|txn?|trace|span|batch|conv)[_-][\w-]+
    | \d{{4}}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?
    | (?:application|text|image|audio|video)/[\w.+-]+""",
    re.VERBOSE | re.ASCII,
)
_COUNTED = re.compile(r"[a-z]+(?:[_-][a-z]+)*[_-]\d{1,6}")
_KEYWORD = re.compile(r"[a-z]+(?:[_.-][a-z]+|[A-Z][a-z]+)*|[A-Z]+(?:_[A-Z]+)*|[a-z]{2}[-_][A-Z]{2}")
# Beside one of these, `name` is a function's and `id` is a call's or a message's.
_OF_A_CALL = frozenset(
    """arguments args input parameters input_schema function tool_call_id tool_use_id call_id
    choices""".split()  # noqa: SIM905
)
_HANGUL_WORD = re.compile("[가-힣]+")


@lru_cache(maxsize=4096)
def _last_word(key: str) -> str:
    words = _WORDS_OF_KEY.findall(key[-64:]) if key.isascii() else []
    return words[-1].lower() if words else ""


def describes_a_field(key: str) -> bool:
    """Whether `key` says something about the field above it, and holds none of its values."""
    return _last_word(key) in _DESCRIBES or is_chosen_by_program(key)


def is_chosen_by_program(key: str) -> bool:
    """Whether the values of `key` are ids, types or the like."""
    return _last_word(key) in _OF_A_PROGRAM


def is_token(text: str) -> bool:
    """Whether `text` is one run of ASCII characters with no space, as ids and paths are."""
    return _TOKEN.fullmatch(text) is not None


def value_column(text: str, key: str, column: Column | None) -> Column | None:
    """`column`, or one that keeps the model away if `text` under `key` is a program's value."""
    if not is_token(text) or (column and (column.bound or column.scan is not Scan.TEXT)):
        return column
    if column and column.entity and not column.doubtful:
        return column
    if _GENERATED.fullmatch(text):
        # Only a label makes a timestamp a birthday. It would also make any id a login.
        return CODE
    word = _last_word(key)
    if word in _OF_A_PROGRAM and _COUNTED.fullmatch(text):
        return CODE
    if word in _OF_A_PROGRAM:
        return read_by(Scan.FIRM, column) if column else CODE
    is_plain_key = bool(word) and word not in _OF_A_PERSON and not (column and column.entity)
    if _KEYWORD.fullmatch(text) and (is_plain_key or "_" in text):
        return read_by(Scan.FIRM, column) if column else CODE
    return column


def name_column(name: str) -> Column | None:
    """How a field's name is read. One that holds a person's name among other words is text."""
    starts = (word[:3] for word in _HANGUL_WORD.findall(name))  # a particle may follow the name
    return None if " " in name.strip() and any(map(is_surely_name, starts)) else CODE


class Siblings:
    """What the keys of one object, and the key above it, say about each of its entries."""

    def __init__(self, keys: Sequence[str], parent: str) -> None:
        self._keys, self._parent = keys, parent

    @cached_property
    def _are_people(self) -> bool:
        return 2 * sum(map(_is_name, self._keys)) >= len(self._keys)

    def key_column(self, key: str, is_record: bool) -> Column | None:
        """How `key` is read. Keys are data where an object maps people to something."""
        if _is_name(key) and (is_record or self._are_people):
            return None
        return name_column(key)

    def value_column(self, key: str, value: object, column: Column) -> Column:
        """`column`, unless `value` is the name or the id of a function call."""
        if key not in ("name", "id") or column.bound or column.keep:
            return column
        in_call = self._parent == "function" or not _OF_A_CALL.isdisjoint(self._keys)
        return CODE if in_call and isinstance(value, str) and is_token(value) else column


@lru_cache(maxsize=4096)
def _is_name(key: str) -> bool:
    return len(key) <= 64 and shapes.looks_like_a_name(key) and not kind_of(key)
