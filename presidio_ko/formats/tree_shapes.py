"""Recognize the shapes in nested data: objects, lists of field names and data frames."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from presidio_ko.formats import program_values
from presidio_ko.formats.columns import kind_of

#: The key of the value in an entry such as {"name": "휴대폰", "value": ...}.
HOLDS_ITS_VALUE = re.compile(
    r"(?i)(?:field|string|attr(?:ibute)?|param|old|new)?_?(?:values?|val)"
    r"|v|answer|response|data|값|입력값|내용|답변|응답"
)


class Entries(list[tuple[str, Any]]):
    """The keys and values of a JSON object, in which a key may be repeated."""


def entries_of(value: Any) -> Sequence[tuple[Any, Any]] | None:
    """The keys and values of `value` if it is an object, and None otherwise."""
    if isinstance(value, Entries):
        return value
    return list(value.items()) if isinstance(value, Mapping) else None


def is_list(value: Any) -> bool:
    """Whether `value` is an array."""
    return isinstance(value, list | tuple) and not isinstance(value, Entries)


def field_names(value: Any) -> list[str] | None:
    """The names in ["성명", ...] or in [{"name": "성명", ...}, ...]. None for anything else."""
    if not is_list(value):
        return None
    names = []
    for item in value:
        entries = entries_of(item)
        if entries is not None:
            if any(HOLDS_ITS_VALUE.fullmatch(str(key)) for key, _ in entries):
                return None
            named = {str(key).lower(): name for key, name in entries if isinstance(name, str)}
            keys = ("name", "label", "title", "field", "header", "key", "id")
            item = next((named[key] for key in keys if key in named), None)
        if not isinstance(item, str):
            return None
        names.append(item)
    return names


def is_frame(entries: Sequence[tuple[Any, Any]]) -> bool:
    """Whether the values are columns of one table: objects with the same keys, none a field."""
    if len(entries) < 2 or not (first := entries_of(entries[0][1])):
        return False
    index = [key for key, _ in first]
    return all([key for key, _ in entries_of(value) or ()] == index for _, value in entries) and (
        not any(kind_of(str(key)) or program_values.describes_a_field(str(key)) for key in index)
    )
